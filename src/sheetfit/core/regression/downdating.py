"""A least squares fit without one column of x, from the fit that has it.

The column alone spans a few directions among the residuals' axes. Without it, the fit loses its
part along those, and each row loses that much leverage.
"""

from typing import NamedTuple

import numpy as np

from sheetfit.core.arrays import Floats, unit_columns
from sheetfit.core.regression.residuals import LEVERAGE_TOLERANCE, Residuals

# A redundant term restores a direction if this much of it lies along that.
_RESTORED = 1e-7


class Loss(NamedTuple):
    # Orthonormal columns, in terms of the axes, and the fit along each.
    directions: Floats
    effects: Floats


def losses(residuals: Residuals, columns: list[int]) -> list[Loss]:
    """What the fit loses without each of these columns, none of which may be in a product."""
    solution, axes, spans = residuals.solution, residuals.axes, residuals.design.spans
    effects = residuals.weighted(residuals.offsets @ solution.slopes) @ axes
    is_fitted = ~np.isnan(solution.coefficients[1:])
    aside = np.flatnonzero(~is_fitted)
    redundant = unit_columns(residuals.weighted(residuals.offsets[:, aside])).T @ axes
    found = []
    for span in (spans[column] for column in columns):
        directions = unit_columns(solution.whitener[:, 1:][:, span][:, is_fitted[span]])
        if directions.shape[1] > 1:
            directions = np.linalg.qr(directions).Q
        others = redundant[(aside < span.start) | (aside >= span.stop)]
        if len(others) and directions.size:
            _, sizes, turn = np.linalg.svd(others @ directions)
            directions = directions @ turn[np.count_nonzero(sizes > _RESTORED) :].T
        found.append(Loss(directions, effects @ directions))
    return found


def changes(whitened: Floats, found: list[Loss]) -> tuple[Floats, Floats]:
    """By loss and row: how much the fitted value falls, and how much its variance does."""
    along = np.hstack([loss.directions for loss in found]).T @ whitened.T
    stops = np.cumsum([len(loss.effects) for loss in found])
    falls, variances = np.empty((2, len(found), len(whitened)))
    for place, (loss, own) in enumerate(zip(found, np.split(along, stops[:-1]), strict=True)):
        falls[place], variances[place] = loss.effects @ own, np.einsum("ij,ij->j", own, own)
    return falls, variances


def left_out_misses(residuals: Residuals, found: list[Loss]) -> Floats:
    """By loss and row: the error, in y's own units, of predicting that row from the others."""
    falls, variances = changes(residuals.axes, found)
    if residuals.weights is not None:
        falls /= np.sqrt(residuals.weights)
    complements = 1 - residuals.leverage + variances
    complements[complements < LEVERAGE_TOLERANCE] = np.nan
    return residuals.in_units_of_y((residuals.raw + falls) / complements)
