"""From a sample and settings to a model: its terms, its estimator and its covariance."""

import math
from dataclasses import replace

import numpy as np

from sheetfit.core.arrays import quiet_arithmetic
from sheetfit.core.errors import FitError, TooLittleDataError
from sheetfit.core.least_squares.solver import solve
from sheetfit.core.regression.covariances import COVARIANCES
from sheetfit.core.regression.estimators import ESTIMATORS
from sheetfit.core.regression.model import LinearModel
from sheetfit.core.regression.residuals import Residuals
from sheetfit.core.regression.sandwich import make_sandwich
from sheetfit.core.regression.settings import Settings
from sheetfit.core.terms.choice import make_design
from sheetfit.core.terms.design import Design
from sheetfit.core.terms.sample import Sample

NO_SLOPE = "No two values of x differ, so there is no slope; choose another x."


def fit_sample(sample: Sample, settings: Settings, design: Design | None = None) -> LinearModel:
    """`design` is given where several fits must have the same terms."""
    settings.require_valid()
    with quiet_arithmetic():
        model = _least_squares(sample, settings, design)
        least_squares = Residuals(sample, model.design, model.solution)
        solution = ESTIMATORS[settings.method].estimate(least_squares, settings)
        if solution is not model.solution:
            model = replace(model, solution=solution)
        if (covariance := COVARIANCES[settings.errors]) and model.residual_sd > 0:
            residuals = Residuals(sample, model.design, solution).in_time
            model = replace(model, sandwich=make_sandwich(residuals, covariance, settings))
        if math.inf in map(abs, model.coefficients.tolist() + model.standard_errors.tolist()):
            raise FitError("The result is too large for a spreadsheet; change the units of y or x.")
    return model


def _least_squares(sample: Sample, settings: Settings, design: Design | None) -> LinearModel:
    rows, weights, intercept = len(sample.y), sample.weights, settings.intercept
    _require_rows(rows, len(sample.predictors) + intercept)
    design = design or make_design(sample, settings)
    _require_rows(rows, len(design.labels) + intercept)
    y, x = design.scaled_y(sample.y), design.matrix(sample.x)
    solution = solve(y, x, weights, intercept, design.expansion(sample.x))
    if solution.rank == intercept:
        raise TooLittleDataError(NO_SLOPE)
    return LinearModel(
        settings,
        rows,
        design,
        solution,
        mean_weight=1.0 if weights is None else float((weights / rows).sum()),
        mean_log_weight=0.0 if weights is None else float(np.log(weights).mean()),
    )


def too_few_rows(rows: int, needed: int) -> TooLittleDataError:
    return TooLittleDataError(
        f"This fit needs at least {needed} complete rows but has {rows}; add more rows."
    )


def _require_rows(rows: int, needed: int) -> None:
    if rows < needed:
        raise too_few_rows(rows, needed)
