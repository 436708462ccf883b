"""select=auto and holdout."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

import sheetfit
from benchmarks.selection import misses, read_houses
from benchmarks.series import months
from sheetfit.cells.errors import NA, CellError
from tests.support.data import grid, public_file
from tests.support.tables import call, coefs, reason, stats

RANDOM = np.random.default_rng(3)
NOISE = pd.DataFrame(RANDOM.normal(size=(200, 3))).add_prefix("Noise ")
DATA = pd.DataFrame(
    {
        "Order": np.arange(200),
        "Name": [f"Customer {n}" for n in range(200)],
        "Ads": RANDOM.uniform(0, 10, 200),
        "Region": RANDOM.choice(["East", "North", "South", "West"], 200),
    }
).join(NOISE)
DATA["Sales"] = (
    3 * DATA.Ads + 9 * (DATA.Region == "West") + DATA.Order / 50 + RANDOM.normal(size=200)
)
ERRORS = ["Holdout RMSE", "Holdout MAE", "Holdout MAPE"]


def errors(actual, predicted):
    miss = abs(actual - predicted)
    return [(miss**2).mean() ** 0.5, miss.mean(), (miss / abs(actual)).mean()]


def test_it_keeps_what_predicts_fills_gaps_and_never_takes_an_identifier():
    gapped = DATA.assign(Ads=DATA.Ads.mask(DATA.Order % 40 == 0), Empty=np.nan)
    table = coefs(gapped, "Sales", "select=auto")
    assert list(table.index) == ["Intercept", "Ads", "Region: West"]
    filled = gapped.fillna({"Ads": gapped.Ads.median()})
    theirs = smf.ols("Sales ~ Ads + I(1 * (Region == 'West'))", filled).fit()
    assert_allclose(table[["Estimate", "Std error"]], np.c_[theirs.params, theirs.bse])
    cases = gapped.drop(columns="Sales")[:2].assign(Region=["Atlantis", "West"])
    found = call("LR_PREDICT", gapped, "Sales", "select=auto", grid(cases))[1:]
    assert_allclose(np.ravel(found), theirs.predict(filled[:2].assign(Region=["East", "West"])))


def test_a_long_tail_is_capped_unless_y_follows_it():
    size = np.exp(RANDOM.normal(size=300))
    noise = RANDOM.normal(0, 0.3, 300)
    linear, levelling = (
        pd.DataFrame({"y": y + noise, "Size": size}) for y in (size, size.clip(max=5))
    )
    assert coefs(linear, "y", "select=auto").index[1] == "Size"
    assert coefs(levelling, "y", "select=auto").index[1].startswith("min(Size, ")


def test_figures_that_the_choice_would_flatter_are_withheld():
    found = dict(call("LR_STATS", DATA, "Sales", "select=auto"))
    assert {found[name] for name in ("F", "p of F", "Leave-one-out RMSE")} == {CellError(NA)}
    assert "holdout=20%" in found["F"].reason


@pytest.mark.parametrize("size", ["20%", "0.2", "40"])
def test_with_time_the_last_rows_are_held_out_and_the_choice_is_made_without_them(size):
    frame = DATA[["Sales", "Ads"]].assign(Month=months(200), Late=1 * (DATA.Order >= 160))
    frame["Sales"] += 30 * frame.Late
    found = stats(frame[::-1], "Sales", f"select=auto, time=Month, holdout={size}")
    predicted = smf.ols("Sales ~ Ads", frame[:160]).fit().predict(frame[160:])
    assert_allclose(found[ERRORS].astype(float), errors(frame.Sales[160:], predicted))


def test_without_time_a_fixed_spread_is_held_out_and_errors_are_in_y_s_units():
    frame = DATA[["Sales", "Ads"]].assign(Sales=DATA.Sales + 10)
    held = (np.arange(1, 201) * (5**0.5 - 1) / 2 % 1).argsort()[-50:]
    predicted = np.exp(
        smf.ols("np.log(Sales) ~ Ads", frame.drop(held)).fit().predict(frame.loc[held])
    )
    found = stats(frame, "Sales", "log=y, holdout=25%")
    assert_allclose(found[ERRORS].astype(float), errors(frame.Sales[held], predicted))
    assert np.diff(np.sort(held)).max() <= 8


def test_noise_is_seldom_called_a_link():
    def claims(seed):
        values = np.random.default_rng(seed).normal(size=(100, 41))
        try:
            return (
                "no clear link"
                not in sheetfit.fit(values[:, 0], values[:, 1:], select="auto").summary()
            )
        except sheetfit.FitError as error:
            return "No column helps" not in str(error)

    assert sum(map(claims, range(40))) <= 3


@pytest.mark.parametrize("method", ["ridge", "robust", "logistic"])
def test_each_estimator_fits_the_columns_that_were_chosen(method):
    frame = (
        DATA.assign(Sales=1 * (DATA.Sales + RANDOM.normal(0, 5, 200) > 18))
        if method == "logistic"
        else DATA
    )
    own = frame[["Sales", "Ads"]].assign(West=1 * (frame.Region == "West"))
    chosen = coefs(frame[["Sales", "Ads", "Region"]], "Sales", f"select=auto, method={method}")
    assert_allclose(chosen.Estimate, coefs(own, "Sales", f"method={method}").Estimate, 1e-6)


def test_on_the_ames_houses_it_predicts_as_well_as_scikit_learn():
    houses = read_houses(public_file("ames.csv"))
    ours, *peers = np.sqrt(
        np.mean([misses(houses, seed) ** 2 for seed in range(2000, 2004)], axis=(0, 2))
    )
    assert ours <= min(peers)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("holdout=200", "fewer than the 200 rows"),
        ("holdout=100%", "can't be"),
        ("select=auto, degree=2", "select can't be combined with degree"),
    ],
)
def test_refusals(options, words):
    assert words in reason(DATA.drop(columns="Name"), "Sales", options, "LR_STATS")
