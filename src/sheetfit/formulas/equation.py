"""A fit as one line of text."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np

from sheetfit.core.arrays import Floats
from sheetfit.core.blocks import Indicators, Powers
from sheetfit.formulas.fitting import Fit


def equation(fit: Fit, tolerance: float, times: str = "*", names: Sequence[str] = ()) -> str:
    """Use the fewest digits that keep predictions within `tolerance` of the spread of y."""
    model, design = fit.model, fit.model.design
    y_name, *x_names = names or (fit.data.y_name, *model.predictors)
    blocks = [replace(b, name=name) for b, name in zip(design.blocks, x_names, strict=True)]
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

    labels = [label for block in blocks for label in _labels(block, is_centred, times)]
    terms = [(rounded[0], "")] if model.has_intercept else []
    terms += [
        (value, f" {times} {label}")
        for value, label, slope in zip(rounded[1:], labels, model.slopes, strict=True)
        if not np.isnan(slope)
    ]
    (first, first_name), *rest = terms
    text = f"{_plain(first)}{first_name}" + "".join(f" {_signed(v)}{name}" for v, name in rest)
    return f"{y_name} = exp({text})" if design.logs_y else f"{y_name} = {text}"


def _labels(block: Powers | Indicators, is_centred: bool, times: str) -> list[str]:
    if isinstance(block, Indicators):
        return [f"({term})" for term in block.terms]
    if not is_centred:
        return block.terms
    first = block.terms[0]
    lead = f"{first} {times} " * block.through_zero
    bracket = f"{lead}({first} {_signed(-float(block.centre))})"
    powers = range(2 - block.through_zero, block.degree + 1 - block.through_zero)
    return [first, *(f"{bracket}^{power}" for power in powers)]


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
    """Whole units are kept, so that 53289 never reads as 53290."""
    return round(value, 0) if 10.0**digits <= abs(value) < 1e15 else float(f"{value:.{digits}g}")


def _signed(value: float) -> str:
    return f"{'-' if value < 0 else '+'} {_plain(abs(value))}"


def _plain(value: float) -> str:
    if value == 0 or 1e-7 <= abs(value) < 1e15:
        return np.format_float_positional(value, trim="-")
    return np.format_float_scientific(value, trim="-").upper()
