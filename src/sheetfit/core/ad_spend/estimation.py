"""Estimating adstock and saturation by penalised least squares, for one form of response.

Each round fits the channels, then updates the baseline and the noise.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from sheetfit.core.ad_spend.baseline import Baseline
from sheetfit.core.ad_spend.history import History
from sheetfit.core.ad_spend.model import AdSpendModel
from sheetfit.core.ad_spend.noise import Noise, root_weights_for
from sheetfit.core.ad_spend.objective import (
    Ceiling,
    Likelihood,
    ObjectiveTerm,
    Trial,
    evidence_terms,
)
from sheetfit.core.ad_spend.priors import Priors, varying_channels
from sheetfit.core.ad_spend.response import Response
from sheetfit.core.ad_spend.search import FULLY, ROUGHLY, Linearisation, least_squares_within
from sheetfit.core.arrays import Floats, Mask
from sheetfit.core.deadline import check_deadline
from sheetfit.core.least_squares.solution import Solution
from sheetfit.core.least_squares.solver import solve
from sheetfit.core.time.autocorrelation import estimate_autocorrelation

_MOST_ROUNDS = 8


@dataclass(frozen=True, eq=False)
class Estimate:
    """What one round leaves to the next."""

    history: History
    priors: Priors
    response: Response
    baseline: Baseline
    noise: Noise

    @cached_property
    def baseline_columns(self) -> Floats:
        return self.baseline.fitted_columns(self.history)

    @cached_property
    def unexplained(self) -> Floats:
        """The outcome of each fitted row, less what the channels brought."""
        left: Floats = self.history.outcome - self.response.returns(self.history.spend).sum(axis=1)
        return left[self.history.fitted_rows]

    def baseline_fit(self) -> tuple[Floats, Floats]:
        """The baseline's coefficients, and what they and the channels leave of each fitted row."""
        columns, unexplained = self.baseline_columns, self.unexplained
        y, x = map(self.noise.whitened, (unexplained, columns))
        coefficients = solve(y, x, None, False, None).slopes
        return coefficients, unexplained - columns @ coefficients

    def likelihood(self) -> Likelihood:
        outcome = self.history.outcome[self.history.fitted_rows]
        y, x = map(self.noise.whitened, (outcome, self.baseline_columns))
        return Likelihood(self.noise, solve(y, x, None, False, None).whitened(x))


def first_guess(history: History, priors: Priors, baseline: Baseline) -> Estimate:
    rows = history.fitted_rows
    noise = Noise(rows, 0.0, float(history.outcome[rows].std()) / 4, np.ones(len(rows)))
    return Estimate(history, priors, priors.start, baseline, noise)


def settled(state: Estimate, candidates: Sequence[Baseline]) -> Estimate:
    """Go through rounds until the noise and the choice of baseline hardly change."""
    for number in range(_MOST_ROUNDS):
        state = with_channels_fitted(state)
        latest = _updated(state, candidates)
        before, after = state.noise, latest.noise
        is_settled = (
            latest.baseline == state.baseline
            and abs(after.autocorrelation - before.autocorrelation) < 0.05
            and after.scale > 0.85 * before.scale
            and (after.is_usual != before.is_usual).mean() < 0.01
        )
        if (number and is_settled) or number == _MOST_ROUNDS - 1:
            break
        state = latest
    return state


def with_channels_fitted(state: Estimate, least_gain: float = ROUGHLY) -> Estimate:
    history, priors, free = state.history, state.priors, state.priors.is_free
    if not free.any():
        return state
    scales = priors.scales[free]
    stiffness = 10 * math.sqrt(len(history.fitted_rows)) / state.noise.scale
    terms: list[ObjectiveTerm] = [
        state.likelihood(),
        *evidence_terms(history, priors),
        Ceiling(priors.most_returns, stiffness),
    ]

    def trial_at(scaled: Floats) -> Trial:
        check_deadline()
        parameters = state.response.parameters.copy()
        parameters[free] = scaled * scales
        return Trial(history, replace(state.response, parameters=parameters), free)

    def linearised(scaled: Floats) -> Linearisation:
        trial = trial_at(scaled)
        return Linearisation(
            np.concatenate([term.residuals(trial) for term in terms]),
            lambda: np.vstack([term.gradient(trial) for term in terms]) * scales,
        )

    start, lowest, highest = (
        (values / priors.scales)[free] for values in (state.response.parameters, *priors.bounds)
    )
    found = least_squares_within(linearised, start, lowest, highest, least_gain)
    # The search may stop just short of a bound, and a contribution of 0.000001 should read as none.
    near = np.where(priors.is_size, 0.2 / stiffness, 1e-6)[free] / scales
    return replace(
        state, response=trial_at(np.where(found - lowest < near, lowest, found)).response
    )


def _linearised(state: Estimate, free: Mask) -> tuple[Solution, float]:
    """The regression on the baseline and the channels' gradients, and its degrees of freedom."""
    history, noise, baseline = state.history, state.noise, state.baseline_columns
    rows, trial = history.fitted_rows, Trial(history, state.response, free)
    columns = noise.whitened(np.hstack([baseline, trial.jacobian]))
    errors = noise.whitened(history.outcome[rows] - trial.returns)
    # Other evidence joins the regression as more rows, in which the baseline has no part.
    terms = evidence_terms(history, state.priors)
    gradients = np.vstack([term.gradient(trial) for term in terms]) * noise.scale
    departures = np.concatenate([term.residuals(trial) for term in terms]) * noise.scale
    x = np.vstack([columns, np.pad(gradients, [(0, 0), (baseline.shape[1], 0)])])
    solution = solve(np.append(errors, -departures), x, None, False, None)
    return solution, len(rows) - float((solution.whitened(columns) ** 2).sum())


def _scale(history: History, noise: Noise, errors: Floats, freedom: float) -> float:
    shocks = noise.whitened(errors)
    return max(float(np.sqrt(shocks @ shocks / freedom)), 1e-7 * float(np.nanstd(history.outcome)))


def _updated(state: Estimate, candidates: Sequence[Baseline]) -> Estimate:
    history, noise, rows = state.history, state.noise, state.history.fitted_rows
    shapes = state.response.jacobian(history.spend)[rows][:, state.priors.is_main]
    if len(candidates) > 1:
        unexplained = state.unexplained

        def corrected_aic(baseline: Baseline) -> float:
            table = np.column_stack([baseline.fitted_columns(history), shapes, unexplained])
            left = abs(np.asarray(np.linalg.qr(noise.whitened(table), mode="r"))[-1, -1])
            terms = table.shape[1]
            return float(2 * np.log(left) + 2 * terms / max(len(rows) - terms - 1, 1e-9))

        state = replace(state, baseline=min(candidates, key=corrected_aic))
    _, errors = state.baseline_fit()
    if not state.priors.form.is_linear:
        noise = replace(noise, root_weights=root_weights_for(errors))
    columns = np.hstack([state.baseline_columns, shapes])
    usual = noise.is_usual
    if history.calendar is not None and usual.sum() >= columns.shape[1] + 8:
        autocorrelation = estimate_autocorrelation(errors[usual], columns[usual], rows[usual])
        noise = replace(noise, autocorrelation=autocorrelation)
    state = replace(state, noise=noise)
    _, freedom = _linearised(state, state.priors.is_free)
    scale = _scale(history, noise, state.baseline_fit()[1], freedom)
    return replace(state, noise=replace(noise, scale=scale))


def as_model(state: Estimate) -> AdSpendModel:
    state = with_channels_fitted(state, FULLY)
    history, priors = state.history, state.priors
    as_fitted, freedom = _linearised(state, priors.is_free)
    coefficients, errors = state.baseline_fit()
    noise = replace(state.noise, scale=_scale(history, state.noise, errors, freedom))
    # Its error is that of a model with freer curves, together with how far that model would move.
    freer, _ = _linearised(state, priors.is_uncertain)
    always = np.ones(len(coefficients), dtype=bool)
    root = np.zeros((freer.rank + 1, len(always) + len(priors.is_free)))
    root[:, np.append(always, priors.is_uncertain)] = np.vstack(
        [noise.scale * freer.whitener[:, 1:], freer.slopes]
    )
    root[-1, np.append(always, priors.is_free)] -= as_fitted.slopes
    return AdSpendModel(
        history,
        priors.form,
        state.response,
        state.baseline,
        coefficients,
        root,
        errors,
        noise,
        freedom,
        varying_channels(history) | history.is_tested,
    )
