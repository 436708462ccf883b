"""Predictions and residuals, one for each row of the input."""

from collections.abc import Sequence
from functools import partial

from sheetfit.analyses.regression.missing import LONE_ROW, why_missing
from sheetfit.analyses.regression.predictions import NO_X, why_no_prediction
from sheetfit.analyses.regression.result import Regression, analyse_regression
from sheetfit.cells.errors import DIV0, NA, CellError
from sheetfit.cells.grid.packing import Cells
from sheetfit.cells.options.regression import RegressionSpec
from sheetfit.cells.regression.new_x import read_new_x
from sheetfit.cells.table.rows import Rows, Spill, lined_up
from sheetfit.cells.text.kinds import name_of
from sheetfit.core.arrays import Floats
from sheetfit.formulas.catalog import EVERY_NUMBER, Job, Result, worksheet_function
from sheetfit.formulas.layout import INTERVAL_HEADINGS, by_row, figure, row_cells

RESIDUAL_HEADINGS = ("Fitted", "Residual", "Studentized", "Leverage", "Cook's D")
NOT_FITTED = CellError(NA, "This row was left out of the fit, so it has no residual.")
REST_IS_PERFECT = CellError(
    DIV0, "Without this row the fit is perfect, so there is no error to divide by; check the row."
)


@worksheet_function(
    Job.PREDICT, example='A1:A13, B1:C13, {25, "West"}', units={EVERY_NUMBER: "known_y"}
)
def lr_predict(
    known_y: Cells, known_x: Cells, new_x: Cells, options: RegressionSpec, weights: Cells
) -> Result:
    """The predicted y for each row of new_x. Without new_x, for each row of known_x, those with a
    blank y too.
    """
    fit = analyse_regression(known_y, known_x, options, weights)
    rows = _rows_to_predict(fit, new_x, options)
    return _predictions(fit, rows, ["Prediction"], fit.model.predict_at(rows.x)[:, None])


@worksheet_function(
    Job.PREDICT,
    "level",
    "interval",
    example='A1:A13, B1:B13, 25, "level=90%"',
    units={EVERY_NUMBER: "known_y"},
)
def lr_interval(
    known_y: Cells, known_x: Cells, new_x: Cells, options: RegressionSpec, weights: Cells
) -> Result:
    """Prediction, Lower and Upper for each row of new_x: the range in which 95% of new cases
    should fall. With the option interval=mean, the range for their average.
    """
    fit = analyse_regression(known_y, known_x, options, weights)
    fit.require_spare_rows()
    rows = _rows_to_predict(fit, new_x, options)
    own_weights = fit.data.weights if new_x is None else rows.weights
    bounds = fit.model.interval_at(
        rows.x, options.level, options.interval or "prediction", own_weights
    )
    return _predictions(fit, rows, INTERVAL_HEADINGS, bounds)


@worksheet_function(
    Job.JUDGE, "level", example="A1:A6, B1:B6", units={"Fitted": "known_y", "Residual": "known_y"}
)
def lr_residuals(known_y: Cells, known_x: Cells, options: RegressionSpec, weights: Cells) -> Result:
    """For each row: Fitted, Residual, Studentized (beyond 3 is unusual), Leverage and Cook's D
    (above 1 sways the fit). Where y is logged, these are for its log. With labels, also its name.
    """
    fit = analyse_regression(known_y, known_x, options, weights)
    used, values, missing = fit.data.used, fit.by_row, why_missing(fit)

    def why(row: int) -> CellError:
        if not used[row]:
            return NOT_FITTED
        return REST_IS_PERFECT if missing is LONE_ROW and values[row, 3] < 1 else missing

    rows, names = fit.data.rows, fit.data.names
    cells = row_cells(values, why)
    if names is None:
        return lined_up(rows, RESIDUAL_HEADINGS, cells, NOT_FITTED)
    for row, name in zip(cells, names.cells(rows.start, rows.start + len(cells)), strict=True):
        row.append(figure(name if isinstance(name, float) else name_of(name)))
    return lined_up(rows, [*RESIDUAL_HEADINGS, "Label"], cells, NOT_FITTED)


def _rows_to_predict(fit: Regression, new_x: Cells, options: RegressionSpec) -> Rows:
    return fit.data.rows if new_x is None else read_new_x(new_x, fit.data, options.reading)


def _predictions(fit: Regression, rows: Rows, headings: Sequence[str], values: Floats) -> Spill:
    return by_row(rows, headings, values, partial(why_no_prediction, fit, rows), NO_X)
