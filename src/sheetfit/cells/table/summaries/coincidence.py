"""How likely it is that an ordinary row happens to equal the sum of the rows above it."""

from typing import Any

import numpy as np

from sheetfit.core.arrays import Floats, Indexes

MIN_ROWS_SUMMED = 3
# Rounding may put a total this far from the sum of its rounded rows, at the very most.
LOOSEST_MATCH = 0.002


def is_near(totals: Any, sums: Any) -> Any:
    """A quick first test, of numbers or of arrays."""
    return abs(totals - sums) < LOOSEST_MATCH * abs(totals)


def running_sums(column: Floats) -> Floats:
    """Of the rows before each, and then of all."""
    running = np.zeros(len(column) + 1)
    np.add.accumulate(column, out=running[1:])
    return running


def chances(column: Floats, starts: Indexes, totals: Indexes) -> Floats:
    """A rough probability for each total; infinity where rounding can't explain its miss."""
    last_digit, step = _resolution(column[:: len(column) // 1000 + 1])
    running = running_sums(column)
    size, rows = abs(column[totals]), totals - starts
    miss = abs(column[totals] - (running[totals] - running[starts]))
    rounding = last_digit * np.sqrt(rows) + 1e-15 * rows * abs(running[totals])
    matches = miss <= np.minimum(rounding, LOOSEST_MATCH * size)
    return np.where(matches, np.minimum((2 * miss + step) / size, 1.0), np.inf)


def chance_of_grand_total(column: Floats) -> float:
    """The same for a last row, which counts for more the further it outgrows every other row."""
    rows, last = column[:-1], np.array([len(column) - 1])
    if _keeps_doubling(rows):
        return np.inf
    rows_worth = min(abs(column[-1]) / abs(rows).max(), 30.0)
    return float(chances(column, last * 0, last)[0] * 2 ** (1 - rows_worth))


def independence(x: Floats, y: Floats) -> float:
    """From 0 to 1. Where x is a multiple of y, a match in both says no more than one in y."""
    return float(np.fmin(abs(x - y * (abs(x).sum() / abs(y).sum())).sum() / abs(x).sum(), 1.0))


def _keeps_doubling(rows: Floats) -> bool:
    """In 1, 2, 4, 8 and so on, every row is near the sum of those above."""
    return len(rows) > MIN_ROWS_SUMMED and all(
        abs(rows[back] - rows[:back].sum()) <= 0.5 * abs(rows[back]) for back in (-1, -2, -3)
    )


def _resolution(values: Floats) -> tuple[float, float]:
    """The last decimal place in use, and the largest step that divides every value."""
    largest = float(abs(values).max())
    for places in range(9):
        scaled = values * 10**places
        whole = np.rint(scaled)
        if largest * 10**places < 1e13 and (abs(scaled - whole) <= 1e-13 * abs(whole)).all():
            return 10.0**-places, (int(np.gcd.reduce(whole.astype(np.int64))) or 1) / 10**places
    return 1e-12 * largest, 1e-12 * largest
