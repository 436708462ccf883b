"""The errors about an ad-spend model: AR(1), apart from odd rows that are far off."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sheetfit.core.arrays import Floats, Indexes, Mask
from sheetfit.core.time.autocorrelation import prais_winsten

# In robust standard deviations. One residual past the first shows that the errors aren't normal,
# and then every one past the second is odd.
_NOT_NORMAL, _ODD = 4.0, 3.0
_FEWEST_ROWS = 20
# Three quarters of a normal distribution lie within this many standard deviations.
_UPPER_QUARTILE = 1.1503


@dataclass(frozen=True, eq=False)
class Noise:
    rows: Indexes
    autocorrelation: float
    # The standard deviation of a row that isn't odd.
    scale: float
    # That over each row's own standard deviation, which is 1 unless the row is odd.
    root_weights: Floats

    @cached_property
    def is_usual(self) -> Mask:
        is_usual: Mask = self.root_weights == 1
        return is_usual

    def whitened(self, values: Floats) -> Floats:
        """The rows, transformed so that their errors are independent and of one size.

        An odd row says nothing of its neighbours' errors, so the AR(1) chain steps over it.
        """
        usual = self.is_usual
        if usual.all():
            return prais_winsten(values, self.rows, self.autocorrelation)
        whitened = (values.T * self.root_weights).T
        whitened[usual] = prais_winsten(values[usual], self.rows[usual], self.autocorrelation)
        return whitened


def root_weights_for(residuals: Floats) -> Floats:
    """An odd row is weighted by its inverse square, as in the tails of Student's t."""
    distances = abs(residuals - np.median(residuals))
    scale = np.quantile(distances, 0.75) / _UPPER_QUARTILE
    if len(residuals) < _FEWEST_ROWS or not 0 < _NOT_NORMAL * scale < distances.max():
        return np.ones(len(residuals))
    weights: Floats = scale / np.where(distances > _ODD * scale, distances, scale)
    return weights


def deviation_of_sum(periods: Indexes, autocorrelation: float) -> float:
    """That of the sum of a unit AR(1) series in all periods but the first, where it is known."""
    shares, reach, variance = autocorrelation ** np.diff(periods), 0.0, 0.0
    for share in reversed(shares.tolist()):
        # A period's shock is felt in itself, and in part in all that follow.
        variance += (1 + reach) ** 2 * (1 - share**2)
        reach = share * (1 + reach)
    return float(np.sqrt(variance))
