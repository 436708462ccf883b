"""The report's names, titles and notes."""

import math

import numpy as np

from sheetfit.analyses.regression.advice import errors_option, redundancy_note
from sheetfit.analyses.regression.equation import equation
from sheetfit.analyses.regression.predictions import Estimate
from sheetfit.analyses.regression.result import Regression
from sheetfit.analyses.row_counts import row_list
from sheetfit.cells.options.option_text import options_text
from sheetfit.cells.regression.history import changed_columns
from sheetfit.core.text import listed, quoted
from sheetfit.reports.quantities import Quantity, short, short_names

_LONGEST_EQUATION = 600
# Serial numbers from here are dates. Smaller ones count periods, or are years.
FIRST_DATE = 10_000
NOT_A_CAUSE = "A fit shows what goes together in this data; it doesn't prove a cause."


def quantities(fit: Regression) -> tuple[Quantity, list[Quantity]]:
    data = fit.data
    names = short_names([predictor.name for predictor in data.predictors])
    xs = [
        Quantity(name, strip.number_format, data.date1904)
        for name, strip in zip(names, data.rows.strips, strict=True)
    ]
    y = Quantity(short(data.y_name), data.y_strip.number_format, data.date1904)
    if kind := fit.model.settings.change:
        for column in changed_columns(fit.sample):
            xs[column] = _change_in(xs[column], kind)
        return _change_in(y, kind), xs
    return Quantity(f"the chance of {y.name}", "0%") if fit.sample.is_yes_or_no else y, xs


def _change_in(level: Quantity, kind: str) -> Quantity:
    code = "0.0%" if kind == "percent" else level.number_format
    return Quantity(f"the change in {level.name}", code)


def opening(name: str) -> str:
    """A name at the start of a sentence. Only our own words take a capital."""
    return f"T{name[1:]}" if name.startswith(("the chance of ", "the change in ")) else name


def title(fit: Regression) -> str:
    y, xs = quantities(fit)
    names = [xs[column].name for column in fit.columns]
    outcome = y.name.capitalize() if y.name.islower() and len(y.name) > 1 else opening(y.name)
    return f"{outcome} against {listed(names) if len(names) <= 4 else f'{len(names)} columns'}"


def roles(fit: Regression) -> str:
    """Which column is which, as Regression line may have chosen them without asking."""
    y, (x,) = quantities(fit)
    return (
        f"This takes {quoted(y.name)} as y, the outcome, and {quoted(x.name)} as x. "
        "For the other way round, press Swap x and y on the SheetFit tab."
    )


def caveats(fit: Regression) -> list[str]:
    """What was left out of the fit."""
    data, model = fit.data, fit.model
    gaps = data.left_out
    totals = list(data.totals)
    gaps[[*totals, *data.too_early]] = False
    causes = "a blank" if data.weights is None else "a blank, a zero weight"
    notes = [
        f"Left out {reason}: {row_list(data, rows)}."
        for reason, rows in (
            (
                f"for {causes} or a missing number",
                np.flatnonzero(gaps).tolist(),
            ),
            (f"as {data.summary_kind(totals)}", totals),
            ("for want of an earlier period", list(data.too_early)),
        )
        if rows
    ]
    notes += [redundancy_note(model.design.labels[term]) for term in model.terms_set_aside]
    if model.lacks_robust_errors:
        notes.append(
            f"With {errors_option(fit)}, a term that one row alone decides, such as a "
            "category seen once, has no standard error and shows n/a."
        )
    if model.settings.select:
        notes.append(
            f"{len(fit.columns)} of the {len(data.predictors)} columns were chosen automatically, "
            "so their intervals and p-values flatter them. A gap in a column counts as its median, "
            "or as a category of its own. A term such as min(Size, 2800) caps a long tail."
        )
    return notes


def model_note(fit: Regression) -> str:
    """What someone would need in order to repeat the fit, unless the chart's title has it."""
    parts = []
    if (
        len(fit.model.design.labels) > 1
        and len(text := equation(fit, 1e-4, "×", is_compact=True)) <= _LONGEST_EQUATION
    ):
        parts.append(f"{text}.")
    if options := options_text(fit.spec):
        parts.append(f"Options: {options}.")
    return " ".join(parts)


def case_text(fit: Regression, estimate: Estimate) -> str:
    return ", ".join(
        f"{x.name} = {given if isinstance(given, str) else x.value_text(given)}"
        for x, given in zip(quantities(fit)[1], estimate.case, strict=True)
    )


def as_shown(fit: Regression, estimate: Estimate) -> Estimate:
    """A straight line's figure for a yes or a no is shown only where it could be a chance."""
    if not fit.sample.is_yes_or_no or fit.model.estimator.is_logistic:
        return estimate
    chance = estimate.prediction if 0 <= estimate.prediction <= 1 else math.nan
    return estimate._replace(prediction=chance, lower=math.nan, upper=math.nan)


def caveat(estimate: Estimate) -> str:
    if math.isnan(estimate.prediction):
        return "; a straight line gives no chance between 0 and 1 here"
    return "; outside the data, so the fit may not hold" if estimate.is_outside_data else ""


def estimate_margin(estimate: Estimate) -> float:
    """A tenth of its margin, so that enough digits are shown to tell both bounds from it."""
    margin = (estimate.prediction - estimate.lower) / 10
    return margin if math.isfinite(margin) else 0.0
