"""The option time: shared trends, Newey-West's order, and LR_COMPARE on later rows."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import sheetfit
from benchmarks.series import growth, is_said_linked, months, peaks, season, trend, walk
from sheetfit.formulas import evaluate
from tests.support.data import column
from tests.support.shop import by_name


def unrelated(rows=36):
    random = np.random.default_rng(4)
    return pd.DataFrame(
        {"Sales": trend(random, rows), "Rate": trend(random, rows), "Month": months(rows)}
    )


def cells(frame):
    return column("Sales", *frame.Sales), [
        ["Rate", "Month"],
        *frame[["Rate", "Month"]].to_numpy().tolist(),
    ]


@pytest.mark.parametrize(
    ("make", "rows"), [(trend, 12), (walk, 60), (season, 36), (growth, 60), (peaks, 110)]
)
def test_unrelated_series_are_seldom_linked_and_related_ones_are(make, rows):
    unrelated, related = (
        np.mean([is_said_linked(make, rows, seed, way) for seed in range(60)])
        for way in (False, True)
    )
    assert (unrelated <= 0.1, related >= 0.9) == (True, True)


@pytest.mark.parametrize("options", [{}, {"intercept": False}, {"method": "ridge"}])
@pytest.mark.parametrize("is_flag", [False, True])
def test_no_kind_of_fit_or_of_x_often_links_unrelated_walks(options, is_flag):
    def claims(seed):
        random = np.random.default_rng(seed)
        x = 1 * (np.arange(60) >= 30) if is_flag else 50 + walk(random, 60)
        frame = pd.DataFrame({"y": 50 + walk(random, 60), "x": x, "Month": months(60)})
        summary = sheetfit.fit("y", ["x"], data=frame, time="Month", **options).summary()
        return not ("no clear link" in summary or "only moves together" in summary)

    assert sum(map(claims, range(25))) <= 3


def test_the_headline_gives_the_fit_of_the_changes_and_the_slope_stays():
    frame = unrelated()
    shuffled = frame.sample(frac=1, random_state=0)
    changes = sm.OLS(np.diff(frame.Sales), sm.add_constant(np.diff(frame.Rate))).fit()
    summary = sheetfit.fit("Sales", ["Rate", "Month"], data=shuffled, time="Month").summary()
    assert "Sales only moves together with Rate over time" in summary
    assert f"the slope on Rate is {changes.params[1]:.3f}" in summary
    assert "goes with" not in summary
    slope = evaluate("LR_SLOPE", *cells(shuffled), "time=Month")
    assert slope == pytest.approx(np.polyfit(frame.Rate, frame.Sales, 1)[0])
    checks = by_name(evaluate("LR_CHECK", *cells(shuffled), "time=Month"))
    assert checks["Shared trend"]["Verdict"] == "Problem"


def test_newey_west_follows_time_and_not_the_sheet():
    frame = unrelated()
    options = "time=Month, errors=newey-west, lags=3"
    found = evaluate("LR_COEFS", *cells(frame.sample(frac=1, random_state=0)), options)
    robust = {"maxlags": 3, "use_correction": True}
    expected = sm.OLS(frame.Sales, sm.add_constant(frame.Rate)).fit(cov_type="HAC", cov_kwds=robust)
    assert [row[2] for row in found[1:]] == pytest.approx(expected.bse.tolist())


def test_a_row_without_a_time_is_refused_and_many_fits_take_no_time():
    y, x = cells(unrelated())
    assert "doesn't apply" in evaluate("LR_ROLLING", y, x, 12, "time=Month").reason
    x[5][1] = None
    assert "has no date" in evaluate("LR_SLOPE", y, x, "time=Month").reason


def test_with_dates_as_x_models_are_scored_on_later_rows():
    days, y = months(40), 100 + walk(np.random.default_rng(2), 40)
    table = by_name(evaluate("LR_COMPARE", column("y", *y), column("Month", *days)))
    misses = [
        y[cut : cut + 10] - np.polyval(np.polyfit(days[:cut], y[:cut], 1), days[cut : cut + 10])
        for cut in (22, 26, 30)
    ]
    assert table["Line"]["Leave-one-out RMSE"] == pytest.approx(np.sqrt(np.mean(np.square(misses))))
    assert "later rows" in table["Line"]["Note"]
    assert "LR_FORECAST" in table["Line"]["Note"]
    assert next(iter(table)) not in ("Quadratic", "Cubic")


def test_a_ranking_that_one_row_decides_gives_the_mean_absolute_error():
    x = np.append(np.arange(1.0, 15), 60)
    y = np.append(2 * x[:-1] + np.resize([0.3, -0.3], 14) + 10, 70)
    _, best, *_ = evaluate("LR_COMPARE", column("y", *y), column("x", *x))
    assert "One row decides the ranking; the mean absolute error is" in best[-1]


def test_a_flag_that_only_later_rows_have_is_scored_by_leaving_one_out():
    flag, y = 1.0 * (np.arange(36) >= 29), 100 + np.random.default_rng(0).normal(size=36)
    x = [["Month", "Flag"], *np.c_[months(36), flag].tolist()]
    _, best, *_ = evaluate("LR_COMPARE", column("y", *(y + 50 * flag)), x)
    assert (best[0] != "Without Flag", "later rows" in best[-1]) == (True, False)


def test_a_true_curve_in_another_column_wins_in_time():
    random = np.random.default_rng(0)
    ads = random.uniform(0, 10, 48)
    y = column("y", *(100 + (ads - 4) ** 2 + random.normal(0, 7, 48)))
    x = [["Month", "Ads"], *np.c_[months(48), ads].tolist()]
    assert evaluate("LR_COMPARE", y, x, "time=Month")[1][0] in ("Quadratic", "Cubic")
