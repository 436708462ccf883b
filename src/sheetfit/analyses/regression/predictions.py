"""Predictions for named cases, and why a row has none."""

import math
from typing import NamedTuple

import numpy as np

from sheetfit.analyses.regression.missing import why_no_error
from sheetfit.analyses.regression.result import Regression
from sheetfit.cells.errors import NA, NUM, CellError
from sheetfit.cells.table.rows import Rows
from sheetfit.cells.text.kinds import name_of
from sheetfit.core.arrays import Floats
from sheetfit.core.terms.factors import Categorical, Termless
from sheetfit.core.text import quoted

NO_X = CellError(NA, "This row has no value for x, so it has no prediction; fill in its x.")
TOO_LARGE = CellError(NUM, "This prediction is too large for a spreadsheet; check its x.")


class Estimate(NamedTuple):
    case: list[float | str]
    prediction: float
    lower: float
    upper: float
    is_outside_data: bool


def estimate_case(fit: Regression, x: Floats) -> Estimate:
    case: list[float | str] = x.tolist()
    for column, predictor in enumerate(fit.data.predictors):
        if predictor.categories is not None:
            case[column] = predictor.categories[int(x[column])] if x[column] >= 0 else "another"
    prediction, lower, upper = fit.model.interval_at(x[None], fit.spec.level)[0].tolist()
    is_outside = (x < fit.sample.x.min(axis=0)) | (x > fit.sample.x.max(axis=0))
    numeric = [factor.column for factor in fit.model.design.numeric]
    return Estimate(case, prediction, lower, upper, bool(is_outside[numeric].any()))


def why_no_prediction(fit: Regression, rows: Rows, row: int, place: str = "") -> CellError:
    x, index = fit.model.design.filled(rows.x[[row]])[0], rows.start + row
    if np.isnan(x).any():
        return NO_X
    for factor, strip in zip(fit.model.design.factors, rows.strips, strict=True):
        if isinstance(factor, Termless) or not np.isnan(factor.values(x[[factor.column]])).any():
            continue
        name, where = quoted(factor.name), place or strip.describe(index)
        if isinstance(factor, Categorical):
            return CellError(
                NA,
                f"No fitted row has {quoted(name_of(strip.cell(index)))} under {name}, so it has "
                f"no prediction; check the value at {where}.",
            )
        transform = factor.transform
        return CellError(
            NUM,
            f"{name} is {transform.outside} at {where}, so it has no {transform.name}; "
            f"use a value {transform.domain}.",
        )
    if reason := fit.model.why_unsupported(x[None]):
        return CellError(NA, reason)
    lacks_errors = fit.model.lacks_robust_errors or math.isnan(fit.model.residual_sd)
    return (
        why_no_error(fit)
        if lacks_errors and np.isfinite(fit.model.predict_at(x[None])[0])
        else TOO_LARGE
    )
