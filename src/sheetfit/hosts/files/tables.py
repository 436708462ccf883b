"""The tables that stand one below another in a file, and which of them to read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice

from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.cells.grid.layouts import grid_strip
from sheetfit.cells.grid.packed_grid import PackedGrid
from sheetfit.cells.grid.ranges import Cell, Grid, Place, cell_address, is_blank
from sheetfit.cells.table.breaks import Break, find_breaks
from sheetfit.cells.table.finder import SAMPLE_ROWS, Table, find_table
from sheetfit.cells.text.kinds import is_value
from sheetfit.core.names import find_name, name_key
from sheetfit.core.text import counted, listed, quoted
from sheetfit.hosts.files.sheets import Sheet

_MOST_TABLES, _GUIDE_ROWS = 100, 10


class Cells:
    """A sheet whose columns are each converted and packed at most once."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.grid = cache(self._grid)

    def _grid(self, index: int, rows: range) -> PackedGrid:
        return PackedGrid.of_column(self.sheet.column(index, slice(rows.start, rows.stop)))

    def columns(self, top: int, bottom: int) -> list[list[Cell]]:
        return [self.sheet.column(index, slice(top, bottom)) for index in range(self.sheet.width)]

    def rows(self, top: int, bottom: int) -> Grid:
        return list(zip(*self.columns(top, bottom), strict=True))


@dataclass(frozen=True)
class Section:
    """A table with any titles above it. Its positions count from the first of `rows`."""

    rows: range
    table: Table

    @property
    def body(self) -> range:
        """The body is the rows from the header down."""
        return self.rows[self.table.top :]


def find_sections(cells: Cells, header: bool | None, joins_alike: bool) -> list[Section]:
    return list(islice(_sections(cells, header, joins_alike), _MOST_TABLES))


def choose_table(
    cells: Cells, header: bool | None, number: int | None, names: Sequence[str], joins_alike: bool
) -> Section:
    """Choose a table by its number, or else the only one that has columns of those names."""
    sections = find_sections(cells, header, joins_alike)
    if number is not None:
        if not 1 <= number <= len(sections):
            count = counted(len(sections), "table")
            raise RefusalError(
                VALUE, f"There is no table {number}, as the file has {count}; change --table."
            )
        return sections[number - 1]
    if len(sections) == 1:
        return sections[0]
    wanted = set(map(name_key, names))
    fitting = [s for s in sections if wanted <= set(map(name_key, s.table.names))]
    if wanted and len(fitting) == 1:
        return fitting[0]
    every = list(dict.fromkeys(name for s in sections for name in s.table.names if name))
    for name in names:
        # A letter names a column in every table.
        if not (name.isupper() and len(name) <= 3):
            find_name(name, every, "column")
    numbered = [(n, s) for n, s in enumerate(sections, 1) if s in (fitting or sections)]
    second = numbered[1][1]
    first_name = next(filter(None, second.table.names), "")
    place = Place(second.body.start + 1, second.table.names.index(first_name) + 1, cells.sheet.name)
    choices = listed([f"{n} is at row {s.body.start + 1}" for n, s in numbered[:6]])
    raise RefusalError(
        VALUE,
        f"Another table seems to start at {cell_address(place)}, under {quoted(first_name)}; "
        f"choose one with --table, where {choices}.",
    )


def _sections(cells: Cells, told_header: bool | None, joins_alike: bool) -> Iterator[Section]:
    """`joins_alike` takes tables with the same header for parts of one, as pasted downloads are."""
    rows = range(cells.sheet.height)
    while True:
        section = _section(cells, rows, told_header)
        breaks = (b for b in _breaks(cells, section) if not (joins_alike and b.has_same_names))
        if (found := next(breaks, None)) is None:
            yield section
            return
        stop = section.body.start + found.stop
        yield _section(cells, range(rows.start, stop), told_header)
        rows = range(stop, rows.stop)


def _section(cells: Cells, rows: range, told_header: bool | None) -> Section:
    sample = cells.columns(rows.start, min(rows.start + SAMPLE_ROWS, rows.stop))
    table = find_table(sample, told_header)
    # A channel that starts late is blank throughout the sample, but is numeric all the same.
    below = slice(rows.start + SAMPLE_ROWS, rows.stop)
    late = [
        index
        for index, column in enumerate(sample)
        if table.names[index]
        and all(map(is_blank, column[table.first_row :]))
        and any(map(is_value, cells.sheet.column(index, below)))
    ]
    return Section(rows, replace(table, numeric=tuple(sorted([*table.numeric, *late]))))


def _breaks(cells: Cells, section: Section) -> Iterator[Break]:
    """Find where other tables start, in rows from the header, along the fullest numeric column."""
    table, body = section.table, section.body
    if not table.numeric:
        return iter(())
    first = section.rows.start + table.first_row
    sample = cells.columns(first, first + _GUIDE_ROWS)
    guide = max(
        reversed(table.numeric),
        key=lambda i: (sum(map(is_value, sample[i])), i not in table.text_dates),
    )

    def rows_in(top: int, bottom: int) -> Grid:
        return cells.rows(body.start + top, min(body.start + bottom, body.stop))

    titles = {cell for column in cells.columns(section.rows.start, body.start) for cell in column}
    strip = grid_strip(cells.grid(guide, body), cells.sheet.spelling)
    return find_breaks(strip, first - body.start, table.names, rows_in, titles)
