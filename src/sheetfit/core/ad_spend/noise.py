"""The errors about an ad-spend model: AR(1), with less weight on rows that are far off."""

from dataclasses import dataclass

import numpy as np

from sheetfit.core.arrays import Floats, Indexes
from sheetfit.core.time.autocorrelation import prais_winsten

# A residual of this many robust standard deviations shows that the errors aren't normal.
ODD = 4.0
_STUDENT_FREEDOM = 4
_FEWEST_ROWS = 20
# Three quarters of a normal distribution lie within this many standard deviations.
_UPPER_QUARTILE = 1.1503


@dataclass(frozen=True, eq=False)
class Noise:
    rows: Indexes
    autocorrelation: float
    # The standard deviation of a row at full weight.
    scale: float
    # The square root of each row's weight.
    root_weights: Floats

    def whitened(self, values: Floats) -> Floats:
        """The rows, transformed so that their errors are independent and of one size."""
        return prais_winsten(self.weighted(values), self.rows, self.autocorrelation)

    def weighted(self, values: Floats) -> Floats:
        return (values.T * self.root_weights).T


def robust_deviations(residuals: Floats) -> Floats:
    """Each residual's distance from their median, in robust standard deviations."""
    distances = abs(residuals - np.median(residuals))
    scale = np.quantile(distances, 0.75) / _UPPER_QUARTILE
    return distances / scale if scale > 0 and len(residuals) >= _FEWEST_ROWS else 0 * distances


def student_root_weights(residuals: Floats) -> Floats:
    """Student-t weights of at most 1 if any residual is odd, and otherwise equal weights."""
    deviations = robust_deviations(residuals)
    if deviations.max() <= ODD:
        return np.ones(len(residuals))
    weights: Floats = np.minimum((_STUDENT_FREEDOM + 1) / (_STUDENT_FREEDOM + deviations**2), 1)
    return np.sqrt(weights)
