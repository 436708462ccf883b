"""Rows that add up other rows. One left in can multiply a slope and still give a high R²."""

import math
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.cells.grid.strips import Strip
from sheetfit.cells.options import Options
from sheetfit.cells.table.summaries.coincidence import (
    LOOSEST_MATCH,
    MIN_ROWS_SUMMED,
    chance_of_grand_total,
    chances,
    independence,
    is_near,
    running_sums,
)
from sheetfit.core.arrays import Floats, Indexes, Mask

# A match counts when the chance of its being a coincidence is below these.
SURE = 1e-4
SUSPECT = 1e-3
# Months within quarters within years within a grand total.
MAX_LEVELS = 4
FOOTER_ROWS = 6


class Totals(NamedTuple):
    """`sure` rows are totals in y and in an x; `suspect` rows have less to show for it."""

    sure: frozenset[int]
    suspect: frozenset[int]


class _Survey(NamedTuple):
    """What holds whichever way the rows are read."""

    has_gaps: bool
    sums: list[float]
    # Large enough to be a grand total.
    has_large_row: bool
    # A column with no negative numbers, whose running sum can be searched.
    guide: int | None


_NO_TOTALS = Totals(frozenset(), frozenset())


def find_totals(y: Floats, x: Floats) -> Totals:
    """Look for totals below or above their rows, among rows that have NaN for their gaps.

    numpy's warnings must be off.
    """
    parts, rows = [y[None], x.T], np.arange(len(y))
    if (survey := _survey(parts)).has_gaps:
        parts, rows = _filled_rows(parts)
        survey = _survey(parts)
    if not survey.has_large_row and survey.guide is not None:
        # Most data is cleared here, without a copy of it.
        lanes = [*parts[0], *parts[1]]
        ways = (lanes, [lane[::-1] for lane in lanes])
        if all(_subtotals(way, survey.guide) == ([], []) for way in ways):
            return _NO_TOTALS

    columns = np.concatenate(parts)
    sure: set[int] = set()
    suspect: set[int] = set()
    # A grand total matches only once the subtotals are out of the way.
    for _ in range(MAX_LEVELS):
        known = len(rows)
        for order in (slice(None), slice(None, None, -1)):
            found, doubtful = _totals_below(columns[:, order], survey)
            if found or doubtful:
                sure.update(rows[order][found].tolist())
                suspect.update(rows[order][doubtful].tolist())
                keep = ~np.isin(rows, list(sure | suspect))
                rows, columns = rows[keep], columns[:, keep]
                survey = _survey([columns])
        if len(rows) == known:
            break
    return Totals(frozenset(sure), frozenset(suspect))


def _filled_rows(parts: list[Floats]) -> tuple[list[Floats], Indexes]:
    """y and x, with 0 for a gap, in the rows that hold anything; and which those are."""
    gaps = list(map(np.isnan, parts))
    lacks_y = gaps[0][0]
    rows = (~(lacks_y & np.logical_and.reduce(gaps[1]))).nonzero()[0]
    if len(rows) and lacks_y[rows[-1]]:
        # Rows still waiting for their y come after any total.
        rows = rows[rows <= np.flatnonzero(~lacks_y).max(initial=-1)]
    # Blank rows at the end, as whole columns have, go without a copy.
    kept = slice(len(rows)) if len(rows) and rows[-1] < len(rows) else rows
    parts, gaps = ([each[:, kept] for each in arrays] for arrays in (parts, gaps))
    pairs = zip(parts, gaps, strict=True)
    return [
        np.where(gap, 0.0, part) if np.count_nonzero(gap) else part for part, gap in pairs
    ], rows


def _survey(parts: list[Floats]) -> _Survey:
    sums, lows, highs = [], [], []
    for columns in parts:
        sums += np.add.reduce(columns, 1).tolist()
        if math.isnan(sum(sums)):
            return _Survey(True, [], True, None)
        lows += np.minimum.reduce(columns, 1, initial=np.inf).tolist()
        highs += np.maximum.reduce(columns, 1, initial=0.0).tolist()
    has_large_row = not all(
        abs(total) > (FOOTER_ROWS + 2) * max(high, -low)
        for total, low, high in zip(sums, lows, highs, strict=True)
    )
    guide = next((column for column, low in enumerate(lows) if low >= 0), None)
    return _Survey(False, sums, has_large_row, guide)


def _totals_below(columns: Floats, survey: _Survey) -> tuple[list[int], list[int]]:
    """The sure and the suspect rows that sum rows above them. The first column is y."""
    last = columns.shape[1] - 1
    if last < MIN_ROWS_SUMMED:
        return [], []
    if not survey.has_large_row:
        return _subtotals(columns, survey.guide)
    y_chance, x_chance = _grand_total_chances(columns, survey.sums)
    if y_chance * x_chance < SURE:
        return [last], []
    if y_chance < SUSPECT or x_chance < SURE:
        return [], [last]
    sure, suspect = _subtotals(columns, survey.guide)
    return (sure, suspect) if sure or suspect else _total_in_footer(columns, survey.sums[0])


def _grand_total_chances(columns: Floats, sums: list[float]) -> tuple[float, float]:
    """For y and for x. x columns often move together, so only the strongest of them counts."""
    y_chance, *x_chances = (
        chance_of_grand_total(columns[place]) if is_near(last, whole - last) else np.inf
        for place, (last, whole) in enumerate(zip(columns[:, -1].tolist(), sums, strict=True))
    )
    return y_chance, min(x_chances)


def _total_in_footer(columns: Floats, y_sum: float) -> tuple[list[int], list[int]]:
    """A grand total with rows such as Average near it. Any that it skips over are suspect."""
    y = columns[0]
    first = max(MIN_ROWS_SUMMED, len(y) - FOOTER_ROWS)
    footer = y[first:].tolist()
    sums_above = list(accumulate(footer, initial=y_sum - sum(footer)))
    for total, value in enumerate(footer, first):
        for stop in range(first, total + 1):
            if not is_near(value, sums_above[stop - first]):
                continue
            part = columns[:, [*range(stop), total]]
            y_chance, x_chance = _grand_total_chances(part, part.sum(axis=1).tolist())
            least_alike = max(independence(x, y) for x in columns[1:])
            if y_chance * x_chance < min(SURE * least_alike, SURE / 10):
                return [total], list(range(stop, total))
    return [], []


def _subtotals(columns: Floats | list[Floats], guide: int | None) -> tuple[list[int], list[int]]:
    """Groups that follow one another are judged together, as a chain."""
    starts, totals = (
        _groups_from_the_top(np.asarray(columns))
        if guide is None
        else _likely_groups(columns[guide])
    )
    if len(totals) == 0:
        return [], []
    begins_chain = np.concatenate([[True], starts[1:] != totals[:-1] + 1])
    chain = begins_chain.cumsum() - 1

    def by_chain(each: Floats) -> Floats:
        # Kept above zero, or a mismatch in another column would give 0 × infinity.
        products: Floats = np.exp(np.bincount(chain, np.log(each)).clip(min=-300))[chain]
        return products

    y, *xs = columns
    y_chance = by_chain(chances(y, starts, totals))
    x_chance = np.full(len(totals), np.inf)
    for x in xs:
        each = chances(x, starts, totals)
        if np.isfinite(each).any():
            discounted = np.minimum(each / independence(x, y), 1.0)
            x_chance = np.minimum(x_chance, by_chain(np.where(np.isinf(each), each, discounted)))

    # Any row could have begun a match.
    limit = SURE / len(y)
    is_long = np.bincount(chain)[chain] > 1
    sure = (y_chance * x_chance < limit) & (is_long | (np.maximum(y_chance, x_chance) < 0.1))
    suspect = ~sure & is_long & (np.minimum(y_chance, x_chance) < limit / 100)
    found, doubtful = totals[sure].tolist(), totals[suspect].tolist()
    if found:
        doubtful += _totals_of_short_groups(np.asarray(columns), starts[sure].tolist(), found)
    return found, doubtful


def _likely_groups(guide: Floats) -> tuple[Indexes, Indexes]:
    """The first row and the total of each group that comes near to adding up."""
    fewest = guide[:-3] + guide[1:-2] + guide[2:-1]
    totals = (guide[MIN_ROWS_SUMMED:] * (1 + LOOSEST_MATCH) > fewest).nonzero()[0]
    if len(totals) == 0:
        return totals, totals
    totals, running = totals + MIN_ROWS_SUMMED, running_sums(guide)
    wanted = running[totals] - guide[totals]
    above = np.maximum(running.searchsorted(wanted), 1)
    nearest = above - (wanted - running[above - 1] <= running[above] - wanted)
    matches = is_near(guide[totals], running[totals] - running[nearest])
    return running.searchsorted(running[nearest[matches]]), totals[matches]


def _groups_from_the_top(columns: Floats) -> tuple[Indexes, Indexes]:
    """As `_likely_groups`, for those that follow on from the first row, in y and in an x."""
    starts, reach = [0], columns.shape[1]
    while True:
        rows = columns[:, starts[-1] : starts[-1] + reach]
        near = _adds_up(rows[0]).nonzero()[0]
        if len(near):
            near = near[_adds_up(rows[1:, : near[-1] + MIN_ROWS_SUMMED + 1])[:, near].any(axis=0)]
        if len(near) == 0:
            return np.array(starts[:-1], np.intp), np.array(starts[1:], np.intp) - 1
        size = int(near[0]) + MIN_ROWS_SUMMED + 1
        # A group far longer than the last is missed, which keeps the time linear.
        reach = 20 * size
        starts.append(starts[-1] + size)


def _adds_up(rows: Floats) -> Mask:
    """Along the last axis, from the fourth on: whether each is near the sum of all before it."""
    sums = np.add.accumulate(rows, -1)
    near: Mask = is_near(rows[..., MIN_ROWS_SUMMED:], sums[..., MIN_ROWS_SUMMED - 1 : -1])
    return near


def _totals_of_short_groups(columns: Floats, starts: list[int], totals: list[int]) -> Iterator[int]:
    """Where there are subtotals, a stretch between them may end in one that couldn't be proved.

    Its group may have just a row or two, or have begun above the selection.
    """
    grand_total = columns[:, totals].sum(axis=1)
    for start, stop in zip([0, *(t + 1 for t in totals)], [*starts, columns.shape[1]], strict=True):
        if stop <= start:
            continue
        last, sums = columns[:, stop - 1], columns[:, start : stop - 1].sum(axis=1)
        is_cut_off = start == 0 and (abs(last) > abs(sums))[:2].all()
        if (is_cut_off or is_near(last, sums)[0]) and not is_near(last, grand_total)[0]:
            yield stop - 1


def total_rows(
    y: Floats, x: Floats, used: Mask, y_strip: Strip, start: int, options: Options
) -> tuple[int, ...]:
    if options.totals == "keep":
        return ()
    totals = find_totals(y, x if x.shape[1] else 0 * y[:, None])
    # A row with a gap is left out in any case.
    sure, suspect = ([row for row in rows if used[row]] for rows in (totals.sure, totals.suspect))
    if suspect and options.totals is None:
        raise RefusalError(
            VALUE,
            f"The row at {y_strip.describe(start + min(suspect))} looks like a total; "
            'add the option "totals=skip" to leave it out, or "totals=keep" to fit it.',
            remedy="totals=skip",
        )
    return tuple(sorted({*sure, *suspect}))
