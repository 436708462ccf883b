"""Assimakopoulos and Nikolopoulos's Theta method: exponential smoothing, plus half the trend."""

from functools import cache

import numpy as np

from sheetfit.core.arrays import Floats

_SMOOTHING = np.array([0.05, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8, 0.99])
# The smoothing has all but forgotten what came before this many values.
_MEMORY = 120


def theta(values: Floats, ahead: int, keeps_growth: bool = False) -> Floats:
    """Forecast values that have no gap and no season, as Hyndman and Billah restate the method.

    With `keeps_growth`, a rising trend goes on whole from the last value's time.
    """
    slope, recent = slope_of(values), values[-_MEMORY:]
    count, start = len(recent), recent[: len(recent) // 8 + 1].mean()
    levels = start + _weights()[:, :count, :count] @ (recent - start)
    squares = ((recent[1:] - levels[:, :-1]) ** 2).sum(axis=1) + 1e-300
    likelihoods = (squares.min() / squares) ** (count / 2)
    lags = (1 - (1 - _SMOOTHING) ** count) / _SMOOTHING
    first = (levels[:, -1] + slope / 2 * lags) @ likelihoods / likelihoods.sum()
    path: Floats = first + slope / 2 * np.arange(ahead)
    if keeps_growth and slope > 0:
        path += slope / 2 * np.arange(1, ahead + 1)
    return path


def slope_of(values: Floats) -> float:
    times = np.arange(len(values)) - (len(values) - 1) / 2
    return float(times @ values / (times @ times))


@cache
def _weights() -> Floats:
    """By rate of smoothing, give the weight that each period's level puts on each value."""
    ages, rates = np.subtract.outer(*[np.arange(_MEMORY)] * 2), _SMOOTHING[:, None, None]
    return np.tril(rates * (1 - rates) ** abs(ages))
