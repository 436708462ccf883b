"""Results as DataFrames, against statsmodels and against the worksheet functions."""

import pickle
import subprocess
import sys

import numpy as np
import openpyxl
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import sheetfit
from sheetfit import FitError
from sheetfit.cells.errors import CellError
from sheetfit.formulas import evaluate
from sheetfit.formulas.sample_sheet import TABLES
from tests.support.readers import all_text


def table(corner):
    return pd.DataFrame(TABLES[corner][1:], columns=TABLES[corner][0])


@pytest.fixture
def sales():
    return table("A").set_axis(list("abcdefghijkl"))


@pytest.fixture
def weeks():
    return table("E").astype({"Week": "datetime64[ns]"})


def cells(frame, *names):
    return [list(names), *frame[list(names)].astype(object).to_numpy().tolist()]


def assert_is_table(frame, rows):
    """The DataFrame has a worksheet function's headings, labels and figures."""
    headings, *rows = rows
    assert [frame.index.name, *frame.columns] == headings
    for found, row in zip(frame.reset_index().to_numpy().tolist(), rows, strict=True):
        expected = [np.nan if c == "" or isinstance(c, CellError) else c for c in row]
        assert found == pytest.approx(expected, nan_ok=True)


def test_a_model_gives_the_tables_of_the_functions(sales):
    model = sheetfit.fit("Sales", ["Ads", "Region"], data=sales, log="y", level="90%")
    given = sales.Sales, sales[["Ads", "Region"]], "log=y, level=90%"
    for name in ("coefs", "stats", "check", "compare"):
        assert_is_table(getattr(model, name)(), evaluate(f"LR_{name}", *given))
    assert set(model.coefs().dtypes) == {np.dtype(float)}


def test_residuals_keep_the_datas_index_and_its_gaps(sales):
    sales.loc[["c", "l"], "Ads"] = np.nan
    theirs = smf.ols("Sales ~ Ads", sales).fit()
    for options in ({}, {"totals": "skip"}):
        model = sheetfit.fit("Sales", "Ads", data=sales, **options)
        found = model.residuals()
        pd.testing.assert_series_equal(
            found.Residual, theirs.resid.reindex(sales.index), check_names=False
        )
        assert found["Cook's D"].dropna().tolist() == pytest.approx(
            theirs.get_influence().cooks_distance[0]
        )
        assert model.rows_left_out == model.stats().Value["Rows left out"] == 2


def test_advice_names_a_row_by_its_index(sales):
    sales.loc["g", "Sales"] = 400
    assert "index g" in sheetfit.fit("Sales", "Ads", data=sales).check().Advice["Influential rows"]
    assert "index g" in evaluate("LR_CHECK", sales.Sales, sales.Ads)[6][-1]


@pytest.mark.parametrize(
    ("keywords", "text"),
    [
        ({"degree": "2", "intercept": "false"}, "degree=2, intercept=false"),
        ({"degree": np.int64(2), "intercept": False}, "degree=2, intercept=false"),
        ({"log": ["Revenue", "y"], "errors": "HC3"}, "log=y, errors=hc3"),
        ({"omit": ["TV"], "level": 0.975}, "omit=TV, level=0.975"),
        ({"weights": "Search", "categories": []}, "weights=Search"),
        ({"errors": "newey-west", "lags": 0, "rate": None}, "errors=newey-west, lags=0"),
    ],
)
def test_every_option_is_a_keyword(weeks, keywords, text):
    model = sheetfit.fit(weeks.Revenue, weeks[["TV", "Search"]], **keywords)
    given = cells(weeks, "Revenue"), cells(weeks, "TV", "Search")
    assert_is_table(model.coefs(), evaluate("LR_COEFS", *given, text))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"x": "Adds"}, 'did you mean "Ads"'),
        ({"degre": 2}, "the nearest is degree"),
        ({"margin": 0.4}, "doesn't apply to sheetfit.fit"),
        ({"data": None}, "so give data too"),
        ({"data": {"Sales": [1]}}, "must be a DataFrame"),
    ],
)
def test_a_mistake_is_named(sales, arguments, message):
    with pytest.raises(FitError, match=message):
        sheetfit.fit(**{"y": "Sales", "x": "Ads", "data": sales} | arguments)


def test_an_ordered_categoricals_first_level_is_the_baseline(sales):
    sales["Size"] = pd.Categorical(["S", "M", "L"] * 4, ["XS", "S", "M", "L"], ordered=True)
    theirs = smf.ols(
        "Sales ~ Size", sales.assign(Size=sales.Size.cat.remove_unused_categories())
    ).fit()
    for options in ({}, {"blanks": "skip"}):
        model = sheetfit.fit("Sales", "Size", data=sales, **options)
        assert model.terms == ("Intercept", "Size: M", "Size: L")
        assert model.coefficients == pytest.approx(theirs.params.to_numpy())
    assert evaluate("LR_SLOPE", sales.Sales, sales.Size) == [
        pytest.approx(theirs.params[1:].tolist())
    ]


def test_bins_and_numbered_categories_stay_categories(sales):
    sales["Band"], sales["Shop"] = pd.cut(sales.Ads, [0, 15, 30]), pd.Categorical([7, 3, 5] * 4)
    model = sheetfit.fit("Sales", ["Band", "Shop"], data=sales)
    assert model.terms[1:] == ("Band: (15, 30]", "Shop: 5", "Shop: 7")
    assert model.predict(sales) == pytest.approx(model.residuals().Fitted.to_numpy())
    assert evaluate("LR_SLOPE", sales.Sales, sales[["Band", "Shop"]]) == [
        pytest.approx(model.slopes)
    ]


@pytest.mark.parametrize(
    "spell",
    [
        lambda dates: dates,
        lambda dates: dates.dt.date,
        lambda dates: dates.dt.tz_localize("Asia/Tokyo"),
        lambda dates: dates.dt.to_period("D"),
        lambda dates: dates.to_numpy().astype("datetime64[D]"),
    ],
)
def test_dates_are_days(weeks, spell):
    dates, (slope, _) = spell(weeks.Week), np.polyfit(7 * np.arange(26), weeks.Revenue, 1)
    model = sheetfit.fit(weeks.Revenue, dates)
    assert [model.slopes[0], evaluate("LR_SLOPE", weeks.Revenue, dates)] == pytest.approx(
        [slope] * 2
    )
    assert "Each week that passes" in model.summary()
    on_first = model.predict(pd.Timestamp("2026-01-05"))
    assert on_first == pytest.approx(model.residuals().Fitted[:1].to_numpy())


@pytest.mark.parametrize("rows", [30, 300_000])
def test_a_model_outlives_changes_to_its_data_or_else_notices_them(rows):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(rows, 2)), columns=["y", "x"])
    y, x = frame.to_numpy(copy=True).T
    expected = y[3] - np.polyval(np.polyfit(x, y, 1), x[3])
    of_frame, of_arrays = sheetfit.fit(frame.y, frame[["x"]]), sheetfit.fit(y, x)
    frame.loc[3, "y"] = y[3] = 1000
    assert pickle.loads(pickle.dumps(of_frame)).residuals().Residual[3] == pytest.approx(expected)
    if rows == 30:
        assert of_arrays.residuals().Residual[3] == pytest.approx(expected)
    else:
        with pytest.raises(FitError, match="changed since"):
            of_arrays.residuals()


def test_evaluate_takes_names_as_headers_and_arrays_beside_them(sales):
    y, x = cells(sales, "Sales"), cells(sales, "Ads", "Region")
    expected = evaluate("LR_COEFS", y, x, None, cells(sales, "Ads"))
    for weights in (sales.Ads, sales.Ads.to_numpy(), sales.Ads.tolist()):
        assert (
            evaluate("LR_COEFS", sales.Sales.to_numpy(), sales[["Ads", "Region"]], None, weights)
            == expected
        )
    new = pd.DataFrame({"Region": ["West"], "Ads": [25]})
    assert evaluate("LR_PREDICT", sales.Sales, sales[["Ads", "Region"]], new) == [
        ["Prediction"],
        [evaluate("LR_PREDICT", y, x, [25, "West"])],
    ]
    assert (
        evaluate("LR_R2", np.arange(12.0) ** 2, np.c_[np.arange(12.0), np.arange(12.0) ** 2]) == 1
    )
    assert "different indexes" in evaluate("LR_SLOPE", sales.Sales, sales.Ads[::-1]).reason


def test_roi_gives_the_tables_of_the_functions(weeks, tmp_path):
    plain = table("E")
    y, spend, dates = cells(plain, "Revenue"), cells(plain, "TV", "Search"), cells(plain, "Week")
    by_index = sheetfit.roi("Revenue", ["TV", "Search"], data=weeks.set_index("Week"), margin="40%")
    mix = sheetfit.roi("Revenue", ["TV", "Search"], data=weeks, dates="Week", margin=0.4)
    for each in (mix, by_index):
        assert_is_table(each.channels(), evaluate("LR_ROI", y, spend, dates, None, "margin=40%"))
    limited = evaluate("LR_BUDGET", y, spend, 90, dates, None, "margin=40%", [["TV", 0, 20]])
    assert_is_table(mix.budget(90, {"TV": (0, 20)}), limited)

    plan = pd.DataFrame(
        {"Search": [10, 20], "TV": [50, 0]}, pd.date_range("2026-07-06", periods=2, freq="7D")
    )
    expected = evaluate("LR_SCENARIO", y, spend, [[50, 10], [0, 20]], dates)
    pd.testing.assert_frame_equal(
        mix.scenario(plan), pd.DataFrame(expected, plan.index, ["Prediction", "Lower", "Upper"])
    )
    assert mix.scenario({"TV": [50, 0], "Search": [10, 20]}).to_numpy().tolist() == expected
    with pytest.raises(FitError, match="isn't the next week"):
        mix.scenario(plan.shift(5, "7D"))
    assert "Revenue from ads" in all_text(mix.report(tmp_path / "roi.xlsx"))


def test_a_forecast_has_real_dates(tmp_path):
    quarters = table("N")
    expected = evaluate("LR_FORECAST", cells(quarters, "Orders"), cells(quarters, "Quarter"), 4)
    index = pd.period_range("2024Q1", periods=12, freq="Q")
    for outlook in (
        sheetfit.forecast(quarters.Orders.set_axis(index), periods=4),
        sheetfit.forecast(quarters.Orders.set_axis(index.to_timestamp()), 4),
        sheetfit.forecast("Orders", 4, data=quarters, dates="Quarter"),
    ):
        found = outlook.table()
        assert found.index.tolist() == pd.date_range("2027-01-01", periods=4, freq="QS").tolist()
        assert found.to_numpy().tolist() == [pytest.approx(row[1:]) for row in expected[1:]]
    assert openpyxl.load_workbook(outlook.report(tmp_path / "f.xlsx")).sheetnames == ["Forecast"]
    assert sheetfit.forecast([5, 7, 6, 9, 8, 11], 2).table().index.tolist() == [6, 7]


def test_results_print_and_show_as_tables_with_names_as_text(sales, weeks, tmp_path):
    model = sheetfit.fit("Sales", "<b>Ads", data=sales.rename(columns={"Ads": "<b>Ads"}))
    mix = sheetfit.roi("Revenue", ["TV", "Search"], data=weeks, dates="Week")
    outlook = sheetfit.forecast("Revenue", 2, data=weeks, dates="Week")
    for result, word in ((model, "Estimate"), (mix, "ROAS"), (outlook, "Forecast")):
        page = result._repr_html_()
        assert (word in str(result), word in result.summary(), "<table" in page) == (True,) * 3
        assert "<b>" not in page
    assert "too few to judge" in repr(sheetfit.fit([1, 3], [1, 2]))
    assert "Sales against <b>Ads" in all_text(model.report(str(tmp_path / "r.xlsx")))
    with pytest.raises(FitError, match="is a workbook"):
        model.report(tmp_path / "r.csv")


def test_neither_a_formula_nor_a_fit_of_arrays_loads_pandas():
    code = (
        "import sys, sheetfit; from sheetfit.hosts.excel.requests import answer;"
        "answer('evaluate', ['LR_SLOPE', [[(((1., 3., 4.),),)], [(((1., 2., 4.),),)]]]);"
        "sheetfit.fit([1, 3, 4], [1, 2, 4]).summary(); print('pandas' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_one_case_is_matched_by_its_labels_and_may_hold_a_date(weeks):
    y, x = weeks.Revenue, weeks[["TV", "Search"]]
    assert evaluate("LR_PREDICT", y, x, x.mean()[::-1])[1] == [pytest.approx(y.mean())]
    model = sheetfit.fit(y, weeks[["Week", "TV"]])
    first = model.residuals().Fitted[:1].tolist()
    for day in (weeks.Week[0], weeks.Week.to_numpy()[0], pd.Period("2026-01-05")):
        assert [*model.predict([day, 80]), *model.predict([day, 80.0])] == pytest.approx(first * 2)
    on_first = evaluate("LR_PREDICT", y, weeks.Week, weeks.Week[0])
    assert on_first == pytest.approx(evaluate("LR_PREDICT", y, weeks.Week)[1][0])


def test_dates_are_found_in_the_index_or_the_data_in_any_order(weeks):
    roas = sheetfit.roi("Revenue", "TV", data=weeks, dates="Week").channels().ROAS
    outlook = sheetfit.forecast("Revenue", 1, data=weeks, dates="Week").table()
    newest_first = weeks[::-1].reset_index(drop=True)
    for data in (newest_first, table("E").set_index("Week"), weeks.set_index(["Week", "Search"])):
        pd.testing.assert_series_equal(
            sheetfit.roi("Revenue", "TV", data=data).channels().ROAS, roas
        )
        pd.testing.assert_frame_equal(sheetfit.forecast("Revenue", 1, data=data).table(), outlook)
    with pytest.raises(FitError, match='"Week" and "Paid" hold dates'):
        sheetfit.forecast("Revenue", 1, data=weeks.assign(Paid=weeks.Week))


def test_a_lone_channels_plan_may_be_flat_and_its_dates_are_checked(weeks):
    mix = sheetfit.roi("Revenue", "TV", data=weeks)
    plan = pd.Series([90, 0], pd.date_range("2026-07-06", periods=2, freq="7D"))
    assert mix.scenario(plan).to_numpy().tolist() == mix.scenario([90, 0]).to_numpy().tolist()
    with pytest.raises(FitError, match="isn't the next week"):
        mix.scenario(plan[::-1])
    assert mix.budget(limits={"TV": (0, np.inf)}).Change["Total"] == pytest.approx(0)


def test_names_and_categories_as_the_release_took_them(sales):
    quarters = pd.period_range("2020Q1", periods=3, freq="Q").tolist() * 4
    x = sales[["Ads"]].assign(When=quarters)
    model = sheetfit.fit(sales.Sales, x, names=x.columns, categories=["When"])
    assert model.terms[2:] == ("When: 2020Q2", "When: 2020Q3")
    assert model.predict(x.iloc[1]) == pytest.approx([model.residuals().Fitted["b"]])
    renamed = sheetfit.fit(sales.Sales, sales.Ads, names=["Spend"], blanks="skip", header=False)
    assert (renamed.terms, len(renamed.residuals())) == (("Intercept", "Spend"), 12)


def test_unnamed_words_stand_beside_a_named_series(sales):
    slope = evaluate("LR_SLOPE", sales.Sales, sales.Region)
    for words in (sales.Region.to_numpy(), sales.Region.tolist(), pd.Categorical(sales.Region)):
        assert evaluate("LR_SLOPE", sales.Sales, words) == slope
    assert "12 rows but known_x has 11" in evaluate("LR_R2", sales.Sales, np.arange(11)).reason


@pytest.mark.parametrize(
    "call",
    [
        lambda weeks: sheetfit.forecast(5, 2),
        lambda weeks: sheetfit.forecast(np.ones((9, 2, 2)), 2),
        lambda weeks: sheetfit.forecast(weeks.set_index(["TV", "Search"]).Revenue, 2),
        lambda weeks: sheetfit.roi("Revenue", [], data=weeks),
        lambda weeks: sheetfit.roi("Revenue", "TV", data=weeks).budget(40, {"TV": 50}),
        lambda weeks: sheetfit.roi("Revenue", "TV", data=weeks).scenario({"TV": [1], "b": [1, 2]}),
        lambda weeks: sheetfit.fit(weeks.Revenue, [weeks.Week[0], *range(25)]),
    ],
)
def test_a_wrong_shape_is_a_refusal(weeks, call):
    with pytest.raises(FitError):
        call(weeks)
