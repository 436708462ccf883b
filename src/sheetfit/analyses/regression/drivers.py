"""The columns of a regression, ranked by how much of y each accounts for."""

import math
from typing import NamedTuple

import numpy as np

from sheetfit.analyses.regression.result import Regression
from sheetfit.core.arrays import Floats
from sheetfit.core.regression.effects import Effect, typical_effect
from sheetfit.core.regression.shapley import shapley_shares
from sheetfit.core.text import listed


class Driver(NamedTuple):
    name: str
    # Only least squares has shares of R².
    share: float
    # None where the column can't move alone, and for fixed effects.
    effect: Effect | None
    is_absorbed: bool = False


def find_drivers(fit: Regression) -> list[Driver]:
    """The largest comes first. Fixed effects have one row, with what they explain by themselves."""
    model, sample = fit.model, fit.sample
    shares = shapley_shares(fit.residuals) if model.estimator.is_least_squares else {}
    absorbed = 0.0
    if model.fixed_effects is not None:
        within = math.hypot(model.solution.explained_length, model.solution.residual_length)
        absorbed = 1 - (within / model.fixed_effects.total_length) ** 2
    drivers = []
    for column in fit.columns:
        own = [effect for effect in fit.effects if effect.factor.column == column]
        effect = typical_effect(model, sample, own, fit.spec.level) if own else None
        share = shares.get(column, np.nan) * (1 - absorbed)
        drivers.append(Driver(sample.predictors[column].name, share, effect))
    if model.fixed_effects is not None:
        names = listed([sample.predictors[column].name for column in sample.absorbed])
        drivers.append(Driver(f"{names} (absorbed)", absorbed, None, is_absorbed=True))
    return sorted(drivers, key=_size, reverse=True)


def _size(driver: Driver) -> float:
    if not math.isnan(driver.share):
        return driver.share
    return -1.0 if driver.effect is None else driver.effect.strength


def effect_bounds(fit: Regression, effect: Effect) -> Floats:
    """The effect, and the ends of its interval. Where y is logged, they are shares of y."""
    values: Floats = effect.size + np.array([0.0, -effect.margin, effect.margin])
    return np.expm1(values) if fit.model.design.logs_y else values
