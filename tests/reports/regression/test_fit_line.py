import re

import numpy as np
import openpyxl
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

from sheetfit.analyses.regression.result import analyse_regression
from sheetfit.cells.errors import RefusalError
from sheetfit.core.arrays import quiet_arithmetic
from sheetfit.formulas import Area, Range
from sheetfit.reports.regression.findings import finding
from tests.support.data import ADJUSTED_R2, PRICE, PRICE_AT_1300, SLOPE, SQFT, column, digits14
from tests.support.readers import all_text, edited, figures, recalculated, validation_errors
from tests.support.reports import chart_xml, plotted, spec_of, write

HOSTILE = ['=1+1 "a" <b>&', "Sheet1!$A$1"]


@quiet_arithmetic()
def fitted(y, x, names=("Price", "Size"), formats=("", ""), options=None, date1904=False):
    known_y, known_x = (
        Range([Area(column(name, *cells), len(cells) + 1, 1, number_formats=[code])], date1904)
        for name, cells, code in zip(names, (y, x), formats, strict=True)
    )
    return analyse_regression(known_y, known_x, options or spec_of())


@pytest.fixture
def report(tmp_path):
    return write(fitted(PRICE, SQFT), tmp_path / "houses.xlsx", new_x=1300)


def test_stored_figures(report):
    shown = figures(openpyxl.load_workbook(report, data_only=True).active)
    assert [shown["Slope"], shown["Adjusted R²"]] == digits14([SLOPE, ADJUSTED_R2])
    assert shown["Predicted Price"] == digits14(PRICE_AT_1300)
    assert (shown["Rows used"], shown["Rows left out"]) == (5, 0)


def test_the_chart_holds_the_points_the_line_and_both_bands(report):
    (x, grid, *_), (y, *curves) = plotted(report, "x"), plotted(report, "y")
    assert (x.tolist(), y.tolist(), grid[0], grid[-1]) == (SQFT, PRICE, 1000, 2200)
    oracle = sm.OLS(PRICE, sm.add_constant(SQFT)).fit().get_prediction(sm.add_constant(grid))
    assert_allclose(
        np.transpose(curves), oracle.summary_frame().drop(columns="mean_se"), rtol=1e-11
    )
    assert "Price = -53289 + 164.47 × Size     R² = 0.987" in chart_xml(report)


@pytest.mark.calc
@pytest.mark.parametrize("intercept", [True, False])
def test_calc_answers_a_typed_value_without_the_add_in(intercept, tmp_path):
    report = write(fitted(PRICE, SQFT, options=spec_of(intercept=intercept)), tmp_path / "r.xlsx")
    typed = [2200, 5000, "big"]
    # An intercept has two rows for its interval.
    cell = 18 + 2 * intercept
    copies = [edited(report, tmp_path / f"{x}.xlsx", {f"Fit line!I{cell}": x}) for x in typed]
    inside, outside, text = (book.active for book in recalculated(copies, tmp_path))

    design = np.c_[np.ones(7), [*SQFT, *typed[:2]]][:, 1 - intercept :]
    oracle = sm.OLS(PRICE, design[:5]).fit().get_prediction(design[5:]).summary_frame()
    shown = [[sheet[f"I{cell + down}"].value for down in (1, 2, 3)] for sheet in (inside, outside)]
    assert_allclose(shown, oracle[["mean", "obs_ci_lower", "obs_ci_upper"]], rtol=1e-11)
    assert "outside" not in inside[f"H{cell + 4}"].value
    assert "outside the data" in outside[f"H{cell + 4}"].value
    assert (text[f"I{cell + 1}"].value or "", text[f"H{cell + 4}"].value[:13]) == (
        "",
        "Type a number",
    )


@pytest.mark.parametrize(
    ("y", "x", "formats", "sentence"),
    [
        (
            PRICE,
            SQFT,
            ("$#,##0", "0"),
            "of 1 in Size goes with an average increase of $164 in Price",
        ),
        (PRICE[::-1], SQFT, ("#,##0 [$€-407]", ""), "decrease of 164 € in Price"),
        (
            [0.1, 0.2, 0.3],
            [1, 2, 3],
            ("0%", ""),
            "increase of 10 percentage points in Price; every",
        ),
        ([10, 20, 30], [0.1, 0.2, 0.3], ("", "0%"), "of 1 percentage point in Size goes with an"),
        ([10, 20, 30], [46000, 46001, 46002], ("", "d-mmm"), "Each day that passes goes with an"),
        (
            [1, 2, 3],
            [0, 5000, 10000],
            ("", ""),
            "of 100 in Size goes with an average increase of 0.02",
        ),
        (
            [0, 14, 42],
            [46000, 46007, 46021],
            ("", "d-mmm"),
            "week that passes goes with an average increase of 14 ",
        ),
        (PRICE, SQFT, ('"HK$"#,##0', ""), "increase of HK$164 in"),
        ([1 / 24, 2 / 24, 3 / 24], [1, 2, 3], ("[h]:mm", ""), "increase of 60 minutes in"),
        ([5, 1, 4, 2, 6], SQFT, ("", ""), "shows no clear link with Price"),
    ],
)
def test_the_sentence_speaks_in_the_units_of_the_data(y, x, formats, sentence):
    fit = fitted(y, x, formats=formats)
    assert sentence in finding(fit)


def test_axes_take_their_titles_and_formats_from_the_data(tmp_path):
    fit = fitted(PRICE, SQFT, formats=("$#,##0", "yyyy-mm-dd"), date1904=True)
    report = write(fit, tmp_path / "r.xlsx")
    x_axis, y_axis = re.findall(r"<c:valAx>.*?</c:valAx>", chart_xml(report))
    assert all(text in x_axis for text in ("<c:v>Size<", 'formatCode="yyyy-mm-dd"'))
    assert all(text in y_axis for text in ("<c:v>Price<", 'formatCode="$#,##0"'))
    assert "from 1906-09-27" in openpyxl.load_workbook(report, data_only=True).active["H24"].value


def test_headers_stay_text(tmp_path):
    report = write(fitted(PRICE, SQFT, names=HOSTILE), tmp_path / "r.xlsx")
    cells = [cell for row in openpyxl.load_workbook(report).active.rows for cell in row]
    assert {cell.data_type for cell in cells if "1+1" in str(cell.value)} == {"s"}
    assert all(f.startswith("'Fit line'!") for f in re.findall("<c:f>(.*?)<", chart_xml(report)))


def test_rows_left_out_are_counted_and_not_plotted(tmp_path):
    fit = fitted([*PRICE, "n/a", None, sum(PRICE)], [*SQFT, 0.0, None, sum(SQFT)])
    report = write(fit, tmp_path / "r.xlsx")
    sheet = openpyxl.load_workbook(report).active
    assert figures(sheet)["Rows left out"] == 2
    assert "missing number: 1 row" in sheet["B28"].value
    assert "total of other rows: 1 row" in sheet["B29"].value
    assert plotted(report, "y")[0].tolist() == PRICE


def test_large_data_is_sampled_but_keeps_its_outlier(tmp_path):
    x = np.arange(20_000.0)
    y = x + np.sin(x)
    y[12_345] = 7.0
    report = write(fitted(y.tolist(), x.tolist()), tmp_path / "r.xlsx")
    assert len(plotted(report, "y")[0]) <= 5000
    assert 7.0 in plotted(report, "y")[0]
    assert "of the 20,000 rows" in all_text(report)
    assert "Influential rows, a minor problem: The value at row 12347" in all_text(report)


@pytest.mark.parametrize(
    ("y", "reason"),
    [([1.0, 2.0], "too few"), ([4.0] * 3, "y differ"), ([1e200, 0, 5], "too large")],
)
def test_a_report_that_would_mislead_is_refused(y, reason, tmp_path):
    with pytest.raises(RefusalError, match=reason):
        write(fitted(y, SQFT[: len(y)]), tmp_path / "r.xlsx")


@pytest.mark.validator
@pytest.mark.parametrize(
    "fit",
    [
        fitted(PRICE, SQFT, formats=('#,##0,"k"', "d-mmm-yy"), date1904=True),
        fitted(PRICE, SQFT, names=HOSTILE, formats=("[$CHF] 0.00", "0%")),
        fitted([2e-9, 4e-9, 6e-9], [1, 2, 3], options=spec_of(intercept=False)),
        analyse_regression(column(*PRICE), [[size, size, size**2] for size in SQFT], spec_of()),
    ],
    ids=["dates", "hostile names", "perfect", "several x"],
)
def test_reports_are_valid_open_xml(fit, tmp_path):
    assert validation_errors(write(fit, tmp_path / "r.xlsx")) == []


def test_the_log_of_a_date_is_refused(tmp_path):
    fit = fitted(PRICE, SQFT, formats=("", "d-mmm-yy"), options=spec_of(log="both"))
    with pytest.raises(RefusalError, match="holds dates"):
        write(fit, tmp_path / "r.xlsx")
