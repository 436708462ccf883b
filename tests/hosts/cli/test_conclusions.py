"""What `sheetfit fit` takes from a table unasked: its dates, its names, and not its identifiers."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from benchmarks.series import trend
from sheetfit.hosts.cli.main import main
from tests.support.data import public_file


@pytest.fixture
def fit(tmp_path, capsys):
    def run(frame, *arguments):
        frame.to_csv(tmp_path / "data.csv", index=False)
        assert (
            main(["fit", str(tmp_path / "data.csv"), "-o", str(tmp_path / "r.xlsx"), *arguments])
            == 0
        )
        return capsys.readouterr().out

    return run


def test_the_table_s_dates_order_its_rows(fit):
    random = np.random.default_rng(1)
    dates = pd.date_range("2020-01-01", periods=14, freq="MS")
    frame = pd.DataFrame({"Month": dates, "Rate": trend(random, 14), "Sales": trend(random, 14)})
    assert "only moves together" in fit(frame.sample(frac=1, random_state=0))


def test_a_row_that_decides_the_headline_is_named_first(fit):
    random = np.random.default_rng(3)
    growth, multiple = (
        np.append(random.uniform(2, 10, 14), 30),
        np.append(random.normal(10, 2, 14), 22),
    )
    p_with, p_without = (
        sm.OLS(multiple[:n], sm.add_constant(growth[:n])).fit().pvalues[1] for n in (15, 14)
    )
    assert p_with < 0.05 < 0.1 < p_without
    names = [f"Firm {letter}" for letter in "ABCDEFGHIJKLMNO"]
    frame = pd.DataFrame({"Company": names, "Growth": growth, "Multiple": multiple})
    said = "One row decides this result: without Firm O, the link with Growth isn't clear."
    assert said in fit(frame)
    assert "One row decides" not in fit(frame[:14])


def test_row_numbers_and_identifiers_are_not_proposed(fit):
    frame = pd.read_csv(public_file("ames.csv"))[["Order", "PID", "area", "Year.Built", "price"]]
    assert json.loads(fit(frame, "--y", "price", "--json"))["x"] == ["area", "Year.Built"]


def series(**columns):
    frame = pd.DataFrame({"Month": pd.date_range("2020-01-01", periods=36, freq="MS"), **columns})
    return frame.sample(frac=1, random_state=0)


def test_one_blank_date_leaves_the_others_in_use_and_options_may_name_the_file_s_columns(fit):
    random = np.random.default_rng(4)
    frame = series(Sales=trend(random, 36), Rate=trend(random, 36))
    assert "only moves together" in fit(frame, "--y", "Sales", "--options", "time=Month")
    frame.iloc[3, 0] = pd.NaT
    assert "only moves together" in fit(frame, "--y", "Sales")


def test_a_flag_gets_no_credit_for_a_trend_but_keeps_a_real_step(fit):
    after, sales = 1 * (np.arange(36) >= 18), trend(np.random.default_rng(4), 36)
    assert "only moves together" in fit(series(After=after, Sales=sales))
    assert "only moves together" not in fit(series(After=after, Sales=sales + 5 * after))


def test_linked_prices_that_drift_apart_get_the_slope_of_their_changes(fit):
    market, own = np.random.default_rng(0).normal(size=(2, 36)).cumsum(axis=1)
    assert "drift apart" in fit(series(Market=market, Stock=3 * market + own))


def test_a_driver_that_runs_from_one_is_kept(fit):
    noise = np.random.default_rng(0).normal(size=(2, 20))
    frame = pd.DataFrame(
        {"Units": range(1, 21), "Heat": noise[0], "Cost": np.arange(20) + noise[1]}
    )
    assert json.loads(fit(frame, "--y", "Cost", "--json"))["x"] == ["Units", "Heat"]
