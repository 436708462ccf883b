"""Where a command's report goes, and writing it there."""

import io
from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.hosts.cli.sheets import Sheet
from sheetfit.hosts.saving import save_for_user
from sheetfit.reports.page import Page, workbook_in_memory


def report_path(sources: Sequence[Path], named: Path | None, command: str) -> Path:
    """Only a file that the user named may be replaced, and never an input."""
    if named is None:
        suffixes = ("" if number == 1 else f"-{number}" for number in count(1))
        paths = (Path(f"{sources[0].stem}-{command}{suffix}.xlsx") for suffix in suffixes)
        return next(path for path in paths if not path.exists())
    if named.exists() and any(source.exists() and named.samefile(source) for source in sources):
        raise RefusalError(VALUE, "The report would replace the input; give -o another name.")
    if named.suffix.lower() != ".xlsx":
        raise RefusalError(VALUE, "The report is a workbook; give -o a name that ends in .xlsx.")
    if not named.parent.is_dir():
        raise RefusalError(VALUE, f"There is no folder at {named.parent}; create it first.")
    return named


def source_line(path: Path, sheet: Sheet) -> str:
    return f"Source: {path.name}" + (f", sheet {sheet.name}" if sheet.name else "")


def write_report(path: Path, add_sheet: Callable[[Any], Page]) -> Page:
    content = io.BytesIO()
    with workbook_in_memory(content) as book:
        page = add_sheet(book)
    save_for_user(path, content.getvalue(), "close it, or use another -o")
    return page
