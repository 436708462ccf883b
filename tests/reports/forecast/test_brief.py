"""The Forecast report's first page, and what it says of many series, drivers and holidays."""

import numpy as np
import pandas as pd
import pytest

import sheetfit
from tests.support.forecasts import sales
from tests.support.readers import all_text, validation_errors

MONTHS = pd.date_range("2022-01-01", periods=60, freq="MS")
SALES = pd.Series(1000 * sales(44), MONTHS[:44], name="Sales")


def first_line(series, periods, **options):
    return sheetfit.forecast(series, periods, **options).summary().partition(". ")[0]


def test_the_title_is_the_year_s_total():
    forecast, lower, upper = sheetfit.forecast(SALES, 3, total="year").table().iloc[0] / 1e6
    expected = f"Sales should come to {forecast:.2f}m for 2025, likely {lower:.2f}m to {upper:.2f}m"
    assert first_line(SALES, 3) == expected
    text = sheetfit.forecast(SALES, 3).summary()
    assert f"{1e6 * forecast / SALES['2024'].sum() - 1:+.1%}  on the year before" in text
    assert "for 2026," in first_line(SALES, 16)
    assert "for the year to Jun 2026," in first_line(SALES, 3, year_end="June")
    assert "for the next 3 months," in first_line(SALES, 3, total="all")


def test_a_year_that_can_t_be_known_gives_way_to_the_periods_asked_for():
    assert "for the next 2 months," in first_line(SALES.drop("2025-03-01"), 2)
    assert "for the next 2 months," in first_line(SALES[-5:], 2)


@pytest.mark.parametrize("name", ["Headcount", "Unit price", "Margin %", "cash_balance"])
def test_a_level_is_not_added_up_unless_asked(name):
    assert " should be " in first_line(SALES.rename(name), 3)
    assert " should come to " in first_line(SALES.rename(name), 3, total="year")


def products():
    frame = pd.DataFrame({"Tea": sales(48), "=1+1": 2 * sales(48, seed=1)}, MONTHS[:48])
    frame["Spiky"] = [*sales(47, seed=2), 900]
    return frame


def test_many_series_have_an_overview_and_a_list_of_those_that_need_a_look():
    found = sheetfit.forecast(products(), 12)
    text, totals = found.summary(), found.table().groupby("Series").Forecast.sum()
    assert "Of the series, 1 needs a look." in text
    assert "Spiky: Its last month is" in text
    overview = [line.split()[:2] for line in text.partition("Change on year")[2].splitlines()[1:5]]
    assert overview == [[name, f"{totals[name]:,.0f}"] for name in [*products(), "Total"]]


def test_a_failed_series_is_named_in_the_title():
    found = sheetfit.forecast(products().assign(Mate=[*[np.nan] * 46, 4, 5]), 2)
    assert found.summary().startswith('There is no total, as "Mate" can\'t be forecast.')
    assert (list(found.failures), found.table().loc["Total"].isna().all().all()) == (
        ["Mate", "Total"],
        True,
    )
    assert "Mate" in repr(found)


@pytest.mark.validator
@pytest.mark.parametrize("has_failure", [False, True])
def test_reports_of_many_labelled_series_are_valid(has_failure, tmp_path):
    frame = products().assign(Period=[f"FY{22 + n // 12} P{n % 12 + 1}" for n in range(48)])
    frame.iloc[-1, 0] = np.nan if has_failure else 310
    found = sheetfit.forecast(list(products()), 6, data=frame, dates="Period", total="quarter")
    report = found.report(tmp_path / "forecast.xlsx")
    assert (validation_errors(report), "Q2 FY26" in all_text(report)) == ([], True)


@pytest.mark.parametrize(
    ("name", "verb"),
    [
        *((name, "be") for name in ("Accounts receivable", "Net debt", "ASP", "Sales price")),
        *((name, "be") for name in ("Customers", "Backlog", "Revenue per user")),
        *((name, "come to") for name in ("Cash sales", "Net new ARR", "Share buybacks")),
    ],
)
def test_a_header_s_last_noun_says_whether_it_is_a_level(name, verb):
    assert f" should {verb} " in first_line(SALES.rename(name), 3)


def test_total_each_marks_a_level_and_one_odd_name_among_many_does_not():
    assert " should be " in first_line(SALES, 3, total="each")
    goods = pd.DataFrame({"Pens": SALES, "Ink": SALES / 3, "Index cards": SALES / 7})
    assert " should come to " in first_line(goods, 3)


def test_next_year_is_compared_with_this_year_s_expected_total():
    this, following = sheetfit.forecast(SALES, 16, total="year").table().Forecast
    assert f"{following / this - 1:+.1%}  on the year" in sheetfit.forecast(SALES, 16).summary()


def test_a_quarter_across_new_year_names_both_years():
    assert "Nov 2025 to Jan 2026" in sheetfit.forecast(SALES, 3, year_end="January").summary()


def test_a_plan_far_outside_the_history_is_in_the_title():
    spend = np.append(np.random.default_rng(0).normal(10, 1, 44), 30)
    data = pd.DataFrame({"Spend": spend}, MONTHS[:45]).assign(Sales=SALES + 3000 * spend[:44])
    found = sheetfit.forecast("Sales", 1, data=data, drivers=["Spend"], log="none").summary()
    assert ("on a plan far outside the history" in found, '"Spend" is 30' in found) == (True, True)
