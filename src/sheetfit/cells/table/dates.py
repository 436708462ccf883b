"""A `dates` argument: real dates, dates as text, years, 202501, 20250131 "Q1 2025" or "FY25"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np

from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.cells.grid.ranges import Cell, is_blank, is_number
from sheetfit.cells.grid.strips import Strip
from sheetfit.cells.table.date_codes import DAY, MONTH, code_of, coded_days
from sheetfit.cells.table.numbers import is_gap, unusable_cell
from sheetfit.cells.table.period_headers import YEARS, is_period
from sheetfit.cells.text.date_text import parse_period
from sheetfit.cells.text.kinds import looks_like_date, name_of
from sheetfit.cells.text.period_labels import FOUR_WEEK_PERIODS, MONTHS, PeriodLabel, parse_label
from sheetfit.core.arrays import Floats, Indexes, Mask
from sheetfit.core.time.calendar import (
    DAYS_TO_1904,
    EPOCH,
    Calendar,
    DateError,
    RepeatedDateError,
    make_calendar,
)

LAST_DAY = (date.max - EPOCH).days
_SAYS_END = re.compile(r"(?<!sp)(?<!tr)end(ing|ed|s|e)?(\b|_|date)|\bw[/.]?e\b", re.IGNORECASE)
_SAYS_START = re.compile(r"start|begin|commenc|\bw[/.]?[bc]\b|week of", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Dates:
    strip: Strip
    start: int
    # These are whole days in the 1900 system, with NaN for a blank, a word or a total's label.
    days: Floats
    # Whether they only count periods, as 1, 2, 3 do.
    are_numbered: bool
    # Whether they name whole periods, as 202501 does, and so stand for their first days.
    name_periods: bool
    # These keep any time of day, which orders the rows within a day.
    moments: Floats
    # Where they are finance's labels, such as Q1 FY25, this is the latest.
    label: PeriodLabel | None = None
    # These rows are labelled as estimates, as 2026E is.
    estimates: Sequence[int] = ()

    @property
    def are_fiscal(self) -> bool:
        """Whether they count from the start of a fiscal year, and so give no real dates."""
        return self.label is not None and self.label.is_fiscal

    @property
    def says_end(self) -> bool | None:
        """Whether the header says that they end their periods, or start them, if it says either."""
        says_end, says_start = (bool(form.search(self.name)) for form in (_SAYS_END, _SAYS_START))
        return says_end if says_end != says_start else None

    @property
    def name(self) -> str:
        return name_of(self.strip.given(self.start - 1)) if self.start else ""

    def describe(self, row: int) -> str:
        return self.strip.describe(self.start + row)

    def as_serials(self, days: Floats) -> Floats:
        """Convert days to the workbook's own date system."""
        return days - (DAYS_TO_1904 if self.strip.date1904 and not self.are_numbered else 0)

    def require_dated(self, is_filled: Mask) -> None:
        if (undated := is_filled & np.isnan(self.days)).any():
            place = self.describe(int(undated.argmax()))
            raise RefusalError(
                VALUE, f"The row at {place} has no date; fill it in, or clear the row."
            )

    def calendar(self, rows: Sequence[int] | Indexes) -> Calendar:
        codes = self.strip.numbers[self.start :].take(rows, mode="clip")
        are_months = self.strip.spelling.dates == MONTH
        if self.name_periods and not are_months and _may_be_quarters(codes[np.isfinite(codes)]):
            raise RefusalError(
                VALUE,
                f"Dates such as the one at {self.describe(int(rows[0]))} may be months or "
                'quarters; write quarters as "Q1 2025", or months as real dates.',
            )
        try:
            return make_calendar(self.days[rows], self.are_numbered)
        except DateError as error:
            place = self.describe(int(rows[error.row]))
            reason = f"The date at {place} {error.fault}"
            if isinstance(error, RepeatedDateError):
                reason += ", or sum the rows with LR_PIVOT or, on the command line, --per"
            raise RefusalError(VALUE, f"{reason}.") from None


def read_dates(strip: Strip, start: int, stop: int, passed_over: Sequence[int] = ()) -> Dates:
    """The rows `passed_over`, which count from `start`, get no date."""
    given, header = strip.values(start, stop), strip.given(start - 1) if start else None
    labels = _labels(strip, start, stop, passed_over)
    given[[*passed_over, *labels]] = np.nan
    rows, is_text = np.isfinite(given).nonzero()[0], strip.reading.are_dates
    numbers, moments = given[rows], np.full(len(given), np.nan)
    are_numbered = len(rows) > 0 and not is_text and _are_counted(numbers)
    is_plain = are_numbered or is_text
    code = None if is_plain else code_of(numbers, name_of(header), strip.spelling.dates)
    if code is None:
        is_date = ((numbers >= 0) | is_text) & (numbers <= LAST_DAY)
        shift = DAYS_TO_1904 if strip.date1904 and not are_numbered else 0
        moments[rows] = np.where(is_date, numbers + shift, np.inf)
    else:
        moments[rows] = coded_days(numbers, code)

    odd_rows, cells = strip.unread(start, stop, [*passed_over, *labels])
    days = {cell: np.nan if cell == header else _named_day(cell) for cell in set(cells)}
    moments[odd_rows] = list(map(days.__getitem__, cells))
    moments[list(labels)] = [label.first_day for label in labels.values()]
    if (is_unread := np.isinf(moments)).any():
        raise unusable_cell(strip, start + int(is_unread.argmax()), "a date")
    is_coded = len(rows) > 0 and code not in (None, DAY)
    is_named = is_coded or strip.reading.name_months or bool(np.isfinite(list(days.values())).any())
    own = [label for label in labels.values() if not label.is_calendar_quarter]
    latest = max(own, key=lambda label: label.first_day, default=None)
    estimates = [row for row, label in labels.items() if label.is_estimate]
    is_named |= bool(labels)
    return Dates(
        strip, start, np.floor(moments), are_numbered, is_named, moments, latest, estimates
    )


def _labels(
    strip: Strip, start: int, stop: int, passed_over: Sequence[int]
) -> dict[int, PeriodLabel]:
    """Find the rows with finance's labels. One P13 makes every period four weeks long."""
    if strip.reading.are_dates:
        return {}
    found = {text: label for text in strip.texts if (label := parse_label(text))}
    if any(label.parts == FOUR_WEEK_PERIODS for label in found.values()):
        found |= {
            text: label._replace(parts=FOUR_WEEK_PERIODS)
            for text, label in found.items()
            if label.parts == MONTHS
        }
    rows = {*(strip.positions_of(found) - start).tolist()} - {*passed_over}
    return {
        row: found[str(strip.given(start + row))] for row in sorted(rows) if 0 <= row < stop - start
    }


def dated_extent(strip: Strip) -> int:
    """The number of rows up to the last date, which leaves out any notes below."""
    cells = ((row, strip.cell(row)) for row in strip.filled(backwards=True))
    return next((row + 1 for row, cell in cells if is_number(cell) or is_date_text(cell)), 0)


def is_date_text(cell: Cell) -> bool:
    return isinstance(cell, str) and (looks_like_date(cell) or parse_period(cell) is not None)


def looks_like_dates(strip: Strip, rows: int) -> bool:
    """Whether most of its first values are dates of this century, which amounts seldom are."""
    cells = [c for c in map(strip.cell, range(min(strip.length, rows))) if not is_blank(c)]
    serials = sum(c > YEARS[1] and is_period(c // 1) for c in filter(is_number, cells))
    return 2 * (serials + sum(map(is_date_text, cells))) > len(cells)


def _are_counted(numbers: Floats) -> bool:
    """Whether they count periods, as 1, 2, 3 do however far they go, or are years before 1900."""
    low, high = numbers.min(), numbers.max()
    return bool(high < YEARS[0] or (low < YEARS[0] and high - low < 3 * len(numbers)))


def _may_be_quarters(codes: Floats) -> bool:
    """Whether the codes run as 202401 to 202404 and then 202501 do."""
    years, parts = np.divmod(codes, 100)
    return bool(len(set(years.tolist())) > 1 and years.min() >= YEARS[0] and parts.max() <= 4)


def _named_day(cell: Cell) -> float:
    """Give the first day of a named period, NaN for a gap, and infinity for anything else."""
    if not isinstance(cell, str):
        return np.inf
    day = np.nan if is_gap(cell) else parse_period(cell)
    return np.inf if day is None else day
