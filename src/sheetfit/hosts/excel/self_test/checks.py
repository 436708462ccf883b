"""Judging what Excel showed. Each check gives what is wrong, or "" if nothing is."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import chain
from pathlib import PureWindowsPath
from typing import Any

from sheetfit.cells.errors import CellError
from sheetfit.cells.grid.ranges import Cell, Grid, Place, is_number
from sheetfit.core.text import counted
from sheetfit.hosts.excel.launch import ADDIN_NAME
from sheetfit.hosts.excel.picks import unpack_region
from sheetfit.hosts.wire import unpack_range
from sheetfit.reports.regional import Region
from sheetfit.reports.render.xlsx.page import LEFT, STATUS_ROW
from sheetfit.reports.render.xlsx.record import CHANGED, UNCHANGED


@dataclass(frozen=True)
class Seen:
    # The active sheet, from A1.
    rows: Grid
    cursor: Place
    # The active cell, as Excel shows it.
    text: str
    # For each chart on the sheet.
    series_counts: list[int]
    linked_files: list[str]
    messages: str
    warnings: str
    help_problem: str
    region: Region

    def cell(self, row: int, column: int) -> Cell:
        """Counted from 0."""
        return (
            self.rows[row][column] if row < len(self.rows) and column < len(self.rows[0]) else None
        )


type Check = Callable[[Seen], str]


def unpack_seen(*facts: Any) -> Seen:
    """Read what JudgeStep sends, in SheetFitSelfTest.bas."""
    sheet, cursor, text, series, links, messages, warnings, help_problem, settings = facts
    place = unpack_range(cursor).areas[0].place
    assert place is not None
    return Seen(
        unpack_range(sheet).areas[0].rows,
        place,
        text,
        list(map(int, series.split())),
        [PureWindowsPath(link).name for link in links.split("|") if link],
        messages,
        warnings,
        help_problem,
        unpack_region(settings),
    )


def shows(column: Sequence[object]) -> Check:
    """Make a check that these values show from the active cell down."""

    def check(seen: Seen) -> str:
        for row, expected in enumerate(column, seen.cursor.row - 1):
            if not _is_same(found := seen.cell(row, seen.cursor.column - 1), expected):
                return f"It shows {_shown(found)} where {_shown(expected)} belongs."
        return ""

    return check


def shows_currency(seen: Seen) -> str:
    if seen.region.currency in seen.text:
        return ""
    return (
        f"A cell shows {seen.text}, but reports would take its currency for {seen.region.currency}."
    )


def shows_short_date(day: date) -> Check:
    def check(seen: Seen) -> str:
        parts = {"d": day.day, "m": day.month, "y": day.year % 100}
        expected = [parts[code] for code in re.findall(r"([dmy])\1*", seen.region.short_date)]
        if [int(digits) % 100 for digits in re.findall(r"\d+", seen.text)] == expected:
            return ""
        return f"{day} shows as {seen.text}, but reports would write {seen.region.short_date}."

    return check


def shows_year(year: int) -> Check:
    return lambda seen: (
        "" if str(year) in seen.text else f"It shows {seen.text!r}, not a date in {year}."
    )


def sound_report(figure: Callable[[], float], charts: int) -> Check:
    """A report on amounts of money that holds that figure, and that many charts."""

    def check(seen: Seen) -> str:
        cells, expected = list(chain.from_iterable(seen.rows)), figure()
        sentences = " ".join(cell for cell in cells if isinstance(cell, str))
        drawn = sum(count > 0 for count in seen.series_counts)
        links = [name for name in seen.linked_files if name.lower() != ADDIN_NAME.lower()]
        problems = {
            f"It lacks the figure {expected:.6g}.": not any(_is_same(c, expected) for c in cells),
            "A cell shows an error.": any(isinstance(cell, CellError) for cell in cells),
            f"It has {counted(drawn, 'chart')} with data, not {charts}.": drawn != charts,
            'It does not say "Up to date".': seen.cell(STATUS_ROW, LEFT) != UNCHANGED,
            f"The workbook links to {', '.join(links)}.": bool(links),
            f"Its amounts are not in {seen.region.currency}.": not _is_in(seen.region, sentences),
        }
        return " ".join(problem for problem, is_so in problems.items() if is_so)

    return check


def is_out_of_date(seen: Seen) -> str:
    return "" if seen.cell(STATUS_ROW, LEFT) == CHANGED else 'It does not say "Out of date".'


def says_something(seen: Seen) -> str:
    return "" if seen.messages else "It ended without a word."


def _is_in(region: Region, sentences: str) -> bool:
    return region.currency in sentences and "$" not in sentences.replace(region.currency, "")


def _is_same(found: object, expected: object) -> bool:
    if is_number(found) and is_number(expected):
        # The ad-spend fit is a search, whose last digits differ between processors.
        return math.isclose(found, expected, rel_tol=1e-6)
    return found == expected


def _shown(cell: object) -> str:
    if isinstance(cell, CellError):
        return cell.code
    return "nothing" if cell is None else str(cell)
