"""The next range to ask for. The other side is SheetFitDialogue.bas."""

from collections.abc import Sequence
from typing import Any

from sheetfit.cells.ad_spend.downloads import is_export
from sheetfit.cells.grid.layouts import new_strips
from sheetfit.cells.grid.ranges import Place, Range
from sheetfit.core.arrays import quiet_arithmetic
from sheetfit.core.terms.choice import MAX_TERMS
from sheetfit.core.text import quoted, shortened
from sheetfit.hosts.dialogue.dialogues import dialogue_for
from sheetfit.hosts.dialogue.proposal import Scene
from sheetfit.hosts.dialogue.selection import layout_of
from sheetfit.hosts.wire import unpack_range

# Leaves the longest prompt within Excel's 255 characters.
_LONGEST_NAME = 30


def next_question(
    kind: str, sample: Any, cursor: Sequence[Any], asked: str, answer: Any
) -> list[str]:
    """`asked` comes back from the last reply: the lanes taken before, then the role asked for.

    `answer` is a sample of the range that was chosen for it, if any.
    """
    dialogue, layout = dialogue_for(kind), layout_of(unpack_range(sample))
    *earlier, role = asked.split() or [""]
    chosen = None if answer is None else unpack_range(answer)
    taken = [*map(int, earlier), *(layout.lanes_within(chosen) if chosen else ())]
    question = dialogue.next_question(
        role or None, dialogue.takes_exports(role) and _is_export(chosen)
    )
    if question is None:
        return ["done", ""]
    row, column, is_pointed_at = cursor
    proposal = question.propose(Scene(layout, Place(row, column), is_pointed_at, taken))
    if question.needs_proposal and not proposal.lanes:
        return ["done", ""]
    address = layout.address(proposal.lanes)
    # Too many lanes have no address short enough, and must then be selected by hand.
    is_certain = proposal.is_certain and bool(address) == bool(proposal.lanes)
    name = layout.table.names[taken[0]] if taken else ""
    return [
        "ok",
        address,
        question.text.format(y=quoted(shortened(name, _LONGEST_NAME)) if name else "the outcome"),
        question.role,
        "optional" if question.is_optional else "",
        "export" if dialogue.takes_exports(question.role) else "",
        "certain" if is_certain else "",
        " ".join([*map(str, taken), question.role]),
    ]


@quiet_arithmetic()
def _is_export(chosen: Range | None) -> bool:
    # Periods that run across the sheet make too many columns to be an export's.
    if chosen is None or any(len(area.rows[0]) > MAX_TERMS for area in chosen.areas):
        return False
    strips = new_strips(chosen, False, None, "spend")
    return bool(strips and is_export(strips))
