"""What a command puts out: its report's file, and what it prints."""

import json
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.core.text import printable
from sheetfit.hosts.files.sheets import Sheet
from sheetfit.reports.document import Document
from sheetfit.reports.render.formats import FORMATS
from sheetfit.reports.render.text import as_text
from sheetfit.reports.saving import save_for_user


def report_path(sources: Sequence[Path], named: Path | None, command: str) -> Path:
    """Only a file that the user named may be replaced, and never an input."""
    if named is None:
        suffixes = ("" if number == 1 else f"-{number}" for number in count(1))
        paths = (Path(f"{sources[0].stem}-{command}{suffix}.xlsx") for suffix in suffixes)
        return next(path for path in paths if not path.exists())
    if named.exists() and any(source.exists() and named.samefile(source) for source in sources):
        raise RefusalError(VALUE, "The report would replace the input; give -o another name.")
    if named.suffix.lower() not in FORMATS:
        raise RefusalError(
            VALUE,
            "The report is a workbook or a web page; give -o a name that ends in .xlsx or .html.",
        )
    if not named.parent.is_dir():
        raise RefusalError(VALUE, f"There is no folder at {named.parent}; create it first.")
    return named


def write_report(path: Path, document: Document, file: Path, sheet: Sheet) -> None:
    source = f"Source: {file.name}, sheet {sheet.name}" if sheet.name else f"Source: {file.name}"
    content = FORMATS[path.suffix.lower()](replace(document, source=source))
    save_for_user(path, content, "close it, or use another -o")


def printout(document: Document, path: Path) -> str:
    return f"{as_text(document)}\n\nReport: {printable(str(path))}"


def json_printout(result: dict[str, object], notes: Sequence[str], path: Path) -> str:
    return json.dumps(result | {"notes": notes, "report": str(path)}, indent=2)
