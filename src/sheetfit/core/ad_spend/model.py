"""A fitted model of ad spend, and what it says of each channel."""

from dataclasses import dataclass

import numpy as np

from sheetfit.core.ad_spend.baseline import Baseline
from sheetfit.core.ad_spend.history import History
from sheetfit.core.ad_spend.noise import Noise
from sheetfit.core.ad_spend.priors import Form
from sheetfit.core.ad_spend.response import Response
from sheetfit.core.arrays import Floats, Mask, lengths


@dataclass(frozen=True, eq=False)
class AdSpendModel:
    history: History
    form: Form
    response: Response
    baseline: Baseline
    baseline_coefficients: Floats
    # root' root is the covariance of the baseline's coefficients, then the response's parameters.
    root: Floats
    # Of the fitted rows.
    residuals: Floats
    noise: Noise
    freedom: float
    # A channel whose spend doesn't vary, and that has no test, is part of the baseline.
    varies: Mask

    @property
    def parameter_errors(self) -> Floats:
        """The standard errors of the response's parameters, by kind and channel."""
        errors = lengths(self.root[:, -len(self.response.parameters) : -1])
        return errors.reshape(self.response.by_kind.shape)

    @property
    def control_slopes(self) -> Floats:
        coefficients = self.baseline_coefficients
        return coefficients[len(coefficients) - self.history.controls.shape[1] :]

    def control_effects(self) -> tuple[Floats, Floats]:
        """What one more of each term of the controls brings, and its standard error."""
        stop = len(self.baseline_coefficients)
        return self.control_slopes, lengths(self.root[:, stop - len(self.control_slopes) : stop])

    def contributions(self, rows: Mask) -> tuple[Floats, Floats]:
        """What each channel and then all brought in those periods, with standard errors."""
        returns = self.response.returns(self.history.spend)[rows].sum(axis=0)
        gradients = self.return_gradients(1.0 * rows)
        gradients = np.column_stack([gradients, gradients.sum(axis=1)])
        return np.append(returns, returns.sum()), self.errors(gradients)

    def return_gradients(self, weights: Floats) -> Floats:
        return self.response.gradients_of_sums(self.history.spend, weights)

    def split_of_fit(self) -> tuple[Floats, Floats]:
        """Split each fitted value into the baseline and what each channel brought."""
        rows = self.history.fitted_rows
        returns = self.response.returns(self.history.spend)[rows]
        return self.history.outcome[rows] - self.residuals - returns.sum(axis=1), returns

    def extra_returns(self, rows: Mask) -> Floats:
        """The derivative of each channel's total return as all of its spend is scaled up."""
        by_period = self.response.extra_returns(self.history.spend)[rows]
        extra: Floats = by_period.sum(axis=0)
        return extra

    def gain(self, before: Floats, after: Floats) -> tuple[Floats, Floats]:
        """The change in each period's return between two steady spends, and its standard error."""
        gradients = self.response.steady_gradients(np.array([before, after]))
        gain = (self.response.steady(after) - self.response.steady(before)).sum()
        return np.array(gain), self.errors(np.append(gradients[1] - gradients[0], 0.0))

    def marginal_returns(self, spend: Floats) -> tuple[Floats, Floats]:
        """Each curve's slope at a steady spend, then their mean by spend, with standard errors."""
        step = 1e-4 * self.response.usual
        before, after = self.response.steady_gradients(np.array([spend, spend + step]))
        gradients = np.vstack([*map(np.diag, (after - before) / step), np.zeros(len(spend))])
        shares = spend * self.varies / (spend @ self.varies or 1.0)
        with_mean = np.column_stack([np.eye(len(spend)), shares])
        return self.response.steady_slope(spend) @ with_mean, self.errors(gradients @ with_mean)

    def errors(self, gradients: Floats) -> Floats:
        """The delta method's standard errors. The gradients may leave out those of the baseline."""
        return lengths(self.root[:, -len(gradients) :] @ gradients)
