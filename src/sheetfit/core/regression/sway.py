"""A single row without which a column's link would be judged differently."""

import math
from typing import NamedTuple

import numpy as np

from sheetfit.core.distributions import two_sided_p
from sheetfit.core.errors import FitError
from sheetfit.core.regression.effects import Effect, measured_again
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


def deciding_row(
    model: LinearModel, residuals: Residuals, effect: Effect, level: float
) -> Sway | None:
    """Only the most influential row is tried."""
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
    again, line = measured_again(without, rest, effect, level), 1 - level
    p, p_without = _p(model, effect, level), _p(without, again, level)
    if math.isnan(p) or math.isnan(p_without):
        return None
    if p >= line:
        is_hidden = p > line * _DECISIVELY and p_without < line / _DECISIVELY**2
        return Sway(row, False, False) if is_hidden else None
    is_reversed = p_without < line and effect.size * again.size < 0
    return Sway(row, True, is_reversed) if is_reversed or p_without > line * _DECISIVELY else None


def _p(model: LinearModel, effect: Effect, level: float) -> float:
    t = np.divide([effect.size], effect.margin) * model.critical_t_at(level)
    return float(two_sided_p(t, model.error_freedom)[0])
