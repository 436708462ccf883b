"""Why the data can't tell a channel's effect from none."""

from typing import Literal

import numpy as np

from sheetfit.core.ad_spend.model import AdSpendModel
from sheetfit.core.arrays import Floats, unit_columns

type Reason = Literal["overlap", "rare", "steady", "seasonal", "never off", "noise"]

# Spend this well predicted by the other channels' explains a wide interval, or rules one out.
ALIKE, INSEPARABLE = 0.8, 0.99
# So does spend this well predicted by the baseline, or whose deviation is this share of its mean.
_SEASONAL, _STEADY = 0.7, 0.15
_RARELY = 3


def reason_for(model: AdSpendModel, spend: Floats, alike: float, has_clear_slope: bool) -> Reason:
    """`spend` is a channel's or the total, and `alike` its R² on the other channels."""
    history = model.history
    spend = spend[history.fitted_rows]
    if alike > ALIKE:
        return "overlap"
    if np.count_nonzero(spend) <= _RARELY:
        return "rare"
    if has_clear_slope and spend.min() > 0:
        return "never off"
    if spend.std() < _STEADY * spend.mean():
        return "steady"
    columns, swings = unit_columns(model.baseline.fitted_columns(history)), standardised(spend)
    predicted = columns @ np.linalg.lstsq(columns, swings)[0]
    return "seasonal" if predicted @ predicted > _SEASONAL else "noise"


def collinearity(model: AdSpendModel) -> tuple[Floats, list[int]]:
    """The R² of each channel's spend on the others', and the one most like it."""
    spend = standardised(model.history.spend[model.history.fitted_rows]) * model.varies
    correlations = spend.T @ spend
    np.fill_diagonal(correlations, 1 + 1e-9)
    r2 = 1 - 1 / np.linalg.inv(correlations).diagonal()
    np.fill_diagonal(correlations, 0.0)
    return r2, abs(correlations).argmax(axis=1).tolist()


def standardised(values: Floats) -> Floats:
    return unit_columns(values - values.mean(axis=0))
