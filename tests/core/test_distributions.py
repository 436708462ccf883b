"""Tail areas, against scipy."""

import math

import numpy as np
import pytest
from scipy import special

from sheetfit.core import distributions

FREEDOMS = [1, 1.5, 2, 3, 7.3, 10, 59, 60, 61, 200, 1_000, 12_345, 100_000, 1_000_000]
SIZES = np.concatenate([[0], np.geomspace(1e-6, 1e6, 120), np.linspace(1, 37, 145)])
TAILS = np.concatenate([np.geomspace(1e-100, 0.01, 15), np.linspace(0.02, 0.98, 25)])


def agreeing(expected):
    return pytest.approx(expected, rel=1e-10, abs=1e-290, nan_ok=True)


@pytest.mark.parametrize("freedom", [*FREEDOMS, math.inf])
def test_t_tails_in_arrays_and_one_at_a_time(freedom):
    t = np.concatenate([SIZES, -SIZES, [np.inf, -np.inf, np.nan]])
    expected = agreeing(2 * special.stdtr(freedom, -abs(t)))
    assert distributions.two_sided_p(t, freedom) == expected
    assert np.array([distributions.two_sided_p(each, freedom) for each in t]) == expected


@pytest.mark.parametrize("shape", [(), (0,), (2, 3), (20, 3)])
def test_t_tails_keep_the_shape_of_their_argument(shape):
    assert distributions.two_sided_p(np.ones(shape), 1) == agreeing(np.full(shape, 0.5))


@pytest.mark.parametrize("freedom", [0.3, *FREEDOMS, math.inf])
def test_critical_t(freedom):
    levels = np.array([0.001, 0.1, 0.5, 0.8, 0.9, 0.95, 0.99, 0.999, 1 - 1e-6, 1 - 1e-12])
    found = [distributions.critical_t(level, freedom) for level in levels]
    assert found == agreeing(-special.stdtrit(freedom, (1 - levels) / 2))


@pytest.mark.parametrize("numerator", [1, 2, 5, 30, 999, 100_000])
@pytest.mark.parametrize("denominator", FREEDOMS)
def test_f_tails(numerator, denominator):
    values = np.concatenate([SIZES[::4], np.linspace(0.98, 1.05, 15), [np.inf]])
    found = [distributions.f_tail(f, numerator, denominator) for f in values]
    assert found == agreeing(special.fdtrc(numerator, denominator, values))


@pytest.mark.parametrize("freedom", [1, 2, 3, 10, 61, 1_000, 1_000_000])
def test_chi_squared_tails(freedom):
    values = [0, *special.chdtri(freedom, TAILS), np.inf]
    found = [distributions.chi_squared_tail(value, freedom) for value in values]
    assert found == agreeing(special.chdtrc(freedom, values))


@pytest.mark.parametrize("alpha", [0.4, 3, 40.5, 5_000, 500_000])
@pytest.mark.parametrize("beta", [0.4, 3, 40.5, 5_000, 500_000])
def test_beta_tails(alpha, beta):
    values = [0, *special.betaincinv(alpha, beta, TAILS), 1]
    found = [distributions.beta_below(value, alpha, beta) for value in values]
    assert found == agreeing(special.betainc(alpha, beta, values))


def test_logs_of_normal_tails():
    z = np.concatenate([SIZES, -SIZES, [np.inf, -np.inf, np.nan]])
    assert distributions.log_normal_below(z) == agreeing(special.log_ndtr(z))


@pytest.mark.parametrize("count", [1, 2, 25, 10_000])
def test_normal_quantiles(count):
    shares = (np.arange(1, count + 1) - 3 / 8) / (count + 1 / 4)
    assert distributions.normal_quantiles(np.arange(count), count) == agreeing(
        special.ndtri(shares)
    )


@pytest.mark.parametrize("freedom", [0, -1, math.nan])
def test_without_degrees_of_freedom_there_is_no_answer(freedom):
    found = [
        distributions.critical_t(0.95, freedom),
        *distributions.two_sided_p(np.ones(40), freedom),
        distributions.f_tail(2.0, freedom, 5),
        distributions.f_tail(2.0, 5, freedom),
        distributions.chi_squared_tail(2.0, freedom),
        distributions.beta_below(0.5, freedom, 1),
    ]
    assert np.isnan(found).all()
