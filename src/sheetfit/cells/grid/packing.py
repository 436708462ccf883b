"""An argument's cells, copied once. Equal copies give equal results, so they can key a cache."""

from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple, TypeAlias

from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.cells.grid.packed_grid import RAGGED, PackedGrid
from sheetfit.cells.grid.ranges import (
    MAX_CELLS,
    UNKNOWN_SPELLING,
    Argument,
    Grid,
    Place,
    Range,
    Spelling,
    as_grid,
    not_a_rectangle,
)


class PackedArea(NamedTuple):
    """As `Area`. Its lanes are its columns, or its rows where the data runs across."""

    grid: PackedGrid
    height: int
    width: int
    place: Place | None
    number_formats: tuple[str, ...]

    def start(self, across: bool) -> int:
        if self.place is None:
            return 1
        return self.place.column if across else self.place.row

    def length(self, across: bool) -> int:
        return self.width if across else self.height

    def lanes(self, across: bool) -> int:
        return self.height if across else self.width


class PackedRange(NamedTuple):
    areas: tuple[PackedArea, ...]
    date1904: bool
    spelling: Spelling


Cells: TypeAlias = PackedRange | Argument
_HEIGHT, _WIDTH = attrgetter("height"), attrgetter("width")


def packed(value: Cells, argument: str) -> PackedRange:
    if isinstance(value, PackedRange):
        return value
    if not isinstance(value, Range):
        if not (rows := as_grid(value))[0]:
            raise not_a_rectangle(argument)
        _require_within_limit(len(rows) * len(rows[0]), argument)
        area = PackedArea(_grid(rows, argument), len(rows), len(rows[0]), None, ())
        return PackedRange((area,), False, UNKNOWN_SPELLING)
    _require_within_limit(
        sum(len(a.rows) * len(a.rows[0]) for a in value.areas if a.rows), argument
    )
    areas = [
        PackedArea(_grid(a.rows, argument), a.height, a.width, a.place, tuple(a.number_formats))
        for a in value.areas
    ]
    return PackedRange(tuple(areas), value.date1904, value.spelling)


def _grid(rows: Grid, argument: str) -> PackedGrid:
    try:
        return PackedGrid(rows)
    except RAGGED:
        raise not_a_rectangle(argument) from None


def _require_within_limit(count: int, argument: str) -> None:
    if count > MAX_CELLS:
        raise RefusalError(VALUE, f"{argument} has {count:,} cells; select at most {MAX_CELLS:,}.")


def total_length(areas: Sequence[PackedArea], across: bool) -> int:
    return sum(map(_WIDTH if across else _HEIGHT, areas))
