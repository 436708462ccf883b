"""Rows of x to predict for, and how a result lines up beside them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sheetfit.cells.errors import CellError
from sheetfit.cells.grid.strips import Strip
from sheetfit.cells.options.specs import TableReading
from sheetfit.cells.table.header import data_start
from sheetfit.cells.table.numbers import Numbers
from sheetfit.core.arrays import Floats

type Value = float | str | CellError
type Spill = list[list[Value]]

# In Excel, a single text longer than this turns a whole returned array into #VALUE!.
LONGEST_TEXT = 255


class Rows(NamedTuple):
    """Rows of x, which run from below the header to the last row that holds anything."""

    x: Floats
    header: int | None
    strips: Sequence[Strip]
    # A result lines up with this strip.
    guide: Strip
    weights: Floats | None = None

    @property
    def start(self) -> int:
        return data_start(self.header)

    @property
    def blank_rows_below(self) -> int:
        """How many more rows a result needs in order to be as long as its input."""
        return 0 if self.guide.is_open_ended else self.guide.length - self.start - len(self.x)


def extent(strips: Sequence[Strip]) -> int:
    """The number of rows up to the last that holds anything."""
    end = 0
    for strip in strips:
        if len(strip.plain) > end:
            end = max(end, next(strip.filled(backwards=True), -1) + 1)
    return end


def predictor_matrix(columns: Sequence[Numbers], options: TableReading) -> Floats:
    if options.blanks == "zero":
        return np.array([np.where(column.blanks, 0.0, column.values) for column in columns]).T
    return np.array([column.values for column in columns]).T


def lined_up(rows: Rows, headings: Sequence[str], cells: Spill, no_row: CellError) -> Spill:
    """Lay a result out to line up beside its input, turned as that is."""

    def spare(count: int) -> Spill:
        return [[no_row] * len(headings) for _ in range(count)]

    if rows.header is not None:
        cells[:0] = [*spare(rows.header), list(headings)]
    cells = cells + spare(rows.blank_rows_below) or spare(1)
    return list(map(list, zip(*cells, strict=True))) if rows.guide.across else cells
