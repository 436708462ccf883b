"""The quarters and fiscal years that periods fall in, and the total of several series."""

from typing import NamedTuple

import numpy as np

from sheetfit.core.arrays import Floats, Indexes
from sheetfit.core.forecast.schedule import Schedule
from sheetfit.core.time.calendar import MONTH, as_dates, as_days, months_in

MONTHS_IN = {"quarter": 3, "year": 12}
_HALF_A_MONTH = 14


class Span(NamedTuple):
    """The periods from `first` up to `stop`, which make the quarter or year from `first_day`."""

    first: int
    stop: int
    first_day: float
    # These count from January 1970. A span of just the periods asked for has none.
    months: range = range(0)

    def counted_from(self, period: int) -> Span:
        return self._replace(first=self.first - period, stop=self.stop - period)

    @property
    def ahead(self) -> slice:
        """The periods that are forecast, where the first of those is counted as 0."""
        return slice(max(self.first, 0), self.stop)


def months_of(days: Floats, schedule: Schedule, are_ends: bool) -> Indexes:
    """Count each date's month from January 1970. A retailer's January may end on 3 February."""
    if schedule.is_in_whole_weeks:
        day_of_month = days - as_days(as_dates(days).astype("datetime64[M]"))
        is_mid_month = (abs(day_of_month - _HALF_A_MONTH) < 7).all()
        days = days + (0 if is_mid_month else -_HALF_A_MONTH if are_ends else _HALF_A_MONTH)
    return as_dates(days).astype("datetime64[M]").astype(np.intp)


def span_numbers(months: Indexes, length: int, last_month: int) -> Indexes:
    """Number each month's span of `length` months, where years end with `last_month`."""
    return (months - last_month) // length


def is_aligned(schedule: Schedule, month: int, length: int, last_month: int) -> bool:
    """Tell whether the last period, which is dated in `month`, lies within one span."""
    own, day = months_in(schedule.unit), schedule.days[schedule.length - 1 :][:1]
    if own <= 1:
        return True
    # A period is dated in its first month or its last, and a date late in a month is an end.
    is_late = day - as_days(as_dates(day).astype("datetime64[M]")) > _HALF_A_MONTH
    places = {own - 1} if is_late and not schedule.is_in_whole_weeks else {0, own - 1}
    return length % own == 0 and (month - last_month) % own in places


def spans_over(months: Indexes, periods: range, length: int, last_month: int) -> list[Span]:
    """List the spans that these periods touch, each from its start to its end."""
    numbers = span_numbers(months, length, last_month)
    touched = np.unique(numbers[periods.start : periods.stop])
    starts = touched * length + last_month
    first_days = as_days(np.datetime64("1970-01") + starts * MONTH)
    own = (range(start, start + length) for start in starts.tolist())
    edges = (numbers.searchsorted(touched, side).tolist() for side in ("left", "right"))
    return list(map(Span, *edges, first_days.tolist(), own, strict=True))


def around_sum(total: Floats, whole: Floats, least: float) -> Floats:
    """Give the sum of several forecasts the range of `whole`, the forecast of their summed history.

    That history holds whatever the series have in common, at every horizon. The distance between
    the two forecasts widens the range on the side where `whole` lies.
    """
    middle, lower, upper = whole.T
    below = np.hypot(middle - lower, (total - middle).clip(min=0))
    above = np.hypot(upper - middle, (middle - total).clip(min=0))
    return np.column_stack([total, np.maximum(total - below, least), total + above])
