"""A fitted model of ad spend, and what it says of the past and of a plan."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sheetfit.core.ad_spend.baseline import Baseline
from sheetfit.core.ad_spend.history import History
from sheetfit.core.ad_spend.noise import Noise
from sheetfit.core.ad_spend.priors import Form
from sheetfit.core.ad_spend.response import Response
from sheetfit.core.arrays import Floats, Indexes, Mask, lengths
from sheetfit.core.time.calendar import YEAR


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
    # Their standard deviation with every row at full weight, as odd rows will come again.
    scatter: float
    freedom: float
    # A channel whose spend doesn't vary is part of the baseline.
    varies: Mask

    @property
    def parameter_errors(self) -> Floats:
        """The standard errors of the response's parameters, by kind and channel."""
        errors = lengths(self.root[:, -len(self.response.parameters) : -1])
        return errors.reshape(self.response.by_kind.shape)

    def contributions(self) -> tuple[Floats, Floats]:
        """The total from each channel and then from all, and their standard errors."""
        spend, rows = self.history.spend, self.history.is_recorded
        returns = self.response.returns(spend)[rows].sum(axis=0)
        by_kind, by_opening = (each[rows].sum(axis=0) for each in self.response.gradients(spend))
        gradients = np.vstack([*map(np.diag, by_kind), by_opening])
        gradients = np.column_stack([gradients, gradients.sum(axis=1)])
        return np.append(returns, returns.sum()), self._errors(gradients)

    def split_of_fit(self) -> tuple[Floats, Floats]:
        """Split each fitted value into the baseline and what each channel brought."""
        rows = self.history.fitted_rows
        returns = self.response.returns(self.history.spend)[rows]
        return self.history.outcome[rows] - self.residuals - returns.sum(axis=1), returns

    @cached_property
    def credits_nearly_all(self) -> bool:
        """Whether ads get almost the whole outcome, which suggests that they get too much."""
        baseline, returns = self.split_of_fit()
        return bool(returns.sum() > 0.9 * (returns.sum() + baseline.sum()) > 0)

    def extra_returns(self) -> Floats:
        """The derivative of each channel's total return as all of its spend is scaled up."""
        by_period = self.response.extra_returns(self.history.spend)[self.history.is_recorded]
        extra: Floats = by_period.sum(axis=0)
        return extra

    def gain(self, before: Floats, after: Floats) -> tuple[Floats, Floats]:
        """The change in each period's return between two steady spends, and its standard error."""
        gradients = self.response.steady_gradients(np.array([before, after]))
        gain = (self.response.steady(after) - self.response.steady(before)).sum()
        return np.array(gain), self._errors(np.append(gradients[1] - gradients[0], 0.0))

    def marginal_returns(self, spend: Floats) -> tuple[Floats, Floats]:
        """The slope of each channel's curve at a steady spend, and its standard error."""
        step = 1e-4 * self.response.usual
        before, after = self.response.steady_gradients(np.array([spend, spend + step]))
        gradients = np.vstack([*map(np.diag, (after - before) / step), np.zeros(len(spend))])
        return self.response.steady_slope(spend), self._errors(gradients)

    def predict(self, periods: Indexes, spend: Floats, controls: Floats) -> tuple[Floats, Floats]:
        """Predict periods after the last fitted one, with standard errors. `spend` covers all."""
        last = self.history.fitted_rows[-1]
        rows = np.append(last, periods)
        columns = self.baseline.columns(rows, np.vstack([self.history.controls[last], controls]))
        fitted = columns @ self.baseline_coefficients + self.response.returns(spend)[rows].sum(
            axis=1
        )
        gradients = np.hstack([columns, self.response.jacobian(spend)[rows]])
        # What is left of the last miss.
        persisting = self.noise.autocorrelation ** (periods - last)
        parameter_error = self._errors((gradients[1:] - np.outer(persisting, gradients[0])).T)
        scatter = self.scatter * np.sqrt(1 - persisting**2)
        last_miss = self.noise.weighted(self.residuals)[-1]
        return fitted[1:] + persisting * last_miss, np.hypot(parameter_error, scatter)

    def predict_plan(
        self, plan: Floats, controls: Floats, is_unknown: Mask
    ) -> tuple[Floats, Floats]:
        """The plan follows on from the history. Unknown controls take their last year's mean."""
        history = self.history
        periods = self._next_periods(len(plan))
        spend = np.zeros((periods[-1] + 1, plan.shape[1]))
        spend[: len(history.spend)], spend[periods] = history.spend, plan
        recent = history.fitted_rows
        if history.days is not None:
            recent = recent[recent > recent[-1] - max(round(YEAR / history.days), 4)]
        known = history.controls[recent]
        fitted, errors = self.predict(
            periods, spend, np.where(is_unknown, known.mean(axis=0), controls)
        )
        # A control that never changed has no measured effect.
        ever = history.controls[history.fitted_rows]
        fitted[((controls != ever[0]) & (np.ptp(ever, axis=0) == 0) & ~is_unknown).any(axis=1)] = (
            np.nan
        )
        slopes = self.baseline_coefficients[len(self.baseline_coefficients) - len(is_unknown) :]
        return fitted, np.hypot(errors, (known @ (slopes * is_unknown)).std())

    def _next_periods(self, count: int) -> Indexes:
        start = len(self.history.spend)
        if self.history.unit != "day":
            return np.arange(start, start + count)
        # A business that records no weekends plans none either.
        days = np.arange(start, start + 7 * count)
        return days[np.isin(days % 7, self.history.fitted_rows % 7)][:count]

    def _errors(self, gradients: Floats) -> Floats:
        """The delta method's standard errors. The gradients may leave out those of the baseline."""
        return lengths(self.root[:, -len(gradients) :] @ gradients)
