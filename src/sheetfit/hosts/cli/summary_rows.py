"""Rows that a file labels as totals or statistics, which the numbers alone may not show."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import compress

import numpy as np

from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.cells.grid.ranges import Cell, is_blank
from sheetfit.cells.grid.strips import Strip
from sheetfit.cells.table.finder import Table
from sheetfit.cells.table.period_headers import stands_apart
from sheetfit.cells.table.summaries.coincidence import is_near
from sheetfit.cells.text.kinds import is_bare_total, is_label, is_total_label, may_be_total
from sheetfit.core.arrays import Floats, Indexes, Mask
from sheetfit.core.text import quoted
from sheetfit.hosts.cli.sheets import Sheet

_STATISTIC = re.compile(
    r"((\w+ly|overall) )?(sum|average|avg|mean|median|min|max|(min|max)imum|count"
    r"|st(d|andard)?\.? ?dev(iation)?)\.?( (per|of) .+)?:?",
    re.IGNORECASE,
)
_FOOTER_ROWS, _LABEL_COLUMNS, _ROWS_SET_APART = 30, 5, 5


def labelled_rows(
    sheet: Sheet, table: Table, dates: Collection[int], fitted: Mapping[int, list[Cell]]
) -> dict[int, str]:
    """From the first few columns of labels or dates, and the foot of all the others.

    `fitted` has the columns that have been read already, from the table's top.
    """
    headed = [index for index in range(sheet.width) if table.names[index] or index in table.numeric]
    labelling = [index for index in headed if index not in table.numeric or index in dates]
    whole = {*headed[:1], *labelling[:_LABEL_COLUMNS], 0}
    # Beyond a gap stands another table, whose totals are its own.
    gap = next(
        (i for i in range(max(fitted, default=0), sheet.width) if i not in headed), sheet.width - 1
    )
    found: dict[int, str] = {}
    for index in range(gap + 1):
        start = max(table.first_row, 0 if index in whole else sheet.height - _FOOTER_ROWS)
        is_read = index in fitted
        cells = (
            fitted[index][start - table.top :]
            if is_read
            else sheet.column(index, slice(start, None))
        )
        counts = Counter([cell for cell in cells if type(cell) is str])
        labels = {
            label
            for label, count in counts.items()
            # "Average" on several rows is a rating, and "Total" on every row a segment.
            if (may_be_total(label) and count < max(2, 0.7 * len(cells)))
            or (count == 1 and _is_statistic(label))
        }
        if [index] == headed[:1] and index in labelling:
            strays = cells[-_FOOTER_ROWS:] if index in dates else _set_apart(cells)
            labels |= {str(cell) for cell in strays if is_label(cell) and counts[str(cell)] == 1}
        if labels:
            found |= {row: str(cell) for row, cell in enumerate(cells, start) if cell in labels}
    return dict(sorted(found.items()))


def _set_apart(cells: Sequence[Cell]) -> Sequence[Cell]:
    """The few cells, if any, that the column's first blank cuts off from the many above."""
    blank = next((row for row, cell in enumerate(cells) if row and is_blank(cell)), len(cells))
    below = [cell for cell in cells[blank:] if not is_blank(cell)]
    return below if len(below) <= min(_ROWS_SET_APART, blank // 4) else []


def summaries_among(
    labels: dict[int, str], strips: Sequence[Strip], top: int, told_to_skip: bool
) -> list[int]:
    """Refuse a label that might be data's own, as "Colgate Total" is, or a rating of "Average"."""
    columns = np.nan_to_num([strip.numbers for strip in strips], posinf=0.0)
    rows = np.array(list(labels)) - top
    own, is_data = columns[:, rows], np.count_nonzero(columns, axis=0) > 0
    columns[:, rows], is_data[rows] = 0.0, False
    running = np.pad(columns.cumsum(axis=1), ((0, 0), (1, 0)))
    between = np.diff(running[:, np.r_[0, rows, columns.shape[1]]])
    adds_up = np.any(
        [is_near(own, s) for s in (between[:, :-1], between[:, 1:], running[:, -1:])], axis=(0, 1)
    )
    is_below_data = rows > np.flatnonzero(is_data).max(initial=-1)
    # "Total Gym" amid the data is a name, unless rows with labels of its kind add up.
    is_loose = np.array([may_be_total(t) and not is_total_label(t) for t in labels.values()])
    is_name = is_loose & ~is_below_data & ~(is_loose & adds_up).any()
    # A row that is only out of place is data, unless its numbers are unlike the rest.
    is_stray = np.array([not (may_be_total(t) or _is_statistic(t)) for t in labels.values()])
    if not any(_has_odd_value(strip.numbers, rows[is_stray], is_data) for strip in strips):
        is_name |= is_stray
    has_values = np.count_nonzero(own, axis=0) > 0
    for (row, label), is_sum, is_footer, matters in zip(
        labels.items(), adds_up, is_below_data, has_values & ~is_name, strict=True
    ):
        is_plain = is_bare_total(label) or _is_statistic(label)
        is_clear = (is_sum and may_be_total(label)) or (is_footer and is_plain)
        if matters and not (is_clear or told_to_skip):
            raise RefusalError(
                VALUE,
                f'Row {row + 1} is labelled {quoted(label)}; add --options "totals=skip" to leave '
                'out such rows, or "totals=keep" if they are data.',
            )
    return list(compress(labels, (~is_name).tolist()))


def _is_statistic(label: str) -> bool:
    return bool(_STATISTIC.fullmatch(label.strip()))


def _has_odd_value(column: Floats, rows: Indexes, is_data: Mask) -> bool:
    rest = column[is_data & np.isfinite(column)]
    return len(rest) > 0 and any(stands_apart(value, rest) for value in column[rows].tolist())
