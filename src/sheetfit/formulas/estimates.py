"""The fitted line itself."""

import math

from sheetfit.cells.errors import NA, CellError, quoted
from sheetfit.cells.names import find_name
from sheetfit.cells.options import Options
from sheetfit.cells.ranges import Argument
from sheetfit.formulas.catalog import Result, Value, worksheet_function
from sheetfit.formulas.equation import equation
from sheetfit.formulas.fitting import fit_cells


@worksheet_function("term")
def lr_slope(known_y: Argument, known_x: Argument, options: Options, weights: Argument) -> Result:
    """How much y changes for each extra unit of x. With several x columns, a row of slopes in
    the order of the columns, or the one named by the option term.
    """
    model = fit_cells(known_y, known_x, options, weights).model
    slopes = list(map(_slope, model.predictors, model.slopes.tolist()))
    if options.term is None:
        return [slopes]
    return slopes[find_name(options.term, model.predictors, "term")]


@worksheet_function()
def lr_intercept(
    known_y: Argument, known_x: Argument, options: Options, weights: Argument
) -> Result:
    """The fitted value of y where every x is zero."""
    return fit_cells(known_y, known_x, options, weights).model.intercept


@worksheet_function()
def lr_equation(
    known_y: Argument, known_x: Argument, options: Options, weights: Argument
) -> Result:
    """The fitted equation as text, with enough digits to reproduce the predictions."""
    return equation(fit_cells(known_y, known_x, options, weights), tolerance=1e-10)


def _slope(name: str, slope: float) -> Value:
    return CellError(NA, redundancy_note(name)) if math.isnan(slope) else slope


def redundancy_note(name: str) -> str:
    return (
        f"{quoted(name)} is constant or a combination of the columns before it, "
        "so it has no slope of its own; leave it out."
    )
