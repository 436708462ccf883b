"""What a fitted model of ad spend says of the periods to come."""

from typing import NamedTuple

import numpy as np

from sheetfit.core.ad_spend.model import AdSpendModel
from sheetfit.core.ad_spend.noise import deviation_of_sum
from sheetfit.core.arrays import Floats, Indexes, Mask, unit_columns
from sheetfit.core.time.calendar import YEAR


class Prediction(NamedTuple):
    """The outcome of each period, and of their sum, each with its standard error."""

    each: tuple[Floats, Floats]
    total: tuple[Floats, Floats]


def predict(model: AdSpendModel, periods: Indexes, spend: Floats, controls: Floats) -> Prediction:
    """Predict periods after the last fitted one. `spend` covers all periods from the first."""
    history, noise, response = model.history, model.noise, model.response
    last = history.fitted_rows[noise.is_usual][-1]
    rows = np.append(last, periods)
    columns = model.baseline.columns(rows, np.vstack([history.controls[last], controls]))
    fitted = columns @ model.baseline_coefficients + response.returns(spend)[rows].sum(axis=1)
    gradients = np.hstack([columns, response.jacobian(spend)[rows]])
    # What is left of the last miss.
    persisting = noise.autocorrelation ** (periods - last)
    expected = fitted[1:] + persisting * model.residuals[noise.is_usual][-1]
    gradients = gradients[1:] - np.outer(persisting, gradients[0])
    # Odd rows will come again.
    odd_variance = np.mean(np.where(noise.is_usual, 0.0, model.residuals) ** 2)
    scatter = np.sqrt(noise.scale**2 * (1 - persisting**2) + odd_variance)
    usual = noise.scale * deviation_of_sum(rows, noise.autocorrelation)
    scatter_of_sum = np.sqrt(usual**2 + len(periods) * odd_variance)
    error_of_sum = model.errors(gradients.sum(axis=0)[:, None])
    return Prediction(
        (expected, np.hypot(model.errors(gradients.T), scatter)),
        (expected.sum(keepdims=True), np.hypot(error_of_sum, scatter_of_sum)),
    )


def predict_plan(
    model: AdSpendModel, plan: Floats, controls: Floats, is_unknown: Mask
) -> Prediction:
    """The plan follows on from the history. Unknown controls take their last year's mean."""
    history, periods = model.history, _next_periods(model, len(plan))
    spend = np.zeros((periods[-1] + 1, plan.shape[1]))
    spend[: len(history.spend)], spend[periods] = history.spend, plan
    recent = history.fitted_rows
    if history.days is not None:
        recent = recent[recent > recent[-1] - max(round(YEAR / history.days), 4)]
    known, ever = history.controls[recent], history.controls[history.fitted_rows]
    # A control that never changed has no measured effect.
    is_untried = (controls != ever[0]) & (np.ptp(ever, axis=0) == 0)
    values = np.where(is_unknown, known.mean(axis=0), np.where(is_untried, np.nan, controls))
    (each, errors), (total, total_error) = predict(model, periods, spend, values)

    effects = known @ (model.control_slopes * is_unknown)
    swings = unit_columns(effects - effects.mean())
    persistence = 0.0 if history.calendar is None else max(float(swings[1:] @ swings[:-1]), 0.0)
    of_sum = effects.std() * deviation_of_sum(np.append(0, periods), persistence)
    return Prediction(
        (each, np.hypot(errors, effects.std())), (total, np.hypot(total_error, of_sum))
    )


def coming_quarter(model: AdSpendModel, split: Floats) -> tuple[Floats, Floats]:
    """The mean outcome of the next quarter's periods at a steady spend, and its standard error."""
    history = model.history
    count, width = int(history.is_recent.sum()), history.controls.shape[1]
    plan, controls = np.tile(split, (count, 1)), np.zeros((count, width))
    total, error = predict_plan(model, plan, controls, np.ones(width, dtype=bool)).total
    return total / count, error / count


def _next_periods(model: AdSpendModel, count: int) -> Indexes:
    history = model.history
    start = len(history.spend)
    if history.unit != "day":
        return np.arange(start, start + count)
    # A business that records no weekends plans none either.
    days = np.arange(start, start + 7 * count)
    return days[np.isin(days % 7, history.fitted_rows % 7)][:count]
