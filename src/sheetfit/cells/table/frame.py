"""A table as it was read: named columns with their roles, and the cells that they came from."""

import math
import re
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from sheetfit.cells.grid.layouts import strips_beside
from sheetfit.cells.grid.packing import Cells
from sheetfit.cells.grid.strips import Strip
from sheetfit.cells.table.dates import Dates
from sheetfit.cells.table.header import require_lined_up
from sheetfit.cells.table.rows import Rows
from sheetfit.core.arrays import Floats, Indexes, Mask
from sheetfit.core.names import name_key
from sheetfit.core.terms.sample import Predictor, Sample


class Column(NamedTuple):
    name: str
    strip: Strip
    values: Floats
    # Whether each cell was empty, whatever it then counted as.
    blanks: Mask
    # Where the cells are words, the values are positions among these.
    categories: tuple[str, ...] | None = None


class Frame(NamedTuple):
    """A table as it was read. Arrays have an entry for each row below the header, NaN for a gap."""

    outcome: Column
    # These three give the x columns' names, their values and cells, and which cells were empty.
    predictors: tuple[Predictor, ...]
    rows: Rows
    x_blanks: Sequence[Mask]
    # This has every column of known_x, even those that the options take out of the model.
    selected: tuple[Predictor, ...]
    used: Mask
    # Rows with nothing in them but a note are neither used nor counted as left out.
    empty: Mask
    weight: Column | None = None
    # This is set where the weights are one of the `selected` columns.
    weight_column: Predictor | None = None
    time: Dates | None = None
    group: Column | None = None
    labels: Sequence[Strip] = ()
    # These rows total or summarise others.
    totals: tuple[int, ...] = ()
    # These are the totals and the notes, whose cells may hold anything.
    passed_over: Sequence[int] = ()
    # A regression's rows may have these: when each was, what it is called, and its cluster.
    times: Floats | None = None
    names: Strip | None = None
    cluster: Column | None = None
    # These rows are whole, but are left out as they lack the earlier row for a lag or a change.
    too_early: Sequence[int] = ()

    @property
    def y(self) -> Floats:
        return self.outcome.values

    @property
    def y_name(self) -> str:
        return self.outcome.name

    @property
    def y_strip(self) -> Strip:
        return self.outcome.strip

    @property
    def weights(self) -> Floats | None:
        return None if self.weight is None else self.weight.values

    @property
    def date1904(self) -> bool:
        return self.y_strip.date1904

    @property
    def byte_count(self) -> int:
        """An upper bound on its memory, less the packed cells. A strip may copy those twice."""
        strips = (self.y_strip, *self.rows.strips, *([self.weight.strip] if self.weight else []))
        return 16 * sum(len(s.plain) for s in strips) + self.rows.x.nbytes + 20 * len(self.y)

    @property
    def left_out(self) -> Mask:
        return ~(self.used | self.empty)

    def summary_kind(self, rows: Sequence[int]) -> str:
        """Say what kind of summary some of `totals` are. Only a total exceeds all the data."""
        largest = abs(self.y[self.used]).max(initial=0.0)
        are_totals = not (abs(self.y[list(rows)]) <= largest).any()
        return "a total of other rows" if are_totals else "a total or a statistic of other rows"

    def strips_beside(self, cells: Cells, argument: str) -> list[Strip]:
        """The variables of another argument, which must line up with these rows."""
        strips = strips_beside(self.y_strip, cells, argument)
        require_lined_up(self.y_strip, strips, max(self.rows.start - 1, 0))
        return strips

    @property
    def every_row(self) -> Sample:
        own = None if self.cluster is None else np.nan_to_num(self.cluster.values).astype(np.intp)
        return Sample(
            self.y, self.rows.x, self.weights, self.y_name, self.predictors, self.times, own
        )

    def sample(self, chosen: Indexes | None = None) -> Sample:
        """The sample of the rows that are used, or of those chosen from them."""
        if chosen is None:
            chosen = self.used.nonzero()[0]
            if len(chosen) == len(self.y):
                return self.every_row
        return self.every_row.take(chosen)

    def option_name(self, column: int) -> str:
        """How an option can name that x: by its header or, if that is unclear, by its alias."""
        predictor = self.predictors[column].source or self.predictors[column]
        key = name_key(predictor.name)
        keys = [name_key(name) for name in (self.y_name, *(other.name for other in self.selected))]
        is_plain = re.fullmatch(r"[^=+;,*]{1,30}", predictor.name) and keys.count(key) == 1
        if is_plain and key not in ("x", "y", "both", "none"):
            return predictor.name
        return predictor.spare_alias if name_key(predictor.alias) in keys else predictor.alias

    def describe_used(self, row: int, column: int | None = None) -> str:
        """The address of a cell, where `row` counts only the rows that are used."""
        return self.describe_cell(int(np.flatnonzero(self.used)[row]), column)

    def describe_cell(self, row: int, column: int | None) -> str:
        """The address of that row's cell: in that column of x, or else in y."""
        strip = self.y_strip if column is None else self.rows.strips[column]
        return strip.describe(self.rows.start + row)

    def cause(self, row: int) -> tuple[Strip, int]:
        """The cell that keeps a row out of the fit, or else its y."""
        strip = self.y_strip
        if not math.isnan(self.y[row]):
            gaps = list(compress(self.rows.strips, np.isnan(self.rows.x[row])))
            if self.weight is not None and not self.weight.values[row] > 0:
                gaps.append(self.weight.strip)
            if self.cluster is not None and math.isnan(self.cluster.values[row]):
                gaps.append(self.cluster.strip)
            strip = gaps[0] if gaps else strip
        has_no_cells = self.y_strip.areas[0].place and not strip.areas[0].place
        return self.y_strip if has_no_cells else strip, self.rows.start + row

    def describe(self, row: int) -> str:
        strip, index = self.cause(row)
        return strip.describe(index)
