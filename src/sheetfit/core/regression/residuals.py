"""A fit, row by row. Use it where numpy's warnings are off: what doesn't exist is NaN."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from sheetfit.core.arrays import Floats, lengths
from sheetfit.core.deadline import check_deadline
from sheetfit.core.least_squares.solution import Solution
from sheetfit.core.regression.fixed_effects import FixedEffects, absorb
from sheetfit.core.terms.design import Design
from sheetfit.core.terms.sample import Sample

# A leverage this close to 1 is 1 but for rounding.
LEVERAGE_TOLERANCE = 1e-9


def offsets_at(
    x: Floats, design: Design, solution: Solution, effects: FixedEffects | None
) -> Floats:
    """The solver's columns for these rows, less their origin or their fixed effects."""
    return design.matrix(x) - (solution.x_origin if effects is None else effects.at(x, slice(-1)).T)


def levels_at(x: Floats, solution: Solution, effects: FixedEffects | None) -> Floats | float:
    """The fit where those offsets are zero."""
    return solution.y_at_origin if effects is None else effects.at(x, slice(-1, None))[0]


@dataclass(frozen=True, eq=False)
class Residuals:
    sample: Sample
    design: Design
    solution: Solution
    fixed_effects: FixedEffects | None = None

    @property
    def rank(self) -> int:
        """The number of coefficients, counting any that are absorbed."""
        return self.solution.rank + (self.fixed_effects.groupings.rank if self.fixed_effects else 0)

    @property
    def freedom(self) -> int:
        return len(self.y) - self.rank

    @property
    def has_constant(self) -> bool:
        return self.solution.fitted[0] == 0

    @cached_property
    def weights(self) -> Floats | None:
        return self.sample.weights

    @cached_property
    def y(self) -> Floats:
        """y is on the scale that was fitted, as is everything here but the leave-one-out error."""
        return self.design.scaled_y(self.sample.y)

    @cached_property
    def offsets(self) -> Floats:
        return offsets_at(self.sample.x, self.design, self.solution, self.fixed_effects)

    @property
    def centred_y(self) -> Floats:
        """y less its level at the origin, or less its fixed effects."""
        return self.y - levels_at(self.sample.x, self.solution, self.fixed_effects)

    @cached_property
    def raw(self) -> Floats:
        if self.solution.residual_length == 0:
            return np.zeros(len(self.y))
        residuals: Floats = self.centred_y - self.offsets @ self.solution.slopes
        return residuals

    @property
    def fitted(self) -> Floats:
        return self.y - self.raw

    @cached_property
    def in_time(self) -> Residuals:
        """The same fit, with its rows in order of time."""
        order = self.sample.order
        return self if order is None else replace(self, sample=self.sample.take(order))

    def part_of_fit(self, column: int) -> Floats:
        """What that column of x adds to each fitted value, give or take a constant."""
        span = self.design.spans[column]
        part: Floats = self.offsets[:, span] @ self.solution.slopes[span]
        return part

    def weighted(self, values: Floats) -> Floats:
        """Multiply each row by the root of its weight, which makes the fit an unweighted one."""
        return values if self.weights is None else (values.T * np.sqrt(self.weights)).T

    def within_groups(self, values: Floats) -> Floats:
        """What any fixed effects leave of these columns, which lie one to a row."""
        if self.fixed_effects is None:
            return values
        effects = absorb(self.fixed_effects.groupings, self.sample, values)
        return values - effects.at(self.sample.x, slice(None))

    @cached_property
    def axes(self) -> Floats:
        """Orthonormal columns that span the weighted terms, with any constant first."""
        check_deadline()
        return self.weighted(self.solution.whitened(self.offsets))

    @property
    def effects(self) -> Floats:
        """The fit along each of the axes but the constant's, in units of the residuals' spread."""
        centred = self.offsets @ self.solution.slopes
        parts: Floats = self.weighted(centred) / self.solution.residual_sd @ self.axes
        return parts

    @cached_property
    def standardised(self) -> Floats:
        """The weighted residuals over s, so that their squares sum to the degrees of freedom."""
        return self.weighted(self.raw) / self.solution.residual_sd

    @cached_property
    def leverage(self) -> Floats:
        leverage: Floats = np.einsum("ij,ij->i", self.axes, self.axes)
        if self.fixed_effects is not None:
            variances = self.fixed_effects.groupings.variance_at(self.sample.x)
            leverage += variances if self.weights is None else variances * self.weights
        return np.where(leverage > 1 - LEVERAGE_TOLERANCE, 1.0, leverage)

    @cached_property
    def leverage_complement(self) -> Floats:
        """1 − leverage; NaN for a row that the fit must pass through, whatever its y."""
        return np.where(self.leverage < 1, 1 - self.leverage, np.nan)

    @cached_property
    def studentized(self) -> Floats:
        """The externally studentized residuals, whose s comes from a fit without their own row."""
        internal = self.standardised / np.sqrt(self.leverage_complement)
        others = self.freedom - internal**2
        others[(others < 1e-13 * self.freedom) | (self.freedom == 1)] = 0.0
        external: Floats = internal * np.sqrt((self.freedom - 1) / others)
        return external

    @property
    def cooks_distance(self) -> Floats:
        return (self.standardised / self.leverage_complement) ** 2 * self.leverage / self.rank

    @property
    def mae(self) -> float:
        return float(abs(self.raw) @ self.sample.shares)

    @property
    def leave_one_out_misses(self) -> Floats:
        """The error, in y's own units, of predicting each row from all the others."""
        return self.in_units_of_y(self.raw / self.leverage_complement)

    def in_units_of_y(self, misses: Floats) -> Floats:
        return -self.sample.y * np.expm1(-misses) if self.design.logs_y else misses

    def leave_one_out_rmse(self) -> float:
        return float(lengths(self.leave_one_out_misses * np.sqrt(self.sample.shares)))

    @property
    def variance_inflation(self) -> Floats:
        """The VIF of each slope. It is measured about zero where the fit has no constant."""
        check_deadline()
        values = self.within_groups(self.design.term_values(self.sample.x)).T
        if self.has_constant:
            values = values - self.sample.shares @ values
        inflation = (lengths(self.weighted(values)) * self.solution.error_factors[1:]) ** 2
        return np.maximum(inflation, 1.0)
