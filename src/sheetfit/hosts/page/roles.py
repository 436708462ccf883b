"""The ribbon's questions, answered by the user's choices or else by its proposals."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from sheetfit.core.text import quoted, shortened
from sheetfit.hosts.dialogue import proposal
from sheetfit.hosts.dialogue.questions import Dialogue, Question
from sheetfit.hosts.page.form import Form
from sheetfit.hosts.page.markets import MARKET_DATES, asked_of_market
from sheetfit.hosts.page.tables import Table

ROLE = "role."
_HEADERS = re.compile(r",? with (its |their )?headers?\b(?! and)|(?<=with )headers and with ")
_LONGEST_NAME = 30


class Answer(NamedTuple):
    question: Question
    # The question without its directions for Excel.
    label: str
    table: Table
    offered: Sequence[int] = ()
    lanes: Sequence[int] = ()
    # The rows that were typed, for a question that no column answers.
    typed: str | None = None

    @property
    def field(self) -> str:
        return f"{ROLE}{self.question.role}"

    @property
    def takes_several(self) -> bool:
        return "headers" in self.question.text or "a column for each" in self.question.text


def answers_to(
    dialogue: Dialogue, table: Table, form: Form, has_exports: bool, market: Table | None
) -> list[Answer]:
    """A column has one role, so it is offered only until a question takes it."""
    answers: list[Answer] = []
    for question in dialogue.questions:
        own = table
        if market and market is not table and (asked := asked_of_market(question)):
            question, own = asked, market
        elif question.role == MARKET_DATES or (has_exports and question.after_export):
            continue
        answer = Answer(question, _label(question).replace("{y}", _y_name(answers)), own)
        if question.propose is proposal.none_unless_asked:
            answers.append(answer._replace(typed=form.text(answer.field)))
            continue
        taken = [lane for each in answers if each.table is own for lane in each.lanes]
        answer = _answered(answer, taken, form)
        if answer.lanes or answer.field in form.chosen or not question.needs_proposal:
            answers.append(answer)
    return answers


def _y_name(answers: Sequence[Answer]) -> str:
    if not answers or len(answers[0].lanes) != 1:
        return "the outcome"
    return quoted(shortened(answers[0].table.names[answers[0].lanes[0]], _LONGEST_NAME))


def _answered(answer: Answer, taken: Sequence[int], form: Form) -> Answer:
    scene = answer.table.scene(taken)
    offered = scene.free_lanes
    if answer.field in form.chosen:
        wanted = [int(lane) for lane in form.values(answer.field) if lane]
        lanes = [lane for lane in wanted if lane in offered]
        # Where an earlier question has just taken this one's only column, the two swap.
        if lanes or not wanted:
            return answer._replace(offered=offered, lanes=lanes)
    # On the ribbon a line's y follows the order of the user's selection, and here there is none.
    is_line = answer.question.propose is proposal.line_y
    propose = proposal.model_y if is_line else answer.question.propose
    lanes = [lane for lane in propose(scene).lanes if lane in offered]
    return answer._replace(offered=offered, lanes=lanes if answer.takes_several else lanes[:1])


def _label(question: Question) -> str:
    sentence = _HEADERS.sub("", question.text.partition(". ")[0].removesuffix("."))
    label = sentence.removeprefix("Select ").partition(": a column for each")[0]
    return label if re.match("[xy]:", label) else label[:1].upper() + label[1:]
