"""How well the model fits."""

import math
from collections.abc import Iterator

from sheetfit.analyses.regression.missing import why_missing, why_no_statistic
from sheetfit.analyses.regression.result import Regression, analyse_regression
from sheetfit.cells.errors import DIV0, CellError
from sheetfit.cells.grid.packing import Cells
from sheetfit.cells.options.regression import RegressionSpec
from sheetfit.cells.table.rows import Spill, Value
from sheetfit.core.regression.estimators.logistic import LogisticResiduals
from sheetfit.formulas.catalog import EVERY_NUMBER, SHARE, Job, Result, worksheet_function
from sheetfit.formulas.layout import figure, table

_EXAMPLE = "A1:A13, B1:C13"
_IN_UNITS_OF_Y = (
    "RMSE",
    "MAE",
    "Standard error",
    "Leave-one-out RMSE",
    "Holdout RMSE",
    "Holdout MAE",
)
_NO_PERCENTAGE = CellError(
    DIV0, "A row that was held out has a y of 0, so its miss is no percentage."
)
_ONE_OUTCOME = CellError(DIV0, "The rows that were held out all have one outcome; raise holdout.")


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
    "holdout",
    example=_EXAMPLE,
    units=dict.fromkeys(_IN_UNITS_OF_Y, "known_y") | {"Holdout MAPE": SHARE},
)
def lr_stats(known_y: Cells, known_x: Cells, options: RegressionSpec, weights: Cells) -> Result:
    """A table of the fit's statistics: rows, R-squared, errors, F and its p, AIC, BIC, and the
    error of predicting each row from the others. With holdout, also the errors on unseen rows.
    """
    return statistics_table(analyse_regression(known_y, known_x, options, weights))


def statistics_table(fit: Regression) -> Spill:
    model, is_logistic = fit.model, fit.model.estimator.is_logistic
    has_f = not (is_logistic or model.settings.select)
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
        ("Standard error", math.nan if is_logistic else model.residual_sd),
        ("F", model.f_statistic if has_f else math.nan),
        ("p of F", model.f_p_value if has_f else math.nan),
        ("AIC", model.aic),
        ("BIC", model.bic),
        ("Leave-one-out RMSE", fit.leave_one_out_rmse),
        *_of_its_kind(fit),
        *_of_holdout(fit),
    ]
    if model.design.logs_y:
        others = "leave-one-out RMSE" + (" and the holdout's errors" if fit.holdout else "")
        rows.append(("Units", f"Those of {fit.fitted_name}, except for the {others}"))
    return table(rows, why_no_statistic(fit))


def _of_its_kind(fit: Regression) -> Iterator[tuple[str, Value]]:
    model = fit.model
    if model.fixed_effects is not None:
        yield "Within R2", model.solution.explained
    if fit.data.cluster and model.sandwich:
        yield "Clusters", model.error_freedom + 1
    if model.penalty is not None:
        yield "Penalty", model.penalty
    if model.likelihood is not None and isinstance(fit.residuals, LogisticResiduals):
        yield "Log likelihood", -model.likelihood.deviance / 2
        yield "Pseudo R2", model.likelihood.pseudo_r2
        yield "p of the model", math.nan if model.settings.select else model.f_p_value
        yield "AUC", fit.residuals.auc


def _of_holdout(fit: Regression) -> Iterator[tuple[str, Value]]:
    if (holdout := fit.holdout) is not None:
        yield "Holdout rows", holdout.rows
        yield "Holdout RMSE", holdout.rmse
        yield "Holdout MAE", holdout.mae
        yield "Holdout MAPE", figure(holdout.mape, _NO_PERCENTAGE)
        if fit.model.estimator.is_logistic:
            yield "Holdout AUC", figure(holdout.auc, _ONE_OUTCOME)
