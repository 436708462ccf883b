"""Summaries that the numbers alone show. One left in can multiply a slope and give a high R²."""

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from sheetfit.cells.table.summaries.coincidence import sum_of
from sheetfit.cells.table.summaries.footers import (
    find_footer,
    has_total_among_top_rows,
    total_on_top,
)
from sheetfit.cells.table.summaries.subtotals import find_subtotals
from sheetfit.cells.table.summaries.verdicts import NONE, Summaries
from sheetfit.core.arrays import Floats, Indexes

# Months within quarters within years within a grand total, with statistics below that.
_MOST_ROUNDS = 8


@np.errstate(all="ignore")
def summaries_by_numbers(y: Floats, xs: Sequence[Floats], known: Sequence[int]) -> Summaries:
    """Among all rows but those `known` to be none of the data. Gaps are NaN."""
    columns, found = [y, *xs], NONE
    # A grand total matches only once the subtotals are out of the way, and so on.
    for _ in range(_MOST_ROUNDS):
        rows = _filled_rows(columns, [*known, *found.rows])
        is_unbroken = len(rows) == 0 or rows[-1] - rows[0] < len(rows)
        kept = slice(rows[0], rows[-1] + 1) if is_unbroken and len(rows) else rows
        finds = [
            each for each in _searches([c[kept] for c in columns]) if each.sure or each.doubtful
        ]
        if not finds:
            break
        more = max(finds, key=lambda each: len(each.sure))
        found = found.joined(_renumbered(more, rows.item))
    return found


def _searches(columns: Sequence[Floats]) -> Iterator[Summaries]:
    last = len(columns[0]) - 1
    if last < 3:
        return
    sums = list(map(sum_of, columns))
    yield find_footer(columns, sums)
    yield total_on_top(columns, sums)
    if has_total_among_top_rows(columns[0], sums[0]):
        upside_down = find_footer([column[::-1] for column in columns], sums)
        yield _renumbered(upside_down, lambda row: last - row)
    guide = next((place for place, c in enumerate(columns) if np.fmin.reduce(c) >= 0), None)
    yield find_subtotals(columns, guide)
    above_their_groups = find_subtotals([column[::-1] for column in columns], guide)
    yield _renumbered(above_their_groups, lambda row: last - row)


def _filled_rows(columns: Sequence[Floats], others: list[int]) -> Indexes:
    """Those that hold any number. Rows still waiting for their y come after any summary."""
    y = columns[0]
    if not others and not math.isnan(np.add.reduce(y)):
        return np.arange(len(y))
    has_y = ~np.isnan(y)
    has_y[others] = False
    is_filled = has_y.copy()
    gaps = np.flatnonzero(~has_y[: np.flatnonzero(has_y).max(initial=0)])
    for column in columns[1:]:
        is_filled[gaps] |= ~np.isnan(column[gaps])
    is_filled[others] = False
    return np.flatnonzero(is_filled)


def _renumbered(found: Summaries, number: Callable[[int], int]) -> Summaries:
    doubts = {number(row): why for row, why in found.doubtful.items()}
    return Summaries(set(map(number, found.sure)), doubts)
