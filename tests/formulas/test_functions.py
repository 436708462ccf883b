import math

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from sheetfit.formulas import CATALOG, CellError, evaluate
from tests.support.data import (
    ADJUSTED_R2,
    INTERCEPT,
    PRICE,
    PRICE_AT_1300,
    SLOPE,
    SQFT,
    column,
    digits14,
)

Y, X = column(*PRICE), column(*SQFT)
# Exactly 10 + 2 TV - 3 Radio.
SALES = column("Sales", 9.0, 14.0, 4.0, 14.0, 5.0)
MEDIA = [["TV", "Radio"], [1.0, 1.0], [2.0, 0.0], [3.0, 4.0], [5.0, 2.0], [8.0, 7.0]]


@pytest.mark.parametrize(
    ("name", "extra", "expected"),
    [
        ("LR_SLOPE", [], SLOPE),
        ("LR_INTERCEPT", [], INTERCEPT),
        ("LR_R2", [], 75 / 76),
        ("LR_ADJR2", [], ADJUSTED_R2),
        ("LR_PREDICT", [1300.0], PRICE_AT_1300),
    ],
)
def test_house_table(name, extra, expected):
    result = evaluate(name, Y, X, *extra)
    assert type(result) is float
    assert result == digits14(expected)


def test_several_slopes_come_as_a_row_or_by_name():
    assert evaluate("LR_SLOPE", SALES, MEDIA) == [[2, -3]]
    assert evaluate("LR_SLOPE", SALES, MEDIA, "term=radio") == -3
    assert '"Radio"' in evaluate("LR_SLOPE", SALES, MEDIA, "term=Radios").reason


def test_a_redundant_column_has_an_error_in_its_own_place():
    ((tv, twin, radio),) = evaluate("LR_SLOPE", SALES, [[a, a, b] for a, b in MEDIA])
    assert (tv, twin, radio) == (2, CellError("#N/A"), -3)


def test_through_zero():
    slope = np.dot(SQFT, PRICE) / np.dot(SQFT, SQFT)
    assert evaluate("LR_SLOPE", Y, X, "intercept=false") == digits14(slope)
    assert evaluate("LR_INTERCEPT", Y, X, "intercept=false") == 0


@pytest.mark.parametrize(("kind", "prefix"), [("prediction", "obs"), ("mean", "mean")])
def test_intervals_agree_with_statsmodels(kind, prefix):
    oracle = sm.OLS(PRICE, sm.add_constant(SQFT)).fit().get_prediction([[1, 1300], [1, 4000]])
    expected = oracle.summary_frame(0.1)[["mean", f"{prefix}_ci_lower", f"{prefix}_ci_upper"]]
    result = evaluate("LR_INTERVAL", Y, X, column(1300.0, 4000.0), f"level=90%, interval={kind}")
    assert_allclose(result, expected, rtol=1e-11)


def test_weights_agree_with_statsmodels_and_zero_leaves_a_row_out():
    weights = [1.0, 2.0, 3.0, 4.0, 5.0]
    oracle = sm.WLS(PRICE, sm.add_constant(SQFT), weights).fit()
    result = evaluate("LR_ADJR2", [*Y, [7.0]], [*X, [9.0]], None, column(*weights, 0.0))
    assert result == pytest.approx(oracle.rsquared_adj, rel=1e-12)


def test_equation_reads_plainly():
    assert evaluate("LR_EQUATION", SALES, MEDIA) == "Sales = 10 + 2 * TV - 3 * Radio"
    assert evaluate("LR_EQUATION", [2, 4, 6], [1, 2, 3], "intercept=false") == "y = 2 * X1"
    assert evaluate("LR_EQUATION", [0.1, 0.2, 0.3], [1, 2, 3]) == "y = 0 + 0.1 * X1"


@pytest.mark.parametrize("offset", [0, 46_000, 1.8e9])
def test_equation_reproduces_the_predictions(offset):
    x = column(*(size / 100 + offset for size in SQFT))
    _, _, intercept, sign, slope, _, _ = evaluate("LR_EQUATION", Y, x).split()
    by_hand = float(intercept) + float(sign + slope) * np.array(x)
    assert_allclose(by_hand, evaluate("LR_PREDICT", Y, x), rtol=1e-7 if offset > 1e9 else 1e-9)


@pytest.mark.parametrize(
    ("name", "arguments", "code"),
    [
        ("LR_SLOPE", (Y, X[:4]), "#N/A"),
        ("LR_SLOPE", (Y, column(*[7.0] * 5)), "#DIV/0!"),
        ("LR_SLOPE", (1.0, 2.0), "#DIV/0!"),
        ("LR_SLOPE", (column(None, None), column(None, None)), "#DIV/0!"),
        ("LR_ADJR2", (Y[:2], X[:2]), "#DIV/0!"),
        ("LR_INTERVAL", (Y[:2], X[:2]), "#DIV/0!"),
        ("LR_R2", (column(*[7.0] * 5), X), "#DIV/0!"),
        ("LR_SLOPE", (Y, X, None, column(1.0, 1.0, -1.0, 1.0, 1.0)), "#NUM!"),
        ("LR_SLOPE", (Y, X, None, column(1.0, 1.0)), "#N/A"),
        ("LR_PREDICT", (Y, X, 1e308), "#NUM!"),
        ("LR_SLOPE", (MEDIA, SALES), "#VALUE!"),
        ("LR_SLOPE", (Y,), "#VALUE!"),
        ("LR_SLOPE", (Y, X, None, None, None), "#VALUE!"),
        ("LR_SLOPE", (Y, [[1.0], [2.0, 3.0]]), "#VALUE!"),
        ("LR_SLOPES", (Y, X), "#NAME?"),
    ],
)
def test_refusals_carry_a_reason(name, arguments, code):
    result = evaluate(name, *arguments)
    assert result == CellError(code)
    assert result.reason.endswith(".")


CELLS = st.one_of(
    st.integers(-3, 3).map(float),
    st.floats(),
    st.sampled_from([None, "", "n/a", "Sales", "1,2", True, CellError("#N/A"), CellError("#REF!")]),
)
OPTIONS = st.sampled_from(
    [
        None,
        "header=true",
        "header=false",
        "blanks=zero",
        "intercept=false",
        "degree=2",
        "log=both",
        "errors=hc3",
        "errors=newey-west",
        "method=gd, steps=200",
        "categories=X1",
        "omit=X2",
    ]
)


@settings(max_examples=600)
@given(st.data(), st.sampled_from(sorted(CATALOG)), st.integers(1, 14))
def test_any_cells_give_a_value_or_a_reason(data, name, height):
    numbers = st.floats(allow_nan=False, allow_infinity=False)
    cells = data.draw(st.sampled_from([CELLS, numbers, st.integers(0, 9).map(float) | st.none()]))

    required, is_fit = CATALOG[name].required, "known_x" in CATALOG[name].arguments

    def argument(name):
        if name == "options":
            return data.draw(OPTIONS) if is_fit else None
        if name not in required and data.draw(st.booleans()):
            return None
        if name in ("budget", "start", "end"):
            return data.draw(cells)
        if name == "window" or (name == "periods" and "known_y" in required):
            return data.draw(cells | st.integers(1, 6).map(float))
        width = (
            data.draw(st.integers(1, 2)) if name.endswith(("_x", "_ys", "spend", "limits")) else 1
        )
        return [[data.draw(cells) for _ in range(width)] for _ in range(height)]

    result = evaluate(name, *map(argument, CATALOG[name].arguments))
    for cell in np.array(result, dtype=object).flat:
        assert (
            cell.reason if isinstance(cell, CellError) else type(cell) is str or math.isfinite(cell)
        )


@pytest.mark.parametrize("infinity", [float("inf"), float("-inf")])
def test_an_infinite_number_of_either_sign_is_named(infinity):
    result = evaluate("LR_SLOPE", [[2.0], [3.0], [5.0]], [[4.0], [infinity], [7.0]])
    assert f"row 2, column 1 of known_x holds {infinity}, which is not a finite" in result.reason
