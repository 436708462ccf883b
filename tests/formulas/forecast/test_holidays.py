"""Holidays: from a country's calendar, or found as the days that stand out each year."""

import numpy as np
import pandas as pd
import pytest
from dateutil.easter import easter

import sheetfit
from sheetfit.core.time.yearly_days import rule_name, rules_of
from tests.support.data import serials
from tests.support.forecasts import figures, refusal, table

DAYS = pd.date_range("2023-01-01", "2026-01-10")
# These are the days that most US offices close, with Monday to Friday dates.
CLOSED = pd.to_datetime(
    [
        *("2023-01-02", "2023-05-29", "2023-07-04", "2023-09-04", "2023-11-23", "2023-12-25"),
        *("2024-01-01", "2024-05-27", "2024-07-04", "2024-09-02", "2024-11-28", "2024-12-25"),
        *("2025-01-01", "2025-05-26", "2025-07-04", "2025-09-01", "2025-11-27", "2025-12-25"),
        "2026-01-01",
    ]
)
TRUTH = pd.Series(
    np.where(DAYS.isin(CLOSED), 300, np.where(DAYS.day_of_week < 5, 1000.0, 400)), DAYS
)
RIDES = TRUTH * np.random.default_rng(0).normal(1, 0.03, len(DAYS))
CUT = len(DAYS) - 60


@pytest.mark.parametrize("options", [None, "holidays=US"])
def test_holidays_are_forecast_and_widen_no_other_day(options):
    middle, lower, upper = figures(RIDES.values[:CUT], serials(DAYS), 60, options)
    assert middle == pytest.approx(TRUTH.values[CUT:], rel=0.06)
    assert ((lower < TRUTH.values[CUT:]) & (TRUTH.values[CUT:] < upper)).all()
    assert np.median((upper - lower) / middle) < 0.15


def test_with_none_they_are_not_looked_for():
    middle = figures(RIDES.values[:CUT], serials(DAYS), 60, "holidays=none")[0]
    assert middle[DAYS[CUT:].isin(CLOSED)].min() > 800


def test_the_report_names_the_country_only_where_one_fits():
    assert (
        'United States. Add the option "holidays=US"'
        in sheetfit.forecast(RIDES[-800:], 7).summary()
    )
    plain = pd.Series(np.random.default_rng(1).normal(100, 5, 800), DAYS[:800])
    assert "holiday" not in sheetfit.forecast(plain, 7).summary()


def test_a_region_has_its_own_holidays_and_one_not_yet_seen_is_like_the_others():
    days = pd.date_range("2025-04-01", "2026-01-06")
    off = ["04-18", "04-21", "05-01", "05-29", "06-09", "06-19", "10-03", "12-25", "12-26"]
    is_off = days.isin(pd.to_datetime([*(f"2025-{day}" for day in off), "2026-01-01"]))
    values = np.where(is_off, 20, 100) * np.random.default_rng(2).normal(1, 0.02, len(days))
    epiphany = [
        figures(values[:-2], serials(days), 2, f"holidays={place}")[0, 1]
        for place in ("de-by", "DE")
    ]
    assert epiphany == [pytest.approx(20, abs=12), pytest.approx(100, abs=5)]


def test_a_holiday_that_never_has_a_row_gets_no_forecast():
    days = pd.bdate_range("2024-01-02", "2025-12-31").difference(CLOSED)
    values = np.random.default_rng(3).normal(100, 2, len(days))
    rows = table([values[:-30]], serials(days), 30, "holidays=US")
    assert [row[0] for row in rows] == serials(days[-30:])


def test_a_promotion_on_a_special_day_is_counted_once():
    promotion = ((DAYS.day == 15) | ((DAYS.month == 11) & (DAYS.day == 20))).astype(float)
    truth = TRUTH.values + 500 * promotion
    values = (RIDES.values + 500 * promotion)[:CUT]
    middle = figures(values, serials(DAYS), 60, drivers=[promotion])[0]
    assert middle == pytest.approx(truth[CUT:], rel=0.12)


def test_95_weeks_are_enough_to_see_christmas():
    weeks = pd.date_range("2024-01-07", periods=108, freq="W")
    truth = 1000 * (1 + 0.8 * np.exp(-(((weeks.day_of_year.values - 352) / 12) ** 2)))
    values = truth * np.random.default_rng(4).normal(1, 0.03, 108)
    ours, last_year = figures(values[:95], serials(weeks), 13)[0], values[43:56]
    assert abs(ours - values[95:]).mean() <= 1.15 * abs(last_year - values[95:]).mean()


def test_easter_moves_between_months():
    months = pd.date_range("2015-01-01", periods=112, freq="MS")
    mondays = pd.DatetimeIndex([easter(year) for year in range(2015, 2025)]) - pd.Timedelta(days=2)
    truth = 100.0 + 30 * months.isin(mondays.to_period("M").to_timestamp())
    values = truth + np.random.default_rng(5).normal(0, 1, 112)
    assert figures(values[:110], serials(months), 2, "holidays=GB")[0] == pytest.approx(
        [130, 100], abs=4
    )


def test_easter_agrees_with_dateutil():
    sundays = np.array(serials(pd.DatetimeIndex([easter(year) for year in range(1901, 2200)])))
    assert set(map(rule_name, rules_of(sundays)[0].tolist())) == {"Easter Sunday"}


@pytest.mark.parametrize("place", ["XX", "US-ZZ", "America", "__class__"])
def test_an_unknown_place_is_refused(place):
    assert "a country's code" in refusal(RIDES.values[:30], serials(DAYS), 3, f"holidays={place}")


@pytest.mark.parametrize(("sunday", "monday"), [(30, 30), (100, 100)])
def test_a_sunday_holiday_is_kept_on_the_monday_if_sundays_are_quiet(sunday, monday):
    days = pd.date_range("2018-01-01", "2021-07-06")
    usual = np.where(days.day_of_week == 6, sunday, 100)
    values = np.where((days.month == 7) & (days.day == 4), 30, usual) * np.random.default_rng(
        6
    ).normal(1, 0.02, len(days))
    assert figures(values[:-2], serials(days), 2)[0] == pytest.approx([monday, 100], abs=5)


def test_a_modest_fall_on_each_christmas_is_found():
    values = np.random.default_rng(7).normal(100, 5, len(DAYS))
    values[(DAYS.month == 12) & (DAYS.day == 25)] = 87
    assert figures(values[:-17], serials(DAYS), 1)[0] == pytest.approx([89], abs=4)
