"""The Insert function menu, in the model of Excel."""

import pytest
from pyopenvba.interpreter._values import VBAErrorValue

from sheetfit.formulas import CATALOG
from sheetfit.formulas.catalog import Job
from sheetfit.formulas.sample_sheet import TABLES
from tests.support.data import HOUSES, SLOPE, digits14
from tests.support.excel import CANCEL
from tests.support.excel_members import GERMANY

# For each function that isn't tried on the sales table: its table, what is typed, ranges chosen.
OWN_CASES = {
    "LR_FORECAST": ("N", "4", []),
    "LR_LIFT": ("T", "2026-04-27", []),
    "LR_ROI": ("E", "", []),
    "LR_CONTRIBUTIONS": ("E", "", []),
    "LR_COST": ("E", "", []),
    "LR_BRIDGE": ("E", "against=previous", []),
    "LR_BUDGET": ("E", "90", []),
    "LR_SCENARIO": ("E", "", ["F1:F27", "G1:H27", "G1:H3"]),
    "LR_SOLVE": ("A", "80", ["E1:E13", "F1:G13"]),
    "LR_BETA": ("T", "frequency=weekly", ["F1:F21", "G1:G21", "E1:E21"]),
    "LR_EACH": ("E", "", []),
    "LR_PIVOT": ("J", "", ["G1:G7", "Z1:Z4"]),
}


@pytest.fixture(autouse=True)
def _cursor_in_the_outcome(excel):
    excel.select("B2")


def inserted(excel):
    return excel.evaluate("ActiveCell.Address(False, False) & ActiveCell.Formula2")


def number_format(excel, address):
    return excel.range(address).vba_get("NumberFormat")


def test_the_menu_lists_each_function_once_under_its_job(excel):
    (menu,) = excel.ribbon.findall(".//*[@id='SheetFitInsertMenu']")
    listed = [(button.get("label"), group.get("label")) for group in menu for button in group]
    assert sorted(listed) == sorted((name, f.job.value) for name, f in CATALOG.items())
    assert [group.get("label") for group in menu if len(group)] == [job.value for job in Job]


@pytest.mark.parametrize("name", CATALOG)
def test_each_function_is_entered_and_calculates(excel, name):
    corner, typed, excel.range_answers = OWN_CASES.get(name, ("A", "", []))
    excel.fill("E1", TABLES[corner])
    excel.fill("Z1", [row[:1] for row in TABLES["E"][:4]])
    excel.select("E2")
    excel.app.answer_dialogs(typed)
    excel.press(name)
    assert f"1={name}(" in inserted(excel)
    assert not isinstance(excel.evaluate("ActiveCell.Value2"), VBAErrorValue)
    assert len(excel.messages()) == (
        name
        in ("LR_FORECAST", "LR_LIFT", "LR_BUDGET", "LR_ROLLING", "LR_BRIDGE", "LR_SOLVE", "LR_BETA")
    )


def test_two_columns_need_no_prompt_and_predictions_line_up_in_their_currency(excel):
    excel.region = GERMANY
    excel.range("B2:B6").vba_set("NumberFormat", "#,##0 $")
    assert (excel.press("LR_PREDICT"), excel.prompts) == ([], [])
    assert inserted(excel) == "D1=LR_PREDICT($B$1:$B$6,$A$1:$A$6)"
    assert excel.evaluate('Range("D2").Value2') == pytest.approx(111_184.21)
    assert number_format(excel, "D2:D6") == '#,##0" €"'


def test_a_forecast_shows_dates_and_takes_options(excel):
    excel.fill("E1", TABLES["N"])
    excel.select("F2")
    excel.app.answer_dialogs("some", "2; level=0,8")
    assert "The periods can't be" in excel.press("LR_FORECAST")[1]
    assert inserted(excel) == 'H1=LR_FORECAST($F$1:$F$13,$E$1:$E$13,2,"level=0,8")'
    assert excel.evaluate('Range("H2").Text') == "1 Jan 2027"
    assert number_format(excel, "I2:K3") == "0.0"


def test_only_the_amounts_among_the_statistics_are_money(excel):
    excel.range("B2:B6").vba_set("NumberFormat", "$#,##0")
    excel.press("LR_STATS")
    labels = [label for (label,) in excel.evaluate('Range("D1:D15").Value2')]
    money = [n for row, n in enumerate(labels, 1) if "$" in number_format(excel, f"E{row}")]
    assert money == ["RMSE", "MAE", "Standard error", "Leave-one-out RMSE"]


def test_nothing_is_written_over_or_made_to_touch_another_table(excel):
    excel.fill("D5", [["mine"]])
    excel.range("H3:I3").vba_get("Merge")
    excel.press("LR_RESIDUALS")
    assert (inserted(excel)[:3], excel.evaluate('Range("D5").Value2')) == ("K1=", "mine")
    assert excel.evaluate('Range("A1:B6").Value2') == HOUSES


def test_an_empty_cell_away_from_the_table_is_where_the_formula_goes(excel):
    excel.range("A20").vba_set("NumberFormat", "@")
    excel.select("F9")
    excel.press("LR_SLOPE")
    assert excel.prompts == ["$B$1:$B$20", "$A$1:$A$20"]
    assert inserted(excel).startswith("F9=LR_SLOPE(")
    assert excel.evaluate("ActiveCell.Value2") == digits14(SLOPE)


def test_a_formula_never_lies_within_its_own_arguments(excel):
    excel.range("A20").vba_set("NumberFormat", "@")
    excel.select("A10")
    excel.press("LR_SLOPE")
    assert inserted(excel) == "C10=LR_SLOPE($B$1:$B$20,$A$1:$A$20)"


def test_a_table_that_runs_across_gets_its_formula_below(excel):
    excel.fill("E1", zip(*HOUSES, strict=True))
    excel.select("F2")
    excel.press("LR_SLOPE")
    assert inserted(excel) == "E4=LR_SLOPE($E$2:$J$2,$E$1:$J$1)"


def test_data_on_another_sheet_and_in_separate_columns(excel):
    excel.fill("C1", [["Rooms"], [2], [3], [3], [5], [4]])
    excel.book.vba_get("Worksheets").vba_get("Add")
    excel.range_answers = ["Sheet1!B1:B6", "Sheet1!A1:A6,Sheet1!C1:C6"]
    assert excel.press("LR_R2") == []
    assert inserted(excel) == "A1=LR_R2(Sheet1!$B$1:$B$6,(Sheet1!$A$1:$A$6,Sheet1!$C$1:$C$6))"
    assert 0.9 < excel.evaluate("ActiveCell.Value2") < 1


def test_a_refusal_enters_nothing_and_a_remedy_becomes_an_option(excel):
    excel.fill("A1", [[2025, 2026]])
    excel.app.answer_dialogs(CANCEL)
    assert "header=true" in excel.press("LR_SLOPE")[0]
    assert excel.evaluate("ActiveSheet.UsedRange.Address") == "$A$1:$B$6"
    excel.app.answer_dialogs("header=true")
    excel.press("LR_SLOPE")
    assert inserted(excel) == 'D1=LR_SLOPE($B$1:$B$6,$A$1:$A$6,"header=true")'


def test_a_protected_sheet_is_named_before_any_prompt(excel):
    excel.app.sheet("Sheet1").sheet.vba_get("Protect")
    assert ("is protected" in excel.press("LR_SLOPE")[0], excel.prompts) == (True, [])
