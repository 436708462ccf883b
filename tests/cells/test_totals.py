import numpy as np
import pytest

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


def test_a_subtotal_of_a_short_group_is_refused_until_told():
    rows = [row for group in np.split(MONTHS, [4, 6]) for row in (*group, group.sum(axis=0))]
    assert "row 8," in slope(rows).reason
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
    assert "totals=skip" in slope([*rows, average, total]).reason
    assert slope([*rows, average, total], "totals=skip") == plain_slope(rows)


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
