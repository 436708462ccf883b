"""Linear regression for spreadsheets."""

from importlib import import_module
from typing import TYPE_CHECKING

from sheetfit.core.errors import FitError

if TYPE_CHECKING:
    from sheetfit.core.api import fit
    from sheetfit.core.model import Model

__all__ = ["FitError", "Model", "fit"]


def __getattr__(name: str) -> object:
    """numpy loads on first use, so that SheetFit's own processes can set it up beforehand."""
    if name not in __all__:
        raise AttributeError(f"module 'sheetfit' has no attribute {name!r}")
    return globals().setdefault(name, getattr(import_module("sheetfit.core.api"), name))
