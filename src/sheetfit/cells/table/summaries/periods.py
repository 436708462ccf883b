"""Years or quarters that stand among their own months, in one column of dates."""

import re
from collections.abc import Sequence

import numpy as np

from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.cells.grid.ranges import Cell, is_number
from sheetfit.cells.grid.strips import Strip
from sheetfit.cells.table.date_codes import code_of, coded_days
from sheetfit.cells.table.period_headers import YEARS, is_period
from sheetfit.cells.text.date_text import parse_date, parse_period
from sheetfit.cells.text.kinds import name_of
from sheetfit.cells.text.period_labels import parse_label
from sheetfit.core.text import quoted
from sheetfit.core.time.calendar import PERIODS, YEAR

_YEAR = re.compile(r"\s*((?:19|20)\d\d)\s*")
_HAS_YEAR = re.compile(r"(?:19|20)\d\d")
_MAY_BE_LABEL = re.compile(r"[qhp]\d|\d ?[qhaefb]|[fc]y", re.IGNORECASE)
_UNITS = {1: "year", 2: "half-year", 4: "quarter", 12: "month", 13: "month"}
# This is about four centuries of months.
_MOST_TEXTS = 5000


def longer_periods(strip: Strip, rows: range) -> list[int]:
    """Find the periods that the column also has in parts, counting from the first of `rows`.

    A column that changes from one length of period to another is refused.
    """
    if not 1 <= len(strip.texts) <= _MOST_TEXTS:
        return []
    texts = [text for text in strip.texts if _HAS_YEAR.search(text)]
    has_years = (strip.plain[rows.start :] <= YEARS[1]).any() or any(map(_YEAR.fullmatch, texts))
    has_labels = any(parse_label(text) for text in strip.texts if _MAY_BE_LABEL.search(text))
    if not (has_labels or (has_years and len(texts) >= 2)):
        return []
    cells = strip.cells(rows.start, rows.stop)
    periods = {cell: _period(cell) for cell in set(cells)}
    if has_labels:
        periods |= _real_dates([cell for cell, period in periods.items() if period is None])
    found = {row: period for row, cell in enumerate(cells) if (period := periods[cell])}
    units = {unit for unit, _ in found.values()}
    if len(units) < 2 or 2 * len(found) < sum(cell is not None for cell in cells):
        return []
    shortest = min(units, key=PERIODS.__getitem__)
    firsts = np.array([first for unit, first in found.values() if unit == shortest])
    longer = {row: period for row, period in found.items() if period[0] != shortest}
    # Statistics offices publish years from further back than their months.
    has_parts = (
        ((firsts >= first) & (firsts < first + PERIODS[unit] - 5)).sum() > 1
        for unit, first in longer.values()
    )
    # A fiscal year may start up to a year before the one that it is named for.
    is_fiscal = any((label := parse_label(name_of(cells[r]))) and label.is_fiscal for r in longer)
    latest = firsts.max() + YEAR * is_fiscal
    if not (is_fiscal or any(has_parts)) or max(first for _, first in longer.values()) > latest:
        row, (unit, _) = max(longer.items(), key=lambda item: item[1][1])
        raise RefusalError(
            VALUE,
            f"The dates mix {shortest}s with {unit}s, such as {quoted(name_of(cells[row]))} at "
            f"{strip.describe(rows.start + row)}; keep the rows of one kind.",
        )
    return list(longer)


def _period(cell: Cell) -> tuple[str, float] | None:
    """Give the unit and the first day of the period that a cell names."""
    text = name_of(cell)
    if label := parse_label(text):
        return _UNITS[label.parts], label.first_day
    if _YEAR.fullmatch(text):
        unit, first = "year", parse_period(f"Q1 {text}")
    elif (date := parse_date(text)) and not date.has_day:
        unit, first = "month", date.day_first
    else:
        unit, first = "week", parse_period(text)
    return None if first is None else (unit, first)


def _real_dates(cells: Sequence[Cell]) -> dict[Cell, tuple[str, float]]:
    """Give the dates that have a day, as months or less, if they are that close together."""
    days: dict[Cell, float] = {}
    for cell in cells:
        if is_number(cell) and cell > YEARS[1] and is_period(cell):
            code = code_of(np.array([cell]), "", None)
            days[cell] = cell if code is None else float(coded_days(np.array([cell]), code)[0])
        elif isinstance(cell, str) and (date := parse_date(cell)):
            days[cell] = date.day_first or date.month_first or date.year_first or 0.0
    step = np.median(np.diff(sorted(days.values()))) if len(days) > 1 else np.inf
    unit = "month" if step < 2 * PERIODS["month"] else "quarter"
    return {cell: (unit, day) for cell, day in days.items() if step < PERIODS["half-year"]}
