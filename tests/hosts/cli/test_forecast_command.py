"""sheetfit forecast, with many series, drivers and totals."""

import numpy as np
import pandas as pd
import pytest

from tests.support.data import CASES
from tests.support.forecasts import sales, table

PRICE = np.random.default_rng(0).uniform(8, 12, 60).round(2)
SERIES = {
    name: (sales(48, seed=n) - 15 * (PRICE[:48] - 10)).round(1)
    for n, name in enumerate(["Tea", "Coffee", "Cocoa"])
}
FRAME = pd.DataFrame(SERIES).reindex(range(60))
FRAME = FRAME.assign(Price=PRICE, Month=pd.date_range("2022-01-31", periods=60, freq="ME"))
COMMON = ("--dates", "Month", "--periods", 12)


@pytest.mark.parametrize("names", [list(SERIES), ["Tea:Cocoa"], ["A:C"]])
def test_many_series_and_a_driver_give_what_the_formula_gives(command, names):
    arguments = ("--y", *names, *COMMON, "--driver", "Price", "--options", "total=quarter")
    result = command("forecast", FRAME.to_csv(index=False), *arguments)
    expected = table(list(SERIES.values()), options="total=quarter", drivers=[PRICE])
    rows = [row for each in (*result["series"], result) for row in each["forecast"]]
    assert [list(row.values())[1:] for row in rows] == [pytest.approx(row[2:]) for row in expected]
    assert [each["y"] for each in (*result["series"], result)] == [*SERIES, "Total"]
    assert (rows[1]["date"], result["drivers"][0]["name"]) == ("2026-04-01", "Price")
    assert result["total"]["forecast"] == pytest.approx(sum(row[2] for row in expected[-4:]))


def test_a_missing_plan_is_refused_by_cell_and_a_failed_series_has_its_reason(command):
    gappy = FRAME.assign(Price=FRAME.Price.mask(FRAME.index == 50)).to_csv(index=False)
    assert '"Price" has no value at D52' in command(
        "forecast", gappy, "--y", "Tea", *COMMON, "--driver", "Price"
    )
    short = FRAME.assign(Tea=FRAME.Tea.mask(FRAME.index < 46)).to_csv(index=False)
    result = command("forecast", short, "--y", "Tea", "Coffee", *COMMON)
    assert (result["forecast"], "at least 3" in result["series"][0]["error"]) == (None, True)


def test_days_of_several_series_are_summed_into_months(command):
    days = pd.date_range("2024-01-01", "2025-12-31")
    frame = pd.DataFrame(
        np.random.default_rng(1).poisson(30, (len(days), 2)), days, ["Tea", "Coffee"]
    )
    found, expected = (
        command("forecast", rows.to_csv(index_label="Month"), "--y", "Tea", "Coffee", *COMMON, *per)
        for rows, per in ((frame, ["--per", "month"]), (frame.resample("MS").sum(), []))
    )
    assert found["series"] == expected["series"]


def test_the_cases_of_a_falling_profit_and_a_53rd_week(command):
    profit = (CASES / "falling-profit.csv", "--y", "EBIT", *COMMON)
    assert "floor=none" in command("forecast", *profit)
    last = command("forecast", *profit, "--options", "floor=none")["forecast"][-1]
    assert last["forecast"] == pytest.approx(-250, abs=10)
    retail = (
        CASES / "fiscal-53-weeks.csv",
        "--y",
        "Sales",
        "--dates",
        "PeriodEnd",
        "--periods",
        12,
    )
    assert command("forecast", *retail)["forecast"][-1]["forecast"] == pytest.approx(6000, rel=0.01)
