"""Which table, analysis and outcome the page proposes."""

import io
from datetime import date, timedelta

import numpy as np
import openpyxl
import pytest

from sheetfit.hosts.page.build.examples import examples
from tests.support.data import CASES, public_file
from tests.support.page import Visit

EXPORTS = CASES / "exports"
PLATFORMS = [EXPORTS / name for name in ("google.csv", "meta.csv", "tiktok.xlsx", "linkedin.csv")]
EXAMPLES = {example.analysis: example for example in examples()}


def pasted(headers, seed=0):
    """Sixty rows. A header's ending says what its cells are: ? for yes or no, and $ for money."""
    random = np.random.default_rng(seed)

    def cell(name, row):
        if name == "Week":
            return str(date(2025, 1, 6) + timedelta(weeks=row))
        if name.endswith("?"):
            return random.choice(["yes", "no"])
        value = random.integers(100, 900)
        return f"${100 * value:,.2f}" if name.endswith("$") else str(value)

    names = headers.split(",")
    rows = [names, *([cell(name, row) for name in names] for row in range(60))]
    return "\n".join(map("\t".join, rows))


def workbook(text, *titles):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title in titles:
        sheet = book.create_sheet(title)
        for line in text.splitlines():
            sheet.append([float(c) if c.isdigit() else c for c in line.split(",")])
    book.save(content := io.BytesIO())
    return content.getvalue()


@pytest.mark.parametrize(
    ("headers", "analysis", "y"),
    [
        ("Spend,Leads,Revenue", "Regression", "Revenue"),
        ("Leads,Spend", "Fit line", "Leads"),
        ("Sales calls,Profit", "Fit line", "Profit"),
        ("Sales tax,Net sales,Ads", "Regression", "Net sales"),
        ("Price,Ads,Units", "Regression", "Units"),
        ("Ads,Units,Year", "Regression", "Units"),
        ("Price,Age,Member?,Bought?", "Regression", "Bought?"),
        ("Age,Partner?,Phone?,Online?,Churn?", "Regression", "Churn?"),
        ("Week,Revenue,Google,Meta Ads,TV", "Ad spend ROI", "Revenue"),
        ("Week,Revenue,Google sessions,Facebook likes", "Regression", "Revenue"),
        ("Week,Miner,S&P 500", "Beta", "Miner"),
        ("Week,Revenue,S&P 500", "Fit line", "Revenue"),
        ("Week,Marketing,Units", "Fit line", "Units"),
    ],
)
def test_headers_say_which_analysis_and_outcome_are_meant(headers, analysis, y):
    visit = Visit({"Pasted": pasted(headers)})
    assert (visit.analysis, visit.chosen("y")) == (analysis, [y])


@pytest.mark.parametrize("name", ["ames.csv", "house_prices_windsor.csv"])
def test_a_list_of_houses_explains_their_price(name):
    assert Visit([public_file(name)]).chosen("y") == ["price"]


def test_the_largest_amount_is_the_outcome_though_it_is_written_as_money():
    visit = Visit({"Pasted": pasted("Week,Turnover $,TV,Search")}, ("analysis", "Ad spend ROI"))
    assert visit.chosen("y") == ["Turnover $"]


def test_an_orders_number_is_no_amount():
    visit = Visit([EXPORTS / "shopify_orders.csv"])
    assert (visit.analysis, visit.chosen("y")) == ("Forecast", ["Total"])


@pytest.mark.parametrize("last", range(4))
def test_exports_alone_ask_for_the_sales(last):
    visit = Visit(PLATFORMS[last + 1 :] + PLATFORMS[: last + 1])
    assert (visit.refusal.startswith("So far there is only ad spend"), visit.chosen("y")) == (
        True,
        [],
    )
    visit.add([EXPORTS / "weeks.csv"])
    assert (visit.refusal, visit.chosen("y")) == ("", ["Net sales"])


def test_a_column_of_an_export_may_still_be_chosen_as_the_outcome():
    visit = Visit({"a.csv": pasted("Week,Cost,Clicks"), "b.csv": pasted("Week,Cost,Clicks", 1)})
    visit.set("role.y", "2")
    assert (visit.refusal, visit.chosen("y")) == ("", ["Clicks"])


def test_sales_with_a_cost_are_no_export_and_that_cost_is_said_to_be_uncounted():
    visit = Visit({"shop.csv": pasted("Week,Revenue,Cost"), "tv.csv": pasted("Week,Cost", 1)})
    assert (visit.analysis, visit.chosen("y"), visit.refusal) == ("Ad spend ROI", ["Revenue"], "")
    assert 'only from the exports: "Cost"' in visit.result.text


def test_cells_that_are_pasted_again_are_not_their_own_export():
    visit = Visit({"Pasted cells 1": pasted("Week,Spend,Revenue")})
    visit.add({"Pasted cells 2": pasted("Week,Spend,Revenue", 1)})
    assert (visit.analysis, "Pasted cells 2" in visit.data.text) == ("Fit line", True)


def test_workbooks_whose_sheets_share_a_name_stay_apart():
    for analysis in ("Ad spend ROI", "Beta"):
        texts = dict(EXAMPLES[analysis].files)
        books = {n.replace(".csv", ".xlsx"): workbook(t, "Sheet1") for n, t in texts.items()}
        expected, found = Visit(texts), Visit(books)
        assert found.result.of_class("finding") == expected.result.of_class("finding") != []
        assert found.formula == expected.formula


def test_sheets_of_one_name_in_workbooks_of_several_are_different_channels():
    text = pasted("Week,Cost", 1).replace("\t", ",")
    books = {name: workbook(text, "Brand", "Other") for name in ("a.xlsx", "b.xlsx")}
    visit = Visit({"sales.csv": pasted("Week,Revenue"), **books})
    names = [texts[0] for field, texts in visit.fields.items() if field.endswith(".name")]
    assert names == ["Brand", "Other", "Brand (b.xlsx)", "Other (b.xlsx)"]


def test_a_report_that_was_downloaded_twice_is_not_counted_twice():
    files = {name: (EXPORTS / name).read_bytes() for name in ("weeks.csv", "meta.csv")}
    visit = Visit(files | {"meta (1).csv": files["meta.csv"]})
    visit.press("Use repeats=skip")
    assert visit.result.of_class("finding") == Visit(files).result.of_class("finding") != []
    assert "$2.24m" in visit.result.text
