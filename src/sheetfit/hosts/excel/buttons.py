"""The work behind Fit line and Refresh. Each reply starts with "ok" or "ask"."""

import io
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from sheetfit.cells.errors import RefusalError
from sheetfit.cells.options import read_options
from sheetfit.formulas.fitting import fit_cells
from sheetfit.hosts.excel.proposal import propose
from sheetfit.hosts.excel.wire import unpack_grid, unpack_range
from sheetfit.reports.fit_report import REPORT_OPTIONS, add_fit_report, workbook_in_memory
from sheetfit.reports.source import Source, add_record, read_record

_PREFIX = "sheetfit-report-"


def _propose(selection: Any, active_row: int, active_column: int) -> list[str]:
    return ["ok", *propose(unpack_range(selection), active_row, active_column)]


def _report(known_y: Any, known_x: Any, options_text: str, home: str) -> list[str]:
    source = Source(unpack_range(known_y), unpack_range(known_x), options_text, home)
    try:
        options = read_options(options_text, REPORT_OPTIONS, "Fit line")
    except RefusalError as refusal:
        return ["ask", refusal.reason, options_text]
    try:
        fit = fit_cells(source.known_y, source.known_x, options)
    except RefusalError as refusal:
        if not refusal.remedy:
            raise
        return ["ask", refusal.reason, ", ".join(filter(None, [options_text, refusal.remedy]))]

    content = io.BytesIO()
    with workbook_in_memory(content, source.known_y.date1904) as book:
        links = add_record(add_fit_report(book, fit), source, fit.data)
    with tempfile.NamedTemporaryFile(prefix=_PREFIX, suffix=".xlsx", delete=False) as file:
        file.write(content.getvalue())
    return ["ok", file.name, *(text for link in links for text in (link.cell, link.formula))]


def _discard(path: str) -> list[str]:
    """Delete a report file, which holds the user's data. No other file can be named."""
    (Path(tempfile.gettempdir()) / f"{_PREFIX}{Path(path).name.removeprefix(_PREFIX)}").unlink()
    return ["ok"]


def _record(formulas: Any) -> list[str]:
    record = read_record(unpack_grid(formulas))
    return ["ok", record.options, *(text for pair in record.references for text in pair)]


BUTTON_REQUESTS: dict[str, Callable[..., list[str]]] = {
    "propose": _propose,
    "report": _report,
    "discard": _discard,
    "record": _record,
}
