"""An argument's cells, copied once. Equal copies give equal results, so they can key a cache."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple, Protocol

from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.cells.grid.aggregates import Aggregate, find_aggregates
from sheetfit.cells.grid.packed_grid import RAGGED, PackedGrid
from sheetfit.cells.grid.ranges import (
    MAX_CELLS,
    UNKNOWN_SPELLING,
    Area,
    Argument,
    Grid,
    Place,
    Range,
    Spelling,
    as_grid,
    not_a_rectangle,
)


class RowNames(Protocol):
    def __getitem__(self, row: int, /) -> str: ...


class PackedArea(NamedTuple):
    """A packed `Area`. Its lanes are its columns, or its rows where the data runs across."""

    grid: PackedGrid
    height: int
    width: int
    place: Place | None
    number_formats: tuple[str, ...]
    aggregates: tuple[Aggregate, ...] = ()
    # Messages use these names for rows that were computed, and so have no address.
    row_names: RowNames = ()
    # This is True where the first row is known to be a header.
    has_header: bool | None = None
    # A column that is known to hold categories has their order here, if they have one.
    levels: tuple[Hashable, ...] | None = None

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
    # These are the table's other columns, where the host knows them. They may label a total.
    labels: tuple[PackedArea, ...] | None = None


type Cells = PackedRange | Argument


def packed(value: Cells, argument: str) -> PackedRange:
    if isinstance(value, PackedRange):
        return value
    if not isinstance(value, Range):
        if not (rows := as_grid(value))[0]:
            raise not_a_rectangle(argument)
        _require_within_limit(len(rows) * len(rows[0]), argument)
        area = PackedArea(_grid(rows, argument), len(rows), len(rows[0]), None, ())
        return PackedRange((area,), False, UNKNOWN_SPELLING)
    count = sum(len(area.rows) * len(area.rows[0]) for area in value.areas if area.rows)
    _require_within_limit(count, argument)
    areas = tuple(_area(area, argument) for area in value.areas)
    return PackedRange(areas, value.date1904, value.spelling)


def _area(area: Area, argument: str) -> PackedArea:
    aggregates = find_aggregates(area.formulas, area.place) if area.formulas and area.place else ()
    grid, formats = _grid(area.rows, argument), tuple(area.number_formats)
    return PackedArea(grid, area.height, area.width, area.place, formats, aggregates)


def _grid(rows: Grid, argument: str) -> PackedGrid:
    try:
        return PackedGrid(rows)
    except RAGGED:
        raise not_a_rectangle(argument) from None


def _require_within_limit(count: int, argument: str) -> None:
    if count > MAX_CELLS:
        raise RefusalError(VALUE, f"{argument} has {count:,} cells; select at most {MAX_CELLS:,}.")


def total_length(areas: Sequence[PackedArea], across: bool) -> int:
    return sum(area.length(across) for area in areas)
