import numpy as np
import pytest
import statsmodels.api as sm
from scipy import signal

from sheetfit.formulas import evaluate
from tests.support.data import PRICE, SQFT, column, grid, public_frame
from tests.support.false_alarms import WELL_BEHAVED, false_alarm_rate


def checks(y, x, options=None):
    x = np.column_stack(x)
    names = ["Ads", "Price", "Other"][: x.shape[1]]
    table = evaluate("LR_CHECK", column("Sales", *y), [names, *x.tolist()], options)
    return {name: (verdict, advice) for name, verdict, _, _, advice in table[1:]}


def problems(found):
    return {name: advice for name, (verdict, advice) in found.items() if verdict == "Problem"}


def anscombe(number):
    frame = public_frame("anscombe.csv")
    return checks(frame[f"y{number}"], [frame[f"x{number}"]])


@pytest.fixture
def draws():
    """Two unrelated columns of x, and noise."""
    random = np.random.default_rng(3)
    return *random.uniform(1, 10, (2, 120)), random.normal(size=120)


def test_anscombes_quartet():
    assert {verdict for verdict, _ in anscombe(1).values()} == {"OK"}
    assert "degree=2" in problems(anscombe(2))["Linearity"]
    assert "row 4," in problems(anscombe(3))["Influential rows"]
    assert "row 9," in problems(anscombe(4))["Influential rows"]


@pytest.mark.parametrize("kind", WELL_BEHAVED)
def test_at_most_a_tenth_of_well_behaved_data_gets_a_problem(kind):
    assert false_alarm_rate(kind, trials=200) <= 0.1


def test_too_few_rows():
    assert {verdict for verdict, _ in checks(PRICE, [SQFT]).values()} == {"Cannot tell"}


def test_a_curve_names_its_column_and_the_degree_that_mends_it(draws):
    ads, price, noise = draws
    y = ads + (price - 5.5) ** 3 / 10 + noise
    assert all(
        text in problems(checks(y, [ads, price]))["Linearity"] for text in ("Price", "degree=3")
    )
    assert problems(checks(y, [ads, price], "degree=3")) == {}


def test_the_linearity_statistic_is_the_f_test_for_two_more_powers(draws):
    ads, _, noise = draws
    y = ads + ads**2 / 40 + noise
    line, cubic = (sm.OLS(y, np.vander(ads, size)).fit() for size in (2, 4))
    found = evaluate("LR_CHECK", column(*y), column(*ads))[1][2:4]
    assert found == pytest.approx(cubic.compare_f_test(line)[:2])


def test_an_interaction_and_a_line_that_misses_zero(draws):
    ads, price, noise = draws
    assert "the option interact" in problems(checks(ads * price + noise, [ads, price]))["Linearity"]
    assert (
        "intercept=false"
        in problems(checks(9 + ads + noise, [ads], "intercept=false"))["Linearity"]
    )


def test_columns_that_move_together_are_named(draws):
    ads, price, noise = draws
    advice = problems(checks(ads + noise, [ads, price, ads + price[::-1] / 20]))[
        "Multicollinearity"
    ]
    assert all(text in advice for text in ('"Ads" and "Other"', "omit=Other"))
    assert (
        "set aside" in problems(checks(ads + noise, [ads, price, ads + price]))["Multicollinearity"]
    )


def test_skewed_and_unequal_misses(draws):
    ads, price, noise = draws
    assert "log=y" in problems(checks(ads + np.exp(noise), [ads]))["Normal residuals"]
    y = ads + noise * price**2
    assert all(
        text in problems(checks(y, [ads, price]))["Equal spread"] for text in ("Price", "hc3")
    )
    assert checks(y, [ads, price], "errors=hc3")["Equal spread"][0] == "OK"


def test_linked_misses_but_not_rows_sorted_by_y(draws):
    ads, _, noise = draws
    y = ads + np.convolve(noise, np.ones(4), "same")
    assert "newey-west" in problems(checks(y, [ads]))["Independence"]
    assert checks(y, [ads], "errors=newey-west")["Independence"][0] == "OK"
    order = (y := ads + 3 * noise).argsort()
    assert checks(y[order], [ads[order]])["Independence"][0] == "Cannot tell"


def test_the_p_of_durbin_watson_matches_simulation():
    random = np.random.default_rng(0)
    x, y = np.arange(15.0), np.sin(np.arange(15.0)) + random.normal(0, 0.7, 15)
    statistic, p = evaluate("LR_CHECK", column(*y), column(*x))[5][2:4]
    noise, design = random.normal(size=(15, 100_000)), sm.add_constant(x)
    misses = noise - design @ np.linalg.lstsq(design, noise)[0]
    below = (
        (np.diff(misses, axis=0) ** 2).sum(axis=0) / (misses**2).sum(axis=0) < statistic
    ).mean()
    assert p == pytest.approx(2 * min(below, 1 - below), rel=0.1)


def test_a_mistyped_x_or_y_is_named(draws):
    ads, _, noise = draws
    slip = np.where(np.arange(120) == 40, 10, 1)
    for y, x in (((ads + noise) * slip, ads), (ads + noise, ads * slip)):
        assert "row 42," in problems(checks(y, [x]))["Influential rows"]


def test_prices_merely_trend_together_but_returns_do_not():
    months = public_frame("fama_french_monthly.csv").tail(120)[["Utils", "MktRF"]]
    prices = (1 + months).cumprod()
    on_prices, on_returns = (
        evaluate("LR_CHECK", grid(f.Utils), grid(f.MktRF))[7] for f in (prices, months)
    )
    assert (on_prices[1], "returns" in on_prices[4], on_returns[1]) == ("Problem", True, "OK")


def test_two_unrelated_trends_but_not_a_trend_in_time(draws):
    _, _, noise = draws
    time = np.arange(120.0)
    y, x = time + 9 * noise, time + 9 * noise[::-1]
    assert "add the date" in problems(checks(y, [x]))["Shared trend"]
    assert checks(y, [x, time])["Shared trend"][0] == "OK"
    assert checks(noise.cumsum(), [time])["Shared trend"][0] == "OK"


def test_a_category_seen_once_hides_no_outlier(draws):
    ads, _, noise = draws
    x = [[value, "Rare" if row == 9 else "Usual"] for row, value in enumerate(ads)]
    for slip, verdict, row in ((0, "Cannot tell", "row 10,"), (50, "Problem", "row 41,")):
        y = column(*(ads + noise + slip * (np.arange(120) == 40)))
        found = evaluate("LR_CHECK", y, x)[6]
        assert (found[1], row in found[4]) == (verdict, True)


@pytest.mark.parametrize("kind", ["unequal", "linked"])
def test_unequal_or_linked_misses_are_seldom_taken_for_a_curve(kind):
    random, alarms = np.random.default_rng(0), 0
    for _ in range(100):
        x = random.lognormal(0, 0.7, 100) if kind == "unequal" else np.arange(100.0)
        noise = random.normal(size=100)
        misses = 0.3 * x * noise if kind == "unequal" else signal.lfilter([1], [1, -0.7], noise)
        alarms += "Linearity" in problems(checks(2 * x + misses, [x], "totals=keep"))
    assert alarms <= 8


def test_nested_categories_are_named_but_a_full_set_of_flags_is_fine(draws):
    ads, _, noise = draws
    cities = [["UK", "Leeds"], ["UK", "York"], ["US", "Austin"], ["US", "Boston"]] * 30
    advice = evaluate("LR_CHECK", column("y", *noise), [["Country", "City"], *cities])[2][4]
    assert "omit=Country" in advice
    west = np.arange(120) % 2
    found = checks(ads + 9 * west + noise, [ads, west, 1 - west], "intercept=false")
    assert found["Multicollinearity"][0] == "OK"
