"""Rows that add up other rows. One left in can multiply a slope and still give a high R²."""

import math
from dataclasses import dataclass

import numpy as np

from sheetfit.core.arrays import Floats

MIN_ROWS_SUMMED = 3
# Rounding may put a total this far from the sum of its rounded rows, at the very most.
LOOSEST_MATCH = 0.002
# A match counts when the chance of its being a coincidence is below these.
SURE = 1e-4
SUSPECT = 1e-3


@dataclass(frozen=True)
class Totals:
    """`sure` rows are totals in y and in an x; `suspect` rows in one column alone."""

    sure: tuple[int, ...] = ()
    suspect: tuple[int, ...] = ()


@dataclass(frozen=True)
class _Sum:
    """The claim that `row` adds up the rows from `start` to `stop`, less any subtotals."""

    row: int
    start: int
    stop: int


def find_totals(y: Floats, x: Floats) -> Totals:
    """Look for totals among rows that have NaN for their gaps."""
    rows = np.flatnonzero(~np.isnan(y))
    if len(rows) <= MIN_ROWS_SUMMED:
        return Totals()
    first, last = int(rows[0]), int(rows[-1])
    at_the_ends = [[_Sum(last, 0, last)], [_Sum(first, first + 1, len(y))]]
    with np.errstate(all="ignore"):
        outcome = np.where(np.isnan(y), 0.0, y)
        for sums in (*at_the_ends, _subtotals(outcome)):
            chance = _chance(outcome, sums)
            if chance == 1:
                continue
            if sums not in at_the_ends:
                chance *= len(rows)
            # x columns often move together, so only the strongest counts as further evidence.
            x_chance = min(_chance(column, sums) for column in x.T)
            found = tuple(total.row for total in sums if not np.isnan(x[total.row]).any())
            if x_chance < 1 and chance * x_chance < SURE:
                return Totals(sure=found)
            if chance < SUSPECT and found:
                return Totals(suspect=found)
        if _x_alone_is_totalled(x, last):
            return Totals(suspect=(last,))
    return Totals()


def _x_alone_is_totalled(x: Floats, last: int) -> bool:
    """As under a column of ratios, whose last row is an average."""
    if np.isnan(x[last]).any():
        return False
    near = _is_near(x[last], np.nansum(x[:last], axis=0))
    return any(_chance(x[:, column], [_Sum(last, 0, last)]) < SURE for column in near.nonzero()[0])


def _subtotals(values: Floats) -> list[_Sum]:
    """Each row that sums the rows since the last such row, or all the plain rows so far."""
    sums: list[_Sum] = []
    start, window, summed_so_far = 0, 256, 0.0
    while True:
        part = values[start : start + window]
        above = part.cumsum() - part
        sums_its_group = _is_near(part, above)
        sums_its_group[:MIN_ROWS_SUMMED] = False
        candidates = (
            sums_its_group | _is_near(part, above + summed_so_far) if sums else sums_its_group
        )
        for offset in candidates.nonzero()[0].tolist():
            total = _Sum(start + offset, start if sums_its_group[offset] else 0, start + offset)
            if total.start < start or _chance(values, [total]) < 1:
                sums.append(total)
                start, window, summed_so_far = total.row + 1, 256, summed_so_far + above[offset]
                break
        else:
            if start + window >= len(values):
                return sums
            window *= 16


def _is_near(totals: Floats, sums: Floats) -> np.ndarray[tuple[int, ...], np.dtype[np.bool_]]:
    return abs(totals - sums) < LOOSEST_MATCH * abs(totals)


def _chance(column: Floats, sums: list[_Sum]) -> float:
    """Roughly how likely ordinary rows are to match all of `sums`; 1 if any doesn't match."""
    plain = column
    if len(sums) > 1:
        plain = column.copy()
        plain[[total.row for total in sums]] = 0.0
    chance = 1.0
    for total in sums:
        if np.isnan(column[total.row]):
            continue
        one = _chance_of_one(float(column[total.row]), plain[total.start : total.stop])
        if one is None:
            return 1.0
        chance *= one
    return chance


def _chance_of_one(total: float, rows: Floats) -> float | None:
    # A cheap exit for clean data; NaN gaps fall through it.
    if abs(total - rows.sum()) >= LOOSEST_MATCH * abs(total):
        return None
    rows = rows[~np.isnan(rows)]
    miss, size = abs(total - rows.sum()), abs(total)
    if len(rows) < MIN_ROWS_SUMMED or not miss < LOOSEST_MATCH * size or _keeps_doubling(rows):
        return None
    last_digit, step = _resolution(np.append(rows[-1000:], total))
    if miss > last_digit * math.sqrt(len(rows)) + 1e-12 * abs(rows).sum():
        return None
    # A row is ever less likely to equal the sum as that sum outgrows the largest row.
    rows_worth = min(size / abs(rows).max(), 30.0)
    return float(min((2 * miss + step) / size * 2 ** (1 - rows_worth), 0.99))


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
            return 10.0**-places, int(np.gcd.reduce(whole.astype(np.int64))) / 10**places
    return 1e-13 * largest, 1e-13 * largest
