"""Periods of uneven length, and finance's own labels for them."""

import numpy as np
import pandas as pd
import pytest

from sheetfit.formulas import evaluate
from tests.support.data import CASES, column, serials
from tests.support.forecasts import MONTHS, figures, refusal, sales, table

NOISE = np.random.default_rng(0).normal(1, 0.005, 60)


def retail(name):
    frame = pd.read_csv(CASES / f"{name}.csv", parse_dates=["PeriodEnd"])
    return frame.Sales.dropna().tolist(), serials(frame.PeriodEnd)


def test_each_period_of_a_445_calendar_gets_its_weeks():
    assert figures(*retail("fiscal-445"), 3)[0] == pytest.approx([4000, 4000, 5000], rel=0.01)


def test_a_listed_53rd_week_is_forecast_and_does_not_recur():
    values, dates = retail("fiscal-53-weeks")
    rows = table([[*values, *[None] * 12]], dates, 24)
    weeks = [4, 4, 5] * 3 + [4, 4, 6] + [4, 4, 5] * 4
    assert np.diff([dates[47], *(row[0] for row in rows)]).tolist() == [7 * n for n in weeks]
    assert [row[1] for row in rows] == pytest.approx([1000 * n for n in weeks], rel=0.015)


def test_periods_may_be_dated_by_their_starts_and_a_level_is_not_scaled():
    weeks = np.array([4, 5, 4] * 7)
    starts = 45_326.0 + 7 * (weeks.cumsum() - weeks)
    assert figures(100 * weeks[:18] * NOISE[:18], starts, 3)[0] == pytest.approx(
        [400, 500, 400], rel=0.01
    )
    assert figures(80 * NOISE[:18], starts, 3)[0] == pytest.approx([80] * 3, rel=0.01)


def test_a_retail_year_is_totalled_by_its_own_periods():
    values, dates = retail("fiscal-53-weeks")
    (row,) = table([[*values, *[None] * 12]], dates, 1, "total=year, year_end=January")
    assert row[:2] == [*serials(["2023-02-01"]), pytest.approx(53_000, rel=0.01)]


@pytest.mark.parametrize(
    "form",
    ["{q}Q{yy}", "Q{q} FY{yy}", "FY{yy} Q{q}", "Q{q}'{yy}", "Q{q}-{yy}", "FY{y}Q{q}", "{q}q {y}"],
)
def test_quarters_are_continued_in_their_own_spelling(form):
    labels = [form.format(q=n % 4 + 1, y=2021 + n // 4, yy=21 + n // 4) for n in range(20)]
    rows = table([["Sales", *sales(15)]], ["Quarter", *labels], 5)
    real = table([sales(15)], serials(pd.date_range("2021", periods=15, freq="QS")), 5)
    assert rows == [[label, *row[1:]] for label, row in zip(labels[15:], real, strict=True)]


@pytest.mark.parametrize(
    ("labels", "following"),
    [
        ([f"FY{year}" for year in range(2019, 2025)], ["FY2025", "FY2026"]),
        ([f"FY{year % 100:02}" for year in range(1996, 2002)], ["FY02", "FY03"]),
        ([f"FY{year}/{year - 1999}" for year in range(2019, 2025)], ["FY2025/26", "FY2026/27"]),
        ([f"{year}A" for year in range(2019, 2025)], ["2025E", "2026E"]),
        ([*(f"{year}A" for year in range(2019, 2024)), "2024F"], ["2024F", "2025F"]),
        (
            [f"H{half} {year}" for year in (2022, 2023, 2024) for half in (1, 2)],
            ["H1 2025", "H2 2025"],
        ),
        ([f"2024-P{period:02}" for period in range(6, 12)], ["2024-P12", "2025-P01"]),
        ([f"{2023 + n // 13}-P{n % 13 + 1:02}" for n in range(25)], ["2024-P13", "2025-P01"]),
    ],
)
def test_years_halves_and_periods_are_continued(labels, following):
    values = 100 * NOISE[: len(labels)]
    assert [row[0] for row in table([values], labels, 2)] == following
    assert table([values[::-1]], labels[::-1], 2) == table([values], labels, 2)


def test_labelled_periods_show_their_445_pattern_and_total_by_their_labels():
    labels = [f"FY{24 + n // 12} P{n % 12 + 1}" for n in range(14)]
    values = 1000 * np.resize([4, 4, 5], 14) * NOISE[:14]
    assert figures(values, labels, 3)[0] == pytest.approx([5000, 4000, 4000], rel=0.01)
    quarters = table([values], labels, 2, "total=quarter")
    assert [row[:2] for row in quarters] == [
        [f"Q{q} FY25", pytest.approx(13_000, rel=0.01)] for q in (1, 2)
    ]
    assert table([values], labels, 2, "total=year")[0][0] == "FY25"
    assert "needs real dates" in refusal(values, labels, 2, "total=year, year_end=June")
    assert "needs real dates" in refusal(values, labels, 2, "holidays=US")


@pytest.mark.parametrize("as_text", [False, True])
@pytest.mark.parametrize("name", ["FY {}", "FY{}", "{}A"])
def test_a_year_s_total_column_among_the_months_is_left_out(name, as_text):
    months = [f"{day:%b %Y}" for day in pd.date_range("2022", periods=36, freq="MS")]
    months, values, dates, cells = months if as_text else MONTHS[:36], sales(36), [], []
    for year in range(3):
        own = slice(12 * year, 12 * year + 12)
        dates += [*months[own], name.format(2022 + year)]
        cells += [*values[own].tolist(), round(values[own].sum())]
    expected = table([values], months, 3)
    assert evaluate("LR_FORECAST", [["Sales", *cells]], [[None, *dates]], 3)[1:] == expected


def test_other_functions_read_the_labels_and_a_pivot_refuses_to_date_them():
    labels = [f"Q{n % 4 + 1} FY{21 + n // 4}" for n in range(12)]
    y, x = column(*sales(12)), column(*NOISE[:12])
    in_order = evaluate("LR_ROLLING", y, x, 6)
    assert (
        evaluate("LR_ROLLING", y[::-1], x[::-1], 6, None, column(*labels[::-1]))[-1] != in_order[-1]
    )
    assert evaluate("LR_ROLLING", y, x, 6, None, column(*labels)) == in_order
    days = column(*range(44_200, 44_500))
    refused = evaluate(
        "LR_PIVOT", days, column(*["TV"] * 300), column(*[5.0] * 300), column(*labels)
    )
    assert "Fiscal labels" in refused.reason
