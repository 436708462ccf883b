"""Student's t. scipy loads on first use, as it takes longer to import than most fits take."""

import numpy as np

from sheetfit.core.arrays import Floats


def critical_t(level: float, degrees_of_freedom: int) -> float:
    from scipy.special import stdtrit

    return -float(stdtrit(degrees_of_freedom, (1 - level) / 2))


def two_sided_p(t: Floats, degrees_of_freedom: int) -> Floats:
    from scipy.special import stdtr

    return 2 * stdtr(degrees_of_freedom, -np.abs(t))
