from functools import partial

import numpy as np
import pytest

from benchmarks.reading.simulated import sparse_sales
from sheetfit.formulas import evaluate
from tests.support.data import PRICE, SLOPE, SQFT, column, digits14

random = np.random.default_rng(0)
UNITS = random.uniform(800, 1600, 12)
MONTHS = np.c_[52_000 + 11.5 * UNITS + random.normal(0, 900, 12), UNITS]


def slope(rows, options=None):
    rows = np.array(rows).tolist()
    return evaluate("LR_SLOPE", [row[:1] for row in rows], [row[1:] for row in rows], options)


def plain_slope(rows):
    y, x = np.array(rows, dtype=float).T
    return pytest.approx(np.polyfit(x, y, 1)[0], rel=1e-9, abs=1e-9)


def by_quarter(rows):
    return [row for quarter in np.split(rows, 4) for row in (*quarter, quarter.sum(axis=0))]


@pytest.mark.parametrize("places", [0, 2, 12])
@pytest.mark.parametrize(
    "rows",
    [
        [*MONTHS, MONTHS.sum(axis=0)],
        [MONTHS.sum(axis=0), *MONTHS],
        by_quarter(MONTHS),
        [*by_quarter(MONTHS), MONTHS.sum(axis=0)],
        [MONTHS.sum(axis=0), *by_quarter(MONTHS)],
        [row for quarter in np.split(MONTHS, 4) for row in (quarter.sum(axis=0), *quarter)],
        [*by_quarter(MONTHS)[::-1], MONTHS.sum(axis=0)],
    ],
    ids=["total", "on top", "subtotals", "both", "top and below", "subtotals on top", "pivot"],
)
def test_totals_are_left_out_though_rounded(rows, places):
    assert slope(np.round(rows, places)) == plain_slope(MONTHS.round(places))


def test_subtotals_are_found_when_the_range_starts_part_way_through_a_group():
    assert slope(by_quarter(MONTHS)[4:]) == plain_slope(MONTHS[3:])
    assert "totals=" in slope(by_quarter(MONTHS)[1:]).reason


def subtotalled(cuts):
    return [row for group in np.split(MONTHS, cuts) for row in (*group, group.sum(axis=0))]


@pytest.mark.parametrize("cuts", [[4, 6], [2, 4, 6, 8, 10]])
@pytest.mark.parametrize("places", [0, 2])
def test_subtotals_of_two_rows_are_left_out(cuts, places):
    assert slope(np.round(subtotalled(cuts), places)) == plain_slope(MONTHS.round(places))


def test_a_subtotal_of_one_row_is_refused_until_told():
    rows = subtotalled([3, 6, 7, 9])
    assert "row 10," in slope(rows).reason
    assert slope(rows, "totals=skip") == plain_slope(MONTHS)


def test_an_unfinished_last_group_is_data():
    assert slope(by_quarter(MONTHS)[:-2]) == plain_slope(MONTHS[:-1])


def test_subtotals_of_a_profit_that_changes_sign():
    rows = MONTHS - [66_000, 0]
    assert slope(by_quarter(rows)) == plain_slope(rows)


@pytest.mark.parametrize("sign", [1, -1])
def test_an_average_does_not_hide_the_total(sign):
    rows = sign * MONTHS
    total, average = rows.sum(axis=0), rows.mean(axis=0)
    assert slope([*rows, total, average]) == plain_slope(rows)
    assert slope([*rows, average, total]) == plain_slope(rows)


STATISTICS = {
    "mean": np.mean,
    "median": np.median,
    "min": np.min,
    "max": np.max,
    "deviation": partial(np.std, ddof=1),
    "count": np.count_nonzero,
    "sum": np.sum,
}
SHOPS = np.c_[
    [5130, 4420, 7090, 8710, 3650, 6010, 11240, 8120, 4190, 7330, 9880, 5770],
    [1200, 950, 1810, 2430, 760, 1540, 3120, 2275, 880, 1990, 2760, 1405],
]


def with_footer(rows, names, places=12):
    return [*rows, *(np.round(STATISTICS[name](rows, axis=0), places) for name in names)]


def observations(rows, options=None):
    rows = np.array(rows).tolist()
    table = evaluate("LR_STATS", [r[:1] for r in rows], [r[1:] for r in rows], options)
    return dict(table)["Observations"] if isinstance(table, list) else table


@pytest.mark.parametrize("places", [0, 2, 12])
@pytest.mark.parametrize(
    "names",
    [["mean"], ["deviation"], ["count"], ["max", "count"], ["min", "max"], list(STATISTICS)],
    ids=" and ".join,
)
def test_a_footer_of_statistics_is_left_out(names, places):
    rows = with_footer(SHOPS, names, places)
    if names == ["mean"]:
        # These means are whole numbers, as the rows are.
        assert "looks like the mean" in observations(rows).reason
    else:
        assert (observations(rows), slope(rows)) == (12, plain_slope(SHOPS))
    assert observations(rows, "totals=keep") == len(rows)


@pytest.mark.parametrize("name", ["max", "min", "median"])
def test_a_lone_statistic_that_could_be_a_row_is_never_fitted(name):
    rows = with_footer(SHOPS, [name])
    assert (found := observations(rows)) == 12 or "row 13, column 1" in found.reason
    assert slope(rows, "totals=skip") == plain_slope(SHOPS)


def test_statistics_under_subtotals_and_beside_gaps():
    footer = with_footer(MONTHS, ["sum", "mean", "max"])[12:]
    assert observations([*by_quarter(MONTHS), *footer]) == 12
    y, x = SHOPS.T.astype(float).tolist()
    y, x = column(*y, 9000.0, None, np.mean([*y, 9000])), column(*x, None, None, np.mean(x))
    assert dict(evaluate("LR_STATS", y, x))["Observations"] == 12


def test_a_row_under_a_total_is_data_only_if_it_is_like_the_data():
    rows = with_footer(SHOPS, ["sum"])
    assert slope([*rows, [6400, 1700]]) == plain_slope([*SHOPS, [6400, 1700]])
    assert "stands under a total" in slope([*rows, [90_000, 25_000]]).reason
    assert "stands among totals" in slope([*SHOPS, [90_000, 25_000], rows[-1]]).reason


@pytest.mark.parametrize(
    "units", [[0, 0, 1, 0, 0, 1], [1, 0, 0, 0, 1, 0, 0, 0, 2], [0, 3, 0, 0, 3]]
)
@pytest.mark.parametrize("cost", [1, 4.37])
def test_a_slow_selling_items_sales_are_no_totals(units, cost):
    assert observations(np.outer(units, [9.99, cost]).round(2)) == len(units)


def test_simulated_sparse_counts_lose_no_row():
    random = np.random.default_rng(2)
    for _ in range(400):
        rows = sparse_sales(random)
        if np.ptp(rows[:, 1]) > 0:
            assert (found := observations(rows)) == len(rows) or "totals=keep" in found.reason


def test_rows_to_predict_do_not_hide_the_total():
    y, x = column(*PRICE, sum(PRICE), None), column(*SQFT, sum(SQFT), 1300.0)
    assert evaluate("LR_SLOPE", y, x) == digits14(SLOPE)


def test_a_total_of_round_numbers_below_a_blank_row():
    y, x = column("Price", *PRICE, None, sum(PRICE)), column("Size", *SQFT, None, sum(SQFT))
    assert evaluate("LR_SLOPE", y, x) == digits14(SLOPE)


def test_a_total_counts_the_rows_that_have_gaps():
    y, x = column(*PRICE, 7e4, sum(PRICE) + 7e4), column(*SQFT, None, sum(SQFT))
    assert evaluate("LR_SLOPE", y, x) == digits14(SLOPE)


@pytest.mark.parametrize("summed", [0, 1], ids=["y", "x"])
def test_a_total_in_one_column_is_refused_until_told(summed):
    last = MONTHS.mean(axis=0)
    last[summed] *= 12
    rows = [*MONTHS, last]
    assert "totals=skip" in slope(rows).reason
    assert slope(rows, "totals=skip") == plain_slope(MONTHS)
    assert slope(rows, "totals=keep") == plain_slope(rows)


@pytest.mark.parametrize(
    "rows",
    [
        [[2, 1], [4, 2], [7, 3], [13, 6]],
        [[100, 10], [200, 20], [400, 30], [700, 60]],
        [[3 * 2**n + n % 2, 2**n] for n in range(14)],
        [[0, 0], [0, 0], [0, 0], [0, 0], [3, 1]],
    ],
)
def test_a_match_that_chance_explains_is_fitted(rows):
    assert slope(rows) == plain_slope(rows)


@pytest.mark.parametrize(
    "draw",
    [
        lambda random, size: random.poisson(2, size),
        lambda random, size: random.integers(0, 20, size),
        lambda random, size: random.normal(0, 0.04, size).round(4),
        lambda random, size: random.lognormal(3, 1, size).round(),
    ],
    ids=["counts", "larger counts", "returns", "skewed"],
)
def test_ordinary_rows_are_all_fitted(draw):
    random = np.random.default_rng(1)
    for rows in random.integers(6, 60, 300):
        data = draw(random, (rows, 2))
        assert slope(data) == plain_slope(data)
