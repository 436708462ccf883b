"""The work behind the report buttons and Refresh. A reply starts with "ok", "ask" or "done"."""

import io
from collections.abc import Callable, Sequence
from typing import Any

from sheetfit.cells.ad_spend.downloads import is_export
from sheetfit.cells.errors import NUM, RefusalError, cell_error
from sheetfit.cells.grid.layouts import new_strips
from sheetfit.cells.grid.ranges import Place, Range, cell_address
from sheetfit.cells.options.option_text import read_options
from sheetfit.core.arrays import quiet_arithmetic
from sheetfit.core.design import MAX_TERMS
from sheetfit.core.errors import ChoiceError, FitError
from sheetfit.core.text import counted
from sheetfit.hosts.excel.dialogues import DIALOGUES, Scene
from sheetfit.hosts.excel.temporary import discard, new_path
from sheetfit.hosts.wire import unpack_grid, unpack_range
from sheetfit.reports.fit_report import FIT_LINE
from sheetfit.reports.kinds import add_report, count_rows, report_options
from sheetfit.reports.page import workbook_in_memory
from sheetfit.reports.source import Source, add_record, read_record

# What a button sends in place of options, to have the user asked for them.
_ASK = "?"
_MOST_SELECTED = 500


def _question(
    kind: str, selection: Any, cursor: Sequence[Any], asked: str, answer: Any
) -> list[str]:
    """`asked` comes back from the last reply: the places answered before, then the role asked for.

    `answer` is the range that was chosen for it, if any.
    """
    dialogue, selected, (*earlier, role) = (
        DIALOGUES[kind],
        unpack_range(selection),
        asked.split() or [""],
    )
    places = [Place(int(row), int(column)) for row, column in (p.split(",") for p in earlier)]
    chosen = None if answer is None else unpack_range(answer)
    if role:
        places.append(_place_within(selected, chosen))
    question = dialogue.next_question(
        role or None, dialogue.takes_exports(role) and _is_export(chosen)
    )
    if question is None:
        return ["done", ""]
    row, column, is_pointed_at = cursor
    return [
        "ok",
        question.propose(Scene(selected, Place(row, column), is_pointed_at, places)),
        question.text,
        question.role,
        "optional" if question.is_optional else "",
        "export" if dialogue.takes_exports(question.role) else "",
        " ".join([*(f"{place.row},{place.column}" for place in places), question.role]),
    ]


def _place_within(selected: Range, chosen: Range | None) -> Place:
    own, place = selected.areas[0].place, None if chosen is None else chosen.areas[0].place
    is_beside = own and place and (own.book, own.sheet) == (place.book, place.sheet)
    return place if place and is_beside else Place(0, 0)


@quiet_arithmetic()
def _is_export(chosen: Range | None) -> bool:
    # Periods that run across the sheet make too many columns to be an export's.
    if chosen is None or any(len(area.rows[0]) > MAX_TERMS for area in chosen.areas):
        return False
    strips = new_strips(chosen, False, None, "spend")
    return bool(strips and is_export(strips))


def _report(kind: str, picks: Sequence[Any], typed: str, home: str) -> list[str]:
    if typed == _ASK:
        return ["ask", DIALOGUES[kind].options_prompt, DIALOGUES[kind].usual_options]
    ranges = _ranges(picks)
    text = DIALOGUES[kind].options_in(typed)
    source = Source(ranges, kind, text, home)
    try:
        options = read_options(text, report_options(kind), kind)
    except RefusalError as refusal:
        return ["ask", refusal.reason, typed]

    content = io.BytesIO()
    try:
        with workbook_in_memory(content, ranges["y"].date1904) as book:
            links = add_record(add_report(book, source, options), source)
    except FitError as error:
        # Ask again only where other options could help, so that the ranges needn't be chosen again.
        remedy = error.remedy if isinstance(error, RefusalError) else ""
        is_about_options = isinstance(error, ChoiceError) or cell_error(error).code == NUM
        if not (remedy or (text and is_about_options)):
            raise
        return ["ask", str(error), ", ".join(filter(None, [text, remedy]))]
    (path := new_path(".xlsx")).write_bytes(content.getvalue())
    return ["ok", str(path), *(part for link in links for part in (link.cell, link.formula))]


def _ranges(picks: Sequence[Any]) -> dict[str, Range]:
    """Each pick is a role and a range. Those of one role are joined in order."""
    ranges: dict[str, Range] = {}
    for role, packed in picks:
        cells = unpack_range(packed)
        earlier = ranges[role].areas if role in ranges else ()
        ranges[role] = Range([*earlier, *cells.areas], cells.date1904)
    return ranges


def _left_out(kind: str, picks: Sequence[Any], text: str) -> list[str]:
    """A message, then the workbook, the sheet and the address of each cell to select."""
    options = read_options(text, report_options(kind), kind)
    count = count_rows(Source(_ranges(picks), kind, text, home=""), options)
    if not (places := count.places(_MOST_SELECTED)):
        return ["ok", count.note]
    # A selection lies on one sheet.
    book, sheet = places[0].book, places[0].sheet
    cells = [
        cell_address(Place(p.row, p.column)) for p in places if (p.book, p.sheet) == (book, sheet)
    ]
    selected = f"{counted(len(cells), 'cell')} selected; Enter moves from one to the next."
    return ["ok", f"{count.note} {selected}", book, sheet, *cells]


def _record(formulas: Any) -> list[str]:
    record = read_record(unpack_grid(formulas))
    pairs = (text for pair in record.references for text in pair)
    return ["ok", record.kind or FIT_LINE, record.options, *pairs]


BUTTON_REQUESTS: dict[str, Callable[..., list[str]]] = {
    "question": _question,
    "report": _report,
    "discard": discard,
    "left out": _left_out,
    "record": _record,
}
