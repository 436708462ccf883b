"""The kinds of file that a report can be saved as, by the ending of its name."""

from collections.abc import Callable

from sheetfit.reports.document import Document
from sheetfit.reports.render.html import as_html


def _workbook(document: Document) -> bytes:
    # XlsxWriter is slow to load, and the page needs it only for a download.
    from sheetfit.reports.render.xlsx import as_xlsx

    return as_xlsx(document)


FORMATS: dict[str, Callable[[Document], bytes]] = {
    ".xlsx": _workbook,
    ".html": lambda document: as_html(document).encode(errors="replace"),
}
