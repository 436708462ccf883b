"""The table in a file, and its columns as the ranges that a user would have selected."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.cells.grid.layouts import outcome_strip
from sheetfit.cells.grid.packed_grid import PackedGrid
from sheetfit.cells.grid.packing import PackedArea, PackedRange
from sheetfit.cells.grid.ranges import Cell, Place, column_letters, is_blank
from sheetfit.cells.options import Options, spelt
from sheetfit.cells.table.finder import SAMPLE_ROWS, Table, find_table
from sheetfit.cells.text.kinds import is_label, is_value, looks_like_date
from sheetfit.core.names import find_name
from sheetfit.core.text import listed, quoted
from sheetfit.hosts.cli.sheets import Sheet
from sheetfit.hosts.cli.summary_rows import labelled_rows, summaries_among
from sheetfit.reports.quantities import Quantity


@dataclass(frozen=True)
class Columns:
    sheet: Sheet
    table: Table
    formats: Sequence[str]
    options: Options

    @cached_property
    def names(self) -> list[str]:
        """A column with no header goes by its letter."""
        return [name or column_letters(index + 1) for index, name in enumerate(self.table.names)]

    @property
    def dates(self) -> set[int]:
        formatted = {index for index, code in enumerate(self.formats) if Quantity("", code).is_date}
        return formatted | self.table.text_dates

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
        """A range for each group of columns, all of one height, without any notes below."""
        sheet, top = self.sheet, self.table.top
        cells = {i: sheet.column(i, slice(top, None)) for group in groups for i in group}
        height, dates = sheet.height - top, self.dates
        while height > 2 and all(_is_note(c[height - 1], i in dates) for i, c in cells.items()):
            height -= 1

        def as_range(group: Sequence[int]) -> PackedRange:
            areas = [
                PackedArea(
                    PackedGrid.of_column(cells[i][:height]),
                    height,
                    1,
                    Place(top + 1, i + 1, sheet.name),
                    tuple(self.formats[i : i + 1]),
                )
                for i in group
            ]
            return spelt(PackedRange(tuple(areas), False, sheet.spelling), self.options)

        labels = (
            {} if self.options.totals == "keep" else labelled_rows(sheet, self.table, dates, cells)
        )
        labels = {
            row: label
            for row, label in labels.items()
            # A row of headers is for the cell rules to judge.
            if row < top + height and not all(is_label(c[row - top]) for c in cells.values())
        }
        if labels:
            strips = [outcome_strip(as_range([index]), "y") for index in cells]
            rows = summaries_among(labels, strips, top, self.options.totals == "skip")
            # The word leaves the row out, and has it counted so.
            for place, column in enumerate(cells.values()):
                for row in rows:
                    column[row - top] = None if place else "Total"
        return list(map(as_range, groups))

    def _position(self, name: str) -> int:
        letters = {column_letters(index + 1): index for index in range(self.sheet.width)}
        twins = [letter for letter, i in letters.items() if self.names[i] == name]
        if len(twins) > 1:
            raise RefusalError(
                VALUE, f"Columns {listed(twins)} are each named {quoted(name)}; give one's letter."
            )
        return find_name(name, self.names, "column", letters if name.isupper() else None)

    def ranges_named(self, *groups: Sequence[str]) -> list[PackedRange]:
        return self.ranges(*self.find(*groups))


def find_columns(sheet: Sheet, options: Options) -> Columns:
    sample = [sheet.column(index, slice(SAMPLE_ROWS)) for index in range(sheet.width)]
    table = _with_late_columns(sheet, find_table(sample, options.header), sample)
    if not table.numeric:
        raise too_few_columns(table)
    if options.header is None:
        _require_no_later_header(table, sample)
    sheet.require_aligned(table.top)
    return Columns(sheet, table, sheet.number_formats(table.first_row), options)


def too_few_columns(table: Table) -> RefusalError:
    return RefusalError(
        VALUE,
        f"A fit needs two columns of numbers, but the file has {len(table.numeric)}; "
        "check that the data runs down the columns, or name a column of words with --x.",
    )


def _require_no_later_header(table: Table, sample: Sequence[Sequence[Cell]]) -> None:
    """Several lines of numbers above the real header, as a statement has, would pass for data."""
    if sum(is_label(table.names[index]) for index in table.numeric) >= 2:
        return
    rows = zip(*(sample[index][table.first_row :] for index in table.numeric), strict=True)
    for number, row in enumerate(rows, start=table.first_row + 1):
        if len(set(row)) == len(row) > 1 and all(map(is_label, row)):
            raise RefusalError(
                VALUE,
                f"Row {number} looks like the header, but numbers stand above it; delete the rows "
                'above, or add --options "header=false" if they are data.',
            )


def _with_late_columns(sheet: Sheet, table: Table, sample: Sequence[Sequence[Cell]]) -> Table:
    """A channel that starts late is blank throughout the sample, but is numeric all the same."""
    late = [
        index
        for index, cells in enumerate(sample)
        if table.names[index]
        and all(map(is_blank, cells[table.first_row :]))
        and any(map(is_value, sheet.column(index, slice(SAMPLE_ROWS, None))))
    ]
    return replace(table, numeric=tuple(sorted([*table.numeric, *late])))


def _is_note(cell: Cell, is_among_dates: bool) -> bool:
    """As under a table: words, or the date of the export."""
    if not isinstance(cell, str):
        return cell is None
    return not is_value(cell) or (looks_like_date(cell) and not is_among_dates)
