"""LR_DRIVERS and LR_SOLVE."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy.optimize import brentq

import sheetfit
from benchmarks.groups import panel
from sheetfit.cells.errors import NA, NUM, CellError
from sheetfit.core.regression import shapley
from tests.support.tables import as_table, call

RANDOM = np.random.default_rng(4)
# The 10th and 90th percentiles of Ads are 10 and 90.
SHOP = pd.DataFrame({"Ads": np.arange(101.0), "Region": RANDOM.choice(list("ABC"), 101)})
SHOP["Price"] = 30 + SHOP.Ads / 10 + RANDOM.normal(0, 3, 101)
SHOP["Sales"] = (
    300 + 2 * SHOP.Ads - 4 * SHOP.Price + 25 * (SHOP.Region == "C") + RANDOM.normal(0, 20, 101)
)
LINE = SHOP[["Sales", "Ads"]]


def drivers(frame, options=None, y="Sales"):
    return as_table(call("LR_DRIVERS", frame, y, options))


def solve(frame, target, options=None, new_x=None):
    return call("LR_SOLVE", frame, "Sales", options, target, new_x)[1:]


@pytest.mark.parametrize("has_product", [False, True])
def test_shares_are_the_mean_gain_over_every_order(has_product):
    def r2(names):
        product = ["Ads:Price"] if has_product and {"Ads", "Price"} <= set(names) else []
        return smf.ols(f"Sales ~ {' + '.join(['1', *names, *product])}", SHOP).fit().rsquared

    orders = list(permutations(["Ads", "Price", "Region"]))
    expected = {
        name: np.mean([r2(o[: o.index(name) + 1]) - r2(o[: o.index(name)]) for o in orders])
        for name in orders[0]
    }
    found = drivers(SHOP, "interact=Ads*Price" if has_product else None)["Share of R2"]
    assert found.to_dict() == pytest.approx(expected)
    assert found.is_monotonic_decreasing


def test_a_sample_of_orders_comes_close_and_adds_up(monkeypatch):
    frame = pd.DataFrame(RANDOM.normal(size=(200, 10)) + RANDOM.normal(size=(200, 1))).add_prefix(
        "c"
    )
    frame["Sales"] = frame @ np.arange(10) + RANDOM.normal(0, 9, 200)
    exact = drivers(frame)["Share of R2"]
    monkeypatch.setattr(shapley, "_MOST_EXACT_COLUMNS", 0)
    sampled = drivers(frame)["Share of R2"]
    assert_allclose(sampled[exact.index], exact, atol=0.01)
    assert sampled.sum() == pytest.approx(call("LR_R2", frame, "Sales"))


def test_with_fixed_effects_the_shares_still_add_up():
    frame, options = panel(0), "absorb=State+Year"
    found = drivers(frame, options)["Share of R2"]
    assert found.sum() == pytest.approx(call("LR_R2", frame, "Sales", options))
    alone = smf.ols("Sales ~ C(State) + C(Year)", frame).fit().rsquared
    assert found["State and Year (absorbed)"] == pytest.approx(alone)


def test_typical_effects_are_averaged_over_the_rows():
    def mean_change(fit, frame):
        return (fit.predict(frame.assign(Ads=90)) - fit.predict(frame.assign(Ads=10))).mean()

    product = smf.ols("Sales ~ Ads * Price + Region", SHOP).fit()
    assert drivers(SHOP, "interact=Ads*Price")["Typical effect"].Ads == pytest.approx(
        mean_change(product, SHOP)
    )
    sold = SHOP.assign(Sales=1 * (SHOP.Sales > 270))
    logit = smf.logit("Sales ~ Ads + Price + Region", sold).fit(disp=0)
    assert drivers(sold, "method=logistic")["Typical effect"].Ads == pytest.approx(
        mean_change(logit, sold)
    )
    logged = smf.ols("np.log(Sales) ~ Ads", SHOP).fit().params.Ads
    assert drivers(LINE, "log=y")["Typical effect"].Ads == pytest.approx(np.expm1(80 * logged))


@pytest.mark.parametrize(
    ("formula", "options", "band"),
    [
        ("Sales ~ Ads", "", "mean"),
        ("Sales ~ Ads", "interval=prediction", "obs"),
        ("Sales ~ Ads + I(Ads ** 2)", "degree=2", "mean"),
    ],
)
def test_the_interval_is_where_the_band_holds_the_target(formula, options, band):
    fit = smf.ols(formula, SHOP).fit()

    def reaches(column):
        def gap(ads):
            return fit.get_prediction(pd.DataFrame({"Ads": [ads]})).summary_frame()[column][0] - 270

        return brentq(gap, -20, 120, xtol=1e-10)

    expected = [reaches(name) for name in ("mean", f"{band}_ci_upper", f"{band}_ci_lower")]
    assert_allclose(solve(LINE, 270.0, options or None), [expected])


def test_the_other_columns_come_from_new_x_or_are_averaged():
    options = "term=Price, log=y+Price, interact=Price*Ads"
    fit = smf.ols("np.log(Sales) ~ Ads * np.log(Price) + Region", SHOP).fit()
    cases = [["Region", "Ads"], ["C", 40.0], ["A", 60.0]]
    for layout in (cases, [[40.0, "C", None], [60.0, "A", 1.0]], [[40.0, "C"], [60.0, "A"]]):
        prices = [row[0] for row in solve(SHOP, 270.0, options, layout)]
        solved = pd.DataFrame(cases[1:], columns=cases[0]).assign(Price=prices)
        assert_allclose(np.exp(fit.predict(solved)), 270)
    ((price, _, _),) = solve(SHOP, 270.0, options)
    assert fit.predict(SHOP.assign(Price=price)).mean() == pytest.approx(np.log(270))


def test_a_chance_and_a_panel_can_be_solved_for():
    sold = LINE.assign(Sales=1 * (LINE.Sales > 270))
    intercept, slope = smf.logit("Sales ~ Ads", sold).fit(disp=0).params
    assert solve(sold, 0.5, "method=logistic")[0][0] == pytest.approx(-intercept / slope)
    frame = panel(0)
    assert_allclose(
        *(solve(frame, 90.0, f"term=Price, {o}") for o in ("absorb=State+Year", "categories=Year"))
    )


def test_two_answers_none_and_an_unclear_slope():
    hump = LINE.assign(Sales=900 - (LINE.Ads - 50) ** 2 + np.resize([1, -1], 101))
    assert [row[0] for row in solve(hump, 500.0, "degree=2")] == pytest.approx([30, 70], abs=0.01)
    assert solve(hump, 1000.0, "degree=2") == [[CellError(NUM)] * 3]
    ((_, *bounds),) = solve(LINE.assign(Sales=np.resize([1.0, 5, 3, 2], 101)), 9.0)
    assert CellError(NA) in bounds
    assert "term=Ads" in call("LR_SOLVE", SHOP, "Sales", None, 270.0, None).reason


def test_python_has_both():
    model = sheetfit.fit("Sales", ["Ads", "Region", "Price"], data=SHOP)
    assert_allclose(model.drivers(), drivers(SHOP))
    case = pd.DataFrame({"Region": ["B"], "Price": [33.0]})
    assert_allclose(
        model.solve(270, case, term="Ads"), solve(SHOP, 270.0, "term=Ads", [["B", 33.0]])
    )
