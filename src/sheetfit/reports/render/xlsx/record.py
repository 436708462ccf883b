"""A report's record of its ranges and options, with links that notice a change in them.

Reports are kept for years, so `read_record` must go on reading every version of MARKER.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from xlsxwriter.utility import xl_range_abs, xl_rowcol_to_cell

from sheetfit.cells.errors import NA, RefusalError
from sheetfit.cells.grid.ranges import Area, Grid, Range, area_address
from sheetfit.reports.charts import MUTED
from sheetfit.reports.kinds import REPORTS
from sheetfit.reports.regression import FIT_LINE
from sheetfit.reports.render.xlsx.checksums import checks_for, filled_part
from sheetfit.reports.render.xlsx.page import BODY_ROW, HEADING, LEFT, STATUS_ROW, Page

MARKER = "SheetFit record 1"
ROLES = ("y", "x", "dates", "controls", "limits", "tests", "market_dates")
UNCHANGED = "Up to date: the source cells are as they were when this report was made."
CHANGED = (
    "Out of date: the source cells have changed or gone since this report was made. "
    "SheetFit's Refresh button builds a new one."
)


@dataclass(frozen=True)
class Source:
    # By role: "y", and any of the other ROLES.
    ranges: Mapping[str, Range]
    kind: str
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
    kind: str
    options: str
    # Pairs of a role and the reference to one area.
    references: list[tuple[str, str]]


def add_record(page: Page, source: Source) -> list[Link]:
    """Write the record but for its links, which only work once the sheet is in its home.

    Until they are written, the report calculates as out of date.
    """
    column = page.claim_columns(3)
    for offset, heading in enumerate((MARKER, "Source", "Unchanged")):
        page.put(BODY_ROW, column + offset, heading, **HEADING)
    for row, entry in enumerate(
        [("report", source.kind), ("options", source.options)], BODY_ROW + 1
    ):
        _put_entry(page, row, column, *entry)

    links: list[Link] = []
    row = first_row = BODY_ROW + 3
    for role, cells in source.ranges.items():
        for area in cells.areas:
            page.put(row, column, role, font_color=MUTED)
            reference = reference_to(area, source.home)
            own, own_check, texts_cell, texts_check = (
                xl_rowcol_to_cell(row + down, column + right) for down in (0, 1) for right in (1, 2)
            )
            filled = reference_to(filled_part(area), source.home)
            checks = checks_for(area, reference, filled, texts_cell)
            _put_entry(page, row + 1, column, "texts", checks.texts)
            links += [
                Link(own, f"=ROWS({reference})", area.height),
                Link(own_check, checks.same_numbers, 1),
                Link(texts_check, checks.same_texts, 1),
            ]
            row += 2

    for link in links:
        page.sheet.write_blank(link.cell, None, page.style(font_color=MUTED, align="left"))
    changed = f"SUM({xl_range_abs(first_row, column + 2, row - 1, column + 2)})<{row - first_row}"
    style = page.style(font_size=9, font_color=MUTED)
    page.sheet.write_formula(
        STATUS_ROW, LEFT, f'=IF({changed},"{CHANGED}","{UNCHANGED}")', style, UNCHANGED
    )
    page.warn(STATUS_ROW, LEFT, f"={changed}")
    return links


def _put_entry(page: Page, row: int, column: int, role: str, text: str) -> None:
    page.put(row, column, role, font_color=MUTED)
    page.put_verbatim(row, column + 1, text, font_color=MUTED)


def read_record(formulas: Grid) -> Record:
    """Read a record back. Excel has kept its references in step with moves and renames."""
    corners = ((down, row.index(MARKER)) for down, row in enumerate(formulas) if MARKER in row)
    down, right = next(corners, (None, 0))
    if down is None:
        raise RefusalError(
            NA, "This sheet is not a report made from the ribbon; go to one, then try again."
        )
    entries = [(row[right], str(row[right + 1] or "")) for row in formulas[down + 1 :]]
    references = [(str(role), _referred_to(text)) for role, text in entries if role in ROLES]
    settings = dict(reversed(entries))
    kind = REPORTS.get(settings.get("report") or FIT_LINE)
    if kind is None:
        raise RefusalError(NA, "This SheetFit doesn't know that kind of report; upgrade it.")
    if not settings.keys() >= set(kind.roles):
        raise _source_gone()
    return Record(kind.name, settings.get("options", ""), references)


def _referred_to(formula: str) -> str:
    match = re.fullmatch(r"=ROWS\((.+)\)", formula)
    if match is None or "#REF!" in formula:
        raise _source_gone()
    return match[1]


def _source_gone() -> RefusalError:
    return RefusalError(
        "#REF!", "This report's source cells have been deleted; select the data and make another."
    )


def reference_to(area: Area, home: str) -> str:
    """The area as a formula in the workbook `home` would name it."""
    assert area.place is not None
    book = "" if area.place.book == home else f"[{area.place.book}]"
    sheet = f"{book}{area.place.sheet}".replace("'", "''")
    return f"'{sheet}'!{area_address(area)}"
