"""What a fit says, in sentences."""

import math
from collections.abc import Sequence

import numpy as np

from sheetfit.core.arrays import Floats
from sheetfit.core.text import listed, percent
from sheetfit.formulas.fitting import Fit
from sheetfit.reports.effects import Change, Effect, strongest, turning_point
from sheetfit.reports.quantities import Quantity, decimals_for
from sheetfit.reports.wording import failed_checks, quantities

MOST_SENTENCES = 8


def finding(fit: Fit, effects: Sequence[Effect]) -> str:
    """The opening lines: what was found, and whether the checks bear it out."""
    sentences = (fit.has_one_number and explanations(fit, effects)) or _overview(fit, effects)
    return " ".join([*sentences, *_warning(fit)])


def explanations(fit: Fit, effects: Sequence[Effect]) -> list[str]:
    """A sentence for each of the strongest effects, and for each curve that turns."""
    shown = strongest(effects, MOST_SENTENCES)
    sentences = [_sentence(fit, effect.step) for effect in shown]
    _, xs = quantities(fit)
    for column in sorted({effect.column for effect in shown}):
        if fit.model.settings.degree > 1 and (turn := turning_point(fit, column)):
            word, place = turn
            place = round(place, 1 - math.floor(math.log10(np.ptp(fit.sample.x[:, column]) / 2)))
            where = f"{xs[column].name} is about {xs[column].value_text(place)}"
            sentences.append(f"The fitted curve is {word} where {where}.")
    rest = len(effects) - len(shown)
    verb = "is" if rest == 1 else "are"
    return sentences + [f"The table has {rest} more that {verb} weaker or unclear."] * bool(rest)


def _overview(fit: Fit, effects: Sequence[Effect]) -> list[str]:
    model, (y, xs) = fit.model, quantities(fit)
    subject = (
        f"{xs[0].name} accounts" if len(xs) == 1 else f"Together, these {len(xs)} columns account"
    )
    outcome = f"the log of {y.name}" if model.design.logs_y else y.name
    about = "" if model.has_intercept else " about zero"
    opening = f"{subject} for {_share(model.r2)} of the variation in {outcome}{about}"
    if model.f_p_value > 1 - model.level:
        return [f"The data shows no clear link. {opening}, which is no more than chance could."]
    clear = [effect for effect in effects if effect.step.is_clear]
    if not clear:
        return (
            [f"{opening}, but no one effect stands out clearly."]
            if len(xs) > 1
            else [f"{opening}."]
        )
    (best,) = strongest(clear, 1)
    if len(xs) == 1:
        return [f"{opening}.", _sentence(fit, best.step)]
    sentence = _sentence(fit, best.step)
    if sentence.startswith(("Each increase of ", "A rise in ")):
        sentence = sentence[0].lower() + sentence[1:]
    return [f"{opening}.", f"The strongest link, with the others held steady: {sentence}"]


def _share(r2: float) -> str:
    return "over 99.9%" if 0.999 < r2 < 1 else f"{r2:.1%}"


def _warning(fit: Fit) -> list[str]:
    failed = [name.lower() for name in failed_checks(fit)]
    if not failed:
        return []
    return [f"Treat this with care: the checks below found a problem with {listed(failed)}."]


def _sentence(fit: Fit, change: Change) -> str:
    model, (y, _) = fit.model, quantities(fit)
    name, margin, sign = y.name, change.margin, 1 if change.size > 0 else -1
    values = np.array([change.size, change.size - margin, change.size + margin])
    if model.design.logs_y:
        values = 100 * np.expm1(values)
        margin = float(values[2] - values[1]) / 2
    if not np.isfinite(values).all():
        return f"{change.cause}: the data can't say whether that goes with a change in {name}."
    interval = f"{percent(model.level)} confidence interval"
    shown = _AsPercent(name) if model.design.logs_y else y
    if not change.is_clear and margin > 0:
        return (
            f"{change.cause} shows no clear link with {name}: the change is anywhere from "
            f"{_span(shown, values[1:], margin)} ({interval})."
        )
    if change.size == 0:
        return f"{change.cause} goes with no change in {name}."
    direction, size = (
        "increase" if sign > 0 else "decrease",
        shown.change_text(abs(values[0]), margin),
    )
    sentence = f"{change.cause} goes with an average {direction} of {size} in {name}"
    if margin == 0:
        return f"{sentence}; every point lies on the fit."
    return f"{sentence} ({interval}: {_span(shown, np.sort(sign * values[1:]), margin)})."


class _AsPercent(Quantity):
    def change_text(self, change: float, margin: float = 0.0) -> str:
        return f"{change:,.{decimals_for(change, margin)}f}%".replace("-", "−")


def _span(y: Quantity, bounds: Floats, margin: float) -> str:
    # A bound that is close to zero gets more digits, so that it doesn't read as zero.
    low, high = (y.change_text(b, min(margin, abs(b)) or margin) for b in bounds.tolist())
    return f"{low.split()[0] if y.unit[0] else low} to {high}"
