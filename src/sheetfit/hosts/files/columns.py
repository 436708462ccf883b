"""The table in a file, and its columns as the ranges that a user would have selected."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.cells.grid.aggregates import find_aggregates
from sheetfit.cells.grid.layouts import grid_strip
from sheetfit.cells.grid.packed_grid import PackedGrid
from sheetfit.cells.grid.packing import PackedArea, PackedRange
from sheetfit.cells.grid.ranges import Place, column_letters
from sheetfit.cells.options.specs import TableReading
from sheetfit.cells.table.finder import SAMPLE_ROWS, Table
from sheetfit.cells.table.header import require_no_later_header
from sheetfit.cells.table.repeats.keyed_rows import NAMES_A_ROW
from sheetfit.cells.text.summary_labels import labels_among
from sheetfit.core.names import find_name
from sheetfit.core.text import listed, quoted
from sheetfit.hosts.files.sheets import Sheet
from sheetfit.hosts.files.tables import Cells, Section, choose_table
from sheetfit.reports.quantities import Quantity

# The first few columns of words are searched whole for labels, and the others at their ends.
_LABEL_COLUMNS, _END_ROWS = 5, 30


@dataclass(frozen=True)
class Columns:
    cells: Cells
    section: Section
    formats: Sequence[str]
    options: TableReading
    # A long table has many rows for each date, which its columns of words tell apart.
    is_long: bool

    @property
    def sheet(self) -> Sheet:
        return self.cells.sheet

    @property
    def table(self) -> Table:
        return self.section.table

    @cached_property
    def names(self) -> list[str]:
        """A column with no header goes by its letter."""
        return [name or column_letters(index + 1) for index, name in enumerate(self.table.names)]

    @property
    def dates(self) -> set[int]:
        formatted = {index for index, code in enumerate(self.formats) if Quantity("", code).is_date}
        return formatted | self.table.text_dates

    @property
    def titles(self) -> list[str]:
        """List the lines above the header."""
        rows = self.cells.rows(self.section.rows.start, self.section.body.start)
        return [" ".join(str(cell) for cell in row if cell is not None) for row in rows]

    def find(self, *groups: Sequence[str]) -> list[list[int]]:
        if self.table.header is None and any(n[:1].isdigit() for names in groups for n in names):
            raise RefusalError(
                VALUE, 'To use a first row of numbers as names, add --options "header=true".'
            )
        found = [list(map(self._position, names)) for names in groups]
        if len(set().union(*found)) < sum(map(len, found)):
            raise RefusalError(VALUE, "A column is named twice; name each only once.")
        return found

    def ranges(self, *groups: Sequence[int]) -> list[PackedRange]:
        """Make a range for each group of columns. The first has the table's labels beside it."""
        labels = tuple(map(self._area, self._label_columns(set().union(*groups))))
        ranges = [
            PackedRange(tuple(map(self._area_with_formulas, group)), False, self.sheet.spelling)
            for group in groups
        ]
        ranges[0] = ranges[0]._replace(labels=labels)
        return [self.options.spelt(cells) for cells in ranges]

    def ranges_named(self, *groups: Sequence[str]) -> list[PackedRange]:
        return self.ranges(*self.find(*groups))

    def _area(self, index: int) -> PackedArea:
        body = self.section.body
        place = Place(body.start + 1, index + 1, self.sheet.name)
        formats = tuple(self.formats[index : index + 1])
        return PackedArea(self.cells.grid(index, body), len(body), 1, place, formats)

    def _area_with_formulas(self, index: int) -> PackedArea:
        area, body = self._area(index), self.section.body
        texts = self.sheet.formulas(index)
        formulas = {(row + 1, index + 1): text for row, text in texts.items() if row in body}
        assert area.place is not None
        return area._replace(aggregates=find_aggregates(formulas, area.place))

    def _label_columns(self, taken: Collection[int]) -> list[int]:
        """Choose the other columns that may label a row as a total, or tell it from a repeat."""
        table, body, width = self.table, self.section.body, self.sheet.width
        headed = [index for index in range(width) if table.names[index] or index in table.numeric]
        worded = [index for index in headed if index not in table.numeric or index in self.dates]
        whole = {*headed[:1], *worded[:_LABEL_COLUMNS]}
        if self.is_long:
            # An order's number tells it from another of the same amount.
            whole |= {*worded, *(i for i in headed if NAMES_A_ROW.fullmatch(table.names[i]))}
        # Beyond a gap stands another table, whose totals are its own.
        gap = next((i for i in range(max(taken), width) if i not in headed), width - 1)

        def has_label(index: int) -> bool:
            parts = [body] if index == 0 else [body[1:_END_ROWS], body[-_END_ROWS:]]
            columns = (self.sheet.column(index, slice(part.start, part.stop)) for part in parts)
            return any(map(labels_among, columns))

        return [i for i in range(gap + 1) if i not in taken and (i in whole or has_label(i))]

    def _position(self, name: str) -> int:
        letters = {column_letters(index + 1): index for index in range(self.sheet.width)}
        twins = [letter for letter, i in letters.items() if self.names[i] == name]
        if len(twins) > 1:
            raise RefusalError(
                VALUE, f"Columns {listed(twins)} are each named {quoted(name)}; give one's letter."
            )
        return find_name(name, self.names, "column", letters if name.isupper() else None)


def find_columns(
    sheet: Sheet,
    options: TableReading,
    number: int | None = None,
    names: Sequence[str | None] = (),
    is_long: bool = False,
) -> Columns:
    """Find the file's table; among several, it is the one with that `number` or those `names`."""
    cells = Cells(sheet)
    section = choose_table(cells, options.header, number, list(filter(None, names)), is_long)
    return columns_of(cells, section, options, is_long)


def columns_of(cells: Cells, section: Section, options: TableReading, is_long: bool) -> Columns:
    """Refuse a table that has no numbers, or whose header or rows are out of place."""
    sheet, table, body = cells.sheet, section.table, section.body
    if not table.numeric and is_long:
        raise RefusalError(VALUE, "No rows of dates and amounts were found; check the file.")
    if not table.numeric:
        raise too_few_columns(table)
    if options.header is None:
        sample = cells.columns(body.start, min(body.start + SAMPLE_ROWS, body.stop))
        strips = [
            grid_strip(PackedGrid.of_column(sample[i]), place=Place(body.start + 1, i + 1))
            for i in table.numeric
        ]
        require_no_later_header(strips, None if table.header is None else 0)
    sheet.require_aligned(body)
    formats = sheet.number_formats(section.rows.start + table.first_row)
    return Columns(cells, section, formats, options, is_long)


def too_few_columns(table: Table) -> RefusalError:
    return RefusalError(
        VALUE,
        f"A fit needs two columns of numbers, but the file has {len(table.numeric)}; "
        "check that the data runs down the columns, or name a column of words with --x.",
    )
