"""A fit as one line of text."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np

from sheetfit.analyses.regression.result import Regression
from sheetfit.core.arrays import Floats
from sheetfit.core.terms.design import Term
from sheetfit.core.terms.factors import Numeric
from sheetfit.core.text import huge, is_huge


def equation(
    fit: Regression,
    tolerance: float,
    times: str = "*",
    names: Sequence[str] = (),
    is_compact: bool = False,
) -> str:
    """Use the fewest digits that keep predictions within `tolerance` of the spread of y.

    A compact one is for reading, and writes billions as 6.0bn.
    """
    model, design = fit.model, fit.model.design
    y_name, *x_names = names or (fit.data.y_name, *model.predictors)
    terms = [
        Term(tuple(replace(f, name=x_names[f.column]) for f in t.factors)) for t in design.terms
    ]
    y = fit.residuals.y
    spread = float(np.ptp(y))
    allowed = tolerance * (spread or abs(y[0]))

    exact = np.nan_to_num([model.intercept, *model.slopes])
    reach = np.array([1.0, *abs(design.term_values(fit.sample.x)).max(axis=1)])
    # Plain powers of a year or a date cancel beyond the 15 digits that a spreadsheet keeps.
    is_centred = model.settings.degree > 1 and abs(exact) @ reach * 1e-15 > allowed
    if is_centred:
        solution = model.solution
        constant = solution.y_at_origin - solution.slopes @ solution.x_origin
        exact = np.array([constant, *solution.slopes])
        reach = np.array([1.0, *abs(design.matrix(fit.sample.x)).max(axis=0)])
    rounded = _fewest_digits(exact, reach, allowed, spread)

    labels = [label for term in terms for label in _labels(term, is_centred, times)]
    parts = [(rounded[0], "")] if model.has_intercept else []
    parts += [
        (value, f" {times} {label}")
        for value, label, slope in zip(rounded[1:], labels, model.slopes, strict=True)
        if not np.isnan(slope)
    ]
    (first, first_name), *rest = parts
    text = f"{_plain(first, is_compact)}{first_name}"
    text += "".join(f" {_signed(value, is_compact)}{name}" for value, name in rest)
    text += "".join(f" + effect of {x_names[column]}" for column in fit.sample.absorbed)
    if model.estimator.is_logistic:
        return f"{y_name} = 1 / (1 + exp(-({text})))"
    if model.settings.change:
        y_name = f"Change in {y_name}"
    return f"{y_name} = exp({text})" if design.logs_y else f"{y_name} = {text}"


def _labels(term: Term, is_centred: bool, times: str) -> list[str]:
    factor, *others = term.factors
    if others or not isinstance(factor, Numeric):
        return [f"({label})" for label in term.labels]
    if not is_centred:
        return term.labels
    first = term.labels[0]
    bracket = f"({first} {_signed(-float(factor.centre))})"
    if factor.through_zero:
        return [first, *(f"{first} {times} {bracket}^{n}" for n in range(1, factor.degree))]
    return [first, *(f"{bracket}^{n}" for n in range(2, factor.degree + 1))]


def _fewest_digits(values: Floats, reach: Floats, allowed: float, spread: float) -> Floats:
    # A term that is zero but for float64's rounding would only alarm the reader.
    exact = np.where(abs(values) * reach < 1e-14 * spread, 0.0, values)
    terms = list(zip(exact.tolist(), reach.tolist(), strict=True))
    for digits in range(3, 18):
        # Most tries fail on their first term.
        misses = accumulate(abs(_rounded(value, digits) - value) * size for value, size in terms)
        if all(miss <= allowed for miss in misses):
            break
    return np.array([_rounded(value, digits) for value, _ in terms])


def _rounded(value: float, digits: int) -> float:
    """Round to that many digits, but keep whole units, so that 53289 never reads as 53290."""
    return round(value, 0) if 10.0**digits <= abs(value) < 1e15 else float(f"{value:.{digits}g}")


def _signed(value: float, is_compact: bool = False) -> str:
    return f"{'-' if value < 0 else '+'} {_plain(abs(value), is_compact)}"


def _plain(value: float, is_compact: bool) -> str:
    if is_compact and is_huge(value):
        return huge(value, 4)
    if value == 0 or 1e-7 <= abs(value) < 1e15:
        return np.format_float_positional(value, trim="-")
    return np.format_float_scientific(value, trim="-").upper()
