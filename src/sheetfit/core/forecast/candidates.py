"""The candidate models that a forecast averages: mixes of noise, level, trend and seasons.

Variances are multiples of one scale, which is estimated for each candidate.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from sheetfit.core.arrays import Floats, Mask
from sheetfit.core.forecast.kalman import FADE, SLOPE, UNKNOWNS, Variances
from sheetfit.core.forecast.schedule import Schedule
from sheetfit.core.time.calendar import YEAR

# Each triple has the variances of one period's shocks to the level, AR(1) term and damped trend.
_LOCAL_LEVELS = [(share, 0.0, 0.0) for share in (0.0, 0.015, 0.08, 0.3, 0.65, 1.0)]
_AUTOREGRESSIONS = [(0.0, 0.3, 0.0), (0.0, 1.0, 0.0)]
_DAMPED_TRENDS = [(0.03, 0.0, 0.003), (0.3, 0.0, 0.03), (0.9, 0.0, 0.2), (0.9, 0.0, 2.0)]
# Each pair has a season's prior variance, and the variance of its change over one cycle.
_SEASONS = ((0.3, 0.0), (2.0, 0.03), (4.0, 0.4), (20.0, 0.03), (60.0, 0.4), (1e3, 0.0), (1e6, 0.0))
_FEW_SEASONS = ((0.5, 0.0), (10.0, 0.05), (1e3, 0.0))
# These prior log odds against a season keep noise from passing for one.
_LOG_ODDS_AGAINST_SEASON = 1.0
_FEWEST_CYCLES = 1.25
_DAILY_HARMONICS, _FEW_HARMONICS = 12, 6
_DIFFUSE_VARIANCE = 1e9


@dataclass(frozen=True, eq=False)
class Season:
    """A "week" or "year" cycle as Fourier terms, with a row of unit length for each period."""

    name: str
    columns: Floats
    periods_in_cycle: float

    def is_seen_in(self, values: Floats) -> bool:
        """Tell whether the values span a full cycle, and enough more to tell it from a trend."""
        return self._spans(values, _FEWEST_CYCLES)

    def repeats_in(self, values: Floats) -> bool:
        return self._spans(values, 2)

    def _spans(self, values: Floats, cycles: float) -> bool:
        count, needed = np.count_nonzero(~np.isnan(values)), cycles * self.periods_in_cycle
        return len(values) >= int(0.9975 * needed + 0.5) and bool(count >= 0.75 * needed)


def seasons_of(schedule: Schedule, first: int) -> list[Season]:
    """List the possible seasons from period `first` on, with the shorter cycle first."""
    days, in_year = schedule.days[first:], schedule.periods_in_year
    if schedule.is_daily:
        return [
            Season("week", _fourier(days, 7, 3), in_year * 7 / YEAR),
            Season("year", _fourier(days, YEAR, _DAILY_HARMONICS), in_year),
        ]
    if in_year < 2:
        return []
    columns = _fourier(np.arange(0.0, len(days)), in_year, int(in_year / 2))
    return [Season("year", columns, in_year)]


def _fourier(times: Floats, cycle: float, count: int) -> Floats:
    """Harmonic k is scaled by 1/√k or, among many, by 1/k, so that a weak season is smooth."""
    numbers = np.arange(1, count + 1)
    angles = 2 * np.pi * np.outer(times % cycle, numbers) / cycle
    sizes = 1 / numbers if count > _FEW_HARMONICS else np.sqrt(1 / numbers)
    columns: Floats = np.hstack([sizes * np.cos(angles), sizes * np.sin(angles)])
    if 2 * count == cycle:
        # The sine of a harmonic two periods long is always zero.
        columns = columns[:, :-1]
    return columns / np.linalg.norm(sizes)


@dataclass(frozen=True, eq=False)
class Candidates:
    """The last axis runs over candidates, and `has_season` has a row for each season."""

    variances: Variances
    has_season: Mask
    has_damped_trend: Mask
    log_prior: Floats


def candidates_for(seasons: Sequence[Season], fixed_priors: Floats, is_rate: bool) -> Candidates:
    """`fixed_priors` are the variances of effects that never change. A rate has no trend."""
    kinds = _SEASONS if len(seasons) == 1 else _FEW_SEASONS
    choices = [[(0.0, 0.0), *kinds]] * len(seasons)
    mixes = product(
        _LOCAL_LEVELS + _AUTOREGRESSIONS + ([] if is_rate else _DAMPED_TRENDS), *choices
    )
    table = np.array([np.concatenate(mix) for mix in mixes]).T
    (level, autoregression, damped_trend), priors, changes = table[:3], table[3::2], table[4::2]
    has_season = priors > 0
    log_prior = -has_season.sum(axis=0) * (_LOG_ODDS_AGAINST_SEASON + np.log(len(kinds)))

    changes = changes / np.array([season.periods_in_cycle for season in seasons])[:, None]
    widths = [season.columns.shape[1] for season in seasons]
    priors, changes = np.repeat([priors, changes], widths, axis=1)
    diffuse = np.full((UNKNOWNS, len(level)), _DIFFUSE_VARIANCE)
    if is_rate:
        diffuse[SLOPE] = 0.0
    fixed = np.outer(fixed_priors, np.ones_like(level))
    stationary = np.array([damped_trend, autoregression])
    at_start = np.vstack([diffuse, stationary / (1 - FADE**2), priors, fixed])
    each_period = np.vstack(
        [level, np.zeros_like(level), stationary, changes, np.zeros_like(fixed)]
    )
    variances = Variances(1 - level - autoregression, at_start, each_period)
    return Candidates(variances, has_season, damped_trend > 0, log_prior)
