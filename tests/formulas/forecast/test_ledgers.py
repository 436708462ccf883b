"""Tables as ledgers and exports have them: subtotals, missing days, launches and closed seasons."""

import numpy as np
import pandas as pd
import pytest

from sheetfit.formulas import CellError
from tests.support.data import serials
from tests.support.forecasts import MONTHS, figures, refusal, sales, table

DAYS = pd.date_range("2025-01-01", "2026-09-30")
DAILY = np.random.default_rng(0).normal(100, 3, len(DAYS))
UK, FRANCE, US, CANADA = (size * sales(48, 5, size) for size in (1, 2, 3, 5))


def names(columns):
    rows = table([[name, *own] for name, own in columns.items()], ["Month", *MONTHS], 1)
    return [row[0] for row in rows]


def test_subtotals_are_left_out_whatever_they_are_called():
    europe = {"UK": UK, "France": FRANCE, "Europe": UK + FRANCE}
    americas = {"Americas": US + CANADA, "US": US, "Canada": CANADA}
    group = {"Group": UK + FRANCE + US + CANADA}
    assert names(europe | americas | group) == ["UK", "France", "US", "Canada", "Total"]
    assert names(europe | {"US": US, "Total": UK + FRANCE + US}) == ["UK", "France", "US", "Total"]


def test_a_column_that_matches_by_chance_is_kept():
    once, again = np.eye(48)[[40, 45]]
    rare = {"A": UK, "B": once, "C": again, "D": once + again, "E": US}
    assert names(rare) == [*rare, "Total"]
    twins = {"A": UK, "B": 0 * UK, "C": UK, "D": US}
    assert names(twins) == [*twins, "Total"]


def test_scattered_days_with_no_row_are_asked_about():
    has_row = np.random.default_rng(1).random(len(DAYS)) < 0.6
    has_row[[0, -1]] = True
    given = DAILY[has_row], serials(DAYS[has_row]), 92
    assert '"blank_y=zero"' in refusal(*given)
    filled = [DAILY * has_row], serials(DAYS), 92, "total=year"
    assert table([given[0]], *given[1:], "blank_y=zero, total=year") == table(*filled)
    pair = table([given[0], 2 * given[0]], *given[1:], "blank_y=zero, total=year")
    assert pair[-1][2] == pytest.approx(3 * table(*filled)[0][1])
    assert figures(*given, "blank_y=skip")[0] == pytest.approx(np.full(92, 100), abs=3)
    assert "have no row" in refusal(*given, "blank_y=skip, total=year")


def test_a_total_over_a_long_hole_is_refused():
    has_row = (DAYS < "2026-03-01") | (DAYS >= "2026-06-01")
    given = DAILY[has_row], serials(DAYS[has_row]), 92
    assert "92 days from 2026-03-01 on have no row" in refusal(*given, "total=year")
    assert figures(*given, "total=quarter")[0] == pytest.approx([9200], rel=0.02)


def test_rows_on_a_day_that_has_since_closed_count_in_the_actuals():
    has_row = (DAYS.day_of_week < 5) | ((DAYS.day_of_week == 5) & (DAYS < "2026-06-01"))
    given = DAILY[has_row], serials(DAYS[has_row]), 66
    actual = DAILY[has_row & (DAYS.year == 2026)].sum()
    year = figures(*given, "total=year")[0, 0]
    assert year == pytest.approx(actual + figures(*given)[0].sum())


def test_a_launch_s_first_days_count_in_the_actuals():
    weeks = serials(pd.date_range("2025-01-05", periods=40, freq="W"))
    values = [0.0] * 10 + [20.0] + [100.0] * 29
    assert figures(values, weeks, 1, "total=year")[0] == pytest.approx([4120])
    rows = table([[50.0] * 40, values], weeks, 1, "total=year")
    assert [row[2] for row in rows] == pytest.approx([2600, 4120, 6720])


def test_a_late_start_does_not_widen_the_total():
    def widths(late):
        rows = table([UK, late, US], options="total=all")
        return [upper - lower for *_, lower, upper in rows]

    *parts, total = widths([None] * 40 + [*CANADA[40:]])
    assert total < sum(parts)
    assert widths([None, *CANADA[1:]])[-1] == pytest.approx(widths(CANADA)[-1], rel=0.2)


def test_a_product_with_a_closed_season_goes_on_growing():
    months = np.arange(72)
    truth = np.where((months % 12 >= 3) & (months % 12 <= 9), 1000 * 1.25 ** (months / 12), 0)
    values = (truth * np.random.default_rng(2).normal(1, 0.02, 72))[:60]
    assert figures(values)[0] == pytest.approx(truth[60:], rel=0.06)
    quarters = figures(values, options="total=quarter")
    assert quarters[:, 0].tolist() == [0, 0, 0]
    assert quarters[0] == pytest.approx(truth[60:].reshape(4, 3).sum(axis=1), rel=0.06)


def test_a_plan_that_would_multiply_sales_is_refused_by_cell():
    spend = np.random.default_rng(3).normal(10, 0.5, 40)
    values = 1000 * np.exp(0.3 * (spend - 10)) * np.random.default_rng(4).normal(1, 0.01, 40)
    for planned in (40, 1e6):
        reason = refusal(values, periods=2, drivers=[[*spend, 10, planned]])
        assert f"is {planned:,.0f} at row 42" in reason
    for planned, options in ((12, None), (40, "log=none")):
        rows = table([values], periods=2, options=options, drivers=[[*spend, 10, planned]])
        assert not isinstance(rows, CellError)


def test_a_word_that_is_new_in_the_plan_is_refused_by_cell():
    events = [*["Sale", None, None, None] * 12, None, "Launch"]
    assert "only at row 50" in refusal(UK, periods=2, drivers=[events])
