"""A forecast, with the range of each period and of any sum of periods."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sheetfit.core.arrays import Floats
from sheetfit.core.distributions import critical_t
from sheetfit.core.forecast.kalman import ErrorModel
from sheetfit.core.forecast.special_days import DayEffect


class Rate(NamedTuple):
    """A slow seller's sales come singly or in lumps, so its ranges are skewed as counts' are."""

    mean: float
    is_whole: bool


class Effect(NamedTuple):
    """The change in y, or in its log, for 1 more of a regressor."""

    size: float
    error: float


@dataclass(frozen=True, eq=False)
class Forecast:
    # This may cross the floor, which `bounds` applies.
    path: Floats
    # These standard errors are of y or, if it is logged, of its log.
    errors: Floats
    is_logged: bool
    freedom: int
    # This much of each logged error has built up with time, and compounds less than fully.
    built_up: Floats
    # This part of the errors is doubt about the model, which goes the same way in every period.
    doubt: Floats
    # The rest is correlated as this model's are.
    error_model: ErrorModel
    # Forecasts are clipped at this, which is zero for a history that is never negative.
    least: float
    rate: Rate | None
    seasons: tuple[str, ...]
    # The history is too short to show these seasons.
    unseen_seasons: tuple[str, ...]
    # These are the slope per period in y or its log, its t, and the share left after shrinkage.
    trend: float
    trend_t: float
    trend_kept: float
    # This share of the variance is in shocks that outlast their period, rather than in noise.
    lasting_share: float
    drivers: tuple[Effect, ...]
    # This is true where holidays are among the regressors, as for periods of a week or more.
    has_holidays: bool
    special_days: tuple[DayEffect, ...] = ()

    @property
    def middle(self) -> Floats:
        return np.maximum(self.path, self.least)

    def bounds(self, level: float) -> Floats:
        """Give a row for each period: the forecast, and its lower and upper bound."""
        t = critical_t(level, self.freedom)
        margins = t * self.errors
        if self.rate is not None:
            return _count_bounds(self.path, margins, self.rate.mean, self.rate.is_whole)
        either_way = np.outer(margins, [0, -1, 1])
        if self.is_logged:
            either_way[:, 2] -= _overshoot(t * self.built_up)
            return self.path[:, None] * np.exp(either_way)
        return np.maximum(self.path[:, None] + either_way, self.least)

    def sum_of(self, periods: slice) -> float:
        return float(self.middle[periods].sum())

    def total(self, periods: slice, level: float) -> Floats:
        """Give the sum of these periods' forecasts, and its lower and upper bound."""
        first, path, t = periods.start, self.middle[periods], critical_t(level, self.freedom)
        if len(path) == 1:
            row: Floats = self.bounds(level)[first]
            return row
        total = path.sum()
        if self.is_logged:
            return self._logged_total(first, path, t) if total else np.zeros(3)
        margin = t * self._error_of_sum(first, np.ones_like(path))
        if self.rate is not None:
            usual = max(self.rate.mean * len(path), total)
            rows = _count_bounds(np.array([total]), np.array([margin]), usual, self.rate.is_whole)
            return rows.ravel()
        return np.maximum(total + margin * np.array([0, -1, 1]), self.least)

    def _logged_total(self, first: int, path: Floats, t: float) -> Floats:
        """Treat the sum as log-normal too, after Fenton. Its median exceeds the sum of medians."""
        total, variances = path.sum(), self.errors[first:][: len(path)] ** 2
        error = self._error_of_sum(first, path / total)
        excess = max(variances @ path / total - error**2, 0.0) / 2
        built_up = np.minimum(self.built_up[first:][: len(path)] @ path / total, error)
        upper = excess + t * error - _overshoot(t * built_up)
        ends = np.array([0.0, min(excess - t * error, -t * error / 2), upper])
        bounds: Floats = total * np.exp(ends)
        return bounds

    def _error_of_sum(self, first: int, weights: Floats) -> float:
        weights = np.append(np.zeros(first), weights)
        errors, doubt = self.errors[: len(weights)], self.doubt[: len(weights)]
        modelled = self.error_model.variances()[: len(weights)]
        # The model gives the correlations, and the errors give the sizes.
        scales = np.nan_to_num(np.sqrt((errors**2 - doubt**2) / modelled), posinf=0.0)
        variance = self.error_model.variance_of_sum(weights * scales) + (weights @ doubt) ** 2
        return float(np.sqrt(max(variance, 0.0)))


def _overshoot(rises: Floats) -> Floats:
    """Give how far a rise in the log exceeds the same rise on Box and Cox's square-root scale.

    A series swings by less in percent as it grows, so a long rise doesn't compound in full.
    """
    return rises - 2 * np.log1p(rises / 2)


def _count_bounds(path: Floats, margins: Floats, usual: float, is_whole: bool) -> Floats:
    """A count's root has about the same spread at any rate: its own over twice the root."""
    path = path.clip(min=0)
    steps = np.outer(margins / (2 * np.sqrt(usual)), [-1, 1])
    # Squaring overstates the skew, which Cornish and Fisher's expansion puts at half as much.
    ends = ((np.sqrt(path)[:, None] + steps).clip(min=0) ** 2 - steps**2 / 2).clip(min=0)
    lower, upper = (np.floor(ends) if is_whole else ends).T
    return np.column_stack([path, lower, np.maximum(upper, path)])
