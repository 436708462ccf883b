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
