"""What an estimator consists of, and least squares, from which most of them start."""

from typing import NamedTuple

import numpy as np

from sheetfit.core.arrays import Floats, lengths
from sheetfit.core.errors import TooLittleDataError
from sheetfit.core.least_squares.solution import Expansion, Solution
from sheetfit.core.least_squares.solver import solve
from sheetfit.core.regression.fixed_effects import absorb, groupings_of
from sheetfit.core.regression.residuals import Residuals
from sheetfit.core.regression.settings import Settings
from sheetfit.core.terms.design import Design
from sheetfit.core.terms.sample import Sample

NO_SLOPE = "No two values of x differ, so there is no slope; choose another x."
_ALL_ABSORBED = (
    "{0} never changes within the groups that are absorbed, so there is no slope; absorb fewer "
    "columns, or choose another {0}."
)
# What is left of a column after its fixed effects carries this many times its own rounding.
_ABSORBED_ROUNDING = 1e3


class Likelihood(NamedTuple):
    """Minus twice the log likelihood: of the fit, and of one with no x."""

    deviance: float
    null_deviance: float

    @property
    def pseudo_r2(self) -> float:
        """McFadden's."""
        return 1 - self.deviance / self.null_deviance


class Estimate(NamedTuple):
    residuals: Residuals
    # An estimator's own covariance along the residuals' axes, as a multiple of the classic one.
    covariance: Floats | None = None
    # Directions along those axes that rest on one row, once the estimator has set others aside.
    blind: Floats | None = None
    penalty: float | None = None
    likelihood: Likelihood | None = None


class Estimator:
    """Least squares. Each other estimator overrides what differs."""

    # Whether it ends at the least squares fit, so that all the figures of that fit are its own.
    is_least_squares = True
    has_standard_errors = True
    # Whether it fits the log odds of a yes.
    is_logistic = False
    # The options that it can't be combined with.
    refuses: tuple[str, ...] = ()
    residuals: type[Residuals] = Residuals

    def estimate(self, sample: Sample, design: Design, settings: Settings) -> Estimate:
        return Estimate(least_squares(sample, design, settings.intercept))


def least_squares(sample: Sample, design: Design, intercept: bool) -> Residuals:
    """It also settles which terms are redundant."""
    require_rows(len(sample.y), len(design.labels) + intercept)
    y, x = design.scaled_y(sample.y), design.matrix(sample.x)
    if sample.absorbed:
        return _within_groups(sample, design, np.vstack([x.T, y]))
    solution = solve(y, x, sample.weights, intercept, design.expansion(sample.x))
    if solution.rank == intercept:
        raise TooLittleDataError(NO_SLOPE)
    return Residuals(sample, design, solution)


def _within_groups(sample: Sample, design: Design, values: Floats) -> Residuals:
    """By Frisch, Waugh and Lovell, the slopes are those of what the fixed effects leave."""
    sizes = np.append(0.0, abs(values).max(axis=1)) * _ABSORBED_ROUNDING
    effects = absorb(groupings_of(sample), sample, values)
    values -= effects.at(sample.x, slice(None))
    expansion = Expansion(sizes, design.carries, None)
    solution = solve(values[-1], values[:-1].T, sample.weights, False, expansion)
    if solution.rank == 0:
        raise TooLittleDataError(_ALL_ABSORBED.format("x"))
    if np.isnan(solution.explained):
        raise TooLittleDataError(_ALL_ABSORBED.format("y"))
    freedom = len(sample.y) - solution.rank - effects.groupings.rank
    scatter = solution.residual_length / np.sqrt(freedom) if freedom > 0 else np.nan
    return Residuals(sample, design, solution._replace(residual_sd=float(scatter)), effects)


def moved(start: Residuals, step: Floats) -> Solution:
    """The solution after a step along its axes, with the length of its new residuals."""
    solution = start.solution
    point = np.append(solution.y_at_origin, solution.slopes) + step @ solution.whitener
    return solution._replace(
        coefficients=solution.coefficients + step @ solution.term_whitener,
        y_at_origin=float(point[0]),
        slopes=point[1:],
        residual_length=float(lengths(start.weighted(start.raw) - start.axes @ step)),
        explained_length=np.nan,
        explained=np.nan,
        unexplained=np.nan,
    )


def too_few_rows(rows: int, needed: int) -> TooLittleDataError:
    return TooLittleDataError(
        f"This fit needs at least {needed} complete rows but has {rows}; add more rows."
    )


def require_rows(rows: int, needed: int) -> None:
    if rows < needed:
        raise too_few_rows(rows, needed)
