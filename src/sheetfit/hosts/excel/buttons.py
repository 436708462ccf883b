"""The work behind the report buttons. A reply starts with "ok" or "ask"."""

import io
import re
from collections.abc import Sequence
from typing import Any

from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.cells.grid.ranges import Place, cell_address
from sheetfit.core.errors import FitError
from sheetfit.core.text import counted
from sheetfit.hosts.dialogue.dialogues import dialogue_for
from sheetfit.hosts.dialogue.offers import offer_for
from sheetfit.hosts.excel.picks import ask_again, unpack_picks, unpack_region
from sheetfit.hosts.excel.ribbon import ASK, OFFER
from sheetfit.hosts.excel.temporary import new_path
from sheetfit.hosts.wire import unpack_grid
from sheetfit.reports.kinds import REPORTS
from sheetfit.reports.regional import Region, respeller
from sheetfit.reports.regression import FIT_LINE, REGRESSION
from sheetfit.reports.render.xlsx import add_sheet
from sheetfit.reports.render.xlsx.page import workbook_in_memory
from sheetfit.reports.render.xlsx.record import Record, Source, add_record, read_record

_MOST_SELECTED = 500
# A reference to one column, or to one row.
_ONE_LANE = re.compile(
    r"!(?:\$([A-Z]+)(?:\$\d+)?:\$\1(?:\$\d+)?|(?:\$[A-Z]+)?\$(\d+):(?:\$[A-Z]+)?\$\2)$"
)


def report(
    kind: str, picks: Sequence[Any], typed: str, home: str, settings: Sequence[Any]
) -> list[str]:
    """The path of a file that holds the report, then each link's cell and formula."""
    dialogue, region = dialogue_for(kind), unpack_region(settings)
    ranges = unpack_picks(picks, region)
    offer = offer_for(kind, ranges) if typed in (ASK, OFFER) else None
    if typed == ASK:
        boxed = ", ".join(filter(None, [dialogue.usually_typed, offer and offer.options]))
        return ["ask", dialogue.typed_prompt, boxed]
    if offer and offer.reason:
        return ["ask", offer.reason, offer.options]
    if typed == OFFER:
        typed = offer.options if offer else ""
    text = region.without_thousands(dialogue.options_in(typed))
    try:
        spec = REPORTS[kind].read_options(text)
    except RefusalError as refusal:
        return ["ask", refusal.reason, typed]
    try:
        document = REPORTS[kind].document(ranges, spec)
    except FitError as error:
        return ask_again(error, text)
    content, respell = io.BytesIO(), respeller(region, ranges.values())
    with workbook_in_memory(content, ranges["y"].date1904, respell) as book:
        links = add_record(add_sheet(book, document), Source(ranges, kind, text, home))
    (path := new_path(".xlsx")).write_bytes(content.getvalue())
    return ["ok", str(path), *(part for link in links for part in (link.cell, link.formula))]


def left_out(kind: str, picks: Sequence[Any], text: str) -> list[str]:
    """A message, then the workbook, the sheet and the address of each cell to select."""
    spec = REPORTS[kind].read_options(text)
    count = REPORTS[kind].count_rows(unpack_picks(picks, Region()), spec)
    if not (places := count.places(_MOST_SELECTED)):
        return ["ok", count.note]
    # A selection lies on one sheet.
    book, sheet = places[0].book, places[0].sheet
    cells = [
        cell_address(Place(p.row, p.column)) for p in places if (p.book, p.sheet) == (book, sheet)
    ]
    selected = f"{counted(len(cells), 'cell')} selected; Enter moves from one to the next."
    return ["ok", f"{count.note} {selected}", book, sheet, *cells]


def record(formulas: Any, is_swapped: bool) -> list[str]:
    """A report's kind and options, then each role and its reference."""
    found = read_record(unpack_grid(formulas))
    references = _swapped(found) if is_swapped else found.references
    return ["ok", found.kind, found.options, *(t for pair in references for t in pair)]


def _swapped(found: Record) -> list[tuple[str, str]]:
    ys, xs = ([text for role, text in found.references if role == own] for own in ("y", "x"))
    has_one_x = len(xs) == len(ys) and all(map(_ONE_LANE.search, xs))
    if found.kind not in (FIT_LINE, REGRESSION) or not has_one_x:
        raise RefusalError(VALUE, "Swap x and y works on a Fit line report, which has one of each.")
    others = [pair for pair in found.references if pair[0] not in ("y", "x")]
    return [*(("y", text) for text in xs), *(("x", text) for text in ys), *others]
