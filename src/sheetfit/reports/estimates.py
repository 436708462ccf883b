"""Predictions for cases that the user has named."""

from collections.abc import Sequence
from math import isfinite
from typing import NamedTuple

from sheetfit.core.text import percent
from sheetfit.formulas.fitting import Fit
from sheetfit.reports.page import HEADING, RULED, Page
from sheetfit.reports.quantities import Quantity
from sheetfit.reports.wording import quantities

OUTSIDE = "outside the data, so the fit may not hold"


class Estimate(NamedTuple):
    case: list[float | str]
    # The prediction, then its lower and upper bound.
    bounds: list[float]
    is_outside: bool


def estimate_sentence(fit: Fit, estimate: Estimate) -> str:
    y, (value, low, high) = quantities(fit)[0], estimate.bounds
    shown = [_figure(y, each, _margin(estimate)) for each in (value, low, high)]
    interval = f"{percent(fit.model.level)} prediction interval: {shown[1]} to {shown[2]}"
    caveat = f"; {OUTSIDE}" * estimate.is_outside
    return f"At {_case_text(fit, estimate)}: {shown[0]} ({interval}){caveat}."


def add_estimates(page: Page, fit: Fit, estimates: Sequence[Estimate]) -> None:
    y, level = quantities(fit)[0], percent(fit.model.level)
    page.text_row(["Estimate", y.name, f"Lower {level}", f"Upper {level}"], "For", **HEADING)
    for number, estimate in enumerate(estimates, start=1):
        formats = [y.estimate_format(estimate.bounds[0], _margin(estimate))] * 3
        text = _case_text(fit, estimate) + f"; {OUTSIDE}" * estimate.is_outside
        page.text_row([f"Case {number}", *estimate.bounds], text, formats, **RULED)
    page.gap()


def _margin(estimate: Estimate) -> float:
    """A tenth of it, so that both ends of the interval can be told from the estimate."""
    margin = (estimate.bounds[0] - estimate.bounds[1]) / 10
    return margin if isfinite(margin) else 0.0


def _figure(y: Quantity, value: float, margin: float) -> str:
    if not isfinite(value):
        return "n/a"
    return y.value_text(value) if y.unit[0] else y.change_text(value, margin)


def _case_text(fit: Fit, estimate: Estimate) -> str:
    return ", ".join(
        f"{x.name} = {given if isinstance(given, str) else x.value_text(given)}"
        for x, given in zip(quantities(fit)[1], estimate.case, strict=True)
    )
