"""A grid's cells as one array of numbers and lists of the rest, at a speed for a full sheet."""

import struct
from collections.abc import Iterable, Sequence
from itertools import chain, compress
from operator import length_hint
from typing import Any

import numpy as np

from sheetfit.cells.grid.ranges import Cell, Grid
from sheetfit.core.arrays import Floats
from sheetfit.core.deadline import check_deadline

_PLAIN_NUMBERS = {float, int, np.float64, np.int64}
# A chunk is small enough to stay in the processor's cache.
_CHUNK_ROWS = 512
# A single column is cheaper to convert, so its chunks are longer.
_CHUNK_CELLS = 4096
# A short text costs at most this much, with what is kept of it once it has been read.
_BYTES_PER_ODD_CELL = 250
_ODD = struct.pack("d", np.inf)
RAGGED = (TypeError, ValueError, struct.error)


class PackedGrid:
    """A copy of a grid, which equals another only if every cell is the same.

    In `numbers`, NaN stands for an empty cell, and infinity for an odd cell: one that holds text,
    TRUE, FALSE or an error. `odd` lists those. Both run by column, or by row if the grid is wide.
    """

    def __init__(self, rows: Grid) -> None:
        """Raises one of `RAGGED` unless the rows are a rectangle. numpy's warnings must be off."""
        self.height, self.width = len(rows), len(rows[0]) if rows else 0
        self.is_wide = self.width > max(self.height, 32)
        lane_count = self.height if self.is_wide else self.width
        self.odd: list[list[Cell]] = [[] for _ in range(lane_count)]
        self.numbers = _convert(rows, self.odd) if self.is_wide else _by_column(rows, self.odd)
        self.numbers.setflags(write=False)

    @classmethod
    def of_column(cls, cells: Sequence[Cell]) -> PackedGrid:
        """Pack a flat list as one column, without first making a row of each cell."""
        grid = cls([cells[:1]] if cells else [])
        step = _CHUNK_CELLS
        rest = (_convert([cells[n : n + step]], grid.odd) for n in range(1, len(cells), step))
        grid.height, grid.numbers = len(cells), np.hstack([grid.numbers, *rest])
        grid.numbers.setflags(write=False)
        return grid

    def __hash__(self) -> int:
        return hash(np.bitwise_xor.reduce(self.numbers.view(np.int64), None))

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, PackedGrid)
            and (self.height, self.width) == (other.height, other.width)
            and not np.count_nonzero(self.numbers.view(np.int64) != other.numbers.view(np.int64))
            and self.odd == other.odd
        )

    @property
    def byte_count(self) -> int:
        text = 4 * sum(map(length_hint, chain.from_iterable(self.odd)))
        return self.numbers.nbytes + sum(map(len, self.odd)) * _BYTES_PER_ODD_CELL + text

    def lanes(self, across: bool) -> Iterable[tuple[Floats, list[Cell]]]:
        """The numbers and the odd cells of each column, or of each row if the data runs across."""
        if across == self.is_wide:
            return zip(self.numbers, self.odd, strict=False)
        lanes = self.numbers.T.copy()
        odd: list[list[Cell]] = [[] for _ in lanes]
        owners = np.isinf(self.numbers).nonzero()[1].tolist()
        for lane, cell in zip(owners, chain.from_iterable(self.odd), strict=True):
            odd[lane].append(cell)
        return zip(lanes, odd, strict=False)


def _by_column(rows: Grid, odd: list[list[Cell]]) -> Floats:
    numbers, top = np.empty((len(odd), len(rows))), 0
    # A header would send the whole of its chunk the slow way.
    if odd and set(map(type, rows[0])) == {str}:
        numbers[:, 0], top = np.inf, 1
        for cells, name in zip(odd, rows[0], strict=True):
            cells.append(name)
    is_column = len(odd) == 1
    step = _CHUNK_CELLS if is_column else _CHUNK_ROWS
    for start in range(top, len(rows) if odd else 0, step):
        chunk = rows[start : start + step]
        lanes: Grid = [[cell for (cell,) in chunk]] if is_column else [*zip(*chunk, strict=True)]
        numbers[:, start : start + step] = _convert(lanes, odd)
    return numbers


def _convert(lanes: Grid, odd: list[list[Cell]]) -> Floats:
    """Convert each lane's cells to numbers, and add its odd cells to its list in `odd`."""
    check_deadline()
    length, pieces, words = len(lanes[0]), bytearray(), set()
    doubles = struct.Struct(f"{length}d").pack
    for lane, cells in enumerate(lanes):
        if type(cells[0]) is str and len(cells) == length and set(map(type, cells)) == {str}:
            words.add(lane)
            pieces += _ODD * length
            continue
        try:
            pieces += doubles(*cells)
        except struct.error:
            pieces += doubles(*_marked(cells))
    numbers = np.frombuffer(pieces).reshape(len(odd), length)
    # struct takes TRUE and FALSE for 1 and 0. Only 0, ±1 and ±inf are the size of their squares.
    suspects = numbers * numbers == abs(numbers)
    if not np.count_nonzero(suspects):
        return numbers
    for lane in np.flatnonzero(suspects.any(axis=1)).tolist():
        cells = lanes[lane]
        if lane in words:
            odd[lane] += cells
            continue
        if bool in set(map(type, cells)):
            numbers[lane] = _marked(cells)
        odd[lane] += compress(cells, np.isinf(numbers[lane]).tobytes())
    return numbers


def _marked(cells: Sequence[Cell]) -> list[Any]:
    nan, inf = np.nan, np.inf
    return [c if type(c) in _PLAIN_NUMBERS else nan if c is None else inf for c in cells]
