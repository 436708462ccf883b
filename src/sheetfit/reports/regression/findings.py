"""What a fit says, in sentences."""

import math
from collections.abc import Iterator

import numpy as np

from sheetfit.analyses.regression.advice import failed_checks
from sheetfit.analyses.regression.predictions import Estimate
from sheetfit.analyses.regression.result import Regression
from sheetfit.cells.regression.roles import row_name
from sheetfit.core.arrays import Floats
from sheetfit.core.distributions import critical_t
from sheetfit.core.regression.checks import SHARED_TREND
from sheetfit.core.regression.checks.trend import slope_of_changes
from sheetfit.core.regression.effects import Effect, strongest, turning_point
from sheetfit.core.regression.sway import deciding_row
from sheetfit.core.text import listed, percent
from sheetfit.reports.quantities import NO_UNIT, Quantity, decimals_for, short
from sheetfit.reports.regression.effects import change_of
from sheetfit.reports.regression.wording import case_text, caveat, estimate_margin, quantities

MOST_SENTENCES = 8


def finding(fit: Regression) -> str:
    """The opening lines: what was found, and whether the checks bear it out."""
    clear = {effect.factor.column for effect in fit.effects if effect.is_clear}
    if fit.coincidental and clear <= set(fit.coincidental):
        return _coincidence(fit)
    found = (fit.has_one_number and explanations(fit)) or _overview(fit)
    if (trend := fit.findings[SHARED_TREND]).case == "loosely":
        doubt = "These series are linked, but they drift apart, so the size of the link is unsure."
        found.insert(0, _with_changes(fit, doubt, trend.columns[0]))
    if failed := [name.lower() for name in failed_checks(fit)]:
        found.append(
            f"Treat this with care: the checks below found a problem with {listed(failed)}."
        )
    return " ".join([*_sway(fit), *found])


def _coincidence(fit: Regression) -> str:
    y, xs = quantities(fit)
    names = listed([xs[each].name for each in fit.coincidental])
    opening = f"{y.name} only moves together with {names} over time, which doesn't show a link."
    return _with_changes(fit, opening, fit.coincidental[0])


def _with_changes(fit: Regression, opening: str, column: int) -> str:
    (y, _), model = quantities(fit), fit.model
    span = model.design.spans[column]
    if span.stop - span.start > 1:
        return opening
    slope, error, freedom = slope_of_changes(fit.residuals.in_time, span.start)
    margin = critical_t(fit.spec.level, freedom) * error
    shown = Quantity("") if model.design.logs_y else y
    return (
        f"{opening} Fitted to their changes from row to row, the slope on "
        f"{model.design.labels[span.start]} is {shown.change_text(slope, margin)} "
        f"({percent(fit.spec.level)} confidence interval: "
        f"{_span(shown, slope + margin * np.array([-1, 1]), margin)})."
    )


def _sway(fit: Regression) -> Iterator[str]:
    """A sentence on any one row that decides whether the leading link is clear."""
    effects = _sound_effects(fit)
    leading = (
        strongest(effects, 1) if fit.has_one_number or any(e.is_clear for e in effects) else []
    )
    for effect in leading:
        span = fit.model.design.spans[effect.factor.column]
        if span.stop - span.start > 1:
            return
        if sway := deciding_row(fit.model, fit.residuals, span.start, fit.spec.level):
            link = f"the link with {quantities(fit)[1][effect.factor.column].name}"
            result = "goes the other way" if sway.is_reversed else "isn't clear"
            result = result if sway.is_clear_with else "is clear"
            name = short(row_name(fit.data, sway.row))
            yield f"One row decides this result: without {name}, {link} {result}."


def _sound_effects(fit: Regression) -> list[Effect]:
    return [effect for effect in fit.effects if effect.factor.column not in fit.coincidental]


def explanations(fit: Regression) -> list[str]:
    """A sentence for each of the strongest effects, and for each curve that turns."""
    shown, (_, xs) = strongest(fit.effects, MOST_SENTENCES), quantities(fit)
    found = list(dict.fromkeys(_sentence(fit, effect) for effect in shown))
    columns = sorted({effect.factor.column for effect in shown})
    for column in columns if fit.model.settings.degree > 1 else ():
        if turn := turning_point(fit.model, fit.sample, column, fit.spec.level):
            is_peak, place = turn
            place = round(place, 1 - math.floor(math.log10(np.ptp(fit.sample.x[:, column]) / 2)))
            where = f"{xs[column].name} is about {xs[column].value_text(place)}"
            found.append(f"The fitted curve is {'highest' if is_peak else 'lowest'} where {where}.")
    if rest := len(fit.effects) - len(shown):
        verb = "is" if rest == 1 else "are"
        found.append(f"The table has {rest} more that {verb} weaker or unclear.")
    return found


def estimate_sentence(fit: Regression, estimate: Estimate) -> str:
    y, bounds = quantities(fit)[0], (estimate.prediction, estimate.lower, estimate.upper)
    value, low, high = (_figure(y, each, estimate_margin(estimate)) for each in bounds)
    interval = f"{percent(fit.spec.level)} prediction interval: {low} to {high}"
    return f"At {case_text(fit, estimate)}: {value} ({interval}){caveat(estimate)}."


def _figure(y: Quantity, value: float, margin: float) -> str:
    if not math.isfinite(value):
        return "n/a"
    return y.change_text(value, margin) if y.unit is NO_UNIT else y.value_text(value)


def _overview(fit: Regression) -> list[str]:
    model, (y, xs) = fit.model, quantities(fit)
    subject = (
        f"{xs[0].name} accounts" if len(xs) == 1 else f"Together, these {len(xs)} columns account"
    )
    outcome = f"the log of {y.name}" if model.design.logs_y else y.name
    about = "" if model.has_intercept else " about zero"
    opening = f"{subject} for {_share(model.r2)} of the variation in {outcome}{about}"
    if model.f_p_value > 1 - fit.spec.level:
        return [f"The data shows no clear link. {opening}, which is no more than chance could."]
    clear = [effect for effect in _sound_effects(fit) if effect.is_clear]
    if not clear:
        return (
            [f"{opening}, but no one effect stands out clearly."]
            if len(xs) > 1
            else [f"{opening}."]
        )
    (best,) = strongest(clear, 1)
    if len(xs) == 1:
        return [f"{opening}.", _sentence(fit, best)]
    sentence = _sentence(fit, best, starts_sentence=False)
    return [f"{opening}.", f"The strongest link, with the others held steady: {sentence}"]


def _share(r2: float) -> str:
    return "over 99.9%" if 0.999 < r2 < 1 else f"{r2:.1%}"


def _sentence(fit: Regression, effect: Effect, starts_sentence: bool = True) -> str:
    if effect.factor.column in fit.coincidental:
        y, xs = quantities(fit)
        return f"{xs[effect.factor.column].name} only moves together with {y.name} over time."
    change = change_of(fit, effect)
    cause = change.cause(starts_sentence)
    model, (y, _) = fit.model, quantities(fit)
    name, margin, sign = y.name, change.margin, 1 if change.size > 0 else -1
    values = np.array([change.size, change.size - margin, change.size + margin])
    if model.design.logs_y:
        values = 100 * np.expm1(values)
        margin = float(values[2] - values[1]) / 2
    if not np.isfinite(values).all():
        return f"{cause}: the data can't say whether that goes with a change in {name}."
    interval = f"{percent(fit.spec.level)} confidence interval"
    shown = _AsPercent(name) if model.design.logs_y else y
    if not effect.is_clear and margin > 0:
        return (
            f"{cause} shows no clear link with {name}: the change is anywhere from "
            f"{_span(shown, values[1:], margin)} ({interval})."
        )
    if change.size == 0:
        return f"{cause} goes with no change in {name}."
    direction, size = (
        "increase" if sign > 0 else "decrease",
        shown.change_text(abs(values[0]), margin),
    )
    sentence = f"{cause} goes with an average {direction} of {size} in {name}"
    if margin == 0:
        return f"{sentence}; every point lies on the fit."
    return f"{sentence} ({interval}: {_span(shown, np.sort(sign * values[1:]), margin)})."


class _AsPercent(Quantity):
    def digits(self, change: float, margin: float = 0.0) -> str:
        return f"{change:,.{decimals_for(change, margin)}f}%".replace("-", "−")


def _span(y: Quantity, bounds: Floats, margin: float) -> str:
    # A bound that is close to zero gets more digits, so that it doesn't read as zero.
    low, high = ((bound, min(margin, abs(bound)) or margin) for bound in bounds.tolist())
    return f"{y.digits(*low)} to {y.change_text(*high)}"
