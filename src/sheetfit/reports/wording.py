"""The report's sentences."""

import math

import numpy as np

from sheetfit.core.arrays import Floats
from sheetfit.formulas.estimates import redundancy_note
from sheetfit.formulas.fitting import Fit
from sheetfit.reports.quantities import Quantity

_PERIODS = {"year": 365.25, "quarter": 365.25 / 4, "month": 365.25 / 12, "week": 7.0}
NOT_A_CAUSE = "A fit shows what goes together in this data; it doesn't prove a cause."


def quantities(fit: Fit) -> tuple[Quantity, list[Quantity]]:
    data = fit.data
    xs = [
        Quantity(short(name), strip.number_format, data.date1904)
        for name, strip in zip(data.x_names, data.x_strips, strict=True)
    ]
    return Quantity(short(data.y_name), data.y_strip.number_format, data.date1904), xs


def short(name: str) -> str:
    return name if len(name) <= 40 else f"{name[:39]}…"


def percent(level: float) -> str:
    return f"{level * 100:.10g}%"


def title(fit: Fit) -> str:
    y, xs = quantities(fit)
    *others, last = (x.name for x in xs)
    subject = " and ".join(filter(None, [", ".join(others), last]))
    outcome = y.name.capitalize() if y.name.islower() and len(y.name) > 1 else y.name
    return f"{outcome} against {subject if len(xs) <= 4 else f'{len(xs)} columns'}"


def finding(fit: Fit) -> str:
    """What the fit says, in one sentence."""
    model = fit.model
    y, xs = quantities(fit)
    if len(xs) > 1:
        about = "" if model.has_intercept else " about zero"
        return (
            f"Together, these {len(xs)} columns account for {model.r2:.1%} of the "
            f"variation in {y.name}{about}."
        )
    x, slope = xs[0], float(model.slopes[0])
    if x.is_date:
        period, step = _natural_period(fit.x[:, 0])
        each = f"Each {period} that passes"
    else:
        step = _natural_step(x, float(np.ptp(fit.x)), slope * y.unit[1])
        each = f"Each increase of {x.change_text(step)} in {x.name}"
    change, margin = slope * step, float(model.margins[-1]) * step
    interval = f"{percent(model.level)} confidence interval"
    if abs(change) <= margin:
        return (
            f"The data shows no clear link: {each[0].lower()}{each[1:]} goes with a change in "
            f"{y.name} of anywhere from {_span(y, change, margin)} ({interval})."
        )
    size, direction = abs(change), "increase" if change > 0 else "decrease"
    sentence = (
        f"{each} goes with an average {direction} of {y.change_text(size, margin)} in {y.name}"
    )
    if margin == 0:
        return f"{sentence}; every point lies on the line."
    return f"{sentence} ({interval}: {_span(y, size, margin)})."


def _span(y: Quantity, change: float, margin: float) -> str:
    # A bound that is close to zero gets more digits, so that it doesn't read as zero.
    bounds = (change - margin, change + margin)
    low, high = (y.change_text(bound, min(margin, abs(bound)) or margin) for bound in bounds)
    return f"{low.split()[0] if y.unit[0] else low} to {high}"


def _natural_period(dates: Floats) -> tuple[str, float]:
    """The longest period that the rows are about that far apart, and its mean length in days."""
    gaps = np.diff(np.unique(dates))
    usual_gap = np.median(gaps) if len(gaps) else 1.0
    return next((p for p in _PERIODS.items() if usual_gap >= 0.9 * p[1]), ("day", 1.0))


def _natural_step(x: Quantity, span: float, slope: float) -> float:
    """One unit of x, unless the data is narrower than that or its effect too small to read."""
    step = 1 / x.unit[1]
    if 0 < span < step:
        return float(10 ** math.floor(math.log10(span)))
    while 0 < abs(slope) * step < 0.01 and step * 10 <= span:
        step *= 10
    return step


def caveats(fit: Fit) -> list[str]:
    """What was left out of the fit."""
    data, model = fit.data, fit.model
    gaps = data.left_out
    gaps[list(data.totals)] = False
    notes = [
        f"Left out {reason}: {_rows(fit, rows)}."
        for reason, rows in (
            ("for a blank or a missing number", np.flatnonzero(gaps).tolist()),
            ("as a total of other rows", list(data.totals)),
        )
        if rows
    ]
    redundant = np.flatnonzero(np.isnan(model.slopes)).tolist()
    return notes + [redundancy_note(model.predictors[column]) for column in redundant]


def _rows(fit: Fit, rows: list[int]) -> str:
    shown = ", ".join(map(fit.data.describe, rows[:5]))
    more = f" and {len(rows) - 5:,} more" if len(rows) > 5 else ""
    return f"{len(rows):,} row{'s' * (len(rows) > 1)} ({shown}{more})"
