"""Rows that a sheet's formulas show to be summaries, and formulas that are data."""

import pytest

from sheetfit.formulas import Area, Place, Range, evaluate
from tests.support.data import SALES, SPEND, column, least_squares_slope, serials

CLEAN = least_squares_slope(SPEND, SALES)
# The Total of three rows that a filter leaves showing.
FILTERED = (16_640.0, 3_960.0)


def ranges(sales, spend, formulas):
    """Spend in A and Sales in B, under headers. `formulas` are by address."""
    by_place = {(int(at[1:]), "AB".index(at[0]) + 1): text for at, text in formulas.items()}

    def one(name, cells, letter):
        own = {place: text for place, text in by_place.items() if place[1] == letter}
        place = Place(1, letter, "Q1 data")
        return Range([Area(column(name, *cells), len(cells) + 1, 1, place, (), own)])

    return one("Sales", sales, 2), one("Spend", spend, 1)


def slope(sales, spend, formulas, options=None):
    return evaluate("LR_SLOPE", *ranges(sales, spend, formulas), options)


@pytest.mark.parametrize(
    "formula",
    [
        "=SUBTOTAL(109,B2:B13)",
        "=SUBTOTAL(109;B2:B13)",
        "=SUBTOTAL(109,[Sales])",
        "=SUBTOTAL(109,Table1[Sales])",
        "=AGGREGATE(9,5,B$2:B$13)",
        "=sum( $B$2:$B$12 )",
        "=SUM('Q1 data'!B2:B13)",
        "=SUM(B2:INDEX(B:B,ROW()-1))",
        "=SUBTOTAL(109,B2:OFFSET(B14,-1,0))",
        "=LARGE(B2:B13,2)",
        "=B13/B2-1",
        "=(B13-B2)/B2",
        "=SUM(B2#)",
        "=SUM(_xlfn.ANCHORARRAY(B2))",
        '=SUMIF(C2:C13,"West",B2:B13)',
        "=SUMPRODUCT(A2:A13,B2:B13)/SUM(A2:A13)",
        "=B2+B3+B7",
        '=IFERROR(ROUND(AVERAGE(B2:B13),0),"")',
        "=MEDIAN(B2:B13)",
        "=MAX(B2:B13)-MIN(B2:B13)",
        "=COUNT(B2:B13)",
        "=_xlfn.STDEV.S(B2:B13)",
    ],
)
def test_a_summary_is_left_out_whatever_its_value(formula):
    sales, spend = [*SALES, FILTERED[0]], [*SPEND, 2000.0]
    assert slope(sales, spend, {"B14": formula}) == CLEAN
    assert slope(sales, spend, {"B14": formula}, "totals=keep") == least_squares_slope(spend, sales)


def test_the_same_values_without_formulas_are_not_taken_from_the_cache():
    sales, spend = [*SALES, 7000.0], [*SPEND, 3000.0]
    for formulas in ({}, {"A14": "=SUBTOTAL(104,A2:A13)"}, {}):
        expected = CLEAN if formulas else least_squares_slope(spend, sales)
        assert slope(sales, spend, formulas) == expected


def test_summaries_on_top_and_between_groups():
    sales, spend = ([1.0, *v[:6], 2.0, 3.0, *v[6:], 4.0, 5.0] for v in (SALES, SPEND))
    formulas = {
        "B2": "=SUBTOTAL(9,B3:B99)",
        "B9": "=SUBTOTAL(9,B3:B8)",
        "B17": "=SUBTOTAL(9,B11:B16)",
    }
    formulas |= {
        f"{c}{row}": f"=AVERAGE({c}{top}:{c}{top + 5})"
        for c in "AB"
        for row, top in ((10, 3), (18, 11))
    }
    assert slope(sales, spend, formulas) == CLEAN


@pytest.mark.parametrize(
    "formulas",
    [
        {"B5": "=AVERAGE(B4,B6)"},
        {"B5": "=AVERAGE(B2:B4)"},
        {"B8": "=AVERAGE(B5:B7)", "A8": "=AVERAGE(A5:A7)"},
        {"B9": "=B8-B7"},
        {"B7": "=AVERAGE(B2:B6,B8:B13)"},
        {"B13": "=AVERAGE(B10:B12)"},
        {"B2": "=AVERAGE(B3:B5)"},
        {"B13": "=SUM(D2:D12)", "A13": "=SUM(Other!A2:A12)"},
        {"B13": "=SUM($Other.B2:B12)", "A13": "=SUM('[Old.xlsx]Q1 data'!A2:A12)"},
        {"B13": "=100000-SUM(B2:B12)"},
        {"B13": "=SUM(Orders[Sales])"},
        {"A13": "=MAX(A2:A12)+1"},
        {f"A{n}": f"=MAX(A$1:A{n - 1})+1" for n in range(2, 14)},
        {f"A{n}": f"=COUNTA(A$1:A{n - 1})" for n in range(2, 14)},
        {f"B{n}": f"=SUM(A$2:A{n})" for n in range(2, 14)},
        {f"B{n}": f"=SUM(B{n - 1},A{n})" for n in range(3, 14)},
        {"B13": "=B12+A13"},
        {f"B{n}": f"=AVERAGE(B{n - 9}:B{n - 1})" for n in range(11, 14)},
        {f"B{n}": "=SUMIFS(Ads[Cost],Ads[Week],[@Week])" for n in range(2, 14)},
        {f"B{n}": f"=SUBTOTAL(9,Month{n}[Sales])" for n in range(2, 14)},
    ],
)
def test_filled_gaps_running_totals_and_counters_are_data(formulas):
    assert slope(SALES, SPEND, formulas) == CLEAN


def test_a_total_column_of_data_in_rows():
    def row(name, cells, number):
        formulas = {(number, 14): f"=SUBTOTAL(9,B{number}:M{number})"}
        return Range([Area([[name, *cells]], 1, 14, Place(number, 1), (), formulas)])

    y, x = row("Sales", [*SALES, FILTERED[0]], 2), row("Spend", [*SPEND, FILTERED[1]], 1)
    assert evaluate("LR_SLOPE", y, x) == CLEAN


def test_a_summary_may_hold_an_error_or_a_dash():
    assert slope([*SALES, 9.0], [*SPEND, "-"], {"B14": "=SUM(B2:B13)"}) == CLEAN


def test_a_forecast_and_an_audit_know_it_too():
    months = serials([f"2025-{month:02}-01" for month in range(1, 13)])
    y, dates = ranges([*SALES, FILTERED[0]], [*months, None], {"B14": "=SUBTOTAL(109,B2:B13)"})
    assert evaluate("LR_FORECAST", y, dates, 2) == evaluate(
        "LR_FORECAST", column(*SALES), column(*months), 2
    )
    y, x = ranges([*SALES, FILTERED[0]], [*SPEND, FILTERED[1]], {"B14": "=SUBTOTAL(109,B2:B13)"})
    assert evaluate("LR_AUDIT", y, x)[1:] == [
        [14, "B (Sales)", FILTERED[0], "Row left out: it is a total of other rows."]
    ]
