"""A brief: one landscape page that can go on a slide, and then pages of detail."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from xlsxwriter.utility import quote_sheetname, xl_range_abs

from sheetfit.reports.charts import BLUE, MUTED, Chart
from sheetfit.reports.document import KeyFigure
from sheetfit.reports.render.xlsx.page import LEFT, RIGHT, ROW_PIXELS, Page

COLUMN_PIXELS = (16, 215, 125, 130, 135, 135, 145, 140, 145, 16, 40)
# What A4 holds in landscape once the page is scaled to its width. Letter holds more.
_PAGE_PIXELS = 810
_TILE = {"bg_color": "#F3F6FA", "indent": 1, "align": "left", "shrink": True}


class BriefPage(Page):
    def __init__(self, book: Any, name: str) -> None:
        super().__init__(book, name, COLUMN_PIXELS)
        self.sheet.set_landscape()
        self._breaks: list[int] = []
        self._page_top = 0

    def key_figures(self, figures: Sequence[KeyFigure]) -> None:
        rows = [self.add_row(pixels) for pixels in (24, 36, 22)]
        for place, (label, figure, caption) in enumerate(figures):
            lines: list[tuple[str | float, dict[str, object]]] = [
                (label, {"font_color": MUTED, "valign": "bottom"}),
                (
                    figure.value,
                    {
                        "font_size": 20,
                        "bold": True,
                        "font_color": BLUE,
                        "num_format": figure.number_format,
                    },
                ),
                (caption, {"font_size": 9, "font_color": MUTED, "valign": "top"}),
            ]
            left = LEFT + 2 * place
            for row, (value, style) in zip(rows, lines, strict=True):
                self.sheet.merge_range(row, left, row, left + 1, "", self.style(**_TILE | style))
                self.put(row, left, value, **_TILE | style)

    def new_page(self, heading: str) -> None:
        self._break()
        self._put_across(self.add_row(34), LEFT, heading, bold=True, font_size=14)

    def chart_row(self, charts: Sequence[Chart], across: int, rows: int) -> None:
        bottom = self._pixels_down - self._page_top + rows * ROW_PIXELS
        if self._breaks and bottom > _PAGE_PIXELS:
            self._break()
        super().chart_row(charts, across, rows)

    def _break(self) -> None:
        self._breaks.append(self._next_row)
        self._page_top = self._pixels_down

    def _put_title(self, title: str) -> int:
        self._put_across(0, LEFT, title, bold=True, font_size=16, text_wrap=True)
        # Bold letters are as wide as those of a larger size.
        return 14 + self._text_pixels(title, LEFT, 17)

    def _paginate(self) -> None:
        """Excel may ignore breaks in a fitted sheet, but starts a page at each print area."""
        sheet, tops = quote_sheetname(self.sheet.name), [0, *self._breaks, self._next_row]
        areas = [
            f"{sheet}!{xl_range_abs(top, 0, stop - 1, RIGHT + 1)}" for top, stop in pairwise(tops)
        ]
        self.book.define_name(f"{sheet}!_xlnm.Print_Area", f"={','.join(areas)}")
        self.sheet.fit_to_pages(1, 0)
        self.sheet.set_h_pagebreaks(self._breaks)
