"""`sheetfit.fit` beside other solvers."""

from functools import partial
from typing import Any

import numpy as np
import polars as pl
from polars_ols import compute_least_squares
from sklearn.linear_model import LinearRegression

import sheetfit
from benchmarks.peers.tables import estimates
from benchmarks.samples import arrays
from benchmarks.timing import HEADING, Contender, compare


def ours(y: Any, x: Any) -> object:
    model = sheetfit.fit(y, x)
    return model.coefficients, model.standard_errors, model.r2


def with_polars(y: Any, x: Any, frame: Any) -> object:
    target, *features = map(pl.col, frame.columns)
    return frame.select(
        compute_least_squares(target, *features, add_intercept=True, mode="statistics")
    )


def _data(rows: int, columns: int, noise: float) -> tuple[Any, Any, Any]:
    """polars gets a frame of its own, made before the clock starts."""
    y, x = arrays(rows, columns, noise)
    return y, x, pl.DataFrame(np.column_stack([y, x]))


def run() -> None:
    peers: dict[str, Contender] = {
        "statsmodels": lambda y, x, _: estimates(y, x),
        "scikit-learn": lambda y, x, _: LinearRegression().fit(x, y),
        "polars-ols": with_polars,
        "lstsq": lambda y, x, _: np.linalg.lstsq(np.c_[np.ones(len(y)), x], y),
    }
    print(HEADING)
    for rows, columns, noise in (
        (200, 3, 1),
        (10_000, 10, 1),
        (100_000, 5, 1),
        (100_000, 10, 1),
        (100_000, 20, 1),
        (1_000_000, 5, 1),
        (1_000_000, 20, 1),
        (100_000, 10, 0.01),
    ):
        label = f"{rows:,} × {columns}{', R² above 0.9999' * (noise < 1)}"
        compare(label, partial(_data, rows, columns, noise), lambda y, x, _: ours(y, x), peers)
