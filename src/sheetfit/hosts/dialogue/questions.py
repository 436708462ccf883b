"""A question that asks for a range, and a dialogue of them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from sheetfit.hosts.dialogue.proposal import Proposal, Scene

UNKNOWN = "unknown"


@dataclass(frozen=True)
class Question:
    # The role is that of a report's range, or the name of a function's argument.
    role: str
    # Excel shows at most 255 characters. {y} stands for the name of the first range given.
    text: str
    propose: Callable[[Scene], Proposal]
    is_optional: bool = False
    # This is asked next, for as long as the answer is an export.
    after_export: Question | None = None
    # It is asked only if the table has something to propose. Such a question comes last.
    needs_proposal: bool = False


@dataclass(frozen=True)
class Dialogue:
    questions: Sequence[Question]
    # Once the ranges are known, this prompt asks for text, in a box that holds `usually_typed`.
    typed_prompt: str = ""
    usually_typed: str = ""
    # A bare number at the start of that answer stands for this option or argument.
    bare_number: str | None = None
    # These arguments of a function are typed among its options.
    typed_arguments: Sequence[str] = ()

    def next_question(self, role: str | None, is_export: bool) -> Question | None:
        """Give the question that follows an answer for `role`, or the first if that is None."""
        roles = [None, *(question.role for question in self.questions)]
        place = roles.index(role)
        if place and is_export and (again := self.questions[place - 1].after_export):
            return again
        return self.questions[place] if place < len(self.questions) else None

    def takes_exports(self, role: str) -> bool:
        return any(q.role == role and q.after_export for q in self.questions)

    def options_in(self, typed: str) -> str:
        if self.bare_number is None:
            return typed
        text = re.sub(rf"(?i)^\s*{UNKNOWN}[,; ]*", "", typed).strip()
        return f"{self.bare_number}={text}" if re.match(r"[\d.,]", text) else text


def named(questions: Sequence[Question], **arguments: str) -> list[Question]:
    """Give a report's questions a function's names for their roles."""
    return [replace(q, role=arguments.get(q.role, q.role)) for q in questions]
