"""Which cells of a selection are likely to be y, x, dates or spend. The user confirms each."""

import re
from collections import Counter
from collections.abc import Sequence

from sheetfit.cells.grid.ranges import (
    Cell,
    Place,
    Range,
    is_blank,
    is_number,
)
from sheetfit.cells.text.kinds import is_label
from sheetfit.core.categories import are_identifiers
from sheetfit.hosts.excel.selection import Layout, layout_of

_OUTCOME = re.compile("revenue|sales|orders|conversions|leads|^close", re.IGNORECASE)
_NOT_SPEND = re.compile("goods|cogs|impression|click|profit|margin", re.IGNORECASE)
_CONTROL = re.compile(
    "price|promo(?!ted)|discount|holiday|event|competitor|temperature", re.IGNORECASE
)
_SPEND = re.compile("spen[dt]|cost|budget|_s$", re.IGNORECASE)


def propose_y(selection: Range, cursor: Place, is_pointed_at: bool) -> str:
    """The numeric lane under the cursor, or else the last; empty if there is none."""
    layout = layout_of(selection)
    measures, active = layout.measures(), layout.lane_at(cursor)
    # The cursor lands in the first lane by itself, when a whole table is selected.
    choices = measures if is_pointed_at else measures[1:]
    return layout.address([index for index in choices if index == active] or measures[-1:])


def propose_x(selection: Range, y: Place, takes_several_x: bool) -> str:
    """The first numeric lane besides y's; or all of those, and any categories and flags."""
    layout = layout_of(selection)
    outcome, measures = layout.lane_at(y), layout.measures()
    if not takes_several_x:
        return layout.address([index for index in measures if index != outcome][:1])
    return layout.address(
        [
            index
            for index, lane in enumerate(layout.lanes)
            if index != outcome
            and (index in measures or _are_categories(lane.cells[layout.table.first_row :]))
        ]
    )


def propose_outcome(selection: Range, cursor: Place, is_pointed_at: bool) -> str:
    """The lane pointed at, or one named as outcomes are, or the one with the largest numbers."""
    layout = layout_of(selection)
    time, active = layout.time_lane(), layout.lane_at(cursor)
    measures = [i for i in layout.measures() if not layout.is_dates(i) and i != time]
    by_size = sorted(measures, key=lambda i: sum(filter(is_number, layout.lanes[i].cells)))
    named = [index for index in measures if _OUTCOME.search(layout.table.names[index])]
    pointed = [index for index in measures if is_pointed_at and index == active]
    return layout.address(pointed or named[:1] or by_size[-1:])


def propose_dates(selection: Range) -> str:
    layout = layout_of(selection)
    time = layout.time_lane()
    return "" if time is None else layout.address([time])


def propose_spend(selection: Range, taken: Sequence[Place]) -> str:
    """The lanes of amounts that are left; only those named as spend, if several are."""
    layout = layout_of(selection)
    names, used = layout.table.names, set(map(layout.lane_at, taken))
    free = [
        index
        for index in layout.measures()
        if index not in used
        and not (
            layout.is_dates(index) or _is_control(layout, index) or _NOT_SPEND.search(names[index])
        )
    ]
    named = [index for index in free if _SPEND.search(names[index])]
    return layout.address(named if len(named) > 1 else free)


def propose_controls(selection: Range, taken: Sequence[Place]) -> str:
    layout = layout_of(selection)
    used = set(map(layout.lane_at, taken))
    return layout.address(
        [i for i in range(len(layout.lanes)) if i not in used and _is_control(layout, i)]
    )


def _is_control(layout: Layout, index: int) -> bool:
    cells, name = layout.lanes[index].cells[layout.table.first_row :], layout.table.names[index]
    is_flag = {cell for cell in cells if not is_blank(cell)} == {0, 1}
    return is_flag or bool(_CONTROL.search(name) and not _SPEND.search(name))


def _are_categories(cells: list[Cell]) -> bool:
    """Words or TRUE and FALSE in most rows, repeating as identifiers and remarks don't."""
    counts = Counter(cell for cell in cells if is_label(cell) or isinstance(cell, bool))
    return (
        2 * counts.total() > len(cells) and len(counts) > 1 and not are_identifiers(counts.values())
    )
