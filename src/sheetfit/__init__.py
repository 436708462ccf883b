"""Linear regression for spreadsheets."""

from importlib import import_module
from typing import TYPE_CHECKING

from sheetfit.core.errors import FitError

if TYPE_CHECKING:
    from sheetfit.api.ad_spend import roi
    from sheetfit.api.beta import beta
    from sheetfit.api.forecast import forecast
    from sheetfit.api.lift import lift
    from sheetfit.api.regression import Model, fit

__all__ = ["FitError", "Model", "beta", "fit", "forecast", "lift", "roi"]
_MODULES = {
    "Model": "regression",
    "beta": "beta",
    "fit": "regression",
    "forecast": "forecast",
    "lift": "lift",
    "roi": "ad_spend",
}


def __getattr__(name: str) -> object:
    """numpy loads on first use, so that SheetFit's own processes can set it up beforehand."""
    if name not in _MODULES:
        raise AttributeError(f"module 'sheetfit' has no attribute {name!r}")
    module = import_module(f"sheetfit.api.{_MODULES[name]}")
    return globals().setdefault(name, getattr(module, name))
