"""How well the line fits."""

from sheetfit.cells.options import Options
from sheetfit.cells.ranges import Argument
from sheetfit.formulas.catalog import Result, worksheet_function
from sheetfit.formulas.fitting import fit_cells


@worksheet_function()
def lr_r2(known_y: Argument, known_x: Argument, options: Options, weights: Argument) -> Result:
    """R-squared: the share of the variation in y that x explains, from 0 to 1."""
    fit = fit_cells(known_y, known_x, options, weights)
    fit.require_varying_y()
    return fit.model.r2


@worksheet_function()
def lr_adjr2(known_y: Argument, known_x: Argument, options: Options, weights: Argument) -> Result:
    """Adjusted R-squared: R-squared less what extra x columns would explain by chance. Use it to
    compare fits with different numbers of columns.
    """
    fit = fit_cells(known_y, known_x, options, weights)
    fit.require_varying_y()
    fit.require_spare_rows()
    return fit.model.adjusted_r2
