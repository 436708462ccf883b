"""`start` and `end` as dates, and the periods that they take in."""

import numpy as np

from sheetfit.cells.errors import NUM, VALUE, RefusalError
from sheetfit.cells.grid.layouts import outcome_strip
from sheetfit.cells.grid.packing import Cells, packed
from sheetfit.cells.grid.ranges import is_number
from sheetfit.cells.table.date_codes import code_of, coded_days
from sheetfit.cells.table.dates import LAST_DAY, Dates, read_dates
from sheetfit.cells.text.date_text import parse_period
from sheetfit.core.arrays import Indexes
from sheetfit.core.errors import ChoiceError
from sheetfit.core.forecast.schedule import Schedule
from sheetfit.core.text import counted
from sheetfit.core.time.calendar import date_text

MAX_LENGTH = 366
_HOLIDAY_DAYS = 3


def read_day(cells: Cells, argument: str, dates: Dates) -> float:
    """One date, which may be written as those of `dates` are."""
    given = packed(cells, argument)
    if [(area.height, area.width) for area in given.areas] != [(1, 1)]:
        raise RefusalError(VALUE, f"{argument} must be one date; check the order of the arguments.")
    strip = outcome_strip(given, argument)
    cell = strip.given(0)
    if isinstance(cell, str):
        # Alone, a text such as 3/2/2026 has two readings, which its column may have settled.
        rows = dates.strip.positions_of({cell}) - dates.start
        if len(rows := rows[(rows >= 0) & (rows < len(dates.days))]):
            return _checked(float(dates.days[rows[0]]), argument)
    is_period = isinstance(cell, str) and parse_period(cell) is not None
    if is_number(number := strip.cell(0)) and not (strip.reading.are_dates or is_period):
        return _checked(_numbered_day(number, dates), argument)
    day = _checked(float(read_dates(strip, 0, 1).days[0]), argument)
    if dates.are_numbered:
        raise RefusalError(VALUE, f"The periods are numbered, so give {argument} as a number.")
    return day


def _numbered_day(number: float, dates: Dates) -> float:
    """A number is a code such as 202610 if it could be among the dates, and else a serial."""
    if dates.are_numbered:
        return number
    codes = dates.strip.values(dates.start, dates.start + len(dates.days))[np.isfinite(dates.days)]
    known = codes[np.isfinite(codes) & (not dates.strip.reading.are_dates)]
    if code := code_of(np.append(known, number), dates.name, dates.strip.spelling.dates):
        return float(coded_days(np.array([number]), code)[0])
    return number // 1 - float(dates.as_serials(np.zeros(1))[0])


def _checked(day: float, argument: str) -> float:
    if not 0 <= day <= LAST_DAY:
        raise RefusalError(VALUE, f"{argument} must be a date, such as 2026-03-02; correct it.")
    return day


def day_text(day: float, schedule: Schedule) -> str:
    return f"period {day:.0f}" if schedule.unit == "period" else date_text(day)


def periods_between(schedule: Schedule, start: float, end: float) -> Indexes:
    """The periods dated from `start` to `end`, whether or not they have data."""
    periods = np.flatnonzero((schedule.days >= start) & (schedule.days <= end))
    if len(periods) > MAX_LENGTH or end >= schedule.days[-1]:
        raise RefusalError(
            NUM,
            f"A test may last {counted(MAX_LENGTH, schedule.unit)} at most, and start within as "
            "many of the data; check start and end.",
        )
    if not len(periods):
        raise RefusalError(
            NUM, f"No {schedule.unit} is dated from start to end; give the dates of two rows."
        )
    return periods


def require_whole_periods(
    schedule: Schedule, periods: Indexes, start: float, end: float | None
) -> None:
    """A date may name either end of its period, so one between two rows could be in either."""
    days, first, last = schedule.days, periods[0], periods[-1]
    are_starts = start == days[first] and end in (None, days[last], days[last + 1] - 1)
    are_ends = end == days[last] and start == days[first - 1] + 1
    if schedule.is_daily or are_starts or are_ends:
        return
    argument, which, row = ("end", "last", last)
    if start != days[first]:
        argument, which, row = ("start", "first", first - 1)
    raise ChoiceError(
        f"{argument} falls between the rows of {day_text(days[row], schedule)} and "
        f"{day_text(days[row + 1], schedule)}; give the date of the {which} row that had the test.",
    )


def require_no_gap(schedule: Schedule, periods: Indexes) -> None:
    """The spend is for the whole test, so the lift must be too. Days may have holidays."""
    missing = np.setdiff1d(periods, schedule.positions)
    if not len(missing):
        return
    if missing[-1] >= schedule.length:
        last = day_text(schedule.days[schedule.length - 1], schedule)
        raise RefusalError(
            NUM,
            f"The data stops at {last}, before end; for the test so far, give that date as end, "
            "with the spend up to then.",
        )
    has_holidays = schedule.unit == "working day" or (
        schedule.is_daily and np.count_nonzero(schedule.positions < periods[0]) < periods[0]
    )
    is_long = missing[_HOLIDAY_DAYS:] - missing[:-_HOLIDAY_DAYS] == _HOLIDAY_DAYS
    if not has_holidays or is_long.any() or len(missing) == len(periods):
        day = day_text(schedule.days[missing[0]], schedule)
        raise RefusalError(
            VALUE, f"The test has a gap, with no data for {day}; fill in that {schedule.unit}."
        )
