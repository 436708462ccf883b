"""A Document as HTML."""

import re
from html.parser import HTMLParser

import numpy as np
import pytest

from sheetfit.hosts.cli.main import main
from sheetfit.reports.charts import Axis, Chart, Layer, Look, Variable, time_axis
from sheetfit.reports.document import Charts, Document, Figure, Row, Table
from sheetfit.reports.regression.tables import P_VALUE_FORMAT
from sheetfit.reports.render.html import as_html
from sheetfit.reports.render.html.number_formats import speller
from sheetfit.reports.render.html.plots import plot_of
from tests.support.data import ROOT, serials

NAMES = Variable("Part", ["A", "B"])


@pytest.mark.parametrize(
    ("number_format", "value", "shown"),
    [
        ("General", 0.1 + 0.2, "0.3"),
        ("General", -1.5e-9, "−1.5e-09"),
        ("#,##0.00", -1234.567, "−1,234.57"),
        ("0", 2.5, "3"),
        ("0.0", -0.01, "0.0"),
        ("0.0%", 0.1234, "12.3%"),
        ("+0%;-0%;0%", -0.5, "−50%"),
        ("+0%;-0%;0%", 0.5, "+50%"),
        ('"$"#,##0.0,,"m"', 1_260_000, "$1.3m"),
        ('"$"#,##0,"k";-"$"#,##0,"k";0', 0, "0"),
        ('#,##0.0"×"', 2.46, "2.5×"),
        ("[$€-407]#,##0.00", 5, "€5.00"),
        ("#,##0.00\\ [$€-407]", 5, "5.00 €"),
        ('_($* #,##0_);_($* (#,##0);_($* "-"??_);_(@_)', -1200, "$(1,200)"),
        ('_($* #,##0_);_($* (#,##0);_($* "-"??_);_(@_)', 0, "$-"),
        ("0.00;[Red]-0.00", -2, "−2.00"),
        ("0.000E+00", 123456, "1.235E+05"),
        (P_VALUE_FORMAT, 1e-9, "< 0.001"),
        (P_VALUE_FORMAT, 0.0007, "< 0.001"),
        (P_VALUE_FORMAT, 0.0456, "0.046"),
        ("d mmm yyyy", 46_027, "5 Jan 2026"),
        ("[$-409]dd/mm/yy;@", 46_027, "05/01/26"),
        ("yyyy-mm-dd hh:mm", 46_027.75, "2026-01-05 18:00"),
        ("h:mm AM/PM", 0.75, "6:00 PM"),
        ("[h]:mm", 1.5, "36:00"),
        ("mm:ss", 90 / 86_400, "01:30"),
        ("d mmm yyyy", 1e12, "1e+12"),
    ],
)
def test_numbers_read_as_their_format_has_them(number_format, value, shown):
    assert speller(number_format)(value) == shown


def column(values, colour="#1F5FA8", **more):
    return Layer("column", NAMES, Variable("Amount", np.array(values)), Look(colour), **more)


def test_columns_stack_away_from_zero_on_any_that_are_unseen():
    layers = [column([5.0, -1], None), column([2.0, -3]), column([-4.0, 6])]
    plot = plot_of(Chart("", "", layers, Axis("names"), Axis("numbers"), is_stacked=True))
    assert [(each.bases, each.y) for each in plot.series] == [([5, -1], [7, -4]), ([0, 0], [-4, 6])]
    assert (plot.x.labels, plot.y.low <= -4, plot.y.high >= 7) == (["A", "B"], True, True)


def test_an_interval_stands_on_its_own_bar_and_is_in_its_tooltip():
    reach = Variable("", np.array([1.0, 1])), Variable("", np.array([2.0, 2]))
    layers = [column([1.0, 1]), column([3.0, 4], intervals=reach)]
    *_, bars, whiskers = plot_of(Chart("", "", layers, Axis("names"), Axis("numbers"))).series
    assert (whiskers.x[0], whiskers.y) == (pytest.approx(0.15), [2, 5, None, 3, 6, None])
    assert bars.tips[1].endswith("Amount: 4\nLower: 3\nUpper: 6")


def test_a_band_lies_between_its_bounds_and_ticks_stand_on_month_ends():
    days = np.array(serials(["2026-01-31", "2026-02-28", "2026-03-31"]))
    dates = Variable("Date", days, "mmm yyyy")
    lower, width = (Variable("", np.array(each)) for each in ([np.nan, 10, 12], [np.nan, 0, 4]))
    layers = [Layer("area", dates, lower, Look(None)), Layer("area", dates, width)]
    plot = plot_of(Chart("", "", layers, time_axis(2, 59), Axis("numbers")))
    assert plot.series[0].y == [10, 16, 12, 10]
    assert (plot.x.ticks, plot.x.labels) == (days.tolist(), ["Jan 2026", "Feb 2026", "Mar 2026"])


class Tags(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.names, self.text = set(), ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.names |= {tag, *(name for name, _ in attributes)}

    def handle_data(self, data):
        self.text += data


def test_a_users_text_stays_text_everywhere():
    name = '"><img src=x onerror=alert(1)>'
    layer = Layer("column", Variable(name, [name]), Variable(name, np.ones(1)))
    chart = Chart(Variable(name), name, [layer], Axis("names", name), Axis("numbers", name))
    table = Table(Row([name]), [Row([name, Figure(name)], remark=name)], footer=[name])
    found = Tags(
        as_html(Document(name, name, name, [table, Charts([chart])], [name], [name], name))
    )
    assert not found.names & {"img", "onerror", "script"}
    assert found.text.count(name) >= 12


def test_the_command_writes_a_file_with_its_chart_and_tooltips(tmp_path):
    data, report = ROOT / "workbook/data/house_prices.csv", tmp_path / "report.html"
    assert main(["fit", str(data), "-o", str(report)]) == 0
    text = report.read_text("utf-8")
    assert "Price against Size (sqft)" in Tags(text).text
    assert re.search(r"<title>Size \(sqft\): 1,?000\nPrice: 100,000</title>", text)
    assert not re.search("<script|https?:", text)
