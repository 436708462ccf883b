"""Which columns matter most, and what it takes to reach a target."""

from dataclasses import replace

import numpy as np

from sheetfit.analyses.regression.missing import lacked_by, why_no_error
from sheetfit.analyses.regression.predictions import why_no_prediction
from sheetfit.analyses.regression.result import Regression, analyse_regression
from sheetfit.analyses.regression.solving import column_to_solve, solve_for
from sheetfit.cells.errors import NA, NUM, CellError
from sheetfit.cells.grid.packing import Cells
from sheetfit.cells.options.regression import RegressionSpec
from sheetfit.cells.regression.new_x import read_cases_without
from sheetfit.cells.table.numbers import read_single
from sheetfit.cells.table.rows import Spill, Value
from sheetfit.core.regression.drivers import effect_bounds
from sheetfit.core.regression.inversion import Crossing
from sheetfit.formulas.catalog import Job, Result, worksheet_function
from sheetfit.formulas.layout import figure, table

_NOT_ALONE = CellError(
    NA, "This column never moves alone, or only in a row or two, so it has no typical effect."
)
_ABSORBED = CellError(NA, "Fixed effects have a level for each group, and no one effect.")
_NEVER = CellError(NUM, "The fit never reaches this target; choose another.")
_UNBOUNDED = CellError(
    NA, "The data can't rule out any value in this direction, as the slope isn't clear enough."
)


@worksheet_function(Job.JUDGE, "level", example="A1:A13, B1:C13")
def lr_drivers(known_y: Cells, known_x: Cells, options: RegressionSpec, weights: Cells) -> Result:
    """The columns of x, largest first, each with its share of R-squared and its typical effect:
    the change in y as it goes from its 10th to its 90th percentile.
    """
    return drivers_table(analyse_regression(known_y, known_x, options, weights))


def drivers_table(fit: Regression) -> Spill:
    fit.require_varying_y()
    fit.require_spare_rows()
    rows: Spill = [["Driver", "Share of R2", "Typical effect"]]
    for name, share, effect, is_absorbed in fit.drivers:
        lack = _ABSORBED if is_absorbed else _NOT_ALONE
        rows.append([name, share, lack if effect is None else effect_bounds(fit.model, effect)[0]])
    return table(rows, lacked_by(fit.model.settings.method))


@worksheet_function(
    Job.PREDICT, "level", "term", "interval", required=3, example="A1:A13, B1:B13, 80"
)
def lr_solve(
    known_y: Cells,
    known_x: Cells,
    target: Cells,
    new_x: Cells,
    options: RegressionSpec,
    weights: Cells,
) -> Result:
    """The value of x at which the fit reaches target, with its 95% interval. With several x, the
    option term names the one to solve for, and new_x holds the others, or they are averaged.
    """
    fit = analyse_regression(known_y, known_x, options, weights)
    return solution_table(fit, read_single(target, "target"), new_x)


def solution_table(fit: Regression, target: float, new_x: Cells) -> Spill:
    """A single case gets a row for each time that a curve reaches the target within the data."""
    factor = column_to_solve(fit)
    cases = None
    if new_x is not None:
        usual = float(np.median(fit.sample.x[:, factor.column]))
        cases = read_cases_without(new_x, fit.data, fit.spec.reading, factor.column, usual)
    found = list(solve_for(fit, factor, target, cases and cases.x))
    rows: Spill = [["Value", "Lower", "Upper"]]
    for case, own in enumerate(found):
        if len(own) == 1 or (own and len(found) == 1):
            rows += (_cells(fit, crossing) for crossing in own)
        elif own:
            both = " and at ".join(f"{crossing.value:.6g}" for crossing in own)
            reason = f"The curve reaches this target at {both}; solve this case by itself."
            rows.append([replace(_NEVER, reason=reason)] * 3)
        elif cases and np.isnan(fit.model.predict_at(cases.x[[case]])[0]):
            rows.append([why_no_prediction(fit, cases, case)] * 3)
        else:
            rows.append([_NEVER] * 3)
    return rows


def _cells(fit: Regression, crossing: Crossing) -> list[Value]:
    is_judged = fit.model.residual_sd > 0 and not fit.model.lacks_robust_errors
    return [figure(value, _UNBOUNDED if is_judged else why_no_error(fit)) for value in crossing]
