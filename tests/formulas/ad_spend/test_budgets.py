import numpy as np
import pytest
from numpy.testing import assert_allclose

from sheetfit.formulas import CellError
from tests.support.data import column
from tests.support.shop import HALFWAY, MOST, Shop, returns_of

NUM = CellError("#NUM!")


def split(result):
    return [row["Recommended"] for name, row in result.items() if name != "Total"]


def test_the_split_is_the_one_that_a_search_of_the_true_curves_finds():
    shop = Shop(noise=0)
    splits = np.c_[np.linspace(0, 100, 100_001), 150 - np.linspace(0, 100, 100_001)]
    returns = (MOST * splits / (splits + HALFWAY)).sum(axis=1)
    result = shop.budget(150.0)
    assert_allclose(split(result), splits[returns.argmax()], rtol=2e-3)
    assert result["Total"]["Recommended"] == pytest.approx(150, rel=1e-12)
    assert result["Total"]["Contribution"] == pytest.approx(returns.max(), rel=1e-3)
    assert result["TV"]["Marginal ROAS"] == pytest.approx(result["Search"]["Marginal ROAS"])
    assert result["TV"]["Current"] == pytest.approx(shop.amounts[-13:, 1].mean())


def test_a_straight_line_fills_its_best_channel_up_to_the_most_seen():
    shop = Shop()
    most = shop.amounts[:, 0].max()
    assert_allclose(split(shop.budget(150.0, options="curve=linear")), [most, 150 - most])


@pytest.mark.parametrize(
    "limits",
    [
        [["Channel", "Least", "Most"], ["search", None, 20.0]],
        [["TV", 130.0, None], [None, None, None]],
        [[None, 20.0], [None, None]],
        [["Channel", "Search", "TV"], ["Min", 0.0, 0.0], ["Max", 20.0, 999.0]],
    ],
)
def test_limits_bind_however_they_are_laid_out(limits):
    assert_allclose(split(Shop().budget(150.0, limits)), [20, 130])


def test_limits_may_pass_the_range_seen():
    assert Shop().budget(500.0) == NUM
    assert sum(split(Shop().budget(500.0, [["TV", None, 600.0]]))) == pytest.approx(500)


def test_a_channel_that_cannot_be_told_stays_and_a_useless_one_goes():
    random = np.random.default_rng(1)
    shop = (
        Shop().add_channel("Fixed", [50.0] * 104).add_channel("Tiny", random.uniform(0, 0.01, 104))
    )
    result = shop.add_channel("Useless", random.uniform(0, 200, 104) * (np.arange(104) % 2)).budget(
        250.0
    )
    assert [result[name]["Change"] for name in ("Fixed", "Tiny")] == [0, 0]
    assert (result["Useless"]["Recommended"], sum(split(result))) == (0, pytest.approx(250))


@pytest.mark.parametrize(
    ("budget", "limits", "reason"),
    [
        (52 * 120.0, None, "divide it by 52"),
        (52 * 120.0, [["TV", 0.0, 1e6]], "divide it by 52"),
        (150.0, [["TV", 200.0, None]], "from 200 to"),
        (150.0, [["TV", 90.0, 80.0]], "above its most"),
        (150.0, [["Radio", 0.0, 80.0]], '"Radio"'),
        (150.0, [["TV", -1.0, 80.0]], "zero or more"),
        (-1.0, None, "one number"),
        ([[1.0, 2.0]], None, "one number"),
    ],
)
def test_impossible_budgets_are_refused(budget, limits, reason):
    assert reason in Shop().budget(budget, limits).reason


def test_a_scenario_carries_over_from_the_history():
    shop, plan = Shop(weeks=99, noise=0), [[50.0, 0.0], [None, None], [80.0, 200.0]]
    spend = np.vstack([shop.amounts, np.nan_to_num(np.array(plan, dtype=float))])
    truth = 2000 + 2.0 * np.arange(99, 102) + returns_of(spend)[-3:].sum(axis=1)
    assert truth[1] > 2000 + 2 * 100 + 50
    assert_allclose(np.array(shop.scenario(plan))[:, 0], truth, rtol=1e-4)
    named = shop.scenario([["tv", "Search"], *(row[::-1] for row in plan)])
    assert named == [["Prediction", "Lower", "Upper"], *shop.scenario(plan)]


def test_scenario_intervals_cover_what_comes():
    covered = []
    for seed in range(25):
        whole, past = Shop(60, 20, seed), Shop(60, 20, seed)
        past.outcome, past.spend, past.dates = (
            whole.outcome[:53],
            whole.spend[:53],
            whole.dates[:53],
        )
        _, lower, upper = np.array(past.scenario(whole.spend[53:])).T
        covered += list(
            (lower < np.ravel(whole.outcome[53:])) & (np.ravel(whole.outcome[53:]) < upper)
        )
    assert 0.9 <= np.mean(covered) < 1


def test_a_plan_may_set_controls_and_otherwise_takes_their_recent_mean():
    shop, promotions = Shop(noise=0), np.arange(104) % 4 == 0
    shop.outcome = column("Revenue", *(np.ravel(shop.outcome[1:]) + 100 * promotions))
    shop.controls = column("Promo", *promotions.tolist())
    off, on = (
        shop.scenario([["Search", "TV", "Promo"], [9.0, 9.0, flag]])[1] for flag in (False, True)
    )
    ((unsaid, lower, upper),) = shop.scenario([[9.0, 9.0]])
    assert [on[0] - off[0], unsaid - off[0]] == pytest.approx([100, 25], abs=0.1)
    assert lower < off[0] < on[0] < upper
    shop.controls = column("Price", *[5.0] * 104)
    _, same, raised = shop.scenario([["Search", "TV", "Price"], [9.0, 9.0, 5.0], [9.0, 9.0, 6.0]])
    assert (type(same[0]), "never did" in raised[0].reason) == (float, True)


def test_plans_that_the_model_cannot_judge():
    shop = Shop().add_channel("Fixed", [50.0] * 104)
    usual, changed = shop.scenario([[9.0, 9.0, 50.0], [9.0, 9.0, 0.0]])
    assert usual == pytest.approx(Shop().scenario([[9.0, 9.0]])[0])
    assert '"Fixed" never varied' in changed[0].reason
    for plan, reason in (
        ([["Search", "TV"], [1.0, 2.0]], 'no column for "Fixed"'),
        ([["Search", "TV", "Fixd"], [1.0, 2.0, 3.0]], 'did you mean "Fixed"'),
        ([[1.0, 2.0]], "3 channels"),
        ([[1.0, -2.0, 50.0]], "zero or more"),
    ):
        assert reason in shop.scenario(plan).reason


def test_the_dates_of_a_plan_must_follow_the_history():
    shop, (last,) = Shop(), Shop().dates[-1]
    plan = [["Week", "Search", "TV"], [last + 7, 1.0, 2.0], [last + 14, 3.0, 4.0]]
    assert shop.scenario(plan) == shop.scenario([row[1:] for row in plan])
    assert "next week" in shop.scenario([plan[0], plan[2], plan[1]]).reason


def test_weeks_of_unknown_spend_do_not_lower_the_current_spend():
    shop = Shop()
    shop.spend[41:51] = [[CellError("#N/A")] * 2] * 10
    known = np.delete(shop.amounts, range(40, 50), axis=0)
    for options, rows in ((None, known[-13:]), ("current=all", known)):
        current = shop.budget(150.0, None, options)["Total"]["Current"]
        assert current == pytest.approx(rows.sum(axis=1).mean())


@pytest.mark.parametrize("move", ["5%", "0.05", "5"])
def test_move_keeps_each_channel_near_the_last_quarter(move):
    shop = Shop()
    today = shop.amounts[-13:].mean(axis=0)
    step = shop.budget(today.sum(), None, f"move={move}")
    assert step["Search"]["Recommended"] == pytest.approx(today[0] * 1.05)
    assert step["TV"]["Change"] == pytest.approx(-today[0] * 0.05)
    assert shop.budget(today.sum())["Search"]["Recommended"] > today[0] * 1.06
    assert "move" in shop.budget(today.sum() * 1.2, None, f"move={move}").reason


def test_a_channel_that_cant_be_measured_stays_where_it_is_today():
    shop = Shop(noise=20).add_channel("Print", [3.0, 0.0] * 40 + [0.1] * 24)
    row = shop.budget(150.0)["Print"]
    assert (row["Current"], row["Recommended"]) == pytest.approx((0.1, 0.1))
