import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from sheetfit import fit
from tests.support.data import public_columns, public_file
from tests.support.exact import exact_coefficients

# Filip's powers lose half their digits in float64, before any solver sees them.
NIST_SETS = ["Norris", "Pontius", "NoInt1", "NoInt2", "Longley"] + [
    f"Wampler{n}" for n in range(1, 6)
]


@pytest.mark.parametrize("name", NIST_SETS)
def test_13_digits_of_nist(name):
    certified = json.loads(public_file("nist/certified.json").read_text())[name]
    columns = public_columns(f"nist/{name}.csv")
    y, x = columns.pop("y"), np.column_stack(list(columns.values()))
    if certified["degree"] > 1:
        x = x ** np.arange(1, certified["degree"] + 1)
    model = fit(y, x, intercept=certified["intercept"])
    assert_allclose(model.coefficients, np.array(certified["estimates"], float), rtol=1e-13)
    assert_allclose(
        model.standard_errors, np.array(certified["standard_errors"], float), rtol=1e-13
    )
    assert_allclose(model.r2, float(certified["r_squared"]), rtol=1e-13)


@settings(max_examples=60)
@given(
    seed=st.integers(0, 10**6),
    offset=st.sampled_from([0, 1e3, 1e7]),
    likeness=st.sampled_from([1, 1e-2, 1e-5]),
    noise=st.sampled_from([1, 1e-6]),
    unit=st.sampled_from([1e-120, 1, 1e120]),
    weighted=st.booleans(),
)
def test_matches_exact_arithmetic(seed, offset, likeness, noise, unit, weighted):
    random = np.random.default_rng(seed)
    x = offset + random.normal(size=(15, 1)) + likeness * random.normal(size=(15, 3))
    y = (5 + x @ [1.0, -2.0, 3.0] + noise * random.normal(size=15)) * unit
    weights = random.uniform(0.1, 10, 15) if weighted else None
    model = fit(y, x, weights=weights)
    exact = np.array(exact_coefficients(y, x.tolist(), weights))
    assert (abs(model.coefficients - exact) <= 1e-12 * (abs(exact) + model.standard_errors)).all()


def test_many_blocks_of_timestamps_match_exact_arithmetic():
    x = 1.8e9 + np.arange(9000.0)
    y = 0.1 * x + np.sin(np.arange(9000.0))
    assert_allclose(fit(y, x).coefficients, exact_coefficients(y, x[:, None].tolist()), rtol=1e-15)


def test_a_perfect_fit_has_exact_estimates_and_no_error():
    model = fit([3, 6, 21], [1, 2, 7])
    assert model.coefficients.tolist() == [0, 3]
    assert (model.standard_errors.tolist(), model.r2) == ([0, 0], 1)


def test_a_constant_y_has_no_slope_and_no_r2():
    model = fit([0.1] * 3, [1, 2, 4])
    assert model.coefficients.tolist() == [0.1, 0]
    assert np.isnan(model.r2)


def test_a_redundant_column_is_set_aside():
    random = np.random.default_rng(0)
    a, b, c, y = random.normal(50, 9, (4, 30)).round(2)
    model, without = fit(y, np.c_[a, b, a + b, c]), fit(y, np.c_[a, b, c])
    assert np.isnan(model.coefficients[3])
    assert_allclose(np.delete(model.coefficients, 3), without.coefficients, rtol=1e-11)
    assert_allclose(model.interval([1, 2, 3, 4]), without.interval([1, 2, 4]), rtol=1e-11)
    assert model.degrees_of_freedom == 26
