"""A baseline with no control regions: the forecast from the rows before the test."""

import numpy as np

from sheetfit.core.arrays import Floats, Indexes
from sheetfit.core.forecast.averaging import Choices
from sheetfit.core.forecast.forecaster import forecast_from
from sheetfit.core.forecast.prediction import Forecast
from sheetfit.core.forecast.schedule import Schedule
from sheetfit.core.lift.placebos import FEWEST_TO_FIT, Counterfactual, Placebos

_MOST_PLACEBOS = 40
# Forecasts from less of the history than this are too poor to say much of the test's own.
_FIRST_SHARE = 0.4
_LATEST_SHARE = 1 / 3


def from_forecast(history: Floats, schedule: Schedule, tested: Indexes) -> Counterfactual:
    """`history` has the values at the schedule's positions, and `tested` the test's periods."""
    count, length = len(history), len(tested)
    periods = np.append(schedule.positions, tested)
    values = np.full(schedule.length, np.nan)
    values[schedule.positions] = history
    first = max(FEWEST_TO_FIT, int(_FIRST_SHARE * (count - length)))
    starts = np.unique(np.linspace(first, count - length, _MOST_PLACEBOS).round().astype(np.intp))
    origins = np.append(starts, count)
    cuts = periods[origins - 1] + 1
    ahead = int((periods[origins + length - 1] - cuts).max()) + 1
    forecasts = forecast_from(values, schedule, Choices(), cuts.tolist(), ahead)
    spans = [
        _span(forecasts[cut], periods[origin : origin + length] - cut)
        for origin, cut in zip(origins.tolist(), cuts.tolist(), strict=True)
    ]
    paths, spreads = map(np.array, zip(*spans, strict=True))
    placebos = Placebos(history, starts, paths[:-1], spreads[:-1])
    return Counterfactual(paths[-1], float(spreads[-1]), placebos, placebos.scale(_LATEST_SHARE))


def _span(forecast: Forecast, steps: Indexes) -> tuple[Floats, float]:
    """Give the forecasts, and their errors added up as if they all went the same way."""
    path = forecast.bounds(0.5)[steps, 0]
    errors = forecast.errors[steps] * (path if forecast.is_logged else 1.0)
    return path, float(errors.sum())
