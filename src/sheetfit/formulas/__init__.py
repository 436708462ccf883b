"""The LR_ worksheet functions. Every host calls them through `evaluate`."""

from sheetfit.cells.errors import CellError
from sheetfit.cells.ranges import Area, Place, Range
from sheetfit.formulas import estimates, metrics, predictions
from sheetfit.formulas.catalog import CATALOG, evaluate

__all__ = [
    "CATALOG",
    "Area",
    "CellError",
    "Place",
    "Range",
    "estimates",
    "evaluate",
    "metrics",
    "predictions",
]
