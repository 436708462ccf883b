"""Fitting a history: the simplest form of response, unless the data clearly prefers another."""

from dataclasses import replace

import numpy as np

from sheetfit.core.ad_spend.baseline import Baseline, baselines
from sheetfit.core.ad_spend.estimation import (
    Estimate,
    as_model,
    first_guess,
    settled,
    with_channels_fitted,
)
from sheetfit.core.ad_spend.history import History
from sheetfit.core.ad_spend.model import AdSpendModel
from sheetfit.core.ad_spend.objective import Trial, evidence_terms
from sheetfit.core.ad_spend.priors import Form, priors_for
from sheetfit.core.ad_spend.response import DELAY, KINDS, SIZE, TOE, parameters_of
from sheetfit.core.arrays import Mask, lengths, unit_columns
from sheetfit.core.errors import FitError, TooLittleDataError

MIN_SPARE_ROWS = 3
_MOST_DIGITS = 50
# A richer form needs this many spare rows for each channel, and must gain this much deviance.
_ROWS_FOR_RICHER_FORM = 8
_LATE_PEAK_GAIN, _S_CURVE_GAIN = 6.0, 6.5
# In standard errors.
_SURE_TOE = 3.0


def concave_estimate(history: History, is_linear: bool, channels: Mask) -> Estimate:
    """Fit these channels, and leave any others in the baseline."""
    priors = priors_for(history, channels, Form(is_linear))
    state = settled(first_guess(history, priors, _candidates(history)[0]), _candidates(history))
    if history.calendar is None or not _may_be_richer(state):
        return state
    return _preferred(state, _with_late_peaks(state), _LATE_PEAK_GAIN)


def fits_with_any_s_curves(state: Estimate) -> list[AdSpendModel]:
    """The best fit and, if it has S-curves, a rival with only those that are beyond doubt.

    One channel's toe is seldom well measured, so all get one if together they gain enough.
    """
    if not _may_be_richer(state):
        return [as_model(state)]
    best = _preferred(state, _with_toes(state, state.priors.channels), _S_CURVE_GAIN)
    model = as_model(best)
    is_sure = model.response.by_kind[TOE] > _SURE_TOE * model.parameter_errors[TOE]
    if best is state or (is_sure == state.priors.channels).all():
        return [model]
    fewer = _with_toes(replace(best, response=state.response), is_sure)
    return [model, as_model(settled(fewer, [best.baseline]))]


def _with_toes(state: Estimate, channels: Mask) -> Estimate:
    form = state.priors.form._replace(s_shaped=tuple(np.flatnonzero(channels).tolist()))
    priors = priors_for(state.history, state.priors.channels, form)
    response = state.response.having(TOE, priors.start.by_kind[TOE])
    return replace(state, priors=priors, response=response)


def _candidates(history: History) -> list[Baseline]:
    return baselines(history, _spare_rows(history))


def _may_be_richer(state: Estimate) -> bool:
    needed = _ROWS_FOR_RICHER_FORM * int(state.priors.channels.sum())
    return not state.priors.form.is_linear and 0 < needed <= _spare_rows(state.history)


def _spare_rows(history: History) -> int:
    """The rows beyond one for each column. A history that can't be fitted is refused."""
    rows = history.fitted_rows
    spare: int = len(rows) - 1 - history.spend.shape[1] - history.controls.shape[1]
    if spare < MIN_SPARE_ROWS:
        raise TooLittleDataError(
            f"These columns need at least {len(rows) - spare + MIN_SPARE_ROWS} complete rows but "
            f"have {len(rows)}; add more rows, or merge channels."
        )
    outcome = history.outcome[rows]
    if np.ptp(outcome) == 0:
        raise TooLittleDataError("No two values of the outcome differ; check that range.")
    sizes = np.append(
        history.spend.max(axis=0), [abs(outcome).max(), *abs(history.controls[rows]).max(axis=0)]
    )
    if (abs(np.log10(sizes[sizes > 0])) > _MOST_DIGITS).any():
        raise FitError("These numbers are too large or small to fit; change their units.")
    return spare


def _preferred(simple: Estimate, richer: Estimate, least_gain: float) -> Estimate:
    richer = with_channels_fitted(richer)
    gain = _deviance(simple) - _deviance(richer)
    return settled(richer, _candidates(richer.history)) if gain > least_gain else simple


def _deviance(state: Estimate) -> float:
    """Minus twice the log of the posterior density, apart from a constant."""
    trial = Trial(state.history, state.response, state.priors.is_free)
    misses = state.likelihood().residuals(trial)
    departures = np.concatenate([term.residuals(trial) for term in evidence_terms(state.priors)])
    return float(misses @ misses + departures @ departures)


def _with_late_peaks(state: Estimate) -> Estimate:
    """Start each channel from the delay that fits best.

    A fit without a delay may find no effect at all, and then no gradient leads to the right one.
    """
    history, rows, likelihood = state.history, state.history.fitted_rows, state.likelihood()
    priors = priors_for(history, state.priors.channels, state.priors.form._replace(peaks_late=True))
    returns = state.response.returns(history.spend)[rows]
    targets = likelihood.whitened(state.unexplained[:, None] + returns)
    longest = priors.bounds[1][:-1].reshape(len(KINDS), -1)[DELAY]
    best, parameters = np.zeros(len(longest)), state.response.parameters
    for share in (0.0, 0.2, 0.4, 0.6):
        trial = priors.start.having(DELAY, share * longest)
        shapes = likelihood.whitened(trial.returns(history.spend)[rows])
        fits = (unit_columns(shapes) * targets).sum(axis=0)
        sized = trial.having(SIZE, trial.by_kind[SIZE] * fits / lengths(shapes))
        parameters = np.where(parameters_of(fits > best), sized.parameters, parameters)
        best = np.maximum(best, fits)
    return replace(state, priors=priors, response=replace(state.response, parameters=parameters))
