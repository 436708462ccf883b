"""Whether a week's date is its first day or its last. The wrong choice shifts spend by six days."""

from collections.abc import Sequence

import numpy as np

from sheetfit.cells.ad_spend.exports import Export
from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.cells.table.dates import Dates
from sheetfit.core.arrays import Floats, Indexes
from sheetfit.core.time.calendar import IN_WEEKS, Calendar, weekdays
from sheetfit.core.time.spans import is_weekly

_MONDAY = 0
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


def are_ends(
    periods: Dates, rows: Indexes, calendar: Calendar, exports: Sequence[Export], option: str | None
) -> bool:
    """Decide by the option, the header, the exports' first and last days, or the weekday."""
    if periods.name_periods:
        return False
    if option:
        return option == "end"
    if (said := periods.says_end) is not None:
        return said
    if calendar.unit not in IN_WEEKS:
        return False
    weekday = _usual_weekday(periods.days[rows])
    # A weekly export that is dated as the periods are joins them the same way in either case.
    informative = [e for e in exports if not _is_dated_alike(e, weekday)]
    if not informative and calendar.unit == "week":
        return False
    offsets = {
        offset for export in informative if (offset := _week_offset(export, weekday)) in (0, 1)
    }
    if offsets == {1} and weekday != _MONDAY:
        return True
    cannot_join = any(
        is_weekly(e.table.distinct_days) and _week_offset(e, weekday) not in (0, 1)
        for e in informative
    )
    if offsets == {0} or (not offsets and (weekday == _MONDAY or cannot_join)):
        return False
    raise RefusalError(
        VALUE,
        f"The date at {periods.describe(int(rows[0]))} is a {_WEEKDAYS[weekday]}, which may start "
        f'its {calendar.unit} or end it; add the option "period=end" or "period=start", or head '
        'the dates "Week ending" or "Week starting".',
        remedy="period=end",
    )


def export_has_ends(export: Export, first_days: Floats, periods_are_ends: bool) -> bool:
    """Whether a weekly export is dated by its weeks' last days, as its header or its span shows."""
    if (said := export.table.dates.says_end) is not None:
        return said
    days = export.table.distinct_days
    weekday = _usual_weekday(days)
    ends_before_periods = is_weekly(days) and (_usual_weekday(first_days) - weekday) % 7 == 1
    if not ends_before_periods or periods_are_ends or weekday == _MONDAY:
        return ends_before_periods and periods_are_ends
    first, last = export.stated or (first_days[0], first_days[-1] + 6)
    if (days[0], days[-1]) == (first + 6, last):
        return True
    raise RefusalError(
        VALUE,
        f"The export's date at {export.table.describe(0)} may start its week or end it; head its "
        'dates "Week ending" if they end their weeks, or else export by day.',
    )


def _usual_weekday(days: Floats) -> int:
    return int(np.bincount(weekdays(days)).argmax())


def _is_dated_alike(export: Export, weekday: int) -> bool:
    days = export.table.distinct_days
    is_unsaid = export.table.dates.says_end is None
    return is_unsaid and is_weekly(days) and _usual_weekday(days) == weekday


def _week_offset(export: Export, weekday: int) -> int | None:
    """How many days after `weekday` its weeks start, or None unless it covers whole weeks."""
    days = export.table.distinct_days
    if is_weekly(days):
        return (_usual_weekday(days) + bool(export.table.dates.says_end) - weekday) % 7
    first, last = export.stated or (days.min(), days.max())
    if (last + 1 - first) % 7:
        return None
    return (_usual_weekday(np.array([first])) - weekday) % 7
