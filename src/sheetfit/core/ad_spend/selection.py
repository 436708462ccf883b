"""Fitting a history: the simplest form of response, unless the data clearly prefers another."""

from dataclasses import replace

import numpy as np

from sheetfit.core.ad_spend.baseline import baselines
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
from sheetfit.core.ad_spend.response import DELAY, KINDS, SIZE, TOE
from sheetfit.core.arrays import Floats, Mask, lengths, unit_columns
from sheetfit.core.errors import FitError, TooLittleDataError

MIN_SPARE_ROWS = 3
_MOST_DIGITS = 50
# A richer form needs this many spare rows for each channel, and must gain this much deviance.
_ROWS_FOR_RICHER_FORM = 8
_LATE_PEAK_GAIN, _S_CURVE_GAIN = 6.0, 6.5
# S-curves that gain this much are not taken, but the intervals allow for them.
_PLAUSIBLE_GAIN = 3.5
# In standard errors.
_SURE_TOE = 3.0


def concave_estimate(
    history: History, is_linear: bool, channels: Mask, demand: Floats | None = None
) -> Estimate:
    """Fit these channels, and leave any others in the baseline, with any stand-ins for demand."""
    baseline = baselines(history, _spare_rows(history))[0]
    if demand is not None:
        baseline = baseline.with_demand(history, demand[history.fitted_rows])
    state = _settled(first_guess(history, priors_for(history, channels, Form(is_linear)), baseline))
    if history.calendar is None or not _may_be_richer(state):
        return state
    late = with_channels_fitted(_with_late_peaks(state))
    return _settled(late) if _deviance(state) - _deviance(late) > _LATE_PEAK_GAIN else state


def fits_with_any_s_curves(state: Estimate) -> list[AdSpendModel]:
    """The best fit and, where S-curves are in doubt, a rival with more or fewer of them.

    One channel's toe is seldom well measured, so all get one if together they gain enough.
    """
    if not _may_be_richer(state):
        return [as_model(state)]
    s_shaped = with_channels_fitted(_with_toes(state, state.priors.channels))
    gain = _deviance(state) - _deviance(s_shaped)
    if gain < _S_CURVE_GAIN:
        return [as_model(state), *([as_model(s_shaped)] if gain > _PLAUSIBLE_GAIN else [])]
    model = as_model(best := _settled(s_shaped))
    is_sure = model.response.by_kind[TOE] > _SURE_TOE * model.parameter_errors[TOE]
    if (is_sure == state.priors.channels).all():
        return [model]
    fewer = _with_toes(replace(best, response=state.response), is_sure)
    return [model, as_model(settled(fewer, [best.baseline]))]


def _with_toes(state: Estimate, channels: Mask) -> Estimate:
    form = state.priors.form._replace(s_shaped=tuple(np.flatnonzero(channels).tolist()))
    priors = priors_for(state.history, state.priors.channels, form)
    response = state.response.having(TOE, priors.start.by_kind[TOE])
    return replace(state, priors=priors, response=response)


def _settled(state: Estimate) -> Estimate:
    candidates = baselines(state.history, _spare_rows(state.history))
    return settled(state, [replace(each, demand=state.baseline.demand) for each in candidates])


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


def _deviance(state: Estimate) -> float:
    """Minus twice the log of the posterior density, apart from a constant."""
    trial = Trial(state.history, state.response, state.priors.is_free)
    misses = state.likelihood().residuals(trial)
    terms = evidence_terms(state.history, state.priors)
    departures = np.concatenate([term.residuals(trial) for term in terms])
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
    best, start = np.zeros(len(longest)), state.response
    for share in (0.0, 0.2, 0.4, 0.6):
        trial = priors.start.having(DELAY, share * longest)
        shapes = likelihood.whitened(trial.returns(history.spend)[rows])
        fits = (unit_columns(shapes) * targets).sum(axis=0)
        sized = trial.having(SIZE, trial.by_kind[SIZE] * fits / lengths(shapes))
        best, start = np.maximum(best, fits), start.mixed(sized, fits > best)
    return replace(state, priors=priors, response=start)
