"""The LR_ worksheet functions. Every host calls them through `evaluate`."""

from sheetfit.cells.errors import CellError
from sheetfit.cells.grid.ranges import Area, Place, Range
from sheetfit.formulas import (
    audits,
    batches,
    budgets,
    checks,
    comparison,
    estimates,
    forecasts,
    metrics,
    pivot,
    predictions,
    roi,
    scenarios,
    toolpak,
    workings,
)
from sheetfit.formulas.catalog import CATALOG, evaluate

__all__ = [
    "CATALOG",
    "Area",
    "CellError",
    "Place",
    "Range",
    "audits",
    "batches",
    "budgets",
    "checks",
    "comparison",
    "estimates",
    "evaluate",
    "forecasts",
    "metrics",
    "pivot",
    "predictions",
    "roi",
    "scenarios",
    "toolpak",
    "workings",
]
