"""Cells that look like one thing and mean another: each is read rightly, or refused by name."""

import numpy as np
import pandas as pd
import pytest

from sheetfit.formulas import CellError, evaluate
from tests.support.data import SALES, SPEND, column, columns_of, least_squares_slope, serials

MONTHS = pd.date_range("2023-07-01", periods=12, freq="MS")
PER_DAY = least_squares_slope(serials(MONTHS), SALES)


def slope(y, x, options=None):
    return evaluate("LR_SLOPE", column("Sales", *y), column("X", *x), options)


def terms(x, options=None):
    return columns_of(evaluate("LR_COEFS", column("Sales", *SALES), column("X", *x), options))[
        "Term"
    ]


@pytest.mark.parametrize("years", [(2023.0, 2019.0), (2015.0, 2025.0)])
@pytest.mark.parametrize("scale", [1, 0.3])
def test_years_as_headers_among_values_of_their_size(years, scale):
    y, x = column(years[0], *(scale * v for v in SALES)), column(years[1], *SPEND)
    reason = evaluate("LR_SLOPE", y, x).reason
    assert ("row 1, column 1" in reason, "header=true" in reason) == (True, True)
    assert evaluate("LR_SLOPE", y, x, "header=true") == least_squares_slope(
        SPEND, [scale * v for v in SALES]
    )


def test_years_as_text_above_real_numbers_are_headers():
    table = evaluate("LR_COEFS", column("2023", *SALES), column("2019", *SPEND))
    assert table[2][:2] == ["2019", least_squares_slope(SPEND, SALES)]


def test_two_columns_of_years_are_data():
    built, sold = [1998.0, 1975.0, 2004.0, 1961.0], [2010.0, 2007.0, 2009.0, 2006.0]
    assert evaluate("LR_SLOPE", column(*sold), column(*built)) == least_squares_slope(built, sold)


@pytest.mark.parametrize(
    ("pattern", "option"),
    [
        ("%y-%m-%d", "dates=ymd"),
        ("%y/%m/%d", "dates=ymd"),
        ("%Y%m", "dates=yyyymm"),
        ("%Y%m%d", "dates=yyyymmdd"),
    ],
)
def test_months_as_x_across_a_new_year(pattern, option):
    months = MONTHS.strftime(pattern).tolist()
    for cells in [months, *([list(map(float, months))] if months[0].isdigit() else [])]:
        reason = slope(SALES, cells).reason
        assert ("column 1 of known_x" in reason, option in reason) == (True, True)
        assert slope(SALES, cells, option) == PER_DAY


def test_dates_that_lie_closer_with_the_year_last_are_read_so():
    days = pd.date_range("2026-03-13", periods=12)
    assert slope(SALES, days.strftime("%d-%m-%y")) == least_squares_slope(serials(days), SALES)


def test_codes_within_one_year_count_its_periods_but_predict_no_further():
    y, x = column(*SALES), column(*np.arange(202501.0, 202513))
    assert evaluate("LR_SLOPE", y, x) == least_squares_slope(range(12), SALES)
    assert "dates=yyyymm" in evaluate("LR_PREDICT", y, x, 202601).reason
    days = serials(pd.date_range("2025-01-01", periods=13, freq="MS"))
    expected = np.polyval(np.polyfit(days[:12], SALES, 1), days[12])
    assert evaluate("LR_PREDICT", y, x, 202601, "dates=yyyymm") == pytest.approx(expected)


def test_week_numbers_as_x_and_as_dates():
    mondays = pd.date_range("2025-11-17", periods=12, freq="7D")
    weeks = list(map(float, mondays.strftime("%G%V")))
    assert "dates=yyyyww" in slope(SALES, weeks).reason
    assert slope(SALES, weeks, "dates=yyyyww") == least_squares_slope(serials(mondays), SALES)
    assert slope(SALES, weeks, "dates=numbers") == least_squares_slope(weeks, SALES)
    by_code, by_date = (
        evaluate("LR_FORECAST", column(*SALES), column(*d), 2) for d in (weeks, serials(mondays))
    )
    assert by_code == by_date


def test_a_header_tells_the_first_weeks_of_a_year_from_its_months():
    codes = np.arange(202501.0, 202513)
    for name, first in (("Week", "2025-03-24"), ("Month", "2026-01-01")):
        table = evaluate("LR_FORECAST", column("Sales", *SALES), column(name, *codes), 1)
        assert table[1][:1] == serials([first])


def test_amounts_as_large_as_codes_are_amounts():
    prices = [195_000.0 + 1_237 * n for n in range(12)]
    assert slope(SALES, prices) == least_squares_slope(prices, SALES)


def test_a_month_with_a_number_that_may_be_its_day():
    fifteenths = MONTHS.strftime("%b 15").tolist()
    assert "a day or a year" in slope(SALES, fifteenths).reason
    assert "a day or a year" in slope(SALES, MONTHS.strftime("%b-15")).reason
    assert slope(SALES, MONTHS.strftime("%b %y")) == PER_DAY
    one_year = pd.date_range("2015-01-01", periods=12, freq="MS")
    assert "dates=mmmyy" in slope(SALES, one_year.strftime("%b %y")).reason
    assert slope(SALES, one_year.strftime("%b %y"), "dates=mmmyy") == least_squares_slope(
        serials(one_year), SALES
    )


def test_months_as_statistics_offices_write_them():
    assert slope(SALES, MONTHS.strftime("%YM%m")) == PER_DAY


@pytest.mark.parametrize(
    "names", [["50-", "55-", "60-"], ["5k", "10k", "21k"], ["3M", "6M", "12M"]]
)
def test_names_that_could_be_numbers_are_refused_until_told(names):
    reason = slope(SALES, names * 4).reason
    assert ("row 2, column 1" in reason, "option categories" in reason) == (True, True)
    assert len(terms(names * 4, "categories=X")) == 3


@pytest.mark.parametrize(
    ("names", "values"), [(["50-", "55-"], [-50, -55]), (["5k", "10k"], [5e3, 1e4])]
)
def test_such_names_are_numbers_when_told(names, values):
    assert slope(SALES, names * 6, "decimal=point") == least_squares_slope(values * 6, SALES)


@pytest.mark.parametrize(
    "names", [["10am", "2pm", "6:30 pm"], ["[25, 50)", "[50, 75)", "(75,100]"], ["1B", "2B", "3B"]]
)
def test_times_of_day_intervals_and_codes_are_categories(names):
    assert len(terms(names * 4)) == 3


def test_scales_flags_and_signs_for_a_gap():
    values = [60_580, 1_250_000, 2e9, 900, 72]
    assert slope(values, ["60.58K", "1.25M", "2B", "900", "72 p"]) == pytest.approx(1)
    assert slope([-300, 50, -20], ["300-", "50", "20-"]) == pytest.approx(1)
    assert slope([*SALES, 1, 2, 3, 4], [*SPEND, ":", ": c", "..", "."]) == least_squares_slope(
        SPEND, SALES
    )
    assert "a scale, a unit" in slope([1, 2, 3], ["1.75m", "1.8m", "1.62m"]).reason
    assert '"72 p"' in slope([1, 2, 3], ["£1.20", "72 p", "£3"]).reason


@pytest.mark.parametrize("word", ["Studio", "Free", "none"])
def test_a_word_that_fills_much_of_a_column(word):
    worded = [word, word.lower(), word, *SPEND[3:]]
    for y, x in ((SALES, worded), (worded, SALES)):
        reason = slope(y, x).reason
        assert (word in reason, "row 2, column 1" in reason, "words=skip" in reason) == (True,) * 3
        assert slope(y, x, "words=skip") == least_squares_slope(x[3:], y[3:])
    assert (
        "words=skip"
        in evaluate("LR_FORECAST", column("y", *worded), column("t", *range(12)), 1).reason
    )


def test_marks_for_unknown_values_are_gaps_however_many():
    gaps = ["n/a", "TBD", "NULL", CellError("#N/A"), "n/a"]
    assert slope(SALES, [*gaps, *SPEND[5:]]) == least_squares_slope(SPEND[5:], SALES[5:])


def test_a_mostly_blank_y_that_is_never_zero():
    y = [None, 1.0, None, None, 2.0, None, None, None, 1.0, 3.0, None, None]
    assert "blank_y=zero" in slope(y, SPEND, "blanks=zero").reason
    assert slope(y, SPEND, "blank_y=zero") == least_squares_slope(
        SPEND[:10], [v or 0 for v in y[:10]]
    )
    known = [row for row, value in enumerate(y) if value]
    expected = least_squares_slope([SPEND[row] for row in known], [y[row] for row in known])
    assert slope(y, SPEND, "blank_y=skip") == expected
    assert slope([CellError("#N/A") if v is None else v for v in y], SPEND) == expected
    assert slope([v and v - 1 for v in y], SPEND) == expected


def test_blanks_after_the_last_y_are_rows_to_predict():
    assert slope([*SALES[:3], *[None] * 9], SPEND) == least_squares_slope(SPEND[:3], SALES[:3])


def rolling(days, kept, window):
    y, x = np.random.default_rng(0).normal(size=(2, len(days)))
    cells = [column(*np.array(values)[kept].tolist()) for values in (y, x, serials(days))]
    return y, x, evaluate("LR_ROLLING", *cells[:2], window, None, cells[2])


@pytest.mark.parametrize("frequency", ["ME", "MS", "W-FRI", "QE"])
def test_a_window_does_not_stretch_across_deleted_periods(frequency):
    kept = np.r_[0:20, 28:40]
    y, x, rows = rolling(pd.date_range("2019-01-01", periods=40, freq=frequency), kept, 12)
    assert [row[0] for row in rows[19:]] == [12, 4, 4, 4, 4, *range(5, 13)]
    window = [17, 18, 19, 28]
    assert rows[20][2] == least_squares_slope(x[window].tolist(), y[window].tolist())


def test_weekends_and_holidays_are_no_gaps_but_a_deleted_month_is():
    days = pd.bdate_range("2025-01-01", "2025-12-31")
    is_open = ~days.isin(pd.date_range("2025-10-01", "2025-10-08")) & (days != "2025-04-18")
    assert {row[0] for row in rolling(days, is_open, 40)[2][39:]} == {40}
    counts = [row[0] for row in rolling(days, days.month != 6, 40)[2][39:]]
    assert min(counts) == pytest.approx(40 - np.count_nonzero(days.month == 6), abs=1)


def test_years_and_quarters_among_their_months_are_left_out():
    months = pd.date_range("2024-01-01", periods=12, freq="MS")
    dates = [2024.0, "2024 Q1", "2024 Q2", *months.strftime("%Y %b")]
    y = [6000.0, 5000.0, 7000.0, *SALES]
    assert slope(y, dates) == least_squares_slope(serials(months), SALES)
    assert evaluate("LR_FORECAST", column(*y), column(*dates), 2) == evaluate(
        "LR_FORECAST", column(*SALES), column(*serials(months)), 2
    )
    changing = ["Q3 2023", "Q4 2023", *months.strftime("%b %Y")]
    assert "mix months with quarters" in slope(y[1:], changing).reason


@pytest.mark.parametrize("pattern", ["%y%m", "%Y.%m"])
def test_short_codes_under_the_header_month(pattern):
    x = column("Month", *map(float, MONTHS.strftime(pattern)))
    assert "dates=yyyymm" in evaluate("LR_SLOPE", column("Sales", *SALES), x).reason
    assert evaluate("LR_SLOPE", column("Sales", *SALES), x, "dates=yyyymm") == PER_DAY


@pytest.mark.parametrize("first", ["2024-11-04", "2024-12-30"])
@pytest.mark.parametrize(
    ("name", "pattern", "option"),
    [("Week", "%G-%V", None), ("X", "%G-%V", "dates=yyyyww"), ("X", "%G-W%V", "dates=yyyyww")],
)
def test_weeks_as_text(first, name, pattern, option):
    mondays = pd.date_range(first, periods=12, freq="7D")
    x = column(name, *mondays.strftime(pattern))
    expected = least_squares_slope(serials(mondays), SALES)
    assert evaluate("LR_SLOPE", column("Sales", *SALES), x, option) == expected


def test_a_b_among_far_larger_numbers_is_no_flag():
    assert '"1.25 b"' in slope([1, 2, 3], [9e8, "1.25 b", 7e8]).reason
    assert slope([60, 72, 81], [60, "72 b", 81]) == pytest.approx(1)


@pytest.mark.parametrize(
    ("top", "option"), [(["This week", "Month"], None), (["Week"], "dates=yyyymm")]
)
def test_months_as_text_stay_months_under_a_title_or_when_told(top, option):
    y = column(*[None] * (len(top) - 1), "Sales", *SALES)
    assert evaluate("LR_SLOPE", y, column(*top, *MONTHS.strftime("%Y-%m")), option) == PER_DAY
