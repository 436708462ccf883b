"""Linear regression for spreadsheets."""

from sheetfit.core.errors import FitError
from sheetfit.core.model import Model, fit

__all__ = ["FitError", "Model", "fit"]
