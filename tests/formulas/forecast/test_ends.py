"""A forecast that would cross zero, a last period that is unfinished, and slow sellers."""

import re

import numpy as np
import pandas as pd
import pytest

from sheetfit.core.time.unfinished import unfinished_share
from tests.support.data import CASES, serials
from tests.support.forecasts import MONTHS, figures, refusal, sales, table

PROFIT = pd.read_csv(CASES / "falling-profit.csv").EBIT.tolist()


def test_a_profit_heading_into_loss_is_refused_until_its_floor_is_given():
    assert '"floor=none"' in refusal(PROFIT)
    line = np.polyval(np.polyfit(range(24), PROFIT, 1), range(24, 36))
    middle, lower, upper = figures(PROFIT, options="floor=none")
    assert middle == pytest.approx(line, abs=10)
    assert ((lower < line) & (line < upper)).all()
    assert figures(PROFIT, options="floor=0")[0] == pytest.approx(middle.clip(min=0))
    assert figures(PROFIT, periods=1)[0] == pytest.approx(middle[0])
    assert "floor" in refusal(PROFIT, periods=1, options="total=year")
    assert "leave out log" in refusal(PROFIT, options="floor=none, log=y")


def test_a_history_with_a_loss_needs_no_floor():
    assert figures([*PROFIT, 20.0, -5.0])[0, -1] < -250


def test_an_unfinished_last_month_is_refused_until_the_user_says():
    values = [*sales(47), sales(48)[-1] * 0.6]
    share = re.search(r"row 48, column 1 of known_y, is (\d+)% of what was exp", refusal(values))
    assert int(share[1]) == pytest.approx(60, abs=1)
    assert table([values], options="last=skip") == table([sales(47)])
    assert table([values], options="last=keep")[0][0] == MONTHS[48]


def test_a_month_that_is_low_every_year_is_finished():
    values = sales(49) * np.where(np.arange(49) % 12 == 0, 0.4, 1)
    assert table([values])[0][0] == MONTHS[49]
    assert "unfinished" in refusal([*values[:-1], values[-1] / 2])


def test_a_low_christmas_day_is_finished():
    values = [*np.random.default_rng(0).normal(100, 3, 40), 30.0]
    for last, is_refused in (("2026-12-25", False), ("2026-12-15", True)):
        rows = table([values], serials(pd.date_range(end=last, periods=41)), 1)
        assert isinstance(rows, list) != is_refused


def test_skipping_the_last_day_keeps_the_calendar():
    days = serials(pd.bdate_range("2026-01-05", periods=61))
    assert table([sales(61)], days, 3, "last=skip") == table([sales(60)], days, 3)


def test_few_noisy_series_are_called_unfinished_and_most_halves_are():
    every = np.exp(np.random.default_rng(0).normal(5, 0.1, (500, 40)))
    assert sum(unfinished_share(own, 12) is not None for own in every) <= 5
    every[:, -1] /= 2
    assert sum(unfinished_share(own, 12) is not None for own in every) >= 490


def test_slow_sellers_get_an_unbiased_rate_and_a_range_that_holds():
    every = np.random.default_rng(1).poisson(0.4, (80, 48)).astype(float)
    found = np.array([figures(own[:36]) for own in every])
    middle, lower, upper = found.transpose(1, 0, 2)
    assert (middle.mean(), middle.min() > 0) == (pytest.approx(0.4, rel=0.1), True)
    assert np.mean((lower <= every[:, 36:]) & (every[:, 36:] <= upper)) >= 0.94
    _, lower, upper = np.array([figures(own[:36], options="total=all")[:, 0] for own in every]).T
    sums = every[:, 36:].sum(axis=1)
    assert np.mean((lower <= sums) & (sums <= upper)) >= 0.9


def test_a_slow_seller_with_clustered_sales_may_pause_but_not_for_years():
    sold = [0, 0, 0, 0, 2, 3, 1, 0, 0, 0, 1, 2, 0, 0, 0, 0, 2, 1, 1, 3]
    assert figures([*sold, *[0] * 16])[0].min() > 0
    assert "ends in zero" in refusal([*sold, *sold, *[0] * 60], range(1, 101))
