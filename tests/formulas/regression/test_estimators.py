"""The robust, logistic and ridge fits, against R, statsmodels and scikit-learn."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from sklearn.linear_model import Ridge, RidgeCV
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import StandardScaler

import sheetfit
from sheetfit.cells.errors import NA, CellError
from sheetfit.formulas import evaluate
from tests.support.data import grid
from tests.support.tables import as_table, call, checks, coefs, reason, stats

RANDOM = np.random.default_rng(2)
STACK_LOSS = sm.datasets.stackloss.load_pandas().data
CHURN = pd.DataFrame(
    {
        "Tenure": RANDOM.uniform(1, 60, 400),
        "Plan": RANDOM.choice(["Basic", "Plus", "Pro"], 400),
        "Team": RANDOM.integers(0, 25, 400),
        "Count": RANDOM.integers(1, 5, 400),
    }
)
CHURN["Left"] = 1 * (RANDOM.logistic(size=400) < 1.5 - CHURN.Tenure / 12 + (CHURN.Plan == "Pro"))
PLAIN = CHURN[["Left", "Plan", "Tenure"]]
LOGIT = smf.logit("Left ~ Plan + Tenure", CHURN).fit(disp=0, tol=1e-12)
WIDE = pd.DataFrame(RANDOM.normal(size=(30, 8)) + RANDOM.normal(size=(30, 1))).add_prefix("c")
WIDE["y"] = WIDE.sum(axis=1) + RANDOM.normal(0, 4, 30)


def test_the_robust_fit_of_brownlee_s_stack_loss_is_lmrob_s():
    """The figures are from lmrob(stack.loss ~ ., stackloss), in R's robustbase 0.99-7."""
    table, figures = (own(STACK_LOSS, "STACKLOSS", "method=robust") for own in (coefs, stats))
    assert_allclose(table.Estimate, [-41.5246165, 0.93884534, 0.57955323, -0.11292183], 1e-5)
    assert_allclose(table["Std error"], [5.2977975, 0.11742919, 0.2629635, 0.06988986], 1e-5)
    found = figures[["Standard error", "R2", "Adjusted R2"]].astype(float)
    assert_allclose(found, [1.91235465, 0.95927855, 0.95209241], 1e-5)


@pytest.mark.parametrize("rows", [60, 6000])
def test_a_third_of_the_rows_cannot_upset_the_robust_fit(rows):
    x = RANDOM.normal(size=rows)
    y = 2 * x + RANDOM.normal(0, 0.1, rows)
    x[: rows // 3], y[: rows // 3] = 9 + x[: rows // 3], -1e6
    frame = pd.DataFrame({"y": y, "x": x})
    assert coefs(frame, "y", "method=robust").Estimate.x == pytest.approx(2, abs=0.06)
    assert (
        f"{rows // 3:,} outliers" in checks(frame, "y", "method=robust").Advice["Influential rows"]
    )


def test_rows_on_one_line_give_that_line_and_no_errors():
    frame = pd.DataFrame({"y": [*(3.0 + 2 * np.arange(11)), 500], "x": np.arange(12)})
    (_, _, (_, slope, error, *_)) = call("LR_COEFS", frame, "y", "method=robust")
    assert (slope, "Over half of the rows" in error.reason) == (pytest.approx(2), True)


@pytest.mark.parametrize("spelling", [{}, {0: False, 1: True}, {0: "no", 1: " YES"}])
def test_the_logistic_fit_is_statsmodels(spelling):
    frame = PLAIN.assign(Left=PLAIN.Left.map(lambda left: spelling.get(left, left)))
    expected = np.c_[LOGIT.params, LOGIT.bse, LOGIT.tvalues, LOGIT.pvalues, LOGIT.conf_int()]
    assert_allclose(coefs(frame, "Left", "method=logistic").iloc[:, :6], expected, 1e-7)
    model = sheetfit.fit("Left", ["Plan", "Tenure"], data=frame, method="logistic")
    assert_allclose(model.predict(frame), LOGIT.predict())


def test_the_logistic_statistics_intervals_and_residuals():
    names = ["AIC", "BIC", "Log likelihood", "Pseudo R2", "p of the model", "AUC"]
    auc = roc_auc_score(PLAIN.Left, LOGIT.predict())
    expected = [LOGIT.aic, LOGIT.bic, LOGIT.llf, LOGIT.prsquared, LOGIT.llr_pvalue, auc]
    assert_allclose(stats(PLAIN, "Left", "method=logistic")[names].astype(float), expected, 1e-6)
    glm = smf.glm("Left ~ Plan + Tenure", PLAIN, family=sm.families.Binomial()).fit(tol=1e-13)
    bounds = glm.get_prediction().summary_frame().drop(columns="mean_se")
    assert_allclose(call("LR_INTERVAL", PLAIN, "Left", "method=logistic", None)[1:], bounds, 1e-6)
    own = glm.get_influence()
    theirs = [glm.mu, glm.resid_response, own.resid_studentized, own.hat_matrix_diag]
    found = call("LR_RESIDUALS", PLAIN, "Left", "method=logistic")[1:]
    assert_allclose(found, np.column_stack([*theirs, own.cooks_distance[0]]), 1e-5)


def test_a_logistic_fit_with_weights_products_and_clusters():
    formula, binomial = "Left ~ Plan * np.log(Tenure)", sm.families.Binomial()
    options = "method=logistic, log=Tenure, interact=Plan*Tenure"
    frame = CHURN[["Left", "Plan", "Tenure", "Team", "Count"]]
    weighted = smf.glm(formula, frame, family=binomial, freq_weights=frame.Count).fit(tol=1e-13)
    clustered = smf.logit(formula, frame).fit(
        disp=0, cov_type="cluster", cov_kwds={"groups": frame.Team}
    )
    for extra, theirs in (
        ("omit=Team, weights=Count", weighted),
        ("omit=Count, cluster=Team", clustered),
    ):
        table = coefs(frame, "Left", f"{options}, {extra}")
        assert_allclose(table[["Estimate", "Std error"]], np.c_[theirs.params, theirs.bse], 1e-6)


@pytest.mark.parametrize(
    ("extra", "words"),
    [
        ({"Refund": PLAIN.Left * 10 + RANDOM.random(400)}, '"Refund" separates'),
        ({"Called": PLAIN.Left * (np.arange(400) % 2)}, '"Called" separates'),
        (
            {"Plan": PLAIN.Plan.mask((PLAIN.Left == 0) & (PLAIN.Tenure > 55), "Apex")},
            '"Apex" under',
        ),
        ({"a": PLAIN.Left + (a := RANDOM.normal(0, 9, 400)), "b": a}, '"a" and "b" separate'),
    ],
)
def test_separation_is_refused_by_column(extra, words):
    assert words in reason(PLAIN.assign(**extra), "Left", "method=logistic")


def test_a_far_row_is_not_taken_for_separation():
    frame = PLAIN.assign(Tenure=PLAIN.Tenure.mask(PLAIN.index == PLAIN.Left.argmin(), 1e5))
    rest = smf.logit("Left ~ Plan + Tenure", frame[frame.Tenure < 1e5]).fit(disp=0)
    assert_allclose(coefs(frame, "Left", "method=logistic").Estimate, rest.params, 1e-6)


def test_least_squares_on_a_yes_or_no_names_the_cause():
    found = checks(PLAIN, "Left")
    assert "add method=logistic" in found.Advice.Linearity
    assert (found.Verdict == "Problem").tolist() == [True] + [False] * 6


def test_a_stray_word_among_answers_is_refused():
    frame = PLAIN.assign(Left=["Maybe", *PLAIN.Left[1:].map({0: "No", 1: "Yes"})])
    assert "can't be read as Yes or No" in reason(frame, "Left", "method=logistic")


@pytest.mark.parametrize("rows", [30, 7])
def test_ridge_is_scikit_learn_s_on_standardised_columns(rows):
    frame, scaler = WIDE[:rows], StandardScaler()
    scaled = scaler.fit_transform(frame.drop(columns="y"))
    theirs = Ridge(alpha=2.5).fit(scaled, frame.y)
    assert_allclose(
        call("LR_SLOPE", frame, "y", "method=ridge, penalty=2.5")[0], theirs.coef_ / scaler.scale_
    )
    predictions = call("LR_PREDICT", frame, "y", "method=ridge, penalty=2.5", None)[1:]
    assert_allclose(np.ravel(predictions), theirs.predict(scaled))


def test_ridge_chooses_the_penalty_with_the_least_leave_one_out_error():
    scaled = StandardScaler().fit_transform(WIDE.drop(columns="y"))
    theirs = RidgeCV(np.logspace(-1, 3, 4001)).fit(scaled, WIDE.y)
    found = stats(WIDE, "y", "method=ridge")[["Penalty", "Leave-one-out RMSE", "R2"]].astype(float)
    assert_allclose(
        found, [theirs.alpha_, (-theirs.best_score_) ** 0.5, theirs.score(scaled, WIDE.y)], 2e-3
    )


def test_weighted_ridge():
    weights = RANDOM.uniform(1, 3, 30)
    weights /= weights.mean()
    scaler = StandardScaler().fit(x := WIDE.drop(columns="y"), sample_weight=weights)
    theirs = Ridge(alpha=4).fit(scaler.transform(x), WIDE.y, weights)
    (found,) = evaluate(
        "LR_SLOPE",
        grid(WIDE.y),
        grid(x),
        "method=ridge, penalty=4",
        grid(pd.Series(7 * weights, name="w")),
    )
    assert_allclose(found, theirs.coef_ / scaler.scale_)


@pytest.mark.parametrize(
    ("method", "lacking"),
    [
        ("robust", {"AIC", "BIC", "Leave-one-out RMSE"}),
        ("ridge", {"Adjusted R2", "Standard error", "F", "p of F", "AIC", "BIC"}),
        ("logistic", {"R2", "Adjusted R2", "Standard error", "F", "p of F", "Leave-one-out RMSE"}),
    ],
)
def test_no_function_passes_off_a_least_squares_figure(method, lacking):
    frame, y = (PLAIN, "Left") if method == "logistic" else (WIDE, "y")
    options = f"method={method}"
    own, plain = dict(call("LR_STATS", frame, y, options)), stats(frame, y)
    assert {name for name, value in own.items() if value == CellError(NA)} == lacking
    assert all(options in own[name].reason for name in lacking)
    assert all(
        own[name] != pytest.approx(plain[name])
        for name in set(plain.index[2:]) - lacking - {"p of F"}
    )
    for name in ("LR_SUMMARY", "LR_COMPARE", "LR_STEPS", "LR_DESCENT"):
        assert call(name, frame, y, options) == CellError(NA)
    assert as_table(call("LR_DRIVERS", frame, y, options))["Share of R2"].isna().all()


@pytest.mark.parametrize("method", ["robust", "logistic", "ridge"])
def test_many_fits_are_those_of_each_group(method):
    frame = (
        PLAIN if method == "logistic" else PLAIN.assign(Left=PLAIN.Left + RANDOM.normal(size=400))
    )
    cells = (grid(frame[name]) for name in ("Left", "Tenure", "Plan"))
    table = as_table(evaluate("LR_BY", *cells, f"method={method}"))
    own = coefs(frame[frame.Plan == "Pro"].drop(columns="Plan"), "Left", f"method={method}")
    assert_allclose(table.loc["Pro"][1:5], own[["Estimate", "Std error"]].T.to_numpy().ravel())


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("method=logistic", "both 0 and 1"),
        ("method=ridge, errors=hc3", "can't be combined with errors"),
        ("method=robust, errors=hc3", "can't be combined with errors"),
        ("penalty=3", "add method=ridge"),
    ],
)
def test_refusals(options, words):
    assert words in reason(WIDE, "y", options)


def test_barely_over_half_of_the_rows_at_zero_gives_no_wild_errors():
    frame = pd.DataFrame({"x": RANDOM.uniform(1, 9, 200)})
    frame["y"] = np.where(np.arange(200) < 101, 0, 5 * frame.x + RANDOM.normal(size=200))
    table = coefs(frame, "y", "method=robust")
    assert (table.Estimate.x, table["Std error"].isna().all()) == (pytest.approx(0, abs=1e-9), True)


def test_a_logistic_weight_is_that_many_rows():
    frame = CHURN[["Left", "Tenure", "Count"]]
    repeated = frame.loc[frame.index.repeat(frame.Count)].drop(columns="Count")
    names = ["RMSE", "MAE", "BIC", "AUC"]
    weighted = stats(frame, "Left", "method=logistic, weights=Count")[names]
    assert weighted.tolist() == pytest.approx(
        stats(repeated, "Left", "method=logistic")[names].tolist()
    )
    assert "can't be combined" in reason(
        frame, "Left", "method=logistic, weights=Count, errors=hc1"
    )


def test_a_logistic_window_may_lack_a_category():
    cells = grid(PLAIN.Left[:60]), grid(PLAIN[["Tenure", "Plan"]][:60])
    assert len(evaluate("LR_ROLLING", *cells, 8, "method=logistic")) == 61


def test_advice_names_what_its_option_must_replace():
    frame = pd.DataFrame({"x": np.linspace(0, 9, 80)})
    frame["y"] = frame.x**2 + RANDOM.normal(size=80)
    assert checks(frame, "y", "select=auto").Advice.Linearity.endswith(
        "degree=2 in place of select."
    )
    assert "Did you mean method=logistic?" in reason(frame, "y", "method=logit")
