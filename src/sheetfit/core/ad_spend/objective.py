"""The objective that the ad-spend fit minimises: the sum of its terms' squared residuals.

A new kind of evidence is one more term in `evidence_terms`.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from sheetfit.core.ad_spend.experiments import measured_gradient, measured_return
from sheetfit.core.ad_spend.history import Experiment, History
from sheetfit.core.ad_spend.noise import Noise
from sheetfit.core.ad_spend.priors import Priors
from sheetfit.core.ad_spend.response import Response
from sheetfit.core.arrays import Floats, Mask


@dataclass(frozen=True, eq=False)
class Trial:
    """A response that is being tried, with what the terms share. Arrays cover the fitted rows."""

    history: History
    response: Response
    # Which parameters are searched for. Gradients have a column for each.
    is_free: Mask

    @cached_property
    def returns(self) -> Floats:
        returns: Floats = self.response.returns(self.history.spend).sum(axis=1)
        return returns[self.history.fitted_rows]

    @cached_property
    def jacobian(self) -> Floats:
        return self.response.jacobian(self.history.spend)[self.history.fitted_rows][:, self.is_free]


class ObjectiveTerm(Protocol):
    def residuals(self, trial: Trial) -> Floats:
        """Its departures from the evidence, in standard deviations."""

    def gradient(self, trial: Trial) -> Floats:
        """The derivative of each residual with respect to each free parameter."""


@dataclass(frozen=True, eq=False)
class Likelihood:
    """The outcome's errors. The baseline is linear, so it is projected out."""

    noise: Noise
    # Orthonormal columns that span the baseline, once it is whitened.
    baseline_axes: Floats

    def residuals(self, trial: Trial) -> Floats:
        history = trial.history
        return self.whitened(trial.returns - history.outcome[history.fitted_rows])

    def gradient(self, trial: Trial) -> Floats:
        return self.whitened(trial.jacobian)

    def whitened(self, values: Floats) -> Floats:
        values = self.noise.whitened(values) / self.noise.scale
        projected: Floats = values - self.baseline_axes @ (self.baseline_axes.T @ values)
        return projected


@dataclass(frozen=True, eq=False)
class NormalPrior:
    priors: Priors

    def residuals(self, trial: Trial) -> Floats:
        departures = trial.response.parameters - self.priors.centres
        return (departures * self.priors.precisions)[trial.is_free]

    def gradient(self, trial: Trial) -> Floats:
        return np.diag(self.priors.precisions[trial.is_free])


@dataclass(frozen=True)
class Ceiling:
    """A penalty that keeps the mean return of the ads below the mean outcome."""

    most: float
    stiffness: float

    def residuals(self, trial: Trial) -> Floats:
        return np.array([max(float(trial.returns.mean()) - self.most, 0.0) * self.stiffness])

    def gradient(self, trial: Trial) -> Floats:
        slope = self.stiffness if trial.returns.mean() > self.most else 0.0
        gradient: Floats = slope * trial.jacobian.mean(axis=0, keepdims=True)
        return gradient


@dataclass(frozen=True, eq=False)
class Measurement:
    """An experiment's return for each unit of spend, against the model's in the same rows."""

    experiment: Experiment

    def residuals(self, trial: Trial) -> Floats:
        found = measured_return(trial.history, trial.response, self.experiment)
        return np.array([(found - self.experiment.estimate) / self.experiment.error])

    def gradient(self, trial: Trial) -> Floats:
        gradient = measured_gradient(trial.history, trial.response, self.experiment)
        return gradient[None, trial.is_free] / self.experiment.error


def evidence_terms(history: History, priors: Priors) -> list[ObjectiveTerm]:
    """All that is known besides the outcome. It moves the estimates and their intervals."""
    return [NormalPrior(priors), *map(Measurement, history.experiments)]
