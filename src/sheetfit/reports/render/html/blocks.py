"""A Document's blocks as HTML. A medium that can do more than show them overrides a part."""

from collections.abc import Sequence
from typing import assert_never

from sheetfit.reports.charts import Chart
from sheetfit.reports.document import (
    Alert,
    Block,
    Calculator,
    Charts,
    Document,
    KeyFigure,
    KeyFigures,
    Labelled,
    NewPage,
    Panel,
    Row,
    Table,
)
from sheetfit.reports.render.html.markup import Html, html
from sheetfit.reports.render.html.plots import Plot, plot_of
from sheetfit.reports.render.html.svg import as_svg
from sheetfit.reports.render.html.tables import shown, table_html

# In pixels, on a wide screen.
_WIDTH, _PANEL_WIDTH = 1000, 660
_HEIGHTS = {"short": 220, "usual": 300, "tall": 380}


class Renderer:
    def document(self, document: Document) -> Html:
        notes = [
            text for each in document.blocks if isinstance(each, Charts) for text in each.notes
        ]
        return html(t"""<article class="sheetfit">
<h2>{document.title}</h2><p class="finding">{document.finding}</p>
{map(self.block, document.blocks)}
{_paragraphs("note bad", document.warnings)}
{_paragraphs("note", [*notes, *document.notes, document.source])}
</article>""")

    def block(self, block: Block) -> Html:
        match block:
            case Alert():
                return html(t'<p class="alert">{block.text}</p>')
            case NewPage():
                return html(t"<h3>{block.heading}</h3>")
            case Table():
                return html(t"<section>{self.table(block)}</section>")
            case KeyFigures():
                return html(t'<dl class="key-figures">{map(_key_figure, block.figures)}</dl>')
            case Charts(charts, across, size):
                figures = (self._figure(chart, _WIDTH // across, size) for chart in charts)
                return html(t'<section class="charts across-{across}">{figures}</section>')
            case Panel():
                return html(t"""<section class="panel">
{self._figure(block.chart, _PANEL_WIDTH, "tall")}
<div>{self.table(labelled_table("Results", block.figures))}{self.calculator(block.calculator)}</div>
</section>""")
        assert_never(block)

    def table(self, table: Table) -> Html:
        return table_html(table)

    def picture(self, plot: Plot, width: int, height: int) -> Html:
        return as_svg(plot, width, height)

    def calculator(self, calculator: Calculator) -> Html:
        typed = Labelled(calculator.x_name, calculator.typed)
        table = table_html(labelled_table("A prediction", [typed, *calculator.answers]))
        return html(t'{table}<p class="note">{calculator.range_text}</p>')

    def _figure(self, chart: Chart, width: int, size: str) -> Html:
        plot = plot_of(chart)
        picture = self.picture(plot, width, _HEIGHTS[size])
        caption = html(t"<figcaption>{plot.title}</figcaption>")
        return html(t'<figure class="{size}">{caption}{picture}</figure>')


def labelled_table(heading: str, figures: Sequence[Labelled]) -> Table:
    rows = [Row([label, figure], is_total=is_key) for label, figure, is_key in figures]
    return Table(Row(remark=heading) if heading else None, rows)


def _key_figure(key: KeyFigure) -> Html:
    figure = html(t'<dd class="figure">{shown(key.figure)}</dd>')
    return html(t"<div><dt>{key.label}</dt>{figure}<dd>{key.caption}</dd></div>")


def _paragraphs(style: str, texts: Sequence[str]) -> list[Html]:
    return [html(t'<p class="{style}">{text}</p>') for text in texts if text]
