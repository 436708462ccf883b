import numpy as np
import pytest

from sheetfit.formulas import Area, CellError, Place, Range, evaluate
from tests.support.data import PRICE, SLOPE, SQFT, column, digits14

WHOLE = 1_048_576


def slope(y, x, options=None):
    return evaluate("LR_SLOPE", column(*y), column(*x), options)


def area(cells, row, col, height=None, sheet="Data"):
    return Area(column(*cells), height or len(cells), 1, Place(row, col, sheet))


@pytest.mark.parametrize(
    ("above_y", "above_x"),
    [
        (["Price"], ["Size"]),
        (["Q1 2026 sales"], [2026.0]),
        ([None], ["Size in m2"]),
        ([None, None, "Price"], [None, None, "Size"]),
        (["Report 2026", None, "Price"], [None, "As of 1 May", "Size"]),
        (["Price", "tbd"], ["Size", 900.0]),
        (["n/a"], [900.0]),
    ],
)
def test_headers_and_titles(above_y, above_x):
    assert slope([*above_y, *PRICE], [*above_x, *SQFT]) == digits14(SLOPE)


def test_a_mark_for_a_gap_is_not_a_header():
    result = evaluate("LR_PREDICT", column("N/A", 3.0, 5.0), column(10.0, 1.0, 2.0))
    assert result == column(21, 3, 5)


def test_a_first_row_of_years_is_refused_until_told():
    y, x = [2026.0, *PRICE], [2025.0, *SQFT]
    assert "header=true" in slope(y, x).reason
    assert slope(y, x, "header=true") == digits14(SLOPE)
    assert slope(y, x, "header=false") != pytest.approx(SLOPE)


@pytest.mark.parametrize("tops", [(46081.0, 46053.0), (202602.0, 202601.0)])
def test_a_first_row_of_dates_is_refused_until_told(tops):
    y, x = [tops[0], 52.0, 61.0, 83.0], [tops[1], 10.0, 20.0, 35.0]
    assert "header=true" in slope(y, x).reason
    assert slope(y, x, "header=true") == slope(y[1:], x[1:])


def test_consecutive_years_are_refused_even_among_like_values():
    assert "header=true" in slope([2026.0, 1560.0, 2490.0, 3390.0], [2025.0, *SQFT[2:]]).reason


def test_weights_and_other_sheets_must_line_up_too():
    y, x = Range([area(PRICE, 2, 2)]), Range([area(SQFT, 2, 1)])
    headed = ["Size", *SQFT[:-1]]
    for arguments in [
        (y, x, None, Range([area(headed, 1, 3)])),
        (y, Range([area(headed, 2, 1, sheet="Other")])),
        (
            Range([area(["Price", *PRICE], 1, 2, WHOLE)]),
            Range([area([None, *headed], 1, 5, WHOLE)]),
        ),
    ]:
        assert "both with their headers" in evaluate("LR_SLOPE", *arguments).reason


def test_numpy_input():
    assert evaluate("LR_SLOPE", np.array(PRICE), np.array(SQFT)) == digits14(SLOPE)
    assert slope(["Price", *PRICE], ["Size", *np.array(SQFT, dtype=int)]) == digits14(SLOPE)


def test_numbers_that_only_resemble_years_are_data():
    assert slope([2000.0, 2400.0, 1600.0], [1950.0, 2150.0, 1750.0]) == 2
    assert slope([2000.0, 7000.0, 12000.0], [2020.0, 2021.0, 2022.0]) == 5000


@pytest.mark.parametrize("gap", [None, "", " ", "n/a", "TBD", "pending", CellError("#N/A")])
def test_a_gap_leaves_its_row_out(gap):
    assert slope([*PRICE[:2], gap, *PRICE[2:], 5.0], [*SQFT[:2], 7.0, *SQFT[2:], gap]) == digits14(
        SLOPE
    )


@pytest.mark.parametrize("code", ["#REF!", "#DIV/0!", "#SPILL!", "#CALC!"])
def test_other_errors_pass_through(code):
    assert slope([*PRICE, None], [*SQFT, CellError(code)]) == CellError(code)


@pytest.mark.parametrize("row", [0, 3])
@pytest.mark.parametrize("cell", ["1,200", "1.2k", "2026-03-01", "12O0", "-", True])
def test_cells_with_two_readings_or_none_are_refused_by_address(cell, row):
    y = [*PRICE[:row], cell, *PRICE[row + 1 :]]
    result = evaluate("LR_SLOPE", Range([area(y, 2, 28)]), Range([area(SQFT, 2, 1)]))
    assert result == CellError("#VALUE!")
    assert f"Data!AB{row + 2}" in result.reason


def test_words_as_y_are_refused():
    regions = ["Region", "West", "East", "West", "East", "West"]
    assert "y comes before x" in slope(regions, ["Price", *PRICE]).reason


def test_mostly_blank_x_is_refused_until_told():
    y, x = [1.0, 1.0, 1.0, 5.0, 7.0], [None, None, None, 2.0, 3.0]
    assert "blanks=zero" in slope(y, x).reason
    assert evaluate("LR_INTERCEPT", column(*y), column(*x), "blanks=zero") == 1
    assert slope([9.0, *y[1:]], x, "blanks=skip") == 2


def test_data_in_rows():
    assert evaluate("LR_SLOPE", [["Price", *PRICE]], [["Size", *SQFT]]) == digits14(SLOPE)
    assert evaluate("LR_SLOPE", [[9, 14, 4, 14]], [[1, 2, 3, 5], [1, 0, 4, 2]]) == [[2, -3]]
    assert evaluate("LR_SLOPE", column(*PRICE), [SQFT]) == digits14(SLOPE)


def test_areas_side_by_side_and_end_to_end():
    y = Range([area([9.0, 14.0], 1, 5), area([4.0, 14.0], 8, 5)])
    x = Range([area([1, 2], 1, 1), area([1, 0], 1, 3), area([3, 5], 8, 1), area([4, 2], 8, 3)])
    assert evaluate("LR_SLOPE", y, x) == [[2, -3]]
    apart = Range([area([1, 2, 3, 5], 1, 1), area([1, 0, 4, 2], 1, 3)])
    assert evaluate("LR_SLOPE", y, apart) == [[2, -3]]


def test_whole_columns_trimmed_differently_stay_aligned():
    y = Range([area(["Price", *PRICE, None, None], 1, 2, WHOLE)])
    x = Range([area(["Size", *SQFT], 1, 1, WHOLE, sheet="Other")])
    assert evaluate("LR_SLOPE", y, x) == digits14(SLOPE)
    assert evaluate("LR_SLOPE", y, Range([area(["Size", *SQFT], 1, 1)])) == CellError("#N/A")


def test_a_header_in_only_one_range_is_refused():
    y, x = Range([area(PRICE, 2, 2)]), Range([area(["Size", *SQFT[:-1]], 1, 1)])
    assert "both with their headers" in evaluate("LR_SLOPE", y, x).reason


def test_a_second_table_is_refused_but_a_repeated_header_is_not():
    y, x = ["Price", *PRICE[:3], None], ["Size", *SQFT[:3], None]
    assert slope([*y, "Price", *PRICE[3:]], [*x, "Size", *SQFT[3:]]) == digits14(SLOPE)
    assert "Another table" in slope([*y, "Rent", 5.0, 6.0], [*x, "Rooms", 1.0, 2.0]).reason


def test_a_whole_sheet_as_x_is_refused():
    everything = Range([Area([[1.0]], WHOLE, 16_384, Place(1, 1))])
    assert (
        "at most 250" in evaluate("LR_SLOPE", Range([area([1.0], 1, 1, WHOLE)]), everything).reason
    )
