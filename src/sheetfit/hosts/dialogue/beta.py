"""What a beta needs from the user, and which columns of a download are its prices."""

import re
from collections.abc import Sequence

from sheetfit.hosts.dialogue import proposal
from sheetfit.hosts.dialogue.proposal import Proposal, Scene
from sheetfit.hosts.dialogue.questions import Dialogue, Question, named

# The best first.
_CLOSES = (r"adj(usted)?\.?[ _]?close\W*", r"close(/last)?\W*", r"price|last")
_MARKET = re.compile(
    r"(?i)market|index|benchmark|s&p|spx|\bspy\b|gspc|ftse|\bdax\b|nasdaq|msci|stoxx"
)


def closing_prices(names: Sequence[str], lanes: Sequence[int]) -> list[int]:
    """A download's closing price or, in any other table, every one of the lanes."""
    for heading in _CLOSES:
        if found := [lane for lane in lanes if re.fullmatch(heading, names[lane], re.IGNORECASE)]:
            return found
    return list(lanes)


def markets_among(names: Sequence[str], lanes: Sequence[int]) -> list[int]:
    return [lane for lane in lanes if _MARKET.search(names[lane])]


def _prices(scene: Scene) -> Proposal:
    names = scene.layout.table.names
    lanes = closing_prices(names, proposal.amounts(scene))
    assets = [lane for lane in lanes if lane not in markets_among(names, lanes)] or lanes
    return Proposal(assets, is_certain=len(assets) == 1)


def _market(scene: Scene) -> Proposal:
    lanes = markets_among(scene.layout.table.names, scene.free(proposal.amounts(scene)))
    return Proposal(lanes[:1])


_QUESTIONS = [
    Question("y", "Select the prices: a column for each asset, with headers.", _prices),
    Question("dates", "Select the dates of {y}, with their header.", proposal.dates),
    Question(
        "x", "Select the market's prices, with their header. They may be on another sheet.", _market
    ),
]
_MARKET_DATES = "Select the dates of the market's prices, with their header."
_PROMPT = (
    "Press OK for monthly returns, or change this first.\n\n"
    "frequency=weekly or frequency=daily uses shorter periods.\n"
    "risk_free=4% measures alpha over that yearly rate."
)
_USUAL = "frequency=monthly"

BETA_REPORT = Dialogue(
    [
        *_QUESTIONS,
        Question(
            "market_dates",
            f"{_MARKET_DATES} Press Cancel if they are the same cells as before.",
            proposal.nothing,
            is_optional=True,
        ),
    ],
    _PROMPT,
    _USUAL,
)
BETA_FUNCTION = Dialogue(
    [
        *named(_QUESTIONS, y="prices", x="market_prices"),
        Question("market_dates", _MARKET_DATES, proposal.nothing),
    ],
    _PROMPT,
    _USUAL,
)
