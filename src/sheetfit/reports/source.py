"""A report's record of its ranges and options, and the formulas that notice a change in them.

Reports are kept for years, so `read_record` must go on reading every version of MARKER.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from xlsxwriter.utility import xl_range_abs, xl_rowcol_to_cell

from sheetfit.cells.dataset import Dataset
from sheetfit.cells.errors import NA, RefusalError
from sheetfit.cells.ranges import Area, Grid, Place, Range, area_address, is_number
from sheetfit.reports.page import BODY_ROW, HEADING, LEFT, MUTED, STATUS_ROW, Page

MARKER = "SheetFit record 1"
UNCHANGED = "Up to date: the source cells are as they were when this report was made."
CHANGED = (
    "Out of date: the source cells have changed or gone since this report was made. "
    "SheetFit's Refresh button builds a new one."
)


@dataclass(frozen=True)
class Source:
    known_y: Range
    known_x: Range
    options: str
    # The workbook that will hold the report; references to any other must name theirs.
    home: str


@dataclass(frozen=True)
class Link:
    """A formula that refers to the user's cells, with its value on the day."""

    cell: str
    formula: str
    value: float


@dataclass(frozen=True)
class Record:
    options: str
    # Pairs of "y" or "x" and the reference to one area.
    references: list[tuple[str, str]]


def add_record(page: Page, source: Source, data: Dataset) -> list[Link]:
    """Write the record but for its links, which only work once the sheet is in its home.

    Until they are written, the report calculates as out of date.
    """
    column = page.claim_columns(3)
    for offset, heading in enumerate((MARKER, "Source", "Unchanged")):
        page.put(BODY_ROW, column + offset, heading, **HEADING)
    page.put(BODY_ROW + 1, column, "options", font_color=MUTED)
    page.put(BODY_ROW + 1, column + 1, source.options, font_color=MUTED)

    links: list[Link] = []
    row = first_row = BODY_ROW + 2
    for role, cells in (("y", source.known_y), ("x", source.known_x)):
        for area in cells.areas:
            reference = _reference(area, source.home)
            page.put(row, column, role, font_color=MUTED)
            links.append(
                Link(xl_rowcol_to_cell(row, column + 1), f"=ROWS({reference})", area.height)
            )
            links.append(
                Link(xl_rowcol_to_cell(row, column + 2), _same_numbers(area, source.home), 1)
            )
            row += 1
    for text, place in _text_headers(data):
        page.put(row, column, "header", font_color=MUTED)
        page.put(row, column + 1, text, font_color=MUTED)
        reference = _reference(Area([], 1, 1, place), source.home).partition(":$")[0]
        same = f"=IFERROR(1*EXACT({reference},{xl_rowcol_to_cell(row, column + 1)}),0)"
        links.append(Link(xl_rowcol_to_cell(row, column + 2), same, 1))
        row += 1

    for link in links:
        page.sheet.write_blank(link.cell, None, page.style(font_color=MUTED, align="left"))
    changed = f"SUM({xl_range_abs(first_row, column + 2, row - 1, column + 2)})<{row - first_row}"
    style = page.style(font_size=9, font_color=MUTED)
    page.sheet.write_formula(
        STATUS_ROW, LEFT, f'=IF({changed},"{CHANGED}","{UNCHANGED}")', style, UNCHANGED
    )
    page.warn(STATUS_ROW, LEFT, f"={changed}")
    return links


def read_record(formulas: Grid) -> Record:
    """Read a record back. Excel has kept its references in step with moves and renames."""
    corners = ((down, row.index(MARKER)) for down, row in enumerate(formulas) if MARKER in row)
    down, right = next(corners, (None, 0))
    if down is None:
        raise RefusalError(
            NA, "This sheet is not a report made by Fit line; go to one, then press Refresh."
        )
    entries = [(row[right], str(row[right + 1] or "")) for row in formulas[down + 1 :]]
    references = [(str(role), _referred_to(text)) for role, text in entries if role in ("y", "x")]
    if {role for role, _ in references} != {"y", "x"}:
        raise _source_gone()
    return Record(next((text for role, text in entries if role == "options"), ""), references)


def _referred_to(formula: str) -> str:
    match = re.fullmatch(r"=ROWS\((.+)\)", formula)
    if match is None or "#REF!" in formula:
        raise _source_gone()
    return match[1]


def _source_gone() -> RefusalError:
    return RefusalError(
        "#REF!", "This report's source cells have been deleted; select the data and press Fit line."
    )


def _reference(area: Area, home: str) -> str:
    assert area.place is not None
    book = "" if area.place.book == home else f"[{area.place.book}]"
    sheet = f"{book}{area.place.sheet}".replace("'", "''")
    return f"'{sheet}'!{area_address(area)}"


def _text_headers(data: Dataset) -> Iterator[tuple[str, Place]]:
    if data.rows.header is None:
        return
    for strip in (data.y_strip, *data.x_strips):
        text, place = strip.cell(data.rows.header), strip.place(data.rows.header)
        if isinstance(text, str) and text and place is not None:
            yield text, place


def _same_numbers(area: Area, home: str) -> str:
    """Compare two checksums, of the numbers and of which cells hold one, with today's.

    Each cell has its own weight, so that swapped or offsetting changes don't cancel.
    """
    cells = [cell for row in area.rows for cell in row]
    width = len(area.rows[0]) if cells else 1
    down, right = np.divmod(np.arange(len(cells)), width)
    weights = 2 + np.sin(down + right / 4)
    numbers = np.array([cell if is_number(cell) else 0.0 for cell in cells], dtype=float)
    kinds = np.array([(cell is not None) + is_number(cell) for cell in cells], dtype=float)

    # Only the filled part is summed, or each edit would recalculate a million rows.
    reference = _reference(replace(area, height=len(area.rows), width=width), home)
    position = (
        f"ROW({reference})-MIN(ROW({reference}))+(COLUMN({reference})-MIN(COLUMN({reference})))/4"
    )
    checks = [
        # The tolerance covers a different order of adding, and 15-digit constants.
        f"ABS(SUMPRODUCT({terms}*(2+SIN({position})))-({math.fsum(values * weights):.15G}))"
        f"<={1e-13 * (abs(values) @ weights):.3G}"
        for terms, values in (
            (f"IF(ISNUMBER({reference}),{reference},0)", numbers),
            (f"(1-ISBLANK({reference})+ISNUMBER({reference}))", kinds),
        )
    ]
    nothing_added = f"COUNTA({_reference(area, home)})={np.count_nonzero(kinds)}"
    return f"=IFERROR(1*AND({nothing_added},{','.join(checks)}),0)"
