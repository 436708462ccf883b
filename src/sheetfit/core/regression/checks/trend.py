"""Whether a link between series is more than a trend, a wander or a season that they share."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sheetfit.core.arrays import Floats, Indexes, unit_columns
from sheetfit.core.distributions import f_tail
from sheetfit.core.regression.checks.additions import add_columns, unit_range
from sheetfit.core.regression.checks.finding import Finding
from sheetfit.core.regression.checks.order import (
    DRIFTS_BELOW,
    check_shared_drift,
    durbin_watson,
    is_clock,
    time_takes_over,
)
from sheetfit.core.regression.model import LinearModel
from sheetfit.core.regression.residuals import Residuals
from sheetfit.core.time.calendar import YEAR, as_dates, weekdays

_CLEAR = 0.05
# These are lenient, as a short series hides its drift, and a real link survives the test anyway.
_MAY_TREND, _MAY_WANDER_BELOW = 0.1, 1.6
_VERY_CLEAR, _STAYS_ABOVE = 0.005, 1.3
_FEWEST_SPARE_ROWS = 4
_WAVES = 4


class _Fit(NamedTuple):
    """Least squares on a few columns, which may repeat one another."""

    slopes: Floats
    covariance: Floats
    freedom: int
    durbin_watson: float

    def p(self, terms: slice | Indexes) -> float:
        """That of the F test that those slopes are all zero."""
        slopes, covariance = self.slopes[terms], self.covariance[terms][:, terms]
        count = int(np.linalg.matrix_rank(covariance))
        if count == 0 or self.freedom < 1:
            return 1.0
        return f_tail(
            float(slopes @ np.linalg.pinv(covariance) @ slopes) / count, count, self.freedom
        )


def check_shared_trend(model: LinearModel, residuals: Residuals) -> Finding:
    """A link must stay clear in the changes, and beside a trend and any season that both have.

    That takes one row for each time. Otherwise only a marked drift down the rows is caught.
    """
    times = residuals.sample.time
    if times is not None and np.isnan(times).any():
        residuals = replace(
            residuals, sample=residuals.sample.take(np.flatnonzero(~np.isnan(times)))
        )
    sample, times = residuals.sample, residuals.sample.time
    if times is None or not sample.has_one_row_for_each_time:
        return check_shared_drift(model, residuals)
    y, terms, spans = residuals.centred_y, residuals.offsets, model.design.spans
    seasons, drift = _season_columns(times), durbin_watson(y - y.mean())
    y_pattern, levels = _pattern(y, times, seasons), _least_squares(y, terms)
    failed, tested = [], []
    for factor in model.design.numeric if any(y_pattern) else ():
        column, own = factor.column, sample.x[:, factor.column]
        if (sample.is_measure(column) and is_clock(own)) or levels.p(spans[column]) >= _CLEAR:
            continue
        pattern = _pattern(factor.transform.apply(own), times, seasons)
        if any(pattern):
            shared = seasons if pattern.is_seasonal and y_pattern.is_seasonal else seasons[:, :0]
            tested.append(column)
            if not _survives(
                y, terms, times, shared, spans[column], levels, sample.is_measure(column)
            ):
                failed.append(column)
    if failed:
        return Finding("Problem", "together", drift, columns=tuple(failed))
    if tested:
        case = "loosely" if durbin_watson(residuals.raw) < DRIFTS_BELOW else "survives"
        return Finding("OK", case, drift, columns=tuple(tested))
    return Finding("OK", "no shared trend", drift)


def check_panel_trend(model: LinearModel, residuals: Residuals) -> Finding:
    """With a series for each group, a trend that they all share must not explain the link."""
    sample = residuals.sample
    if sample.time is None:
        return Finding("Cannot tell", "no time")
    time = unit_range(np.nan_to_num(sample.time, nan=np.nanmean(sample.time)))
    if add_columns(residuals, [time]) is None:
        return Finding("OK", "allows for time")
    for factor in model.design.numeric:
        p = model.p_values[model.design.spans[factor.column].start + model.has_intercept]
        if p < _CLEAR and time_takes_over(model, residuals, factor.column, time):
            return Finding("Problem", "panel time", columns=(factor.column,))
    return Finding("OK", "beside a trend")


def slope_of_changes(residuals: Residuals, term: int) -> tuple[float, float, int]:
    """A term's slope in the fit of changes from row to row, its standard error and freedom."""
    fit = _least_squares(np.diff(residuals.centred_y), np.diff(residuals.offsets, axis=0))
    return float(fit.slopes[term]), float(np.sqrt(fit.covariance[term, term])), fit.freedom


class _Pattern(NamedTuple):
    drifts: bool
    is_seasonal: bool


def _pattern(values: Floats, times: Floats, seasons: Floats) -> _Pattern:
    fit = _least_squares(values, np.column_stack([times - times[0], seasons]))
    wanders = durbin_watson(values - values.mean()) < _MAY_WANDER_BELOW
    is_seasonal = seasons.shape[1] > 0 and fit.p(slice(1, None)) < _CLEAR
    return _Pattern(wanders or fit.p(slice(1)) < _MAY_TREND, is_seasonal)


def _survives(
    y: Floats,
    terms: Floats,
    times: Floats,
    seasons: Floats,
    span: slice,
    levels: _Fit,
    is_measure: bool,
) -> bool:
    """A flag may change only once, so it is judged beside the trend alone.

    Noise in x drowns a link in the changes. So one that is very clear beside the trend, and leaves
    residuals that don't wander, survives too, as in Engle and Granger's test.
    """
    columns = np.column_stack([terms, seasons])
    beside_trend = _least_squares(y, np.column_stack([columns, times - times[0]]))
    in_changes = _least_squares(np.diff(y), np.diff(columns, axis=0))
    centred = terms[:, span] - terms[:, span].mean(axis=0)
    is_tied = beside_trend.p(span) < _VERY_CLEAR and beside_trend.durbin_watson > _STAYS_ABOVE
    return all(
        fit.p(span) < _CLEAR and (centred @ fit.slopes[span]) @ (centred @ levels.slopes[span]) > 0
        for fit in ((beside_trend, in_changes) if is_measure and not is_tied else (beside_trend,))
    )


def _season_columns(times: Floats) -> Floats:
    """Effects for the month, the quarter or the weekday, or yearly waves for weeks."""
    step, columns = float(np.median(np.diff(times))), np.zeros((len(times), 0))
    # Smaller numbers count periods or years, which have no season.
    if times[0] < 10_000 or step > YEAR / 2:
        return columns
    if step < 7:
        columns = _indicators(1.0 * weekdays(times))
    if step >= 28:
        columns = _indicators(as_dates(times).astype("datetime64[M]").astype(float) % 12)
    elif np.ptp(times) > 1.5 * YEAR:
        angles = np.outer(2 * np.pi * times / YEAR, range(1, _WAVES + 1))
        columns = np.hstack([columns, np.sin(angles), np.cos(angles)])
    has_room = len(times) >= 1.5 * columns.shape[1] + _FEWEST_SPARE_ROWS
    return columns if has_room else columns[:, :0]


def _indicators(kinds: Floats) -> Floats:
    indicators: Floats = 1.0 * (kinds[:, None] == np.unique(kinds)[1:])
    return indicators


def _least_squares(y: Floats, x: Floats) -> _Fit:
    """With a constant, which has no slope in the result."""
    y, centred = y - y.mean(), x - x.mean(axis=0)
    x, sizes = unit_columns(centred), np.linalg.norm(centred, axis=0)
    scales = np.where(sizes > 0, 1 / sizes, 0.0)
    gram = x.T @ x
    inverse = np.linalg.pinv(gram, rtol=1e-12, hermitian=True)
    slopes, freedom = inverse @ (x.T @ y), len(y) - 1 - round(np.trace(inverse @ gram))
    misses = y - x @ slopes
    variance = max(misses @ misses, 1e-28 * (y @ y)) / max(freedom, 1)
    covariance = variance * inverse * np.outer(scales, scales)
    return _Fit(slopes * scales, covariance, freedom, durbin_watson(misses))
