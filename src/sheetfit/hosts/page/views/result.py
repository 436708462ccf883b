"""The report as the page shows it: with live charts, a value to try, and things to take away."""

import json
import math
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import override

import numpy as np

from sheetfit.cells.options.values import parse_change, parse_date
from sheetfit.cells.text.number_text import parse_number
from sheetfit.core.time.calendar import as_days
from sheetfit.hosts.page.formula import Formula
from sheetfit.hosts.page.job import TRIED
from sheetfit.reports.document import Calculator, Document, Figure, Table
from sheetfit.reports.quantities import Quantity
from sheetfit.reports.render.html.blocks import Renderer, labelled_table
from sheetfit.reports.render.html.markup import Html, html
from sheetfit.reports.render.html.number_formats import speller
from sheetfit.reports.render.html.plots import BARS_WIDTH, Plot
from sheetfit.reports.render.html.tables import rows_of, shown, table_html

_OUTSIDE = "This value is outside the data, so the line may not hold there."
# A comma after the last digit shows an amount in thousands, as 48k.
_SCALED = re.compile(r"[0#],+(?![0#,])")


class PageRenderer(Renderer):
    def __init__(self, tried: str) -> None:
        self._tried = tried
        # The script draws these, each in the element that has its number.
        self.plots: list[dict[str, object]] = []

    def result(self, document: Document, formula: Formula | None) -> Html:
        return html(t"""<div class="toolbar">
<button type="button" id="workbook" class="primary" data-save=".xlsx">Download .xlsx</button>
<button type="button" id="web-page" data-save=".html">Download as a web page</button>
{formula and _formula(formula)}</div>{self.document(document)}""")

    @override
    def table(self, table: Table) -> Html:
        if not any(row.cells for row in table.rows):
            return table_html(table)
        rows = [[*map(_copied, row.cells), *filter(None, [row.remark])] for row in rows_of(table)]
        return html(t"{table_html(table)}{copy_button('Copy table', rows)}")

    @override
    def picture(self, plot: Plot, width: int, height: int) -> Html:
        parts = {"x": plot.x._asdict(), "y": plot.y._asdict(), "bars_width": BARS_WIDTH}
        self.plots.append(plot._asdict() | parts | {"series": [s._asdict() for s in plot.series]})
        number = len(self.plots) - 1
        return html(t"""<div class="plot" data-plot="{number}"></div>
<button type="button" class="quiet" data-picture="{number}">Save as picture</button>""")

    @override
    def calculator(self, calculator: Calculator) -> Html:
        quantity, first = Quantity("", calculator.typed.number_format), calculator.typed.value
        assert not isinstance(first, str)
        usual = speller("yyyy-mm-dd")(first) if quantity.is_date else shown(calculator.typed)
        x = _typed_value(self._tried, quantity) if self._tried else first
        values = _answers_at(calculator, x)
        answers = zip(calculator.answers, values, strict=True)
        figures = [
            each._replace(figure=Figure(y, each.figure.number_format)) for each, y in answers
        ]
        warning = "" if calculator.x_range[0] <= x <= calculator.x_range[1] else _OUTSIDE
        if not math.isfinite(values[0]):
            wanted = (
                "a date" if quantity.is_date else f"a number {calculator.factor.transform.domain}"
            )
            warning = f"Type {wanted.strip()}."
        return html(t"""<div class="calculator">
<label for="{TRIED}">Try a value of {calculator.x_name}</label>
<input id="{TRIED}" name="{TRIED}" type="{"date" if quantity.is_date else "text"}"
value="{self._tried}" placeholder="{usual}">{table_html(labelled_table("", figures))}
<p class="note"><span class="bad">{warning}</span> {calculator.range_text}</p></div>""")


def copy_button(label: str, rows: Sequence[Sequence[str | float]]) -> Html:
    cells = json.dumps([list(map(_for_a_cell, row)) for row in rows])
    return html(t'<button type="button" class="quiet" data-table="{cells}">{label}</button>')


def _formula(formula: Formula) -> Html:
    text = html(t"""<code>{formula.text}</code>
<button type="button" data-text="{formula.text}">Copy formula</button>""")
    return html(t"""<details id="formula"><summary>Formula for the add-in</summary>
{text if formula.text else None}<p>{formula.advice}</p></details>""")


def _copied(cell: Figure | str) -> str | float:
    """A cell as it is shown, unless a spreadsheet would take that for text, as it would 48k."""
    if isinstance(cell, str) or isinstance(cell.value, str) or not math.isfinite(cell.value):
        return shown(cell)
    text = shown(cell).replace("−", "-")
    is_plain = parse_number(text) and not _SCALED.search(cell.number_format)
    return text if is_plain or Quantity("", cell.number_format).is_date else cell.value


def _for_a_cell(cell: str | float) -> str:
    """An apostrophe keeps a name such as =1+1 from being pasted as a formula."""
    if not isinstance(cell, str):
        return f"{cell:.12g}"
    text = " ".join(cell.split())
    is_formula = text.startswith(("=", "+", "-", "@", '"')) and not parse_number(text)
    return f"'{text}" if is_formula else text


def _typed_value(text: str, quantity: Quantity) -> float:
    """NaN stands for a text that has no reading, or two."""
    with suppress(ValueError):
        if quantity.is_date:
            return float(as_days(np.array(parse_date(text), dtype="datetime64[D]")))
        size = text.removesuffix("%")
        value = 0.0 if re.fullmatch(r"0+([.,]0*)?", size) else parse_change(size)
        return value / 100 if quantity.is_percent or size != text else value
    return math.nan


def _answers_at(calculator: Calculator, x: float) -> list[float]:
    columns = np.empty((calculator.factor.degree, 1))
    calculator.factor.fill(np.array([x]), columns)
    terms = np.append(1.0, columns[:, 0] - calculator.origin)
    margin = np.linalg.norm(calculator.margin_weights @ terms)
    answers = calculator.coefficients @ terms + np.array([0, -margin, margin])
    values: list[float] = (np.exp(answers) if calculator.logs_y else answers).tolist()
    return values
