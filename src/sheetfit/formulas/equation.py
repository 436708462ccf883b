"""A fit as one line of text."""

from collections.abc import Sequence

import numpy as np

from sheetfit.formulas.fitting import Fit


def equation(fit: Fit, tolerance: float, times: str = "*", names: Sequence[str] = ()) -> str:
    """Use the fewest digits that keep predictions within `tolerance` of the spread of y."""
    model = fit.model
    exact = np.nan_to_num([model.intercept, *model.slopes])
    reach = np.array([1.0, *abs(fit.x).max(axis=0)])
    with np.errstate(all="ignore"):
        allowed = tolerance * (np.ptp(fit.y) or abs(fit.y[0]))
        # A term that is zero but for float64's rounding would only alarm the reader.
        exact[abs(exact) * reach < 1e-14 * np.ptp(fit.y)] = 0.0
        for digits in range(3, 18):
            rounded = np.array([_rounded(value, digits) for value in exact.tolist()])
            if abs(rounded - exact) @ reach <= allowed:
                break

    y_name, *x_names = names or (fit.data.y_name, *model.predictors)
    terms = [(rounded[0], "")] if model.has_intercept else []
    terms += [
        (value, f" {times} {name}")
        for value, name, slope in zip(rounded[1:], x_names, model.slopes, strict=True)
        if not np.isnan(slope)
    ]
    (first, first_name), *rest = terms
    text = f"{y_name} = {_plain(first)}{first_name}"
    return text + "".join(f" {'-' if v < 0 else '+'} {_plain(abs(v))}{name}" for v, name in rest)


def _rounded(value: float, digits: int) -> float:
    """Whole units are kept, so that 53289 never reads as 53290."""
    return round(value, 0) if 10.0**digits <= abs(value) < 1e15 else float(f"{value:.{digits}g}")


def _plain(value: float) -> str:
    if value == 0 or 1e-7 <= abs(value) < 1e15:
        return np.format_float_positional(value, trim="-")
    return np.format_float_scientific(value, trim="-").upper()
