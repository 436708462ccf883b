import json
from datetime import date
from pathlib import Path

import openpyxl
import pytest

from sheetfit.hosts.cli.main import main
from tests.support.data import ROOT, public_file
from tests.support.reports import roas_in
from tests.support.shop import Shop, iso

WEEKS, EXPORT = (str(ROOT / f"workbook/data/ad_roi_{name}.csv") for name in ("weeks", "export"))


@pytest.fixture
def roi(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(file, arguments):
        main(["roi", str(file), "--json", *arguments.split()])
        output = capsys.readouterr()
        return output.err or json.loads(output.out)

    return run


def roas(result):
    return {row["channel"]: row["roas"] for row in result["channels"]}


def test_a_table_and_an_export_on_another_sheet_give_what_the_formula_gives(roi):
    shop, book = Shop(), openpyxl.Workbook()
    weeks = [[*d, *y, *x] for d, y, x in zip(shop.dates, shop.outcome, shop.spend, strict=True)]
    for name, (header, *rows) in (("Weeks", weeks), ("Ads", shop.export())):
        sheet = book.create_sheet(name)
        for row in [header, *([date.fromisoformat(iso(day)), *rest] for day, *rest in rows)]:
            sheet.append(row)
    book.save("shop.xlsx")
    expected = pytest.approx({name: row["ROAS"] for name, row in shop.roi().items()}, rel=1e-6)
    common = "--sheet Weeks --y revenue --dates week --spend"
    table = roi("shop.xlsx", f"{common} Search TV --budget 150")
    assert (roas(table), table["budget"][-1]["recommended"]) == (expected, pytest.approx(150))
    assert len(openpyxl.load_workbook("shop-roi.xlsx").active._charts) == 8
    assert roas(roi("shop.xlsx", f"{common} Cost --export-sheet Ads --channel Channel")) == expected


def test_the_example_export_gives_the_example_workbooks_answer(roi):
    arguments = "--y Revenue --dates Week --control Promotion --spend Cost --channel Channel"
    result = roi(WEEKS, f"{arguments} --export {EXPORT}")
    sheet = openpyxl.load_workbook(ROOT / "workbook/ad_roi.xlsx", data_only=True).active
    stored = roas_in(sheet.iter_rows(min_col=2, max_col=9, values_only=True))
    assert roas(result) == pytest.approx(stored, rel=1e-4)
    assert "replace the input" in roi(WEEKS, f"{arguments} --export {EXPORT} -o {EXPORT}")
    assert "--channel" in roi(WEEKS, f"--y Revenue --spend Cost --export {EXPORT}")


def test_robyn(roi):
    file = public_file("robyn_dt_simulated_weekly.csv")
    arguments = "--y revenue --spend tv_S ooh_S print_S facebook_S search_S"
    result = roi(file, f"{arguments} --dates DATE --control competitor_sales_B --control events")
    assert (result["observations"], result["period"]) == (208, "week")
    assert result["holdout"]["error"] < result["holdout"]["naive_error"] / 5
    undated = roi(file, arguments)
    assert "give their dates" in undated["recommendation"]
    assert "name it with --dates" in undated["notes"][-1]
    assert "divide it by 52" in roi(file, f"{arguments} --dates DATE --budget 3600000")


def test_the_text_names_each_verdict(capsys, tmp_path):
    arguments = [
        "--y",
        "sales",
        "--spend",
        "TV",
        "radio",
        "newspaper",
        "-o",
        str(tmp_path / "r.xlsx"),
    ]
    assert main(["roi", str(public_file("Advertising.csv")), *arguments]) == 0
    printed = capsys.readouterr().out
    assert all(
        text in printed
        for text in ("radio and Total: Clear effect", "newspaper: Little or no effect")
    )


def test_limits_tests_and_a_span_give_what_the_formulas_give(roi):
    shop = Shop()
    rows = zip(shop.dates[1:], shop.outcome[1:], shop.spend[1:], strict=True)
    lines = [f"{iso(day)},{y!r},{search},{tv}" for (day,), (y,), (search, tv) in rows]
    Path("weeks.csv").write_text("\n".join(["Week,Revenue,Search,TV", *lines]))
    common = "--y Revenue --dates Week --spend Search TV"
    limited = roi("weeks.csv", f"{common} --budget best --limit TV=:40 --options margin=50%")
    assert limited["budget"][1]["recommended"] == 40
    assert limited["flat_budgets"][0] < limited["best_budget"] < limited["flat_budgets"][1]
    assert limited["bridge"][-1]["change"] == pytest.approx(
        shop.table("LR_BRIDGE")["Total"]["Change"]
    )
    found = roi(
        "weeks.csv", f"{common} --test TV=1:0.9:1.1:2026-01-05:2026-03-30 --options from=2026-07-01"
    )
    expected = shop.roi("from=2026-07-01", [["TV", 1, 0.9, 1.1, "2026-01-05", "2026-03-30"]])
    assert roas(found) == pytest.approx({name: row["ROAS"] for name, row in expected.items()})
    assert "NAME=LEAST:MOST" in roi("weeks.csv", f"{common} --limit TV=40")
