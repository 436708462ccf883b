"""What one check found."""

import math
from dataclasses import dataclass
from typing import Literal

type Verdict = Literal["OK", "Problem", "Cannot tell"]

# Each check's chance of a false alarm, which keeps that of the whole table below 10%.
SIGNIFICANT = 0.01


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
