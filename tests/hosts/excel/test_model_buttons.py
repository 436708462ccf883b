"""What the buttons propose, and the Beta button, in the model of Excel."""

import numpy as np
import pytest

from sheetfit.formulas import evaluate
from workbook.model_examples import CUSTOMERS, MARKET, STOCK


def title(excel):
    return excel.evaluate('Range("B1").Value')


@pytest.fixture
def customers(excel):
    excel.fill("H1", [row[1:] for row in CUSTOMERS.table[:120]])
    excel.select("K2")
    return excel


def test_a_yes_or_no_is_offered_a_logistic_fit_which_refresh_repeats(customers):
    customers.app.answer_dialogs("method=logistic")
    (asked,) = customers.press("Regression")
    assert '"Churned" is a yes or a no' in asked
    first = title(customers)
    assert "the chance of Churned" in first
    assert (customers.press("Refresh"), title(customers)) == ([], first)


def test_the_offer_can_be_declined_and_is_not_made_again(customers):
    customers.app.answer_dialogs("")
    assert len(customers.press("Regression")) == 1
    assert title(customers).startswith(
        "Churned is a yes or a no, which a straight line fits poorly"
    )
    assert customers.press("Refresh") == []


def test_a_wide_table_with_gaps_gets_a_model_from_one_press(excel):
    random = np.random.default_rng(0)
    values = random.normal(size=(80, 31))
    values[:, 30] = 5 * values[:, 2] + random.normal(size=80)
    rows = np.where(random.random((80, 31)) < [0.05] * 30 + [0], None, values).tolist()
    excel.fill("H1", [[*(f"Column {n}" for n in range(30)), "Sales"], *rows])
    excel.select("AL2")
    assert excel.press("Regression") == []
    assert title(excel).startswith("Column 2 has the strongest link with Sales")
    assert excel.press("ShowLeftOut") == ["80 rows used, 0 left out."]


@pytest.fixture
def downloads(excel):
    excel.fill("H1", STOCK.table[:200])
    excel.fill("K1", [MARKET.table[0], *MARKET.table[-260:]])
    excel.select("I2")
    excel.app.answer_dialogs("frequency=weekly")
    columns = (
        [row[n : n + 1] for row in own]
        for own in (STOCK.table[:200], MARKET.table[-260:])
        for n in (0, 1)
    )
    return evaluate("LR_BETA", *columns, "frequency=weekly")[1][2]


def test_the_beta_button_takes_two_downloads_and_refreshes(excel, downloads):
    excel.range_answers = ["L1:L261", "K1:K261"]
    excel.press("Beta")
    assert title(excel).startswith(f"Miner has a beta of {downloads:.2f} against Index")
    assert excel.press("Refresh") == []
    assert "Beta (2)" in excel.sheet_names()


def test_insert_function_enters_lr_beta(excel, downloads):
    excel.range_answers = ["L1:L261", "K1:K261"]
    excel.press("LR_BETA")
    assert excel.evaluate("ActiveCell.Offset(1, 2).Value2") == pytest.approx(downloads)


def test_insert_function_enters_lr_solve(excel):
    excel.fill("H1", [["Ads", "Profit"], *([n, 2 * n - 30 + n % 2] for n in range(12))])
    excel.select("I2")
    excel.app.answer_dialogs("0")
    excel.press("LR_SOLVE")
    assert excel.evaluate("ActiveCell.Formula2") == "=LR_SOLVE($I$1:$I$13,$H$1:$H$13,0)"
