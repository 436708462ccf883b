"""Dates as evenly spaced periods."""

from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
from numpy.typing import NDArray

from sheetfit.core.arrays import Floats, Indexes
from sheetfit.core.errors import FitError

# This is day 0 of Excel's 1900 system, for any date after February 1900.
EPOCH = date(1899, 12, 30)
DAYS_TO_1904 = 1462
YEAR = 365.25
PERIODS = {
    "day": 1.0,
    "week": 7.0,
    "fortnight": 14.0,
    "four-week period": 28.0,
    "month": YEAR / 12,
    "two-month period": YEAR / 6,
    "quarter": YEAR / 4,
    "half-year": YEAR / 2,
    "year": YEAR,
}
IN_WEEKS = ("week", "fortnight", "four-week period")
# A holiday may shift a week's date, and a 4-4-5 month differs from the calendar's.
_LARGEST_SLIP = 0.3
_MOST_MISSING = 0.6
# Some exchanges close for over a week at New Year, and offices for a fortnight.
LONGEST_HOLIDAY = 18
_FIRST_DAY, _LAST_DAY = 18_264, 73_051
# Working days, weeks, months, quarters and years. A month may be dated by a working day.
_CALENDAR_STEPS = (range(1, 5), (7,), range(28, 35), range(89, 95), range(364, 368))
# Not from strftime, which would follow the locale in sentences that are English.
MONTH_NAMES = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
MONTH = np.timedelta64(1, "M")
_MOST_IRREGULAR = 0.1


class DateError(FitError):
    """The date in `row` doesn't fit the others. `fault` completes "The date at ..."."""

    def __init__(self, row: int, fault: str) -> None:
        super().__init__(f"The date at position {row} {fault}.")
        self.row, self.fault = row, fault


class RepeatedDateError(DateError):
    """Two rows have the same date."""


@dataclass(frozen=True, eq=False)
class Calendar:
    # The unit is a key of PERIODS, or "period" for rows that are only numbered.
    unit: str
    # Each row falls in this period, counted from the earliest.
    positions: Indexes

    @property
    def days(self) -> float | None:
        return PERIODS.get(self.unit)

    @property
    def length(self) -> int:
        return int(self.positions.max()) + 1


def as_dates(days: Floats) -> NDArray[np.datetime64]:
    dates: NDArray[np.datetime64] = np.datetime64(EPOCH, "D") + days.astype(int).astype(
        "timedelta64[D]"
    )
    return dates


def as_days(dates: NDArray[np.datetime64]) -> Floats:
    """A month stands for its first day."""
    days: Floats = (dates.astype("datetime64[D]") - np.datetime64(EPOCH, "D")).astype(float)
    return days


def date_in_words(day: float, period_days: float | None) -> str:
    """The date of a period, such as 6 Jan 2025, with no day where periods are months or longer."""
    when = EPOCH + timedelta(day)
    month = f"{MONTH_NAMES[when.month - 1]} {when.year}"
    return month if period_days and period_days > 28 else f"{when.day} {month}"


def are_calendar_days(values: Floats) -> bool:
    """Whether the values are dates from 1950 to 2099, nearly all a calendar's step apart."""
    if not (len(values) > 2 and _FIRST_DAY <= values[0] < _LAST_DAY) or (values % 1).any():
        return False
    steps = np.diff(np.unique(values))
    alike = max(np.isin(steps, usual).sum() for usual in _CALENDAR_STEPS)
    return bool(len(steps) > 1 and alike >= 0.9 * len(steps) and values.max() < _LAST_DAY)


def date_text(serial: float, date1904: bool = False) -> str:
    return (EPOCH + timedelta(serial // 1 + (DAYS_TO_1904 if date1904 else 0))).isoformat()


def weekdays(days: Floats) -> Indexes:
    """Monday is 0."""
    return (days.astype(np.intp) - 2) % 7


def months_in(unit: str) -> int:
    """Count the months in a period, or give zero for one that doesn't follow the months."""
    days = PERIODS.get(unit, 0.0)
    return round(days / PERIODS["month"]) if days > 28 else 0


def make_calendar(dates: Floats, are_numbered: bool = False) -> Calendar:
    """`dates` are in days, in any order, or else count periods of unknown length."""
    order = dates.argsort(kind="stable")
    gaps = np.diff(dates[order])
    if (gaps == 0).any():
        row = int(order[(gaps == 0).argmax() + 1])
        raise RepeatedDateError(row, "is repeated; give one row for each period")
    usual = float(np.quantile(gaps, 0.4, method="lower")) if len(gaps) else 1.0
    steps = {"period": 1.0} if are_numbered else PERIODS
    nearest = sorted(steps, key=lambda unit: abs(np.log(steps[unit] / usual)))
    # Months and four-week periods differ only in how they drift.
    rivals = [nearest[0], *(u for u in nearest[1:2] if 0.85 < steps[u] / usual < 1.15)]
    counts = {unit: _counts(dates, steps[unit]) for unit in rivals}
    unit = min(counts, key=lambda unit: abs(counts[unit] - counts[unit].round()).mean())
    positions = counts[unit].round().astype(np.intp)
    positions -= positions.min()

    is_off = abs(counts[unit] - counts[unit].round()) > _LARGEST_SLIP
    is_off[order[1:]] |= np.diff(positions[order]) == 0
    if is_off.any():
        fault = f"is out of step with rows a {unit} apart; correct it, or use even periods"
        raise DateError(int(is_off.argmax()), fault)
    if len(dates) < (1 - _MOST_MISSING) * (positions.max() + 1):
        widest = int(gaps.argmax())
        # The date to blame is beside the widest gap, on the side with fewer rows.
        row = int(order[widest + 1 if 2 * widest >= len(gaps) else widest])
        if 4 * gaps[widest] < gaps.sum():
            fault = f"is beside one of many gaps, as most {unit}s have no row; add rows of 0"
            raise DateError(row, f"{fault}, or sum by a longer period with LR_PIVOT")
        raise DateError(
            row, f"is far from the others, so that most {unit}s are missing; correct it"
        )
    return Calendar(unit, positions)


def missing_rows(moments: Floats, are_numbered: bool) -> Indexes:
    """Count the rows of a regular series that are absent between each date and the next.

    Weekends and holidays aren't gaps, and irregular dates, such as those of sales, have none.
    """
    gaps, days = np.diff(moments), np.diff(np.unique(np.floor(moments)))
    none = np.zeros(len(gaps), np.intp)
    if len(days) == 0:
        return none
    step = float(np.quantile(days, 0.4, method="lower"))
    if step < 5 and not are_numbered:
        is_closed = gaps > LONGEST_HOLIDAY
        if np.count_nonzero(days > 4) > _MOST_IRREGULAR * len(days) or is_closed.all():
            return none
        return np.where(is_closed, gaps / gaps[~is_closed].mean() - 1, 0).round().astype(np.intp)
    steps = gaps / (gaps[abs(gaps / step - 1) <= _LARGEST_SLIP].mean() if step > 7 else step)
    is_off = ~(abs(steps - steps.round()) <= _LARGEST_SLIP) | (steps < 0.5)
    if np.count_nonzero(is_off) > _MOST_IRREGULAR * len(gaps):
        return none
    missing: Indexes = np.maximum(steps.round() - 1, 0).astype(np.intp)
    return missing


def _counts(dates: Floats, step: float) -> Floats:
    """Count steps from the dates' circular mean phase, which one stray date doesn't move."""
    counts: Floats = (dates - dates.min()) / step
    phase = np.angle(np.exp(2j * np.pi * counts).sum()) / (2 * np.pi)
    return counts - float(phase)
