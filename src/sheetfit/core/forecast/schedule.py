"""The periods of a history, and the dates of those that follow it."""

from collections.abc import Collection, Mapping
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
_WEEKS_52 = 364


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
    # Where the values follow the periods' uneven lengths, these are each over their mean.
    lengths: Floats | None = None

    @property
    def length(self) -> int:
        """Count the history's periods, gaps included."""
        return int(self.positions[-1]) + 1

    @property
    def is_daily(self) -> bool:
        return self.unit in ("day", "working day")

    @property
    def is_in_whole_weeks(self) -> bool:
        """Tell whether periods of four weeks or more always start on the same day of the week."""
        is_long = months_in(self.unit) or self.unit == "four-week period"
        return bool(is_long) and not np.ptp(weekdays(self.days))

    @property
    def cycle(self) -> int:
        """Count the periods in its shortest season, or give 1 if it can have none."""
        return max(round(self.periods_in_year * (7 / YEAR if self.is_daily else 1)), 1)


def holiday_columns(schedule: Schedule, holidays: Mapping[int, str]) -> tuple[list[str], Floats]:
    """Count each holiday's days in periods of a week or more, where a season wouldn't catch them.

    A date may start its period or end it, so a holiday has a column for each reading. The wrong one
    then serves for the period before the holiday, or the one after.
    """
    days, names, columns = schedule.days, [], []
    step = YEAR / (schedule.periods_in_year or 1)
    for name in () if schedule.is_daily else dict.fromkeys(holidays.values()):
        own = np.array([day for day, other in holidays.items() if other == name])
        as_ends = own[(own > days[0] - step) & (own <= days[-1])]
        as_starts = own[(own >= days[0]) & (own < days[-1] + step)]
        for periods in (days.searchsorted(as_ends), days.searchsorted(as_starts, "right") - 1):
            if not months_in(schedule.unit) or len(set((periods % schedule.cycle).tolist())) > 1:
                names.append(name)
                columns.append(np.bincount(periods, minlength=len(days)))
    return names, np.array(columns, dtype=float).reshape(-1, len(days)).T


def make_schedule(
    days: Floats, calendar: Calendar, ahead: int, planned: Floats, closed: Collection[int] = ()
) -> Schedule:
    """`days` are sorted. `planned` are later dates, which stand in for the periods they fall in.

    A daily schedule leaves the `closed` days out of those to come.
    """
    if calendar.unit == "day":
        return _daily(days, ahead, planned, as_dates(np.array(list(closed), dtype=float)))
    positions = np.arange(calendar.length + ahead)
    step = calendar.days or 1.0
    nearest = calendar.length - 1 + np.round((planned - days[-1]) / step).astype(np.intp)
    is_ahead = (nearest >= calendar.length) & (nearest < len(positions))
    known, own = (
        np.append(days, planned[is_ahead]),
        np.append(calendar.positions, nearest[is_ahead]),
    )
    months = months_in(calendar.unit)
    if months and _is_retail(days, calendar.positions, months):
        every = _in_whole_weeks(known, own, months, positions)
    elif months:
        every = _monthly_dates(days, calendar.positions, months, positions)
    else:
        # The median of the latest dates sets the phase, as a holiday may have moved the very last.
        origin = np.quantile((days - step * calendar.positions)[-9:], 0.5, method="higher")
        every = np.round(origin + step * positions)
    every[own] = known
    return Schedule(calendar.unit, calendar.positions, every, YEAR / (calendar.days or np.inf))


def _daily(days: Floats, ahead: int, planned: Floats, closed: NDArray[np.datetime64]) -> Schedule:
    dates, is_open = as_dates(days), open_weekdays(days)
    # Any other day that is left among the history's counts as open.
    is_open[weekdays(days)] = True
    positions = np.busday_count(dates[0], dates, is_open)
    past = np.busday_offset(dates[0], np.arange(positions[-1] + 1), weekmask=is_open)
    # Dates that are listed may leave out holidays that no calendar knows.
    listed = planned[is_open[weekdays(planned)]][:ahead]
    is_unbroken = np.logical_and.accumulate(np.diff(listed, prepend=days[-1]) <= LONGEST_HOLIDAY)
    listed = listed[is_unbroken]
    last = as_dates(np.append(days, listed)[-1:])
    rest = np.busday_offset(last, 1 + np.arange(ahead - len(listed)), "backward", is_open, closed)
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
    first, misses = _misses_by_rule(days, own, months)
    dates: Floats = _by_every_rule(first + months * positions * MONTH)[misses.argmin()]
    return dates


def _is_retail(days: Floats, own: Indexes, months: int) -> bool:
    """Tell whether the periods are whole weeks long, by no rule of the day of the month."""
    recent = days[-_RECENT_MONTHS:]
    if np.ptp(weekdays(recent)):
        return False
    # For a year or two, a retailer's periods may also start on each month's first Sunday.
    gaps = np.diff(recent)
    repeats = weekdays(recent)[0] > _FRIDAY and np.array_equal(gaps[3:], gaps[:-3])
    return bool(repeats or _misses_by_rule(days, own, months)[1].min() > 0)


def _misses_by_rule(days: Floats, own: Indexes, months: int) -> tuple[np.datetime64, Floats]:
    """Give the first period's month, and how far each rule is from the recent dates."""
    recent, steps = days[-_RECENT_MONTHS:], months * own[-_RECENT_MONTHS:] * MONTH
    firsts = as_dates(recent).astype("datetime64[M]") - steps
    # The median is taken, as a date may have slipped into the next month.
    first = np.sort(firsts)[len(firsts) // 2]
    return first, np.sqrt(abs(_by_every_rule(first + steps) - recent)).sum(axis=1)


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
    """Follow a retailer's 4-4-5 calendar, where each period is as long as it usually is."""
    step, per_year = months * (YEAR / 12), 12 // months
    every: Floats = days[-1] + 7 * np.round((positions - own[-1]) * step / 7)
    every[own] = days
    if own[-1] < per_year:
        # Short of a year, the quarter's pattern is all that can be followed.
        per_year = 3 if months == 1 and own[-1] >= 3 else per_year
    start = max(int(own[-1]), per_year) + 1
    lengths = np.diff(every[start - per_year - 1 : start]) if start <= len(every) else np.empty(0)
    if lengths.sum() > _WEEKS_52:
        # A 53rd week lengthens one period beyond its like in the other quarters, and doesn't recur.
        lengths[(lengths - np.roll(lengths, 3)).argmax()] -= 7
    if len(lengths):
        every[start:] = every[start - 1] + np.resize(lengths, len(every) - start).cumsum()
    return every
