"""What the reports lead with, and how they rank what is wrong."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import sheetfit
from benchmarks.groups import panel
from benchmarks.selection import read_houses
from sheetfit.analyses.regression.result import analyse_regression
from sheetfit.cells.options.regression import RegressionSpec
from sheetfit.cells.options.specs import spec_from
from sheetfit.reports.document import Charts, NewPage, Table
from sheetfit.reports.regression import FIT_LINE, REGRESSION, fit_report
from sheetfit.reports.render.text import as_text
from tests.support.data import grid, public_file
from tests.support.readers import all_text, validation_errors
from tests.support.reports import chart_xml

RANDOM = np.random.default_rng(6)
SHOP = pd.DataFrame({"Ads": RANDOM.uniform(1, 100, 300), "Promo": RANDOM.integers(0, 2, 300)})
SHOP["Sales"] = 50 + (2 + SHOP.Promo) * SHOP.Ads + RANDOM.normal(size=300) * SHOP.Ads / 4


def report(frame, y="Sales", kind=REGRESSION, **options):
    spec = spec_from(RegressionSpec, options)
    return fit_report(analyse_regression(grid(frame[y]), grid(frame.drop(columns=y)), spec), kind)


def verdicts(document):
    tables = [block for block in document.blocks if isinstance(block, Table) and block.heading]
    (checks,) = (table for table in tables if table.heading.cells[:1] == ["Check"])
    return {row.cells[0]: row.cells[1].value for row in checks.rows}


def test_a_problem_that_leaves_the_finding_as_it_is_is_minor():
    document = report(SHOP, interact="Ads*Promo")
    assert verdicts(document)["Equal spread"] == "Minor"
    assert "Problem" not in verdicts(document).values()
    assert ", but" not in document.title


def test_a_problem_that_changes_the_finding_is_in_the_title_and_comes_first():
    def is_clear(frame, **errors):
        return smf.ols("Sales ~ Price + C(State)", frame).fit(**errors).pvalues.Price < 0.05

    frames = (panel(seed, 30, 25).drop(columns=["Promo", "Year"]) for seed in range(50))
    frame = next(
        own
        for own in (f.assign(Sales=f.Sales + 0.22 * f.Price) for f in frames)
        if is_clear(own)
        and not is_clear(own, cov_type="cluster", cov_kwds={"groups": own.State.factorize()[0]})
    )
    document = report(frame, absorb="State")
    assert document.title.endswith(", but rows that miss alike make it less sure than it looks.")
    assert next(iter(verdicts(document).items())) == ("Independence", "Problem")


def test_a_product_is_put_into_words():
    slopes = smf.ols("Sales ~ Ads * Promo", SHOP).fit().params
    plain, promoted = slopes.Ads, slopes.Ads + slopes["Ads:Promo"]
    said = f"+{plain:.2f} where Promo is 0, and +{promoted:.2f} where Promo is 1."
    assert said in as_text(report(SHOP, interact="Ads*Promo"))


@pytest.mark.parametrize("method", ["ols", "logistic"])
def test_no_report_shows_a_chance_outside_0_to_1(method):
    frame = SHOP[["Ads"]].assign(Bought=1 * (SHOP.Ads + RANDOM.logistic(0, 8, 300) > 75))
    document = report(frame, "Bought", FIT_LINE, method=method)
    assert ("is a yes or a no" in document.title) == (method == "ols")
    _, *others = (c for block in document.blocks if isinstance(block, Charts) for c in block.charts)
    values = [
        v for chart in others for layer in chart.layers for v in (layer.x.values, layer.y.values)
    ]
    assert len(others) == (method == "logistic")
    assert all(own.min() >= 0 and own.max() <= 1 for own in values)


def test_the_first_page_on_all_of_ames_is_short_and_names_no_option():
    document = report(read_houses(public_file("ames.csv")), "price", select="auto")
    first = document.blocks[: [type(block) for block in document.blocks].index(NewPage)]
    assert len(first[-1].rows) == 7
    assert {"Overall.Qual", "Neighborhood"} <= {row.cells[0] for row in first[-1].rows}
    page = as_text(type(document)(**vars(document) | {"blocks": first, "notes": []}))
    assert not re.search(r"LR_|\w=|Order|PID", page)
    assert "2,930 rows" in page


def test_a_product_that_reverses_the_effect_is_the_title():
    frame = SHOP.assign(Sales=(4 * SHOP.Promo - 2) * SHOP.Ads + RANDOM.normal(size=300))
    title = report(frame, interact="Ads*Promo").title
    assert title.startswith("The link with Ads depends on Promo")
    assert "−2.00" in title


def test_one_treated_store_gives_no_clear_effect():
    for seed in range(8):
        frame = panel(seed, 20, 20, memory=0).drop(columns=["Price", "Promo"])
        frame["Test"] = 1 * ((frame.State == "State 3") & (frame.Year >= 2010))
        document = report(frame, absorb="State+Year", cluster="State")
        assert document.title.startswith("Too few rows or groups bear on Test")


def test_a_robust_fit_withholds_an_effect_whose_rows_it_sets_aside():
    frame = SHOP[["Ads"]].assign(Friday=0, Sales=2 * SHOP.Ads + RANDOM.normal(size=300))
    frame.loc[:2, "Friday"] = 1
    frame.loc[:2, "Sales"] += [200, 500, 900]
    model = sheetfit.fit("Sales", ["Ads", "Friday"], data=frame, method="robust")
    assert np.isnan(model.standard_errors).tolist() == [False, False, True]
    assert model.check().Verdict["Influential rows"] == "Problem"


def test_ridge_claims_no_link_in_noise():
    frames = (
        pd.DataFrame(np.random.default_rng(s).normal(size=(40, 2)), columns=["x", "Sales"])
        for s in range(20)
    )
    assert sum("no clear link" not in report(f, method="ridge").title for f in frames) <= 2


@pytest.fixture
def economies(tmp_path):
    people = np.linspace(2e7, 3e8, 15)
    frame = pd.DataFrame(
        {"People": people, "GDP": 6e12 + 2e4 * people + np.resize([2e11, -2e11], 15)}
    )
    frame["Country"] = [f"=Land {n}" for n in range(15)]
    frame.loc[6, "GDP"] += 3e12
    model = sheetfit.fit("GDP", ["People"], data=frame, labels="Country")
    return model.report(tmp_path / "r.xlsx")


def test_fit_line_names_outlying_points_and_shortens_trillions(economies):
    assert "Outlying points: =Land 6." in all_text(economies)
    assert "Intercept, upper 95%" in all_text(economies)
    chart = chart_xml(economies)
    assert re.search(r"<c:dLbl>.*<a:t>=Land 6</a:t>", chart)
    assert re.search(r"GDP = 6\.\d+tn \+", chart)
    assert 'formatCode="#,##0.0,,,,&quot;tn&quot;' in chart


@pytest.mark.validator
def test_named_points_are_valid_open_xml(economies):
    assert validation_errors(economies) == []
