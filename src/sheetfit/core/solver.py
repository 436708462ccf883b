"""Least squares by one elimination, in float64 where that is accurate and in Decimal elsewhere."""

import decimal
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sheetfit.core.arrays import Floats
from sheetfit.core.products import as_decimals, exact_products, float_products, sum_of_squares

# float64 is used while cancellation costs it no more than about three of its 16 digits.
MAX_ERROR_GROWTH = 1e3
MAX_INTERCEPT_GROWTH = 300
# Spreadsheets keep 15 digits, so a column this close to the earlier ones adds only rounding.
X_ROUNDING = Decimal("4e-15")
Y_ROUNDING = Decimal(np.finfo(np.float64).eps)
# What 100-digit arithmetic may leave of a coefficient that is exactly zero, relative to y.
DECIMAL_NOISE = Decimal("1e-30")


@dataclass(frozen=True, eq=False)
class Solution:
    """Vectors run over the constant, then each x. A term that was not fitted is NaN."""

    coefficients: Floats
    standard_errors: Floats
    residual_sd: float
    explained: float
    unexplained: float
    # Predicting from a point inside the data avoids cancelling against a distant intercept.
    x_origin: Floats
    y_at_origin: float
    # The length of `whitener @ [1, x - x_origin]` is a fitted value's error over `residual_sd`.
    whitener: Floats

    @property
    def rank(self) -> int:
        return len(self.whitener)


@dataclass(frozen=True, eq=False)
class _Elimination:
    """Row i of `combinations` gives column i less its fit on the fitted columns before it."""

    combinations: NDArray[Any]
    residual_squares: NDArray[Any]
    explained_squares: Any
    fitted: list[int]


def solve(y: Floats, x: Floats, weights: Floats | None, intercept: bool) -> Solution:
    """Fit finite rows with positive weights."""
    with np.errstate(all="ignore"):
        origin = _central_point(y, x) if intercept else np.zeros(x.shape[1] + 2)
        products = float_products(y, x, weights, origin)
        elimination = _eliminate(products, intercept)
        growth = _error_growth(elimination, products, origin)
        if growth[:-1].max() < MAX_ERROR_GROWTH and growth[-1] < MAX_ERROR_GROWTH**2:
            # With R² near 1, summing the residuals themselves loses half as many digits.
            if growth[-1] >= MAX_ERROR_GROWTH:
                residual = elimination.combinations[-1]
                elimination.residual_squares[-1] = sum_of_squares(residual, y, x, weights, origin)
            solution = _summarise(elimination, origin, len(y))
            if not _intercept_cancels(solution):
                return solution
        return _solve_exactly(y, x, weights, intercept, origin)


def _central_point(y: Floats, x: Floats) -> Floats:
    """Any point near the mean will do, as eliminating the constant finishes the centring."""
    step = len(y) // 256 + 1
    sample = y[::step]
    shares = np.full(len(sample), 1 / len(sample))
    return np.concatenate([[0.0], shares @ x[::step], [shares @ sample]])


def _solve_exactly(
    y: Floats, x: Floats, weights: Floats | None, intercept: bool, origin: Floats
) -> Solution:
    with decimal.localcontext(decimal.Context(prec=100, traps=[])):
        products = exact_products(y, x, weights, origin)
        shift = as_decimals(origin)
        sizes = np.sqrt(abs(products.diagonal())) + abs(shift) * products[0, 0].sqrt()
        elimination = _eliminate(products, intercept, sizes * X_ROUNDING)

        residual = elimination.combinations[-1]
        residual[abs(residual) * sizes < DECIMAL_NOISE * sizes[-1]] = Decimal(0)
        squares, y_noise = elimination.residual_squares, (abs(residual) @ sizes * Y_ROUNDING) ** 2
        if squares[-1] <= y_noise:
            squares[-1] = Decimal(0)
        y_varies = squares[-1] + elimination.explained_squares > (sizes[-1] * Y_ROUNDING) ** 2
        return _summarise(elimination, shift, len(y), y_varies)


def _eliminate(
    products: NDArray[Any], intercept: bool, rounding: NDArray[Any] | None = None
) -> _Elimination:
    """An LDL' factorisation in column order, so that of two alike columns the later is dropped."""
    size = len(products)
    table = np.concatenate([products, np.eye(size, dtype=products.dtype)], axis=1)
    explained, fitted = 0, []
    for column in range(0 if intercept else 1, size - 1):
        row, pivot = table[column], table[column, column]
        if rounding is not None and pivot <= (abs(row[size:]) @ rounding) ** 2:
            continue
        fitted.append(column)
        factors = row[column + 1 : size] / pivot
        if column > 0:
            explained += factors[-1] * row[size - 1]
        nonzero = slice(column + 1, size + column + 1)
        table[column + 1 :, nonzero] -= factors[:, None] * row[nonzero]
    return _Elimination(table[:, size:], table.diagonal().copy(), explained, fitted)


def _error_growth(elimination: _Elimination, products: Floats, origin: Floats) -> Floats:
    """For each column, how much cancellation has magnified the rounding of the products."""
    squares, residual_squares = products.diagonal(), elimination.residual_squares
    varies_beyond_rounding = residual_squares > 1e-18 * squares[0] * origin**2
    far_from_overflow = abs(np.log10(squares)) < 100
    growth = elimination.combinations**2 @ squares / residual_squares
    return np.where(varies_beyond_rounding & far_from_overflow, growth, np.inf)


def _intercept_cancels(solution: Solution) -> bool:
    summed = abs(solution.y_at_origin) + abs(solution.coefficients[1:]) @ abs(solution.x_origin)
    return bool(
        summed > MAX_INTERCEPT_GROWTH * max(abs(solution.coefficients[0]), solution.residual_sd)
    )


def _summarise(
    elimination: _Elimination, origin: NDArray[Any], rows: int, y_varies: bool = True
) -> Solution:
    fitted, residual_squares = elimination.fitted, elimination.residual_squares[-1]
    residual_sd = np.sqrt(residual_squares / (rows - len(fitted)))
    total_squares = residual_squares + elimination.explained_squares
    x_origin = origin[1:-1]

    coefficients = 0 - elimination.combinations[-1, :-1]
    y_at_origin = origin[-1] + coefficients[0]
    coefficients[0] = _difference(y_at_origin, coefficients[1:] @ x_origin)

    lengths = np.sqrt(elimination.residual_squares[fitted])
    whitener = elimination.combinations[fitted, :-1] / lengths[:, None]
    from_zero = whitener.copy()
    from_zero[:, 0] -= whitener[:, 1:] @ x_origin

    estimates = np.full((2, len(coefficients)), np.nan)
    estimates[0, fitted] = coefficients[fitted]
    estimates[1, fitted] = residual_sd * np.sqrt((from_zero[:, fitted] ** 2).sum(axis=0))
    estimates.flags.writeable = False
    return Solution(
        coefficients=estimates[0],
        standard_errors=estimates[1],
        residual_sd=float(residual_sd) if rows > len(fitted) else np.nan,
        explained=float(elimination.explained_squares / total_squares) if y_varies else np.nan,
        unexplained=float(residual_squares / total_squares) if y_varies else np.nan,
        x_origin=x_origin.astype(np.float64),
        y_at_origin=float(y_at_origin),
        whitener=whitener.astype(np.float64),
    )


def _difference(left: Any, right: Any) -> Any:
    """left - right, with Decimal's own noise taken as the zero that it stands for."""
    return 0 if abs(left - right) * round(1 / DECIMAL_NOISE) < abs(left) else left - right
