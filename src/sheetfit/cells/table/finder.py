"""Finding the table in a whole sheet or file, where nobody has selected y and x."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import compress, count, dropwhile

from sheetfit.cells.errors import UNCALCULATED
from sheetfit.cells.grid.layouts import grid_strip
from sheetfit.cells.grid.packed_grid import PackedGrid
from sheetfit.cells.grid.ranges import Cell, is_blank
from sheetfit.cells.table.header import locate_header
from sheetfit.cells.text.kinds import is_label, is_value, looks_like_date, name_of

# The header and the kinds of column are judged from this many rows.
SAMPLE_ROWS = 500
_NUMBERS_ROWS = re.compile(r"(?i)order|row|index|obs|record|no\.?|number|ref|account|invoice")
_IDENTIFIER = re.compile(
    r"(?i:(?:^|[\W_])(?:id|uuid|postcode|sku)|\w.* (?:#|no\.?)"
    r"|^(?:#|zip(?: ?code)?|row ?(?:number|names?)|unnamed: 0))$|^[A-Z]ID$|[a-z]I[Dd]$"
)


@dataclass(frozen=True)
class Table:
    """Where a table lies in a grid. Positions count from 0."""

    header: int | None
    first_row: int
    # A column that has no header has an empty name.
    names: tuple[str, ...]
    numeric: tuple[int, ...]
    text_dates: frozenset[int]
    # These numeric columns only number the rows.
    row_counts: frozenset[int]

    @property
    def top(self) -> int:
        return self.first_row if self.header is None else self.header

    def candidates(self, dates: Collection[int]) -> list[int]:
        """The columns to fit when none are named, with any dates first, where x belongs.

        While two others remain, an unheaded column is taken for row numbers, and dates for labels.
        Identifiers are never among them, but a count of the rows may be the only x.
        """
        numeric = [index for index in self.numeric if not names_identifiers(self.names[index])]
        headed = [i for i in numeric if self.names[i] and i not in self.row_counts]
        columns = headed if len(headed) >= 2 else numeric
        dated = [index for index in columns if index in dates or index in self.text_dates]
        undated = [index for index in columns if index not in dated]
        return undated if len(undated) >= 2 else dated + undated


def find_table(columns: Sequence[Sequence[Cell]], told_header: bool | None = None) -> Table:
    """Look through columns of equal length, which may have titles above and margins around."""
    numeric = tuple(index for index, column in enumerate(columns) if _is_numeric(column))
    rows = zip(*(columns[index] for index in numeric), strict=True)
    is_data = (sum(map(_is_value, row)) >= min(2, len(row)) for row in rows)
    first_row = next(compress(count(), is_data), 0)
    header = None
    if numeric and told_header is not False:
        strips = [grid_strip(PackedGrid.of_column(columns[index])) for index in numeric]
        header = locate_header(strips)
    if header is None and told_header:
        header = first_row
    names = tuple(name_of(None if header is None else column[header]) for column in columns)
    first_row = first_row if header is None else header + 1
    text_dates = frozenset(
        index
        for index in numeric
        if 2 * sum(map(looks_like_date, columns[index][first_row:]))
        > sum(map(_is_value, columns[index][first_row:]))
    )
    row_counts = frozenset(
        index for index in numeric if numbers_rows(names[index], columns[index][first_row:])
    )
    return Table(header, first_row, names, numeric, text_dates, row_counts)


def names_identifiers(name: str) -> bool:
    return bool(_IDENTIFIER.search(name))


def numbers_rows(name: str, cells: Sequence[Cell]) -> bool:
    """A driver may run 1, 2, 3 too, so the header must say so, and no number may come twice."""
    if not _NUMBERS_ROWS.fullmatch(name):
        return False
    texts = [name_of(cell) for cell in cells if _is_value(cell)]
    return len(set(texts)) == len(texts) and all(map(str.isdigit, texts))


def _is_value(cell: Cell) -> bool:
    return is_value(cell) or cell == UNCALCULATED


def _is_numeric(column: Sequence[Cell]) -> bool:
    """Numbers in disguise count, so that such a column is refused rather than passed over."""
    from_first_value = dropwhile(lambda cell: not _is_value(cell), column)
    filled = [cell for cell in from_first_value if not is_blank(cell)]
    values = sum(map(_is_value, filled))
    return values >= 2 and values >= sum(map(is_label, filled))
