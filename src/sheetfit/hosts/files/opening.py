"""Opening a file by what it holds, as ad platforms give the name .xls to text."""

from pathlib import Path

from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.cells.options.specs import TableReading
from sheetfit.hosts.files.sheets import Sheet

MAX_FILE_BYTES = 500_000_000
# The first bytes mark a zip, or else an .xls or an encrypted workbook.
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def open_sheet(path: Path, wanted: str | None, options: TableReading) -> Sheet:
    if not path.is_file():
        raise RefusalError(VALUE, f"There is no file at {path}; check its name and folder.")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise RefusalError(
            VALUE, f"{path.name} is over 500 MB; save just the columns that you need."
        )
    try:
        content = path.read_bytes()
    except PermissionError:
        raise RefusalError(
            VALUE, f"{path.name} is locked, or not yours to read; close it, or use a copy."
        ) from None
    return _sheet_in(content, path.name, wanted, options)


def every_sheet(content: bytes, name: str, options: TableReading) -> list[Sheet]:
    """A text file's one sheet, or those of a workbook that are visible and hold numbers."""
    if not (content.strip() and _is_workbook(content, name)):
        return [_sheet_in(content, name, None, options)]
    from sheetfit.hosts.files.workbook_files import SeveralSheetsError

    try:
        return [_sheet_in(content, name, None, options)]
    except SeveralSheetsError as several:
        return [_sheet_in(content, name, wanted, options) for wanted in several.names]


def _sheet_in(content: bytes, name: str, wanted: str | None, options: TableReading) -> Sheet:
    if not content.strip():
        raise RefusalError(VALUE, f"{name} is empty; save it again.")
    # Each reader is imported only when it is needed, as its libraries are slow to load.
    if _is_workbook(content, name):
        from sheetfit.hosts.files.workbook_files import WorkbookSheet

        return WorkbookSheet(content, name, wanted)
    if wanted is not None:
        raise RefusalError(VALUE, f"{name} is a text file and has no sheets; drop --sheet.")
    from sheetfit.hosts.files.text_files import TextSheet

    return TextSheet(content, name, options.decimal)


def _is_workbook(content: bytes, name: str) -> bool:
    endings = (".xlsx", ".xlsm", ".xlsb", ".ods")
    return content.startswith(_WORKBOOKS) or name.lower().endswith(endings)
