"""A fitted model, and what follows from it without the data."""

import math
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from sheetfit.core.arrays import Floats
from sheetfit.core.deadline import check_deadline
from sheetfit.core.distributions import chi_squared_tail, critical_t, f_tail, two_sided_p
from sheetfit.core.least_squares.solution import Solution
from sheetfit.core.regression.covariances import COVARIANCES, NeweyWest, newey_west_lags
from sheetfit.core.regression.estimators import ESTIMATORS
from sheetfit.core.regression.estimators.base import Estimator, Likelihood
from sheetfit.core.regression.estimators.logistic import chance
from sheetfit.core.regression.fixed_effects import FixedEffects
from sheetfit.core.regression.residuals import Residuals, levels_at, offsets_at
from sheetfit.core.regression.sandwich import Sandwich
from sheetfit.core.regression.settings import Settings
from sheetfit.core.terms.design import Design
from sheetfit.core.terms.sample import Sample
from sheetfit.core.text import quoted

INTERCEPT = "Intercept"

type IntervalKind = Literal["prediction", "mean"]


@dataclass(frozen=True, eq=False)
class LinearModel:
    """A fitted regression. Vectors follow `terms`; a figure that doesn't exist is NaN.

    Where y is logged, predictions are in y's units, and everything else is in those of its log.
    """

    settings: Settings
    observations: int
    design: Design = field(repr=False)
    solution: Solution = field(repr=False)
    mean_weight: float = field(repr=False)
    mean_log_weight: float = field(repr=False)
    sandwich: Sandwich | None = field(default=None, repr=False)
    fixed_effects: FixedEffects | None = field(default=None, repr=False)
    # Ridge regression has the first, and logistic regression the second.
    penalty: float | None = None
    likelihood: Likelihood | None = None

    @property
    def estimator(self) -> Estimator:
        return ESTIMATORS[self.settings.method]

    def residuals_of(self, sample: Sample) -> Residuals:
        """`sample` is the one that was fitted."""
        filled = self.design.filled_sample(sample)
        return self.estimator.residuals(filled, self.design, self.solution, self.fixed_effects)

    @property
    def has_intercept(self) -> bool:
        """Fixed effects take the place of an intercept."""
        return self.settings.intercept and self.fixed_effects is None

    @property
    def predictors(self) -> tuple[str, ...]:
        return tuple(factor.name for factor in self.design.factors)

    @property
    def terms(self) -> tuple[str, ...]:
        return (INTERCEPT, *self.design.labels) if self.has_intercept else self.design.labels

    @property
    def coefficients(self) -> Floats:
        return self.solution.coefficients[not self.has_intercept :]

    @property
    def standard_errors(self) -> Floats:
        errors = self.solution.error_factors * self.residual_sd
        if self.sandwich is not None:
            errors *= self.sandwich.term_ratios
        return errors[not self.has_intercept :]

    @property
    def intercept(self) -> float:
        return float(self.solution.coefficients[0]) if self.settings.intercept else 0.0

    @property
    def slopes(self) -> Floats:
        return self.solution.coefficients[1:]

    @property
    def degrees_of_freedom(self) -> int:
        absorbed = self.fixed_effects.groupings.rank if self.fixed_effects else 0
        return self.observations - self.solution.rank - absorbed

    @property
    def error_freedom(self) -> float:
        """The degrees of freedom of t. A logistic fit has no scale to estimate, so its t is z."""
        if self.sandwich is not None and self.sandwich.freedom is not None:
            return self.sandwich.freedom
        return math.inf if self.estimator.is_logistic else self.degrees_of_freedom

    @property
    def model_freedom(self) -> int:
        return self.solution.rank - self.has_intercept

    @property
    def ssr(self) -> float:
        """The sum of squared residuals, each times its weight."""
        return self.solution.residual_length * self.solution.residual_length

    @property
    def explained_squares(self) -> float:
        return self.solution.explained_length * self.solution.explained_length

    @property
    def _cases_counted(self) -> float:
        """A logistic fit counts a weight as that many rows."""
        return self.observations * (self.mean_weight if self.estimator.is_logistic else 1)

    @property
    def mse(self) -> float:
        return self.ssr / self._cases_counted

    @property
    def rmse(self) -> float:
        return self.solution.residual_length / math.sqrt(self._cases_counted)

    @property
    def residual_sd(self) -> float:
        return self.solution.residual_sd

    @property
    def r2(self) -> float:
        """The share of y's variation about its mean (about zero with no intercept) explained."""
        return self.solution.explained if self.fixed_effects is None else 1 - self._unexplained

    @property
    def _unexplained(self) -> float:
        if self.fixed_effects is None:
            return self.solution.unexplained
        ratio = self.solution.residual_length / (self.fixed_effects.total_length or np.nan)
        return ratio * ratio

    @property
    def adjusted_r2(self) -> float:
        """1 − (1 − R²)(n − 1)/(n − k), with n in place of n − 1 where there is no intercept."""
        return self._adjusted(self._unexplained, self.degrees_of_freedom)

    def adjusted_r2_without(self, effects: Floats) -> float:
        """That of the least squares fit that lacks these parts along orthonormal axes."""
        total = math.hypot(self.solution.residual_length, self.solution.explained_length)
        parts = effects / (self.fixed_effects.total_length if self.fixed_effects else total)
        unexplained = self._unexplained + float(parts @ parts)
        return self._adjusted(unexplained, self.degrees_of_freedom + len(effects))

    def _adjusted(self, unexplained: float, freedom: int) -> float:
        if freedom <= 0 or not self.estimator.has_standard_errors:
            return np.nan
        return 1 - unexplained * (self.observations - self.settings.intercept) / freedom

    @property
    def f_statistic(self) -> float:
        """Tests that every slope is zero; by Wald's test where the errors are robust."""
        if not self.residual_sd > 0 or self.estimator.is_logistic:
            return np.nan
        if self.sandwich is not None:
            return self.sandwich.f_statistic
        ratio = self.solution.explained_length / self.residual_sd
        return ratio * ratio / self.model_freedom

    @property
    def f_p_value(self) -> float:
        """How often terms with no link would fit this well; by the likelihood ratio if logistic."""
        if self.likelihood is None:
            return f_tail(self.f_statistic, self.model_freedom, self.error_freedom)
        if self.sandwich is not None:
            wald = self.sandwich.f_statistic * self.model_freedom
            return chi_squared_tail(wald, self.model_freedom)
        gain = self.likelihood.null_deviance - self.likelihood.deviance
        return chi_squared_tail(max(gain, 0.0), self.model_freedom)

    @property
    def aic(self) -> float:
        return self._deviance + 2 * (self.observations - self.degrees_of_freedom)

    @property
    def bic(self) -> float:
        parameters = self.observations - self.degrees_of_freedom
        return self._deviance + math.log(self._cases_counted) * parameters

    @property
    def _deviance(self) -> float:
        """Minus twice the log likelihood, which for least squares is the normal one."""
        if not self.estimator.is_least_squares:
            return self.likelihood.deviance if self.likelihood else np.nan
        log_variance = 2 * math.log(self.rmse or np.nan) - self.mean_log_weight
        return self.observations * (math.log(2 * math.pi) + 1 + log_variance)

    def critical_t_at(self, level: float) -> float:
        return critical_t(level, self.error_freedom)

    @property
    def t_values(self) -> Floats:
        with np.errstate(divide="ignore", invalid="ignore"):
            return self.coefficients / self.standard_errors

    @property
    def p_values(self) -> Floats:
        return two_sided_p(self.t_values, self.error_freedom)

    def predict_at(self, x: Floats) -> Floats:
        """A prediction for each row. `x` holds each category's position in place of its name."""
        with np.errstate(all="ignore"):
            return self.unscaled(self._fitted_at(x, self._supported_offsets(x)))

    def unscaled(self, fitted: Floats) -> Floats:
        """From the scale that was fitted, such as a log or log odds, to y's own."""
        return chance(fitted) if self.estimator.is_logistic else self.design.unscaled_y(fitted)

    def interval_at(
        self,
        x: Floats,
        level: float,
        kind: IntervalKind = "prediction",
        weights: Floats | None = None,
    ) -> Floats:
        """Give rows of prediction, lower and upper bound, for one new case or for the mean.

        A case with no weight of its own is taken to have the mean weight, so that the unit of
        the weights doesn't change its interval. A logistic fit's interval is that of the chance.
        """
        with np.errstate(all="ignore"):
            offsets = self._supported_offsets(x)
            fitted = self._fitted_at(x, offsets)
            variance = self.relative_variance_at(offsets, kind, weights)
            if self.fixed_effects is not None:
                variance += self.fixed_effects.groupings.variance_at(x)
            margin = self.critical_t_at(level) * self.residual_sd * np.sqrt(variance)
            return self.unscaled(np.column_stack([fitted, fitted - margin, fitted + margin]))

    def relative_variance_at(
        self, offsets: Floats, kind: IntervalKind, weights: Floats | None = None
    ) -> Floats:
        """The variance of the fit or of a new case, over the residuals' own."""
        check_deadline()
        variance = self._relative_variance(self.solution.whitened(offsets))
        if kind == "prediction" and not self.estimator.is_logistic:
            own = np.array(np.nan) if weights is None else weights
            variance += 1 / np.where(own > 0, own, self.mean_weight)
        return variance

    @property
    def prediction_root(self) -> Floats:
        """The matrix R for which a new case's standard error is the length of R [1, offsets]."""
        whitener = self.solution.whitener
        root = whitener if self.sandwich is None else self.sandwich.root @ whitener
        scatter = np.eye(1, whitener.shape[1]) / math.sqrt(self.mean_weight)
        return self.residual_sd * np.vstack([scatter, root])

    def contrast(
        self, before: Floats, after: Floats, shares: Floats, level: float
    ) -> tuple[float, float]:
        """The mean change in the fit from the rows `before` to those `after`, and its margin.

        A logistic fit's is a change in the chance, with its margin by the delta method. It is NaN
        where columns overlap, as cities and countries do, so that neither moves alone.
        """
        design, solution = self.design, self.solution
        # A column that is wholly set aside is out of the model, and ties nothing down.
        binds = [self.is_fitted(design.column_of(term)) for term in self.terms_set_aside]
        with np.errstate(all="ignore"):
            step = shares[None] @ (design.matrix(after) - design.matrix(before))
            if (solution.broken_ties(step, constant=0.0) * binds).any():
                return np.nan, np.nan
            size, gradient = step[0] @ solution.slopes, np.append(0.0, step)
            if self.estimator.is_logistic:
                low, low_gradient = self._mean_chance(before, shares)
                high, gradient = self._mean_chance(after, shares)
                size, gradient = high - low, gradient - low_gradient
            (variance,) = self._relative_variance(gradient[None] @ solution.whitener.T)
            return float(size), self.critical_t_at(level) * self.residual_sd * variance**0.5

    def _mean_chance(self, x: Floats, shares: Floats) -> tuple[float, Floats]:
        """It comes with its gradient, by the constant and each slope."""
        offsets = self.offsets(x)
        chances = chance(self.solution.fitted_at(offsets))
        slopes = shares * chances * (1 - chances)
        return float(shares @ chances), np.append(slopes.sum(), slopes @ offsets)

    @property
    def lags(self) -> int | None:
        """How many Newey-West's errors allow for; None for other errors."""
        is_used = isinstance(COVARIANCES[self.settings.errors], NeweyWest)
        return newey_west_lags(self.settings, self.observations) if is_used else None

    @property
    def lacks_robust_errors(self) -> bool:
        """Whether one row alone decides some term, which then has no robust standard error."""
        return self.sandwich is not None and len(self.sandwich.blind) > 0

    def is_fitted(self, column: int) -> bool:
        """Whether any term of that column of x has a slope."""
        return not np.isnan(self.slopes[self.design.spans[column]]).all()

    def offsets(self, x: Floats) -> Floats:
        return offsets_at(x, self.design, self.solution, self.fixed_effects)

    @property
    def terms_set_aside(self) -> list[int]:
        """The positions of the slopes that are aliased, in the order of the solution's ties."""
        return np.flatnonzero(np.isnan(self.slopes)).tolist()

    def why_unsupported(self, x: Floats) -> str:
        """Say why a row can't be predicted, if it breaks a linear dependence in the data."""
        if self.fixed_effects and not self.fixed_effects.groupings.is_estimable(x).all():
            return (
                "No fitted row has this row's absorbed groups, or links them, so their effects are "
                "unknown; use groups that the data has."
            )
        with np.errstate(all="ignore"):
            broken = self.solution.broken_ties(self.offsets(x)).any(axis=0)
        if not broken.any():
            return ""
        term = self.design.labels[self.terms_set_aside[int(broken.argmax())]]
        return (
            f"In the data, {quoted(term)} was constant or a combination of other terms, and this "
            "row breaks that, so its effect is unknown; keep to the pattern, or leave it out."
        )

    def _supported_offsets(self, x: Floats) -> Floats:
        offsets = self.offsets(x)
        if len(self.solution.ties):
            offsets[self.solution.broken_ties(offsets).any(axis=1)] = np.nan
        if self.fixed_effects is not None:
            offsets[~self.fixed_effects.groupings.is_estimable(x)] = np.nan
        return offsets

    def _fitted_at(self, x: Floats, offsets: Floats) -> Floats:
        levels = levels_at(x, self.solution, self.fixed_effects)
        fitted: Floats = levels + (offsets * self.solution.slopes).sum(axis=1)
        return fitted

    def _relative_variance(self, whitened: Floats) -> Floats:
        check_deadline()
        if self.sandwich is not None:
            return self.sandwich.variance(whitened)
        variance: Floats = np.einsum("ij,ij->i", whitened, whitened)
        return variance
