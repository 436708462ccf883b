"""Tail areas. Those of t, F and chi-squared all come from the incomplete beta function.

An argument that has no answer, such as no degrees of freedom, gives NaN.
"""

import math
from functools import lru_cache
from itertools import count
from statistics import NormalDist
from typing import Any

import numpy as np

from sheetfit.core.arrays import Floats, Indexes

# So many degrees of freedom that no float can tell them from infinitely many.
_ENDLESS = 1e30
# Up to this many values are quicker one at a time than as an array.
_FEW = 16
_LOG_ROOT_TWO_PI = math.log(2 * math.pi) / 2


@lru_cache(maxsize=256)
def critical_t(level: float, degrees_of_freedom: float) -> float:
    """By Newton's method on log p against log t, which is concave, from the normal's quantile."""
    if not (0 < 1 - level < 1 and degrees_of_freedom > 0):
        return math.nan
    freedom = min(float(degrees_of_freedom), _ENDLESS)
    t, step = -NormalDist().inv_cdf((1 - level) / 2), math.inf
    while abs(step) > 1e-9:
        p = f_tail(t * t, 1, freedom)
        slope = 2 * _beta_kernel(*_shares(freedom, t * t), freedom / 2, 0.5) / p
        step = math.log(p / (1 - level)) / slope
        t *= math.exp(step)
    return t


@np.errstate(all="ignore")
def two_sided_p(t: Floats, degrees_of_freedom: float) -> Floats:
    """The square of t follows F, with one degree of freedom in the numerator."""
    squares = np.square(t, dtype=float)
    if squares.size <= _FEW or not degrees_of_freedom > 0:
        tails = [f_tail(square, 1, degrees_of_freedom) for square in squares.flat]
        return np.reshape(tails, squares.shape)
    freedom = min(degrees_of_freedom, _ENDLESS)
    x, y = _shares(freedom, squares)
    a, b = freedom / 2, 0.5
    p = np.where(x == 0, 0.0, np.nan)
    is_far, is_near = x * (b + 1) < y * (a + 1), x * (b + 1) >= y * (a + 1)
    p[is_far] = _beta_fraction(x[is_far], y[is_far], a, b)
    p[is_near] = 1 - _beta_fraction(y[is_near], x[is_near], b, a)
    return p


def f_tail(f: float, numerator_freedom: float, denominator_freedom: float) -> float:
    if not (f >= 0 and numerator_freedom > 0 and denominator_freedom > 0):
        return math.nan
    above, below = float(numerator_freedom), min(float(denominator_freedom), _ENDLESS)
    return _incomplete_beta(*_shares(below, above * float(f)), below / 2, above / 2)


def chi_squared_tail(statistic: float, degrees_of_freedom: int) -> float:
    """Over its degrees of freedom, chi-squared follows F with endless ones in the denominator."""
    return f_tail(statistic / max(degrees_of_freedom, 1), degrees_of_freedom, _ENDLESS)


def beta_below(value: float, alpha: float, beta: float) -> float:
    if not (0 <= value <= 1 and alpha > 0 and beta > 0):
        return math.nan
    return _incomplete_beta(float(value), 1 - float(value), float(alpha), float(beta))


@np.errstate(all="ignore")
def log_normal_below(z: Floats) -> Floats:
    scaled = (np.abs(z) / math.sqrt(2)).ravel().tolist()
    tails = np.fromiter(map(math.erfc, scaled), float).reshape(z.shape) / 2
    logs: Floats = np.where(z > 0, np.log1p(-tails), np.log(tails))
    # Where the tail nears the smallest float, its asymptotic series takes over.
    far = z[z < -35]
    series = np.polyval([105, -15, 3, -1, 0], far**-2)
    logs[z < -35] = np.log1p(series) - far**2 / 2 - np.log(-far) - _LOG_ROOT_TWO_PI
    return logs


def normal_quantiles(ranks: Indexes, count: int) -> Floats:
    """Where those of `count` sorted normal values, from 0, are expected to fall, by Blom's rule."""
    shares = (ranks + 0.625) / (count + 0.25)
    return np.fromiter(map(NormalDist().inv_cdf, shares.tolist()), float)


def _shares[T: (float, Floats)](first: float, second: T) -> tuple[T, T]:
    """Each one's share of their sum. Taking one share from 1 would lose the other's digits."""
    return first / (first + second), second / (first + second)


def _incomplete_beta(x: float, y: float, a: float, b: float) -> float:
    """The share of a beta distribution that lies below x, where y = 1 − x."""
    if x == 0 or y == 0:
        return float(y == 0)
    # The fraction is quick only in the lower tail, so the upper one is found by symmetry.
    if x * (b + 1) < y * (a + 1):
        return float(_beta_fraction(x, y, a, b))
    return 1 - float(_beta_fraction(y, x, b, a))


def _beta_fraction[T: (float, Floats)](x: T, y: T, a: float, b: float) -> T:
    """The incomplete beta function as DiDonato and Morris's continued fraction (1992).

    Lentz's method evaluates it from the top down, until a further term changes nothing.
    """
    gap, square = a * y - b * x + 1, x * x
    fraction = a / (a + 1) * gap
    upper, lower = fraction, 0 * x
    for m in count(1):
        before, after = a + 2 * m - 1, a + 2 * m + 1
        numerator = (a + m - 1) * (a + b + m - 1) * m * (b - m) / before**2 * square
        denominator = m + m * (b - m) / before * x + (a + m) / after * (gap + m * (1 + y))
        upper, lower = denominator + numerator / upper, 1 / (denominator + numerator * lower)
        change = upper * lower
        fraction = fraction * change
        if not np.count_nonzero(abs(change - 1) > 1e-15):
            break
    return _beta_kernel(x, y, a, b) / fraction


@np.errstate(all="ignore")
def _beta_kernel[T: (float, Floats)](x: T, y: T, a: float, b: float) -> T:
    """x^a y^b / B(a, b), by Stirling's formula. Logs of large gammas would cancel."""
    total, excess = a + b, b * x - a * y
    powers = a * _log(x * total / a, excess / a) + b * _log(y * total / b, -excess / b)
    errors = _stirling_error(total) - _stirling_error(a) - _stirling_error(b)
    kernel: T = np.exp(powers + errors - _LOG_ROOT_TWO_PI) * math.sqrt(a * b / total)
    return kernel


def _log[T: (float, Floats)](ratio: T, ratio_less_one: T) -> Any:
    """The log of a ratio, from whichever form of it has more correct digits."""
    return np.where(ratio < 0.5, np.log(ratio), np.log1p(ratio_less_one))


def _stirling_error(z: float) -> float:
    """How far the log of the gamma function is above Stirling's formula for it."""
    if z < 30:
        return math.lgamma(z) - (z - 0.5) * math.log(z) + z - _LOG_ROOT_TWO_PI
    return (1 / 12 - (1 / 360 - (1 / 1260 - 1 / (1680 * z**2)) / z**2) / z**2) / z
