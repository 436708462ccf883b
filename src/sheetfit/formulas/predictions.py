"""Predictions, one for each row of the input."""

from collections.abc import Sequence

import numpy as np

from sheetfit.cells.errors import NA, NUM, CellError
from sheetfit.cells.new_x import read_new_x
from sheetfit.cells.options import Options
from sheetfit.cells.ranges import Argument
from sheetfit.cells.rows import Rows
from sheetfit.core.arrays import Floats
from sheetfit.formulas.catalog import Result, Value, worksheet_function
from sheetfit.formulas.fitting import Fit, fit_cells

NO_X = CellError(NA, "This row has no number for x, so it has no prediction; fill in its x.")
TOO_LARGE = CellError(NUM, "This prediction is too large for a spreadsheet; check its x.")


@worksheet_function()
def lr_predict(
    known_y: Argument, known_x: Argument, new_x: Argument, options: Options, weights: Argument
) -> Result:
    """The predicted y for each row of new_x. Without new_x, for each row of known_x, those with a
    blank y too.
    """
    fit = fit_cells(known_y, known_x, options, weights)
    rows = _rows_to_predict(fit, new_x, options)
    return _by_row(rows, ["Prediction"], fit.model.predict(rows.x)[:, None])


@worksheet_function("level", "interval")
def lr_interval(
    known_y: Argument, known_x: Argument, new_x: Argument, options: Options, weights: Argument
) -> Result:
    """Prediction, Lower and Upper for each row of new_x: the range in which 95% of new cases
    should fall. With the option interval=mean, the range for their average.
    """
    fit = fit_cells(known_y, known_x, options, weights)
    fit.require_spare_rows()
    rows = _rows_to_predict(fit, new_x, options)
    own_weights = fit.data.weights if new_x is None else None
    bounds = fit.model.interval(rows.x, options.interval, own_weights)
    return _by_row(rows, ["Prediction", "Lower", "Upper"], bounds)


def _rows_to_predict(fit: Fit, new_x: Argument, options: Options) -> Rows:
    return fit.data.rows if new_x is None else read_new_x(new_x, fit.data, options)


def _by_row(rows: Rows, headings: Sequence[str], values: Floats) -> list[list[Value]]:
    """Lay results out to line up beside their input, turned as it is."""

    def filled(error: CellError) -> list[Value]:
        return [error] * len(headings)

    table: list[list[Value]] = values.tolist()
    for row in np.flatnonzero(~np.isfinite(values).all(axis=1)).tolist():
        table[row] = filled(NO_X if np.isnan(rows.x[row]).any() else TOO_LARGE)
    if rows.header is not None:
        table[:0] = [*(filled(NO_X) for _ in range(rows.header)), list(headings)]
    table += [filled(NO_X) for _ in range(rows.blank_rows_below)]
    table = table or [filled(NO_X)]
    return list(map(list, zip(*table, strict=True))) if rows.guide.across else table
