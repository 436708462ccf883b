"""The periods of a history, and the dates of those that follow it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sheetfit.core.arrays import Floats, Indexes, Mask
from sheetfit.core.time.calendar import (
    LONGEST_HOLIDAY,
    MONTH,
    YEAR,
    Calendar,
    as_dates,
    as_days,
    months_in,
    weekdays,
)

_RECENT_DAYS, _RECENT_MONTHS = 56, 24
_FRIDAY = 4


@dataclass(frozen=True, eq=False)
class Schedule:
    # The unit is a Calendar's, or "working day" where some days of the week never occur.
    unit: str
    # Each value falls in this period, counted from the first.
    positions: Indexes
    # Every period has its date here, from the first value's to the last that is forecast.
    days: Floats
    # This is zero where the periods are only numbered.
    periods_in_year: float

    @property
    def length(self) -> int:
        """Count the history's periods, gaps included."""
        return int(self.positions[-1]) + 1

    @property
    def is_daily(self) -> bool:
        return self.unit in ("day", "working day")


def make_schedule(days: Floats, calendar: Calendar, ahead: int, planned: Floats) -> Schedule:
    """`days` are sorted. `planned` are later dates, which stand in for the periods they fall in."""
    if calendar.unit == "day":
        return _daily(days, ahead, planned)
    positions = np.arange(calendar.length + ahead)
    step = calendar.days or 1.0
    if months := months_in(calendar.unit):
        every = _monthly_dates(days, calendar.positions, months, positions)
    else:
        # The median of the latest dates sets the phase, as a holiday may have moved the very last.
        origin = np.quantile((days - step * calendar.positions)[-9:], 0.5, method="higher")
        every = np.round(origin + step * positions)
    every[calendar.positions] = days
    nearest = calendar.length - 1 + np.round((planned - days[-1]) / step).astype(np.intp)
    is_ahead = (nearest >= calendar.length) & (nearest < len(every))
    every[nearest[is_ahead]] = planned[is_ahead]
    return Schedule(calendar.unit, calendar.positions, every, YEAR / (calendar.days or np.inf))


def _daily(days: Floats, ahead: int, planned: Floats) -> Schedule:
    dates, is_open = as_dates(days), open_weekdays(days)
    # Any other day that is left among the history's counts as open.
    is_open[weekdays(days)] = True
    positions = np.busday_count(dates[0], dates, is_open)
    past = np.busday_offset(dates[0], np.arange(positions[-1] + 1), weekmask=is_open)
    # Dates that are listed leave out holidays, which no rule here knows.
    listed = planned[is_open[weekdays(planned)]][:ahead]
    is_unbroken = np.logical_and.accumulate(np.diff(listed, prepend=days[-1]) <= LONGEST_HOLIDAY)
    listed = listed[is_unbroken]
    last = as_dates(np.append(days, listed)[-1:])
    rest = np.busday_offset(last, 1 + np.arange(ahead - len(listed)), weekmask=is_open)
    every = np.concatenate([as_days(past), listed, as_days(rest)])
    unit = "day" if is_open.all() else "working day"
    return Schedule(unit, positions, every, YEAR * float(is_open.mean()))


def open_weekdays(days: Floats) -> Mask:
    """Mark the open days from Monday on. A day is closed if it has lately been all but missing."""
    recent = days[-_RECENT_DAYS:]
    seen = np.bincount(weekdays(recent), minlength=7)
    passed = np.bincount(weekdays(np.arange(recent[0], recent[-1] + 1)), minlength=7)
    is_closed: Mask = (6 * seen <= seen.max()) & (passed >= 2)
    is_closed[5:] |= not seen[5:].any() and passed[5:].all()
    return ~is_closed


def _monthly_dates(days: Floats, own: Indexes, months: int, positions: Indexes) -> Floats:
    """Date each position by the day-of-month rule that best gives `days` at their `own` ones."""
    recent, steps = days[-_RECENT_MONTHS:], months * own[-_RECENT_MONTHS:] * MONTH
    firsts = as_dates(recent).astype("datetime64[M]") - steps
    # The median is taken, as a date may have slipped into the next month.
    first = np.sort(firsts)[len(firsts) // 2]
    misses = np.sqrt(abs(_by_every_rule(first + steps) - recent)).sum(axis=1)
    if misses.min() > 0 and len(set(weekdays(recent).tolist())) == 1:
        return _in_whole_weeks(days, own, months, positions)
    dates: Floats = _by_every_rule(first + months * positions * MONTH)[misses.argmin()]
    return dates


def _by_every_rule(months: NDArray[np.datetime64]) -> Floats:
    """Date these months by each rule, with a row for each and the likelier first.

    A rule is a fixed day of the month, that day moved off a weekend, or such as the third Friday.
    """
    firsts, lasts = as_days(months), as_days(months + MONTH) - 1
    fixed = np.minimum(firsts + np.r_[30, 0, 29:0:-1][:, None], lasts)
    past_friday = (weekdays(fixed) - _FRIDAY).clip(min=0)
    moved = np.stack([fixed - past_friday, fixed + (3 - past_friday) % 3], axis=1)
    weeks = np.array([lasts - 6, *(firsts + 7 * week for week in range(4))])[:, None]
    named = weeks + (np.arange(7)[:, None] - weekdays(weeks)) % 7
    return np.vstack([fixed, *moved, *named])


def _in_whole_weeks(days: Floats, own: Indexes, months: int, positions: Indexes) -> Floats:
    """Follow a retailer's 4-4-5 calendar, where each period recurs after 52 weeks."""
    step, per_year = months * (YEAR / 12), 12 // months
    every: Floats = days[-1] + 7 * np.round((positions - own[-1]) * step / 7)
    every[own] = days
    for position in range(max(own[-1] + 1, per_year), len(positions)):
        every[position] = every[position - per_year] + 364
    return every
