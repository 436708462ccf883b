"""LR_CONTRIBUTIONS, LR_BRIDGE, and LR_ROI for a span."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from sheetfit.formulas import CellError, evaluate
from tests.support.data import column
from tests.support.shop import FIRST_MONDAY, Shop, by_name, iso

PRICES = 10 + np.arange(104) // 26 + np.random.default_rng(3).normal(0, 0.5, 104)
PROMOTED = 1.0 * (np.arange(104) % 10 == 3)
SEASON = 80 * np.sin(np.arange(104) * 14 * np.pi / 365.25)


@pytest.fixture
def shop():
    shop = Shop()
    shop.outcome[1:] = (shop.outcome[1:] + (SEASON - 30 * PRICES + 90 * PROMOTED)[:, None]).tolist()
    shop.controls = [["Price", "Promotion"], *np.c_[PRICES, PROMOTED].tolist()]
    return shop


def between(first, last):
    return f"from={iso(FIRST_MONDAY + 7 * first)}, to={iso(FIRST_MONDAY + 7 * last)}"


def test_the_parts_are_the_planted_ones_and_add_up_to_the_outcome(shop):
    header, *rows = shop.call("LR_CONTRIBUTIONS")
    assert header == ["Baseline", "Season", "Price", "Promotion", "Search", "TV", "Unexplained"]
    assert_allclose(np.sum(rows, axis=1), np.ravel(shop.outcome[1:]), rtol=1e-12)
    planted = np.c_[SEASON, -30 * (PRICES - PRICES.mean()), 90 * PROMOTED, shop.returns]
    assert_allclose(np.array(rows)[:, 1:-1], planted, atol=12)


def test_the_parts_line_up_with_rows_in_any_order_and_with_a_gap(shop):
    shop.outcome[20] = [None]
    expected = shop.call("LR_CONTRIBUTIONS")
    for cells in (shop.outcome, shop.spend, shop.dates, shop.controls):
        cells[1:] = cells[:0:-1]
    backwards = shop.call("LR_CONTRIBUTIONS")
    assert_allclose([r[:-1] for r in backwards[:0:-1]], [r[:-1] for r in expected[1:]], atol=1e-6)
    assert isinstance(backwards[-20][-1], CellError)


def test_a_span_s_return_is_the_sum_of_its_rows(shop):
    rows, found = np.array(shop.call("LR_CONTRIBUTIONS")[1:])[78:91], shop.roi(between(78, 90))
    for place, name in enumerate(("Search", "TV")):
        assert found[name]["Contribution"] == pytest.approx(rows[:, 4 + place].sum())
        assert found[name]["Spend"] == shop.amounts[78:91, place].sum()
        truth = shop.returns[78:91, place].sum() / found[name]["Spend"]
        assert found[name]["Lower"] < truth < found[name]["Upper"]
        assert found[name]["Verdict"].startswith("Clear")


def test_a_span_that_cuts_a_campaign_makes_no_claim_that_it_pays(shop):
    assert "after these dates" in shop.roi(f"{between(0, 5)}, margin=40%")["TV"]["Verdict"]
    assert "earlier spend" in shop.roi(f"{between(8, 13)}, margin=40%")["TV"]["Verdict"]
    assert shop.roi(between(9, 13))["TV"]["Verdict"].startswith("No spend")


@pytest.mark.parametrize(
    ("options", "before", "after"),
    [
        (None, slice(39, 52), slice(91, 104)),
        ("against=previous", slice(78, 91), slice(91, 104)),
        (between(60, 63), slice(8, 12), slice(60, 64)),
    ],
)
def test_the_bridge_adds_up_and_its_intervals_hold_the_planted_changes(
    shop, options, before, after
):
    *parts, total = (
        bridge := shop.table("LR_BRIDGE", ", ".join(filter(None, [options, "level=99.9%"])))
    ).values()
    revenue = np.ravel(shop.outcome[1:])
    assert [total["Before"], total["After"]] == pytest.approx(
        [revenue[before].sum(), revenue[after].sum()]
    )
    for key in ("Before", "After", "Change"):
        assert sum(part[key] for part in parts) == pytest.approx(total[key])
    for name, planted in (("Price", -30 * PRICES), ("TV", shop.returns[:, 1])):
        change = planted[after].sum() - planted[before].sum()
        assert bridge[name]["Lower"] <= change <= bridge[name]["Upper"]
        assert bridge[name]["Upper"] - bridge[name]["Lower"] < 250


def test_daily_rows_are_compared_with_the_same_dates_across_a_leap_year():
    random, days = np.random.default_rng(0), 44927 + np.arange(730.0)
    spend = random.uniform(0, 100, 730)
    revenue = 1000 + 2 * spend + random.normal(0, 5, 730)
    cells = column("Revenue", *revenue), column("Ads", *spend), column("Day", *days)
    total = by_name(evaluate("LR_BRIDGE", *cells, None, "from=2024-02-01, to=2024-03-31"))["Total"]
    assert [total["Before"], total["After"]] == pytest.approx(
        [revenue[31:90].sum(), revenue[396:456].sum()]
    )


def test_spans_that_cant_be_compared_are_refused(shop):
    assert 'add "against=previous"' in shop.call("LR_BRIDGE", between(30, 40)).reason
    assert "history runs from 2025-01-06" in shop.call("LR_ROI", "from=2030-01-01").reason
    assert "swap" in shop.call("LR_ROI", between(9, 3)).reason
    shop.outcome[45] = [None]
    assert "week of 2025-11-10 lacks" in shop.call("LR_BRIDGE").reason
    shop.dates = None
    assert "date of each row" in shop.call("LR_ROI", "to=2026-01-01").reason


def test_a_month_of_daily_rows_is_compared_with_the_calendar_month_before():
    random, days = np.random.default_rng(0), 45292 + np.arange(121.0)
    spend = random.uniform(0, 100, 121)
    revenue = 1000 + 2 * spend + random.normal(0, 5, 121)
    cells = column("Revenue", *revenue), column("Ads", *spend), column("Day", *days)
    options = "from=2024-03-01, to=2024-03-31, against=previous"
    total = by_name(evaluate("LR_BRIDGE", *cells, None, options))["Total"]
    assert total["Before"] == pytest.approx(revenue[31:60].sum())


def test_words_are_measured_from_the_commonest(shop):
    shop.controls = column("Event", *("fair" if week else "none" for week in PROMOTED))
    assert np.count_nonzero([row[2] for row in shop.call("LR_CONTRIBUTIONS")[1:]]) == PROMOTED.sum()


def test_a_plan_with_a_control_far_from_any_seen_is_refused(shop):
    assert "far outside" in shop.scenario([["Search", "TV", "Price"], [50.0, 100.0, 200.0]]).reason
