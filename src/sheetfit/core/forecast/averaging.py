"""One forecast from the filter's state: the candidates' Bayesian average, blended with Theta."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from sheetfit.core.arrays import Floats, Indexes, Mask
from sheetfit.core.forecast.candidates import Candidates, Season
from sheetfit.core.forecast.kalman import (
    FIRST_REGRESSOR,
    SLOPE,
    UNKNOWNS,
    ErrorModel,
    State,
    loadings_ahead,
)
from sheetfit.core.forecast.prediction import Effect, Forecast, Rate
from sheetfit.core.forecast.theta import slope_of, theta

# The slope is shrunk by the factor t² / (t² + this), so a clearer trend is kept more fully.
_TREND_SHRINKAGE = 5.0
# These prior log odds favour the log scale, as most business series move by percentages.
_LOG_ODDS = 1.0
# A hedged forecast favours it more, as a log also lets the range grow with the series.
_HEDGED_LOG_ODDS = 4.0
# Its path has these log odds against momentum, which a short run of rises is easily taken for.
_LOG_ODDS_AGAINST_MOMENTUM = 1.5
_SPIKE_ERRORS = 3
_PLAIN, _LOGGED = _SCALES = range(2)
# No candidate is the truth, so the likelihoods are raised to this power, which spreads the weight.
_TEMPERING = 0.3
# Each year, growth in percent keeps this share of its pace.
_YEARLY_FADING = 0.9
_THETA_WEIGHT = 0.5
# At this t, a trend is so plain that it is half exempt from fading and from Theta.
_SURE_T = 20.0
# The variance of an unlogged forecast grows by this share for each year ahead.
_YEARLY_WIDENING = 0.4


@dataclass(frozen=True)
class Choices:
    # With None, the data decides whether y is logged, and whether it stops at zero.
    logs: bool | None = None
    has_floor: bool | None = None
    allows_season: bool = True
    finds_days: bool = True
    finds_closed_months: bool = False
    # A steady forecast is the plain Bayesian average, with no tempering, fading or Theta.
    is_steady: bool = False


@dataclass(frozen=True, eq=False)
class Scaled:
    """A history in a unit that is a power of two, which scales without rounding."""

    values: Floats
    unit: float
    choices: Choices
    is_rate: bool

    @property
    def origin(self) -> float:
        return float(self.values[~np.isnan(self.values)][0])

    @property
    def columns(self) -> Floats:
        """Give its change since the first value, as an amount and as a log."""
        return np.column_stack([self.values - self.origin, np.log(self.values / self.origin)])


def scale(values: Floats, choices: Choices, is_rate: bool) -> Scaled:
    unit = float(np.ldexp(0.5, np.frexp(np.nanmax(abs(values)))[1]))
    return Scaled(values / unit, unit, choices, is_rate)


@dataclass(frozen=True, eq=False)
class Model:
    # The regressors hold those of these seasons that are seen, then holidays, then drivers.
    seasons: list[Season]
    candidates: Candidates
    regressors: Floats
    holiday_count: int
    # Each driver is divided by this.
    driver_units: Floats
    periods_in_year: float

    @property
    def driver_count(self) -> int:
        return len(self.driver_units)

    @property
    def is_yearly(self) -> bool:
        return round(self.periods_in_year) == 1


def average(model: Model, state: State, place: int, scaled: Scaled, ahead: int) -> Forecast:
    """`place` is that of this series among those that were filtered together."""
    known, choices = scaled.values[: state.periods], scaled.choices
    is_seen = np.array([season.is_seen_in(known) for season in model.seasons], dtype=bool)
    own_scale, posterior = _weigh(model, state, place, scaled, is_seen)
    fits = _Fits(model, state, len(_SCALES) * place + own_scale)
    is_logged, trend_t = own_scale == _LOGGED, fits.trend_t(posterior)
    caution = 0.0 if choices.is_steady else fits.caution(posterior)
    weights = posterior ** (1 - caution * (1 - _TEMPERING))
    weights *= np.exp(-caution * _LOG_ODDS_AGAINST_MOMENTUM * model.candidates.has_damped_trend)
    weights /= weights.sum()

    loadings = loadings_ahead(model.regressors[state.periods :][:ahead])
    # Steps count from the last value, which gaps may follow.
    steps = np.arange(len(loadings)) + len(known) - np.flatnonzero(~np.isnan(known))[-1]
    means, kept_slope = loadings @ fits.coefficients, (fits.kept * fits.slopes) @ weights
    mean = means @ weights - steps * (fits.slopes @ weights - kept_slope)
    if caution and not scaled.is_rate:
        if is_logged and kept_slope > 0:
            mean -= caution * kept_slope * _steps_lost(steps, model.periods_in_year)
        effects = fits.coefficients[FIRST_REGRESSOR:] @ weights
        patterns = model.regressors[: len(known) + len(steps)] @ effects
        values = scaled.columns[: len(known), own_scale]
        # Over years, prices and markets mostly grow, so Theta keeps all of a rise.
        other = _by_theta(values, patterns, steps, is_logged, model.is_yearly)
        mean += caution * _THETA_WEIGHT * (other - mean)
    # Disagreement among the candidates, and the trend that was left out, add variance too.
    doubt = (means - mean[:, None]) ** 2 @ posterior
    error_model = fits.error_model(loadings, posterior)
    if not (is_logged or scaled.is_rate):
        # Over the years a series outgrows its errors, which only a log allows for.
        years = steps / (model.periods_in_year or np.inf)
        doubt += caution * _YEARLY_WIDENING * years * error_model.variances()

    unit, amounts = 1.0 if is_logged else scaled.unit, known[~np.isnan(known)] * scaled.unit
    has_floor = amounts.min() >= 0 if choices.has_floor is None else choices.has_floor
    is_rate = scaled.is_rate and has_floor and amounts.any()
    is_used = model.candidates.has_season @ posterior > 0.5
    errors = unit * np.sqrt(error_model.variances() + doubt)
    return Forecast(
        path=scaled.unit * (scaled.origin * np.exp(mean) if is_logged else scaled.origin + mean),
        errors=errors,
        is_logged=is_logged,
        freedom=fits.freedom,
        built_up=np.zeros_like(errors) if choices.is_steady else errors - errors.min(),
        doubt=unit * np.sqrt(doubt),
        error_model=error_model,
        least=0.0 if has_floor else -np.inf,
        rate=Rate(float(amounts.mean()), not (amounts % 1).any()) if is_rate else None,
        seasons=tuple(season.name for season in compress(model.seasons, is_used)),
        unseen_seasons=tuple(season.name for season in compress(model.seasons, ~is_seen)),
        trend=float(fits.slopes @ posterior * unit),
        trend_t=trend_t,
        trend_kept=float(fits.kept @ weights),
        lasting_share=float((1 - model.candidates.variances.noise) @ posterior),
        drivers=fits.driver_effects(weights, unit),
        has_holidays=model.holiday_count > 0,
    )


class _Fits:
    """Every candidate's fit to one filtered column. The last axis runs over candidates."""

    def __init__(self, model: Model, state: State, column: int) -> None:
        self._model, self._state, self._column = model, state, column
        self.freedom = state.count - UNKNOWNS - model.driver_count
        self.coefficients: Floats = state.coefficients[column]
        self._mean_squares = state.squares[column] / self.freedom
        self.slopes: Floats = self.coefficients[SLOPE]
        self._slope_variances = state.covariance[SLOPE, SLOPE] * self._mean_squares
        squares = self.slopes**2
        self.kept: Floats = np.nan_to_num(
            squares / (squares + _TREND_SHRINKAGE * self._slope_variances)
        )

    def trend_t(self, weights: Floats) -> float:
        slope = self.slopes @ weights
        variance = (self._slope_variances + (self.slopes - slope) ** 2) @ weights
        return float(np.nan_to_num(slope / np.sqrt(variance)))

    def caution(self, weights: Floats) -> float:
        """Say how far, from 0 to 1, to hedge the average by tempering, fading and Theta."""
        latest = self._state.latest_squares[self._column] @ weights
        before = self._state.squares[self._column] @ weights - latest
        surprise = np.nan_to_num(latest * (self.freedom - 1) / before)
        # The hedges would follow a last value that may be a one-off, and would ignore momentum.
        calm = _SPIKE_ERRORS**2 / max(surprise, _SPIKE_ERRORS**2)
        momentum = self._model.candidates.has_damped_trend @ weights
        return float(calm * (1 - momentum / 2) / (1 + np.power(self.trend_t(weights) / _SURE_T, 4)))

    def error_model(self, loadings: Floats, weights: Floats) -> ErrorModel:
        state, variances = self._state, self._model.candidates.variances
        # A volatile spell is likely to go on, but a calm one may not.
        shares = weights * np.maximum(self._mean_squares, state.recent_squares[self._column])
        covariance, each_period = state.covariance @ shares, variances.each_period @ shares
        return ErrorModel(loadings, covariance, each_period, float(variances.noise @ shares))

    def driver_effects(self, weights: Floats, unit: float) -> tuple[Effect, ...]:
        rows = np.arange(-self._model.driver_count, 0)
        sizes, per = self.coefficients[rows] @ weights, unit / self._model.driver_units
        within = self._state.covariance[rows, rows] * self._mean_squares
        errors = np.sqrt((within + (self.coefficients[rows] - sizes[:, None]) ** 2) @ weights)
        return tuple(map(Effect, (sizes * per).tolist(), (errors * per).tolist(), strict=True))


def _steps_lost(steps: Indexes, periods_in_year: float) -> Floats:
    """Count the periods' worth of growth that fading takes away. Numbered ones fade as months."""
    fading = _YEARLY_FADING ** (1 / (periods_in_year or 12))
    lost: Floats = steps - fading * (1 - fading**steps) / (1 - fading)
    return lost


def _by_theta(
    values: Floats, patterns: Floats, steps: Indexes, is_logged: bool, keeps_growth: bool
) -> Floats:
    """Forecast what is left after the seasons and drivers by Theta, and put those back."""
    rest = values - patterns[: len(values)]
    periods = np.flatnonzero(~np.isnan(rest))
    rest = np.interp(np.arange(periods[0], periods[-1] + 1), periods, rest[periods])
    # Growth goes on by amounts, and a decline by percentages, which never reach zero.
    is_by_amounts = is_logged and slope_of(np.exp(rest)) > 0
    path = theta(np.exp(rest) if is_by_amounts else rest, steps[-1], keeps_growth)
    if is_by_amounts:
        path = np.log(path)
    return path[steps - 1] + patterns[len(values) :]


def _weigh(
    model: Model, state: State, place: int, scaled: Scaled, is_seen: Mask
) -> tuple[int, Floats]:
    """Choose the likeliest scale and seasons, and give the candidates' posterior weights."""
    known, candidates, logs = scaled.values[: state.periods], model.candidates, scaled.choices.logs
    columns = slice(len(_SCALES) * place, len(_SCALES) * (place + 1))
    later, squares = known[~np.isnan(known)][UNKNOWNS:], state.squares[columns].clip(min=1e-40)
    freedom = len(later) - model.driver_count
    scores = candidates.log_prior - (freedom * np.log(squares) + state.log_variances) / 2
    # The Jacobian of the log, −Σ ln y, makes the two scales' likelihoods comparable.
    scores[_LOGGED] -= freedom * np.log(later).mean()
    scores[_LOGGED] += _LOG_ODDS if scaled.choices.is_steady else _HEDGED_LOG_ODDS
    if logs is not None:
        scores[_PLAIN if logs else _LOGGED] = -np.inf
    if not np.nanmin(known) > 0:
        scores[_LOGGED] = -np.inf
    has_season = candidates.has_season
    scores[:, has_season[~is_seen[: len(has_season)]].any(axis=0)] = -np.inf
    if not all(season.repeats_in(known) for season in model.seasons):
        # A season that hasn't yet repeated would pass for a turn in the trend.
        scores[:, candidates.has_damped_trend] = -np.inf

    chosen = int(np.logaddexp.reduce(scores, axis=1).argmax())
    score, squares, latest = scores[chosen], squares[chosen], state.latest_squares[columns][chosen]
    for has in has_season:
        weights = np.exp(score - score.max())
        score[has != (weights @ has > weights.sum() / 2)] = -np.inf
    if freedom > _SPIKE_ERRORS:
        # The last innovation is winsorised, as one spike doesn't show whether such moves last.
        before = (squares - latest).clip(min=1e-9 * squares)
        capped = before + np.minimum(latest, _SPIKE_ERRORS**2 * before / (freedom - 1))
        score -= freedom * np.log(capped / squares) / 2
    weights = np.exp(score - score.max())
    return chosen, weights / weights.sum()
