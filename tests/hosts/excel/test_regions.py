"""Reports for users whose computers don't write money, dates and numbers as America does."""

import re

import pytest

from sheetfit.cells.grid.ranges import as_range
from sheetfit.reports.quantities import Quantity
from sheetfit.reports.regional import Region, respeller
from tests.support.excel_members import AMERICA, BRITAIN, GERMANY
from tests.support.shop import Shop

EURO = Region("€", r"dd\.mm\.yyyy", ",", ".")


def in_thousands(cell):
    return cell if isinstance(cell, str) else 1000 * cell


def formats_on_sheet(excel):
    sheet = excel.app.application.vba_get("ActiveSheet")
    return {sheet.vba_get("Cells", list(place)).vba_get("NumberFormat") for place in sheet.cells_}


@pytest.mark.parametrize("button", ["Options", "RegressionOptions", "AdSpendRoi", "Forecast"])
@pytest.mark.parametrize(
    ("region", "code", "amount"),
    [
        (AMERICA, "$#,##0", r"\$\d+(,\d{3}|\.\d\d|\.\dk)\b"),
        (BRITAIN, "$#,##0", r"£\d+(,\d{3}|\.\d\d|\.\dk)\b"),
        (GERMANY, "#,##0 $", r"\d(\.\d{3}|,\d+k?) €"),
    ],
)
def test_each_report_is_in_the_users_currency_and_separators(excel, button, region, code, amount):
    shop, excel.region = Shop(weeks=30), region
    rows = zip(shop.dates, shop.outcome, shop.spend, strict=True)
    excel.fill("E1", [[*dates, *map(in_thousands, y + x)] for dates, y, x in rows])
    excel.range("F2:H31").vba_set("NumberFormat", code)
    excel.range("E2:E31").vba_set("NumberFormat", "m/d/yyyy")
    excel.select("F2")
    assert len(excel.press(button)) == 1
    assert re.search(amount, excel.texts())
    shown = excel.texts() + " ".join(formats_on_sheet(excel)).replace("[$", "")
    assert set(re.findall("[$£€]", shown)) == {region.currency}
    labels = [str(cell) for row in excel.evaluate('Range("L5:Z9").Value2') for cell in row]
    assert not re.search(r"\d,\d{3} €", " ".join(labels))
    assert excel.evaluate('Range("B3").Value').startswith("Up to date")


@pytest.mark.parametrize(
    ("region", "code"), [(AMERICA, "m/d/yyyy"), (BRITAIN, "dd/mm/yyyy"), (GERMANY, "dd.mm.yyyy")]
)
def test_a_short_date_keeps_the_users_order(excel, region, code):
    excel.region = region
    excel.fill("A1", [["Day"], *([46_030 + 9 * n] for n in range(5))])
    excel.range("A2:A6").vba_set("NumberFormat", "m/d/yyyy")
    excel.press("FitLine")
    assert {own.replace("\\", "") for own in formats_on_sheet(excel) if "y" in own} == {code}


def test_a_german_user_gives_columns_and_options_with_their_own_separators(excel):
    excel.region = GERMANY
    excel.fill("C1", [["Model 2.5"], [2], [3], [3], [5], [4]])
    excel.select("B2")
    excel.app.answer_dialogs("level=0,975; errors=hc1")
    excel.press("RegressionOptions")
    assert excel.prompts[1] == "$A$1:$A$6;$C$1:$C$6"
    assert excel.press("Refresh") == []
    assert ("97,5%" in excel.texts(), "Model 2,5" in excel.texts()) == (True, False)
    assert excel.evaluate('Range("B3").Value').startswith("Up to date")


@pytest.mark.parametrize(
    ("code", "amount"),
    [
        ("$#,##0.00", "€5"),
        ('_-* #,##0.00 $_-;-* #,##0.00 $_-;_-* "-"?? $_-;_-@_-', "5 €"),
        # Real dollars, which Excel marks as such on a computer whose currency is another.
        ("[$$-409]#,##0", "$5"),
        ('"$"#,##0', "$5"),
        (r"\$#,##0", "$5"),
        ("[$£-809]#,##0", "£5"),
        # The Comma style only leaves room for the sign.
        ("_-* #,##0.00 _$_-", "5"),
    ],
)
def test_only_a_bare_dollar_sign_is_the_computers_currency(code, amount):
    assert Quantity("", EURO.explicit_format(code)).value_text(5) == amount


@pytest.mark.parametrize(
    ("written", "respelt"),
    [
        ("From 1,234,567.5 to 0.25, or −3.5%.", "From 1.234.567,5 to 0,25, or −3,5%."),
        ("Rows 12, 13 and 140 of 2,000.", "Rows 12, 13 and 140 of 2.000."),
        ("p = 1.2e-05 on 1.2.2026 for Plan 2.0", "p = 1,2e-05 on 1.2.2026 for Plan 2.0"),
    ],
)
def test_sentences_take_the_separators_and_names_do_not(written, respelt):
    assert respeller(EURO, [as_range(["Plan 2.0", "0.25"], "x")])(written) == respelt


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("margin=40%; budget=25.000 €", "margin=40%; budget=25000 €"),
        ("1.250.000,50", "1250000,50"),
        ("value=1,500; omit=Plan 2.500", "value=1,500; omit=Plan 2.500"),
    ],
)
def test_an_amount_may_be_typed_with_the_users_own_thousands(typed, plain):
    assert EURO.without_thousands(typed) == plain
