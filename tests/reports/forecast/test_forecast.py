import io
import json
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest

from sheetfit.analyses.forecast import analyse_forecast
from sheetfit.cells.options.specs import ForecastSpec
from sheetfit.formulas import evaluate
from sheetfit.hosts.cli.main import main
from sheetfit.reports.forecast import forecast_report
from sheetfit.reports.forecast.text import notes, opening, warnings
from sheetfit.reports.render.xlsx import add_sheet
from sheetfit.reports.render.xlsx.page import workbook_in_memory
from tests.support.data import column, serials
from tests.support.readers import all_text, validation_errors
from tests.support.reports import chart_xml
from workbook.markets import monthly_sales

MONTHS, SALES = (list(cells) for cells in zip(*monthly_sales()[:49], strict=True))


def outlook(*arguments, **settings):
    return outlooks(*arguments, **settings).whole


def outlooks(values=SALES, dates=MONTHS, periods=12, season="auto"):
    return analyse_forecast(
        column(*values),
        column(*dates[: len(values)]),
        ForecastSpec(periods=periods, season=season),
        with_backtest=True,
    )


def write(found, folder):
    content = io.BytesIO()
    with workbook_in_memory(content) as book:
        add_sheet(book, forecast_report(found))
    (folder / "forecast.xlsx").write_bytes(content.getvalue())
    return folder / "forecast.xlsx"


def test_the_table_and_the_chart_hold_the_figures_of_the_formula(tmp_path):
    report = write(outlooks(), tmp_path)
    _, forecast, lower, upper = np.array(
        evaluate("LR_FORECAST", column(*SALES), column(*MONTHS), 12)[1:]
    ).T
    rows = [row[1:5] for row in openpyxl.load_workbook(report).active.values]
    listed = rows[rows.index(("Month", "Forecast", "Lower 95%", "Upper 95%")) + 1 :][:12]
    assert [row[0].day for row in listed[:3]] == [31, 28, 31]
    assert (
        pytest.approx(np.array([forecast, lower, upper])) == np.array([row[1:] for row in listed]).T
    )
    xml = chart_xml(report)
    bottom, band, history, line = (
        np.array(re.findall(r"<c:v>([^<]+)<", values), dtype=float)
        for values in re.findall(r"<c:val>.*?</c:val>", xml)
    )
    assert np.array([line, bottom, bottom + band])[:, 1:] == pytest.approx(
        np.array([forecast, lower, upper])
    )
    assert (history.tolist(), "<c:dateAx>" in xml) == (SALES[1:], True)


def test_the_back_test_is_the_formula_run_on_shorter_histories():
    backtest, values, misses = outlook(periods=3).backtest, np.array(SALES[1:]), []
    for cut in range(24, 48):
        rows = evaluate("LR_FORECAST", column(*values[:cut]), column(*MONTHS[1 : cut + 1]), 3)[1:]
        for period, row in zip(range(cut, 48), rows, strict=False):
            misses.append(
                abs(np.array([row[1], values[cut - 1], values[period - 12]]) - values[period])
            )
    assert (backtest.cuts, backtest.reach) == (24, 3)
    assert [backtest.error, *backtest.rule_errors.values()] == pytest.approx(
        np.mean(misses, axis=0), rel=1e-5
    )


def test_a_random_walk_is_called_one():
    days = serials(pd.bdate_range("2025-01-01", periods=250))
    walks = 50 * np.exp(np.random.default_rng(0).normal(0, 0.015, (30, 250)).cumsum(axis=1))
    said = ["no better than the last value" in opening(outlook(w, days, 20)) for w in walks]
    assert sum(said) >= 28
    assert "no better" not in opening(outlook())


def test_an_unfinished_last_period_is_pointed_out(tmp_path):
    assert warnings(outlook()) == []
    # It is too mild to be refused.
    text = all_text(write(outlooks([*SALES[:-1], SALES[-1] * 0.82]), tmp_path))
    assert "if the last month is complete" in text
    assert "Dec 2026 at row 49, column 1 of known_y, looks unfinished" in text
    assert "a one-off" in warnings(outlook([*SALES[:-1], SALES[-1] * 2]))[0]


def test_a_simple_rule_that_did_better_is_named():
    assert "last year did much better" in opening(outlook(season="none"))


def test_the_notes_say_what_is_missing():
    text = " ".join(notes(outlooks(["Sales", 0, 0, *SALES[3:9], None, *SALES[10:16]]), []))
    assert [part in text for part in ("15 months", "(Sep 2023)", "zero or")] == [True] * 3


@pytest.mark.validator
@pytest.mark.parametrize("dates", [MONTHS, ["Period", *range(1, 49)]])
def test_reports_are_valid_and_names_stay_text(dates, tmp_path):
    report = write(outlooks(["=1+1 <b>", *SALES[1:]], dates, periods=40), tmp_path)
    assert validation_errors(report) == []
    cells = [cell for row in openpyxl.load_workbook(report).active.rows for cell in row]
    assert {cell.data_type for cell in cells if "1+1" in str(cell.value)} == {"s"}


def test_the_command_gives_what_the_formula_gives(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    days = pd.date_range("2023-01-31", periods=50, freq="ME")
    pd.DataFrame({"Month": days, "Sales": [*SALES[1:], 0, 0]})[::-1].to_csv("s.csv", index=False)
    command = ["forecast", "s.csv", "--y", "sales", "--dates", "month", "--periods", "2"]
    assert main(command) == 1
    assert "from B3 on" in capsys.readouterr().err
    assert main([*command, "--options", "zeros=skip", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    expected = evaluate("LR_FORECAST", column(*SALES), column(*MONTHS), 2)[1:]
    assert [list(row.values()) for row in result["forecast"]] == [
        [day, *row[1:]] for day, row in zip(("2027-01-31", "2027-02-28"), expected, strict=True)
    ]
    assert "Same period last year" in all_text(result["report"])
