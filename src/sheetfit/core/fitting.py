"""From a sample and settings to a model: design, solve, then descent and robust errors."""

import math
from dataclasses import replace

import numpy as np

from sheetfit.core.arrays import quiet_arithmetic
from sheetfit.core.descent import descend
from sheetfit.core.design import Design, make_design
from sheetfit.core.errors import FitError, TooLittleDataError
from sheetfit.core.model import Model
from sheetfit.core.residuals import Residuals
from sheetfit.core.robust import make_sandwich
from sheetfit.core.sample import Sample
from sheetfit.core.settings import Settings
from sheetfit.core.solver import solve

NO_SLOPE = "No two values of x differ, so there is no slope; choose another x."


def fit_sample(sample: Sample, settings: Settings, design: Design | None = None) -> Model:
    """`design` is given where several fits must have the same terms."""
    settings.require_valid()
    with quiet_arithmetic():
        model = _least_squares(sample, settings, design)
        residuals = Residuals(sample, model.design, model.solution)
        if settings.method == "gd":
            descent = descend(residuals, settings.rate, settings.steps)
            descent.require_converged(settings.steps)
            model = replace(model, solution=descent.arrival)
        if settings.errors != "classic" and model.residual_sd > 0:
            model = replace(model, sandwich=make_sandwich(residuals, settings))
        if math.inf in map(abs, model.coefficients.tolist() + model.standard_errors.tolist()):
            raise FitError("The result is too large for a spreadsheet; change the units of y or x.")
    return model


def _least_squares(sample: Sample, settings: Settings, design: Design | None) -> Model:
    rows, weights, intercept = len(sample.y), sample.weights, bool(settings.intercept)
    _require_rows(rows, len(sample.predictors) + intercept)
    design = design or make_design(sample, settings)
    _require_rows(rows, len(design.terms) + intercept)
    y, x = design.scaled_y(sample.y), design.matrix(sample.x)
    solution = solve(y, x, weights, intercept, design.expansion(sample.x))
    if solution.rank == intercept:
        raise TooLittleDataError(NO_SLOPE)
    return Model(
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
