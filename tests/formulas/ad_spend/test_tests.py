"""The `tests` argument: experiments as evidence in the fit."""

import numpy as np
import pytest

from benchmarks.calibration import brand_roas
from tests.support.shop import FIRST_MONDAY, Shop, iso, returns_of

HEADER = ["Channel", "ROAS", "Lower", "Upper"]


def test_a_test_corrects_brand_search():
    ratio, lower, upper = np.array([brand_roas(seed, True) for seed in range(2000, 2012)]).T
    untested = [brand_roas(seed, False)[0] for seed in range(2000, 2012)]
    assert np.median(abs(ratio - 1)) < 0.2 < 0.4 < np.median(abs(np.array(untested) - 1))
    assert ((lower < 1) & (upper > 1)).sum() >= 10


def test_a_test_that_agrees_is_weighted_by_its_interval():
    shop = Shop(noise=120)
    own = shop.roi("curve=linear")["Search"]
    width, found = own["Upper"] - own["Lower"], own["ROAS"] + 0.3
    test = [HEADER, ["search", found, found - width / 2, found + width / 2]]
    both = shop.roi("curve=linear", test)["Search"]
    assert both["ROAS"] == pytest.approx(own["ROAS"] + 0.15, abs=0.02)
    assert both["Upper"] - both["Lower"] == pytest.approx(width / 2**0.5, rel=0.05)
    assert "agrees with the history" in both["Verdict"]


def test_a_test_that_disagrees_decides_for_its_dates_and_the_verdict_says_so():
    first, last = iso(FIRST_MONDAY + 7 * 30), iso(FIRST_MONDAY + 7 * 45)
    test = [["Search", 1.0, 0.9, 1.1, first, last]]
    row = Shop(noise=60).roi(f"from={first}, to={last}", test)["Search"]
    assert row["ROAS"] == pytest.approx(1.0, abs=0.1)
    assert "It rests on a test, with which the history's ROAS" in row["Verdict"]


def test_a_test_measures_a_spend_that_never_varies_in_the_money_of_value():
    shop = Shop().add_channel("Fixed", [50.0] * 104)
    row = shop.roi("value=2", [HEADER[::-1], [4.0, 2.0, 3.0, "Fixed"]])["Fixed"]
    assert [row["ROAS"], row["Lower"], row["Upper"]] == pytest.approx([3, 2, 4], abs=0.1)


@pytest.mark.parametrize(
    ("test", "words"),
    [
        (["Radio", 2.0, 1.0, 3.0], "Radio"),
        (["TV", 2.0, 3.0, 4.0], "between its lower and upper"),
        (["TV", 2.0, None, 4.0], "between its lower and upper"),
        (["TV", 340.0, 280.0, 400.0], "340% as 3.4"),
        (["TV", 2.0, 1.0, 3.0, "2062-01-01", "2062-02-01"], "long after"),
        (["TV", 2.0, 1.0, 3.0, None, None, "some"], "all, extra or blank"),
        (["TV", 2.0, 1.0], "columns of channel"),
        (["TV", 2.0, 1.0, 3.0, "2020-01-01", "2020-02-01"], "no spend in or before"),
        (["TV", 2.0, 1.0, 3.0, "2026-03-01", "2026-02-01"], "ends before it starts"),
    ],
)
def test_a_faulty_test_is_refused(test, words):
    assert words in Shop().roi(None, [test]).reason


def test_an_outcome_that_is_net_of_spend_is_refused():
    shop = Shop()
    shop.outcome[0] = ["Net profit"]
    assert "count it twice" in shop.roi().reason


@pytest.mark.parametrize("kind", [[], ["Extra"]])
def test_a_test_of_extra_spend_measures_the_extra_and_not_the_average(kind):
    shop = Shop()
    usual = shop.amounts.copy()
    usual[:, 0] = np.random.default_rng(5).uniform(45, 75, 104)
    raised = usual.copy()
    raised[80:88, 0] *= 1.8
    truth = returns_of(raised)
    shop.outcome[1:] = (shop.outcome[1:] + (truth - shop.returns).sum(axis=1)[:, None]).tolist()
    shop.spend[1:] = raised.tolist()
    found = (truth - returns_of(usual))[80:88].sum() / (raised - usual).sum()
    dates = [iso(FIRST_MONDAY + 7 * week) for week in (80, 87)]
    row = shop.roi(None, [["Search", found, 0.7 * found, 1.3 * found, *dates, *kind]])["Search"]
    assert row["ROAS"] > 1.3 * found
    assert row["Lower"] < truth[:, 0].sum() / raised[:, 0].sum() < row["Upper"]


def test_tests_that_disagree_with_one_another_count_for_less():
    shop = Shop().add_channel("Fixed", [50.0] * 104)
    row = shop.roi(None, [["Fixed", 4.0, 3.6, 4.4], ["Fixed", 6.0, 5.6, 6.4]])["Fixed"]
    # Two estimates 2 apart leave their mean a standard error of 1.
    assert [row["ROAS"], row["Upper"] - row["Lower"]] == pytest.approx([5, 3.96], rel=0.05)
    assert "disagree with one another" in row["Verdict"]
