"""Whether the last period of a series is so low that it is probably not over yet."""

import numpy as np

from sheetfit.core.arrays import Floats
from sheetfit.core.time.calendar import YEAR
from sheetfit.core.time.yearly_days import is_well_known

_FEWEST_SHARES, _MOST_SHARES = 5, 400
_NEIGHBOURS = 3
# An unfinished period is below this share of what was expected, by this many standard deviations.
_FINISHED_SHARE, _DEVIATIONS = 0.8, 2.5
# It is also lower than all but this part of the earlier shares, which may have been holidays.
_AS_LOW = 0.025
# A steadier expectation averages this many cycles, and smooths its level at this rate.
_CYCLES, _SMOOTHING = 4, 0.3


def unfinished_row(values: Floats, days: Floats) -> bool:
    """Make the same test of rows that have no calendar yet. `days` rise, and may skip periods."""
    if len(days) <= _FEWEST_SHARES:
        return False
    values, days = values[-2 * _MOST_SHARES :], days[-2 * _MOST_SHARES :]
    step = float(np.median(np.diff(days)))
    periods = np.append(0, (np.diff(days) / step).round().clip(1, _MOST_SHARES).cumsum())
    spaced = np.full(int(periods[-1]) + 1, np.nan)
    spaced[periods.astype(np.intp)] = values
    # Dates that run backwards are negative, and name no holiday.
    day = float(days[-1]) if step == 1 and days[-1] > 0 else None
    return unfinished_share(spaced, 7 if step == 1 else round(YEAR / step), day) is not None


def unfinished_share(values: Floats, cycle: int, day: float | None = None) -> float | None:
    """Give the last value over what was expected, if it is far lower than is usual for the series.

    `values` are in order of time, with NaN for a gap, and `cycle` is the length of any season.
    Each is expected to be like those just before it or, with a season, to follow the last cycle's.
    `day` is the last value's, in a daily series.
    """
    if day is not None and is_well_known(day):
        return None
    values = values[-(_MOST_SHARES + cycle + _NEIGHBOURS) :]
    if not values[-1] > 0 or np.nanmin(values) < 0:
        return None
    positive = np.where(values > 0, values, np.nan)
    expectations = [_recent(positive)]
    if 1 < cycle < len(values):
        earlier = np.append(np.full(cycle, np.nan), positive[:-cycle])
        expectations.append(earlier * np.nan_to_num(_recent(positive / earlier), nan=1.0))
    # A fall that came at the same time in the last cycle is the season's.
    if any(values[-1] >= _FINISHED_SHARE * expected[-1] for expected in expectations):
        return None
    if 1 < cycle < len(values) / 2:
        expectations.append(_from_several_cycles(positive, cycle))
    spreads = [_spread(np.log(positive / expected)) for expected in expectations]
    if np.isinf(min(spreads)):
        return None
    expected = expectations[int(np.argmin(spreads))]
    shares, misses = values / expected, values - expected
    is_far = np.log(shares[-1]) < -_DEVIATIONS * min(spreads)
    # As a series nears zero, its usual fall becomes a large share of it.
    is_far &= misses[-1] < -_DEVIATIONS / 2 * _spread(misses[-2 * max(cycle, 12) :])
    is_rare = np.mean(shares[:-1] <= shares[-1]) <= _AS_LOW
    return float(shares[-1]) if is_far and is_rare else None


def _recent(values: Floats) -> Floats:
    """Give each period the median of the last few known values before it."""
    periods, medians = np.flatnonzero(~np.isnan(values)), np.full(len(values), np.nan)
    if len(periods) > _NEIGHBOURS:
        windows = np.lib.stride_tricks.sliding_window_view(values[periods[:-1]], _NEIGHBOURS)
        medians[periods[_NEIGHBOURS:]] = np.median(windows, axis=1)
    return medians


def _from_several_cycles(values: Floats, cycle: int) -> Floats:
    """Expect the mean of the last few cycles, moved as the recent values have been from theirs."""
    logs, count = np.log(values), len(values)
    padded = np.append(np.full(_CYCLES * cycle, np.nan), logs)
    earlier = np.array([padded[back * cycle :][:count] for back in range(_CYCLES)])
    usual = _known_mean(earlier, np.ones(_CYCLES))
    ages = np.arange(1, 13)
    moves = np.append(np.full(len(ages), np.nan), logs - usual)
    recent = np.array([moves[len(ages) - age :][:count] for age in ages])
    return np.exp(usual + _known_mean(recent, (1 - _SMOOTHING) ** ages))


def _known_mean(rows: Floats, weights: Floats) -> Floats:
    """Give each column's weighted mean over the rows that are known, or NaN."""
    known = weights @ ~np.isnan(rows)
    means: Floats = weights @ np.nan_to_num(rows) / np.where(known > 0, known, np.nan)
    return means


def _spread(misses: Floats) -> float:
    """Give the size of the earlier misses, made larger where they are too few to be sure of it."""
    earlier = misses[:-1][~np.isnan(misses[:-1])]
    if len(earlier) < _FEWEST_SHARES or np.isnan(misses[-1]):
        return np.inf
    return float(np.sqrt(np.pi / 2) * abs(earlier).mean() * (1 + 3 / len(earlier)))
