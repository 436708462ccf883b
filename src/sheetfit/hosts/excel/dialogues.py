"""What each report button asks the user for, in order, and what it proposes."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sheetfit.cells.grid.ranges import Place, Range
from sheetfit.hosts.excel import proposal
from sheetfit.reports.fit_report import FIT_LINE, REGRESSION
from sheetfit.reports.forecast import FORECAST
from sheetfit.reports.roi import AD_SPEND_ROI

_UNKNOWN = "unknown"


@dataclass(frozen=True)
class Scene:
    selection: Range
    cursor: Place
    # Whether the user pointed at one column, rather than selecting a table.
    is_pointed_at: bool
    # The first cell of each range given so far; row 0 for one skipped, or on another sheet.
    answers: Sequence[Place]


@dataclass(frozen=True)
class Question:
    role: str
    # Excel shows at most 255 characters.
    text: str
    propose: Callable[[Scene], str]
    is_optional: bool = False
    # What to ask next, for as long as the answer is an export.
    after_export: "Question | None" = None


@dataclass(frozen=True)
class Dialogue:
    questions: Sequence[Question]
    options_prompt: str
    usual_options: str
    # The option that a bare number at the start of the answer stands for.
    bare_option: str | None = None

    def next_question(self, role: str | None, is_export: bool) -> Question | None:
        """After an answer for that role, or at the start."""
        roles = [None, *(question.role for question in self.questions)]
        place = roles.index(role)
        if place and is_export and (again := self.questions[place - 1].after_export):
            return again
        return self.questions[place] if place < len(self.questions) else None

    def takes_exports(self, role: str) -> bool:
        return any(q.role == role and q.after_export for q in self.questions)

    def options_in(self, typed: str) -> str:
        if self.bare_option is None:
            return typed
        text = re.sub(rf"(?i)^\s*{_UNKNOWN}[,; ]*", "", typed).strip()
        return f"{self.bare_option}={text}" if re.match(r"[\d.,]", text) else text


_Y = "Select y: the outcome to explain, such as sales, with its header."
_X = (
    "Select x: what explains it, such as ad spend, with headers. "
    "Hold Ctrl for columns that don't touch."
)
_FIT_PROMPT = (
    "Press OK for an ordinary fit, or change these first.\n\n"
    "degree=2 fits a curve.\n"
    "log=y or log=both gives effects in percent.\n"
    "errors=hc3 allows for unequal spread, and errors=newey-west for a time series.\n"
    "weights=Name takes one of the x columns as weights.\n"
    "categories=Name reads a column of numbers, such as months, as categories."
)
_FIT_OPTIONS = "degree=1, log=none, errors=classic"
_MARGIN_PROMPT = (
    "What is your gross margin? Type it, as in 40%, or press OK to leave profit out.\n\n"
    "After a comma you may add:\n"
    "value=25, if the outcome counts orders worth 25 each.\n"
    "budget=50000, to split a new budget for one period.\n"
    "exports=complete, if a channel that starts late or stops early really did."
)
_PERIODS_PROMPT = (
    "How many periods should be forecast? They are as long as those of your dates.\n\n"
    "After a comma you may add:\n"
    "level=80%, for a narrower range.\n"
    "season=none, to leave out any season."
)


_ANOTHER_EXPORT = Question(
    "x",
    "Go to the sheet of another platform's export, and click one cell. Its channel takes the "
    "sheet's name. Press Cancel if there are no more.",
    lambda _: "",
    is_optional=True,
)


def _pointed_y(scene: Scene) -> str:
    return proposal.propose_y(scene.selection, scene.cursor, scene.is_pointed_at)


DIALOGUES = {
    FIT_LINE: Dialogue(
        [
            Question("y", _Y, lambda s: proposal.propose_y(s.selection, s.cursor, False)),
            Question("x", _X, lambda s: proposal.propose_x(s.selection, s.answers[0], False)),
        ],
        _FIT_PROMPT,
        _FIT_OPTIONS,
    ),
    REGRESSION: Dialogue(
        [
            Question("y", _Y, _pointed_y),
            Question("x", _X, lambda s: proposal.propose_x(s.selection, s.answers[0], True)),
        ],
        _FIT_PROMPT,
        _FIT_OPTIONS,
    ),
    AD_SPEND_ROI: Dialogue(
        [
            Question(
                "y",
                "Select the outcome, such as revenue, with its header.",
                lambda s: proposal.propose_outcome(s.selection, s.cursor, s.is_pointed_at),
            ),
            Question(
                "dates",
                "Select its dates, with their header. Press Cancel if the rows are not periods, "
                "but separate cases such as markets.",
                lambda s: proposal.propose_dates(s.selection),
                is_optional=True,
            ),
            Question(
                "x",
                "Select the spend, with headers: a column for each channel. Or go to the sheet of "
                "an ad platform's export and click one cell, or select its date, channel and cost "
                "columns with Ctrl.",
                lambda s: proposal.propose_spend(s.selection, s.answers),
                after_export=_ANOTHER_EXPORT,
            ),
            Question(
                "controls",
                "Select anything else that moves the outcome, such as price or promotions, with "
                "headers. Press Cancel if there is nothing.",
                lambda s: proposal.propose_controls(s.selection, s.answers),
                is_optional=True,
            ),
        ],
        _MARGIN_PROMPT,
        _UNKNOWN,
        "margin",
    ),
    FORECAST: Dialogue(
        [
            Question(
                "y",
                "Select the values to forecast, such as sales or a price, with their header.",
                lambda s: proposal.propose_outcome(s.selection, s.cursor, s.is_pointed_at),
            ),
            Question(
                "dates",
                "Select their dates, with their header.",
                lambda s: proposal.propose_dates(s.selection),
            ),
        ],
        _PERIODS_PROMPT,
        "12",
        "periods",
    ),
}
