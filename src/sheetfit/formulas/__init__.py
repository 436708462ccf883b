"""The LR_ worksheet functions. Every host calls them through `evaluate`."""

from importlib import import_module

from sheetfit.cells.errors import CellError
from sheetfit.cells.grid.ranges import Area, Place, Range
from sheetfit.formulas.catalog import CATALOG, evaluate

__all__ = ["CATALOG", "Area", "CellError", "Place", "Range", "evaluate"]

# Importing a module enters its functions in the catalog.
for _module in (
    "regression.estimates",
    "regression.predictions",
    "regression.metrics",
    "regression.judgements",
    "regression.questions",
    "regression.audit",
    "regression.toolpak",
    "regression.workings",
    "many_fits.functions",
    "beta",
    "ad_spend",
    "forecast",
    "lift",
):
    import_module(f"{__name__}.{_module}")
