"""Drivers: their effects, their plans, and ranges that allow for errors that carry over."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import sheetfit
from tests.support.forecasts import MONTHS, figures, refusal, sales

PRICE = np.random.default_rng(0).uniform(8, 12, 60).round(2)
VALUES = sales(60) - 15 * (PRICE - 10)


def test_the_plan_moves_the_forecast_by_the_driver_s_effect():
    middle = figures(VALUES[:48], drivers=[PRICE], options="log=none")[0]
    assert middle == pytest.approx((sales(60, noise=0) - 15 * (PRICE - 10))[48:], abs=4)
    dearer = figures(VALUES[:48], drivers=[[*PRICE[:48], *PRICE[48:] + 1]], options="log=none")[0]
    assert dearer - middle == pytest.approx([-15] * 12, abs=1)


def test_the_effect_agrees_with_least_squares_where_errors_are_independent():
    frame = pd.DataFrame({"Sales": [*VALUES[:48], *[np.nan] * 12], "Price": PRICE})
    frame.index = pd.date_range("2022-01-01", periods=60, freq="MS")
    found = sheetfit.forecast("Sales", 12, data=frame, drivers="Price", log=False).drivers()
    design = np.column_stack([PRICE[:48], range(48), np.eye(12)[np.arange(48) % 12]])
    theirs = sm.OLS(VALUES[:48], design).fit()
    expected = [theirs.params[0], *theirs.conf_int()[0]]
    assert found.loc["Price", ["Effect", "Lower", "Upper"]].tolist() == pytest.approx(
        expected, abs=0.3
    )


def test_ranges_hold_where_errors_carry_over():
    held = []
    for seed in range(60):
        random = np.random.default_rng(seed)
        values = 500 - 15 * PRICE + random.normal(0, 4, 60).cumsum()
        _, lower, upper = figures(values[:48], drivers=[PRICE])
        held.append((lower <= values[48:]) & (values[48:] <= upper))
    assert np.mean(held) >= 0.92


def test_words_are_drivers_and_a_blank_among_them_is_the_usual_case():
    events = ["Sale" if month % 5 == 0 else None for month in range(51)]
    values = sales(48) + 60 * (np.arange(48) % 5 == 0)
    middle = figures(values, periods=3, drivers=[events], options="log=none")[0]
    assert middle == pytest.approx(sales(51, 0)[48:] + np.array([0, 0, 60]), abs=4)


@pytest.mark.parametrize(
    ("drivers", "options", "reason"),
    [
        ([[*PRICE[:50], None, *PRICE[51:]]], None, "no value at row 51, column 1 of drivers"),
        ([PRICE[:50]], None, "no dated row for the period after row 50"),
        ([[*PRICE[:9], None, *PRICE[10:]]], None, '"blanks=zero"'),
        ([[*[9.0] * 48, *PRICE[48:]]], None, "never changes"),
        ([PRICE, 2 * PRICE], None, "follows exactly"),
        ([PRICE + n * np.arange(60) ** 2 for n in range(21)], None, "at most 20"),
        ([PRICE[:54]], "total=year", "up to the end of the year"),
        ((), "blanks=zero", "is for drivers"),
    ],
)
def test_refusals(drivers, options, reason):
    assert reason in refusal(VALUES[:48], MONTHS, 6, options, drivers)


def test_a_skipped_blank_is_a_gap():
    price = [*PRICE[:9], None, *PRICE[10:]]
    gap = figures([*VALUES[:9], None, *VALUES[10:48]], drivers=[price])
    assert figures(VALUES[:48], drivers=[price], options="blanks=skip") == pytest.approx(gap)
