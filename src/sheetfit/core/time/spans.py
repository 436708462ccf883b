"""The days that a date stands for, from a first day up to but not including a stop."""

import numpy as np

from sheetfit.core.arrays import Floats, Indexes
from sheetfit.core.time.calendar import MONTH, PERIODS, Calendar, as_dates, as_days, months_in

_WEEKEND_DAYS = 4
_SHORTEST_HOLE = 10


def period_spans(days: Floats, calendar: Calendar, are_ends: bool) -> tuple[Floats, Floats]:
    """Give each sorted date's first day and stop. Month ends are recognised without `are_ends`."""
    step = PERIODS[calendar.unit]
    months = months_in(calendar.unit)
    # A month's last working day stands for its end.
    next_months = _moved(_month_starts(days), 0, 1)
    if months and (next_months - days <= _WEEKEND_DAYS).all():
        days, are_ends = next_months - 1, True
    edges = days + 1 if are_ends else days.copy()
    is_next = np.diff(calendar.positions) == 1
    if are_ends:
        firsts = _moved(edges, -step, -months)
        firsts[1:][is_next] = edges[:-1][is_next]
        return firsts, edges
    stops = _moved(edges, step, months)
    stops[:-1][is_next] = edges[1:][is_next]
    return edges, stops


def is_weekly(days: Floats) -> bool:
    """The first and the last week may be clipped to the dates that were asked for."""
    gaps = np.diff(np.unique(days))
    uneven = np.count_nonzero(gaps % 7)
    return bool(len(gaps) >= 2 and uneven <= min(2, (len(gaps) - 1) // 2) and np.median(gaps) >= 7)


def export_spans(days: Floats, channels: Indexes, are_ends: bool) -> tuple[Floats, Floats]:
    """A row is a day's, unless the export goes by week, or its channel by month."""
    firsts, stops = days.copy(), days + 1
    if is_weekly(days):
        firsts, stops = _weeks(days, are_ends)
    for channel in np.unique(channels):
        own = channels == channel
        distinct = np.unique(days[own])
        # The first or last row may be clipped to the dates that were asked for.
        if len(distinct) > 1 and np.median(np.diff(distinct)) >= 21:
            starts = _month_starts(days[own])
            if (_month_starts(distinct[1:]) == distinct[1:]).all():
                firsts[own], stops[own] = days[own], _moved(starts, 0, 1)
            elif (_month_starts(distinct[:-1] + 1) == distinct[:-1] + 1).all():
                firsts[own], stops[own] = starts, days[own] + 1
    return firsts, stops


def export_holes(firsts: Floats, stops: Floats) -> list[tuple[float, float]]:
    """Find one or two long stretches with no row, in an export that otherwise never pauses."""
    order = firsts.argsort()
    reached, resumed = np.maximum.accumulate(stops[order])[:-1], firsts[order][1:]
    is_hole, span = resumed - reached >= _SHORTEST_HOLE, stops.max() - firsts.min()
    if is_hole.sum() > 2 or (resumed - reached).clip(min=0).sum() > span / 4:
        return []
    return list(zip(reached[is_hole].tolist(), resumed[is_hole].tolist(), strict=True))


def _weeks(days: Floats, are_ends: bool) -> tuple[Floats, Floats]:
    """Give each row seven days, or fewer for a week that is clipped."""
    distinct, positions = np.unique(days, return_inverse=True)
    if are_ends:
        return days + 1 - np.diff(distinct, prepend=-np.inf).clip(max=7)[positions], days + 1
    return days.copy(), days + np.diff(distinct, append=np.inf).clip(max=7)[positions]


def _month_starts(days: Floats) -> Floats:
    return as_days(as_dates(days).astype("datetime64[M]"))


def _moved(days: Floats, step: float, months: int) -> Floats:
    """Move dates by `months`, keeping the day of the month, or by `step` days if that is 0."""
    if not months:
        return days + step
    starts = as_dates(days).astype("datetime64[M]")
    return as_days(starts + months * MONTH) + (days - as_days(starts))
