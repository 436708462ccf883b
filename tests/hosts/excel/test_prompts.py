"""What the buttons ask, and what they work out for themselves."""

import re

import pytest
from pyopenvba.interpreter._values import EMPTY, VBAErrorValue, error

from sheetfit.cells.table.finder import SAMPLE_ROWS
from sheetfit.formulas import CATALOG
from sheetfit.hosts.dialogue.dialogues import dialogue_for
from sheetfit.reports.kinds import REPORTS
from tests.support.data import SLOPE, digits14
from tests.support.excel import CANCEL

COLUMNS = {
    "Week": [f"2026-03-{2 + 7 * n:02}" for n in range(4)] + ["2026-03-30", "2026-04-06"],
    "Paid": [f"2026-0{n + 3}-20" for n in range(6)],
    "Ads": [3, 9, 4, 12, 7, 20],
    "Visits": [50, 31, 72, 44, 90, 65],
    "Revenue": [21, 40, 29, 52, 36, 81],
    "Orders": [2, 5, 3, 7, 4, 9],
    "Cost of sales": [11, 19, 15, 22, 17, 40],
    "Region": ["East", "West"] * 3,
    "Store": [f"Shop {letter}" for letter in "ABCDEF"],
}


@pytest.mark.parametrize(
    ("button", "names", "selection", "prompts"),
    [
        ("FitLine", "Store,Ads,Revenue", "E3", []),
        ("FitLine", "Week,Revenue", "E3", []),
        ("FitLine", "Week,Ads,Revenue", "E3", ["G", "F"]),
        ("FitLine", "Ads,Visits,Revenue", "E1:E7,G1:G7", []),
        ("Regression", "Ads,Revenue", "F3", []),
        ("Regression", "Ads,Revenue", "E1", ["E"]),
        ("Regression", "Ads,Visits,Revenue", "G3", ["EF"]),
        ("Regression", "Ads,Region,Revenue", "E1:G7", []),
        ("Regression", "Ads,Visits,Revenue", "E1:G7", ["G"]),
        ("Regression", "Week,Ads,Visits,Revenue", "E1:H7", ["H", "FG"]),
        ("Forecast", "Week,Visits", "E1", []),
        ("Forecast", "Week,Ads,Revenue", "E1", ["G"]),
        ("Forecast", "Week,Ads,Revenue", "G2", []),
        ("Regression", "Visits,Ads,Revenue", "E1", ["E", "FG"]),
        ("Forecast", "Week,Ads,Revenue", "F2", ["F"]),
        ("Forecast", "Week,Orders,Revenue", "E1", ["F"]),
        ("Forecast", "Week,Visits,Cost of sales", "E1", ["F"]),
        ("Forecast", "Week,Paid,Revenue", "G2", ["E"]),
        ("AdSpendRoi", "Week,Revenue,Ads", "F2", ["G"]),
        ("AdSpendRoi", "Week,Revenue,Ads,Region", "F2", ["G", ""]),
        ("AdSpendRoi", "Revenue,Ads", "E2", ["", "F"]),
    ],
)
def test_only_what_the_table_leaves_open_is_asked(excel, button, names, selection, prompts):
    excel.fill("E1", zip(*([name, *COLUMNS[name]] for name in names.split(",")), strict=True))
    excel.select(selection)
    excel.app.answer_dialogs(CANCEL)
    messages = excel.press(button)
    assert excel.prompts == [lanes and f"${lanes[0]}$1:${lanes[-1]}$7" for lanes in prompts]
    assert len(messages) == (button in ("Forecast", "AdSpendRoi"))


def test_the_prompt_for_x_names_the_y_that_was_worked_out(excel):
    excel.fill("C1", [["Rooms {0}" * 9], [2], [3], [3], [5], [4]])
    excel.select("C2")
    excel.press("Regression")
    assert 'what explains "Rooms {0}Rooms' in excel.prompt_texts[0]


@pytest.mark.parametrize("kind", [*REPORTS, *CATALOG])
def test_every_prompt_fits_excels_box_with_a_long_name(kind):
    assert max(len(q.text.format(y="N" * 32)) for q in dialogue_for(kind).questions) <= 255


def test_a_prompt_sends_only_the_rows_that_a_proposal_reads(excel, dll):
    excel.fill("A1", [["Sales by size", None], *excel.app.sheet("Sheet1").rows()])
    excel.range("B1").vba_get("ClearContents")
    excel.fill("A3000", [[2500, 349_000]])
    excel.select("A:B")
    excel.app.answer_dialogs("")
    excel.press("Options")
    sent = [(args[1], args[4]) for request, args in dll.requests if request == "question"]
    heights = {len(area[0]) for pair in sent for areas in pair for area in areas or ()}
    assert (heights, excel.figures()["Rows used"]) == ({SAMPLE_ROWS}, 6)


@pytest.mark.parametrize(("typed", "sheets"), [("", 2), (CANCEL, 1)])
def test_options_that_were_cleared_are_not_a_cancel(excel, typed, sheets):
    excel.app.answer_dialogs(typed)
    assert len(excel.press("Options")) == 1
    assert len(excel.sheet_names()) == sheets
    assert sheets == 1 or excel.figures()["Slope"] == digits14(SLOPE)


@pytest.mark.parametrize("answer", [error(1004, "It failed"), EMPTY, VBAErrorValue(2015)])
def test_a_failure_at_a_range_prompt_is_not_a_cancel(excel, answer):
    excel.range_answers = [answer]
    (message,) = excel.press("Options")
    assert "It failed" in message or "did not hand over" in message
    assert excel.sheet_names() == ["Sheet1"]


@pytest.mark.parametrize("button", ["FitLine", "Regression"])
def test_a_column_of_years_is_never_taken_as_y(excel, button):
    excel.fill(
        "E1", [["Revenue", "Year"], *zip(COLUMNS["Revenue"], range(2019, 2025), strict=True)]
    )
    excel.select("E1:F7")
    assert (excel.press(button), excel.prompts) == ([], [])
    assert re.match("Revenue against Year|Year shows no clear link with Revenue", excel.texts())


def test_the_column_pointed_at_is_y_even_before_the_only_other_numbers(excel):
    names = ["Region", "Revenue", "Ads"]
    excel.fill("E1", zip(*([name, *COLUMNS[name]] for name in names), strict=True))
    excel.select("F2")
    excel.press("Regression")
    assert excel.texts().startswith("Ads has the strongest link with Revenue")
    assert "Region: West" in excel.texts()
