"""The data of many fits, and the Gram matrix of any of them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sheetfit.core.arrays import Floats, Indexes
from sheetfit.core.deadline import check_deadline
from sheetfit.core.many_fits.runs import BUDGET, Runs, Spans, by_size
from sheetfit.core.terms.design import Design
from sheetfit.core.terms.factors import Numeric
from sheetfit.core.terms.transforms.base import IDENTITY

_ANCHOR_ROWS = 5
_BLOCK_CELLS = BUDGET // 2


@dataclass(frozen=True, eq=False)
class Stack:
    """Columns run over the constant, each term, and y.

    Each fit centres them on an anchor, which is a point amid its own rows. That keeps the digits
    of price levels, and makes the fit independent of all other rows.
    """

    design: Design
    intercept: bool
    # Each term is a row here, and powers are not yet centred.
    terms: Floats
    # Each y has this place along `terms`; None means that they run side by side.
    x_rows: Indexes | None
    y: Floats
    root_weights: Floats | None

    @property
    def width(self) -> int:
        return len(self.terms) + 2

    def along_y(self, by_x_row: NDArray[Any]) -> NDArray[Any]:
        return by_x_row if self.x_rows is None else by_x_row[self.x_rows]

    def values(self, rows: Indexes) -> Floats:
        """Gather [1, x, y] at these rows. A row beyond either end repeats that end, as padding."""
        out = np.empty((self.width, *rows.shape))
        out[0] = 1.0
        x_rows = rows if self.x_rows is None else self.x_rows.take(rows, mode="clip")
        self.terms.take(x_rows, axis=1, mode="clip", out=out[1:-1])
        self.y.take(rows, mode="clip", out=out[-1])
        return out

    def anchors(self, cores: Spans) -> Floats:
        """Average a few rows of each core, in a way that is exact for a constant column."""
        count = min(int(cores.sizes.max()), _ANCHOR_ROWS)
        few = self.values(cores.starts + np.arange(count)[:, None] * cores.sizes // count)
        anchors: Floats = few[:, 0] + (few - few[:, :1]).sum(axis=1) / count
        return anchors

    def origin(self, anchors: Floats) -> Floats:
        """Give what is subtracted from each column; higher powers are centred already."""
        origin = anchors.copy() if self.intercept else np.zeros_like(anchors)
        origin[0] = 0.0
        for _, span in self._curves:
            origin[1:][span][1:] = 0.0
        return origin

    def sizes(self, anchors: Floats, lengths: Floats) -> Floats:
        """Give each column's length before centring, as it carries rounding errors of that size."""
        levels = abs(self.origin(anchors))
        if self.design.logs_y:
            levels[-1] += 1.0
        for factor in self.design.numeric:
            levels[1 + self.design.spans[factor.column].start] += factor.transform.rounding_size
        sizes: Floats = lengths + levels * lengths[0]
        for curve, span in self._curves:
            level = abs(anchors[1 + span.start]) + curve.transform.rounding_size
            sizes[1:][span][1:] += level * lengths[1:][span][:-1]
        return sizes

    def columns(self, rows: Indexes, anchors: Floats, stops: Indexes | None = None) -> Floats:
        """Build centred, weighted values by column, fit and row, with zeros from each stop on."""
        block = self.values(rows)
        for curve, span in self._curves:
            about = replace(curve, transform=IDENTITY, centre=anchors[1 + span.start, :, None])
            about.fill(block[1 + span.start], block[1:][span])
        block[1:] -= self.origin(anchors)[1:, :, None]
        if self.root_weights is not None:
            block *= self.root_weights.take(rows, mode="clip")
        if stops is not None:
            tail = slice(max(int((stops - rows[:, 0]).min()), 0), None)
            np.copyto(block[..., tail], 0.0, where=rows[:, tail] >= stops[:, None])
        return block

    def core_grams(self, cores: Spans, anchors: Floats, preconditioners: Floats | None) -> Floats:
        """Sum the Gram matrix of each run's core. The last axis runs over runs."""
        sizes, step = cores.sizes, _BLOCK_CELLS // self.width + 1
        total = np.zeros((len(sizes), self.width, self.width))
        for some in by_size(sizes, step):
            longest = int(sizes[some[0]])
            own = None if preconditioners is None else preconditioners[..., some]
            for first in range(0, longest, step):
                check_deadline()
                rows = cores.starts[some, None] + np.arange(first, min(first + step, longest))
                block = self.columns(rows, anchors[:, some], cores.stops[some])
                block = _preconditioned(block, own).transpose(1, 0, 2)
                total[some] += block @ block.transpose(0, 2, 1)
        return np.ascontiguousarray(total.transpose(1, 2, 0))

    def grams(
        self, runs: Runs, anchors: Floats, core: Floats, preconditioners: Floats | None
    ) -> Floats:
        """Add each member's other rows to its core's Gram matrix, in the upper triangle only."""
        if len(runs.members) == len(runs.cores.starts):
            return core
        grams = core.take(runs.run, axis=2)
        starts, stops = runs.cores.starts, runs.cores.stops
        for edges, direction, reaches in (
            (stops - 1, 1, runs.spans.stops - stops[runs.run]),
            (starts, -1, starts[runs.run] - runs.spans.starts),
        ):
            length = int(reaches.max()) + 1
            rows = edges[:, None] + direction * np.arange(length)
            block = _preconditioned(self.columns(rows, anchors), preconditioners)
            block[:, :, 0] = 0.0
            places = runs.run * length + reaches
            for column in range(self.width):
                sums = block[column] * block[column:]
                sums.cumsum(axis=2, out=sums)
                grams[column, column:] += sums.reshape(len(sums), -1).take(places, axis=1)
        return grams

    @cached_property
    def _curves(self) -> list[tuple[Numeric, slice]]:
        return [(curve, self.design.spans[curve.column]) for curve in self.design.curves]


def _preconditioned(block: Floats, preconditioners: Floats | None) -> Floats:
    if preconditioners is None:
        return block
    by_run = np.ascontiguousarray(preconditioners.transpose(2, 0, 1))
    sums: Floats = (by_run @ block.transpose(1, 0, 2)).transpose(1, 0, 2)
    return sums
