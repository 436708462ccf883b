"""A report's sheet: a heading, rows down the page, notes, and data at the side."""

import io
import math
import textwrap
from collections.abc import Callable, Sequence
from typing import Any

import xlsxwriter

from sheetfit.reports.charts import BLUE, FAINT, GREEN, INK, MUTED, RED, RULE, Chart, Variable
from sheetfit.reports.document import Figure, Row, Tone
from sheetfit.reports.render.xlsx.charts import FONT, DataColumn, draw

WIDE_COLUMNS = (16, 240, *[115] * 7, 16, 40)
LEFT, RIGHT, DATA = 1, 8, 11
STATUS_ROW, BODY_ROW = 2, 4
ROW_PIXELS = 22
# As tall as a page may be and still print legibly on one sheet of paper.
PAGE_PIXELS = 1750
# A little more than Arial's mean width, in pixels for each point of its size.
_LETTER_WIDTH = 0.66

HEADING: dict[str, Any] = {"bold": True, "font_color": BLUE, "bottom": 2, "bottom_color": BLUE}
INPUT_FILL = "#FFF3C4"
RULED: dict[str, Any] = {"bottom": 1, "bottom_color": RULE}
TONES: dict[Tone, dict[str, Any]] = {
    "plain": {},
    "good": {"font_color": GREEN, "bold": True},
    "bad": {"font_color": RED, "bold": True},
    "muted": {"font_color": MUTED, "bold": True},
    "doubtful": {"font_color": FAINT},
}
NOTE = {"font_size": 9, "font_color": MUTED, "text_wrap": True, "valign": "top"}


class Page:
    """Writes text only as text, so that a header such as "=1+1" stays what it is."""

    def __init__(self, book: Any, name: str, column_pixels: Sequence[int] = ()) -> None:
        self.book, self.sheet = book, book.add_worksheet(name)
        self._styles: dict[frozenset[tuple[str, object]], Any] = {}
        self._column_pixels = column_pixels
        self._next_row, self._data_column = BODY_ROW, DATA
        self._pixels_down = 0
        self._placed: dict[Variable, DataColumn] = {}
        self._chart_rows: list[int] = []

    def style(self, **properties: object) -> Any:
        key = frozenset(properties.items())
        if key not in self._styles:
            base = {"font_name": FONT, "font_size": 10, "font_color": INK, "valign": "vcenter"}
            self._styles[key] = self.book.add_format(base | properties)
        return self._styles[key]

    def put(self, row: int, column: int, value: str | float, **style: object) -> None:
        if isinstance(value, str):
            self.put_verbatim(row, column, self.book.respell(value), **style)
        elif math.isfinite(value):
            self.sheet.write_number(row, column, value, self.style(**style))
        else:
            self.sheet.write_string(row, column, "n/a", self.style(**style | {"align": "right"}))

    def put_verbatim(self, row: int, column: int, text: str, **style: object) -> None:
        """Add text that is read back later, so its numbers keep their spelling."""
        self.sheet.write_string(row, column, text, self.style(**style))

    def heading(self, title: str, finding: str, source: str) -> None:
        """Lay out the frame, with these three lines at its top."""
        self.sheet.hide_gridlines(2)
        for column, pixels in enumerate(self._column_pixels):
            self.sheet.set_column_pixels(column, column, pixels)
        heights = (self._put_title(title), 8 + self._text_pixels(finding, LEFT, 12), 20, 8)
        for row, pixels in enumerate(heights):
            self.sheet.set_row_pixels(row, pixels)
        self._put_across(1, LEFT, finding, font_size=12, text_wrap=True)
        self._put_across(STATUS_ROW, LEFT, source, font_size=9, font_color=MUTED)

    def _put_title(self, title: str) -> int:
        """Write the title, and give the height that it needs."""
        self._put_across(0, LEFT, title, bold=True, font_size=18, shrink=True)
        return 44

    def warn(self, row: int, column: int, condition: str) -> None:
        alarm = self.book.add_format({"font_color": RED, "bold": True})
        rule = {"type": "formula", "criteria": condition, "format": alarm}
        self.sheet.conditional_format(row, column, row, column, rule)

    def add_row(self, pixels: int) -> int:
        """Take the next row down the page, and give its number."""
        self.sheet.set_row_pixels(self._next_row, pixels)
        self._next_row += 1
        self._pixels_down += pixels
        return self._next_row - 1

    def gap(self) -> None:
        self.add_row(10)

    def table_row(self, row: Row, **style: object) -> int:
        """Add a label and its figures, with any remark wrapped across the rest of the page."""
        style |= TONES[row.tone] | ({"bold": True} if row.is_total else {})
        if row.remark is None:
            number = self.add_row(ROW_PIXELS)
        else:
            column, indent = LEFT + len(row.cells), 2 if row.cells else 0
            number = self.add_row(5 + self._text_pixels(row.remark, column, 10))
            self._put_across(number, column, row.remark, text_wrap=True, indent=indent, **style)
        for offset, cell in enumerate(row.cells):
            value, code, _, tone = Figure(cell) if isinstance(cell, str) else cell
            own = TONES[tone] | {"num_format": code, "align": "right" if offset else "left"}
            self.put(number, LEFT + offset, value, shrink=True, **style | own)
        return number

    def chart_row(self, charts: Sequence[Chart], across: int, rows: int) -> None:
        top, *_ = (self.add_row(ROW_PIXELS) for _ in range(rows))
        self._chart_rows.append(top)
        width = self._pixels_from(LEFT) // across
        for position, chart in enumerate(charts):
            native = draw(self.book, chart, self.place)
            native.set_size({"width": width - 6, "height": rows * ROW_PIXELS - 6})
            # It stands clear of the row above, or its edge prints on the page before.
            offsets = {"x_offset": position * (width + 5), "y_offset": 4}
            self.sheet.insert_chart(top, LEFT, native, offsets | {"description": chart.description})

    def finish(self, notes: Sequence[str], warnings: Sequence[str] = ()) -> None:
        for texts, colour in ((warnings, RED), (notes, MUTED)):
            for text in texts:
                row = self.add_row(4 + self._text_pixels(text, LEFT, 9))
                self._put_across(row, LEFT, text, **NOTE | {"font_color": colour})
        self.sheet.set_margins(0.5, 0.5, 0.5, 0.5)
        self.sheet.center_horizontally()
        self._paginate()

    def _paginate(self) -> None:
        self.sheet.print_area(0, 0, self._next_row - 1, RIGHT + 1)
        is_long = self._pixels_down > PAGE_PIXELS
        self.sheet.fit_to_pages(1, 0 if is_long else 1)
        if is_long:
            self.sheet.set_h_pagebreaks(self._chart_rows[:1])

    def _put_across(self, row: int, column: int, text: str, **style: object) -> None:
        self.sheet.merge_range(row, column, row, RIGHT, "", self.style(**style))
        self.put(row, column, text, **style)

    def _pixels_from(self, column: int) -> int:
        return sum(self._column_pixels[column : RIGHT + 1])

    def _text_pixels(self, text: str, column: int, font_size: int) -> int:
        """The height that wrapped text needs. Excel doesn't fit merged cells by itself."""
        letters = int((self._pixels_from(column) - 30) / (_LETTER_WIDTH * font_size))
        return max(len(textwrap.wrap(text, letters)), 1) * round(font_size * 5 / 3)

    def place(self, variable: Variable, formulas: Sequence[str] = ()) -> DataColumn:
        """Write a variable beside the printed page, unless it is there. NaN leaves a blank."""
        if variable in self._placed:
            return self._placed[variable]
        heading, values, number_format = variable.heading, variable.values, variable.number_format
        column = self.claim_columns(1)
        self.put(BODY_ROW, column, heading, align="right", shrink=True, **HEADING)
        style = self.style(num_format=number_format, font_color=MUTED)
        write = self.sheet.write_string if isinstance(values, list) else self.sheet.write_number
        cells = (
            list(map(self.book.respell, values)) if isinstance(values, list) else values.tolist()
        )
        for row, value in enumerate(cells, start=BODY_ROW + 1):
            if isinstance(value, str) or not math.isnan(value):
                write(row, column, value, style)
        for row, (formula, value) in enumerate(zip(formulas, cells, strict=False), BODY_ROW + 1):
            self.sheet.write_formula(row, column, formula, style, value)
        self._placed[variable] = DataColumn(self.sheet.name, BODY_ROW, column, cells)
        return self._placed[variable]

    def claim_columns(self, count: int) -> int:
        first = self._data_column
        self._data_column += count
        self.sheet.set_column_pixels(first, first + count - 1, 130)
        return first


def workbook_in_memory(
    buffer: io.BytesIO, date1904: bool = False, respell: Callable[[str], str] = str
) -> Any:
    """A workbook that leaves none of the user's data in temporary files.

    `respell` gives the numbers in its pages' sentences the reader's own separators.
    """
    book = xlsxwriter.Workbook(buffer, {"in_memory": True, "date_1904": date1904})
    book.respell = respell
    return book
