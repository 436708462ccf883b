"""The frame that reports share: a heading, a chart beside a panel, notes, and data at the side."""

import math
from collections.abc import Sequence
from typing import Any

from xlsxwriter.utility import xl_rowcol_to_cell

from sheetfit.core.arrays import Floats

# Explicit, because a sheet copied into a workbook takes that workbook's theme.
FONT = "Arial"
INK, MUTED, RULE = "#1F2937", "#5B6472", "#D9DEE5"
BLUE, ORANGE, RED = "#1F5FA8", "#C8570B", "#B42318"

LEFT, CHART_END, LABEL, VALUE, DATA = 1, 5, 7, 8, 11
STATUS_ROW, BODY_ROW, BODY_ROWS = 2, 4, 20
ROW_PIXELS = 22
COLUMN_PIXELS = (16, 220, 115, 115, 115, 115, 20, 210, 130, 16, 40)
CHART_SIZE = {"width": sum(COLUMN_PIXELS[LEFT : CHART_END + 1]), "height": BODY_ROWS * ROW_PIXELS}

HEADING = {"bold": True, "font_color": BLUE, "bottom": 2, "bottom_color": BLUE}
INPUT_FILL = "#FFF3C4"
RULED = {"bottom": 1, "bottom_color": RULE}
NOTE = {"font_size": 9, "font_color": MUTED, "text_wrap": True, "valign": "top"}


class Page:
    """Writes text only as text, so that a header such as "=1+1" stays what it is."""

    def __init__(self, book: Any, name: str) -> None:
        self.book, self.sheet = book, book.add_worksheet(name)
        self._styles: dict[frozenset[tuple[str, object]], Any] = {}
        self._panel_row, self._below_row = BODY_ROW, BODY_ROW + BODY_ROWS + 1
        self._data_column = DATA

    def style(self, **properties: object) -> Any:
        key = frozenset(properties.items())
        if key not in self._styles:
            base = {"font_name": FONT, "font_size": 10, "font_color": INK, "valign": "vcenter"}
            self._styles[key] = self.book.add_format(base | properties)
        return self._styles[key]

    def put(self, row: int, column: int, value: str | float, **style: object) -> None:
        if isinstance(value, str):
            self.sheet.write_string(row, column, value, self.style(**style))
        elif math.isfinite(value):
            self.sheet.write_number(row, column, value, self.style(**style))
        else:
            self.sheet.write_string(row, column, "n/a", self.style(**style, align="right"))

    def banner(self, row: int, text: str, pixels: int, **style: object) -> None:
        self.sheet.set_row_pixels(row, pixels)
        self.sheet.merge_range(row, LEFT, row, VALUE, "", self.style(**style))
        self.put(row, LEFT, text, **style)

    def heading(self, title: str, finding: str, source: str) -> None:
        """Lay out the frame, with these three lines at its top."""
        self.sheet.hide_gridlines(2)
        for column, pixels in enumerate(COLUMN_PIXELS):
            self.sheet.set_column_pixels(column, column, pixels)
        for row in range(BODY_ROW, BODY_ROW + BODY_ROWS):
            self.sheet.set_row_pixels(row, ROW_PIXELS)
        for spacer in (BODY_ROW - 1, BODY_ROW + BODY_ROWS):
            self.sheet.set_row_pixels(spacer, 8)
        self.banner(0, title, 44, bold=True, font_size=18, shrink=True)
        self.banner(1, finding, 8 + 20 * (len(finding) // 115 + 1), font_size=12, text_wrap=True)
        self.banner(STATUS_ROW, source, 20, font_size=9, font_color=MUTED)

    def place_chart(self, chart: Any, description: str) -> None:
        chart.set_size(CHART_SIZE)
        self.sheet.insert_chart(BODY_ROW, LEFT, chart, {"description": description})

    def panel_heading(self, text: str) -> None:
        self._panel_row += self._panel_row > BODY_ROW
        self.put(self._panel_row, LABEL, text, **HEADING)
        self.sheet.write_blank(self._panel_row, VALUE, None, self.style(**HEADING))
        self._panel_row += 1

    def panel_row(self, label: str, value: str | float, formula: str = "", **style: object) -> str:
        """Add a labelled figure, and give its address. With a formula, `value` is its result."""
        row, style = self._panel_row, RULED | style
        self._panel_row += 1
        self.put(row, LABEL, label, shrink=True, **RULED)
        if formula:
            self.sheet.write_formula(row, VALUE, formula, self.style(**style), value)
        else:
            self.put(row, VALUE, value, **style)
        return str(xl_rowcol_to_cell(row, VALUE, True, True))

    def panel_message(self, formula: str, text: str, warn_if: str) -> None:
        """Fill the rest of the panel with a message that turns red when `warn_if` holds."""
        row, style = self._panel_row, self.style(**NOTE)
        self.sheet.merge_range(row, LABEL, BODY_ROW + BODY_ROWS - 1, VALUE, "", style)
        self.sheet.write_formula(row, LABEL, formula, style, text)
        self.warn(row, LABEL, warn_if)

    def warn(self, row: int, column: int, condition: str) -> None:
        alarm = self.book.add_format({"font_color": RED, "bold": True})
        rule = {"type": "formula", "criteria": condition, "format": alarm}
        self.sheet.conditional_format(row, column, row, column, rule)

    def table_row(self, cells: Sequence[str | float], **style: object) -> int:
        """Add a row under the chart, and give its number."""
        self.sheet.set_row_pixels(self._below_row, ROW_PIXELS)
        for column, value in enumerate(cells, start=LEFT):
            aligned = {"align": "right"} if column > LEFT and isinstance(value, str) else {}
            self.put(self._below_row, column, value, shrink=True, **aligned, **style)
        self._below_row += 1
        return self._below_row - 1

    def finish(self, notes: Sequence[str]) -> None:
        for row, note in enumerate(notes, start=self._below_row):
            self.banner(row, note, 4 + 15 * (len(note) // 170 + 1), **NOTE)
        self.sheet.print_area(0, 0, self._below_row + len(notes) - 1, VALUE + 1)
        self.sheet.set_landscape()
        self.sheet.set_margins(0.5, 0.5, 0.5, 0.5)
        self.sheet.center_horizontally()
        self.sheet.fit_to_pages(1, 1)

    def data_column(self, heading: str, values: Floats, number_format: str) -> "DataColumn":
        """Add numbers for a chart or a formula, beside the printed page."""
        column = self.claim_columns(1)
        self.put(BODY_ROW, column, heading, align="right", shrink=True, **HEADING)
        style = self.style(num_format=number_format, font_color=MUTED)
        for row, value in enumerate(values.tolist(), start=BODY_ROW + 1):
            self.sheet.write_number(row, column, value, style)
        return DataColumn(self.sheet.name, column, len(values))

    def data_cell(self, row: int, column: int, text: str) -> list[object]:
        """Text for a chart to show, which XlsxWriter would otherwise try to read as a formula."""
        self.put(row, column, text, font_color=MUTED)
        return [self.sheet.name, row, column]

    def claim_columns(self, count: int) -> int:
        first = self._data_column
        self._data_column += count
        self.sheet.set_column_pixels(first, first + count - 1, 130)
        return first


class DataColumn:
    """References, in XlsxWriter's form, to a column of numbers and to its heading."""

    def __init__(self, sheet_name: str, column: int, length: int) -> None:
        self.heading = [sheet_name, BODY_ROW, column]
        self.values = [sheet_name, BODY_ROW + 1, column, BODY_ROW + length, column]
        self.first = str(xl_rowcol_to_cell(BODY_ROW + 1, column, True, True))
