"""One effect, or one product of columns, in a sentence."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sheetfit.analyses.regression.result import Regression
from sheetfit.core.arrays import Floats
from sheetfit.core.regression.effects import Effect, measured_again
from sheetfit.core.text import percent
from sheetfit.reports.quantities import Quantity, decimals_for
from sheetfit.reports.regression.effects import change_of, ends
from sheetfit.reports.regression.wording import opening, quantities


class Claim(NamedTuple):
    """What an effect says, without a full stop, and its interval if that stands apart."""

    text: str
    interval: str = ""


def effect_sentence(fit: Regression, effect: Effect, starts_sentence: bool = True) -> str:
    text, interval = claim(fit, effect, starts_sentence)
    level = percent(fit.spec.level)
    return f"{text} ({level} confidence interval: {interval})." if interval else f"{text}."


def claim(fit: Regression, effect: Effect, starts_sentence: bool = True) -> Claim:
    y, xs = quantities(fit)
    if effect.factor.column in fit.coincidental:
        name = opening(xs[effect.factor.column].name)
        return Claim(f"{name} only moves together with {y.name} over time")
    change = change_of(fit, effect)
    cause, sign = change.cause(starts_sentence), 1 if change.size > 0 else -1
    has_errors = fit.model.estimator.has_standard_errors
    shown, values, margin = _in_units(fit, change.size, change.margin if has_errors else 0.0)
    if not np.isfinite(values).all():
        return Claim(f"{cause}: the data can't say whether that goes with a change in {y.name}")
    if not effect.is_clear and margin > 0:
        return Claim(
            f"{cause} shows no clear link with {y.name}: the change is anywhere from "
            f"{span_text(shown, values[1:], margin)} "
            f"({percent(fit.spec.level)} confidence interval)"
        )
    if change.size == 0:
        return Claim(f"{cause} goes with no change in {y.name}")
    direction, size = (
        "increase" if sign > 0 else "decrease",
        shown.change_text(abs(values[0]), margin),
    )
    text = f"{cause} goes with an average {direction} of {size} in {y.name}"
    if margin == 0:
        return Claim(f"{text}; every point lies on the fit" if has_errors else text)
    return Claim(text, span_text(shown, np.sort(sign * values[1:]), margin))


class Dependence(NamedTuple):
    columns: tuple[int, int]
    sentence: str
    # Whether the effect clearly goes one way at one end, and clearly the other at the other.
    reverses: bool


def dependences(fit: Regression) -> Iterator[Dependence]:
    """For each clear product of two columns, the effect of one at either end of the other."""
    model, (y, xs), level = fit.model, quantities(fit), fit.spec.level
    spans = model.design.spans[len(model.design.factors) :]
    for term, span in zip(model.design.products, spans, strict=True):
        ps = model.p_values[model.has_intercept :][span]
        # A number's effect in each category reads better than the other way round.
        factors = sorted(term.factors, key=lambda factor: not fit.sample.is_measure(factor.column))
        own = [e for f in factors for e in fit.typical_effects if e.factor.column == f.column]
        if not len(own) == len(factors) == 2 or not (ps * len(ps) < 1 - level).any():
            continue
        effect, other = own
        name, parts, signs = xs[other.factor.column].name, [], set[bool]()
        for value, text in zip((other.before, other.after), ends(fit, other), strict=True):
            x = fit.sample.x.copy()
            x[:, other.factor.column] = value
            change = change_of(fit, measured_again(model, replace(fit.sample, x=x), effect, level))
            shown, (size, *_), margin = _in_units(fit, change.size, change.margin)
            if abs(change.size) > change.margin:
                signs.add(change.size > 0)
            if math.isfinite(size + margin + effect.margin):
                sign = "+" if size > 0 else ""
                parts.append(f"{sign}{shown.change_text(size, margin)} where {name} is {text}")
        if len(parts) == 2:
            sentence = (
                f"The link with {xs[effect.factor.column].name} depends on {name}: "
                f"{change.cause(False)} goes with a change in {y.name} of {', and '.join(parts)}."
            )
            yield Dependence((effect.factor.column, other.factor.column), sentence, len(signs) == 2)


def reversal(fit: Regression) -> str:
    """The sentence on a product that reverses the largest driver, whose mean would mislead."""
    columns = [effect.factor.column for effect in fit.typical_effects[:1]]
    found = (each for each in dependences(fit) if each.reverses and columns[0] in each.columns)
    return next((each.sentence for each in found), "")


def _in_units(fit: Regression, size: float, margin: float) -> tuple[Quantity, Floats, float]:
    """How to show it, the change with the ends of its interval, and half of that interval."""
    y, values = quantities(fit)[0], np.array([size, size - margin, size + margin])
    if not fit.model.design.logs_y:
        return y, values, margin
    values = 100 * np.expm1(values)
    return _AsPercent(y.name), values, float(values[2] - values[1]) / 2


class _AsPercent(Quantity):
    def digits(self, change: float, margin: float = 0.0) -> str:
        return f"{change:,.{decimals_for(change, margin)}f}%".replace("-", "−")


def span_text(y: Quantity, bounds: Floats, margin: float) -> str:
    # A bound that is close to zero gets more digits, so that it doesn't read as zero.
    low, high = ((bound, min(margin, abs(bound)) or margin) for bound in bounds.tolist())
    return f"{y.digits(*low)} to {y.change_text(*high)}"
