"""Gaps that are too many, or too odd, just to leave their rows out."""

from collections.abc import Sequence

import numpy as np

from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.cells.grid.strips import Strip
from sheetfit.cells.table.header import data_start, header_names
from sheetfit.cells.table.numbers import Numbers
from sheetfit.cells.text.kinds import is_label, is_word
from sheetfit.core.arrays import Mask
from sheetfit.core.text import quoted


def require_numbers(strip: Strip, column: Numbers, start: int) -> None:
    """A word among numbers is a gap, but a column of mostly words is not a column of numbers."""
    gaps = np.flatnonzero(np.isnan(column.values) & ~column.blanks) + start
    numbers = np.count_nonzero(~np.isnan(column.values))
    if len(gaps) <= numbers:
        return
    words = [index for index in gaps.tolist() if is_word(strip.cell(index))]
    labels = [index for index in words if is_label(strip.cell(index))]
    if len(labels) > numbers:
        raise RefusalError(
            VALUE,
            f"{strip.argument} has a column of words, such as {quoted(strip.cell(labels[0]))} "
            f"at {strip.describe(labels[0])}; it must hold numbers, and y comes before x.",
        )


def require_one_table(
    strips: Sequence[Strip], header: int | None, used: Mask, empty: Mask, text_in_y: Mask
) -> None:
    """Other headers near a blank row, or these in another order, begin another table."""
    if not text_in_y.any():
        return
    start, names = data_start(header), header_names(strips, header)
    # Rows between the same two used rows have the same number here.
    stretch = used.cumsum()
    is_break = np.isin(stretch, stretch[empty]) & (stretch > 0) & (stretch < used.sum())
    for row in np.flatnonzero(text_in_y & (stretch < used.sum())).tolist():
        if not (is_break[row] or strips[0].cell(start + row) in names):
            continue
        cells = [strip.cell(start + row) for strip in strips]
        is_header = all(map(is_label, cells)) and len(set(cells)) == len(cells)
        if is_header and header_names(strips, start + row) != names:
            raise RefusalError(
                VALUE,
                f"Another table seems to start at {strips[0].describe(start + row)}, under "
                f"{quoted(cells[0])}; select one table, or delete that row to join the two.",
            )


def require_few_blanks(
    strips: Sequence[Strip], xs: Sequence[Numbers], has_y: Mask, start: int
) -> None:
    """Blanks in most rows usually mean zero, as in a PivotTable, rather than unknown."""
    blanks = np.array([column.blanks for column in xs]) & has_y
    lost, total = np.count_nonzero(blanks.any(axis=0)), np.count_nonzero(has_y)
    if 2 * lost > total:
        worst = int(blanks.sum(axis=1).argmax())
        raise RefusalError(
            VALUE,
            f"{strips[0].argument.removeprefix('known_')} is blank in {lost} of {total} rows, "
            "as at "
            f"{strips[worst].describe(start + int(blanks[worst].argmax()))}; add the option "
            '"blanks=zero" to count blanks as 0, or "blanks=skip" to leave those rows out.',
            remedy="blanks=zero",
        )
