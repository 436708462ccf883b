"""What a forecast's options ask of the model, and the refusals that an option settles."""

from collections.abc import Sequence

import numpy as np

from sheetfit.cells.errors import NUM, VALUE, RefusalError
from sheetfit.cells.forecast.series import Failure, Series
from sheetfit.cells.options import NO_HOLIDAYS
from sheetfit.cells.options.specs import ForecastSpec
from sheetfit.core.forecast.averaging import Choices
from sheetfit.core.forecast.forecaster import first_period_used
from sheetfit.core.forecast.prediction import Forecast
from sheetfit.core.forecast.totals import Span
from sheetfit.core.names import name_key
from sheetfit.core.text import quoted


def require_compatible(
    spec: ForecastSpec, whole: Series, parts: Sequence[Series | Failure]
) -> None:
    log = name_key(spec.log or "none")
    if log not in ("none", "y") and (parts or log != name_key(whole.name)):
        raise RefusalError(
            VALUE, f"In a forecast the option log can't be {quoted(spec.log)}; use y or none."
        )
    if log != "none" and spec.floor == "none":
        raise RefusalError(VALUE, "A log never goes below zero; leave out log, or floor=none.")
    if spec.year_end and (whole.dates.label is not None or whole.dates.are_numbered):
        raise RefusalError(
            VALUE, "The option year_end needs real dates, not labels or numbers; leave it out."
        )


def choices_for(series: Series, spec: ForecastSpec) -> Choices:
    return Choices(
        logs=False if spec.floor == "none" else _logs(series, spec),
        has_floor=None if spec.floor is None else spec.floor == "0",
        allows_season=spec.season == "auto",
        finds_days=spec.holidays != NO_HOLIDAYS and (spec.season == "auto" or bool(spec.holidays)),
        finds_closed_months=spec.season == "auto",
        is_steady=spec.growth == "steady",
    )


def _logs(series: Series, spec: ForecastSpec) -> bool | None:
    if spec.log is None:
        return None
    if name_key(spec.log) == "none":
        return False
    positions = series.schedule.positions
    has_no_log = (series.history[positions] <= 0) & (
        positions >= first_period_used(series.schedule)
    )
    if has_no_log.any():
        place = series.describe(int(series.rows[has_no_log.argmax()]))
        raise RefusalError(
            NUM,
            f"{quoted(series.name)} is zero or negative at {place}, so it has no log; "
            "leave out the option log.",
        )
    return True


def require_floor(
    series: Series, forecast: Forecast, spans: Sequence[Span], spec: ForecastSpec
) -> None:
    """Refuse a forecast that crosses zero, unless the history has shown whether it stops there."""
    is_below = forecast.path[: spans[-1].stop if spans else series.ahead] < forecast.least
    if spec.floor or not is_below.any() or np.count_nonzero(series.history == 0) > 1:
        return
    period = series.period_name(len(series.history) + int(is_below.argmax()))
    raise RefusalError(
        VALUE,
        f"{quoted(series.name)} has never been negative, but its forecast for {period} is; add the "
        'option "floor=none" if it can be, as a profit can, or "floor=0" if it stops at zero.',
        remedy="floor=none",
    )
