"""Rows that the sheet's own formulas show to be summaries, whatever their values."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, groupby

import numpy as np

from sheetfit.cells.grid.aggregates import Aggregate
from sheetfit.cells.grid.strips import Strip
from sheetfit.core.arrays import Indexes, Mask
from sheetfit.core.deadline import check_deadline

# A run of this many similar formulas was filled down, as a counter or a moving average is.
_FILLED_DOWN = 3
# A total still counts if it misses a row or two that were added at its edge.
_MOST_OF_A_BLOCK = 0.8


def summarised_rows(strips: Sequence[Strip], start: int, stop: int) -> set[int]:
    """Find the rows, counted from `start`, whose formulas summarise other rows."""
    if not any(area.aggregates for strip in strips for area in strip.areas):
        return set()
    found = [list(_not_filled_down(strip.aggregates())) for strip in strips]
    has_number = np.zeros((len(strips), stop), dtype=bool)
    for mask, strip in zip(has_number, strips, strict=True):
        mask[start : len(strip.numbers)] = np.isfinite(strip.numbers[start:stop])
    counts = Counter(each.position for each in chain(*found) if start <= each.position < stop)
    is_data: Mask = np.logical_or.reduce(has_number)
    is_data[list(counts)] = False

    rows = set()
    for aggregates, numbers in zip(found, has_number, strict=True):
        edges = np.array([start - 1, *(each.position for each in aggregates), stop])
        for each in aggregates:
            check_deadline()
            if each.position not in counts:
                continue
            if each.span is None:
                is_summary = is_data[: each.position].any() and not is_data[each.position :].any()
            elif not each.is_typical_value:
                is_summary = True
            else:
                fills_row = counts[each.position] >= max(int(has_number[:, each.position].sum()), 2)
                ends_data = _ends_data(each, edges, is_data)
                covers_block = _covers_block(each, edges, numbers & is_data)
                # An average that fills a gap shows at most one of these signs.
                is_summary = sum((fills_row, ends_data, covers_block)) >= 2
            if is_summary:
                rows.add(each.position - start)
    return rows


def _not_filled_down(aggregates: Sequence[Aggregate]) -> Iterator[Aggregate]:
    runs = groupby(enumerate(aggregates), lambda a: (a[1].position - a[0], a[1].function))
    for _, numbered in runs:
        run = [each for _, each in numbered]
        # Each filled-down formula covers the cell beside it, unlike the totals in a footer.
        chained = [e for e in run if e.span and e.position in (e.span[0] - 1, e.span[1] + 1)]
        if len(chained) < _FILLED_DOWN:
            yield from run


def _ends_data(average: Aggregate, edges: Indexes, is_data: Mask) -> bool:
    """Whether no data follows on the side away from the cells that it takes in."""
    assert average.span is not None
    step = 1 if average.span[1] < average.position else -1
    beyond = average.position + step
    while beyond in edges[1:-1]:
        beyond += step
    return not (0 <= beyond < len(is_data) and is_data[beyond])


def _covers_block(average: Aggregate, edges: Indexes, has_value: Mask) -> bool:
    """Whether it reaches back to the last summary, and not just to its neighbours."""
    assert average.span is not None
    (low, high), position = average.span, average.position
    if high < position:
        block = has_value[edges[edges < max(low, edges[0] + 1)].max() + 1 : position]
    else:
        block = has_value[position : edges[edges > min(high, edges[-1] - 1)].min()]
    taken_in = has_value[max(low, 0) : max(high + 1, 0)]
    return bool(taken_in.sum() >= max(_MOST_OF_A_BLOCK * block.sum(), 2))
