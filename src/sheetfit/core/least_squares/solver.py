"""Least squares is solved in float64 where that is accurate, and in Decimal elsewhere."""

import decimal
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from sheetfit.core.arrays import Floats
from sheetfit.core.errors import OutOfRangeError
from sheetfit.core.least_squares.elimination import Elimination, eliminate, factorise
from sheetfit.core.least_squares.products import (
    BLOCK_ROWS,
    as_decimals,
    exact_gram,
    float_gram,
    sum_of_squares,
)
from sheetfit.core.least_squares.solution import DECIMAL_NOISE, Expansion, Solution, summarise

# One pass in float64 is used while cancellation costs it no more than three of its 16 digits.
MAX_ERROR_GROWTH = 1e3
# A second pass loses only the root of the growth, as a QR factorisation does.
MAX_TWO_PASS_GROWTH = 1e8
MAX_CONVERSION_GROWTH = 300
# Up to here, and within one block of rows, exact arithmetic takes a few milliseconds.
MAX_QUICK_EXACT_TERMS = 12
# Spreadsheets keep 15 digits, so a column this close to the earlier ones adds only rounding.
X_ROUNDING = 4e-15
Y_ROUNDING = Decimal(np.finfo(np.float64).eps)
# One pass resolves only this much, as squaring the columns halves their digits.
ONE_PASS_ROUNDING = 1e-7


class _Problem(NamedTuple):
    y: Floats
    x: Floats
    weights: Floats | None
    intercept: bool
    origin: Floats
    expansion: Expansion
    # Each centred column came from numbers of this size, and carries their rounding.
    levels: Floats

    @property
    def columns(self) -> tuple[Floats, Floats, Floats | None, Floats]:
        return self.y, self.x, self.weights, self.origin


def solve(
    y: Floats, x: Floats, weights: Floats | None, intercept: bool, expansion: Expansion | None
) -> Solution:
    """Fit rows with positive weights. numpy's warnings must be off."""
    origin: Floats = np.zeros(x.shape[1] + 2)
    if intercept:
        # Any point near the mean will do, as eliminating the constant finishes the centring.
        step = len(y) // 256 + 1
        shares = np.full(len(y[::step]), 1 / len(y[::step]))
        origin[1:-1], origin[-1] = shares @ x[::step], shares @ y[::step]
    expansion = expansion or Expansion(0.0, (), None)
    levels = abs(origin) + expansion.hidden_sizes
    problem = _Problem(y, x, weights, intercept, origin, expansion, levels)
    return _solve_in_floats(problem) or _solve_exactly(problem)


def _solve_in_floats(problem: _Problem) -> Solution | None:
    """Solve the normal equations, or return None where that would lose too many digits."""
    rows, terms = problem.x.shape
    is_large = terms > MAX_QUICK_EXACT_TERMS or rows > BLOCK_ROWS
    gram = float_gram(*problem.columns)
    elimination = factorise(gram, problem.intercept)
    growth = _error_growth(elimination, gram, problem.levels)
    if growth.max() == np.inf and not all(np.isfinite(v).all() for v in (problem.x, problem.y)):
        raise OutOfRangeError
    if growth[:-1].max() >= MAX_ERROR_GROWTH:
        if not is_large:
            return None
        elimination = _second_pass(problem, gram)
        growth = _error_growth(elimination, gram, problem.levels)
        is_accurate = (growth[:-1][elimination.is_fitted] < MAX_TWO_PASS_GROWTH).all()
        # A column whose squares underflow only seems to be redundant.
        is_tiny = (gram.diagonal() < 1e-100) & (problem.levels < 1e-50)
        if not is_accurate or problem.x[:, is_tiny[1:-1]].any() or not np.isfinite(gram).all():
            return None
    if growth[-1] >= MAX_ERROR_GROWTH**2:
        return None
    # With R² near 1, summing the residuals themselves loses half as many digits.
    if growth[-1] >= MAX_ERROR_GROWTH:
        residual = elimination.combinations[-1]
        elimination.residual_squares[-1] = sum_of_squares(residual, *problem.columns)
    solution = summarise(elimination, problem.origin, problem.expansion.carries, rows)
    return None if _conversion_cancels(solution, is_large) else solution


def _second_pass(problem: _Problem, gram: Floats) -> Elimination:
    """Eliminate again on the nearly orthogonal columns that one pass gives, as CholeskyQR2 does."""
    lengths, intercept = np.sqrt(gram.diagonal()), problem.intercept
    preconditioner = eliminate(gram, intercept, lengths * ONE_PASS_ROUNDING).combinations
    preconditioner[-1, :-1] = 0.0
    rounding = (lengths + problem.levels * lengths[0]) * X_ROUNDING
    gram = float_gram(*problem.columns, preconditioner)
    return eliminate(gram, intercept, rounding, preconditioner)


def _solve_exactly(problem: _Problem) -> Solution:
    expansion = problem.expansion
    with decimal.localcontext(decimal.Context(prec=100, traps=[])):
        gram = exact_gram(*problem.columns, expansion.lost() if expansion.lost else None)
        lengths = np.sqrt(abs(gram.diagonal()))
        sizes = lengths + as_decimals(problem.levels) * lengths[0]
        elimination = eliminate(gram, problem.intercept, sizes * Decimal(X_ROUNDING))

        residual = elimination.combinations[-1]
        residual[abs(residual) * sizes < DECIMAL_NOISE * sizes[-1]] = Decimal(0)
        squares, y_noise = elimination.residual_squares, (abs(residual) @ sizes * Y_ROUNDING) ** 2
        if squares[-1] <= y_noise:
            squares[-1] = Decimal(0)
        y_varies = squares[-1] + elimination.explained_squares > (sizes[-1] * Y_ROUNDING) ** 2
        origin = as_decimals(problem.origin)
        return summarise(elimination, origin, expansion.carries, len(problem.y), y_varies)


def _error_growth(elimination: Elimination, gram: Floats, levels: Floats) -> Floats:
    """Measure how far cancellation has magnified rounding in each column's residual squares.

    It is infinite for a column that varies only by rounding, or that comes near to overflow.
    """
    squares, left = gram.diagonal(), elimination.residual_squares
    uncancelled = elimination.combinations**2 @ squares
    varies = left > 1e-18 * squares[0] * levels**2
    is_in_range = (squares > 1e-100) & (squares < 1e100) & np.isfinite(uncancelled)
    ratios: Floats = np.where(varies & is_in_range, uncancelled / left, np.inf)
    return ratios


def _conversion_cancels(solution: Solution, is_large: bool) -> bool:
    """Tell whether the intercept, or a low power, is a small difference of large numbers."""
    summed, results = (
        abs(solution.slopes) @ abs(solution.conversion[1:]),
        abs(solution.coefficients),
    )
    summed[0] += abs(solution.y_at_origin)
    results[0] = max(results[0], solution.residual_sd)
    if is_large:
        # An error that is small beside the standard error isn't worth seconds of exact arithmetic.
        results = np.maximum(results, solution.residual_sd * solution.error_factors)
    return bool((summed > MAX_CONVERSION_GROWTH * results).any())
