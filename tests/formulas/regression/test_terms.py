"""Interactions, baselines, lags and changes, against statsmodels and pandas."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

from benchmarks.groups import panel
from benchmarks.series import months
from sheetfit.formulas import evaluate
from tests.support.data import grid
from tests.support.tables import as_table, call, coefs, reason

RANDOM = np.random.default_rng(0)
SHOP = pd.DataFrame(
    {
        "Price": RANDOM.uniform(2, 9, 60),
        "Promo": RANDOM.integers(0, 2, 60),
        "Region": RANDOM.choice(["East", "North", "West"], 60),
    }
).assign(Sales=lambda d: 90 - (3 + 2 * d.Promo) * d.Price + RANDOM.normal(size=60))
ECONOMY = pd.DataFrame(
    {"Month": months(40), **{n: 50 + RANDOM.normal(size=40).cumsum() for n in ("GDP", "Sales")}}
)


def agrees(table, theirs, order=slice(None)):
    assert_allclose(table[["Estimate", "Std error"]], np.c_[theirs.params, theirs.bse][order])


def test_products_and_a_baseline():
    table = coefs(SHOP, "Sales", "interact=Price*Promo+price * Region, baseline=Region:west")
    assert list(table.index[3:]) == [
        *("Region: East", "Region: North", "Price × Promo"),
        *("Price × Region: East", "Price × Region: North"),
    ]
    theirs = smf.ols("Sales ~ Price * Promo + Price * C(Region, Treatment('West'))", SHOP).fit()
    east, north = (f"C(Region, Treatment('West'))[T.{name}]" for name in ("East", "North"))
    names = ["Intercept", "Price", "Promo", east, north, "Price:Promo", f"Price:{east}"]
    agrees(table, theirs, theirs.params.index.get_indexer([*names, f"Price:{north}"]))


def test_a_product_takes_the_log_and_only_the_first_power():
    shop = SHOP.drop(columns="Region")
    table = coefs(shop, "Sales", "interact=Price*Promo, log=Price, degree=2, errors=hc3")
    formula = "Sales ~ np.log(Price) + I(np.log(Price) ** 2) + Promo + np.log(Price):Promo"
    agrees(table, smf.ols(formula, shop).fit(cov_type="HC3"))
    slope = call("LR_SLOPE", shop, "Sales", "interact=Price*Promo, term=Price*Promo")
    assert slope == pytest.approx(smf.ols("Sales ~ Price * Promo", shop).fit().params.iloc[-1])


def test_signs_within_headers_and_categories_are_not_separators():
    shop = SHOP.rename(columns={"Price": "A+B", "Promo": "C*"}).replace({"West": "65+"})
    table = coefs(shop, "Sales", "interact=A+B*C*, baseline=Region:65+")
    assert list(table.index[3:]) == ["Region: East", "Region: North", "A+B × C*"]


def test_lags_follow_the_dates_and_never_cross_a_missing_month():
    gapped = ECONOMY.drop(index=17).sample(frac=1, random_state=0)
    table = coefs(gapped, "Sales", "time=Month, lag=GDP:0-2")
    assert list(table.index) == ["Intercept", "GDP", "GDP (lag 1)", "GDP (lag 2)"]
    whole = gapped.reindex(range(40))
    whole = whole.assign(one=whole.GDP.shift(1), two=whole.GDP.shift(2))
    agrees(table, smf.ols("Sales ~ GDP + one + two", whole).fit())


def test_a_lag_predicts_rows_that_have_only_a_date():
    future = ECONOMY.copy()
    future.loc[38:, ["GDP", "Sales"]] = np.nan
    found = call("LR_PREDICT", future, "Sales", "time=Month, lag=GDP:2, log=GDP", None)
    lagged = future.assign(GDP=np.log(future.GDP.shift(2)))
    expected = smf.ols("Sales ~ GDP", lagged).fit().predict(lagged)
    assert_allclose([row[0] for row in found[3:]], expected[2:])


@pytest.mark.parametrize("kind", ["percent", "difference"])
def test_changes_leave_flags_alone_and_stay_within_groups(kind):
    data = panel(0, 8, 6)
    groups = data.groupby("State")[["Sales", "Price"]]
    changed = data.assign(**(groups.pct_change() if kind == "percent" else groups.diff()))
    changed = changed.assign(Price=changed.groupby("State").Price.shift()).dropna()
    theirs = smf.ols("Sales ~ Price + Promo", changed).fit(
        cov_type="cluster", cov_kwds={"groups": changed.State.factorize()[0]}
    )
    options = f"change={kind}, lag=Price:1, cluster=State"
    agrees(coefs(data.sample(frac=1, random_state=1), "Sales", f"{options}, time=Year"), theirs)
    agrees(coefs(data.drop(columns="Year"), "Sales", options), theirs)


def test_each_group_of_many_fits_has_its_own_history():
    data = panel(0, 3, 12)
    cells = grid(data.Sales), grid(data.Price), grid(data.State)
    table = as_table(evaluate("LR_BY", *cells, "change=percent"))
    for state, own in data.groupby("State"):
        slope = np.polyfit(own.Price.pct_change()[1:], own.Sales.pct_change()[1:], 1)[0]
        assert table.loc[state, ["Observations", "Price"]].tolist() == pytest.approx([11, slope])


def test_the_audit_says_why_the_first_row_is_left_out():
    (_, entry) = call("LR_AUDIT", ECONOMY, "Sales", "time=Month, change=difference")
    assert entry[-1] == "Row left out: it lacks the earlier period for its lag or change."


@pytest.mark.parametrize(
    ("frame", "options", "words"),
    [
        (ECONOMY, "lag=4", "the option is lags"),
        (ECONOMY, "lags=4", "the option is lag,"),
        (ECONOMY, "lag=GDP:500", "at most 400"),
        (ECONOMY, "change=percent, log=y", "change can't be combined with log"),
        (ECONOMY.assign(GDP=ECONOMY.GDP - 49), "change=percent", "is zero or negative"),
        (panel(0).drop(columns="State"), "time=Year, lag=Price:1", "same date as an earlier"),
        (panel(0), "absorb=State+Year, lag=Price:1", "name it in the option time"),
        (SHOP, "interact=Price", "joined by *"),
        (SHOP, "interact=Price*Price", "use degree"),
        (SHOP, "baseline=Region:Wset", 'did you mean "West"'),
        (SHOP, "baseline=Promo:1", "holds numbers"),
        (SHOP, "baseline=Region:West, intercept=false", "intercept=false leaves none"),
    ],
)
def test_refusals(frame, options, words):
    assert words in reason(frame, "Sales", options)


def test_every_rival_s_options_give_that_rival():
    data = ECONOMY.assign(Rate=RANDOM.uniform(1, 5, 40), Promo=np.arange(40) % 3 == 0)
    rivals = as_table(
        call("LR_COMPARE", data, "Sales", "time=Month, lag=GDP:1-2, interact=Rate*Promo")
    )
    assert "Without interactions" in rivals.index
    for options, adjusted in zip(rivals.Options, rivals["Adjusted R2"], strict=True):
        assert call("LR_ADJR2", data, "Sales", options) == pytest.approx(adjusted)


def test_labels_name_the_rows_of_residuals():
    named = SHOP.assign(Shop=[f"Shop {n}" for n in range(60)])
    found = call("LR_RESIDUALS", named, "Sales", "labels=Shop")
    assert [row[-1] for row in found] == ["Label", *named.Shop]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("fixed_effects", "absorb"),
        ("robust", "method=robust"),
        ("confidence", "level"),
        ("clustre", "cluster"),
        ("interaction", "interact"),
    ],
)
def test_a_mistyped_option_suggests_one_near_in_meaning(typed, meant):
    assert reason(SHOP, "Sales", f"{typed}=1").endswith(f"the nearest is {meant}.")
    assert "nearest" not in reason(SHOP, "Sales", "banana=1")
