"""What one kind of evidence says about which rows are summaries."""

from collections.abc import Mapping, Set
from typing import NamedTuple


class Summaries(NamedTuple):
    """The rows that are summaries, and those that may be. They count from below the header."""

    sure: Set[int]
    # Each doubtful row has the reason that follows "The row at B14" in its refusal.
    doubtful: Mapping[int, str]

    @property
    def rows(self) -> list[int]:
        return sorted({*self.sure, *self.doubtful})

    def joined(self, other: Summaries) -> Summaries:
        sure = {*self.sure, *other.sure}
        doubts = {**other.doubtful, **self.doubtful}
        return Summaries(sure, {row: why for row, why in doubts.items() if row not in sure})


NONE = Summaries(frozenset(), {})
LIKE_A_TOTAL = "looks like a total"
