"""Logistic regression, by Newton's method on the log likelihood."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from sheetfit.core.arrays import Floats
from sheetfit.core.deadline import check_deadline
from sheetfit.core.errors import ChoiceError, FitError
from sheetfit.core.least_squares.products import BLOCK_ROWS
from sheetfit.core.regression.estimators.base import (
    Estimate,
    Estimator,
    Likelihood,
    least_squares,
)
from sheetfit.core.regression.residuals import Residuals
from sheetfit.core.regression.settings import Settings
from sheetfit.core.terms.design import Design
from sheetfit.core.terms.factors import Categorical
from sheetfit.core.terms.sample import Sample
from sheetfit.core.text import listed, quoted

_MOST_STEPS = 60
# Newton's steps square their error, so one this small ends at the maximum.
_CONVERGED = 1e-7
# A step that lowers no row's likelihood by this share of another's gain leads off to infinity.
_SEPARATED = 1e-9
# A step that moves no log odds further than this is sure to raise the likelihood.
_SAFE_STEP = 1.75
# Where the outcomes are separated, each step adds about 1 to some log odds, for ever.
_RUNAWAY = 0.5
_JITTER = 1e-18


def chance(log_odds: Floats) -> Floats:
    chances: Floats = 1 / (1 + np.exp(-log_odds))
    return chances


class LogisticResiduals(Residuals):
    """The fitted values are chances. The weighted fit is that of Newton's last step."""

    @cached_property
    def log_odds(self) -> Floats:
        log_odds: Floats = self.solution.y_at_origin + self.offsets @ self.solution.slopes
        return log_odds

    @cached_property
    def raw(self) -> Floats:
        return np.where(self.y == 1, chance(-self.log_odds), -chance(self.log_odds))

    @cached_property
    def weights(self) -> Floats:
        own = 1.0 if self.sample.weights is None else self.sample.weights
        return own * self._variances

    @cached_property
    def standardised(self) -> Floats:
        """Pearson's residuals."""
        return self.weighted(self.raw / self._variances)

    @cached_property
    def studentized(self) -> Floats:
        """There is no scale to estimate, so leverage is all that they allow for."""
        studentized: Floats = self.standardised / np.sqrt(self.leverage_complement)
        return studentized

    @property
    def auc(self) -> float:
        return area_under_curve(self.y, self.log_odds, self.sample.shares)

    @cached_property
    def _variances(self) -> Floats:
        return np.maximum(chance(self.log_odds) * chance(-self.log_odds), 1e-300)


def area_under_curve(y: Floats, scores: Floats, shares: Floats) -> float:
    """How often a yes scores above a no, with a tie counting as half."""
    places = np.unique(scores, return_inverse=True)[1]
    yes, no = np.bincount(places, shares * y), np.bincount(places, shares * (1 - y))
    return float(yes @ (no.cumsum() - no / 2) / (yes.sum() * no.sum()))


class Logistic(Estimator):
    """A weight counts as that many rows."""

    is_least_squares, is_logistic = False, True
    refuses = ("absorb", "change")
    residuals = LogisticResiduals

    def estimate(self, sample: Sample, design: Design, settings: Settings) -> Estimate:
        if not sample.is_yes_or_no:
            raise ChoiceError(
                f"method=logistic needs {quoted(sample.y_name)} to hold both 0 and 1, TRUE and "
                "FALSE, or Yes and No, and nothing else."
            )
        if design.logs_y:
            raise ChoiceError("method=logistic can't be combined with a log of y; use log=x.")
        if sample.weights is not None and settings.errors != "classic":
            raise ChoiceError(
                "With method=logistic a weight counts as that many rows, so weights can't be "
                "combined with errors; take one of them out."
            )
        start = least_squares(sample, design, settings.intercept)
        solution, y = start.solution, sample.y
        weights = np.ones(len(y)) if sample.weights is None else sample.weights
        # On these columns the first Hessian is nearly the identity, however alike the terms are.
        columns = solution.whitener[:, 1:] @ start.offsets.T
        columns += solution.whitener[:, :1]
        mean = float(sample.shares @ y) if settings.intercept else 0.5
        # Fisher's discriminant, which is a multiple of the least squares fit, is a close start.
        scale = 1 / (mean * (1 - mean) * max(solution.unexplained, 0.5))
        guess = np.log(mean / (1 - mean)) + scale * (y - mean) if settings.intercept else 0 * y
        effects, hessian = _maximise(columns, weights, columns @ (weights * guess), start)

        root, point = np.linalg.inv(np.linalg.cholesky(hessian)), effects @ solution.whitener
        term_whitener = root @ solution.term_whitener
        log_odds = effects @ columns
        solution = solution._replace(
            coefficients=effects @ solution.term_whitener,
            error_factors=np.hypot.reduce(term_whitener, axis=0, initial=0.0),
            term_whitener=term_whitener,
            residual_sd=1.0,
            residual_length=float(np.sqrt(weights @ (y - chance(log_odds)) ** 2)),
            explained_length=np.nan,
            explained=np.nan,
            unexplained=np.nan,
            y_at_origin=float(point[0]),
            slopes=point[1:],
            whitener=root @ solution.whitener,
        )
        null_deviance = -2 * weights.sum() * (mean * np.log(mean) + (1 - mean) * np.log1p(-mean))
        likelihood = Likelihood(_deviance(log_odds, y, weights), float(null_deviance))
        return Estimate(LogisticResiduals(sample, design, solution), likelihood=likelihood)


def _maximise(
    columns: Floats, weights: Floats, effects: Floats, start: Residuals
) -> tuple[Floats, Floats]:
    """The coefficients of the columns at the maximum, and the Hessian there."""
    y = start.sample.y
    signs, log_odds = 2 * y - 1, effects @ columns
    for _ in range(_MOST_STEPS):
        hessian, gradient = _derivatives(columns, weights, signs, log_odds)
        step = np.linalg.solve(hessian + _JITTER * np.eye(len(hessian)), gradient)
        change = step @ columns
        gains = signs * change
        lowest, highest = gains.min(), gains.max()
        if highest > _RUNAWAY and lowest > -_SEPARATED * highest:
            break
        if (size := max(highest, -lowest)) < _CONVERGED:
            return effects + step, hessian
        if size > _SAFE_STEP:
            before = _deviance(log_odds, y, weights)
            while _deviance(log_odds + change, y, weights) > before * (1 + 1e-12):
                step, change = step / 2, change / 2
        effects, log_odds = effects + step, log_odds + change
    raise _separation(start, step @ start.solution.whitener[:, 1:])


def _derivatives(
    columns: Floats, weights: Floats, signs: Floats, log_odds: Floats
) -> tuple[Floats, Floats]:
    """Minus the Hessian of the log likelihood, and its gradient, summed over blocks of rows."""
    hessian, gradient = np.zeros((len(columns), len(columns))), np.zeros(len(columns))
    for first in range(0, len(signs), BLOCK_ROWS):
        check_deadline()
        rows = slice(first, first + BLOCK_ROWS)
        block, misses = columns[:, rows], chance(-signs[rows] * log_odds[rows])
        weighted = weights[rows] * misses
        hessian += (block * (weighted * (1 - misses))) @ block.T
        gradient += block @ (weighted * signs[rows])
    return hessian, gradient


def _deviance(log_odds: Floats, y: Floats, weights: Floats) -> float:
    against = (1 - 2 * y) * log_odds
    return 2 * float(weights @ (np.maximum(against, 0) + np.log1p(np.exp(-abs(against)))))


def _separation(start: Residuals, direction: Floats) -> FitError:
    """Name a category or a column that separates the outcomes alone, or else those that do so."""
    sample, design, y = start.sample, start.design, start.sample.y
    reason = "so its log odds are infinite"
    for factor in design.factors:
        values, name = sample.x[:, factor.column], quoted(factor.name)
        if isinstance(factor, Categorical):
            for code in factor.seen:
                if len(own := y[values == code]) and own.min() == own.max():
                    return FitError(
                        f"Every row with {quoted(factor.categories[code])} under {name} is a "
                        f"{'yes' if own[0] else 'no'}, {reason}; merge that category with "
                        "another, or leave the column out."
                    )
        elif factor.labels and np.ptp(values) > 0:
            yes, no = values[y == 1], values[y == 0]
            if yes.min() >= no.max() or no.min() >= yes.max():
                return FitError(
                    f"{name} separates the yeses from the noes, {reason}; leave it out, as it may "
                    "be a result of the outcome, or add more rows."
                )
    along = replace(start, solution=start.solution._replace(slopes=direction))
    parts = np.array([along.part_of_fit(factor.column).std() for factor in design.factors])
    names = [quoted(design.factors[n].name) for n in np.flatnonzero(parts >= parts.max() / 10)[:3]]
    return FitError(
        f"Together, {listed(names)} separate the yeses from the noes, so their log odds are "
        "infinite; leave one out, or add more rows."
    )
