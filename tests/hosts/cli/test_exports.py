"""Ad platforms' downloads, and sales by order or by region, on the command line."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.support.data import CASES

FOLDER = CASES / "exports"
FILES = {
    "Google": "google.csv",
    "Meta": "meta.csv",
    "TikTok": "tiktok.xlsx",
    "LinkedIn": "linkedin.csv",
}
SPENDS = {
    "Google": 2_344_117.95,
    "Meta": 2_236_031.49,
    "TikTok": 361_395.05,
    "LinkedIn": 135_910.00,
}
WEEKS = (FOLDER / "weeks.csv", "--y", "Net sales", "--dates", "Week", "--control", "Promo")
META_HEADER, META_TOTAL, *META_ROWS = (FOLDER / "meta.csv").read_text().splitlines()


def exports(**changes):
    paths = {name: FOLDER / file for name, file in FILES.items()} | changes
    return [part for name, path in paths.items() if path for part in ("--export", f"{name}={path}")]


def saved(name, *lines):
    Path(name).write_text("\n".join(lines))
    return name


def spends(result):
    return {row["channel"]: row["spend"] for row in result["channels"][:-1]}


@pytest.fixture
def roi(command):
    return lambda *arguments: command("roi", *arguments)


@pytest.mark.parametrize(
    "sales",
    [
        WEEKS,
        (FOLDER / "shopify_orders.csv", "--y", "Total", "--dates", "Created at", "--per", "week"),
        (FOLDER / "ga4.csv", "--y", "Total revenue", "--dates", "Date", "--per", "week"),
        (FOLDER / "ga4.csv", "--y", "Total revenue", "--dates", "Date"),
    ],
    ids=["weeks", "orders", "days into weeks", "days"],
)
def test_four_downloads_give_their_four_spends(roi, sales):
    result = roi(*sales, *exports())
    assert spends(result) == pytest.approx(SPENDS, abs=0.005)
    notes = " ".join(result["notes"])
    assert 'Meta sums "Amount spent (USD)" by "Reporting starts"' in notes
    assert "TikTok 2026-03-02 to 2026-12-27" in notes
    assert "export is short" not in result["recommendation"]


def test_a_budget_type_is_no_total_in_an_export(roi):
    export = CASES / "budget-type-export.csv"
    sales = (CASES / "budget-type-revenue.csv", "--y", "Revenue", "--dates", "Day")
    result = roi(*sales, "--export", export, "--channel", "Campaign", "--spend", "Cost")
    assert spends(result) == pytest.approx(dict(pd.read_csv(export).groupby("Campaign").Cost.sum()))


def test_overlapping_downloads_count_once_and_the_later_wins(roi):
    earlier = [row for row in META_ROWS if row < "2026-01-15"]
    # The first download was made at noon, when the day's spend was unfinished.
    earlier[0] = ",".join([*earlier[0].split(",")[:4], "12.34", "100"])
    first = saved("first.csv", META_HEADER, *earlier)
    second = saved("second.csv", META_HEADER, *(row for row in META_ROWS if row >= "2026"))
    arguments = (*WEEKS, *exports(Meta=first), "--export", f"meta={second}")
    assert "repeats 'first.csv'!A" in roi(*arguments)
    assert spends(roi(*arguments, "--options", "repeats=skip")) == pytest.approx(SPENDS, abs=0.005)


def test_a_download_pasted_twice_or_given_twice(roi):
    twice = saved("twice.csv", *[META_HEADER, META_TOTAL, *META_ROWS] * 2)
    assert "there twice" in roi(*WEEKS, *exports(Meta=twice))
    result = roi(*WEEKS, *exports(Meta=twice), "--options", "repeats=skip")
    assert spends(result) == pytest.approx(SPENDS, abs=0.005)
    assert "give it once" in roi(*WEEKS, *exports(TikTok=FOLDER / "meta.csv"))


def test_a_short_export_leads_the_advice_until_it_is_said_to_be_complete(roi):
    short = saved("short.csv", META_HEADER, *(row for row in META_ROWS if row < "2026-11-30"))
    arguments = (*WEEKS, *exports(Meta=short), "--options")
    result = roi(*arguments, "margin=45%")
    assert result["recommendation"].startswith(
        "Check the spend before acting: Meta has no spend in the last 4 weeks."
    )
    assert "Meta 2024-12-30 to 2026-11-29" in " ".join(result["notes"])
    assert (
        "Check the spend" not in roi(*arguments, "margin=45%, exports=complete")["recommendation"]
    )


def test_weeks_beyond_an_exports_stated_span_are_left_out(roi):
    rows = [row for row in META_ROWS if row < "2026-11-30"]
    stated = saved("stated.csv", '"December 30, 2024 - November 29, 2026"', META_HEADER, *rows)
    result = roi(*WEEKS, *exports(Meta=stated))
    assert (result["observations"], result["rows_left_out"]) == (100, 4)


def test_exports_that_cannot_be_summed_say_why(roi):
    euros = saved("euros.csv", META_HEADER.replace("USD", "EUR"), *META_ROWS)
    assert 'USD for "LinkedIn" and in EUR for "Meta"' in roi(*WEEKS, *exports(Meta=euros))
    whole = saved(
        "whole.csv", META_HEADER, *(f"2024-12-30,2026-12-27,{n},active,{n}00,9" for n in (1, 5))
    )
    assert "breakdown by day" in roi(*WEEKS, *exports(Meta=whole))
    renamed = saved("renamed.csv", META_HEADER.replace("Amount spent", "Outlay"), *META_ROWS)
    assert "In renamed.csv: Name the export's column of cost" in roi(*WEEKS, *exports(Meta=renamed))
    named = roi(*WEEKS, *exports(Meta=renamed), "--spend", "Outlay (USD)")
    assert spends(named) == pytest.approx(SPENDS, abs=0.005)


def regions():
    """Two regions by day, from a Wednesday to a Friday, with a Total for each day."""
    random, days = np.random.default_rng(0), pd.date_range("2024-01-03", "2025-05-30")
    table = pd.DataFrame({"Day": days.repeat(2), "Region": ["East", "West"] * len(days)})
    table["Ads"], table["Price"] = random.uniform(0, 90, (2, len(table))).round(2)
    table["Sales"] = (900 + 3 * table.Ads - table.Price + random.normal(0, 9, len(table))).round(2)
    totals = table.groupby("Day", as_index=False)[["Ads", "Sales"]].sum().assign(Region="Total")
    pd.concat([table, totals]).sort_values("Day", kind="stable").to_csv("regions.csv", index=False)
    return table


@pytest.mark.parametrize(("unit", "frequency"), [("day", "D"), ("week", "W-SUN"), ("month", "M")])
def test_per_gives_what_pandas_sums_give_without_partial_periods(command, unit, frequency):
    table = regions()
    sums = table.groupby(table.Day.dt.to_period(frequency)).agg(
        {"Ads": "sum", "Price": "mean", "Sales": "sum"}
    )
    sums = sums if unit == "day" else sums[1:-1]
    sums.set_index(sums.index.start_time).to_csv("sums.csv")
    for name, key, arguments in (
        ("forecast", "forecast", ("--periods", 3)),
        ("roi", "channels", ("--spend", "Ads", "--control", "Price")),
    ):
        common = ("--y", "Sales", "--dates", "Day", *arguments)
        summed = command(name, Path("regions.csv"), *common, "--per", unit)
        for row, expected in zip(
            summed[key], command(name, Path("sums.csv"), *common)[key], strict=True
        ):
            for field, value in expected.items():
                assert row[field] == (
                    pytest.approx(value, rel=1e-4) if isinstance(value, float) else value
                )
        assert any("only a part" in note for note in summed["notes"]) == (unit != "day")


def test_per_counts_a_quiet_day_as_zero_and_keeps_weeks_that_are_given(command):
    days = pd.date_range("2025-01-01", periods=120)
    orders = [f"{day:%Y-%m-%d},{10 + n % 7}.25" for n, day in enumerate(days) if n % 5 != 3]
    common = ("--y", "Sales", "--dates", "Day", "--periods", 1, "--per")
    assert (
        command("forecast", "\n".join(["Day,Sales", *orders]), *common, "day")["observations"]
        == 120
    )
    sundays = pd.date_range("2025-01-05", periods=21, freq="7D")
    weeks = "\n".join(
        [
            "Day,Sales",
            *(
                f"{day:%Y-%m-%d},{n * n % 11 + k}"
                for n, day in enumerate(sundays[:-1])
                for k in (30, 50)
            ),
        ]
    )
    assert (
        command("forecast", weeks, *common, "week")["forecast"][0]["date"]
        == f"{sundays[-1]:%Y-%m-%d}"
    )
    assert "spans more than one month" in command("forecast", weeks, *common, "month")
    assert "--per" in command("forecast", weeks, *common[:-1])


@pytest.mark.parametrize("has_titles", [False, True])
def test_weeks_between_two_downloads_are_unknown(roi, has_titles):
    titles = ['"December 30, 2024 - June 1, 2025"', '"June 30, 2025 - December 27, 2026"']
    parts = [r for r in META_ROWS if r < "2025-06-02"], [r for r in META_ROWS if r > "2025-06-30"]
    first, second = (
        saved(f"{number}.csv", *[title][:has_titles], META_HEADER, *rows)
        for number, (title, rows) in enumerate(zip(titles, parts, strict=True))
    )
    result = roi(*WEEKS, *exports(Meta=first), "--export", f"Meta={second}")
    assert (result["observations"], result["rows_left_out"]) == (100, 4)
    assert "no export has 2025-06-02 to 2025-06-29" in " ".join(result["notes"])


@pytest.mark.parametrize("is_one_file", [False, True])
def test_an_overlap_is_known_by_its_campaigns_whatever_its_amounts(roi, is_one_file):
    old = [
        row if row < "2026" else ",".join([*row.split(",")[:4], f"{n}.17", "100"])
        for n, row in enumerate(META_ROWS)
        if row < "2026-01-03"
    ]
    new = [row for row in META_ROWS if row >= "2026"]
    files = [[*old, *new]] if is_one_file else [new, old]
    names = [saved(f"{n}.csv", META_HEADER, *rows) for n, rows in enumerate(files)]
    arguments = (*WEEKS, *exports(Meta=None), *(f"--export=Meta={name}" for name in names))
    assert "there twice" in roi(*arguments)
    assert spends(roi(*arguments, "--options", "repeats=skip")) == pytest.approx(SPENDS, abs=0.005)


def test_two_accounts_with_their_own_campaigns_add_up(roi):
    name = META_ROWS[0].split(",")[2]
    one = saved("one.csv", META_HEADER, *(row for row in META_ROWS if name in row))
    two = saved("two.csv", META_HEADER, *(row for row in META_ROWS if name not in row))
    result = roi(*WEEKS, *exports(Meta=one), "--export", f"Meta={two}")
    assert spends(result) == pytest.approx(SPENDS, abs=0.005)


@pytest.mark.parametrize("columns", [["Day", "Sales"], ["Day", "Sales", "Order"]])
def test_orders_at_a_few_prices_are_no_repeats(command, columns):
    random = np.random.default_rng(0)
    days = pd.date_range("2025-01-06", periods=364).repeat(random.poisson(4, 364) + 1)
    orders = pd.DataFrame({"Day": days, "Sales": random.choice([9.99, 19.99, 49.99], len(days))})
    orders["Order"] = orders.index + 1001
    weeks = orders.groupby(orders.Day.dt.to_period("W").dt.start_time).Sales.sum()
    common = ("--y", "Sales", "--dates", "Day", "--periods", 1)
    summed = command("forecast", orders[columns].to_csv(index=False), *common, "--per", "week")
    expected = command("forecast", weeks.to_csv(), *common)
    assert summed["forecast"][0]["forecast"] == pytest.approx(expected["forecast"][0]["forecast"])
