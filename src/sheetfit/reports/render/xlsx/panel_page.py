"""A page with one large chart, and a panel of figures beside it."""

from typing import Any

from xlsxwriter.utility import xl_rowcol_to_cell

from sheetfit.reports.render.xlsx.page import (
    BODY_ROW,
    HEADING,
    LEFT,
    NOTE,
    RIGHT,
    ROW_PIXELS,
    RULED,
    Page,
)

CHART_END, LABEL, VALUE = 5, 7, RIGHT
BODY_ROWS = 22
COLUMN_PIXELS = (16, 220, 115, 115, 115, 115, 20, 210, 130, 16, 40)
CHART_SIZE = {"width": sum(COLUMN_PIXELS[LEFT : CHART_END + 1]), "height": BODY_ROWS * ROW_PIXELS}


class PanelPage(Page):
    def __init__(self, book: Any, name: str) -> None:
        super().__init__(book, name, COLUMN_PIXELS)
        self._panel_row = BODY_ROW
        self.sheet.set_landscape()
        for _ in range(BODY_ROWS):
            self.add_row(ROW_PIXELS)
        self.gap()

    def place_chart(self, native: Any, description: str) -> None:
        native.set_size(CHART_SIZE)
        self.sheet.insert_chart(BODY_ROW, LEFT, native, {"description": description})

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
