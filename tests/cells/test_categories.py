import pytest

from sheetfit.formulas import Area, CellError, Place, Range, evaluate
from tests.support.data import column, columns_of

# Exactly 10 in the East, 13 in the North and 17 in the West.
SALES = column("Sales", 17.0, 10.0, 13.0, 17.0, 10.0, 13.0)
REGIONS = column("Region", "West", "East", "North", " west ", "EAST", "North")


def estimates(*arguments):
    table = evaluate("LR_COEFS", *arguments)
    if isinstance(table, CellError):
        return table
    return dict(zip(*list(columns_of(table).values())[:2], strict=True))


def placed(rows, row, letter):
    return Range([Area(rows, len(rows), 1, Place(row, letter))])


def test_the_first_in_sorted_order_is_the_baseline_whatever_the_case():
    assert estimates(SALES, REGIONS) == {"Intercept": 10, "Region: North": 3, "Region: West": 7}
    assert evaluate("LR_SLOPE", SALES, REGIONS, "term=region: west") == 7
    assert evaluate("LR_EQUATION", SALES, REGIONS).endswith("+ 7 * (Region: West)")


def test_without_an_intercept_every_category_has_a_term():
    assert list(estimates(SALES, REGIONS, "intercept=false").values()) == [10, 13, 17]


def test_data_in_rows_and_without_headers():
    y, x = ([[cell for (cell,) in cells[1:]]] for cells in (SALES, REGIONS))
    assert estimates(y, x) == {"Intercept": 10, "X1: North": 3, "X1: West": 7}
    assert "X1: West" in estimates([[None], *SALES[1:]], [["East"], *REGIONS[1:]])


def test_a_category_only_in_rows_left_out_is_no_baseline():
    assert estimates([*SALES, [None]], [*REGIONS, ["Abroad"]]) == estimates(SALES, REGIONS)


def test_a_blank_is_a_gap_or_when_told_the_baseline():
    y, x = [*SALES, [4.0], [99.0]], [*REGIONS, [None], [CellError("#N/A")]]
    assert estimates(y, x) == estimates(SALES, REGIONS)
    assert list(estimates(y, x, "blanks=zero").values()) == [4, 6, 9, 13]
    assert evaluate("LR_PREDICT", y, x, [[None]], "blanks=zero") == 4
    assert estimates(y, [*x[:-1], [CellError("#REF!")]]) == CellError("#REF!")


def test_na_among_words_is_a_category():
    x = column("Region", "NA", "EU", "APAC", "NA", "EU", "APAC")
    assert estimates(SALES, x)["Region: NA"] == 4


def test_true_and_false_are_a_flag_that_takes_no_power_or_log():
    flags = column("West?", True, False, False, True, False, False)
    assert estimates(SALES, flags, "degree=2, log=x") == pytest.approx(
        {"Intercept": 11.5, "West?": 5.5}
    )
    assert evaluate("LR_PREDICT", SALES, flags, True) == pytest.approx(17)


def test_identifiers_are_refused_by_name():
    result = estimates(SALES, column("Order", "A-1", "A-2", "A-3", "A-4", "A-5", "A-5"))
    assert (result.code, '"Order"' in result.reason) == ("#VALUE!", True)


def test_too_many_categories_are_refused_by_name():
    y, x = column(*map(float, range(900))), [[f"Store {n % 300}"] for n in range(900)]
    assert '299 of them from "X1"' in estimates(y, x).reason


def test_numbers_are_categories_only_when_told():
    months = column("Month", 10.0, 2.0, 9.0, 10.0, 2.0, 9.0)
    expected = {"Intercept": 10, "Month: 9": 3, "Month: 10": 7}
    assert estimates(SALES, months, "categories=month") == expected
    assert evaluate("LR_PREDICT", SALES, months, 9.0, "categories=month") == 13
    mixed = column("Model", "GT", 320.0, "XL", "GT", 320.0, "XL")
    assert "option categories" in estimates(SALES, mixed).reason
    assert estimates(SALES, mixed, "categories=Model")["Model: GT"] == 7


@pytest.mark.parametrize(
    ("new_x", "expected"),
    [
        ("west", 17),
        (column("West", "East"), column(17, 10)),
        (column("region", "North"), column("Prediction", 13)),
        (column("Mars", "East"), column(CellError("#N/A"), 10)),
    ],
)
def test_a_category_in_new_x_is_no_header(new_x, expected):
    assert evaluate("LR_PREDICT", SALES, REGIONS, new_x) == expected


def test_ranges_a_row_apart_are_refused_only_where_one_has_a_header():
    assert estimates(placed(SALES[1:], 2, 1), placed(REGIONS[1:], 12, 2))["Intercept"] == 10
    assert "lines up" in estimates(placed(SALES[1:], 2, 1), placed(REGIONS[:-1], 1, 2)).reason
    assert "lines up" in estimates(placed(SALES[:-1], 1, 1), placed(REGIONS[1:], 2, 2)).reason


def test_a_total_is_no_category():
    y = column("Sales", 171.5, 103.25, 139.0, 178.75, 101.0, 133.5, 827.0)
    ads = [31.5, 12.25, 20.0, 35.5, 10.75, 22.0]
    x = [["Region", "Ads"], *([r, a] for (r,), a in zip(REGIONS[1:], ads, strict=True))]
    assert estimates(y, [*x, ["Total", sum(ads)]]) == estimates(y[:-1], x)
    assert estimates(y, [*REGIONS, ["Total"]]) == estimates(y[:-1], REGIONS)
    assert "looks like a total" in estimates(y, [*REGIONS, ["Everywhere"]]).reason


def test_columns_taken_out_by_an_option_are_not_read():
    x = [
        [r, "12O0", w] for (r,), w in zip(REGIONS, ["n", 1.0, 2.0, 3.0, 4.0, 5.0, 0.0], strict=True)
    ]
    x[0][1] = "Notes"
    options = "omit=Notes, weights=n"
    assert dict(evaluate("LR_STATS", SALES, x, options))["Observations"] == 5
    assert evaluate("LR_PREDICT", SALES, x, [["West", None, None]], options) == pytest.approx(17)
    assert evaluate("LR_PREDICT", SALES, x, column("Region", "West"), options)[1] == [
        pytest.approx(17)
    ]


def test_new_x_may_lack_the_omitted_columns():
    x = [[region, "Other"] for (region,) in REGIONS]
    assert evaluate("LR_PREDICT", SALES, x, column("West", "East"), "omit=Other") == column(17, 10)


def test_a_weight_in_new_x_is_that_of_its_case():
    y, x = (
        column("y", 3.0, 4.0, 8.0, 7.0),
        [["x", "w"], [1.0, 1.0], [2.0, 5.0], [3.0, 2.0], [4.0, 9.0]],
    )
    own = evaluate("LR_INTERVAL", y, x, None, "weights=w")
    assert evaluate("LR_INTERVAL", y, x, [row[::-1] for row in x], "weights=w") == own
    assert evaluate("LR_INTERVAL", y, x, x[1:], "weights=w") == own[1:]


@pytest.mark.parametrize("bands", [["65+", "18-24", "25-64"], [">20k", "10k - 20k", "<10k"]])
def test_bands_are_categories(bands):
    assert estimates(SALES, column("Age", *bands * 2))[f"Age: {bands[0]}"] == 7


def test_one_word_typed_in_several_ways_is_one_category():
    x = column("Region", "Zürich", "East", "North", "Zu\u0308rich", "East.", "\uff2eorth")
    assert list(estimates(SALES, x).values()) == [10, 3, 7]
