"""Planned values of drivers that lie far outside their history, where no effect was measured."""

from collections.abc import Sequence

import numpy as np

from sheetfit.cells.errors import NUM, RefusalError
from sheetfit.cells.forecast.series import Series
from sheetfit.core.arrays import Floats
from sheetfit.core.forecast.prediction import Forecast
from sheetfit.core.forecast.totals import Span
from sheetfit.core.text import quoted

# An effect in percent compounds, and may not multiply sales by more than this beyond what was seen.
_MOST_MULTIPLE = 3.0


def far_plan(series: Series, ahead: int) -> str | None:
    """Name a planned value that is further from its history than that history is wide."""
    if series.drivers is None:
        return None
    widths = np.ptp(_known(series), axis=0)
    return _named(series, _excess(series, ahead) / widths)


def require_likely_plan(series: Series, forecast: Forecast, spans: Sequence[Span]) -> None:
    if series.drivers is None or not forecast.is_logged:
        return
    excess = _excess(series, spans[-1].stop if spans else series.ahead)
    sizes = np.array([abs(effect.size) + effect.error for effect in forecast.drivers])
    if fault := _named(series, excess * sizes / np.log(_MOST_MULTIPLE)):
        raise RefusalError(
            NUM,
            f"{fault}, too far for an effect in percent to hold; correct it, or add the option "
            '"log=none" for an effect in amounts.',
        )


def _known(series: Series) -> Floats:
    assert series.drivers is not None
    past = series.drivers.values[: len(series.history)]
    known: Floats = past[~np.isnan(past).any(axis=1)]
    return known


def _excess(series: Series, ahead: int) -> Floats:
    """Give how far each period's plan for each driver lies beyond the driver's history."""
    assert series.drivers is not None
    known, planned = _known(series), series.drivers.values[len(series.history) :][:ahead]
    excess: Floats = abs(planned - planned.clip(known.min(axis=0), known.max(axis=0)))
    return np.nan_to_num(excess)


def _named(series: Series, distances: Floats) -> str | None:
    """Name the planned value with the greatest distance, if that is over 1."""
    if (drivers := series.drivers) is None or not distances.max() > 1:
        return None
    step, column = divmod(int(distances.argmax()), distances.shape[1])
    period, known = len(series.history) + step, _known(series)[:, column]
    place = drivers.strips[column].describe(int(drivers.places[period]))
    return (
        f"The driver {quoted(drivers.names[column])} is {drivers.values[period, column]:,.10g} at "
        f"{place}, but its history runs from {known.min():,.6g} to {known.max():,.6g}"
    )
