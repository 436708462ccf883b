"""Nonlinear least squares with bounds. scipy loads on first use, as it is slow to import."""

from collections.abc import Callable
from functools import cache
from typing import Any

from sheetfit.core.arrays import Floats


def least_squares_within(
    residuals: Callable[[Floats], Floats],
    jacobian: Callable[[Floats], Floats],
    start: Floats,
    lowest: Floats,
    highest: Floats,
) -> Floats:
    from scipy.optimize import least_squares

    # Each step goes from numpy's BLAS to scipy's and back, and their threads wait on each other.
    with _loaded_libraries().limit(limits=1, user_api="blas"):
        result = least_squares(
            residuals,
            start.clip(lowest, highest),
            jacobian,
            (lowest, highest),
            ftol=1e-5,
            xtol=1e-10,
            max_nfev=60,
        )
    found: Floats = result.x
    return found


@cache
def _loaded_libraries() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
