"""How likely it is that an ordinary row happens to equal a sum or a statistic of other rows.

Each chance is a rough probability, or infinity where rounding can't explain the difference.
"""

import math
from functools import cached_property
from typing import Any

import numpy as np

from sheetfit.core.arrays import Floats, Indexes, Mask

# Rounding may put a total this far from the sum of its rounded rows, at the very most.
LOOSEST_MATCH = 0.002
_SAMPLE_ROWS = 1000
# Where many rows sell nothing, the others are sums of a few prices, which often match.
_DENSE, _LEAST_CHANCE_IF_SPARSE = 0.8, 0.1


def is_near(totals: Any, sums: Any) -> Any:
    """Whether rounding could at most explain the difference, for numbers or for arrays."""
    return abs(totals - sums) < LOOSEST_MATCH * abs(totals)


def running_sums(column: Floats | Mask) -> Floats:
    """Give the sum of the rows before each row, and lastly the sum of them all."""
    running = np.zeros(len(column) + 1)
    np.add.accumulate(column, out=running[1:])
    return running


def sum_of(column: Floats) -> float:
    """Sum a column without its gaps. This avoids nansum's copy where it has none."""
    total = float(np.add.reduce(column))
    return float(np.nansum(column)) if math.isnan(total) else total


def zero_filled(column: Floats) -> Floats:
    gaps = np.isnan(column)
    return np.where(gaps, 0.0, column) if np.count_nonzero(gaps) else column


class Amounts:
    """A column with 0 for each gap, and how finely its values are told apart."""

    def __init__(self, column: Floats) -> None:
        self._column = column

    @cached_property
    def values(self) -> Floats:
        return zero_filled(self._column)

    @property
    def last_digit(self) -> float:
        return self._resolution[0]

    @property
    def step(self) -> float:
        return self._resolution[1]

    @property
    def _sample(self) -> Floats:
        return self.values[:: len(self.values) // _SAMPLE_ROWS + 1]

    @cached_property
    def _resolution(self) -> tuple[float, float]:
        return resolution(self._sample)

    @cached_property
    def _size(self) -> float:
        return float(abs(self.values).sum())

    @cached_property
    def running(self) -> Floats:
        return running_sums(self.values)

    @cached_property
    def running_counts(self) -> Floats:
        """The running count of the values that aren't zero."""
        return running_sums(self.values != 0)

    @cached_property
    def _least_chance(self) -> float:
        """The chance that two of its values are equal, which is high for a list of prices."""
        filled = self._sample[self._sample != 0]
        counts = np.unique(filled, return_counts=True)[1]
        repeats = float(counts @ (counts - 1)) / max(len(filled) * (len(filled) - 1), 1)
        is_sparse = len(filled) < _DENSE * len(self._sample)
        return max(repeats, _LEAST_CHANCE_IF_SPARSE if is_sparse else 0.0)

    def chances(self, totals: Floats, sums: Floats, parts: Floats) -> Floats:
        """Give the chance of each total's match with a sum of `parts` values other than zero."""
        size, miss = abs(totals), abs(totals - sums)
        rounding = self.last_digit * np.sqrt(parts) + 1e-13 * self._size
        matches = miss <= np.minimum(rounding, LOOSEST_MATCH * size)
        if not matches.any():
            return np.full(matches.shape, np.inf)
        # One row's basket seldom matches more than a few others together.
        least = self._least_chance ** np.maximum(parts / 3, 1)
        chance = np.fmin(np.fmax((2 * miss + self.step) / size, least), 1.0)
        return np.where(matches, chance, np.inf)

    def chances_of_groups(self, starts: Indexes, totals: Indexes) -> Floats:
        """Give `chances` for totals that follow their groups. A group of one proves nothing."""
        parts = self.running_counts[totals] - self.running_counts[starts]
        sums = self.running[totals] - self.running[starts]
        chances = self.chances(self.values[totals], sums, parts)
        # A cycle such as 1, 2, 3, 1, 2, 3 is one coincidence, however long it goes on.
        is_repeat = np.append(False, np.diff(self.values[totals]) == 0)
        return np.where((parts < 2) | is_repeat, np.maximum(chances, 1.0), chances)


def chance_of_grand_total(rows: Floats, total: float) -> float:
    """A total counts for more the further it outgrows every one of its rows."""
    amounts = Amounts(np.append(rows, total))
    rows = amounts.values[:-1]
    if _keeps_doubling(rows):
        return np.inf
    rows_worth = min(abs(total) / abs(rows).max(), 30.0)
    chance = amounts.chances_of_groups(np.array([0]), np.array([len(rows)]))[0]
    return float(chance * 2 ** min(1 - rows_worth, 0))


def chance_of_value(rows: Floats, value: float, tolerance: float, is_one_of_them: bool) -> float:
    """The chance that another row like these would come within `tolerance` of their statistic."""
    distances = np.sort(abs(rows - value))
    ties = int(distances.searchsorted(tolerance, side="right"))
    # The density at that value is estimated from the nearest few rows that differ from it.
    nearest = min(ties + max(3, int(len(rows) ** 0.5)), len(rows))
    density = nearest / len(rows) / (2 * distances[nearest - 1])
    step = resolution(np.append(rows[:: len(rows) // _SAMPLE_ROWS + 1], value))[1]
    repeats = (ties - is_one_of_them) / len(rows)
    return float(np.fmin(max(density * max(2 * tolerance, step), repeats), 1.0))


def independence(x: Floats, y: Floats) -> float:
    """How far x is from a multiple of y, from 0 to 1. At 0, a match in x adds no evidence."""
    return float(np.fmin(abs(x - y * (abs(x).sum() / abs(y).sum())).sum() / abs(x).sum(), 1.0))


def _keeps_doubling(rows: Floats) -> bool:
    """Whether the rows double, as in 1, 2, 4, 8, so that each is near the sum of those above."""
    return len(rows) > 3 and all(
        0 < abs(rows[back]) >= 2 * abs(rows[back] - rows[:back].sum()) for back in (-1, -2, -3)
    )


def resolution(values: Floats) -> tuple[float, float]:
    """The last decimal place in use, and the largest step that divides every value."""
    largest = float(abs(values).max())
    for places in range(9):
        scaled = values * 10**places
        whole = np.rint(scaled)
        if largest * 10**places < 1e13 and (abs(scaled - whole) <= 1e-13 * abs(whole)).all():
            return 10.0**-places, (int(np.gcd.reduce(whole.astype(np.int64))) or 1) / 10**places
    return 1e-12 * largest, 1e-12 * largest
