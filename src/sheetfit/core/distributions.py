"""Tail areas. scipy loads on first use, as it takes longer to import than most fits take."""

import numpy as np

from sheetfit.core.arrays import Floats


def critical_t(level: float, degrees_of_freedom: float) -> float:
    from scipy.special import stdtrit

    return -float(stdtrit(degrees_of_freedom, (1 - level) / 2))


def two_sided_p(t: Floats, degrees_of_freedom: float) -> Floats:
    from scipy.special import stdtr

    return 2 * stdtr(degrees_of_freedom, -np.abs(t))


def f_tail(f: float, numerator_freedom: float, denominator_freedom: float) -> float:
    from scipy.special import fdtrc

    return float(fdtrc(numerator_freedom, denominator_freedom, f))


def chi_squared_tail(statistic: float, degrees_of_freedom: int) -> float:
    from scipy.special import chdtrc

    return float(chdtrc(degrees_of_freedom, statistic))


def beta_below(value: float, alpha: float, beta: float) -> float:
    from scipy.special import betainc

    return float(betainc(alpha, beta, value))


def log_normal_below(z: Floats) -> Floats:
    from scipy.special import log_ndtr

    return log_ndtr(z)


def normal_quantiles(count: int) -> Floats:
    """Where `count` sorted normal values are expected to fall, by Blom's rule."""
    from scipy.special import ndtri

    return ndtri((np.arange(count) + 0.625) / (count + 0.25))
