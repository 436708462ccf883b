"""Rows of x to predict for, and how a result lines up beside them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sheetfit.cells.grid.ranges import is_blank
from sheetfit.cells.grid.strips import Strip
from sheetfit.cells.options import Options
from sheetfit.cells.table.header import data_start
from sheetfit.cells.table.numbers import Numbers
from sheetfit.core.arrays import Floats


class Rows(NamedTuple):
    """`x` runs from below the header to the last row that holds anything."""

    x: Floats
    header: int | None
    strips: Sequence[Strip]
    # The strip that a result lines up with.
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
            is_full = not is_blank(strip.given(len(strip.plain) - 1))
            end = (
                len(strip.plain)
                if is_full
                else max(end, next(strip.filled(backwards=True), -1) + 1)
            )
    return end


def predictor_matrix(columns: Sequence[Numbers], options: Options) -> Floats:
    if options.blanks == "zero":
        return np.array([np.where(column.blanks, 0.0, column.values) for column in columns]).T
    return np.array([column.values for column in columns]).T
