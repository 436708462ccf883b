"""Gaussian elimination of a Gram matrix, in any precision, for one fit or for many at once."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sheetfit.core.arrays import Floats, Mask
from sheetfit.core.deadline import check_deadline


class Elimination(NamedTuple):
    """The factors of a Gram matrix L D L' of the columns [1, x, y]."""

    # Row i of L⁻¹ gives the residual of column i on the fitted columns before it.
    combinations: NDArray[Any]
    # The diagonal of D holds the sums of squares of those residuals.
    residual_squares: NDArray[Any]
    explained_squares: Any
    # These two run over [1, x]. A column is fitted if its residual is longer than rounding noise.
    is_fitted: Mask
    noise: NDArray[Any]

    @property
    def set_aside(self) -> list[int]:
        """List the columns of x that any fit drops as collinear."""
        dropped = (~self.is_fitted).nonzero()[0]
        return [int(column) for column in np.unique(dropped) if column] if len(dropped) else []

    @property
    def inverse_lengths(self) -> NDArray[Any]:
        """These scale each fitted column's residual to length 1, and the others to 0."""
        scales: Floats = np.where(self.is_fitted, 1 / np.sqrt(self.residual_squares[:-1]), 0)
        return scales


def factorise(gram: Floats, intercept: bool) -> Elimination:
    """Eliminate for one fit in float64, by LAPACK's Cholesky factorisation where that succeeds."""
    size = len(gram)
    # For one or two x, Cholesky is no faster, and its square roots would turn 2.5 into 2.4999….
    if not intercept or size <= 4:
        return eliminate(gram, intercept)
    try:
        root = np.linalg.cholesky(gram, upper=True)
        lengths, effects = root.diagonal(), root[1:-1, -1]
        combinations = np.linalg.inv(root / lengths[:, None]).T
    except np.linalg.LinAlgError:
        return eliminate(gram, intercept)
    is_fitted, noise = np.ones(size - 1, bool), np.zeros(size - 1)
    return Elimination(combinations, lengths**2, effects @ effects, is_fitted, noise)


def eliminate(
    gram: NDArray[Any],
    intercept: bool,
    rounding: NDArray[Any] | None = None,
    preconditioner: NDArray[Any] | None = None,
) -> Elimination:
    """Factorise in column order, so that the later of two collinear columns is dropped.

    `rounding` is the length of each column's rounding error; without it none is dropped. With a
    `preconditioner`, `gram` is of those combinations of the columns. Only its upper triangle is
    read, and any third axis runs over fits.
    """
    size, fits, diagonal = len(gram), gram.shape[2:], np.arange(len(gram))
    # Row operations turn [gram | I] into [D L' | L⁻¹].
    table = np.zeros((size, 2 * size, *fits), gram.dtype)
    table[:, :size] = gram
    table[diagonal, size + diagonal] = 1
    if preconditioner is not None:
        table[:, size:] = preconditioner
    noise, is_fitted = np.zeros((size - 1, *fits), table.dtype), np.ones((size - 1, *fits), bool)
    is_fitted[0], explained = intercept, 0
    for column in range(0 if intercept else 1, size - 1):
        check_deadline()
        row, after = table[column], column + 1
        factors = row[after:size] / row[column]
        if rounding is not None:
            noise[column] = (abs(row[size : size + after]) * rounding[:after]).sum(axis=0)
            is_fitted[column] = np.logical_not(row[column] <= noise[column] ** 2)
            factors = np.where(is_fitted[column], factors, 0)
        if column > 0:
            explained += factors[-1] * row[size - 1]
        table[after:, after : size + after] -= factors[:, None] * row[after : size + after]
    return Elimination(table[:, size:], table[diagonal, diagonal], explained, is_fitted, noise)
