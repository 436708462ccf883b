"""The tables in the files that the user gave, whichever way they run."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePath
from typing import NamedTuple, override

from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.cells.grid.packing import PackedRange, packed
from sheetfit.cells.grid.ranges import Area, Cell, Place, Range, column_letters, is_number
from sheetfit.cells.options.specs import TableReading
from sheetfit.cells.table.finder import SAMPLE_ROWS
from sheetfit.cells.text.number_text import parse_number
from sheetfit.core.errors import FitError
from sheetfit.core.names import name_key
from sheetfit.core.text import one_line
from sheetfit.hosts.dialogue.proposal import Scene
from sheetfit.hosts.dialogue.selection import Layout, layout_of
from sheetfit.hosts.files.columns import Columns, columns_of
from sheetfit.hosts.files.opening import every_sheet
from sheetfit.hosts.files.sheets import Sheet
from sheetfit.hosts.files.tables import Cells, Section, find_sections
from sheetfit.hosts.page.outcomes import likeliest_outcome

# A browser gives a page far less memory than the command line has.
MAX_FILE_BYTES = 50_000_000
_NOWHERE = Place(0, 0)


class Upload(NamedTuple):
    # The script gives each file a number that it never uses again.
    id: int
    name: str
    size: int


class _KeptLayout(Layout):
    """The page makes its proposals again at each change, and finding these took most of that."""

    @cached_property
    def _lanes_found(self) -> tuple[int | None, list[int]]:
        # An order's number, such as #1001, looks numeric but is no amount.
        measures = [
            lane
            for lane in super().measures()
            if self.is_dates(lane) or any(map(is_number, self.body(lane)))
        ]
        return super().time_lane(), measures

    @override
    def time_lane(self) -> int | None:
        return self._lanes_found[0]

    @override
    def measures(self) -> list[int]:
        return list(self._lanes_found[1])


@dataclass(eq=False)
class Table:
    """A lane is a column or, where the table runs across, a row."""

    key: str
    upload: Upload
    # It tells this table from the user's others.
    label: str
    cells: Cells
    section: Section
    layout: Layout
    # Exactly one of these two is given, unless the table runs across.
    columns: Columns | None = None
    refusal: FitError | None = None

    @property
    def sheet(self) -> Sheet:
        return self.cells.sheet

    @cached_property
    def names(self) -> list[str]:
        def unnamed(lane: int) -> str:
            return f"Row {lane + 1}" if self.layout.across else f"Column {column_letters(lane + 1)}"

        names = map(one_line, self.layout.table.names)
        return [name or unnamed(lane) for lane, name in enumerate(names)]

    def scene(self, taken: Sequence[int] = ()) -> Scene:
        return Scene(self.layout, self._cursor, True, taken)

    @cached_property
    def _cursor(self) -> Place:
        """The ribbon takes y from the cursor. Here that rests on the likeliest outcome."""
        lane = likeliest_outcome(Scene(self.layout, _NOWHERE, True))
        return _NOWHERE if lane is None else self.layout.lanes[lane].area.place or _NOWHERE

    def ranges(self, groups: Sequence[Sequence[int]], options: TableReading) -> list[PackedRange]:
        if self.refusal:
            raise self.refusal
        if self.columns:
            return replace(self.columns, options=options, is_long=bool(options.per)).ranges(*groups)
        areas = (list(map(self._row, group)) for group in groups)
        return [packed(Range(each, False, self.sheet.spelling), self.label) for each in areas]

    def _row(self, lane: int) -> Area:
        left = self.layout.table.top
        row = self.cells.rows(lane, lane + 1)[0][left:]
        return Area([row], 1, len(row), Place(lane + 1, left + 1, self.sheet.name))


# The names of earlier files' sheets, or None for a file that is alone.
type _Taken = frozenset[str] | None


class Shelf:
    """Keeps each file's tables for as long as the page has that file."""

    def __init__(self, read: Callable[[Upload], bytes]) -> None:
        self._read = read
        self._tables: dict[tuple[Upload, TableReading, _Taken], list[Table]] = {}

    def tables_in(self, uploads: Sequence[Upload], options: TableReading) -> list[Table]:
        self._tables = {key: found for key, found in self._tables.items() if key[0] in uploads}
        # Only these options bear on where the tables are.
        options = TableReading(header=options.header, decimal=options.decimal)
        tables: list[Table] = []
        for upload in uploads:
            taken = frozenset(name_key(t.sheet.name) for t in tables) if len(uploads) > 1 else None
            if (key := (upload, options, taken)) not in self._tables:
                found = list(self._open(*key))
                self._tables = {k: v for k, v in self._tables.items() if k[0] != upload}
                self._tables[key] = found
            tables += self._tables[key]
        return tables

    def _open(self, upload: Upload, options: TableReading, taken: _Taken) -> Iterator[Table]:
        if upload.size > MAX_FILE_BYTES:
            raise RefusalError(
                VALUE,
                f"{upload.name} is over {MAX_FILE_BYTES // 1_000_000} MB, which is the limit in a "
                "browser; save just the columns that you need, or use the command line.",
            )
        sheets = every_sheet(self._read(upload), upload.name, options)
        for number, sheet in enumerate(sheets):
            label = f"{upload.name}, sheet {sheet.name}" if sheet.name else upload.name
            # This name goes into addresses, and names a channel or an asset. So it must tell the
            # files apart, which Sheet1 doesn't.
            if taken is not None:
                name = PurePath(upload.name).stem if len(sheets) == 1 else sheet.name
                sheet.name = f"{name} ({upload.name})" if name_key(name) in taken else name
            yield from _tables_on(Cells(sheet), f"{upload.id}.{number}", upload, label, options)


def _tables_on(
    cells: Cells, key: str, upload: Upload, label: str, options: TableReading
) -> Iterator[Table]:
    sheet, sections = cells.sheet, find_sections(cells, options.header, False)
    if sheet.width > sheet.height and (whole := _layout(cells, range(sheet.height), ())).across:
        yield Table(key, upload, label, cells, Section(range(sheet.height), whole.table), whole)
        return
    for section in sections:
        columns, refusal = None, None
        try:
            if not section.table.numeric:
                raise RefusalError(
                    VALUE,
                    f"{label} has no column of numbers; give a table with a row for each case.",
                )
            columns = columns_of(cells, section, options, False)
        except FitError as error:
            refusal = error
        layout = _layout(cells, section.rows, columns.formats if columns else (), section)
        row = section.body.start + 1
        own = label if len(sections) == 1 else f"{label}, from row {row}"
        yield Table(
            f"{key}.{section.rows.start}", upload, own, cells, section, layout, columns, refusal
        )


def _layout(
    cells: Cells, rows: range, formats: Sequence[str], down: Section | None = None
) -> Layout:
    """`down` is the table, where it is known to run down the sheet."""
    sample = list(cells.rows(rows.start, min(rows.start + SAMPLE_ROWS, rows.stop)))
    width = cells.sheet.width
    if down:
        # A selection that is wider than it is long might be taken to run across.
        sample += [[None] * width] * (width - len(sample))
    layout = layout_of(Range([Area(sample, len(rows), width, Place(rows.start + 1, 1), formats)]))
    table = down.table if down else layout.table
    lanes = [
        replace(lane, cells=list(map(_as_number, lane.cells)))
        if index in table.numeric and index not in table.text_dates
        else lane
        for index, lane in enumerate(layout.lanes)
    ]
    return _KeptLayout(lanes, table, layout.across)


def _as_number(cell: Cell) -> Cell:
    """The proposals compare sums of numbers, where a text file has such as $1,200.

    Either reading of that will do for a proposal. The analysis reads the cell itself.
    """
    readings = parse_number(cell) if isinstance(cell, str) else None
    return next((each for each in (readings or ())[:2] if isinstance(each, float)), cell)
