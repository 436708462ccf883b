"""Which column of a table is most likely its outcome."""

import re
from itertools import chain

from sheetfit.cells.table.answers import are_answers
from sheetfit.hosts.dialogue import proposal
from sheetfit.hosts.dialogue.proposal import Scene

_SAYS_REVENUE = re.compile("revenue|sales", re.IGNORECASE)
# As in "Sales calls".
_SAYS_EFFORT = re.compile(r"sales[ _.]?(call|rep|staff|team|force|people|visit|tax)", re.IGNORECASE)
_SAYS_TIME = re.compile(r"(year|yr|quarter|month|week|day)([ _.][a-z]+)?", re.IGNORECASE)
_SAYS_PRICE = re.compile(r"(sale[ _.]?)?price", re.IGNORECASE)


def named_outcomes(scene: Scene) -> list[int]:
    """Revenue comes first, as leads and orders come before it and may explain it."""
    names = scene.layout.table.names
    lanes = [
        lane
        for lane in proposal.amounts(scene)
        if proposal.SAYS_OUTCOME.search(names[lane])
        and not (proposal.SAYS_SPEND.search(names[lane]) or _SAYS_EFFORT.search(names[lane]))
    ]
    return sorted(lanes, key=lambda lane: not _SAYS_REVENUE.search(names[lane]))


def likeliest_outcome(scene: Scene) -> int | None:
    """None leaves it to the usual proposal, which for a fit is the last amount."""
    layout, names, amounts = scene.layout, scene.layout.table.names, proposal.amounts(scene)
    if named := named_outcomes(scene):
        return named[0]
    answers = [lane for lane in scene.free_lanes if are_answers(layout.body(lane))]
    last_answer = [lane for lane in scene.free_lanes[-1:] if lane in answers]
    # A list of sales often has its price first, and ends in a year or one of several features.
    prices = (lane for lane in amounts if _SAYS_PRICE.fullmatch(names[lane]))
    if last_answer:
        return next(prices, last_answer[0]) if len(answers) > 2 else last_answer[0]
    untimed = [lane for lane in amounts if not _SAYS_TIME.fullmatch(names[lane])]
    return None if untimed[-1:] == amounts[-1:] else next(chain(prices, reversed(untimed)), None)
