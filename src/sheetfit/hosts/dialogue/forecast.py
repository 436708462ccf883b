"""What a forecast needs from the user."""

from sheetfit.cells.grid.ranges import is_blank
from sheetfit.cells.table.finder import SAMPLE_ROWS
from sheetfit.hosts.dialogue import proposal
from sheetfit.hosts.dialogue.proposal import Proposal, Scene
from sheetfit.hosts.dialogue.questions import Dialogue, Question, named


def _series(scene: Scene) -> Proposal:
    """Propose every amount but the plans, where several were selected, and otherwise just one."""
    layout, time = scene.layout, scene.layout.time_lane()
    amounts = [lane for lane in layout.measures() if lane != time and not layout.is_dates(lane)]
    ends = [_extent(scene, lane) for lane in amounts]
    history = [lane for lane, end in zip(amounts, ends, strict=True) if end < max(ends)]
    if len(history) == 1 and not scene.is_pointed_at:
        return Proposal(history)
    if scene.is_pointed_at or len(history or amounts) < 2:
        return proposal.outcome(scene)
    controls = proposal.controls(scene).lanes
    return Proposal([lane for lane in history or amounts if lane not in controls])


def _drivers(scene: Scene) -> Proposal:
    """Propose the columns that run on past the values, as only a plan does.

    The end of a long table isn't seen, so there the user is asked whenever a column is left.
    """
    layout, time = scene.layout, scene.layout.time_lane()
    end = max((_extent(scene, lane) for lane in scene.taken if lane != time), default=0)
    if end + layout.table.first_row >= SAMPLE_ROWS:
        return proposal.controls(scene)
    planned = [lane for lane in scene.free_lanes if end and _extent(scene, lane) > end]
    return Proposal(planned, is_certain=not planned)


def _extent(scene: Scene, lane: int) -> int:
    cells = scene.layout.body(lane)
    return max((row + 1 for row, cell in enumerate(cells) if not is_blank(cell)), default=0)


_Y_AHEAD = (
    "Select the values to forecast, such as sales or a price, with their header. For several "
    "products, select a column for each."
)
_DRIVERS = (
    "Select what drives {y}, such as price or planned spend, with headers and with its values for "
    "the periods to come. Press Cancel if there is nothing."
)
_HISTORY = [
    Question("y", _Y_AHEAD, _series),
    Question("dates", "Select the dates of {y}, with their header.", proposal.dates),
    Question("x", _DRIVERS, _drivers, is_optional=True),
]
_PERIODS_PROMPT = (
    "How many periods should be forecast? They are as long as those of your dates.\n\n"
    "After a comma you may add:\n"
    "holidays=US, for a country's holidays.\n"
    "total=quarter or total=year, for those totals.\n"
    "year_end=June, for a fiscal year.\n"
    "level=80%, for a narrower range."
)

FORECAST_REPORT = Dialogue(_HISTORY, _PERIODS_PROMPT, "12", "periods")
FORECAST_FUNCTION = Dialogue(
    named(_HISTORY, y="known_y", x="drivers"), _PERIODS_PROMPT, "12", "periods"
)
