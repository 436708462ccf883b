"""How much to spend in all, what a whole plan brings, and what a customer costs."""

import numpy as np
import pytest

from benchmarks.markets import MARKETS, market
from sheetfit.core.ad_spend.noise import deviation_of_sum
from sheetfit.formulas import evaluate
from tests.support.shop import HALFWAY, MOST, Shop, by_name


def split_of(table):
    return [row["Recommended"] for row in table.values()][:-1]


def test_the_best_budget_is_where_the_true_curves_break_even():
    truth = np.sqrt(0.5 * MOST * HALFWAY) - HALFWAY
    assert split_of(Shop().budget("Best", None, "margin=50%")) == pytest.approx(truth, rel=0.05)


@pytest.mark.parametrize("name", ["Easy", "S-curve"])
def test_no_total_on_a_fine_grid_beats_the_best(name):
    outcome, spend, dates = market(MARKETS[name], 2001).cells()

    def profit(budget):
        table = by_name(evaluate("LR_BUDGET", outcome, spend, budget, dates, None, "margin=50%"))
        if not isinstance(table, dict):
            return None
        return 0.5 * table["Total"]["Contribution"] - table["Total"]["Recommended"]

    others = [p for p in map(profit, np.linspace(0, np.max(spend, axis=0).sum(), 80)) if p]
    assert len(others) > 20
    assert profit("best") >= max(others) - 1e-6


def test_the_least_budget_just_reaches_the_target_and_a_far_one_is_refused_with_the_most():
    shop = Shop()
    split = split_of(shop.budget("least", None, "target=2700"))
    ((total, _, _),) = shop.scenario([split] * 13, "total=all")
    assert total / 13 == pytest.approx(2700, abs=0.01)
    smaller = split_of(shop.budget(sum(split) * 0.99))
    assert shop.scenario([smaller] * 13, "total=all")[0][0] / 13 < 2700
    ((most, _, _),) = shop.scenario([shop.amounts.max(axis=0).tolist()] * 13, "total=all")
    assert f"the most is {most / 13:,.0f}" in shop.budget("least", None, "target=9000").reason


def test_a_goal_without_its_option_is_refused_and_current_keeps_the_total():
    shop = Shop()
    assert "margin" in shop.budget("best").reason
    assert "target" in shop.budget("least").reason
    assert "least" in shop.budget(100.0, None, "target=2700").reason
    today = shop.amounts[-13:].mean(axis=0).sum()
    assert sum(split_of(shop.budget("current"))) == pytest.approx(today)


def test_a_plan_s_total_is_the_sum_of_its_rows_with_a_narrower_interval():
    shop, plan = Shop(), [["Search", "TV"], *[[50.0, 100.0]] * 13]
    sums = np.sum(shop.scenario(plan)[1:], axis=0)
    header, (total, lower, upper) = shop.scenario(plan, "total=all")
    assert (header, total) == (["Prediction", "Lower", "Upper"], pytest.approx(sums[0]))
    assert (sums[2] - sums[1]) / 13**0.5 < upper - lower < (sums[2] - sums[1]) * 0.8


def test_the_deviation_of_a_sum_is_that_of_the_conditional_covariance_matrix():
    periods = np.array([3, 4, 5, 8, 9, 15])
    covariance = 0.7 ** abs(periods[:, None] - periods)
    given_first = covariance[1:, 1:] - np.outer(covariance[0, 1:], covariance[0, 1:])
    assert deviation_of_sum(periods, 0.7) == pytest.approx(given_first.sum() ** 0.5)


def test_a_plan_far_beyond_any_spend_seen_is_refused():
    assert '3 times the most that "TV"' in Shop().scenario([[50.0, 100.0], [50.0, 5000.0]]).reason


def test_the_average_and_the_next_cost_hold_the_true_ones():
    shop = Shop()
    found, today = shop.table("LR_COST", "level=99%"), shop.amounts[-13:].mean(axis=0)
    averages = shop.amounts.sum(axis=0) / shop.returns.sum(axis=0)
    nexts = (today + HALFWAY) ** 2 / (MOST * HALFWAY)
    for name, average, following in zip(("Search", "TV"), averages, nexts, strict=True):
        row = found[name]
        assert row["Lower"] < average < row["Upper"] < 1.5 * average
        assert row["Next lower"] < following < row["Next upper"] < 1.5 * following
