"""Cells as they cross from a spreadsheet. The other side is SheetFitCells.bas, or Calc's bridge."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any

import numpy as np

from sheetfit.cells.errors import ERROR_NUMBERS, NA, NUM, VALUE, CellError
from sheetfit.cells.grid.packing import PackedRange, packed
from sheetfit.cells.grid.ranges import Area, Cell, Grid, Place, Range
from sheetfit.cells.table.rows import Value
from sheetfit.formulas.catalog import Result, as_rows

# Always lists: xlwings takes a tuple for several results, and passes on only the first.
type Reply = list[list[float | int | str]]

# A call that shows whether an install works, and its answer.
TEST_CALL: tuple[str, list[Any]] = ("LR_SLOPE", [[[(2.0, 4.0, 7.0)]], [[(1.0, 2.0, 3.0)]]])
TEST_SLOPE = 2.5

# An error cell arrives as the HRESULT 0x800A0000 + its number, in a signed 32-bit int.
_HRESULT_BASE = 0x800A0000 - 2**32
_ERRORS = range(2000, 2100)
_CODES = {number: code for code, number in ERROR_NUMBERS.items()}
# VBA's reference lists no other errors that a function may return.
_RETURNABLE = frozenset({"#NULL!", "#DIV/0!", VALUE, "#REF!", "#NAME?", NUM, NA})


def unpack_range(areas: Sequence[Sequence[Any]]) -> Range:
    return _range(areas, unpack_grid)


def unpack_argument(areas: Sequence[Sequence[Any]], argument: str) -> PackedRange:
    """Looks through the cells for errors only where a number is as low as their codes."""
    cells = packed(_range(areas, _rows), argument)
    lowest = min(np.fmin.reduce(area.grid.numbers, None, initial=0.0) for area in cells.areas)
    return cells if lowest > _HRESULT_BASE + _ERRORS.stop else packed(unpack_range(areas), argument)


def unpack_grid(values: Any) -> Grid:
    rows = _rows(values)
    if int not in set(map(type, chain.from_iterable(rows))):
        return rows
    return [[_from_int(cell) if type(cell) is int else cell for cell in row] for row in rows]


def _range(areas: Sequence[Sequence[Any]], as_grid: Callable[[Any], Grid]) -> Range:
    if len(areas[0]) == 1:
        rows = as_grid(areas[0][0])
        return Range([Area(rows, len(rows), len(rows[0]))])
    return Range([_area(as_grid, *area) for area in areas], date1904=bool(areas[0][7]))


def _area(as_grid: Callable[[Any], Grid], values: Any, *facts: Any) -> Area:
    """The last fact, the formulas, may be left out."""
    height, width, row, column, sheet, book, _, formats, *rest = facts
    rows, place = as_grid(values), Place(row, column, sheet, book)
    formulas = _formulas(rest[0], rows, place) if rest and rest[0] else {}
    return Area(rows, height, width, place, formats or (), formulas)


def _formulas(
    blocks: Sequence[Sequence[Any]], rows: Grid, place: Place
) -> dict[tuple[int, int], str]:
    """A block is a row, a column and the cells from there as typed, constants among them."""
    return {
        (row, column): text
        for top, left, texts in blocks
        for row, line in enumerate(_rows(texts), top)
        for column, text in enumerate(line, left)
        if isinstance(text, str)
        and text.startswith("=")
        # Text may start with = too, but is then its own value.
        and text != rows[row - place.row][column - place.column]
    }


def _rows(values: Any) -> Grid:
    rows = values if isinstance(values, tuple) else (values,)
    return rows if isinstance(rows[0], tuple) else (rows,)


def _from_int(cell: int) -> Cell:
    """A cell's number is always a float, but a macro may pass a Long."""
    number = cell - _HRESULT_BASE
    return CellError(_CODES.get(number, VALUE)) if number in _ERRORS else float(cell)


def pack_result(result: Result) -> Reply:
    rows = as_rows(result)
    return [[cell if type(cell) is float else _pack_cell(cell) for cell in row] for row in rows]


def _pack_cell(cell: Value) -> float | int | str:
    if isinstance(cell, CellError):
        return ERROR_NUMBERS[cell.code if cell.code in _RETURNABLE else VALUE]
    return cell if isinstance(cell, str) else float(cell)
