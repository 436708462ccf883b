"""A least-squares solution, and how it follows from an elimination."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sheetfit.core.arrays import Floats, Mask
from sheetfit.core.least_squares.elimination import Elimination

# Decimal arithmetic may leave this much, relative to y, of a coefficient that is exactly zero.
DECIMAL_NOISE = Decimal("1e-30")


class Carry(NamedTuple):
    """Expanding (x − centre)ⁿ adds times × base^exponent × a column's coefficient to a term's."""

    term: int
    column: int
    times: int
    base: float | Floats
    exponent: int


class Expansion(NamedTuple):
    """This relates calculated columns, such as centred powers and logs, to the model's terms."""

    # Each of [1, x, y] also inherits the rounding of a number of this size.
    hidden_sizes: float | Floats
    carries: Sequence[Carry]
    # This gives the rounding errors of x, and is called only where float64 isn't enough.
    lost: Callable[[], Floats] | None


class Solution(NamedTuple):
    """Coefficients run over the constant and then each term, with NaN for one not fitted."""

    fitted: list[int]
    coefficients: Floats
    # Standard errors over `residual_sd` are √diag (X'X)⁻¹, and (X'X)⁻¹ = W'W for the whitener W.
    error_factors: Floats
    term_whitener: Floats
    residual_sd: float
    # These are the roots of sums of squares, as the sums themselves may overflow.
    residual_length: float
    explained_length: float
    explained: float
    unexplained: float
    # Predicting from a point inside the data avoids cancelling against a distant intercept.
    x_origin: Floats
    y_at_origin: float
    # The slopes are those of the solver's centred columns, with 0 for any that is set aside.
    slopes: Floats
    # `[y_at_origin, *slopes] @ conversion` gives the coefficients.
    conversion: Floats
    whitener: Floats
    # Each collinear term has a tie: the combination of columns that was zero in every row.
    ties: Floats
    tie_noise: Floats

    @property
    def rank(self) -> int:
        return len(self.fitted)

    def fitted_at(self, offsets: Floats) -> Floats:
        """`offsets` are the solver's columns less `x_origin`."""
        fitted: Floats = self.y_at_origin + (offsets * self.slopes).sum(axis=1)
        return fitted

    def broken_ties(self, offsets: Floats, constant: float = 1.0) -> Mask:
        """Mark, by row and tie, the rows that depart from it and so can't be predicted."""
        departures = abs(offsets @ self.ties[:, 1:].T + constant * self.ties[:, 0])
        allowed = 1e4 * self.tie_noise + 1e-11 * abs(offsets) @ abs(self.ties[:, 1:]).T
        broken: Mask = departures > allowed
        return broken

    def whitened(self, offsets: Floats) -> Floats:
        """Each row's length is the standard error of its fitted value over `residual_sd`."""
        whitened: Floats = offsets @ self.whitener[:, 1:].T
        whitened += self.whitener[:, 0]
        return whitened


def summarise(
    elimination: Elimination,
    origin: NDArray[Any],
    carries: Sequence[Carry],
    rows: int,
    y_varies: bool = True,
) -> Solution:
    size, aside = len(origin) - 1, elimination.set_aside
    fitted: list[int] = elimination.is_fitted.nonzero()[0].tolist()
    freedom, lengths = rows - len(fitted), np.sqrt(elimination.residual_squares)
    combinations = elimination.combinations[:, :-1]
    # Subtracting from 0, unlike negating, never gives −0.
    estimate = 0 - combinations[-1]
    estimate[0] += origin[-1]
    whitener = (combinations / lengths[:, None]).take(fitted, axis=0)
    # The identity, converted with the rest, becomes the matrix of that conversion.
    vectors = np.concatenate([estimate[None], whitener, np.eye(size, dtype=origin.dtype)])
    converted = in_terms(vectors, elimination, origin, carries)
    if origin.dtype.hasobject:
        summed = abs(estimate) @ abs(converted[-size:])
        converted[0, abs(converted[0]) < DECIMAL_NOISE * summed] = 0
        vectors, converted, origin = (np.asarray(a, float) for a in (vectors, converted, origin))
    if len(fitted) < size:
        converted[:-size, ~elimination.is_fitted] = np.nan
    converted.setflags(write=False)
    left, explained = elimination.residual_squares[-1], elimination.explained_squares
    return Solution(
        fitted=fitted,
        coefficients=converted[0],
        error_factors=np.hypot.reduce(converted[1:-size], axis=0, initial=0.0),
        term_whitener=converted[1:-size],
        residual_sd=float(np.sqrt(left / freedom)) if freedom else np.nan,
        residual_length=float(lengths[-1]) if freedom else 0.0,
        explained_length=float(np.sqrt(explained)) if y_varies else 0.0,
        explained=float(explained / (left + explained)) if y_varies else np.nan,
        unexplained=float(left / (left + explained)) if y_varies else np.nan,
        x_origin=origin[1:-1],
        y_at_origin=float(vectors[0, 0]),
        slopes=vectors[0, 1:],
        conversion=converted[-size:],
        whitener=vectors[1:-size],
        ties=np.asarray(combinations.take(aside, axis=0), float),
        tie_noise=np.asarray(elimination.noise.take(aside) / lengths[0], float),
    )


def in_terms(
    vectors: NDArray[Any], elimination: Elimination, origin: NDArray[Any], carries: Sequence[Carry]
) -> NDArray[Any]:
    """Convert rows of coefficients of the solver's centred columns to the model's own terms.

    Any third axis runs over fits.
    """
    aside = elimination.set_aside if carries else []
    if aside:
        vectors = np.concatenate([vectors, elimination.combinations[aside, :-1]])
    terms = vectors.copy()
    # The intercept is less Σ slope × origin, as the constant's own origin is zero.
    terms[:, 0] -= (vectors * origin[:-1]).sum(axis=1)
    number: Any = Decimal if origin.dtype.hasobject else np.float64
    for term, column, times, base, exponent in carries:
        terms[:, term] += vectors[:, column] * (times * number(base) ** exponent)
    # What was carried to a term that is set aside passes on to the terms that make it up.
    for term in reversed(aside):
        tie = np.where(elimination.is_fitted[term], 0, terms[-1])
        terms = terms[:-1] - terms[:-1, term, None] * tie
    return terms
