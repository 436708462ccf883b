"""The group that each row belongs to."""

from dataclasses import dataclass

import numpy as np

from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.cells.grid.ranges import is_number
from sheetfit.cells.table.frame import Frame
from sheetfit.cells.text.summary_labels import is_total_label
from sheetfit.core.arrays import Indexes, Mask


@dataclass(frozen=True, eq=False)
class Groups:
    # Sorted. Numbers stay numbers, so that a lookup finds them.
    labels: list[str | float]
    # For each row, its place among the labels, or −1.
    codes: Indexes
    # The places of those whose every row was left out as a total.
    only_totals: Indexes


def read_groups(data: Frame) -> Groups:
    column, start = data.group, data.rows.start
    assert column is not None
    assert column.categories is not None
    strip = column.strip
    has_group = ~np.isnan(column.values)
    if 2 * np.count_nonzero(is_lost := data.used & ~has_group) > np.count_nonzero(data.used):
        raise RefusalError(
            VALUE,
            f"groups is blank in most rows, as at {strip.describe(start + int(is_lost.argmax()))}; "
            "fill each group's name down its rows.",
        )
    codes, size = np.where(has_group, column.values, -1).astype(np.intp), len(column.categories)

    def by_group(rows: Mask | list[int] | slice) -> Indexes:
        return np.bincount(codes[rows] + 1, minlength=size + 1)[1:]

    counts, fitted = by_group(slice(None)), by_group(data.used)
    is_all_totals = by_group(list(data.totals)) == counts
    a_row = np.zeros(size + 1, dtype=np.intp)
    a_row[codes] = np.arange(len(codes))
    header = None if data.rows.header is None else strip.cell(data.rows.header)
    places, labels = np.full(size + 1, -1), list[str | float]()
    for code in np.flatnonzero(counts).tolist():
        # "East Total" is no group, nor is a header that is repeated further down.
        cell = strip.given(start + int(a_row[code]))
        is_total = fitted[code] < 2 and is_total_label(cell)
        if not (is_total or (cell == header and not fitted[code])):
            places[code] = len(labels)
            labels.append(float(cell) if is_number(cell) else column.categories[code])
    return Groups(labels, places[codes], places[:-1][is_all_totals & (places[:-1] >= 0)])
