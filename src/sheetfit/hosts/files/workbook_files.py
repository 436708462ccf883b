"""Workbooks: .xlsx, .xlsm, .xlsb, .xls and .ods."""

import io
import struct
import warnings
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from datetime import date, datetime, time, timedelta
from itertools import islice
from typing import Any, NamedTuple

import olefile
import openpyxl
import python_calamine as calamine

from sheetfit.cells.errors import UNCALCULATED, VALUE, CellError, RefusalError
from sheetfit.cells.grid.ranges import Cell, Spelling
from sheetfit.cells.table.finder import SAMPLE_ROWS
from sheetfit.cells.text.kinds import looks_numeric
from sheetfit.core.names import find_name
from sheetfit.core.text import quoted
from sheetfit.core.time.calendar import EPOCH
from sheetfit.hosts.files.sheet_xml import SheetFormulas, SheetXml
from sheetfit.hosts.files.sheets import require_within_limits
from sheetfit.hosts.files.xls_results import placeholders

_FORMAT_ROWS = 20
# openpyxl spells the built-in short dates month first, but Excel follows the reader's computer.
_SHORT_DATES = {"mm-dd-yy": "d mmm yyyy", "m/d/yy h:mm": "d mmm yyyy h:mm"}
_ENCRYPTION_MARKS = ("EncryptedPackage".encode("utf-16-le"), b"encryption-data")
_DAMAGE = (zipfile.BadZipFile, zlib.error, KeyError, EOFError, OSError, struct.error)


class SeveralSheetsError(RefusalError):
    def __init__(self, names: Sequence[str]) -> None:
        found = ", ".join(map(quoted, names))
        super().__init__(VALUE, f"Several sheets hold numbers ({found}); choose one with --sheet.")
        self.names = names


class _Loaded(NamedTuple):
    sheet: calamine.CalamineSheet
    # By row and column, these errors replace stored values that are no real results.
    corrections: Mapping[tuple[int, int], CellError]
    formulas: SheetFormulas


class WorkbookSheet:
    spelling = Spelling()

    def __init__(self, content: bytes, file_name: str, wanted: str | None) -> None:
        self._content, self._xml = content, None
        try:
            if content.startswith(b"PK"):
                self._xml = SheetXml(zipfile.ZipFile(io.BytesIO(content)), file_name)
            with calamine.CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
                sheet, corrections, self._formulas = self._choose(book, wanted)
                height, width = (last + 1 for last in sheet.end or (-1, -1))
                height = max([height, *(row + 1 for row, _ in corrections)])
                width = max([width, *(column + 1 for _, column in corrections)])
                require_within_limits(file_name, height, width)
                rows: list[list[Any]]
                rows = sheet.to_python(False, preserve_errors=True, empty_as_none=True)
        except (calamine.CalamineError, *_DAMAGE) as error:
            raise _unreadable(file_name, content, error) from None
        if corrections:
            rows = [row + [None] * (width - len(row)) for row in rows + [[]] * (height - len(rows))]
            for (row, column), cell in corrections.items():
                rows[row][column] = cell
        self.name, self._rows, self.height, self.width = sheet.name, rows, height, width

    def column(self, index: int, rows: slice) -> list[Cell]:
        return [_cell(row[index]) for row in self._rows[rows]]

    def formulas(self, index: int) -> Mapping[int, str]:
        return self._formulas.column(index)

    def number_formats(self, row: int) -> Sequence[str]:
        """calamine reads values fast but has no formats, so openpyxl reads a few rows for them."""
        top = zip(*self._rows[row : row + _FORMAT_ROWS], strict=True)
        formats = ["yyyy-mm-dd" if any(isinstance(c, date) for c in cells) else "" for cells in top]
        if self._xml is None or not self._xml.is_open_xml:
            return formats
        # Formats are only for show, and openpyxl fails on styles that Excel itself takes.
        with warnings.catch_warnings(action="ignore"), suppress(Exception):
            book = openpyxl.load_workbook(io.BytesIO(self._content), read_only=True, data_only=True)
            with closing(book):
                rows = book[self.name].iter_rows(row + 1, row + _FORMAT_ROWS, 1, self.width)
                for cells in reversed(list(rows)):
                    for index, cell in enumerate(cells):
                        if cell.value is not None and not isinstance(cell.value, str):
                            formats[index] = cell.number_format
        return [_SHORT_DATES.get(code, code) for code in formats]

    def require_aligned(self, table: range) -> None:
        """A workbook's cells carry their own addresses, so they can't slide."""

    def _choose(self, book: calamine.CalamineWorkbook, wanted: str | None) -> _Loaded:
        in_xls = placeholders(self._content) if self._content.startswith(olefile.MAGIC) else []
        by_name = dict(zip(book.sheet_names, in_xls, strict=False))

        def load(name: str) -> _Loaded:
            corrections, formulas = by_name.get(name, {}), SheetFormulas()
            if self._xml is not None:
                uncalculated, formulas = self._xml.inspect(name)
                corrections = dict.fromkeys(uncalculated, UNCALCULATED)
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            return _Loaded(sheet, corrections, formulas)

        sheets = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
        names = [sheet.name for sheet in sheets]
        if wanted is not None:
            return load(names[find_name(wanted, names, "sheet")])
        visible = (load(s.name) for s in sheets if s.visible == calamine.SheetVisibleEnum.Visible)
        tables = [t for t in visible if len(t.corrections) > 2 or _holds_numbers(t.sheet)]
        if len(tables) == 1:
            return tables[0]
        if not tables:
            raise RefusalError(
                VALUE, "No visible sheet holds a table of numbers; check the file, or unhide one."
            )
        raise SeveralSheetsError([table.sheet.name for table in tables])


def _unreadable(name: str, content: bytes, error: Exception) -> RefusalError:
    if isinstance(error, calamine.PasswordError) or any(m in content for m in _ENCRYPTION_MARKS):
        return RefusalError(VALUE, f"{name} is encrypted; save a copy with no password.")
    return RefusalError(
        VALUE,
        f"{name} is damaged, or not a workbook ({error}); if it opens in Excel, save it again.",
    )


def _holds_numbers(sheet: calamine.CalamineSheet) -> bool:
    rows = sheet.to_python(nrows=SAMPLE_ROWS)
    filled = (r for r in rows if any(not isinstance(c, str) or looks_numeric(c) for c in r))
    return len(list(islice(filled, 2))) == 2


def _cell(value: object) -> Cell:
    if value is None or isinstance(value, float | int | str | CellError):
        return value
    if isinstance(value, date | time | timedelta):
        return _serial(value)
    assert isinstance(value, calamine.CellError)
    return CellError(value.value)


def _serial(moment: date | time | timedelta) -> float:
    """Count days as Excel does in its 1900 date system."""
    if isinstance(moment, time):
        moment = datetime.combine(date.min, moment) - datetime.min
    elif isinstance(moment, date):
        day = moment if isinstance(moment, datetime) else datetime.combine(moment, time())
        moment = day - datetime.combine(EPOCH, time())
    return moment / timedelta(days=1)
