"""Periods of 4, 4 and 5 weeks, and a 53rd week. Sales follow their lengths; a price doesn't."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from sheetfit.core.arrays import Floats
from sheetfit.core.forecast.schedule import Schedule

_QUARTER_PATTERNS = ((4, 4, 5), (4, 5, 4), (5, 4, 4))
# Rates must be this much smoother than the values, as a season might favour them by chance.
_SMOOTHER, _SMOOTHER_IF_UNDATED = 0.9, 0.5


def with_lengths(schedule: Schedule, history: Floats, are_ends: bool, is_dated: bool) -> Schedule:
    """Give the schedule the lengths that the history follows, if any.

    `are_ends` is the likelier reading of the dates. Fiscal periods that aren't dated, such as
    2025-P01, may follow any of the usual patterns.
    """
    if is_dated and schedule.is_in_whole_weeks:
        gaps = np.diff(schedule.days)
        # The period at the edge is as long as the one a cycle away.
        away = min(3 if schedule.unit == "month" else 1, len(gaps)) - 1
        as_ends, as_starts = np.append(gaps[away], gaps), np.append(gaps, gaps[-1 - away])
        readings, bar = [as_ends, as_starts] if are_ends else [as_starts, as_ends], _SMOOTHER
        if not np.ptp(readings[0][: len(history)]):
            # A first 53rd week has no precedent, and most series that are forecast are flows.
            return _scaled(schedule, readings[0])
    elif not is_dated and schedule.unit == "month":
        readings, bar = list(_patterns(len(schedule.days))), _SMOOTHER_IF_UNDATED
    else:
        return schedule
    roughness = [_roughness(history / lengths[: len(history)], schedule) for lengths in readings]
    is_followed = min(roughness) < bar * _roughness(history, schedule)
    return _scaled(schedule, readings[int(np.argmin(roughness))]) if is_followed else schedule


def _patterns(count: int) -> Iterator[Floats]:
    return (np.resize(np.array(weeks, dtype=float), count) for weeks in _QUARTER_PATTERNS)


def _scaled(schedule: Schedule, lengths: Floats) -> Schedule:
    if not np.ptp(lengths):
        return schedule
    return replace(schedule, lengths=lengths / lengths[: schedule.length].mean())


def _roughness(values: Floats, schedule: Schedule) -> float:
    """Give the mean change between periods, as a share. Only a 53rd week differs between years."""
    cycle = schedule.cycle
    lag = cycle if schedule.unit != "month" and len(values) > 2 * cycle else 1
    changes = values[lag:] - values[:-lag]
    changes = changes[~np.isnan(changes)]
    if not len(changes):
        return np.inf
    spread = changes.std() if schedule.unit != "month" else abs(changes - np.median(changes)).mean()
    return float(spread / np.nanmean(abs(values)))
