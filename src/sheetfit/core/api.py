"""`sheetfit.fit`, for lists, arrays, Series and DataFrames."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from sheetfit.core.arrays import Floats, Mask, as_vector, column_names, require_same_index
from sheetfit.core.design import is_always_plain
from sheetfit.core.errors import FitError, NotPositiveError, OutOfRangeError, TooLittleDataError
from sheetfit.core.fitting import fit_sample
from sheetfit.core.frames import read_predictors
from sheetfit.core.model import NEGATIVE_WEIGHT, Model
from sheetfit.core.sample import Sample
from sheetfit.core.settings import Errors, Method, Settings


def fit(
    y: ArrayLike,
    x: ArrayLike,
    *,
    intercept: bool = True,
    degree: int = 1,
    log: str = "none",
    method: Method = "ols",
    rate: float | None = None,
    steps: int | None = None,
    errors: Errors = "classic",
    lags: int | None = None,
    level: float = 0.95,
    weights: ArrayLike | None = None,
    categories: Collection[str] = (),
    names: Sequence[str] | None = None,
) -> Model:
    """Fit y on one or more columns of x by least squares.

    Rows with NaN, None or weight 0 are left out. Columns of words are categories, as are those
    named in `categories`. A term that is, up to rounding, a linear combination of earlier ones
    gets the coefficient NaN, and the rest is fitted without it.
    """
    names = column_names(x) if names is None else [names] if isinstance(names, str) else names
    outcome = as_vector(y, "y")
    told = [categories] if isinstance(categories, str) else categories
    columns, predictors = read_predictors(x, names, told)
    row_weights = None if weights is None else as_vector(weights, "weights")
    for argument, values in (("x", columns), ("weights", row_weights)):
        if values is not None and len(values) != len(outcome):
            raise FitError(f"y has {len(outcome)} rows but {argument} has {len(values)}.")
    require_same_index(y, x, weights)

    sample = Sample(outcome, columns, row_weights, (column_names(y) or ["y"])[0], predictors)
    settings = Settings(intercept, degree, log, method, rate, steps, errors, lags, level)
    model = _fit_complete_rows(sample, settings)
    left_out = len(outcome) - model.observations
    if left_out or names is not None:
        return replace(model, rows_left_out=left_out, matches_by_name=names is not None)
    return model


def _fit_complete_rows(sample: Sample, settings: Settings) -> Model:
    if sample.weights is None and is_always_plain(sample.predictors, settings):
        # The solver notices gaps for nothing, where looking for them would cost a pass.
        with suppress(OutOfRangeError, TooLittleDataError):
            return fit_sample(sample, settings)
    kept = np.flatnonzero(_is_complete(sample.y, sample.x, sample.weights))
    try:
        return fit_sample(sample if len(kept) == len(sample.y) else sample.take(kept), settings)
    except NotPositiveError as error:
        raise NotPositiveError(error.name, error.column, int(kept[error.row])) from None


def _is_complete(y: Floats, x: Floats, weights: Floats | None) -> Mask:
    for argument, values in (("y", y), ("x", x), ("weights", weights)):
        if values is not None and np.isinf(values).any():
            raise FitError(f"{argument} holds an infinite value; correct it or make it NaN.")
    keep: Mask = ~np.isnan(y)
    keep[np.isnan(x).nonzero()[0]] = False
    if weights is not None:
        if (weights < 0).any():
            raise FitError(NEGATIVE_WEIGHT)
        keep &= weights > 0
    return keep
