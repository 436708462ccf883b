"""What a host hands over: cells, in one or more rectangles, and where they are."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import length_hint
from typing import Any, NamedTuple, TypeGuard

import numpy as np

from sheetfit.cells.errors import VALUE, CellError, RefusalError

SHEET_ROWS = 1_048_576
SHEET_COLUMNS = 16_384
MAX_CELLS = 30_000_000
_ROWS = (list, tuple)
_NUMBERS = (float, int, np.number)

type Cell = float | str | bool | CellError | None
type Grid = Sequence[Sequence[Cell]]


class Place(NamedTuple):
    """The top left cell of an area, counted from 1."""

    row: int
    column: int
    sheet: str = ""
    book: str = ""


@dataclass(frozen=True)
class Area:
    """A rectangle of `height` by `width` cells. `rows` may omit blanks at the bottom and right."""

    rows: Grid
    height: int
    width: int
    place: Place | None = None
    # Each column has one number format, where the host can give them.
    number_formats: Sequence[str] = ()
    # The formulas that the host could read are keyed by their row and column on the sheet.
    formulas: Mapping[tuple[int, int], str] = field(default_factory=dict)


class Spelling(NamedTuple):
    """What is known, from outside a column, of how it writes numbers and dates as text."""

    # These are the values of the options decimal and dates.
    decimal: str | None = None
    dates: str | None = None
    # A text file has a separator of fields, and its other columns may show a decimal mark.
    separator: str = ""
    file_decimal: str | None = None
    # Whether the file's numbers suggest one decimal mark and its separator the other.
    is_disputed: bool = False


UNKNOWN_SPELLING = Spelling()


@dataclass(frozen=True)
class Range:
    areas: Sequence[Area]
    date1904: bool = False
    spelling: Spelling = UNKNOWN_SPELLING


type Argument = Range | Grid | Sequence[Cell] | Cell


def as_range(value: Argument, argument: str) -> Range:
    if isinstance(value, Range):
        return value
    rows = as_grid(value)
    if not rows[0] or len(set(map(length_hint, rows))) > 1:
        raise not_a_rectangle(argument)
    return Range([Area(rows, len(rows), len(rows[0]))])


def as_grid(value: Grid | Sequence[Cell] | Cell) -> Grid:
    """A bare value is one cell, and a flat list is one row."""
    if isinstance(value, np.ndarray):
        value = value.tolist()
    rows: Any = value if isinstance(value, _ROWS) else [value]
    return rows if rows and isinstance(rows[0], _ROWS) else [rows]


def not_a_rectangle(argument: str) -> RefusalError:
    return RefusalError(VALUE, f"{argument} is not a rectangle of cells; select a range.")


def is_number(cell: object) -> TypeGuard[float]:
    return isinstance(cell, _NUMBERS) and not isinstance(cell, bool)


def is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def column_letters(column: int) -> str:
    rest, letter = divmod(column - 1, 26)
    return (column_letters(rest) if rest else "") + chr(ord("A") + letter)


def column_number(letters: str) -> int:
    return reduce(lambda number, letter: 26 * number + ord(letter) - ord("A") + 1, letters, 0)


def cell_address(place: Place) -> str:
    """An address to show in a message."""
    sheet = place.sheet if re.fullmatch(r"\w*", place.sheet) else f"'{place.sheet}'"
    cell = f"{column_letters(place.column)}{place.row}"
    return f"{sheet}!{cell}" if sheet else cell


def area_address(area: Area) -> str:
    """An absolute A1 address without the sheet, in the short form for whole columns and rows."""
    assert area.place is not None
    top, bottom = area.place.row, area.place.row + area.height - 1
    left = column_letters(area.place.column)
    right = column_letters(area.place.column + area.width - 1)
    if area.height == SHEET_ROWS:
        return f"${left}:${right}"
    if area.width == SHEET_COLUMNS:
        return f"${top}:${bottom}"
    return f"${left}${top}:${right}${bottom}"
