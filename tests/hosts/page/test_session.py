"""What the page proposes, shows and refuses."""

import csv
import io
import json
import re
from pathlib import Path

import numpy as np
import openpyxl
import pytest
import statsmodels.api as sm
from openpyxl.utils import range_boundaries

from sheetfit.formulas import evaluate
from sheetfit.hosts.cli.main import main
from sheetfit.hosts.page import tables
from sheetfit.hosts.page.build.examples import examples
from sheetfit.reports.kinds import REPORTS
from tests.support.data import CASES, HOUSES, PRICE, ROOT, SQFT
from tests.support.page import Visit

DATA, EXPORTS = ROOT / "workbook/data", CASES / "exports"
PLATFORMS = [EXPORTS / name for name in ("google.csv", "meta.csv", "tiktok.xlsx", "linkedin.csv")]
EXAMPLES = {example.analysis: example for example in examples()}


def text_of(rows, separator=","):
    return "\n".join(separator.join(map(str, row)) for row in rows)


def example_visit(analysis):
    example = EXAMPLES[analysis]
    return Visit(dict(example.files), ("analysis", analysis), ("apply", example.options))


def page_cells(content):
    sheet = openpyxl.load_workbook(io.BytesIO(content)).active
    return [cell for row in sheet.iter_rows(max_col=9, values_only=True) for cell in row]


def figures(content):
    return [cell for cell in page_cells(content) if isinstance(cell, int | float)]


@pytest.mark.parametrize("analysis", REPORTS)
def test_each_analysis_has_an_example_that_gives_a_chart_and_a_formula(analysis):
    visit = example_visit(analysis)
    assert (visit.analysis, visit.refusal, len(visit.plots) > 0) == (analysis, "", True)
    assert visit.formula.startswith("=LR_")
    assert not re.search(
        "Select [a-z]|Ctrl|Cancel|SheetFit tab", visit.controls.text + visit.result.text
    )


@pytest.mark.parametrize("analysis", REPORTS)
def test_the_formula_gives_the_reports_figures_from_the_files_as_sheets(analysis):
    visit, files = example_visit(analysis), EXAMPLES[analysis].files
    sheets = {Path(name).stem: list(csv.reader(text.splitlines())) for name, text in files.items()}
    sheets[""] = next(iter(sheets.values()))
    for copied in visit.data.having("data-table"):
        sheets["Spend"] = json.loads(copied["data-table"])

    def argument(text):
        if not (found := re.fullmatch(r"(?:'(.*)'!)?(\$.*)", text)):
            return json.loads(text or "null")
        left, top, right, bottom = range_boundaries(found[2])
        return [row[left - 1 : right] for row in sheets[found[1] or ""][top - 1 : bottom]]

    name, listed = re.fullmatch(r"=(\w+)\((.*)\)", visit.formula).groups()
    table = evaluate(name, *map(argument, re.split(r",(?! )", listed)))
    numbers = [cell for row in table for cell in row if isinstance(cell, float) and cell % 1]
    in_report = np.array(figures(visit.save(".xlsx")[1]))
    assert sum(np.isclose(in_report, each, rtol=1e-9, atol=0).any() for each in numbers) >= 4


@pytest.mark.parametrize("analysis", REPORTS)
def test_every_option_has_a_labelled_control(analysis):
    kind, controls = REPORTS[analysis], example_visit(analysis).controls
    labelled = {label["for"] for label in controls.having("for") if label["text"]}
    assert labelled >= {f"option.{name}" for name in (*kind.spec.NAMES, *kind.extra_options)}


@pytest.mark.parametrize(
    ("files", "analysis", "y", "x"),
    [
        ([DATA / "ad_spend.csv"], "Fit line", ["Revenue"], ["Ad spend"]),
        ([DATA / "multiple_regression.csv"], "Regression", ["Sales"], ["TV", "Search", "Region"]),
        ([DATA / "sales_forecast.csv"], "Forecast", ["Sales"], []),
        ([DATA / "ad_roi_weeks.csv"], "Fit line", ["Revenue"], ["Promotion"]),
        ([DATA / "ad_roi_export.csv", DATA / "ad_roi_weeks.csv"], "Ad spend ROI", ["Revenue"], []),
    ],
)
def test_the_analysis_and_its_columns_are_proposed(files, analysis, y, x):
    visit = Visit(files)
    assert (visit.analysis, visit.chosen("y"), visit.chosen("x")) == (analysis, y, x)
    assert (visit.refusal, len(visit.plots) > 0) == ("", True)


@pytest.mark.parametrize("order", [1, -1])
def test_two_downloads_of_prices_give_the_command_lines_beta(order, tmp_path):
    for name, text in EXAMPLES["Beta"].files.items():
        (tmp_path / name).write_text(text, newline="")
    paths, report = [tmp_path / "Miner.csv", tmp_path / "Index.csv"], tmp_path / "r.xlsx"
    assert main(["beta", *map(str, paths), "-o", str(report)]) == 0
    visit = Visit(paths[::order])
    _, content = visit.save(".xlsx")
    assert page_cells(content)[:10] == page_cells(report.read_bytes())[:10]
    assert figures(content) == pytest.approx(figures(report.read_bytes())) != []
    assert re.sub(r"\$|\d+", "", visit.formula) == (
        "=LR_BETA('Miner'!A:A,'Miner'!B:B,'Index'!A:A,'Index'!B:B)"
    )


def test_a_yes_or_no_gets_a_logistic_fit_until_y_changes():
    rows = [
        ["Age", "Visits", "Bought"],
        *([20 + n, n * n % 11, int(n % 7 < n / 7)] for n in range(40)),
    ]
    visit = Visit({"leads.csv": text_of(rows)})
    assert (visit.fields["option.method"], visit.refusal) == (["logistic"], "")
    visit.set("role.y", "1")
    assert (visit.fields["option.method"], visit.refusal) == ([""], "")


def test_columns_named_as_spend_or_as_a_test_suggest_those_analyses():
    regions = EXAMPLES["Lift test"].files["regions.csv"]
    spend = regions.replace("North,South,East", "Revenue,TV spend,Search cost")
    assert Visit({"weeks.csv": spend}).analysis == "Ad spend ROI"
    visit = Visit({"weeks.csv": regions.replace("South", "South (test)")})
    assert (visit.analysis, visit.chosen("y")) == ("Lift test", ["South (test)"])
    assert [each["data-focus"] for each in visit.result.having("data-focus")] == ["option.start"]


@pytest.mark.parametrize(
    ("files", "command"),
    [
        ([DATA / "ad_spend.csv"], ["fit"]),
        (
            [DATA / "sales_forecast.csv"],
            ["forecast", "--y", "Sales", "--dates", "Month", "--periods=12"],
        ),
        (
            [EXPORTS / "weeks.csv", *PLATFORMS],
            [
                *("roi", "--y", "Net sales", "--dates", "Week", "--control", "Promo"),
                *(f"--export={path.stem.capitalize()}={path}" for path in PLATFORMS),
            ],
        ),
    ],
)
def test_a_report_has_the_command_lines_figures(files, command, tmp_path):
    assert main([command[0], str(files[0]), *command[1:], "-o", str(tmp_path / "r.xlsx")]) == 0
    name, content = Visit(files).save(".xlsx")
    assert name.startswith(files[0].stem)
    assert figures(content) == pytest.approx(figures((tmp_path / "r.xlsx").read_bytes())) != []


def test_choosing_x_as_y_swaps_them_and_options_last_until_the_table_changes():
    visit = Visit({"houses.csv": text_of(HOUSES)})
    visit.set("option.level", "80%")
    visit.set("role.y", "0")
    assert (visit.chosen("y"), visit.chosen("x")) == (["Size"], ["Price"])
    assert visit.formula == '=LR_COEFS($A$1:$A$6,$B$1:$B$6,"level=0.8")'
    visit.set("analysis", "Regression")
    assert "Lower 80%" in visit.result.text
    visit.add([DATA / "sales_forecast.csv"])
    assert (visit.analysis, "80%" in visit.result.text) == ("Forecast", False)


def test_rows_that_are_left_out_are_marked_however_far_down():
    rows = [["Ads", "Sales"], *([n, 3 * n + n % 7] for n in range(1, 301))]
    rows[200][1] = "n/a"
    visit = Visit({"sales.csv": text_of(rows)})
    assert "299 rows used, 1 left out" in visit.data.text
    assert (visit.data.of_class("left-out"), visit.data.of_class("cause")) == (
        ["200", "n/a"],
        ["n/a"],
    )


def test_a_refusal_marks_its_cell_and_offers_both_readings():
    rows = [["Q1", "Sales"], *([f"{n}/{n % 3 + 1}/2026", 10 + n * n] for n in range(1, 9))]
    visit = Visit({"sales.csv": text_of(rows)}, ("analysis", "Fit line"))
    (row,) = re.findall(r"\bA(\d+)", visit.refusal)
    assert visit.data.of_class("fault") == [rows[int(row) - 1][0]]
    assert {each["value"] for each in visit.result.having("name")} == {"dates=dmy", "dates=mdy"}
    visit.press("Use dates=mdy")
    assert (visit.refusal, visit.fields["option.dates"]) == ("", ["mdy"])


def test_a_list_of_orders_is_summed_for_a_forecast(tmp_path):
    orders, report = EXPORTS / "shopify_orders.csv", tmp_path / "r.xlsx"
    command = ["forecast", str(orders), "--y=Total", "--dates=Created at", "--periods=12"]
    assert main([*command, "--per=month", "-o", str(report)]) == 0
    visit = Visit([orders], ("analysis", "Forecast"))
    visit.press("Use per=month")
    assert figures(visit.save(".xlsx")[1]) == pytest.approx(figures(report.read_bytes())) != []


def test_a_list_of_orders_is_summed_to_meet_the_exports(tmp_path):
    orders, report = EXPORTS / "shopify_orders.csv", tmp_path / "r.xlsx"
    command = ["roi", str(orders), "--y=Total", "--dates=Created at", "--per=week"]
    command += [f"--export={path.stem.capitalize()}={path}" for path in PLATFORMS]
    assert main([*command, "-o", str(report)]) == 0
    visit = Visit([orders, *PLATFORMS])
    visit.press("Use per=week")
    assert re.search(r"Summed [\d,]+ rows into 104 weeks. Of the sums: 104", visit.data.text)
    assert figures(visit.save(".xlsx")[1]) == pytest.approx(figures(report.read_bytes())) != []


@pytest.mark.parametrize("gap", [[], [["", "", ""]]])
@pytest.mark.parametrize("foot", [["Total", 990, 9_000], ["Average", 6.5, 22]])
def test_the_formula_stops_above_a_total_whose_label_it_would_not_see(foot, gap):
    rows = [["Shop", "Ads", "Sales"], *([f"No. {n}x", n, 3 * n + n * n % 7] for n in range(1, 13))]
    visit = Visit({"shops.csv": text_of([*rows, *gap, foot])})
    assert "12 rows used" in visit.data.text
    assert visit.formula == f"=LR_COEFS($C$1:$C${13 + len(gap)},$B$1:$B${13 + len(gap)})"


def test_a_total_among_the_rows_leaves_no_formula_but_a_gap_does():
    rows = [["Shop", "Ads", "Sales"], *([f"No. {n}x", n, 3 * n + n * n % 7] for n in range(1, 13))]
    visit = Visit({"shops.csv": text_of([*rows[:7], ["Subtotal", 99, 900], *rows[7:]])})
    visit.press("Use totals=skip")
    assert "12 rows used" in visit.data.text
    assert (visit.result.having("data-text"), "There is none" in visit.result.text) == ([], True)
    visit = Visit({"shops.csv": text_of([*rows[:7], ["Corner", 99, "n/a"], *rows[7:]])})
    assert visit.formula == "=LR_COEFS($C$1:$C$14,$B$1:$B$14)"


def test_a_label_loses_only_its_directions_for_excel():
    assert "planned spend, with its values for" in example_visit("Forecast").controls.text


def test_a_header_of_numbers_is_read_once_the_remedy_says_so():
    rows = [[2019, 2023], *([n, 2 * n + n % 3] for n in range(1, 20))]
    visit = Visit({"years.csv": text_of(rows)})
    visit.press("Use header=true")
    assert (visit.refusal, visit.chosen("y"), visit.chosen("x")) == ("", ["2023"], ["2019"])


def test_a_fault_in_an_export_is_shown_in_that_export():
    files = dict(EXAMPLES["Ad spend ROI"].files)
    files["Social.csv"] = re.sub(r"(?<=2025-03-03,)\d+", "12o4", files["Social.csv"])
    visit = Visit(files)
    assert visit.refusal.startswith("In Social.csv")
    assert visit.data.of_class("fault") == ["12o4"]


def test_exports_can_be_renamed_or_left_out_and_limits_typed():
    visit = example_visit("Ad spend ROI")
    visit.set("export.1.0.0.name", "Google")
    visit.set("export.3.0.0.used")
    assert ("Google" in visit.result.text, "Video" in visit.result.text) == (True, False)
    assert json.loads(visit.data.having("data-table")[0]["data-table"])[0] == ["Google", "Social"]
    visit.set("role.limits", "Goggle, 0, 100")
    assert "Goggle" in visit.refusal


def test_pasted_amounts_with_their_currency_are_proposed_as_plain_numbers_are():
    values = np.random.default_rng(0).integers(1_000, 9_000, (20, 4)).tolist()
    header = ["TV", "Search", "Visits", "Sales"]
    rows = [[f"${a:,.2f}", b, c, f"${d:,.2f}"] for a, b, c, d in values]
    visit = Visit({"Pasted": text_of([header, *rows], "\t")})
    assert (visit.chosen("y"), visit.chosen("x"), visit.refusal) == (["Sales"], header[:3], "")


def test_pasted_cells_may_run_across():
    down = Visit({"Pasted": text_of([*HOUSES, [2500, 320000], [2900, 390000]], "\t")})
    rows = zip(*HOUSES, [2500, 320000], [2900, 390000], strict=True)
    across = Visit({"Pasted": text_of(rows, "\t")})
    assert across.result.of_class("finding") == down.result.of_class("finding") != []
    assert across.formula == "=LR_COEFS($A$2:$H$2,$A$1:$H$1)"


def test_each_sheet_of_a_workbook_can_be_chosen():
    book = openpyxl.Workbook()
    book.active.append(["Only a note"])
    for name, heading in (("Houses", "Price"), ("Flats", "Rent")):
        sheet = book.create_sheet(name)
        for row in [["Size", heading], *HOUSES[1:]]:
            sheet.append(row)
    book.save(content := io.BytesIO())
    visit = Visit({"homes.xlsx": content.getvalue()})
    assert visit.chosen("y") == ["Price"]
    visit.set("table", "0.1.0")
    assert visit.formula == "=LR_COEFS('Flats'!$B$1:$B$6,'Flats'!$A$1:$A$6)"


@pytest.mark.parametrize("degree", [1, 2])
def test_a_value_that_is_tried_gives_the_prediction_interval(degree):
    visit = Visit({"houses.csv": text_of(HOUSES)})
    visit.set("option.degree", str(degree))
    visit.set("tried", "2500")
    model = sm.OLS(PRICE, np.vander(SQFT, degree + 1)).fit()
    expected = model.get_prediction(np.vander([2500], degree + 1)).summary_frame().iloc[0]
    (text,) = visit.result.of_class("calculator")
    for name in ("mean", "obs_ci_lower", "obs_ci_upper"):
        assert f"{expected[name]:,.0f}" in text
    assert "outside the data" in text
    visit.set("tried", "1,300")
    assert "Type a number" in visit.result.text


def test_names_stay_text_on_the_page_and_when_copied():
    rows = [
        ["=1+1", "<b>Ads</b>", "Sales"],
        *([n * 5 % 13, n * n % 7, 2 * n + n % 3] for n in range(12)),
    ]
    visit = Visit({"<i>.csv": text_of(rows)})
    for part in (visit.controls, visit.result):
        assert "<b>Ads</b>" in part.text
        assert not {"b", "i"} & {each["tag"] for each in part.elements}
    copied = [json.loads(each["data-table"]) for each in visit.result.having("data-table")]
    cells = {cell for table in copied for row in table for cell in row}
    assert ("'=1+1" in cells, "=1+1" in cells) == (True, False)


def test_a_file_past_the_limit_is_refused_by_its_size(monkeypatch):
    monkeypatch.setattr(tables, "MAX_FILE_BYTES", 1_000_000)
    assert "is over 1 MB" in Visit({"big.csv": b"\0" * 1_000_001}).refusal


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "is empty"),
        (b"Just a sentence.", "no column of numbers"),
        (b"Sales\n1\n2\n4\n", "no column is left"),
        (b"PK\x03\x04broken", "damaged"),
        (b"Ads,Sales\n1,2\n2,1,200\n3,7\n4,9\n5,8\n", "Row 3 has 3 values"),
    ],
)
def test_what_is_no_table_is_refused_in_the_pages_own_terms(content, reason):
    refusal = Visit({"data.csv": content}).refusal
    assert (reason in refusal, "--" in refusal) == (True, False)


@pytest.mark.parametrize("path", sorted(CASES.rglob("*.*")), ids=lambda path: path.name)
def test_every_analysis_of_an_awkward_file_gives_a_report_or_a_reason(path: Path):
    visit = Visit([path])
    for analysis in REPORTS:
        visit.set("analysis", analysis)
        assert visit.refusal or visit.result.of_class("finding")
        assert not re.search(r" --\w", visit.refusal)
