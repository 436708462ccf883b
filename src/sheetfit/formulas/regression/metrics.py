"""How well the model fits."""

from sheetfit.analyses.regression.result import Regression, analyse_regression
from sheetfit.cells.grid.packing import Cells
from sheetfit.cells.options.regression import RegressionSpec
from sheetfit.cells.table.rows import Spill, Value
from sheetfit.formulas.catalog import EVERY_NUMBER, Job, Result, worksheet_function
from sheetfit.formulas.layout import figure, table, why_missing

_EXAMPLE = "A1:A13, B1:C13"


@worksheet_function(Job.JUDGE, example=_EXAMPLE)
def lr_r2(known_y: Cells, known_x: Cells, options: RegressionSpec, weights: Cells) -> Result:
    """R-squared: the share of the variation in y that x explains, from 0 to 1."""
    fit = analyse_regression(known_y, known_x, options, weights)
    return figure(fit.model.r2, why_missing(fit))


@worksheet_function(Job.JUDGE, example=_EXAMPLE)
def lr_adjr2(known_y: Cells, known_x: Cells, options: RegressionSpec, weights: Cells) -> Result:
    """Adjusted R-squared: R-squared less what extra x columns would explain by chance. Use it to
    compare fits with different numbers of columns.
    """
    fit = analyse_regression(known_y, known_x, options, weights)
    return figure(fit.model.adjusted_r2, why_missing(fit))


@worksheet_function(Job.JUDGE, example=_EXAMPLE)
def lr_ssr(known_y: Cells, known_x: Cells, options: RegressionSpec, weights: Cells) -> Result:
    """The sum of squared residuals, which least squares makes as small as it can be. Where y is
    logged, it is for the log.
    """
    fit = analyse_regression(known_y, known_x, options, weights)
    return figure(fit.model.ssr, why_missing(fit))


@worksheet_function(Job.JUDGE, example=_EXAMPLE)
def lr_mse(known_y: Cells, known_x: Cells, options: RegressionSpec, weights: Cells) -> Result:
    """Mean squared error: the sum of squared residuals over the number of rows. Where y is
    logged, it is for the log.
    """
    fit = analyse_regression(known_y, known_x, options, weights)
    return figure(fit.model.mse, why_missing(fit))


@worksheet_function(Job.JUDGE, example=_EXAMPLE, units={EVERY_NUMBER: "known_y"})
def lr_rmse(known_y: Cells, known_x: Cells, options: RegressionSpec, weights: Cells) -> Result:
    """Root mean squared error: the typical miss, in the units of y, or of its log if logged."""
    fit = analyse_regression(known_y, known_x, options, weights)
    return figure(fit.model.rmse, why_missing(fit))


@worksheet_function(Job.JUDGE, example=_EXAMPLE, units={EVERY_NUMBER: "known_y"})
def lr_mae(known_y: Cells, known_x: Cells, options: RegressionSpec, weights: Cells) -> Result:
    """Mean absolute error: the average miss, in the units of y, or of its log if logged."""
    fit = analyse_regression(known_y, known_x, options, weights)
    return figure(fit.residuals.mae, why_missing(fit))


@worksheet_function(
    Job.JUDGE,
    "level",
    example=_EXAMPLE,
    units=dict.fromkeys(("RMSE", "MAE", "Standard error", "Leave-one-out RMSE"), "known_y"),
)
def lr_stats(known_y: Cells, known_x: Cells, options: RegressionSpec, weights: Cells) -> Result:
    """A table of the fit's statistics: rows, R-squared, errors, F and its p, AIC, BIC, and the
    error of predicting each row from the others.
    """
    return statistics_table(analyse_regression(known_y, known_x, options, weights))


def statistics_table(fit: Regression) -> Spill:
    model = fit.model
    rows: list[tuple[str, Value]] = [
        ("Statistic", "Value"),
        ("Observations", model.observations),
        ("Rows left out", fit.rows_left_out),
        ("R2", model.r2),
        ("Adjusted R2", model.adjusted_r2),
        ("SSR", model.ssr),
        ("MSE", model.mse),
        ("RMSE", model.rmse),
        ("MAE", fit.residuals.mae),
        ("Standard error", model.residual_sd),
        ("F", model.f_statistic),
        ("p of F", model.f_p_value),
        ("AIC", model.aic),
        ("BIC", model.bic),
        ("Leave-one-out RMSE", fit.residuals.leave_one_out_rmse()),
    ]
    if model.design.logs_y:
        rows.append(("Units", f"Those of {fit.fitted_name}, except for the leave-one-out RMSE"))
    return table(rows, why_missing(fit))
