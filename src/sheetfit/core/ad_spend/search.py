"""Nonlinear least squares with bounds, by the method of Levenberg and Marquardt.

The damping follows Nielsen's rule (1999): it falls where the linear model foretold the gain well.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sheetfit.core.arrays import Floats

_MOST_TRIALS = 60
# A search ends when a step promises less than such a share of the sum of squares. A rough one is
# enough to choose between models. After a full one, it no longer matters where the search stopped.
ROUGHLY, FULLY = 1e-5, 1e-12
# Some damping always remains, so that columns that are alike still give a step.
_FIRST_DAMPING, _LEAST_DAMPING = 1e-3, 1e-12


class Linearisation(NamedTuple):
    residuals: Floats
    # Called only at the points that the search moves to.
    jacobian: Callable[[], Floats]


def least_squares_within(
    linearised: Callable[[Floats], Linearisation],
    start: Floats,
    lowest: Floats,
    highest: Floats,
    least_gain: float = ROUGHLY,
) -> Floats:
    """The point within the bounds whose residuals have the least sum of squares."""
    point = start.clip(lowest, highest)
    here = linearised(point)
    jacobian, damping, growth = here.jacobian(), _FIRST_DAMPING, 2.0
    for _ in range(_MOST_TRIALS):
        curvature, gradient = jacobian.T @ jacobian, jacobian.T @ here.residuals
        diagonal = np.where(curvature.diagonal() > 0, curvature.diagonal(), 1.0)
        damped = curvature + np.diag(damping * diagonal)
        step = _step_within(damped, gradient, lowest - point, highest - point)
        squares = here.residuals @ here.residuals
        promised = -step @ (2 * gradient + curvature @ step)
        if not promised > 0:
            break
        target = (point + step).clip(lowest, highest)
        there = linearised(target)
        gained = squares - there.residuals @ there.residuals
        if gained > 0:
            point, here = target, there
        if promised < least_gain * squares:
            break
        if gained > 0:
            change = max(0.01, 1 - (2 * gained / promised - 1) ** 3)
            jacobian, damping, growth = here.jacobian(), max(damping * change, _LEAST_DAMPING), 2.0
        else:
            damping, growth = damping * growth, 2 * growth
    return point


def _step_within(curvature: Floats, gradient: Floats, lowest: Floats, highest: Floats) -> Floats:
    """The least of the quadratic model within the bounds, by the active-set method.

    A parameter that meets a bound is held there, until the slope draws it back inside.
    """
    step = np.zeros_like(gradient)
    is_free = np.where(gradient > 0, lowest < 0, highest > 0)
    # Rounding could hold and free the same parameter for ever.
    for _ in range(3 * len(step)):
        direction = np.zeros_like(step)
        slope = (gradient + curvature @ step)[is_free]
        direction[is_free] = np.linalg.solve(curvature[is_free][:, is_free], -slope)
        bound = np.where(direction < 0, lowest, highest)
        with np.errstate(all="ignore"):
            reach = np.where(direction == 0, np.inf, (bound - step) / direction)
        if reach[first := reach.argmin()] < 1:
            step += reach[first] * direction
            step[first], is_free[first] = bound[first], False
            continue
        step += direction
        slope = gradient + curvature @ step
        is_drawn_in = ~is_free & np.where(slope > 0, step > lowest, step < highest)
        if not is_drawn_in.any():
            break
        is_free[np.where(is_drawn_in, abs(slope), -1).argmax()] = True
    return step
