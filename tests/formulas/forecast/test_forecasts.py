"""LR_FORECAST: its calendar, its model, and how it does on real series."""

import numpy as np
import pandas as pd
import pytest
from statsmodels.tsa.statespace.mlemodel import MLEModel

from benchmarks.forecast import ets as benchmark
from sheetfit.core.forecast.kalman import FADE, ErrorModel, Variances, loadings_ahead, run_filter
from sheetfit.formulas import Area, CellError, Range, evaluate
from tests.support.data import column, serials
from tests.support.forecasts import MONTHS, SEASON, sales

NUM, VALUE, DIV0 = map(CellError, ("#NUM!", "#VALUE!", "#DIV/0!"))


def forecast(values, dates=MONTHS, periods=12, options=None):
    """The columns Date, Forecast, Lower and Upper, or the error."""
    values = list(values)
    result = evaluate(
        "LR_FORECAST", column(*values), column(*dates[: len(values)]), periods, options
    )
    if isinstance(result, CellError):
        return result
    assert result[0] == ["Date", "Forecast", "Lower", "Upper"]
    return np.array(result[1:]).T


@pytest.mark.parametrize(
    "frequency",
    [
        *("D", "B", "W-FRI", "2W-MON", "4W-SUN", "MS", "ME", "BME", "BMS", "QS", "QE", "QE-JAN"),
        *("6MS", "YS", "YE", "YE-FEB"),
        pd.offsets.CustomBusinessDay(weekmask="Mon Tue Wed Thu Fri Sat"),
        pd.offsets.CustomBusinessDay(weekmask="Sun Mon Tue Wed Thu"),
        *("BQE", "2MS", "WOM-1MON", "WOM-3FRI"),
    ],
    ids=str,
)
def test_future_dates_follow_the_calendar(frequency):
    dates = serials(pd.date_range("2021-03-01", periods=34, freq=frequency))
    assert forecast(sales(20), dates, 14)[0].tolist() == dates[20:]


def test_a_retail_calendar_keeps_its_whole_weeks():
    dates = (45_689 + 7 * np.cumsum([4, 4, 5] * 12)).tolist()
    assert forecast(sales(26), dates, 10)[0].tolist() == dates[26:]


def test_one_stray_date_changes_no_future_date():
    slipped = [*MONTHS[:3], MONTHS[3] + 1, *MONTHS[4:]]
    assert forecast(sales(24), slipped)[0].tolist() == MONTHS[24:36]
    days = serials(pd.bdate_range("2026-01-05", periods=110))
    assert forecast(sales(101), [days[4] + 1, *days], 10)[0].tolist() == days[100:]


@pytest.mark.parametrize("day", [15, 30])
def test_a_day_of_the_month_is_kept_where_the_month_has_it(day):
    dates = serials([pd.Timestamp(2023, 1, day) + pd.DateOffset(months=n) for n in range(30)])
    assert forecast(sales(14), dates, 16)[0].tolist() == dates[14:]


def test_holidays_move_no_later_date_and_listed_dates_are_used():
    days = serials(pd.bdate_range("2026-11-02", periods=50).drop(["2026-11-26", "2026-12-25"]))
    assert forecast([*sales(36), *[None] * 12], days, 12)[0].tolist() == days[36:]
    fridays = serials(pd.date_range("2026-01-02", periods=16, freq="W-FRI"))
    assert forecast(sales(14), [*fridays[:13], fridays[13] - 1], 2)[0].tolist() == fridays[14:]


def test_every_spelling_of_a_period_and_both_date_systems_agree():
    quarters = pd.date_range("2020-01-01", periods=16, freq="QS")
    expected = forecast(sales(16), serials(quarters), 4)
    for spelt in (
        [f"Q{day.quarter} {day.year}" for day in quarters],
        [float(f"{day:%Y%m}") for day in quarters],
        [10.0 * day.year + day.quarter for day in quarters],
        [f"{day:%Y-%m-%d}" for day in quarters],
    ):
        assert forecast(sales(16), spelt, 4).tolist() == expected.tolist()
    days = Range([Area(column(*(day - 1462 for day in serials(quarters))), 16, 1)], date1904=True)
    in_1904 = evaluate("LR_FORECAST", column(*sales(16)), days, 4)[1:]
    assert in_1904 == (expected.T - [1462, 0, 0, 0]).tolist()
    assert forecast(sales(6), [2019.0, 2020, 2021, 2022, 2023, 2024], 1)[0] == serials(["2025"])
    assert forecast(sales(6), [1.0, 2, 3, 4, 5, 6], 2)[0].tolist() == [7, 8]


def test_order_direction_units_headers_and_totals_change_nothing():
    values, order = sales(), np.random.default_rng(1).permutation(48)
    expected = forecast(values)
    assert forecast(values[order], [MONTHS[row] for row in order]).tolist() == expected.tolist()
    assert forecast(values * 1e-150)[1:] == pytest.approx(expected[1:] * 1e-150, rel=1e-6, abs=0)
    labelled = [["Sales", *values, values.sum()]], [["Month", *MONTHS[:48], "2022-25 Total"]]
    assert evaluate("LR_FORECAST", *labelled, 12)[1:] == expected.T.tolist()


def test_a_clear_trend_and_season_carry_on():
    _, middle, lower, upper = forecast(sales(noise=0))
    assert middle == pytest.approx(sales(60, noise=0)[48:], rel=1e-4)
    assert (upper - lower).max() < 1
    growth = 100 * 1.02 ** np.arange(60) * (1 + SEASON[np.arange(60) % 12] / 100)
    assert forecast(growth[:48])[1] == pytest.approx(growth[48:], rel=1e-4)
    assert forecast([7.0] * 30, periods=2)[1:].tolist() == [[7, 7]] * 3


def test_season_is_used_only_where_the_history_supports_it():
    def has_season(*arguments, **settings):
        return np.ptp(np.diff(forecast(*arguments, **settings)[1], 2)) > 1

    assert (has_season(sales(18, noise=0.5)), has_season(sales(14))) == (True, False)
    assert not has_season(sales(), options="season=none")
    noise = np.random.default_rng(2).normal(200, 20, (40, 48))
    assert sum(map(has_season, noise)) <= 3


def test_daily_sales_follow_the_week_and_the_year():
    days = np.arange(44927.0, 44927 + 830)
    truth = 500 + 80 * (days % 7 < 2) + 120 * np.sin(2 * np.pi * days / 365.25)
    noisy = truth + np.random.default_rng(3).normal(0, 10, len(days))
    assert forecast(noisy[:770], days, 60)[1] == pytest.approx(truth[770:], abs=12)


def test_gaps_keep_their_place_and_trailing_blanks_are_forecast():
    values = [
        None if month in (5, 6, 7, 30) else value for month, value in enumerate(sales(noise=0))
    ]
    kept = [month for month, value in enumerate(values) if value]
    dates, middle, *_ = expected = forecast([*values, None, "", CellError("#N/A")])
    assert (dates.tolist(), middle) == (MONTHS[48:60], pytest.approx(sales(60, 0)[48:], rel=1e-4))
    assert (
        forecast([values[m] for m in kept], [MONTHS[m] for m in kept]).tolist() == expected.tolist()
    )


def test_trailing_zeros_are_refused_until_the_user_says():
    values = [*sales(), 0.0, 0.0]
    refusal = forecast(values)
    assert (refusal, "row 49, column 1" in refusal.reason) == (VALUE, True)
    assert forecast(values, options="zeros=skip").tolist() == forecast(sales()).tolist()
    assert forecast(values, options="zeros=keep")[0, 0] == MONTHS[50]
    assert forecast([0.0, 0.0, *sales(46)])[1:] == pytest.approx(forecast(sales(46))[1:])
    shop = [0.0 if day % 7 == 6 else 50.0 + day % 3 for day in range(28)]
    _, middle, lower, _ = forecast(shop, range(46000, 46028), 7)
    assert (middle[-1] < 2, lower.min()) == (True, 0)


def test_an_odd_value_at_either_end_starts_no_trend():
    flat = np.random.default_rng(5).normal(100, 3, 36)
    assert forecast([*flat, 300])[1] == pytest.approx(np.full(12, 115), abs=20)
    assert forecast([100, 98, 103, 101, 99, 102, 100, 97, 104, 110, 140, 200])[1].max() < 260
    assert forecast([10, *flat])[1:] == pytest.approx(forecast(flat)[1:])


def test_the_options_level_and_log():
    _, middle, lower, upper = forecast(sales(), options="log=none")
    assert upper - middle == pytest.approx(middle - lower)
    _, middle, lower, upper = forecast(sales(), options="log=y")
    # The part of the margin that builds up after the first period rises on a square-root scale.
    margins = np.log(middle / lower)
    built_up = margins - margins[0]
    assert upper / middle == pytest.approx(np.exp(margins[0]) * (1 + built_up / 2) ** 2)
    assert (forecast(sales(), options="log=y, level=80%")[3] < upper).all()
    assert forecast([-1.0, *sales()], options="log=y") == NUM


@pytest.mark.parametrize(
    ("values", "dates", "periods", "code", "reason"),
    [
        (sales(2), MONTHS, 3, DIV0, "at least 3"),
        (sales(9), MONTHS, 0, VALUE, "whole number"),
        (sales(9), MONTHS, 1e9, VALUE, "2,000"),
        (sales(9), MONTHS[:4] + MONTHS[3:], 3, VALUE, "row 5, column 1 of dates is repeated"),
        (sales(9), [*MONTHS[:4], None, *MONTHS[5:]], 3, VALUE, "has no date"),
        (sales(9), [*MONTHS[:4], MONTHS[4] - 14, *MONTHS[5:]], 3, VALUE, "out of step"),
        (sales(8), [100 * y + q for y in (2024, 2025) for q in (1, 2, 3, 4)], 3, VALUE, "quarters"),
        ([*sales(9), 0, 0, 0, *sales(20), 0, 0, 0], MONTHS, 3, VALUE, "ends in zero"),
        ([*sales(9), -5, *sales(20), 0], MONTHS, 3, VALUE, "ends in zero"),
        (MONTHS[:30], sales(30), 3, VALUE, "values come first"),
        ([*sales(9), sales(9).sum()], MONTHS, 3, VALUE, "looks like a total"),
        ([*sales(9), CellError("#REF!")], MONTHS, 3, CellError("#REF!"), "row 10"),
    ],
)
def test_refusals(values, dates, periods, code, reason):
    result = forecast(values, dates, periods)
    assert (result, reason in result.reason) == (code, True)


def test_the_filter_agrees_with_statsmodels():
    values, angles = sales(30)[:, None] / 10, np.arange(36) * np.pi / 6
    values[[4, 11, 12]], waves = np.nan, np.column_stack([np.cos(angles), np.sin(angles)])
    at_start, changes = np.array([50, 5, 0.3, 0.7, 4, 4]), np.array([0.2, 0, 0.05, 0.1, 0.01, 0.01])
    variances = Variances(np.array([0.6]), at_start[:, None], changes[:, None])
    (state,) = run_filter(values, waves[:30], variances, [30])
    loadings = loadings_ahead(waves[30:])
    mean = loadings @ state.coefficients[0]
    errors = ErrorModel(loadings, state.covariance[..., 0], changes, 0.6)

    step = np.diag([1, 1, FADE, FADE, 1, 1])
    step[0, 1:3] = 1
    model = MLEModel(np.append(values, [np.nan] * 6), k_states=6)
    model["design"] = np.column_stack([np.tile([1, 0, 0, 1], (36, 1)), waves]).T[None]
    model["transition"], model["selection"] = step, np.eye(6)
    model["state_cov"], model["obs_cov"] = np.diag(changes), [[0.6]]
    model.initialize_known(np.zeros(6), step @ np.diag(at_start) @ step.T + np.diag(changes))
    theirs = model.ssm.filter()
    assert mean[:, 0] == pytest.approx(theirs.forecasts[0, 30:], rel=1e-9)
    assert errors.variances() == pytest.approx(theirs.forecasts_error_cov[0, 0, 30:], rel=1e-9)

    # The errors' whole covariance follows from that of the states: Z T^(j−i) P Z'.
    design, states = model["design"][0].T[30:], theirs.predicted_state_cov.T[30:36]
    between = np.zeros((6, 6))
    for i, j in zip(*np.triu_indices(6), strict=True):
        moved = np.linalg.matrix_power(step, j - i)
        between[i, j] = between[j, i] = design[j] @ moved @ states[i] @ design[i] + 0.6 * (i == j)
    weights = np.array([0, 1, 2, 0.5, 1, 3])
    assert errors.variance_of_sum(weights) == pytest.approx(weights @ between @ weights, rel=1e-9)


def test_on_real_series_it_beats_last_year_and_ets():
    cases = benchmark.statsmodels_cases(6)
    ours, theirs = (benchmark.score(m, cases) for m in (benchmark.ours, benchmark.damped_ets))
    assert ours.error <= min(0.95, theirs.error)
    assert ours.coverage >= 0.9


def test_on_random_walks_the_intervals_widen_and_cover():
    walks = benchmark.random_walks(150, seed=4)
    assert 0.9 <= benchmark.score(benchmark.ours, walks).coverage <= 0.99
    widths = np.array(
        [
            np.log(upper / lower)
            for _, lower, upper in map(benchmark.ours, walks[:40])
            if lower.min() > 0
        ]
    )
    assert np.median(widths[:, 11] / widths[:, 0]) == pytest.approx(12**0.5, rel=0.25)
