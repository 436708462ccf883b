"""Batch gradient descent on standardised columns."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from sheetfit.core.arrays import Floats, lengths
from sheetfit.core.deadline import check_deadline
from sheetfit.core.errors import FitError
from sheetfit.core.least_squares.solution import Solution
from sheetfit.core.regression.estimators.base import Estimate, Estimator, least_squares
from sheetfit.core.regression.residuals import Residuals
from sheetfit.core.regression.settings import MAX_STEPS, Settings
from sheetfit.core.terms.design import Design
from sheetfit.core.terms.sample import Sample

AGREEMENT = 1e-8
EVERY_STEP_UNTIL = 1024
# With momentum, higher powers of a step lose the digits that nearly parallel columns need.
_LONGEST_WITH_MOMENTUM = 8
_STANDSTILL = 4e-15
# Plain steps number about 20 times this ratio of curvatures; with momentum, 40 times its root.
_MOMENTUM_FROM = 5000


@dataclass(frozen=True, eq=False)
class Descent:
    """The path: every early step, then each doubling of the count, and the last."""

    steps: list[int]
    ssr: Floats
    # A row for each of those steps, running over the constant and then each term.
    coefficients: Floats
    arrival: Solution
    has_converged: bool

    def require_converged(self, limit: int | None) -> None:
        if not self.has_converged:
            was_cut_short = self.steps[-1] == limit != MAX_STEPS
            remedy = "raise steps" if was_cut_short else "use fewer terms"
            raise FitError(
                f"Gradient descent has not converged to 8 digits after {self.steps[-1]:,} steps; "
                f"{remedy}, leave out any rate, or use method=ols."
            )


class GradientDescent(Estimator):
    refuses = ("absorb",)

    def estimate(self, sample: Sample, design: Design, settings: Settings) -> Estimate:
        exact = least_squares(sample, design, settings.intercept)
        descent = descend(exact, settings.rate, settings.steps, listed=1)
        descent.require_converged(settings.steps)
        return Estimate(Residuals(sample, design, descent.arrival))


def descend(
    exact: Residuals, rate: float | None, steps: int | None, listed: int = EVERY_STEP_UNTIL
) -> Descent:
    """Start from the flat line at the mean, or at zero where there is no intercept.

    The least squares fit says which columns are redundant, and whether the descent has arrived.
    """
    solution, shares = exact.solution, exact.sample.shares
    has_constant = exact.has_constant
    active = np.array(solution.fitted[has_constant:])
    columns = np.column_stack([exact.offsets[:, active - 1], exact.y])
    means = columns[0] + shares @ (columns - columns[0]) if has_constant else 0 * columns[0]
    columns = (columns - means) * np.sqrt(shares)[:, None]
    spreads = lengths(columns)
    spreads[spreads == 0] = 1.0
    columns /= spreads
    products = columns.T @ columns
    if not (np.isfinite(products).all() and products.diagonal()[:-1].all()):
        raise FitError(
            "These numbers are too large or too small for gradient descent; change their units."
        )
    correlations, y_correlations = products[:-1, :-1], products[-1, :-1]

    rate, momentum, enough = _pace(correlations, rate)
    path = dict(
        _path(
            _step(correlations, y_correlations, rate, momentum),
            len(y_correlations),
            min(steps or enough, enough),
            listed,
        )
    )
    standardised = np.array(list(path.values()))
    units = spreads[-1] / spreads[:-1]
    points = np.zeros((len(path), len(solution.coefficients)))
    points[:, active] = standardised * units
    points[:, 0] = means[-1] - points[:, active] @ means[:-1]
    coefficients = np.where(np.isnan(solution.coefficients), np.nan, points @ solution.conversion)
    coefficients.flags.writeable = False

    # Measured up from the minimum, as measuring down from the total would cancel.
    gaps = standardised - solution.slopes[active - 1] / units
    total = np.hypot(solution.residual_length, solution.explained_length)
    ssr = np.square(solution.residual_length) + total**2 * (gaps @ correlations * gaps).sum(axis=1)
    arrival = solution._replace(
        coefficients=coefficients[-1], y_at_origin=points[-1, 0], slopes=points[-1, 1:]
    )
    return Descent(list(path), ssr, coefficients, arrival, _agree(arrival, solution, float(total)))


def _agree(arrival: Solution, exact: Solution, total: float) -> bool:
    ours, theirs = arrival.coefficients, exact.coefficients
    # A coefficient of zero has no digits to agree on.
    level = abs(exact.y_at_origin * exact.conversion[0])
    is_zero = abs(ours) + abs(theirs) <= 1e-9 * (total * exact.error_factors + level * 1e-3)
    return bool((is_zero | (abs(ours - theirs) <= AGREEMENT * abs(theirs)))[exact.fitted].all())


def _pace(correlations: Floats, rate: float | None) -> tuple[float, float, int]:
    """The rate, the momentum, and how many steps are worth taking."""
    flattest, steepest = np.linalg.eigvalsh(correlations)[[0, -1]].tolist()
    if rate is not None:
        if rate * steepest >= 2 - 1e-12:
            raise FitError(
                f"Gradient descent diverges at rate={rate:g}, as each step overshoots by more "
                f"than the last; use a rate below {2 / steepest:.3g}, or leave rate out."
            )
        return rate, 0.0, MAX_STEPS
    if steepest < _MOMENTUM_FROM * flattest:
        # Near the fastest that is stable, but slow enough for one column to show a path.
        return min(0.5, 1.8 / (flattest + steepest)), 0.0, MAX_STEPS
    root = math.sqrt(steepest / max(flattest, 1e-16))
    return 1 / steepest, (root - 1) / (root + 1), min(round(50 * root), MAX_STEPS)


def _step(correlations: Floats, y_correlations: Floats, rate: float, momentum: float) -> Floats:
    """One step, as a matrix that multiplies the slopes b, any earlier slopes, and 1.

    b ← b − rate × (correlations b − y_correlations), the gradient being that of half the MSE. With
    Nesterov's momentum, b first moves on by that share of its last step.
    """
    size = len(y_correlations)
    plain, shift = np.eye(size) - rate * correlations, rate * y_correlations[:, None]
    if momentum:
        ahead = np.hstack([(1 + momentum) * plain, -momentum * plain, shift])
        return np.vstack([ahead, np.eye(size, 2 * size + 1), np.eye(1, 2 * size + 1, 2 * size)])
    return np.vstack([np.hstack([plain, shift]), np.eye(1, size + 1, size)])


def _path(step: Floats, size: int, limit: int, listed: int) -> Iterator[tuple[int, Floats]]:
    """Take the first `listed` steps one by one, and then ever more at once, by powers of `step`."""
    state, done = np.eye(len(step))[-1], 0
    leap, stride, longest = step, 1, _LONGEST_WITH_MOMENTUM if len(step) > size + 1 else limit
    yield 0, state[:size]
    while done < limit:
        check_deadline()
        if done >= listed and (wanted := min(done, limit - done, longest)) != stride:
            leap = leap @ leap if wanted == 2 * stride else np.linalg.matrix_power(step, wanted)
            stride = wanted
        before, state, done = state[:size], leap @ state, done + stride
        is_still = abs(state[:size] - before).max() <= _STANDSTILL * abs(state[:size]).max()
        if done <= listed or done.bit_count() == 1 or done == limit or is_still:
            yield done, state[:size]
        if is_still:
            return
