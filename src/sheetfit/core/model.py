"""`fit`, and the model that it returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from sheetfit.core.arrays import (
    Floats,
    as_floats,
    as_matrix,
    as_vector,
    column_names,
    labels_given,
    require_same_index,
)
from sheetfit.core.errors import FitError, TooLittleDataError
from sheetfit.core.solver import Solution, solve
from sheetfit.core.student import critical_t, two_sided_p

INTERCEPT = "Intercept"
MAX_PREDICTORS = 250

IntervalKind: TypeAlias = Literal["prediction", "mean"]


@dataclass(frozen=True, eq=False)
class Model:
    """A fitted regression. Vectors follow `terms`; a figure that doesn't exist is NaN."""

    predictors: tuple[str, ...]
    has_intercept: bool
    observations: int
    rows_left_out: int
    level: float
    _mean_weight: float = field(repr=False)
    _is_named: bool = field(repr=False)
    _solution: Solution = field(repr=False)

    @property
    def terms(self) -> tuple[str, ...]:
        return (INTERCEPT, *self.predictors) if self.has_intercept else self.predictors

    @property
    def coefficients(self) -> Floats:
        return self._solution.coefficients[-len(self.terms) :]

    @property
    def standard_errors(self) -> Floats:
        return self._solution.standard_errors[-len(self.terms) :]

    @property
    def intercept(self) -> float:
        return float(self._solution.coefficients[0]) if self.has_intercept else 0.0

    @property
    def slopes(self) -> Floats:
        return self._solution.coefficients[1:]

    @property
    def degrees_of_freedom(self) -> int:
        return self.observations - self._solution.rank

    @property
    def residual_sd(self) -> float:
        return self._solution.residual_sd

    @property
    def r2(self) -> float:
        """The share of y's variation about its mean (about zero with no intercept) explained."""
        return self._solution.explained

    @property
    def adjusted_r2(self) -> float:
        """1 − (1 − R²)(n − 1)/(n − k), with n in place of n − 1 where there is no intercept."""
        if self.degrees_of_freedom == 0:
            return np.nan
        total_freedom = self.observations - self.has_intercept
        return 1 - self._solution.unexplained * total_freedom / self.degrees_of_freedom

    @property
    def margins(self) -> Floats:
        """Half the width of each coefficient's confidence interval."""
        return critical_t(self.level, self.degrees_of_freedom) * self.standard_errors

    @property
    def p_values(self) -> Floats:
        with np.errstate(divide="ignore", invalid="ignore"):
            return two_sided_p(self.coefficients / self.standard_errors, self.degrees_of_freedom)

    def predict(self, new_x: ArrayLike) -> Floats:
        """One prediction for each row; NaN for a row with a gap."""
        with np.errstate(all="ignore"):
            return self._predict_at(self._offsets(new_x))

    def interval(
        self, new_x: ArrayLike, kind: IntervalKind = "prediction", weights: ArrayLike | None = None
    ) -> Floats:
        """Rows of prediction, lower and upper bound, for one new case or for the mean.

        A case with no weight of its own is taken to have the mean weight, so that the unit of
        the weights doesn't change its interval.
        """
        if kind not in ("prediction", "mean"):
            raise FitError(f'kind must be "prediction" or "mean", not {kind!r}.')
        whitener = self._solution.whitener
        with np.errstate(all="ignore"):
            offsets = self._offsets(new_x)
            predictions = self._predict_at(offsets)
            whitened = offsets @ whitener[:, 1:].T + whitener[:, 0]
            variance = (whitened**2).sum(axis=1)
            if kind == "prediction":
                own = np.array(np.nan) if weights is None else as_vector(weights, "weights")
                if own.size not in (1, len(variance)):
                    raise FitError(f"new_x has {len(variance)} rows but weights has {own.size}.")
                variance += 1 / np.where(own > 0, own, self._mean_weight)
            t = critical_t(self.level, self.degrees_of_freedom)
            margin = t * self.residual_sd * np.sqrt(variance)
            return np.column_stack([predictions, predictions - margin, predictions + margin])

    def _predict_at(self, offsets: Floats) -> Floats:
        slopes = np.where(np.isnan(self.slopes), 0.0, self.slopes)
        rises: Floats = (offsets * slopes).sum(axis=1)
        return self._solution.y_at_origin + rises

    def _offsets(self, new_x: ArrayLike) -> Floats:
        width = len(self.predictors)
        rows = as_floats(new_x, "new_x")
        if rows.ndim < 2:
            rows = rows.reshape(-1, 1) if width == 1 else rows.reshape(1, -1)
        # A DataFrame labels its columns, and so does a Series that is one case of several x.
        axes = getattr(new_x, "axes", ())
        is_labelled = self._is_named and (len(axes) == 2 or (len(axes) == 1 and width > 1))
        names = labels_given(list(axes)[-1]) if is_labelled else None
        if names is not None and names != self.predictors:
            if any(names.count(name) != 1 for name in self.predictors):
                raise FitError(f"new_x must have the columns {self.predictors}, but has {names}.")
            rows = rows[:, [names.index(name) for name in self.predictors]]
        if rows.ndim != 2 or rows.shape[1] != width:
            raise FitError(f"new_x must have {width} columns, but has shape {rows.shape}.")
        return rows - self._solution.x_origin


def fit(
    y: ArrayLike,
    x: ArrayLike,
    *,
    intercept: bool = True,
    weights: ArrayLike | None = None,
    level: float = 0.95,
    names: Sequence[str] | None = None,
) -> Model:
    """Fit y on one or more columns of x by least squares.

    Rows with NaN, None or weight 0 are left out. A column that is, up to rounding, a linear
    combination of earlier ones gets the coefficient NaN, and the rest is fitted without it.
    """
    outcome, columns = as_vector(y, "y"), as_matrix(x, "x")
    row_weights = None if weights is None else as_vector(weights, "weights")
    rows, width = len(outcome), columns.shape[1]
    for argument, values in (("x", columns), ("weights", row_weights)):
        if values is not None and len(values) != rows:
            raise FitError(f"y has {rows} rows but {argument} has {len(values)}.")
    require_same_index(y, x, weights)
    if not (isinstance(level, float | np.floating) and 0 < level < 1):
        raise FitError(f"level must lie between 0 and 1, as in 0.95, but is {level!r}.")
    if not isinstance(intercept, bool | np.bool_):
        raise FitError(f"intercept must be True or False, but is {intercept!r}.")
    if width > MAX_PREDICTORS:
        raise FitError(f"x has {width} columns; choose at most {MAX_PREDICTORS}.")
    given_names = column_names(x) if names is None else tuple(names)
    if given_names is not None and len(given_names) != width:
        raise FitError(f"x has {width} columns but names has {len(given_names)}.")

    outcome, columns, row_weights = _complete_rows(outcome, columns, row_weights)
    needed = width + bool(intercept)
    if len(outcome) < needed:
        raise TooLittleDataError(
            f"This fit needs at least {needed} complete rows but has {len(outcome)}; add more rows."
        )
    solution = solve(outcome, columns, row_weights, bool(intercept))
    if solution.rank == bool(intercept):
        raise TooLittleDataError(
            "No two values of x differ, so there is no slope; choose another x."
        )
    if np.isinf(solution.coefficients).any() or np.isinf(solution.standard_errors).any():
        raise FitError("The result is too large for a spreadsheet; change the units of y or x.")
    return Model(
        predictors=given_names or tuple(f"X{number}" for number in range(1, width + 1)),
        has_intercept=bool(intercept),
        observations=len(outcome),
        rows_left_out=rows - len(outcome),
        level=level,
        _mean_weight=1.0 if row_weights is None else float((row_weights / len(outcome)).sum()),
        _is_named=given_names is not None,
        _solution=solution,
    )


def _complete_rows(
    y: Floats, x: Floats, weights: Floats | None
) -> tuple[Floats, Floats, Floats | None]:
    if weights is None and np.isfinite(x).all() and np.isfinite(y).all():
        return y, x, None
    for argument, values in (("y", y), ("x", x), ("weights", weights)):
        if values is not None and np.isinf(values).any():
            raise FitError(f"{argument} holds an infinite value; correct it or make it NaN.")
    keep = ~(np.isnan(y) | np.isnan(x).any(axis=1))
    if weights is None:
        return y[keep], x[keep], None
    if (weights < 0).any():
        raise FitError("A weight is negative; use weights of zero or more.")
    keep &= weights > 0
    return (y, x, weights) if keep.all() else (y[keep], x[keep], weights[keep])
