"""The Forecast button and LR_FORECAST with many series and a driver, in the model of Excel."""

import numpy as np
import pytest

from tests.support.forecasts import MONTHS, block, sales, table

PRICE = np.random.default_rng(0).uniform(8, 12, 27).round(2)
TEA, COFFEE = (sales(24, seed=seed) - 15 * (PRICE[:24] - 10) for seed in (1, 2))


@pytest.fixture(autouse=True)
def _products(excel):
    columns = [["Month", *MONTHS[:27]], ["Tea", *TEA], ["Coffee", *COFFEE], ["List", *PRICE]]
    excel.fill("E1", block(columns, 28))
    excel.select("E1:H28")


def test_the_button_proposes_the_products_and_the_plan_and_refreshes(excel):
    excel.app.answer_dialogs("3")
    excel.press("Forecast")
    assert excel.prompts == ["$F$1:$G$28", "$H$1:$H$28"]
    title = excel.evaluate('Range("B1").Value')
    assert title.startswith("The total of 2 series should come to")
    excel.fill("Sheet1!H26", [[20]])
    assert excel.evaluate('Range("B3").Value').startswith("Out of date")
    assert excel.press("Refresh") == []
    assert excel.evaluate('Range("B1").Value') != title


def test_insert_function_writes_the_drivers_last(excel):
    excel.app.answer_dialogs("3, total=all")
    excel.press("LR_FORECAST")
    formula = '=LR_FORECAST($F$1:$G$28,$E$1:$E$28,3,"total=all",$H$1:$H$28)'
    assert excel.evaluate("ActiveCell.Formula2") == formula
    expected = table([TEA, COFFEE], periods=3, options="total=all", drivers=[PRICE])
    assert excel.evaluate("ActiveCell.SpillingToRange.Value2")[-1] == pytest.approx(expected[-1])
