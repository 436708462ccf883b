"""known_y, its dates and any drivers as histories to forecast from."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sheetfit.cells.errors import NA, VALUE, RefusalError, cell_error
from sheetfit.cells.forecast.absent_days import with_absent_days
from sheetfit.cells.forecast.columns import read_columns
from sheetfit.cells.forecast.drivers import read_drivers
from sheetfit.cells.forecast.periods import (
    holidays_of,
    require_finished,
    require_values,
    rows_in_time,
    rows_of_periods,
    schedule_of,
    with_period_lengths,
)
from sheetfit.cells.forecast.series import BEFORE_LAUNCH, TOTAL, Failure, Histories, Series
from sheetfit.cells.grid.layouts import outcome_strips, strip_beside
from sheetfit.cells.grid.packing import Cells, PackedRange, packed
from sheetfit.cells.grid.strips import Strip
from sheetfit.cells.options.specs import ForecastSpec
from sheetfit.cells.table.dates import looks_like_dates
from sheetfit.cells.table.frame import Frame
from sheetfit.core.arrays import Floats
from sheetfit.core.errors import FitError, TooLittleDataError
from sheetfit.core.forecast.forecaster import FEWEST_VALUES, first_period_used
from sheetfit.core.forecast.oddities import before_launch
from sheetfit.core.text import quoted

__all__ = ["Series", "read_histories"]

MAX_PERIODS, MAX_FORECASTS = 2000, 400_000
_SAMPLE_ROWS = 50


def read_histories(
    known_y: Cells, dates: Cells, drivers: Cells, periods: int, spec: ForecastSpec
) -> Histories:
    if not 1 <= periods <= MAX_PERIODS:
        raise RefusalError(VALUE, f"periods must be from 1 to {MAX_PERIODS:,}; change it.")
    if drivers is None and spec.reading.blanks != "auto":
        raise RefusalError(VALUE, "The option blanks is for drivers; for known_y, use blank_y.")
    cells = packed(known_y, "known_y")
    strips = outcome_strips(cells, packed(dates, "dates"), "known_y")
    if len(strips) * periods > MAX_FORECASTS:
        raise RefusalError(
            VALUE, f"The series times the periods exceed {MAX_FORECASTS:,}; forecast fewer."
        )
    first, date_strip = strips[0], strip_beside(strips[0], dates, "dates")
    try:
        return _read(cells, strips, date_strip, drivers, periods, spec)
    except RefusalError:
        if looks_like_dates(first, _SAMPLE_ROWS) and not looks_like_dates(date_strip, _SAMPLE_ROWS):
            _require_in_order(cells, first, date_strip, spec)
        raise


def _require_in_order(cells: PackedRange, strip: Strip, dates: Strip, spec: ForecastSpec) -> None:
    """Amounts may look like dates, so only a history that reads the other way round is proof."""
    try:
        _read(cells._replace(labels=None), [dates], strip, None, 1, spec)
    except RefusalError, TooLittleDataError:
        return
    raise RefusalError(VALUE, "known_y holds the dates; the values come first, then their dates.")


def _read(
    cells: PackedRange,
    strips: Sequence[Strip],
    dates: Strip,
    drivers: Cells,
    periods: int,
    spec: ForecastSpec,
) -> Histories:
    """The calendar and the ends of the history are settled once, on the sum of the series."""
    columns, total_names = read_columns(cells, strips, dates, spec.reading)
    frames = [column for column in columns if isinstance(column, Frame)]
    whole = _whole(frames[0] if len(columns) == 1 else _summed(frames), drivers, periods, spec)
    if len(columns) == 1:
        whole = with_period_lengths(whole)
        require_finished(whole, spec)
        return Histories(_with_drivers_checked(whole, spec), [], total_names)

    parts: list[Series | Failure] = []
    for column in columns:
        try:
            parts.append(_part(column, whole, spec) if isinstance(column, Frame) else column)
        except FitError as error:
            parts.append(Failure(column.y_name, cell_error(error)))  # type: ignore[union-attr]
    if sound := [part for part in parts if isinstance(part, Series)]:
        history = sum(_filled(part.history, len(whole.history)) for part in sound)
        whole = replace(whole, history=np.where(np.isnan(whole.history), np.nan, history))
    whole = with_period_lengths(whole)
    require_finished(whole, spec)
    whole = _with_drivers_checked(whole, spec)
    parts = [_with_lengths_of(whole, part) if isinstance(part, Series) else part for part in parts]
    return Histories(whole, parts, total_names)


def _summed(frames: Sequence[Frame]) -> Frame:
    values, first = np.array([np.where(each.used, each.y, np.nan) for each in frames]), frames[0]
    used = ~np.isnan(values).all(axis=0)
    total = np.where(used, np.nansum(values, axis=0), np.nan)
    return first._replace(
        outcome=first.outcome._replace(name=TOTAL, values=total),
        used=used,
        empty=np.logical_and.reduce([each.empty for each in frames]),
        totals=tuple(sorted({row for each in frames for row in each.totals if not used[row]})),
    )


def _whole(frame: Frame, drivers: Cells, periods: int, spec: ForecastSpec) -> Series:
    rows, left_out, calendar = rows_in_time(frame, spec)
    dates, is_total = frame.time, np.isin(np.arange(len(frame.y)), frame.totals)
    assert dates is not None
    days = dates.days[rows]
    holidays = holidays_of(dates, days, calendar, periods, spec)
    planned = np.unique(dates.days[(dates.days > days[-1]) & ~is_total])
    schedule = schedule_of(days, calendar, periods, planned, holidays)
    history = np.full(schedule.length, np.nan)
    history[schedule.positions] = frame.y[rows]
    is_past = (dates.days < days[-1]) | (np.isnan(dates.days) & ~frame.empty)
    gaps = np.flatnonzero(np.isnan(frame.y) & ~is_total & is_past)
    series = Series(
        frame.y_name, frame, schedule, history, periods, rows, left_out, gaps, None, holidays
    )
    series = with_absent_days(series, spec)
    if drivers is None:
        return series
    return replace(
        series, drivers=read_drivers(drivers, frame, rows_of_periods(series), spec.reading)
    )


def _part(frame: Frame, whole: Series, spec: ForecastSpec) -> Series:
    """One of several series, on the calendar of them all, from its own first value on."""
    values = np.where(frame.used, frame.y, np.nan)[whole.rows]
    places = np.flatnonzero(~np.isnan(values))
    if len(places) and places[-1] < len(values) - 1:
        if spec.reading.blank_y is None:
            place = frame.y_strip.describe(frame.rows.start + int(whole.rows[places[-1] + 1]))
            raise RefusalError(
                NA,
                f"{quoted(frame.y_name)} has no value from {place} on, though other series do; "
                'fill it in, or add the option "blank_y=zero" if a blank means none, or '
                '"blank_y=skip" if it is unknown.',
            )
        if spec.reading.blank_y == "zero":
            is_later = np.arange(len(values)) > places[-1]
            values[is_later & frame.outcome.blanks[whole.rows]] = 0.0
            places = np.flatnonzero(~np.isnan(values))
    launch = 0 if spec.zeros == "keep" else before_launch(values[places])
    left_out = whole.left_out | {BEFORE_LAUNCH: whole.rows[places[:launch]]}
    places = places[launch:]
    require_values(len(places))
    periods = whole.schedule.positions[places]
    first = int(periods[0])
    # A period with no row is for each part what it is for the whole: a gap, or zero.
    history = whole.history.copy()
    history[whole.schedule.positions] = np.nan
    history = history[first:]
    history[periods - first] = values[places]
    part = replace(
        whole,
        name=frame.y_name,
        frame=frame,
        schedule=replace(
            whole.schedule, positions=periods - first, days=whole.schedule.days[first:]
        ),
        history=history,
        rows=whole.rows[places],
        left_out=left_out,
        gaps=np.union1d(whole.gaps, whole.rows[places[0] :][np.isnan(values[places[0] :])]),
        drivers=whole.drivers and whole.drivers.since(first),
    )
    return _with_drivers_checked(part, spec)


def _filled(history: Floats, length: int) -> Floats:
    """A gap in one series is no fall in the total, so it is bridged."""
    periods = np.flatnonzero(~np.isnan(history))
    return np.interp(np.arange(len(history) - length, len(history)), periods, history[periods], 0.0)


def _with_lengths_of(whole: Series, part: Series) -> Series:
    if (lengths := whole.schedule.lengths) is None:
        return part
    return replace(
        part, schedule=replace(part.schedule, lengths=lengths[-len(part.schedule.days) :])
    )


def _with_drivers_checked(series: Series, spec: ForecastSpec) -> Series:
    drivers, periods = series.drivers, series.schedule.positions
    if drivers is None:
        return series
    periods = periods[periods >= first_period_used(series.schedule)]
    if spec.reading.blanks != "skip":
        advice = 'fill it in, or add the option "blanks=zero" for 0 or "blanks=skip" for unknown'
        drivers.require_known(periods, advice, "blanks=zero")
    advice = "fill in its planned value for each period to come, or forecast fewer periods"
    drivers.require_known(np.array(series.asked), advice)
    periods = periods[~np.isnan(drivers.values[periods]).any(axis=1)]
    require_values(len(periods), FEWEST_VALUES + len(drivers.names))
    drivers.require_measurable(periods)
    return series
