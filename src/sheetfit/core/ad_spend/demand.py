"""Signs that spend follows demand, which a fit would take for an effect of the spend."""

import numpy as np

from sheetfit.core.ad_spend.history import History
from sheetfit.core.arrays import Floats, Mask, unit_columns

# Ads seldom move the outcome by half as much, in percent, as their spend moves. Demand does.
LEAST_SWING = 2.0
# In standard errors: the correlation that shows tracking, and that which shows shared movement.
_TRACKS, _TOGETHER = 2.5, 2.0
_FEWEST_SPARE_ROWS = 8


def tracks_outcome(history: History, baseline: Floats, spend: Floats) -> bool:
    """Whether a spend goes with the outcome while it is on, and swings too little to drive it."""
    rows = history.fitted_rows
    spend, outcome = spend[rows], history.outcome[rows]
    is_on = (spend > 0) & (outcome > 0)
    swings = _swings(baseline, np.column_stack([spend, outcome]), is_on)
    own, outcomes = np.linalg.norm(swings, axis=0)
    correlation, error = _mean_correlation(swings, baseline.shape[1])
    return bool(own < LEAST_SWING * outcomes and correlation > _TRACKS * error)


def shared_movement(history: History, baseline: Floats, channels: Mask) -> Floats | None:
    """What the channels' swings have in common in each fitted row, if they move together."""
    spend = history.spend[history.fitted_rows][:, channels]
    if spend.shape[1] < 2:
        return None
    swings = np.hstack([_swings(baseline, own[:, None], own > 0) for own in spend.T])
    correlation, error = _mean_correlation(swings, baseline.shape[1])
    shared: Floats = unit_columns(swings).mean(axis=1)
    return shared if correlation > _TOGETHER * error else None


def _swings(baseline: Floats, values: Floats, is_on: Mask) -> Floats:
    """What the baseline leaves of the values' logarithms, with 0 in the rows that aren't on."""
    columns, swings = baseline[is_on], np.zeros(values.shape)
    if len(columns) >= columns.shape[1] + _FEWEST_SPARE_ROWS:
        logs, columns = np.log(values[is_on]), unit_columns(columns)
        swings[is_on] = logs - columns @ np.linalg.lstsq(columns, logs)[0]
    # A spend that is the same whenever it is on leaves only rounding.
    return swings * (abs(swings).max(axis=0) > 1e-9)


def _mean_correlation(swings: Floats, terms: int) -> tuple[float, float]:
    """The mean correlation of pairs of columns, and its standard error if they are unrelated.

    Each is freed of its autocorrelation first, and a pair counts only the rows where both are on.
    """
    units, is_on = unit_columns(swings), swings != 0
    shocks = swings.copy()
    shocks[1:] -= (units[1:] * units[:-1]).sum(axis=0) * swings[:-1]
    shocks, shares = unit_columns(shocks * is_on), unit_columns(1.0 * is_on) ** 2
    pairs = np.triu_indices(swings.shape[1], 1)
    # The baseline's terms have each used up a row.
    freedom_share = max(1 - terms / len(swings), 0.1)
    error = np.sqrt((shares.T @ shares)[pairs].sum() / freedom_share) / len(pairs[0])
    return float((shocks.T @ shocks)[pairs].mean()), float(error)
