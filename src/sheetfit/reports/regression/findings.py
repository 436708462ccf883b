"""What a fit says, in sentences."""

import math
from collections.abc import Iterator
from itertools import islice

import numpy as np

from sheetfit.analyses.regression.advice import by_urgency
from sheetfit.analyses.regression.predictions import Estimate
from sheetfit.analyses.regression.result import Regression
from sheetfit.cells.regression.roles import row_name
from sheetfit.core.distributions import critical_t
from sheetfit.core.regression.checks import LINEARITY, SHARED_TREND
from sheetfit.core.regression.checks.trend import slope_of_changes
from sheetfit.core.regression.effects import Effect, strongest, turning_point
from sheetfit.core.regression.estimators.logistic import LogisticResiduals
from sheetfit.core.regression.sway import deciding_row
from sheetfit.core.text import listed, percent
from sheetfit.reports.quantities import NO_UNIT, Quantity, short
from sheetfit.reports.regression.sentences import dependences, effect_sentence, reversal, span_text
from sheetfit.reports.regression.wording import (
    as_shown,
    case_text,
    caveat,
    estimate_margin,
    opening,
    quantities,
)

# On rows held out, the error must fall to this share of that of guessing the mean.
_USEFUL = 0.99
MOST_SENTENCES, _MOST_PRODUCTS = 8, 3


def finding(fit: Regression) -> str:
    """The opening lines: what was found, and whether the checks bear it out."""
    if is_coincidence(fit):
        return " ".join(coincidence(fit))
    is_plain_line = fit.has_one_number and not (fit.model.penalty or fit.model.settings.select)
    found = (is_plain_line and explanations(fit)) or _overview(fit)
    if fit.findings[LINEARITY].case == "yes or no":
        found.insert(0, yes_or_no(fit))
    if (trend := fit.findings[SHARED_TREND]).case == "loosely":
        doubt = "These series are linked, but they drift apart, so the size of the link is unsure."
        found[:0] = [doubt, *of_changes(fit, trend.columns[0])]
    if failed := [name.lower() for name in by_urgency(fit) if name in fit.serious]:
        found.append(
            f"Treat this with care: the checks below found a problem with {listed(failed)}."
        )
    return " ".join([*sway_sentences(fit), *found])


def is_coincidence(fit: Regression) -> bool:
    """Whether no column that seems linked does more than move together with y."""
    clear = {effect.factor.column for effect in fit.effects if effect.is_clear}
    return bool(fit.coincidental) and clear <= set(fit.coincidental)


def coincidence(fit: Regression) -> list[str]:
    y, xs = quantities(fit)
    names = listed([xs[each].name for each in fit.coincidental])
    return [
        f"{opening(y.name)} only moves together with {names} over time, which doesn't show a link.",
        *of_changes(fit, fit.coincidental[0]),
    ]


def yes_or_no(fit: Regression) -> str:
    return (
        f"{short(fit.data.y_name)} is a yes or a no, which a straight line fits poorly, so these "
        "figures are rough; a logistic fit suits it."
    )


def of_changes(fit: Regression, column: int) -> Iterator[str]:
    """A sentence on the least squares fit of one series' changes, if it has a single slope."""
    (y, _), model = quantities(fit), fit.model
    span = model.design.spans[column]
    is_series = fit.findings[SHARED_TREND].case != "panel time"
    if span.stop - span.start > 1 or not (is_series and model.estimator.is_least_squares):
        return
    slope, error, freedom = slope_of_changes(fit.residuals.in_time, span.start)
    margin = critical_t(fit.spec.level, freedom) * error
    shown = Quantity("") if model.design.logs_y else y
    yield (
        f"Fitted to their changes from row to row, the slope on "
        f"{model.design.labels[span.start]} is {shown.change_text(slope, margin)} "
        f"({percent(fit.spec.level)} confidence interval: "
        f"{span_text(shown, slope + margin * np.array([-1, 1]), margin)})."
    )


def sway_sentences(fit: Regression) -> Iterator[str]:
    """A sentence on any one row that decides whether the leading link is clear."""
    effects = sound_effects(fit)
    leading = [effect for effect in effects if effect.is_clear] or effects[: len(fit.columns) == 1]
    for effect in leading[:1]:
        if sway := deciding_row(fit.model, fit.residuals, effect, fit.spec.level):
            link = f"the link with {quantities(fit)[1][effect.factor.column].name}"
            result = "goes the other way" if sway.is_reversed else "isn't clear"
            result = result if sway.is_clear_with else "is clear"
            name = short(row_name(fit.data, sway.row))
            yield f"One row decides this result: without {name}, {link} {result}."


def sound_effects(fit: Regression) -> list[Effect]:
    """The typical effects, from the largest driver down, but for any that time explains."""
    return [
        effect for effect in fit.typical_effects if effect.factor.column not in fit.coincidental
    ]


def explanations(fit: Regression) -> list[str]:
    """A sentence for each of the strongest effects, and for clear products and turns."""
    shown, (_, xs) = strongest(fit.effects, MOST_SENTENCES), quantities(fit)
    if not fit.model.estimator.has_standard_errors and shows_no_link(fit):
        return []
    if len(fit.typical_effects) > MOST_SENTENCES:
        shown = fit.typical_effects[:MOST_SENTENCES]
    found = list(dict.fromkeys(effect_sentence(fit, effect) for effect in shown))
    found += (each.sentence for each in islice(dependences(fit), _MOST_PRODUCTS))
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
    estimate = as_shown(fit, estimate)
    y, bounds = quantities(fit)[0], (estimate.prediction, estimate.lower, estimate.upper)
    value, low, high = (_figure(y, each, estimate_margin(estimate)) for each in bounds)
    kind = "confidence" if fit.sample.is_yes_or_no else "prediction"
    interval = f" ({percent(fit.spec.level)} {kind} interval: {low} to {high})"
    is_bounded = not math.isnan(estimate.lower)
    return (
        f"At {case_text(fit, estimate)}: {value}{interval if is_bounded else ''}{caveat(estimate)}."
    )


def _figure(y: Quantity, value: float, margin: float) -> str:
    if not math.isfinite(value):
        return "n/a"
    return y.change_text(value, margin) if y.unit is NO_UNIT else y.value_text(value)


def shows_no_link(fit: Regression) -> bool:
    """Columns that were chosen from many, or shrunk, must earn the claim on rows held out."""
    model, chance = fit.model, 1 - fit.spec.level
    if not (model.settings.select or model.penalty):
        return model.f_p_value > chance
    if (trial := fit.trial) is not None and trial.rmse > _USEFUL * trial.plain_rmse:
        return True
    if model.penalty is not None:
        return fit.plain_p > chance or (math.isnan(fit.plain_p) and trial is None)
    # Bonferroni's correction, for every column that could have been chosen.
    least = np.nanmin(model.p_values[model.has_intercept :], initial=1.0)
    return bool(least * len(fit.data.predictors) > chance)


def fit_sentence(fit: Regression) -> str:
    """How well the columns account for y, without its full stop."""
    model, (y, xs), count = fit.model, quantities(fit), len(fit.columns)
    subject = opening(xs[fit.columns[0]].name) if count == 1 else f"Together, these {count} columns"
    if isinstance(fit.residuals, LogisticResiduals):
        verb = "ranks" if count == 1 else "rank"
        return f"{subject} {verb} a yes above a no {fit.residuals.auc:.0%} of the time"
    outcome = short(fit.data.y_name) if fit.sample.is_yes_or_no else y.name
    outcome = f"the log of {outcome}" if model.design.logs_y else outcome
    about = "" if model.settings.intercept else " about zero"
    if absorbed := [xs[column].name for column in fit.sample.absorbed]:
        about = f" that is left after {listed(absorbed)}"
    if model.settings.method == "robust":
        about += ", outliers aside"
    verb, share = "accounts" if count == 1 else "account", share_text(model.solution.explained)
    return f"{subject} {verb} for {share} of the variation in {outcome}{about}"


def _overview(fit: Regression) -> list[str]:
    fits, is_alone = fit_sentence(fit), len(fit.columns) == 1
    if shows_no_link(fit):
        return [f"The data shows no clear link. {fits}, which is no more than chance could."]
    if reversed_by := reversal(fit):
        return [f"{fits}.", reversed_by]
    clear = [effect for effect in sound_effects(fit) if effect.is_clear]
    if not clear:
        has_rivals = not is_alone and fit.model.estimator.has_standard_errors
        return [f"{fits}, but no one effect stands out clearly." if has_rivals else f"{fits}."]
    best = clear[0]
    if is_alone:
        return [f"{fits}.", effect_sentence(fit, best)]
    sentence = effect_sentence(fit, best, starts_sentence=False)
    return [f"{fits}.", f"The strongest link, with the others held steady: {sentence}"]


def share_text(r2: float) -> str:
    return "over 99.9%" if 0.999 < r2 < 1 else f"{r2:.1%}"
