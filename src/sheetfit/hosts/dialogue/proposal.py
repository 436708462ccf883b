"""Which cells of a selection are likely to be y, x, dates or spend, and whether that is certain."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sheetfit.cells.ad_spend.channels import SAYS_TOTAL
from sheetfit.cells.grid.ranges import Place, is_blank, is_number
from sheetfit.cells.table.answers import are_answers
from sheetfit.cells.text.kinds import is_label
from sheetfit.core.terms.categories import are_identifiers
from sheetfit.hosts.dialogue.selection import Layout

SAYS_OUTCOME = re.compile("revenue|sales|orders|conversions|leads|^close", re.IGNORECASE)
_NOT_SPEND = re.compile("goods|cogs|impression|click|profit|margin", re.IGNORECASE)
_CONTROL = re.compile("(?i)price|promo(?!ted)|discount|holiday|event|competitor|temperature")
SAYS_SPEND = re.compile("spen[dt]|cost|budget|_s$", re.IGNORECASE)
SAYS_TESTED = re.compile(r"\b(test|treated|treatment)\b", re.IGNORECASE)


class Proposal(NamedTuple):
    lanes: Sequence[int] = ()
    # A proposal is certain where the table leaves no other choice, so the user isn't asked.
    is_certain: bool = False


@dataclass(frozen=True)
class Scene:
    layout: Layout
    cursor: Place
    # This is true if the user pointed at one column, rather than selecting a table.
    is_pointed_at: bool
    # These are the lanes of the ranges given so far, in order.
    taken: Sequence[int] = ()

    def free(self, lanes: Sequence[int]) -> list[int]:
        return [lane for lane in lanes if lane not in self.taken]

    @property
    def free_lanes(self) -> list[int]:
        """List the lanes that hold anything and have no role yet."""
        lanes = range(len(self.layout.lanes))
        return self.free([lane for lane in lanes if not all(map(is_blank, self.layout.body(lane)))])

    @property
    def is_pair(self) -> bool:
        """Tell whether the table has just two lanes of numbers or dates."""
        return len(self.layout.table.numeric) == 2


def line_y(scene: Scene) -> Proposal:
    """Propose the measure under the cursor, or else the last, as a scatter chart does."""
    measures, time = scene.layout.measures(), scene.layout.time_lane()
    later = [lane for lane in measures[1:] if lane != time] or measures[:1]
    return Proposal(_under_cursor(scene, later) or later[-1:], scene.is_pair)


def line_x(scene: Scene) -> Proposal:
    others = scene.free(scene.layout.measures())
    return Proposal(others[:1], scene.is_pair and len(others) == 1)


def model_y(scene: Scene) -> Proposal:
    """Propose the measure, or the yes or no, that was pointed at, or else the y of a line."""
    answers = [lane for lane in scene.free_lanes if are_answers(scene.layout.body(lane))]
    if not (scene.is_pointed_at and (pointed := _under_cursor(scene, [*amounts(scene), *answers]))):
        return line_y(scene)
    # The cursor often rests in a table's first column by chance.
    return Proposal(pointed, is_certain=pointed != [0])


def model_x(scene: Scene) -> Proposal:
    """Propose the other measures, and any categories and flags."""
    measures = scene.layout.measures()
    lanes = [i for i in scene.free_lanes if i in measures or _holds_categories(scene.layout, i)]
    # A user who selected these columns and no others has chosen them already.
    is_chosen = len(lanes) == 1 or (bool(lanes) and not scene.is_pointed_at)
    return Proposal(lanes, is_chosen and lanes == scene.free_lanes and bool(scene.taken))


def outcome(scene: Scene) -> Proposal:
    """Propose the lane pointed at, or one named as outcomes are, or the one of largest sum."""
    layout, names = scene.layout, scene.layout.table.names
    sums = amounts(scene)
    named = [i for i in sums if SAYS_OUTCOME.search(names[i]) and not SAYS_SPEND.search(names[i])]
    pointed = _under_cursor(scene, sums) if scene.is_pointed_at else []
    by_size = sorted(sums, key=lambda i: sum(filter(is_number, layout.lanes[i].cells)))
    lanes = pointed or named[:1] or by_size[-1:]
    # A name alone is no proof, as "Sales tax" shows.
    return Proposal(lanes, bool(lanes) and (lanes == sums or pointed == named == lanes))


def dates(scene: Scene) -> Proposal:
    layout, time = scene.layout, scene.layout.time_lane()
    if time is None:
        return Proposal()
    others = [lane for lane in layout.table.numeric if lane != time]
    return Proposal([time], bool(scene.taken) and not any(map(layout.is_dates, others)))


def spare_dates(scene: Scene) -> Proposal:
    """Propose the table's dates for a regression's time, unless they are its x."""
    time = scene.layout.time_lane()
    return Proposal(scene.free([] if time is None else [time]), is_certain=True)


def spend(scene: Scene) -> Proposal:
    """Propose the amounts that are left, or only those named as spend if several are.

    It is never certain, as the spend may be in exports on other sheets.
    """
    names = scene.layout.table.names
    free = [
        lane
        for lane in scene.free(amounts(scene))
        if not (_is_control(scene.layout, lane) or _NOT_SPEND.search(names[lane]))
    ]
    named = [lane for lane in free if SAYS_SPEND.search(names[lane])]
    return Proposal(named if len(named) > 1 else free)


def controls(scene: Scene) -> Proposal:
    lanes = [lane for lane in scene.free_lanes if _is_control(scene.layout, lane)]
    return Proposal(lanes, bool(scene.taken) and not scene.free_lanes)


def test_regions(scene: Scene) -> Proposal:
    """Propose the regions named as tested, or the one pointed at. Only the user knows which."""
    regions, names = amounts(scene), scene.layout.table.names
    named = [lane for lane in regions if SAYS_TESTED.search(names[lane])]
    lanes = named or _under_cursor(scene, regions) or regions[:1]
    return Proposal(lanes, is_certain=len(regions) == 1)


def control_regions(scene: Scene) -> Proposal:
    """Propose the amounts that are left, but for totals, spend and the like."""
    layout, names = scene.layout, scene.layout.table.names
    lanes = [
        lane
        for lane in scene.free(amounts(scene))
        if not (_is_control(layout, lane) or SAYS_SPEND.search(names[lane]))
        and not SAYS_TOTAL.search(names[lane])
    ]
    return Proposal(lanes)


def groups(scene: Scene) -> Proposal:
    lanes = [lane for lane in scene.free_lanes if _holds_categories(scene.layout, lane)]
    return Proposal(lanes[:1], len(lanes) == 1)


def first_measure(scene: Scene) -> Proposal:
    return Proposal(scene.layout.measures()[:1])


def other_measures(scene: Scene) -> Proposal:
    return Proposal(scene.free(scene.layout.measures()))


def none_unless_asked(_: Scene) -> Proposal:
    """For a range that few need, so that only the full dialogue asks for it."""
    return Proposal([], is_certain=True)


def nothing(_: Scene) -> Proposal:
    return Proposal()


def _under_cursor(scene: Scene, lanes: Sequence[int]) -> list[int]:
    return [lane for lane in lanes if lane == scene.layout.lane_at(scene.cursor)]


def amounts(scene: Scene) -> list[int]:
    layout, time = scene.layout, scene.layout.time_lane()
    return [lane for lane in layout.measures() if not layout.is_dates(lane) and lane != time]


def _is_control(layout: Layout, lane: int) -> bool:
    name = layout.table.names[lane]
    is_flag = {cell for cell in layout.body(lane) if not is_blank(cell)} == {0, 1}
    return is_flag or bool(_CONTROL.search(name) and not SAYS_SPEND.search(name))


def _holds_categories(layout: Layout, lane: int) -> bool:
    """Categories are words or TRUE and FALSE in most rows, and repeat as identifiers don't."""
    cells = layout.body(lane)
    counts = Counter(cell for cell in cells if is_label(cell) or isinstance(cell, bool))
    is_mostly_words = counts.total() > len(cells) / 2
    return is_mostly_words and len(counts) > 1 and not are_identifiers(counts.values())
