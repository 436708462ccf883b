"""Rows whose outcome is not ads' doing, but that a fit would credit to them if it could."""

import numpy as np

from sheetfit.core.arrays import Floats, Indexes, Mask
from sheetfit.core.time.calendar import YEAR

_NEIGHBOURS = 13
_PEAK_SLIP_DAYS = 8
_MOST_PEAKS = 3


def false_zeros(outcome: Floats) -> Mask:
    """Mark zeros far below every real value, as a SUMIFS leaves for weeks that haven't come."""
    real = outcome[~np.isnan(outcome) & (outcome != 0)]
    is_apart = len(real) > 0 and np.quantile(real, 0.05) > 0.2 * abs(np.median(real))
    zeros: Mask = outcome == 0
    return zeros & is_apart


def yearly_peaks(outcome: Floats, days: float) -> tuple[tuple[int, ...], ...]:
    """Find spikes that return each year, as Black Friday does, too brief for the season's waves."""
    rows = np.flatnonzero(~np.isnan(outcome))
    if days > 14 or len(rows) < 2 * _NEIGHBOURS:
        return ()
    padded = np.pad(outcome[rows], 4, mode="reflect")
    usual = np.median(np.lib.stride_tricks.sliding_window_view(padded, 9), axis=1)
    excess = outcome[rows] - usual
    spikes = rows[excess > np.maximum(3 * np.quantile(abs(excess), 0.75), 0.2 * abs(usual))]
    groups = []
    while len(spikes):
        is_alike = _days_off_season(spikes, spikes[0], days) <= _PEAK_SLIP_DAYS
        if np.ptp(spikes[is_alike]) * days > YEAR / 2:
            groups.append(tuple(spikes[is_alike].tolist()))
        spikes = spikes[~is_alike]
    # More than a few are a schedule of campaigns.
    return tuple(groups) if len(groups) <= _MOST_PEAKS else ()


def is_peak(periods: Indexes, peak: tuple[int, ...], length: int, days: float) -> Mask:
    """Mark the peak's periods. Beyond the history's `length`, it falls where it last did."""
    latest = [period for period in peak if (peak[-1] - period) * days < YEAR / 2]
    returns = [_days_off_season(periods, period, days) <= days / 2 for period in latest]
    found: Mask = np.isin(periods, peak) | ((periods >= length) & np.any(returns, axis=0))
    return found


def _days_off_season(periods: Indexes, other: int, days: float) -> Floats:
    apart: Floats = ((periods - other) * days + YEAR / 2) % YEAR - YEAR / 2
    return abs(apart)
