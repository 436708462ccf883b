"""Files in the layouts of statistics offices, price sites and analytics tools."""

import pandas as pd
import pytest

from tests.support.data import CASES, SALES, SPEND, least_squares_slope

ROWS = [f"Shop {n},{x:.0f},{y:.0f}" for n, (x, y) in enumerate(zip(SPEND, SALES, strict=True))]
HEADER, CLEAN = "Shop,Spend,Sales", least_squares_slope(SPEND, SALES)


def slope(result):
    return list(result["coefficients"].values())[1]


def test_a_second_table_with_the_same_columns_must_be_chosen(fit):
    path, columns = CASES / "monthly-then-annual.csv", ("--y", "Value", "--x", "Market")
    assert 'start at B54, under "Market"; choose one with --table' in fit(path, *columns)
    for number, skipped, count in ((1, 2, 48), (2, 53, 4)):
        table = pd.read_csv(path, skiprows=skipped, nrows=count)
        expected = least_squares_slope(table.Market, table.Value)
        assert slope(fit(path, *columns, "--table", number)) == expected
    assert "the file has 2 tables" in fit(path, "--table", 3)


def test_the_only_table_with_the_named_columns_is_taken(fit):
    path = CASES / "stacked-tables.csv"
    for name, skipped in (("Active users", 4), ("New users", 22)):
        table = pd.read_csv(path, skiprows=skipped, nrows=14)
        expected = least_squares_slope(table["Nth day"], table[name])
        assert slope(fit(path, "--y", name, "--x", "Nth day")) == expected
    assert 'did you mean "Active users"' in fit(path, "--y", "active usres")


def test_a_table_far_down_a_file_and_a_title_on_each_page(fit):
    first = ["Day,Visits", *(f"{n},{n * n % 97}" for n in range(2000))]
    assert slope(fit("\n".join([*first, "", HEADER, *ROWS]), "--y", "Sales")) == CLEAN
    pages = ["Shops", HEADER, *ROWS[:6], "", "Shops", HEADER, *ROWS[6:]]
    assert slope(fit("\n".join(pages))) == CLEAN


def test_months_are_read_from_among_years_and_quarters(command):
    arguments = ("--y", "B", "--dates", "A", "--periods", 2)
    result = command("forecast", CASES / "years-quarters-months.csv", *arguments)
    assert [(row["date"], row["forecast"]) for row in result["forecast"]] == [
        ("2024-01-01", pytest.approx(7.6, abs=1e-3)),
        ("2024-02-01", pytest.approx(7.7, abs=1e-3)),
    ]


def test_scaled_numbers_colons_and_flags(fit):
    assert slope(fit(CASES / "k-suffix.csv", "--y", "Price", "--x", "Vol.")) == pytest.approx(8e-6)
    result = fit(CASES / "colon-and-flag.tsv")
    assert (slope(result), result["observations"]) == (pytest.approx(2), 11)


def test_purchases_that_are_blank_where_there_were_none(fit):
    path = CASES / "blank-purchases.csv"
    assert "blank_y=zero" in fit(path, "--options", "blanks=zero")
    table = pd.read_csv(path).fillna(0)
    assert slope(fit(path, "--options", "blank_y=zero")) == least_squares_slope(*table.T.to_numpy())


@pytest.mark.parametrize("moves_last", [False, True])
def test_campaign_total_is_a_type_of_budget(fit, moves_last):
    lines = (CASES / "budget-type.csv").read_text().splitlines()
    if moves_last:
        lines.insert(14, lines.pop(9))
    table = pd.read_csv(CASES / "budget-type.csv", skiprows=2, nrows=12)
    result = fit("\n".join(lines), "--y", "Interactions", "--x", "Cost")
    assert slope(result) == least_squares_slope(table.Cost, table.Interactions)


@pytest.mark.parametrize(
    "footer", [["Max,3120,11240", "Count,12,12"], ["Median,1675,6550"], [",3120,11240", ",12,12"]]
)
def test_statistics_under_the_data(fit, footer):
    result = fit("\n".join([HEADER, *ROWS, *footer]))
    assert (slope(result), result["observations"]) == (CLEAN, 12)


def test_a_subtotal_is_known_by_the_name_of_its_group_or_by_its_average(fit):
    groups = [
        [f"{name},{row.partition(',')[2]}" for row in part]
        for name, part in (("North", ROWS[:6]), ("South", ROWS[6:]))
    ]
    filtered = [HEADER, *groups[0], "North Total,2150,9550", *groups[1], "South Total,880,4190"]
    averaged = [HEADER, *groups[0], "Average,1448.3,5835", *groups[1], "Average,2071.7,7755"]
    assert slope(fit("\n".join(filtered))) == slope(fit("\n".join(averaged))) == CLEAN


def test_part_of_a_long_name_suggests_it(fit):
    text = "\n".join(["Shop,Spend,Net revenue after refunds (USD)", *ROWS])
    assert 'did you mean "Net revenue after refunds (USD)"' in fit(text, "--y", "Revenue")


@pytest.mark.parametrize("between", [["", "2025", HEADER], ["Shop,TV,Units"]])
def test_a_year_as_a_title_or_new_names_start_a_table(fit, between):
    text = "\n".join([HEADER, *ROWS, *between, *ROWS[:5]])
    assert "Another table" in fit(text)
    assert slope(fit(text, "--table", 1)) == CLEAN


def test_a_total_and_an_average_on_top_need_no_labels(fit):
    top = [f",{sum(SPEND)},{sum(SALES)}", f",{sum(SPEND) / 12:.2f},{sum(SALES) / 12:.2f}"]
    for rows in (top, top[::-1]):
        assert slope(fit("\n".join([HEADER, *rows, *ROWS]))) == CLEAN


@pytest.mark.parametrize("name", ["Budget", "Target", "All shops"])
def test_a_last_row_that_may_be_no_shop_is_doubted_if_its_numbers_are_odd(fit, name):
    assert f'labelled "{name}"' in fit("\n".join([HEADER, *ROWS, f"{name},19000,90000"]))
    assert fit("\n".join([HEADER, *ROWS, f"{name},1900,7000"]))["observations"] == 13


def test_a_year_with_a_letter_is_a_header(fit):
    result = fit("\n".join(["Shop,2023,2024E", *ROWS]), "--y", "2024E", "--x", "2023")
    assert slope(result) == CLEAN


def test_utf_8_that_is_full_of_currency_signs(fit):
    rows = [f"€{x:.2f},€{y:.2f}" for x, y in zip(SPEND, SALES, strict=True)] * 40
    assert slope(fit("\n".join(["Spend,Sales", *rows]))) == CLEAN
