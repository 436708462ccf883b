"""Whether a link between series is more than a trend, a wander or a season that they share."""

from collections.abc import Iterator, Sequence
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
from sheetfit.core.regression.checks.seasons import season_columns
from sheetfit.core.regression.model import LinearModel
from sheetfit.core.regression.residuals import Residuals

_CLEAR = 0.05
# These are lenient, as a short series hides its drift, and a real link survives the test anyway.
_MAY_TREND, _MAY_WANDER_BELOW = 0.1, 1.6
_VERY_CLEAR, _STAYS_ABOVE = 0.005, 1.3
_ROWS_FOR_A_CUBIC = 24
# In logs, over half of the rows: about fourfold from the first to the last.
_FAST_GROWTH = 0.7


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
    trend, drift = _trend_columns(times), durbin_watson(y - y.mean())
    seasons = season_columns(times)
    y_pattern, levels = _pattern(y, trend, seasons), _least_squares(y, terms)
    patterns = {
        factor.column: pattern
        for factor in (model.design.numeric if y_pattern.moves else ())
        if not (sample.is_measure(factor.column) and is_clock(sample.x[:, factor.column]))
        and (pattern := _pattern(terms[:, spans[factor.column].start], trend, seasons)).moves
    }

    def places(columns: Sequence[int]) -> Indexes:
        return np.concatenate([np.arange(terms.shape[1])[spans[column]] for column in columns])

    def is_claimed(columns: Sequence[int]) -> bool:
        ps = model.p_values[model.has_intercept :][places(columns)]
        return bool((ps < _CLEAR).any()) or levels.p(places(columns)) < _CLEAR

    claims = [[column] for column in patterns if is_claimed([column])]
    # Columns that overlap, as a column's lags do, may be clear only together.
    if patterns and not claims and is_claimed([*patterns]):
        claims = [[*patterns]]
    failed, tested = [], [column for columns in claims for column in columns]
    for columns in claims:
        own = set[int]().union(*(patterns[column].seasons for column in columns))
        shared = [seasons[place] for place in sorted(own & y_pattern.seasons)]
        is_measure = any(map(sample.is_measure, columns))
        growths = _growths(trend[:, 0], [residuals.y, *sample.x.T[columns]])
        # A bend in the trend would soak up a flag's single step.
        controls = np.column_stack([*([trend, *growths] if is_measure else [trend[:, 0]]), *shared])
        if not _survives(y, terms, controls, places(columns), levels, is_measure):
            failed += columns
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
    # The places of the seasons that it has.
    seasons: set[int]

    @property
    def moves(self) -> bool:
        return self.drifts or bool(self.seasons)


def _pattern(values: Floats, trend: Floats, seasons: Sequence[Floats]) -> _Pattern:
    wanders = durbin_watson(values - values.mean()) < _MAY_WANDER_BELOW
    trends = _least_squares(values, trend[:, :1]).p(slice(None)) < _MAY_TREND
    own = slice(trend.shape[1], None)
    ps = [_least_squares(values, np.hstack([trend, season])).p(own) for season in seasons]
    return _Pattern(wanders or trends, {place for place, p in enumerate(ps) if p < _CLEAR})


def _survives(
    y: Floats, terms: Floats, controls: Floats, span: Indexes, levels: _Fit, is_measure: bool
) -> bool:
    """The link must be clear beside the controls, and in the changes unless it needn't be.

    Noise in x drowns a link in the changes, and a flag may change only once. So they are excused
    where the residuals beside the controls don't wander, as in Engle and Granger's test.
    """
    columns = np.hstack([terms, controls])
    centred = terms[:, span] - terms[:, span].mean(axis=0)

    def holds(fit: _Fit) -> bool:
        agrees = (centred @ fit.slopes[span]) @ (centred @ levels.slopes[span]) > 0
        return bool(fit.p(span) < _CLEAR and agrees)

    beside = _least_squares(y, columns)
    is_firm = beside.p(span) < _VERY_CLEAR or not is_measure
    is_excused = is_firm and beside.durbin_watson > _STAYS_ABOVE
    changes = np.diff(y), np.diff(columns, axis=0)
    return holds(beside) and (is_excused or holds(_least_squares(*changes)))


def _growths(time: Floats, series: Sequence[Floats]) -> Iterator[Floats]:
    """The curve of steady percentage growth, for each series that multiplies many times over."""
    for values in series:
        if values.min() > 0 and abs(rate := np.polyfit(time, np.log(values), 1)[0]) > _FAST_GROWTH:
            yield np.exp(rate * time)


def _trend_columns(times: Floats) -> Floats:
    """Growth by a steady percentage bends, so a trend has more powers where there is room."""
    degree = 2 if len(times) < _ROWS_FOR_A_CUBIC else 3
    return np.power.outer(unit_range(times), range(1, degree + 1))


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
