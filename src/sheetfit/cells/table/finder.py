"""Finding the table in a whole sheet or file, where nobody has selected y and x."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sheetfit.cells.errors import UNCALCULATED
from sheetfit.cells.grid.ranges import Cell, is_blank
from sheetfit.cells.text.kinds import is_label, is_value, looks_like_date, name_of

# The header and the kinds of column are judged from this many rows.
SAMPLE_ROWS = 500
# A row of these under the header is not the header.
_UNIT = re.compile(r"\s*(\(.*\)|\[.*\]|in \w+|USD|EUR|GBP|[km]?[$€£%][km]?)\s*")


@dataclass(frozen=True)
class Table:
    """Positions count from 0 within the grid."""

    header: int | None
    first_row: int
    # Empty where a column has no header.
    names: tuple[str, ...]
    numeric: tuple[int, ...]
    text_dates: frozenset[int]

    @property
    def top(self) -> int:
        return self.first_row if self.header is None else self.header

    def candidates(self, dates: Collection[int]) -> list[int]:
        """The columns to fit when none are named, with any dates first, where x belongs.

        While two others remain, an unheaded column is taken for row numbers, and dates for labels.
        """
        headed = [index for index in self.numeric if self.names[index]]
        columns = headed if len(headed) >= 2 else list(self.numeric)
        dated = [index for index in columns if index in dates or index in self.text_dates]
        undated = [index for index in columns if index not in dated]
        return undated if len(undated) >= 2 else dated + undated


def find_table(columns: Sequence[Sequence[Cell]], told_header: bool | None = None) -> Table:
    """Look through columns of equal length, which may have titles above and margins around."""
    numeric = tuple(index for index, column in enumerate(columns) if _is_numeric(column))
    rows = list(zip(*(columns[index] for index in numeric), strict=True))
    data_rows = [
        index for index, row in enumerate(rows) if sum(map(_is_value, row)) >= min(2, len(row))
    ]
    first_row = data_rows[0] if data_rows else 0
    header = None if told_header is False else _header_row(rows, data_rows)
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
    return Table(header, first_row, names, numeric, text_dates)


def _is_value(cell: Cell) -> bool:
    return is_value(cell) or cell == UNCALCULATED


def _is_numeric(column: Sequence[Cell]) -> bool:
    """Numbers in disguise count, so that such a column is refused rather than passed over."""
    first = next((index for index, cell in enumerate(column) if _is_value(cell)), None)
    if first is None:
        return False
    filled = [cell for cell in column[first:] if not is_blank(cell)]
    values = sum(map(_is_value, filled))
    return values >= 2 and values >= sum(map(is_label, filled))


def _header_row(rows: Sequence[Sequence[Cell]], data_rows: Sequence[int]) -> int | None:
    """The last row with the most names. A line or two of a title block may hold numbers."""
    first_row = data_rows[0] if data_rows else 0
    limit = data_rows[2] if len(data_rows) > 2 else first_row
    best, most = None, 0
    for index, row in enumerate(rows[:limit]):
        labels = len({cell for cell in row if is_label(cell) and not _UNIT.fullmatch(str(cell))})
        if labels > max(most, 1) or (labels == max(most, 1) and index <= first_row):
            best, most = index, labels
    return best
