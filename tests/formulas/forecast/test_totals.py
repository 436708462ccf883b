"""Totals over time, and over several series."""

import numpy as np
import pandas as pd
import pytest

from sheetfit.formulas import CellError, evaluate
from tests.support.data import serials
from tests.support.forecasts import MONTHS, block, figures, refusal, sales, table

NA = CellError("#N/A")
VALUES = sales(44)
PRODUCTS = [["Tea", *sales(48)], ["Coffee", *2 * sales(48, seed=1)], ["Cocoa", *sales(48, 9, 2)]]
DATES = ["Month", *MONTHS]


def test_a_span_under_way_has_its_actuals_and_the_last_runs_to_its_end():
    ahead = figures(VALUES, periods=16)[0]
    quarters = table([VALUES], periods=3, options="total=quarter")
    assert [row[0] for row in quarters] == serials(["2025-07-01", "2025-10-01"])
    assert [row[1] for row in quarters] == pytest.approx(
        [VALUES[42:].sum() + ahead[0], ahead[1:4].sum()]
    )
    years = figures(VALUES, periods=5, options="total=year")[0]
    assert years == pytest.approx([VALUES[36:].sum() + ahead[:4].sum(), ahead[4:].sum()])
    (fiscal,) = table([VALUES], periods=1, options="total=year, year_end=June")
    assert fiscal[:2] == [
        *serials(["2025-07-01"]),
        pytest.approx(VALUES[42:].sum() + ahead[:10].sum()),
    ]
    assert table([VALUES], periods=5, options="total=all")[0][:2] == [
        MONTHS[44],
        pytest.approx(ahead[:5].sum()),
    ]


def test_actuals_add_nothing_to_a_range():
    rest = figures(VALUES, periods=4, options="total=all")
    assert figures(VALUES, periods=1, options="total=year") == pytest.approx(
        rest + VALUES[36:].sum()
    )


@pytest.mark.parametrize(("carried", "least", "most"), [(0.0, 0.3, 0.7), (1.0, 0.8, 1.0)])
def test_a_total_s_range_follows_the_errors_correlation(carried, least, most):
    shocks = np.random.default_rng(0).normal(0, 5, (60, 72))
    every = 500 + (shocks.cumsum(axis=1) if carried else shocks)
    _, lower, upper = np.array([figures(own[:60], options="total=all")[:, 0] for own in every]).T
    sums = every[:, 60:].sum(axis=1)
    assert np.mean((lower <= sums) & (sums <= upper)) >= 0.88
    added = [np.diff(figures(own[:60])[1:], axis=0).sum() for own in every[:20]]
    assert least < np.median((upper - lower)[:20] / added) < most


@pytest.mark.parametrize(
    ("values", "dates", "options", "reason"),
    [
        ([*VALUES[:40], None, *VALUES[41:]], MONTHS, "total=year", "no value for 2025-05-31"),
        (VALUES[:8], MONTHS[2:], "total=year", "starts within the year"),
        (VALUES, range(1, 45), "total=year", "make up no years"),
        (VALUES[:9], range(2010, 2019), "total=quarter", "make up no quarters"),
        (
            VALUES[:12],
            MONTHS[2::3],
            "total=year, year_end=May",
            "don't fit a year that ends in May",
        ),
        (VALUES, MONTHS, "year_end=June", "needs total"),
        (VALUES, MONTHS, "total=year, year_end=13", "a month, such as June"),
    ],
)
def test_refusals(values, dates, options, reason):
    assert reason in refusal(values, dates, 2, options)


def test_a_scenario_has_no_such_totals():
    cells = [[1.0]] * 9
    assert (
        "Only a forecast"
        in evaluate("LR_SCENARIO", cells, cells, cells, None, None, "total=year").reason
    )


@pytest.mark.parametrize("options", [None, "total=quarter"])
def test_each_series_is_forecast_as_if_alone_and_the_total_adds_up(options):
    rows = table(PRODUCTS, DATES, 6, options)
    alone = [[own[0], *row] for own in PRODUCTS for row in table([own], DATES, 6, options)]
    assert rows[: len(alone)] == [pytest.approx(row) for row in alone]
    *parts, total = np.array([row[2] for row in rows]).reshape(4, -1)
    assert (rows[-1][0], total) == ("Total", pytest.approx(np.sum(parts, axis=0), rel=1e-14))


def test_series_may_run_across_and_columns_that_add_up_others_are_left_out():
    expected = table(PRODUCTS, DATES, 2)
    across = evaluate("LR_FORECAST", block(list(zip(*PRODUCTS, strict=True)), 3), [DATES[:49]], 2)
    assert across == [["Series", "Date", "Forecast", "Lower", "Upper"], *expected]
    sums = np.cumsum([own[1:] for own in PRODUCTS], axis=0)
    for name in ("Grand Total", "Company"):
        columns = [*PRODUCTS[:2], ["Hot total", *sums[1]], PRODUCTS[2], [name, *sums[2]], []]
        assert table(columns, DATES, 2) == expected
    assert "includes the dates" in table([DATES[:49], *PRODUCTS], DATES, 2).reason


def test_the_total_s_range_allows_for_moving_together():
    noise = np.random.default_rng(1).normal(0, 5, (9, 48))

    def share(columns):
        widths = np.array([row[4] - row[3] for row in table(list(columns), periods=1)])
        return widths[-1] / widths[:-1].sum()

    assert share(100 + noise) == pytest.approx(1 / 3, abs=0.1)
    assert share(100 + noise[0] + noise / 20) == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        ([*[None] * 46, 5.0, 6.0], "at least 3"),
        (sales(46), "no value from row 48"),
        ([*sales(9), CellError("#REF!"), *sales(38)], "row 11"),
        (480.0 - 10 * np.arange(48) + np.resize([1, -1, 0], 48), "floor"),
    ],
)
def test_a_series_fails_alone_and_the_total_names_it(bad, reason):
    *good, own, total = table([*PRODUCTS, ["Mate", *bad]], DATES, 3)[::3]
    assert good == [pytest.approx(row) for row in table(PRODUCTS, DATES, 3)[:9:3]]
    assert (own[0], reason in own[2].reason) == ("Mate", True)
    assert (total[2:], '"Mate"' in total[2].reason) == ([NA] * 3, True)


def test_a_late_launch_an_end_and_blanks_for_zero_are_forecast():
    late, ended = ["New", *[0.0] * 30, *sales(18)], ["Old", *sales(36), *[0.0] * 12]
    rows = table([PRODUCTS[0], late, ended], DATES, 1)
    assert rows[1][2:] == pytest.approx(table([sales(18)], MONTHS[30:], 1)[0][1:])
    assert rows[2][2] < 20
    assert table([PRODUCTS[0], late, ended[:37]], DATES, 1, "blank_y=zero") == rows


def test_an_unfinished_period_is_judged_on_the_sum():
    halved = [[*own[:-1], own[-1] / 2] for own in PRODUCTS]
    assert '"last=skip"' in table(halved, DATES).reason
    assert table(halved, DATES, 2, "last=skip") == table([own[:-1] for own in PRODUCTS], DATES, 2)
    assert table([halved[0], *PRODUCTS[1:]], DATES, 1)[-1][2] > 0


def test_weeks_and_days_count_by_their_dates():
    days = pd.date_range("2025-01-02", "2025-12-10")
    rows = block([[10.0] * len(days)], len(days)), block([serials(days)], len(days))
    assert evaluate("LR_FORECAST", *rows, 1, "total=year")[1][1] == pytest.approx(3640)
    weeks = serials(pd.date_range("2025-01-05", periods=45, freq="W"))
    assert figures([10.0] * 45, weeks, 1, "total=year")[0] == pytest.approx([520])
