"""A Document's tables and figures as HTML."""

import math

from sheetfit.reports.document import Figure, Row, Table
from sheetfit.reports.quantities import GENERAL
from sheetfit.reports.render.html.markup import Html, html
from sheetfit.reports.render.html.number_formats import speller


def shown(cell: Figure | str) -> str:
    """A cell as the workbook shows it."""
    value, number_format, text, _ = Figure(cell) if isinstance(cell, str) else cell
    if isinstance(value, str):
        return value
    if not math.isfinite(value):
        return "n/a"
    return text if text and number_format == GENERAL else speller(number_format)(value)


def rows_of(table: Table) -> list[Row]:
    """The heading and the rows, with only the columns that are meant for the page."""
    rows = [*filter(None, [table.heading]), *table.rows]
    if not (places := table.page_columns):
        return rows
    return [row._replace(cells=[row.cells[place] for place in places]) for row in rows]


def table_html(table: Table) -> Html:
    rows = rows_of(table)
    width = max((len(row.cells) + (row.remark is not None) for row in rows), default=0)
    head = [_row(rows.pop(0), width, is_heading=True)] if table.heading else []
    body = (_row(row, width) for row in rows)
    footer = (html(t"<p>{text}</p>") for text in table.footer)
    # A table that scrolls must be reachable by keyboard.
    return html(t"""<div class="scroll" tabindex="0">
<table><thead>{head}</thead><tbody>{body}</tbody></table></div>{footer}""")


def _row(row: Row, width: int, is_heading: bool = False) -> Html:
    cells = []
    for place, cell in enumerate(row.cells):
        tone = "plain" if isinstance(cell, str) else cell.tone
        if is_heading or place == 0:
            scope = "col" if is_heading else "row"
            cells.append(html(t'<th scope="{scope}" class="{tone}">{shown(cell)}</th>'))
        else:
            cells.append(html(t'<td class="{tone}">{shown(cell)}</td>'))
    if (rest := width - len(cells)) > 0:
        tag = "th" if is_heading else "td"
        cells.append(html(t'<{tag} class="remark" colspan="{rest}">{row.remark}</{tag}>'))
    return html(t'<tr class="{row.tone}{" total" if row.is_total else ""}">{cells}</tr>')
