"""The Kalman filter of a structural time-series model, run for every candidate at once.

The state holds the level, a fixed slope, a damped trend, an AR(1) term and the coefficients of the
regressors: the seasons' Fourier terms, holidays and drivers. Each period adds the slope and the
damped trend to the level, and then y = level + AR(1) term + regressors + noise.

The covariances don't depend on y, so series with the same gaps share one run of the filter.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np

from sheetfit.core.arrays import Floats
from sheetfit.core.deadline import check_deadline

LEVEL, SLOPE, DAMPED_TREND, AUTOREGRESSION, FIRST_REGRESSOR = range(5)
# This is φ, by which the damped trend and the AR(1) term are multiplied each period.
FADE = 0.85
# The level and the slope have diffuse priors, and so take up this many values.
UNKNOWNS = 2
_RECENT_VALUES = 12


@dataclass(frozen=True, eq=False)
class Variances:
    """These are of the noise in y, of the first state, and of the state's shocks, by candidate."""

    noise: Floats
    at_start: Floats
    each_period: Floats


@dataclass(frozen=True, eq=False)
class State:
    """The filter's state after `periods` periods. The last axis runs over candidates."""

    periods: int
    count: int
    # The first axis runs over the columns of y that were filtered.
    coefficients: Floats
    covariance: Floats
    # By column, these are the sum, recent mean and last of innovation² / its variance.
    squares: Floats
    recent_squares: Floats
    latest_squares: Floats
    log_variances: Floats


def run_filter(
    scaled: Floats, regressors: Floats, variances: Variances, stops: Collection[int]
) -> Iterator[State]:
    """`scaled` has a row for each period and a column for each series, with NaN in a gap."""
    size, candidates = variances.at_start.shape
    covariance = np.zeros((size, size, candidates))
    diagonal = np.einsum("iic->ic", covariance)  # This is a writable view.
    diagonal[:] = variances.at_start
    coefficients, update = np.zeros((scaled.shape[1], size, candidates)), np.empty_like(covariance)
    squares, log_variances = np.zeros((scaled.shape[1], candidates)), np.zeros(candidates)
    loadings = np.column_stack([np.tile([1.0, 0, 0, 1], (len(regressors), 1)), regressors])
    count, recent, latest = 0, squares, squares

    for period, is_gap in enumerate(np.isnan(scaled[:, 0])):
        check_deadline()
        # The transition T is applied in place: T P T' to the covariance, and T a to the state.
        for rows in (covariance, covariance.swapaxes(0, 1), coefficients.swapaxes(0, 1)):
            rows[LEVEL] += rows[SLOPE] + rows[DAMPED_TREND]
            rows[DAMPED_TREND : AUTOREGRESSION + 1] *= FADE
        diagonal += variances.each_period
        if not is_gap:
            loading = loadings[period]
            covariance_with_y = (loading @ covariance.reshape(size, -1)).reshape(size, candidates)
            variance = loading @ covariance_with_y + variances.noise
            innovation = scaled[period, :, None] - loading @ coefficients
            gain = covariance_with_y / variance
            coefficients += innovation[:, None] * gain
            covariance -= np.multiply(gain[:, None], covariance_with_y, out=update)
            count += 1
            if count > UNKNOWNS:
                latest = innovation**2 / variance
                squares = squares + latest
                recent = recent + (latest - recent) / min(count - UNKNOWNS, _RECENT_VALUES)
                log_variances = log_variances + np.log(variance)
        if period + 1 in stops:
            copies = coefficients.copy(), covariance.copy()
            yield State(period + 1, count, *copies, squares, recent, latest, log_variances)


def loadings_ahead(regressors: Floats) -> Floats:
    """Give the weights by which each period to come follows from the present state."""
    steps = np.arange(1.0, len(regressors) + 1)
    damped_steps = (1 - FADE**steps) / (1 - FADE)
    return np.column_stack([np.ones_like(steps), steps, damped_steps, FADE**steps, regressors])


@dataclass(frozen=True, eq=False)
class ErrorModel:
    """A forecast's errors. They are linear in the variances, so candidates' can be averaged."""

    loadings: Floats
    covariance: Floats
    each_period: Floats
    noise: float

    def variances(self) -> Floats:
        steps, loadings = self.loadings[:, SLOPE], self.loadings
        from_state = np.einsum("pj,pj->p", loadings @ self.covariance, loadings)
        # Each shock still to come adds its variance times its squared effect on y.
        lasting = (self._responses() ** 2).cumsum(axis=0)
        effects = np.hstack([lasting, steps[:, None] * loadings[:, FIRST_REGRESSOR:] ** 2])
        variances: Floats = from_state + effects @ self.each_period + self.noise
        return variances

    def variance_of_sum(self, weights: Floats) -> float:
        """Give the variance of the first periods' errors, added up with these weights."""
        count = len(weights)
        loadings = self.loadings[:count]
        summed, backwards = weights @ loadings, weights[::-1]
        lasting = [np.convolve(backwards, own)[:count] for own in self._responses()[:count].T]
        drifts = (backwards[:, None] * loadings[::-1, FIRST_REGRESSOR:]).cumsum(axis=0)
        from_shocks = (np.column_stack([*lasting, drifts]) ** 2).sum(axis=0) @ self.each_period
        from_state = summed @ self.covariance @ summed
        return float(from_state + from_shocks + self.noise * weights @ weights)

    def _responses(self) -> Floats:
        """Give the effect on y of a shock to each of the first four states, by the time since."""
        return np.vstack([[1.0, 0, 0, 1], self.loadings[:-1, :FIRST_REGRESSOR]])
