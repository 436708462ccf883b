"""The options that a plain press of a button proposes, from the ranges that were chosen."""

from collections.abc import Mapping
from typing import NamedTuple

from sheetfit.cells.grid.packing import Cells
from sheetfit.cells.options.regression import RegressionSpec
from sheetfit.cells.regression.reader import read_regression
from sheetfit.core.arrays import quiet_arithmetic
from sheetfit.core.errors import FitError
from sheetfit.core.regression.settings import Settings
from sheetfit.core.text import quoted
from sheetfit.reports.kinds import REPORTS

# With more columns than this, a fit of them all is too long to read and too loose to trust.
_MOST_COLUMNS = 25


class Offer(NamedTuple):
    options: str
    # Why, for the user to accept or to change. Without one, the options apply unasked.
    reason: str = ""


@quiet_arithmetic()
def offer_for(kind: str, ranges: Mapping[str, Cells]) -> Offer | None:
    if REPORTS[kind].spec is not RegressionSpec:
        return None
    spec = RegressionSpec()
    cells = spec.reading.prepared(ranges)
    try:
        data = read_regression(cells["y"], cells["x"], spec.reading, Settings(select="auto"))
    except FitError:
        # The fit itself meets the same fault, and says what it is.
        return None
    options = ["select=auto"] if len(data.predictors) > _MOST_COLUMNS else []
    if not (data.used.any() and data.sample().is_yes_or_no):
        return Offer(options[0]) if options else None
    return Offer(
        ", ".join(["method=logistic", *options]),
        f"{quoted(data.y_name)} is a yes or a no, so a logistic fit suits it: it gives the chance "
        "of a yes, which stays between 0 and 1.\n\n"
        "Press OK for that, or clear the box for a straight line.",
    )
