"""The columns of a regression, ranked by how much of y each accounts for."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sheetfit.core.arrays import Floats
from sheetfit.core.regression.effects import Effect, typical_effect
from sheetfit.core.regression.model import LinearModel
from sheetfit.core.regression.residuals import Residuals
from sheetfit.core.regression.shapley import shapley_shares
from sheetfit.core.text import listed


class Driver(NamedTuple):
    name: str
    # Only least squares has shares of R².
    share: float
    # None where the column can't move alone or few rows bear on it, and for fixed effects.
    effect: Effect | None
    is_absorbed: bool = False

    @property
    def weight(self) -> float:
        """Its share or, failing one, the variance of what it adds to the fit."""
        if not math.isnan(self.share):
            return self.share
        return 0.0 if self.effect is None else self.effect.strength * self.effect.strength


def find_drivers(
    model: LinearModel, residuals: Residuals, effects: Sequence[Effect], level: float
) -> list[Driver]:
    """The largest comes first. Fixed effects have one row, with what they explain by themselves."""
    sample = residuals.sample
    shares = shapley_shares(residuals) if model.estimator.is_least_squares else {}
    absorbed = 0.0
    if model.fixed_effects is not None:
        within = math.hypot(model.solution.explained_length, model.solution.residual_length)
        absorbed = 1 - (within / model.fixed_effects.total_length) ** 2
    drivers = []
    for column in model.design.columns:
        own = [effect for effect in effects if effect.factor.column == column]
        effect = typical_effect(model, sample, own, level)
        share = shares.get(column, np.nan) * (1 - absorbed)
        drivers.append(Driver(sample.predictors[column].name, share, effect))
    if model.fixed_effects is not None:
        names = listed([sample.predictors[column].name for column in sample.absorbed])
        drivers.append(Driver(f"{names} (absorbed)", absorbed, None, is_absorbed=True))
    return sorted(drivers, key=lambda driver: driver.weight, reverse=True)


def effect_bounds(model: LinearModel, effect: Effect) -> Floats:
    """The effect, and the ends of its interval. Where y is logged, they are shares of y."""
    values: Floats = effect.size + np.array([0.0, -effect.margin, effect.margin])
    return np.expm1(values) if model.design.logs_y else values
