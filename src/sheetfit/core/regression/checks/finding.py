"""What one check found."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from sheetfit.core.arrays import Indexes

type Verdict = Literal["OK", "Problem", "Cannot tell"]

# Each check's chance of a false alarm, which keeps that of the whole table below 10%.
SIGNIFICANT = 0.01
# With these cases, the intervals of the finding's columns mean nothing.
UNMEASURABLE = ("few vary", "resisted a group")


class Grouping(NamedTuple):
    name: str
    # The group of each row that was fitted, numbered from 0.
    codes: Indexes
    # Its place in x, if it is there.
    column: int | None = None

    @property
    def size(self) -> int:
        """How many groups there are."""
        return int(np.count_nonzero(np.bincount(self.codes)))


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    # Which of the check's outcomes this is; the words for it belong to the layer above.
    case: str
    statistic: float = math.nan
    p: float = math.nan
    columns: tuple[int, ...] = ()
    row: int | None = None
    degree: int = 1
    grouping: Grouping | None = None
