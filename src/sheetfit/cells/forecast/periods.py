"""Which rows make the history, and which periods follow them."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from sheetfit.cells.errors import NUM, VALUE, RefusalError
from sheetfit.cells.forecast.series import AT_THE_ENDS, ON_A_CLOSED_DAY, Series
from sheetfit.cells.options import NO_HOLIDAYS
from sheetfit.cells.options.specs import ForecastSpec
from sheetfit.cells.table.dates import LAST_DAY, Dates
from sheetfit.cells.table.frame import Frame
from sheetfit.core.arrays import Floats, Indexes
from sheetfit.core.errors import TooLittleDataError
from sheetfit.core.forecast.forecaster import FEWEST_VALUES
from sheetfit.core.forecast.oddities import (
    before_launch,
    ends_in_false_zeros,
    is_slow,
    zeros_at_ends,
)
from sheetfit.core.forecast.period_lengths import with_lengths
from sheetfit.core.forecast.schedule import Schedule, make_schedule, open_weekdays
from sheetfit.core.time.calendar import YEAR, Calendar, weekdays
from sheetfit.core.time.holidays import holidays_between
from sheetfit.core.time.unfinished import unfinished_share

_MONDAY, _SUNDAY = 0, 6
# No forecast looks further back than this for holidays, or needs them further ahead.
_HOLIDAY_YEARS = 20


def rows_in_time(frame: Frame, spec: ForecastSpec) -> tuple[Indexes, dict[str, Indexes], Calendar]:
    """Give the history's rows in order of time, those left out by reason, and the calendar."""
    dates, rows = frame.time, np.flatnonzero(frame.used)
    assert dates is not None
    left_out = {frame.summary_kind(frame.totals): np.array(frame.totals, dtype=np.intp)}
    if len(actuals := np.setdiff1d(rows, dates.estimates)):
        rows, left_out["an estimate, by its label"] = actuals, np.setdiff1d(rows, actuals)
    in_order = rows[dates.days[rows].argsort(kind="stable")]
    rows = _without_false_zeros(in_order, frame, spec)
    left_out[AT_THE_ENDS] = np.setdiff1d(in_order, rows)
    require_values(len(rows) - (spec.reading.last == "skip"))
    calendar = dates.calendar(rows)
    if calendar.unit == "day":
        is_open = open_weekdays(dates.days[rows])[weekdays(dates.days[rows])]
        rows, left_out[ON_A_CLOSED_DAY] = rows[is_open], rows[~is_open]
    if spec.reading.last == "skip":
        rows, left_out["unfinished"] = rows[:-1], rows[-1:]
        calendar = replace(calendar, positions=calendar.positions[:-1])
    return rows, left_out, calendar


def require_values(count: int, fewest: int = FEWEST_VALUES) -> None:
    if count < fewest:
        raise TooLittleDataError(
            f"A forecast needs at least {fewest} dated values but has {max(count, 0)}; "
            "add more history."
        )


def _without_false_zeros(rows: Indexes, frame: Frame, spec: ForecastSpec) -> Indexes:
    """Drop the zeros before a launch. Only an option can drop those at the end."""
    if spec.zeros == "keep":
        return rows
    after = zeros_at_ends(frame.y[rows])[1]
    if spec.zeros is None and ends_in_false_zeros(frame.y[rows]):
        raise RefusalError(
            VALUE,
            f"The history ends in zero from {frame.describe_cell(int(rows[-after]), None)} on, as "
            'a SUMIFS gives for periods still to come; add the option "zeros=skip" to forecast '
            'those periods, or "zeros=keep" if the zeros are real.',
            remedy="zeros=skip",
        )
    if spec.zeros == "skip":
        rows = rows[: len(rows) - after]
    return rows[before_launch(frame.y[rows]) :]


def holidays_of(
    dates: Dates, days: Floats, calendar: Calendar, periods: int, spec: ForecastSpec
) -> dict[int, str]:
    if spec.holidays is None or spec.holidays == NO_HOLIDAYS:
        return {}
    if calendar.days is None or calendar.unit == "year" or dates.are_fiscal:
        raise RefusalError(
            VALUE, "The option holidays needs real dates less than a year apart; leave it out."
        )
    # Working days take up more of the calendar than their number.
    reach = min(2 * calendar.days * periods + 2 * YEAR, _HOLIDAY_YEARS * YEAR)
    first = max(days[0] - calendar.days, days[-1] - _HOLIDAY_YEARS * YEAR)
    return holidays_between(spec.holidays, first, min(days[-1] + reach, LAST_DAY))


def schedule_of(
    days: Floats, calendar: Calendar, periods: int, planned: Floats, holidays: Mapping[int, str]
) -> Schedule:
    """A holiday that has had no row in a daily history gets no forecast either."""
    present = set(days.tolist())
    passed = {name for day, name in holidays.items() if days[0] < day < days[-1]}
    open_days = set(weekdays(days).tolist())
    observed = {name for day, name in holidays.items() if day in present}
    lacking = {
        name
        for day, name in holidays.items()
        if days[0] < day < days[-1] and weekdays(np.array([day], dtype=float))[0] in open_days
    } - observed
    # A holiday that hasn't come yet is taken to be like most of those that have.
    unseen = set(holidays.values()) - passed if len(lacking) > len(observed) else set()
    closed = [day for day, name in holidays.items() if name in lacking | unseen]
    spare = int(YEAR / calendar.days) + 2 if calendar.days else 0
    schedule = make_schedule(days, calendar, periods + spare, planned, closed)
    if schedule.days[schedule.length + periods - 1] > LAST_DAY or days[-1] < 0:
        raise RefusalError(NUM, "A spreadsheet has no dates for these periods; check the dates.")
    return replace(schedule, days=schedule.days[schedule.days <= LAST_DAY])


def rows_of_periods(series: Series) -> Indexes:
    """Give the row that is dated as each period is, or −1."""
    days, frame = series.schedule.days, series.frame
    dated = np.setdiff1d(np.flatnonzero(np.isin(series.dates.days, days)), frame.totals)
    rows = np.full(len(days), -1)
    rows[days.searchsorted(series.dates.days[dated])] = dated
    rows[series.schedule.positions] = series.rows
    later = dated[series.dates.days[dated] > days[len(series.history) - 1]]
    if len(repeated := np.setdiff1d(later, rows)):
        raise RefusalError(
            VALUE,
            f"The date at {series.dates.describe(int(repeated[0]))} is repeated; give one row for "
            "each period.",
        )
    return rows


def are_ends(series: Series) -> bool:
    """Guess whether dates end their periods: by their header, or else by their day of the week."""
    said = series.dates.says_end
    weekday = weekdays(series.schedule.days[:1])[0]
    return weekday not in (_MONDAY, _SUNDAY) if said is None else said


def with_period_lengths(series: Series) -> Series:
    is_dated = not series.dates.are_fiscal
    schedule = with_lengths(series.schedule, series.history, are_ends(series), is_dated)
    return replace(series, schedule=schedule)


def require_finished(series: Series, spec: ForecastSpec) -> None:
    schedule, rates = series.schedule, series.history
    if spec.reading.last or is_slow(rates, schedule.cycle):
        return
    day = float(schedule.days[len(rates) - 1]) if schedule.is_daily else None
    if day in series.holidays:
        return
    if schedule.lengths is not None:
        rates = rates / schedule.lengths[: len(rates)]
    if (share := unfinished_share(rates, schedule.cycle, day)) is not None:
        raise RefusalError(
            VALUE,
            f"The last {schedule.unit}, at {series.describe(int(series.rows[-1]))}, is {share:.0%} "
            'of what was expected, so it may be unfinished; add the option "last=skip" to forecast '
            'it, or "last=keep" if it is complete.',
            remedy="last=skip",
        )
