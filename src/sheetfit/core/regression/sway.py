"""A single row without which a column's link would be judged differently."""

import math
from typing import NamedTuple

import numpy as np

from sheetfit.core.errors import FitError
from sheetfit.core.regression.model import LinearModel
from sheetfit.core.regression.regress import fit_sample
from sheetfit.core.regression.residuals import Residuals

_HIGH_COOKS_DISTANCE = 0.5
_FEWEST_SPARE_ROWS = 5
# A p that only slips across the line changes nothing, so it must pass it by this factor.
_DECISIVELY = 2.0


class Sway(NamedTuple):
    row: int
    # Whether the link is clear with the row. Without it, it isn't, or it goes the other way.
    is_clear_with: bool
    is_reversed: bool


def deciding_row(model: LinearModel, residuals: Residuals, term: int, level: float) -> Sway | None:
    """`term` is a position among the slopes. Only the most influential row is tried."""
    if model.degrees_of_freedom < _FEWEST_SPARE_ROWS or model.residual_sd == 0:
        return None
    distances = np.nan_to_num(residuals.cooks_distance)
    row, sample = int(distances.argmax()), residuals.sample
    if distances[row] < _HIGH_COOKS_DISTANCE:
        return None
    try:
        rest = sample.take(np.delete(np.arange(len(distances)), row))
        without = fit_sample(rest, model.settings, model.design)
    except FitError:
        return None
    place, line = term + model.has_intercept, 1 - level
    p, p_without = (float(fit.p_values[place]) for fit in (model, without))
    if math.isnan(p) or math.isnan(p_without):
        return None
    if p >= line:
        is_hidden = p > line * _DECISIVELY and p_without < line / _DECISIVELY**2
        return Sway(row, False, False) if is_hidden else None
    is_reversed = bool(p_without < line and model.slopes[term] * without.slopes[term] < 0)
    return Sway(row, True, is_reversed) if is_reversed or p_without > line * _DECISIVELY else None
