"""A Document as a sheet with native charts. It holds values and built-in formulas only."""

import io
from typing import Any

from sheetfit.reports.charts import MUTED
from sheetfit.reports.document import (
    Alert,
    Charts,
    Document,
    KeyFigures,
    NewPage,
    Panel,
    Row,
    Table,
)
from sheetfit.reports.render.xlsx.brief_page import BriefPage
from sheetfit.reports.render.xlsx.calculator import add_calculator
from sheetfit.reports.render.xlsx.charts import draw
from sheetfit.reports.render.xlsx.page import (
    DATA,
    HEADING,
    RULED,
    STATUS_ROW,
    WIDE_COLUMNS,
    Page,
    workbook_in_memory,
)
from sheetfit.reports.render.xlsx.panel_page import PanelPage

_CHART_ROWS = {"short": 10, "usual": 14, "tall": 18}


def add_sheet(book: Any, document: Document) -> Page:
    page = _page_for(book, document)
    page.heading(document.title, document.finding, document.source)
    notes: list[str] = []
    for block in document.blocks:
        match block:
            case Panel() if isinstance(page, PanelPage):
                _add_panel(page, block)
                continue
            case KeyFigures() if isinstance(page, BriefPage):
                page.key_figures(block.figures)
            case NewPage() if isinstance(page, BriefPage):
                page.new_page(block.heading)
            case Table():
                notes += _add_table(page, block)
            case Alert():
                page.table_row(Row(remark=block.text, tone="bad"))
            case Charts(charts, across):
                rows = _CHART_ROWS[block.size]
                for first in range(0, len(charts), across):
                    page.chart_row(charts[first : first + across], across, rows)
                notes += block.notes
        page.gap()
    page.finish([*notes, *document.notes], document.warnings)
    return page


def _page_for(book: Any, document: Document) -> Page:
    if document.is_brief:
        return BriefPage(book, document.name)
    if isinstance(document.blocks[0], Panel):
        return PanelPage(book, document.name)
    return Page(book, document.name, WIDE_COLUMNS)


def as_xlsx(document: Document) -> bytes:
    content = io.BytesIO()
    with workbook_in_memory(content) as book:
        add_sheet(book, document)
    return content.getvalue()


def _add_table(page: Page, table: Table) -> list[str]:
    """Add as much as the page holds, and give a note if that isn't every row."""
    rows = table.rows[: table.page_rows]
    styled = [(row, RULED) for row in rows]
    for row, style in [(table.heading, HEADING), *styled] if table.heading else styled:
        places = table.page_columns or range(len(row.cells))
        page.table_row(row._replace(cells=[row.cells[place] for place in places]), **style)
    for text in table.footer:
        page.table_row(Row(remark=text))
    if len(rows) == len(table.rows):
        return []
    return [
        f"The table stops at {len(rows)}; all {len(table.rows):,} are in the columns to its right."
    ]


def _add_panel(page: PanelPage, panel: Panel) -> None:
    # The title holds the user's names, so the chart shows it from a cell.
    assert isinstance(panel.chart.title, str)
    page.put(STATUS_ROW, DATA, panel.chart.title, font_color=MUTED)
    native = draw(page.book, panel.chart, page.place, [page.sheet.name, STATUS_ROW, DATA])
    page.place_chart(native, panel.chart.description)
    page.panel_heading("Results")
    for row in panel.figures:
        page.panel_row(
            row.label, row.figure.value, num_format=row.figure.number_format, bold=row.is_key
        )
    add_calculator(page, panel.calculator)
