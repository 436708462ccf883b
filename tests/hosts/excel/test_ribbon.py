import statistics

import numpy as np
import pytest
from pyopenvba.apps.excel import Application, Range, Worksheet
from pyopenvba.apps.excel._windows import Window
from pyopenvba.interpreter._values import NOTHING, error

from benchmarks.series import months, trend
from sheetfit.hosts.excel import buttons
from tests.support.data import HOUSES, PRICE, SLOPE, SQFT, digits14
from tests.support.excel import CANCEL
from tests.support.excel_members import CSV, XLS, XLSX, add_member
from tests.support.reports import roas_in
from tests.support.shop import Shop


def status(excel):
    return excel.evaluate('ActiveSheet.Range("B3").Value')


@pytest.mark.parametrize("selection", ["A1:B6", "A3", "B4", "B1:B6", "A1:A6,B1:B6"])
def test_fit_line_adds_a_report_and_leaves_the_data_alone(excel, selection, tmp_path):
    excel.select(selection)
    assert excel.press("FitLine") == []
    assert (excel.prompts, excel.sheet_names()) == ([], ["Sheet1", "Fit line"])
    assert 'This takes "Price" as y, the outcome, and "Size" as x.' in excel.texts()
    assert excel.figures()["Slope"] == digits14(SLOPE)
    assert excel.app.sheet("Sheet1").rows() == HOUSES
    assert len(excel.app.workbooks()) == 1
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("rows", "selection", "y", "x"),
    [
        ([["Q1 review"], *HOUSES], "E3", "$F$2:$F$7", "$E$2:$E$7"),
        (list(zip(*HOUSES, strict=True)), "F1", "$E$2:$J$2", "$E$1:$J$1"),
        ([[n or "ID", *row] for n, row in enumerate(HOUSES)], "G2", "$G$1:$G$6", "$F$1:$F$6"),
        (HOUSES, "E:F", "$F:$F", "$E:$E"),
        ([["Town", *row] for row in HOUSES], "E2", "$G$1:$G$6", "$F$1:$F$6"),
        ([[*row, row[0]] for row in HOUSES], "F2", "$F$1:$F$6", "$E$1:$E$6"),
        ([[*row, row[0]] for row in HOUSES], "E2", "$G$1:$G$6", "$E$1:$E$6"),
    ],
)
def test_proposals(excel, rows, selection, y, x):
    excel.fill("E1", rows)
    excel.select(selection)
    excel.range_answers = [y, False]
    excel.press("Options")
    assert excel.prompts == [y, x]


def test_dates_beside_two_measures_are_labels(excel):
    excel.fill("E1", [["Week", *HOUSES[0]], *([46000 + 7 * n, *HOUSES[n]] for n in range(1, 6))])
    excel.range("E2:E6").vba_set("NumberFormat", "d-mmm-yy")
    excel.select("E2")
    excel.press("FitLine")
    assert excel.prompts == ["$G$1:$G$6", "$F$1:$F$6"]


@pytest.mark.parametrize("answers", [[False], ["B1:B6", False]])
def test_cancelling_changes_nothing(excel, answers):
    excel.range_answers = answers
    assert excel.press("Options") == []
    assert excel.sheet_names() == ["Sheet1"]


def test_an_empty_selection_gives_an_empty_prompt(excel):
    excel.select("M20")
    assert excel.press("FitLine") == []
    assert excel.prompts == [""]


def test_number_formats_reach_the_report(excel):
    excel.range("B2:B6").vba_set("NumberFormat", "$#,##0")
    excel.press("FitLine")
    assert "increase of $164 in Price" in excel.evaluate('ActiveSheet.Range("B2").Value')


def test_a_refusal_is_one_message_that_names_the_cell(excel):
    excel.fill("B3", [["12O0"]])
    (message,) = excel.press("FitLine")
    assert "Sheet1!B3" in message
    assert excel.sheet_names() == ["Sheet1"]


def test_the_report_notices_a_change_and_refresh_builds_another(excel):
    excel.press("FitLine")
    assert status(excel).startswith("Up to date")
    excel.fill("Sheet1!B2", [[row[1] * 2] for row in HOUSES[1:]])
    assert status(excel).startswith("Out of date")

    assert excel.press("Refresh") == []
    assert sorted(excel.sheet_names()) == ["Fit line", "Fit line (2)", "Sheet1"]
    assert excel.figures()["Slope"] == digits14(2 * SLOPE)
    assert status(excel).startswith("Up to date")


def test_whole_columns_take_in_rows_added_later(excel):
    excel.select("A:B")
    excel.press("FitLine")
    assert status(excel).startswith("Up to date")
    excel.fill("Sheet1!A7", [[2500, 330_000]])
    assert status(excel).startswith("Out of date")
    excel.press("Refresh")
    assert excel.figures()["Rows used"] == 6


def test_refresh_follows_cells_that_moved(excel):
    excel.app.sheet("Sheet1").sheet.vba_set("Name", "Q1 'final' (2)")
    excel.press("FitLine")
    excel.range("'Q1 ''final'' (2)'!1:2").vba_get("Insert")
    assert status(excel).startswith("Up to date")
    assert excel.press("Refresh") == []
    assert excel.figures()["Slope"] == digits14(SLOPE)


def test_an_ambiguity_asks_for_an_option_and_refresh_keeps_it(excel):
    excel.fill("A1", [[2025, 2026]])
    excel.app.answer_dialogs("header=true, level=90%")
    (question,) = excel.press("FitLine")
    assert "header=true" in question
    assert excel.press("Refresh") == []
    assert excel.figures()["Slope"] == digits14(SLOPE)
    assert "Slope, lower 90%" in excel.figures()


def test_refresh_says_why_it_cannot(excel):
    assert "not a report" in excel.press("Refresh")[0]
    excel.press("FitLine")
    excel.range("Sheet1!A:A").vba_get("Delete")
    assert status(excel).startswith("Out of date")
    assert "deleted" in excel.press("Refresh")[0]


@pytest.mark.parametrize("obstacle", ["csv", "protected"])
def test_a_workbook_that_cannot_hold_the_report_gets_a_new_one(
    excel, obstacle, tmp_path, monkeypatch
):
    # pyOpenVBA can't calculate a link to another workbook, so the formulas are only collected.
    formulas = []
    monkeypatch.setattr(
        Range._vba_members["formula2"], "setter", lambda _, text: formulas.append(text)
    )
    if obstacle == "csv":
        excel.book.test_format = CSV
    else:
        excel.book.vba_get("Protect", [], {"Structure": True})
    assert excel.press("FitLine") == []
    assert [excel.sheet_names(book) for book in excel.app.workbooks()] == [["Sheet1"], ["Fit line"]]
    assert formulas[0] == f"=ROWS('[{excel.book.name}]Sheet1'!$B$1:$B$6)"
    assert list(tmp_path.iterdir()) == []


def test_a_failure_restores_settings_and_deletes_the_file(excel, tmp_path, monkeypatch):
    def refuse(*_):
        raise error(1004, "Copy failed")

    monkeypatch.setattr(Worksheet, "Copy", refuse)
    assert "Copy failed" in excel.press("FitLine")[0]
    assert excel.evaluate("Application.ScreenUpdating And Application.EnableEvents") is True
    assert (len(excel.app.workbooks()), list(tmp_path.iterdir())) == (1, [])


@pytest.mark.parametrize("button", ["FitLine", "Refresh", "ExplainError"])
def test_buttons_say_when_python_is_missing(excel, dll, button):
    dll.settings = {}
    (message,) = excel.press(button)
    assert "install.ps1" in message


# Exactly 10 + 2 Ads + 5 in the West + 3 with a promotion.
STORES = [
    ["Store", "Ads", "Region", "Sales", "Promo"],
    *(
        [
            f"S-{n}",
            ads,
            "West" if n % 2 else "East",
            10 + 2 * ads + 5 * (n % 2) + 3 * (n > 3),
            n > 3,
        ]
        for n, ads in enumerate([3, 9, 4, 12, 7, 20, 6])
    ),
]


def estimates(excel):
    rows = excel.evaluate('Range("B5:C90").Value2')
    # The table of terms comes after that of the drivers.
    return {term: value for term, value in rows if term in ("Ads", "Region: West", "Promo")}


def test_regression_proposes_every_usable_column_and_refresh_repeats_it(excel):
    excel.fill("E1", STORES)
    excel.select("H3")
    excel.app.answer_dialogs("errors=hc1")
    (question,) = excel.press("RegressionOptions")
    assert "degree=2" in question
    assert excel.prompts == ["$H$1:$H$8", "$F$1:$G$8,$I$1:$I$8"]
    assert estimates(excel) == {"Ads": 2, "Region: West": 5, "Promo": 3}
    assert status(excel).startswith("Up to date")
    for cell, changed, original in (("G2", "West", "East"), ("I2", True, False)):
        excel.fill(f"Sheet1!{cell}", [[changed]])
        assert status(excel).startswith("Out of date")
        excel.fill(f"Sheet1!{cell}", [[original]])
    assert excel.press("Refresh") == []
    assert "Regression (2)" in excel.sheet_names()
    assert estimates(excel) == {"Ads": 2, "Region: West": 5, "Promo": 3}


def test_the_x_proposed_never_holds_the_y_that_was_chosen(excel):
    excel.fill("E1", STORES)
    excel.select("E1")
    excel.range_answers = ["F1:F8", False]
    excel.press("RegressionOptions")
    assert excel.prompts[1] == "$G$1:$I$8"


def test_a_wrong_option_is_asked_for_again_and_one_x_stays_a_regression(excel):
    excel.select("B2")
    excel.app.answer_dialogs("log=Sise", "log=Size")
    assert 'did you mean "Size"' in excel.press("RegressionOptions")[1]
    excel.press("Refresh")
    assert sorted(excel.sheet_names()) == ["Regression", "Regression (2)", "Sheet1"]


@pytest.mark.parametrize(
    ("button", "options"),
    [
        ("Quadratic", "degree=2"),
        ("Cubic", "degree=3"),
        ("Log", "log=x"),
        ("Exponential", "log=y"),
        ("Power", "log=both"),
    ],
)
def test_fit_line_draws_curves(excel, button, options):
    assert excel.press(button) == []
    data = 'Range("Sheet1!B1:B6"), Range("Sheet1!A1:A6")'
    expected = excel.evaluate(f'LR_PREDICT({data}, 1500, "{options}")')
    assert excel.figures()["Predicted Price"] == pytest.approx(expected)


@pytest.mark.parametrize(("selection", "y"), [("A1", "$A$1:$A$6"), ("A1:B6", "$B$1:$B$6")])
def test_regression_takes_a_first_column_as_y_only_when_it_is_pointed_at(excel, selection, y):
    excel.select(selection)
    excel.range_answers = [False]
    excel.press("RegressionOptions")
    assert excel.prompts == [y]


def first_figures(excel):
    found = roas_in(excel.evaluate('Range("B1:I60").Value2'))
    return {name: roas for name, roas in found.items() if name != "Total"}


def test_ad_spend_roi_proposes_its_ranges_asks_for_the_margin_and_refreshes(excel):
    shop = Shop(weeks=30)
    rows = [[*d, *y, *x] for d, y, x in zip(shop.dates, shop.outcome, shop.spend, strict=True)]
    excel.fill("E1", rows)
    excel.range("E2:E31").vba_set("NumberFormat", "d-mmm-yy")
    excel.select("E5")
    excel.app.answer_dialogs("40 %")
    (question,) = excel.press("AdSpendRoi")
    assert "margin" in question
    assert excel.prompts == ["$F$1:$F$31", "$G$1:$H$31"]
    expected = {
        name: row["ROAS"] for name, row in shop.roi("margin=40%").items() if name != "Total"
    }
    assert first_figures(excel) == pytest.approx(expected)
    assert status(excel).startswith("Up to date")
    assert excel.press("Refresh") == []
    assert "margin of 40%" in excel.texts()
    assert first_figures(excel) == pytest.approx(expected)


def test_ad_spend_roi_takes_an_export_in_any_order_of_columns(excel):
    shop = Shop(weeks=30)
    excel.fill("E1", [[*d, *y] for d, y in zip(shop.dates, shop.outcome, strict=True)])
    export = [[cost, channel, day] for day, channel, cost in shop.export(days=(0, 6))]
    excel.fill("J1", export)
    excel.range_answers = ["F1:F31", "E1:E31", f"J1:L{len(export)}", *[False] * 4]
    excel.app.answer_dialogs("unknown")
    excel.press("AdSpendRoiOptions")
    assert first_figures(excel) == pytest.approx(
        {c: shop.roi()[c]["ROAS"] for c in ("Search", "TV")}, rel=1e-6
    )


def test_ad_spend_roi_takes_exports_a_sheet_at_a_time_and_refreshes(excel):
    shop = Shop(weeks=30)
    excel.fill("E1", [[*d, *y] for d, y in zip(shop.dates, shop.outcome, strict=True)])
    for name, cost in (("Search", "Cost"), ("TV", "Amount spent (USD)")):
        excel.book.vba_get("Worksheets").vba_get("Add").vba_set("Name", name)
        rows = [[d, "Spring", 9 * c, c] for d, own, c in shop.export((0, 6))[1:] if own == name]
        total = [rows[0][0], None, None, sum(row[3] for row in rows)]
        excel.fill(
            f"{name}!A1", [["Campaign report"], ["Day", "Campaign", "Clicks", cost], total, *rows]
        )
    excel.app.sheet("Sheet1").sheet.vba_get("Activate")
    excel.range_answers = ["F1:F31", "E1:E31", "Search!B7", "TV!A1", *[False] * 4]
    excel.app.answer_dialogs("unknown")
    assert len(excel.press("AdSpendRoiOptions")) == 1
    expected = pytest.approx({c: shop.roi()[c]["ROAS"] for c in ("Search", "TV")}, rel=1e-6)
    assert (first_figures(excel), excel.range_answers) == (expected, [])
    assert status(excel).startswith("Up to date")
    assert (excel.press("Refresh"), first_figures(excel)) == ([], expected)


def test_the_total_of_a_filtered_table_is_known_by_its_formula(excel):
    excel.fill("A7", [["=SUM(A2:A3)", "=SUM(B2:B3)"]])
    assert excel.evaluate('LR_SLOPE(Range("B:B"), Range("A:A"))') == digits14(SLOPE)
    excel.select("A3")
    assert (excel.press("FitLine"), excel.figures()["Slope"]) == ([], digits14(SLOPE))


def test_ad_spend_roi_proposes_a_flag_or_a_price_as_a_control(excel):
    rows = [
        [45663 + 7 * n, 900 + n * n, n % 2, 5 + n % 3, n * 7 % 11, n * 5 % 13] for n in range(20)
    ]
    excel.fill("E1", [["Week", "Revenue", "Sale", "Price", "Search", "TV spend"], *rows])
    excel.range("E2:E21").vba_set("NumberFormat", "d-mmm-yy")
    excel.select("F5")
    excel.app.answer_dialogs(CANCEL)
    excel.press("AdSpendRoi")
    assert excel.prompts == ["$I$1:$J$21", "$G$1:$H$21"]


@pytest.mark.parametrize(
    ("name", "dates"),
    [("Month", [45688 + 7 * n for n in range(9)]), ("Year", [2018 + n for n in range(9)])],
)
def test_forecast_proposes_its_ranges_and_refreshes(excel, name, dates):
    sales = [110, 123, 129, 141, 155, 158, 171, 0, 0]
    excel.fill("E1", [[name, "Units"], *zip(dates, sales, strict=True)])
    excel.select("E3")
    excel.app.answer_dialogs("3, level=80%", "periods=3, level=80%, zeros=skip")
    first, second = excel.press("Forecast")
    assert ("How many periods" in first, "ends in zero" in second) == (True, True)
    assert excel.prompts == []
    finding = excel.evaluate('Range("B2").Value')
    assert "80% range" in finding
    assert status(excel).startswith("Up to date")
    assert excel.press("Refresh") == []
    assert (len(excel.sheet_names()), excel.evaluate('Range("B2").Value')) == (3, finding)


@pytest.mark.parametrize(
    "button",
    [
        "FitLine",
        "Regression",
        "AdSpendRoi",
        "Forecast",
        "LiftTest",
        "Refresh",
        "Swap",
        "LR_SLOPE",
        "ExplainError",
        "RepairFormulas",
        "CopyForSharing",
    ],
)
def test_with_no_workbook_open_each_button_says_so(excel, button):
    excel.app.application.active_book = None
    (message,) = excel.press(button)
    assert "first, and enable editing" in message


def test_with_a_chart_selected_the_cells_before_it_are_used(excel, monkeypatch):
    cells = excel.range("A3")
    for kind, name, getter in (
        (Window, "RangeSelection", lambda _: cells),
        (Application, "Selection", lambda _: excel.book),
        (Application, "ActiveCell", lambda _: NOTHING),
    ):
        monkeypatch.setitem(kind._vba_members, name.lower(), kind._vba_members[name.lower()])
        add_member(kind, name, getter)
    assert (excel.press("FitLine"), excel.figures()["Slope"]) == ([], digits14(SLOPE))


def test_a_name_in_use_and_manual_calculation_change_nothing(excel):
    excel.app.sheet("Sheet1").sheet.vba_set("Name", "Fit line")
    excel.app.application.vba_set("Calculation", manual := -4135)
    excel.select("A3")
    assert excel.press("FitLine") == []
    assert excel.sheet_names() == ["Fit line", "Fit line (2)"]
    assert excel.figures()["Slope"] == digits14(SLOPE)
    assert excel.evaluate("Application.Calculation") == manual


@pytest.mark.parametrize("file_format", [XLSX, XLS])
def test_a_report_keeps_the_1904_date_system(excel, file_format, monkeypatch):
    # pyOpenVBA can't calculate a reference to another workbook.
    monkeypatch.setattr(buttons, "add_record", lambda *_: [])
    excel.book.test_date1904, excel.book.test_format = True, file_format
    excel.fill("E1", [["Week", "Units"], *([44_565 + 7 * n, 90 + n * n % 7] for n in range(9))])
    excel.select("E3")
    excel.app.answer_dialogs("1")
    excel.press("Forecast")
    assert "9 Mar 2026" in excel.evaluate('Range("B2").Value')
    assert excel.evaluate("ActiveWorkbook.Date1904") is True
    assert [44_628] in excel.evaluate('Range("B5:B40").Value2')


def test_show_left_out_selects_the_cells_that_are_the_cause(excel):
    excel.select("A1:B6")
    excel.press("FitLine")
    assert excel.press("ShowLeftOut") == ["5 rows used, 0 left out."]
    excel.fill("Sheet1!A7", [["n/a", 5], [2500, None], ["USD 2600", 365_000]])
    excel.app.sheet("Sheet1").sheet.vba_get("Activate")
    excel.select("A1:B9")
    excel.press("FitLine")
    (message,) = excel.press("ShowLeftOut")
    assert message.startswith("6 rows used, 2 left out. Text read as a number or a date: 1 cell.")
    assert excel.evaluate("Selection.Worksheet.Name & Selection.Address") == "Sheet1$A$7,$B$8"


def test_no_link_to_the_temporary_file_is_left(excel):
    excel.book.test_links = [r"C:\Plans\Budget.xlsx"]
    assert excel.press("FitLine") == []
    assert excel.book.test_links == [r"C:\Plans\Budget.xlsx"]


@pytest.mark.parametrize(
    ("rows", "selection"), [(HOUSES, "E:F"), (list(zip(*HOUSES, strict=True)), "E1:J2")]
)
def test_swap_builds_the_line_the_other_way_round_and_back(excel, rows, selection):
    excel.fill("E1", rows)
    excel.select(selection)
    excel.press("FitLine")
    assert excel.press("Swap") == []
    assert excel.figures()["Slope"] == digits14(statistics.linear_regression(PRICE, SQFT).slope)
    assert 'This takes "Size" as y' in excel.texts()
    assert status(excel).startswith("Up to date")
    assert (excel.press("Swap"), excel.figures()["Slope"]) == ([], digits14(SLOPE))
    assert len(excel.sheet_names()) == 4


@pytest.mark.parametrize("x", ["F1:G8", "F1:F8,I1:I8"])
def test_swap_refuses_a_report_with_several_x(excel, x):
    excel.fill("E1", STORES)
    excel.select("H3")
    excel.range_answers = [x]
    excel.press("Regression")
    assert "works on a Fit line report" in excel.press("Swap")[0]


def test_ad_spend_roi_takes_limits_and_tests_and_refreshes_with_them(excel):
    shop, tests = Shop(weeks=40), [["Channel", "ROAS", "Lower", "Upper"], ["TV", 1.0, 0.9, 1.1]]
    rows = zip(shop.dates, shop.outcome, shop.spend, strict=True)
    excel.fill("E1", [[*d, *y, *x] for d, y, x in rows])
    excel.fill("K1", [["Channel", "Least", "Most"], ["Search", 0, 11]])
    excel.fill("K5", tests)
    excel.range_answers = ["F1:F41", "E1:E41", "G1:H41", False, "K1:M2", "K5:N6"]
    excel.app.answer_dialogs("50%, budget=best")
    excel.press("AdSpendRoiOptions")
    for _ in range(2):
        assert first_figures(excel)["TV"] == pytest.approx(shop.roi(None, tests)["TV"]["ROAS"])
        page = excel.evaluate('Range("B1:D40").Value2')
        assert next(row[2] for row in page if row[0] == "Search") == 11
        assert status(excel).startswith("Up to date")
        assert excel.press("Refresh") == []


def test_fit_line_takes_the_table_s_dates_and_keeps_them_on_refresh(excel):
    random = np.random.default_rng(1)
    rows = np.column_stack([months(14), trend(random, 14), trend(random, 14)])
    excel.fill("E1", [["Month", "Rate", "Sales"], *random.permutation(rows).tolist()])
    excel.range("E2:E15").vba_set("NumberFormat", "mmm-yy")
    excel.select("G2")
    excel.press("FitLine")
    for _ in range(2):
        assert "only moves together" in excel.evaluate('Range("B2").Value')
        assert excel.press("Refresh") == []
