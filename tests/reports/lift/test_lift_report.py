import json
import re
from datetime import date, datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest

import sheetfit
from sheetfit.formulas import evaluate
from sheetfit.hosts.cli.main import main
from tests.support.readers import validation_errors
from tests.support.regions import BEFORE, END, NAMES, START, figures, regions
from tests.support.reports import chart_xml

CASES = {
    "lift": (regions(1500), {"spend": 4000}, "The extra spend brought a clear lift, with a ROAS"),
    "no spend": (regions(1500), {}, "The test raised the outcome by 1"),
    "harm": (regions(-1500), {}, "The test lowered the outcome by "),
    "no lift": (regions(), {"spend": 4000}, "The test shows no clear lift: its effect is likely −"),
    "pause": (regions(-1500), {"spend": -4000}, "The pause brought a clear fall: the ads that"),
    "idle pause": (regions(), {"spend": -4000}, "The pause shows no clear fall"),
    "contrary": (regions(-1500), {"spend": 4000}, "though spend was raised, so look for another"),
    "no controls": (regions(9000), {"control": None}, "something else may be the cause"),
    "plan": (regions()[:BEFORE], {"end": END, "spend": 4000}, "A test of 6 weeks would probably"),
    "hopeless": (
        regions()[:BEFORE].assign(North=[9, 900, 0, 3, 5, 0, 40] * 7 + [1, 0, 2]),
        {"end": END, "control": ["East"]},
        "too unsteady",
    ),
    "loose": (regions(1500), {"level": 0.8}, "by a looser standard than usual"),
    "losses": (regions(1500) - 30_000, {}, "The test raised the outcome by "),
    "one row": (regions(3000)[: BEFORE + 1], {}, "The test raised the outcome by "),
}


def result(name, **options):
    frame, given, _ = CASES[name]
    return sheetfit.lift(
        "North", data=frame, start=START, **{"control": NAMES[1:]} | given | options
    )


def rows_of(path):
    return [row[1:7] for row in openpyxl.load_workbook(path)["Lift test"].values]


@pytest.mark.parametrize("name", CASES)
def test_the_title_is_the_finding_and_the_first_page_is_plain(name, tmp_path):
    rows = rows_of(result(name).report(tmp_path / "lift.xlsx"))
    title, labels = rows[0][0], [row[0] for row in rows]
    assert CASES[name][2] in title
    assert len(re.findall(r"\d[\d.,]*", title)) <= 3
    page = str(rows[: labels.index("The evidence and the method")])
    assert not re.search(r"LR_|\bnan\b|\w=", page)
    assert ("Channel" in labels) == (name in ("lift", "no lift", "pause", "idle pause"))
    assert ("weaker than control regions" in page) == (name == "no controls")


def test_the_row_for_roi_is_at_95_percent_and_can_be_pasted(tmp_path):
    rows = rows_of(result("pause", level=0.8).report(tmp_path / "lift.xlsx"))
    heading = ("Channel", "ROAS", "Lower", "Upper", "From", "To")
    _, *row = rows[rows.index(heading) + 1]
    found = figures(regions(-1500), spend=-4000)
    assert row[:3] == pytest.approx([found[n] for n in ("ROAS", "ROAS lower", "ROAS upper")])
    assert row[3:] == [datetime.fromisoformat(day) for day in (START, END)]

    # The spend never varies much, so only the test can say what it returns.
    total = regions().sum(axis=1).rename("Revenue")
    spend = pd.Series(np.random.default_rng(0).normal(2000, 20, len(total)), total.index, name="TV")
    tests = pd.DataFrame([["TV", *row]], columns=heading)
    table = evaluate("LR_ROI", total, spend, total.index, None, None, tests)
    assert row[1] < table[1][table[0].index("ROAS")] < row[2]


def test_the_chart_s_gap_is_the_lift(tmp_path):
    xml = chart_xml(result("lift").report(tmp_path / "lift.xlsx"))
    _, actual, baseline = (
        np.array(re.findall(r"<c:v>([^<]+)<", values), dtype=float)
        for values in re.findall(r"<c:val>.*?</c:val>", xml)
    )
    assert (actual[-6:] - baseline[-6:]).sum() == pytest.approx(figures(regions(1500))["Lift"])


def test_an_unfinished_last_week_and_rows_left_out_are_named():
    frame = regions(1500)
    frame.iloc[-1] *= 0.4
    frame.iloc[7] = np.nan
    text = sheetfit.lift("North", NAMES[1:], data=frame, start=START).summary()
    assert "The last week, 9 Feb 2026, is far below" in text
    assert "1 row (index 2025-02-24)" in text
    assert "far below" not in result("pause").summary()


@pytest.mark.validator
@pytest.mark.parametrize("name", ["lift", "no controls", "plan"])
def test_the_report_is_valid_open_xml(name, tmp_path):
    assert validation_errors(result(name).report(tmp_path / "lift.xlsx")) == []


def test_python_gives_the_formula_s_table():
    frame, expected = regions(1500), figures(regions(1500), spend=4000)
    values = frame.to_numpy()
    for found in (
        result("lift"),
        sheetfit.lift(
            ["North"], NAMES[1:], data=frame.reset_index(), start=date(2026, 1, 5), spend=4000
        ),
        sheetfit.lift(frame["North"], frame[NAMES[1:]], start=frame.index[BEFORE], spend=4000),
        sheetfit.lift(values[:, 0], values[:, 1:], start=np.int64(BEFORE), spend=np.float64(4000)),
    ):
        assert found.table()["Value"].to_dict() == pytest.approx(expected)
    assert result("plan").table()["Value"].count() == 1
    assert "clear lift" in repr(result("lift"))
    assert "a forecast" in result("lift", control=[]).summary()


def test_the_command_prints_the_same_figures(tmp_path, capsys):
    regions(-1500).to_csv(path := tmp_path / "regions.csv")
    command = ["lift", str(path), "--test", "North", "--dates", "Week", "-o", f"{tmp_path}/r.xlsx"]
    pause = [*command, "--control", *NAMES[1:], "--start", START, "--spend", "-4000"]
    assert main([*pause, "--json"]) == 0
    printed, found = json.loads(capsys.readouterr().out), figures(regions(-1500), spend=-4000)
    keys = ("lift", "lower", "upper", "lift_share", "p", "smallest_detectable_lift", "roas")
    assert [printed[key] for key in keys] == pytest.approx(list(found.values())[:7])
    assert (printed["start"], printed["end"], printed["control"]) == (START, END, NAMES[1:])
    assert main(pause) == 0
    assert capsys.readouterr().out.startswith("The pause brought a clear fall")

    assert main([*command, "--start", "2026-03-02", "--end", "2026-03-23", "--json"]) == 0
    plan = json.loads(capsys.readouterr().out)
    assert (plan["is_planned"], plan["lift"], plan["control"]) == (True, None, [])
    assert main([*command, "--control", "North", "--start", START]) == 1
    assert "in both --test and --control" in capsys.readouterr().err
