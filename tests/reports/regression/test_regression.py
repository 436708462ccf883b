import re

import numpy as np
import openpyxl
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats

from sheetfit.analyses.regression.result import analyse_regression
from sheetfit.formulas import evaluate
from sheetfit.reports.regression import REGRESSION
from sheetfit.reports.regression.findings import explanations, finding
from tests.support.data import column
from tests.support.readers import all_text, edited, figures, recalculated, validation_errors
from tests.support.reports import chart_xml, plotted, spec_of, write

RANDOM = np.random.default_rng(1)
ADS, DICE = RANDOM.uniform(10, 90, 40).round(), RANDOM.integers(1, 7, 40) * 1.0
IS_WEST = np.arange(40) % 2
SALES = 100 + 2 * ADS + 30 * IS_WEST + RANDOM.normal(0, 8, 40)
Y = column("Sales", *SALES)
X = [
    ["Ads", "Dice", "Region"],
    *zip(ADS, DICE, np.where(IS_WEST, "West", "East").tolist(), strict=True),
]
ORACLE = sm.OLS(SALES, np.c_[np.ones(40), ADS, DICE, IS_WEST]).fit()


@pytest.fixture
def report(tmp_path):
    return write(analyse_regression(Y, X, spec_of()), tmp_path / "report.xlsx")


def curve(options, tmp_path, y=Y, **settings):
    fit = analyse_regression(y, column("Ads", *ADS), spec_of(**options))
    return write(fit, tmp_path / "curve.xlsx", **settings)


def test_it_opens_with_the_drivers_and_then_has_the_checks_and_the_terms(report):
    sheet = openpyxl.load_workbook(report).active
    assert sheet["B1"].value == (
        "Ads has the strongest link with Sales: each increase of 1 in Ads goes with an average "
        f"increase of {ORACLE.params[1]:.2f} in Sales."
    )
    rows = {row[0]: row[1:] for row in sheet.iter_rows(5, 90, 2, 9, values_only=True)}
    landmarks = ["Driver", "Check", "How well it fits", "Term"]
    assert [label for label in rows if label in landmarks] == landmarks
    assert_allclose(rows["Region: West"][:2], [ORACLE.params[3], ORACLE.bse[3]])
    assert_allclose(rows["Region"][2:5], [ORACLE.params[3], *ORACLE.conf_int()[3]])
    assert (rows["R²"][0], rows["Linearity"][0]) == (pytest.approx(ORACLE.rsquared), "OK")
    assert "in Dice shows no clear link" in all_text(report)
    assert (
        f'"West" rather than "East" goes with an average increase of {ORACLE.params[3]:.1f}'
        in all_text(report)
    )


def test_the_charts_hold_the_fit(report):
    assert_allclose(plotted(report, "x", 2)[0], ORACLE.fittedvalues)
    assert_allclose(plotted(report, "y", 2)[0], SALES)
    assert_allclose(plotted(report, "y", 3)[0], ORACLE.resid)
    assert_allclose(plotted(report, "y", 4)[0], np.sort(ORACLE.resid))
    assert_allclose(plotted(report, "x", 4)[0], stats.norm.ppf((np.arange(1, 41) - 3 / 8) / 40.25))


def test_the_bars_are_the_table_s_figures_under_plain_names(report):
    def series(tag):
        return re.findall(
            "<c:v>(.*?)<", re.search(rf"<c:{tag}>.*?</c:{tag}>", chart_xml(report))[0]
        )

    sizes, down, up = (np.array(series(tag), float)[::-1] for tag in ("val", "minus", "plus"))
    _, *table = evaluate("LR_DRIVERS", Y, X)
    assert series("cat")[::-1] == [row[0] for row in table] == ["Ads", "Region", "Dice"]
    assert_allclose(sizes, [row[2] for row in table])
    assert_allclose([sizes[1] - down[1], sizes[1] + up[1]], ORACLE.conf_int()[3])


def test_no_link_and_failed_checks_are_said_first(tmp_path):
    unrelated = analyse_regression(column(*DICE), np.c_[ADS, IS_WEST].tolist(), spec_of())
    assert "These 2 columns show no clear link with y." in all_text(
        write(unrelated, tmp_path / "r.xlsx")
    )
    bent = all_text(curve({}, tmp_path, column("Sales", *(SALES + (ADS - 50) ** 2))))
    assert all(text in bent for text in ("Treat this with care", "try degree=2"))


@pytest.mark.parametrize(
    ("options", "y", "sentence"),
    [
        ({"log": "y"}, 1.05**ADS, "of 1 in Ads goes with an average increase of 5.00% in Sales"),
        ({"log": "both"}, ADS**-2, "of 1% in Ads goes with an average decrease of 1.97% in Sales"),
        ({"log": "x"}, 100 * np.log(ADS), "of 10% in Ads goes with an average increase of 9.53 in"),
        ({"degree": 2}, 3000 - (ADS - 60) ** 2, "curve is highest where Ads is about 60."),
    ],
)
def test_curves_are_put_into_words(options, y, sentence, tmp_path):
    assert sentence in all_text(curve(options, tmp_path, column("Sales", *y)))


@pytest.mark.calc
def test_calc_answers_a_typed_value_on_any_curve(tmp_path):
    cases = [
        {"degree": 3, "errors": "hc3"},
        {"degree": 2, "log": "both", "intercept": False},
        {"log": "x"},
    ]
    copies, expected = [], []
    for number, options in enumerate(cases):
        report = curve(options, tmp_path)
        labels = [cell.value for cell in openpyxl.load_workbook(report).active["H"]]
        typed = {f"Fit line!I{labels.index('Ads') + 1}": 77}
        copies.append(edited(report, tmp_path / f"{number}.xlsx", typed))
        text = ", ".join(f"{name}={value}" for name, value in options.items())
        expected += evaluate("LR_INTERVAL", Y, column("Ads", *ADS), 77.0, text)
    copies.append(edited(report, tmp_path / "zero.xlsx", dict.fromkeys(typed, 0)))
    *books, zero = recalculated(copies, tmp_path)
    labels = ["Predicted Sales", "Prediction, lower 95%", "Prediction, upper 95%"]
    assert_allclose(
        [[figures(b.active)[label] for label in labels] for b in books], expected, 1e-10
    )
    assert any(label.startswith("Type a number above zero") for label in figures(zero.active))


def test_categories_stay_text(tmp_path):
    x = [
        ["=Ads", "Dice", "@Region"],
        *([a, d, "=1+A1" if r == "West" else "<b>&"] for a, d, r in X[1:]),
    ]
    report = write(analyse_regression(Y, x, spec_of()), tmp_path / "r.xlsx")
    cells = [cell for row in openpyxl.load_workbook(report).active.rows for cell in row]
    assert {cell.data_type for cell in cells if "1+A1" in str(cell.value)} == {"s"}
    assert all(f.startswith("Regression!") for f in re.findall("<c:f>(.*?)<", chart_xml(report)))


@pytest.mark.validator
@pytest.mark.parametrize(
    ("x", "options"),
    [
        (X, spec_of(degree=2, log="y", errors="hc3")),
        ([*X[:-1], (5.0, 1.0, "Lone")], spec_of(errors="hc3", intercept=False, weights="Dice")),
        (column("Same", *SALES), spec_of()),
    ],
    ids=["curves", "category seen once", "perfect"],
)
def test_reports_are_valid_open_xml(x, options, tmp_path):
    report = write(analyse_regression(Y, x, options), tmp_path / "r.xlsx", kind=REGRESSION)
    assert validation_errors(report) == []


def sentences(y, columns, **options):
    rows = zip(*(np.asarray(values).tolist() for values in columns.values()), strict=True)
    fit = analyse_regression(
        column("Sales", *y), [list(columns), *map(list, rows)], spec_of(**options)
    )
    return finding(fit), " ".join(explanations(fit))


def test_the_strongest_link_is_the_column_that_moves_the_fit_most():
    seldom = 100.0 * (np.arange(40) == 7) + 120.0 * (np.arange(40) == 8)
    assert "in Ads goes" in sentences(SALES + 1.5 * seldom, {"Seldom": seldom, "Ads": ADS})[0]
    columns = {"West": IS_WEST, "Ads": ADS}
    assert "rise in Ads" in sentences(SALES + 45 * IS_WEST, columns, degree=2)[0]


def test_overlapping_categories_get_only_sentences_that_are_true():
    cities = np.array(["Austin", "Boston", "Leeds", "York"] * 10)
    y = np.array([300.0, 400.0, 100.0, 200.0] * 10)
    _, text = sentences(y, {"Country": np.where(y > 250, "US", "UK"), "City": cities})
    assert text.startswith(
        'City being "Boston" rather than "Austin" goes with an average increase of 100'
    )
    assert text.count("being") == 1


def test_a_rare_baseline_gives_way_to_the_commonest_category():
    regions = np.array(["Central", *np.where(IS_WEST, "West", "East")[1:]])
    assert '"East" rather than "West"' in sentences(SALES, {"Ads": ADS, "Region": regions})[1]


def test_levels_and_rounding_are_not_called_effects():
    flags = {"Ads": ADS, "West": IS_WEST, "East": 1 - IS_WEST}
    assert "West" not in sentences(SALES, flags, intercept=False)[1]
    assert "Dice goes with no change" in sentences(0.1 * ADS + 0.3, {"Ads": ADS, "Dice": DICE})[1]


def test_long_categories_that_differ_in_the_middle_stay_apart():
    names = [
        f"Paid social campaign in the {place} for prospecting by video" for place in ("UK", "US")
    ]
    _, text = sentences(SALES, {"Ads": ADS, "Campaign": np.array(names)[IS_WEST]})
    assert f'"{names[1]}" rather than "{names[0]}"' in text
