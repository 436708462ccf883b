"""Fixed effects and clustered errors, against pyfixest and against a term for each group."""

import numpy as np
import pandas as pd
import pyfixest
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

import sheetfit
from benchmarks.groups import panel
from sheetfit.cells.errors import NA, CellError
from tests.support.data import grid
from tests.support.tables import as_table, call, checks, coefs, reason, stats

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

RANDOM = np.random.default_rng(1)
# Unbalanced, with states that are seen once.
DATA = panel(1).sample(frac=0.8, random_state=0)
DATA = pd.concat([DATA, DATA[:3].assign(State=["A", "B", "C"])], ignore_index=True)
DATA = DATA.assign(Weight=RANDOM.uniform(1, 5, len(DATA)), Shift=RANDOM.integers(0, 4, len(DATA)))


@pytest.mark.parametrize("weights", [None, "Weight"])
@pytest.mark.parametrize(
    ("absorbed", "errors", "vcov"),
    [
        ("", "cluster=State", {"CRV1": "State"}),
        ("State", "cluster=State", {"CRV1": "State"}),
        ("State+Year", "cluster=State", {"CRV1": "State"}),
        ("Year", "cluster=State", {"CRV1": "State"}),
        ("State+Year+Shift", "cluster=Year", {"CRV1": "Year"}),
        ("State+Year", "errors=hc1", "hetero"),
        ("State+Year", "errors=classic", "iid"),
    ],
)
def test_estimates_errors_and_intervals_are_pyfixest_s(absorbed, errors, vcov, weights):
    formula = "np.log(Sales) ~ np.log(Price) + Promo" + (f" | {absorbed}" if absorbed else "")
    theirs = pyfixest.feols(formula, DATA, vcov=vcov, weights=weights).tidy()
    options = [errors, "log=both", absorbed and f"absorb={absorbed}", weights and "weights=Weight"]
    options = ", ".join(filter(None, options))
    frame = DATA[[name for name in DATA if name in f"Sales Price Promo {options}"]]
    assert_allclose(coefs(frame, "Sales", options).iloc[:, :6], theirs, rtol=1e-5, atol=1e-9)


@pytest.mark.parametrize("weights", ["", ", weights=Weight"])
def test_absorbing_gives_all_that_a_term_for_each_group_does(weights):
    frame = DATA.drop(columns=["Shift", *([] if weights else ["Weight"])])
    ours, terms = (f"{o}, degree=2{weights}" for o in ("absorb=State+Year", "categories=Year"))
    same = ["R2", "Adjusted R2", "SSR", "MAE", "Standard error", "AIC", "BIC"]
    assert_allclose(*(stats(frame, "Sales", o)[same].astype(float) for o in (ours, terms)))
    for name, before in (("LR_RESIDUALS", ()), ("LR_INTERVAL", (None,))):
        found = (
            as_table(call(name, frame, "Sales", o, *before)).reset_index() for o in (ours, terms)
        )
        assert_allclose(*found, atol=1e-8)
    hc3 = (coefs(frame, "Sales", f"{o}, errors=hc3")["Std error"] for o in (ours, terms))
    assert_allclose(*(own[["Price", "Price^2", "Promo"]] for own in hc3))


def test_nested_groups_count_once_and_a_column_within_them_is_set_aside():
    frame = panel(2).assign(Region=lambda d: d.State.str[-1], Area=lambda d: d.State.str.len() / 7)
    table = call("LR_COEFS", frame, "Sales", "absorb=State+Region+Year")
    theirs = smf.ols("Sales ~ Price + Promo + C(State) + C(Year)", frame).fit()
    assert table[1][1:3] == pytest.approx([theirs.params.Price, theirs.bse.Price])
    assert table[3][:2] == ["Area", CellError(NA)]


def test_thousands_of_stores_need_no_terms():
    frame = panel(3, 5000, 6, memory=0)
    model = sheetfit.fit(
        "Sales", ["Price", "Promo"], data=frame, absorb=["State", "Year"], cluster="State"
    )
    theirs = pyfixest.feols("Sales ~ Price + Promo | State + Year", frame, vcov={"CRV1": "State"})
    assert model.terms == ("Price", "Promo")
    assert_allclose([model.coefficients, model.standard_errors], [theirs.coef(), theirs.se()], 1e-6)
    assert_allclose(model.predict(frame[:9]), theirs.predict()[:9], 1e-6)


def test_a_group_that_was_never_seen_has_no_prediction():
    frame = panel(2)
    cases = frame.drop(columns="Sales")[:2].assign(State=["State 0", "Atlantis"])
    _, (known,), (unknown,) = call("LR_PREDICT", frame, "Sales", "absorb=State+Year", grid(cases))
    theirs = smf.ols("Sales ~ Price + Promo + C(State) + C(Year)", frame).fit()
    assert known == pytest.approx(theirs.fittedvalues[0])
    assert "absorbed groups" in unknown.reason


@pytest.mark.parametrize("errors", ["classic", "newey-west"])
def test_a_panel_is_advised_to_cluster_and_to_keep_its_years(errors):
    frame = panel(4)
    frame["Price"] += 3 * (frame.Year - 2000)
    found = checks(frame, "Sales", f"categories=Year, errors={errors}")
    assert found.Verdict.Independence == "Problem"
    assert "absorb=State, cluster=State" in found.Advice.Independence
    assert not found.Advice.str.contains("omit=|add errors=newey-west").any()
    mended = checks(frame, "Sales", "categories=Year, absorb=State, cluster=State")
    assert mended.Verdict.Independence == "OK"


def test_groups_whose_rows_are_independent_are_seldom_flagged():
    def flagged(memory):
        frames = (panel(seed, memory=memory) for seed in range(30))
        return sum(
            checks(f, "Sales", "absorb=State+Year").Verdict.Independence != "OK" for f in frames
        )

    assert (flagged(0.0) <= 1, flagged(0.9) >= 24) == (True, True)


def test_a_trend_that_all_groups_share_is_caught_until_the_years_are_absorbed():
    frame = panel(5, memory=0)
    frame["Price"] += 2 * (frame.Year - 2000)
    frame["Sales"] += 5 * (frame.Year - 2000)
    verdicts = [
        checks(frame, "Sales", f"absorb={absorbed}, time=Year").Verdict["Shared trend"]
        for absorbed in ("State", "State+Year")
    ]
    assert verdicts == ["Problem", "OK"]


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("LR_COEFS", "cluster=State, errors=hc3", "cluster can't be combined with errors"),
        ("LR_COEFS", "cluster=Year, categories=Year", "name it in absorb"),
        ("LR_COEFS", "cluster=State+Year", "takes one column"),
        ("LR_COEFS", "absorb=State, intercept=false", "absorb can't be combined with intercept"),
        ("LR_COEFS", "absorb=State, method=logistic", "can't be combined with absorb"),
        ("LR_COEFS", "absorb=State, interact=Price*State", "is absorbed"),
        ("LR_COEFS", "absorb=State+Year+Promo+Price", "no x column"),
        ("LR_INTERCEPT", "absorb=State", "its own level"),
        ("LR_SUMMARY", "absorb=State", "no place for absorbed effects"),
    ],
)
def test_refusals(name, options, words):
    assert words in reason(panel(0), "Sales", options, name)
