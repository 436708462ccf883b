"""A few seeds of each hard market. `benchmarks.advice` measures hundreds."""

from functools import cache

import numpy as np
import pytest

from benchmarks.advice import outcome_in
from benchmarks.markets import MARKETS, USELESS, market
from sheetfit.formulas import evaluate
from tests.support.shop import by_name


@cache
def outcomes(name):
    return [outcome_in(market(MARKETS[name], seed)) for seed in range(2000, 2016)]


@pytest.mark.parametrize("name", ["Promotions", "Brand search", "Easy"])
def test_a_useless_channel_is_seldom_clear_and_the_advice_gains(name):
    assert sum(each.is_clear[USELESS] for each in outcomes(name)) <= 2
    assert np.mean([each.is_covered for each in outcomes(name)]) >= 0.85
    assert np.mean([each.gain for each in outcomes(name)]) > 0


@pytest.mark.parametrize(
    ("name", "most"),
    [("Late peak", 0.3), ("Odd weeks", 0.22), ("S-curve", 0.4), ("Brand search", 0.22)],
)
def test_the_median_error_of_real_channels(name, most):
    errors = [abs(each.roas[1:] / each.truth[1:] - 1) for each in outcomes(name)]
    assert np.median(errors) < most


def test_sound_spend_is_seldom_said_to_follow_demand():
    assert np.mean([each.is_doubted for each in outcomes("Easy")]) < 0.08


def test_brand_search_gets_no_credit_no_budget_and_no_confident_plan():
    case = market(MARKETS["Brand search"], 2000)
    outcome, spend, dates = case.cells()
    brand, *_, total = by_name(evaluate("LR_ROI", outcome, spend, dates)).values()
    assert (brand["Lower"], total["Verdict"].startswith("Cannot tell")) == (0, True)
    assert "follows demand" in brand["Verdict"]
    assert "pause it in some regions" in brand["Verdict"]
    today = case.spend[-13:].mean(axis=0)
    plan, *_ = by_name(evaluate("LR_BUDGET", outcome, spend, today.sum(), dates)).values()
    assert (plan["Current"], plan["Change"]) == (pytest.approx(today[USELESS]), 0)
    usual, doubled = (
        evaluate("LR_SCENARIO", outcome, spend, [(today * [times, 1, 1, 1]).tolist()], dates)[-1]
        for times in (1, 2)
    )
    assert doubled[1] < usual[0] < doubled[2]
