"""Build the example workbooks and their CSV files: python -m workbook.build [FOLDER]"""

import csv
import io
import sys
from datetime import datetime
from pathlib import Path
from typing import Any

from sheetfit.cells.options import Options
from sheetfit.formulas import Area, Place, Range
from sheetfit.formulas.fitting import fit_cells
from sheetfit.reports.fit_report import add_fit_report, workbook_in_memory
from sheetfit.reports.page import HEADING, Page
from sheetfit.reports.source import Source, add_record
from workbook.examples import EXAMPLES, LAST_ROW, Example
from workbook.live_sheet import add_live_sheet


def build(folder: Path) -> None:
    (folder / "data").mkdir(parents=True, exist_ok=True)
    for example in EXAMPLES:
        with (folder / "data" / f"{example.name}.csv").open("w", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows([[example.origin], [], *example.table])
        content = io.BytesIO()
        with workbook_in_memory(content) as book:
            # A fixed date, so that building again changes no byte.
            book.set_properties({"title": example.origin, "created": datetime(2027, 1, 1)})
            _add_report(book, example)
            add_live_sheet(book, example)
            _add_data(book, example)
        (folder / f"{example.name}.xlsx").write_bytes(content.getvalue())


def _add_report(book: Any, example: Example) -> None:
    known_x, known_y = (
        Range([Area(example.column(index), LAST_ROW, 1, Place(1, index + 1, "Data"), [shown_as])])
        for index, shown_as in enumerate(example.formats)
    )
    fit = fit_cells(known_y, known_x, Options())
    page = add_fit_report(book, fit, new_x=example.new_x, remark=example.origin)
    for link in add_record(page, Source(known_y, known_x, options="", home=""), fit.data):
        cells = f"{link.cell}:{link.cell}"
        page.sheet.write_array_formula(cells, link.formula, page.style(align="left"), link.value)


def _add_data(book: Any, example: Example) -> None:
    page = Page(book, "Data")
    header, *rows = example.table
    for column, shown_as in enumerate(example.formats):
        page.sheet.set_column_pixels(column, column, 190, page.style(num_format=shown_as))
        page.put(0, column, header[column], align="right", **HEADING)
        for row, values in enumerate(rows, start=1):
            page.put(row, column, values[column], num_format=shown_as)
    page.put(0, 3, example.origin, italic=True)
    page.put(1, 3, f"Change these numbers, or add rows down to row {LAST_ROW}.", italic=True)
    page.sheet.freeze_panes(1, 0)


if __name__ == "__main__":
    build(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
