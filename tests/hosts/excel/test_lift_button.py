"""The Lift test button and LR_LIFT's entry in Insert function, in the model of Excel."""

import pytest

from sheetfit.formulas import evaluate
from sheetfit.formulas.sample_sheet import TABLES, sample_range
from sheetfit.hosts.excel.vba_source import vba_modules
from tests.support.excel_members import GERMANY

START = "2026-04-27"


@pytest.fixture(autouse=True)
def _regions(excel):
    excel.fill("E1", TABLES["T"])
    excel.select("F2")


def title(excel):
    return excel.evaluate('Range("B1").Value')


def test_the_button_asks_for_regions_and_dates_and_refreshes(excel):
    excel.app.answer_dialogs("", "2026-04-29", f"{START}, spend=100")
    first, second, third = excel.press("LiftTest")
    assert ("first row?" in first, "is missing" in second, "falls between" in third) == (True,) * 3
    assert excel.prompts == ["$F$1:$F$21", "$G$1:$H$21"]
    assert title(excel).startswith("The extra spend brought a clear lift")
    excel.fill("Sheet1!F18", [[499], [468], [447], [495]])
    assert excel.evaluate('Range("B3").Value').startswith("Out of date")
    assert excel.press("Refresh") == []
    assert title(excel).startswith("The test shows no clear lift")
    assert excel.press("ShowLeftOut") == ["20 rows used, 0 left out."]


def test_cancel_at_the_controls_gives_a_forecast_and_a_plan_is_asked_for_its_end(excel):
    excel.range_answers = ["F1:F21", False]
    excel.app.answer_dialogs("2026-06-01", "2026-06-01, end=2026-06-22")
    assert "give its end too" in excel.press("LiftTest")[1]
    assert title(excel).startswith("With no control regions, a test of 4 weeks")


def test_insert_function_turns_what_is_typed_into_arguments(excel):
    excel.region = GERMANY
    excel.range_answers = ["F1:F21", False]
    excel.app.answer_dialogs(f"{START}; spend=-1.500; level=90%")
    excel.press("LR_LIFT")
    formula = f'=LR_LIFT($F$1:$F$21,,$E$1:$E$21,"{START}",,-1500,"level=0.9")'
    assert excel.evaluate("ActiveCell.Formula2") == formula
    expected = evaluate(
        "LR_LIFT", sample_range("U", "U", 21), None, sample_range("T", "T", 21), START
    )
    assert excel.evaluate('Range("K2").Value2') == pytest.approx(expected[1][1])
    assert excel.range("K5").vba_get("NumberFormat") == "0.0%"


@pytest.mark.parametrize("control", ["G:H", "K:L"])
def test_whole_columns_give_what_their_filled_cells_give(excel, control):
    call = f'LR_LIFT(Range("F:F"), Range("{control}"), Range("E:E"), Range("E18"))'
    test, others, dates = (sample_range(*letters, 21) for letters in ("UU", "VW", "TT"))
    expected = evaluate("LR_LIFT", test, others if control == "G:H" else None, dates, START)
    assert excel.evaluate(call)[1][1] == pytest.approx(expected[1][1])


def test_the_wrapper_uses_no_reserved_word_and_lets_control_be_skipped():
    source = vba_modules()["SheetFitFunctions"]
    assert "LR_LIFT(test As Variant, Optional control As Variant, Optional dates" in source
    assert " end As " not in source
