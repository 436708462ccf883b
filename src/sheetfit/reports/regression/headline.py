"""The top of the Regression report: its title, the lines under it, and its key figures."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sheetfit.analyses.regression.advice import by_urgency
from sheetfit.analyses.regression.result import Regression
from sheetfit.core.regression import checks
from sheetfit.core.regression.checks.finding import UNMEASURABLE
from sheetfit.core.regression.drivers import Driver
from sheetfit.core.regression.effects import Effect
from sheetfit.core.regression.estimators.logistic import LogisticResiduals
from sheetfit.core.text import counted, listed, percent
from sheetfit.core.time.calendar import date_in_words
from sheetfit.reports.document import Figure, KeyFigure, KeyFigures
from sheetfit.reports.figures import amount, percentage
from sheetfit.reports.regression.findings import (
    coincidence,
    fit_sentence,
    is_coincidence,
    of_changes,
    shows_no_link,
    sway_sentences,
    yes_or_no,
)
from sheetfit.reports.regression.sentences import claim, reversal
from sheetfit.reports.regression.wording import FIRST_DATE, opening, quantities

# A column with this share of the leader's R² is too close to it to be called second.
_NEAR_TIE = 0.8
_DOUBTS = {
    checks.LINEARITY: "the model misses a bend in the data",
    checks.OVERLAP: "some columns overlap too much to tell their effects apart",
    checks.SPREAD: "uneven scatter makes it less sure than it looks",
    checks.INDEPENDENCE: "rows that miss alike make it less sure than it looks",
    checks.INFLUENCE: "one unusual row sways it",
    checks.SHARED_TREND: "some columns only move with it over time",
}


class Headline(NamedTuple):
    title: str
    reasons: str
    # The effect that these state, which needn't be stated again.
    effect: Effect | None = None


def headline(fit: Regression) -> Headline:
    sound = [d for d in fit.drivers if d.effect and d.effect.factor.column not in fit.coincidental]
    has_errors = fit.model.estimator.has_standard_errors
    clear = [d for d in sound if d.effect and (d.effect.is_clear or not has_errors)]
    effect, sway = None, list(sway_sentences(fit))
    if is_coincidence(fit):
        lines = coincidence(fit)
    elif not shows_no_link(fit) and (reversed_by := reversal(fit)):
        lines = [reversed_by, "The chart's effects are averages over all of the rows."]
    elif shows_no_link(fit) or not clear:
        lines = [*sway, _no_link(fit)]
    else:
        effect, lines = clear[0].effect, [*sway, *_link(fit, clear, is_swayed=bool(sway))]
    if fit.findings[checks.LINEARITY].case == "yes or no":
        lines.insert(0, yes_or_no(fit))
    return Headline(lines[0], " ".join([*lines[1:], _coverage(fit)]), effect)


def _no_link(fit: Regression) -> str:
    (y, xs), columns = quantities(fit), fit.columns
    unmeasured = [xs[e.factor.column].name for e in fit.typical_effects if math.isnan(e.margin)]
    if unmeasured and fit.model.estimator.has_standard_errors:
        return f"Too few rows or groups bear on {unmeasured[0]} to say how it goes with {y.name}."
    count = len(xs) if fit.model.settings.select else len(columns)
    if count == 1:
        return f"{opening(xs[columns[0]].name)} shows no clear link with {y.name}{_doubt(fit)}."
    if shows_no_link(fit):
        return f"These {count} columns show no clear link with {y.name}{_doubt(fit)}."
    return f"{fit_sentence(fit)}, but no one effect stands out clearly."


def _link(fit: Regression, clear: Sequence[Driver], is_swayed: bool) -> Iterator[str]:
    (y, xs), (first, *others) = quantities(fit), clear
    assert first.effect is not None
    is_alone, name = len(fit.columns) == 1, xs[first.effect.factor.column].name
    text, interval = claim(fit, first.effect, starts_sentence=is_alone)
    lead = "" if is_alone else f"{opening(name)} has the strongest link with {y.name}: "
    if others and others[0].effect and others[0].weight >= _NEAR_TIE * first.weight:
        second = xs[others[0].effect.factor.column].name
        lead = f"{opening(name)} and {second} have the strongest links with {y.name}: "
    yield f"{lead}{text}{'' if is_swayed else _doubt(fit)}."
    if interval:
        steady = "" if is_alone and not fit.sample.absorbed else ", with the rest held steady"
        yield f"Its {percent(fit.spec.level)} interval is {interval}{steady}."
    if (trend := fit.findings[checks.SHARED_TREND]).case == "loosely":
        yield from of_changes(fit, trend.columns[0])


def _doubt(fit: Regression) -> str:
    """A clause on the gravest problem that changes the conclusion."""
    for name, found in by_urgency(fit).items():
        if name in fit.serious and found.case not in ("yes or no", *UNMEASURABLE):
            return f", but {_DOUBTS[name]}"
    is_loose = fit.findings[checks.SHARED_TREND].case == "loosely"
    return ", but the series drift apart, so that size is unsure" if is_loose else ""


def _coverage(fit: Regression) -> str:
    sample, parts = fit.sample, [f"The fit is to {counted(fit.model.observations, 'row')}"]
    if sample.time is not None and np.nanmin(sample.time) >= FIRST_DATE:
        first, last = (date_in_words(end(sample.time), None) for end in (np.nanmin, np.nanmax))
        parts.append(f"from {first} to {last}")
    if absorbed := [quantities(fit)[1][column].name for column in sample.absorbed]:
        parts.append(f"with a level for each {listed(absorbed)}")
    return f"{', '.join(parts)}."


def key_figures(fit: Regression) -> KeyFigures:
    clear = sum(e.is_clear and e.factor.column not in fit.coincidental for e in fit.typical_effects)
    figures = [] if is_coincidence(fit) else [*_quality(fit)]
    if fit.model.settings.select:
        of_all = f"of {len(fit.data.predictors)}, as they help to predict"
        figures.append(KeyFigure("Columns kept", Figure(len(fit.columns), "0"), of_all))
    elif fit.model.estimator.has_standard_errors and not shows_no_link(fit):
        of_all = f"of {counted(len(fit.columns), 'column')}"
        figures.append(KeyFigure("Clear links", Figure(clear, "0"), of_all))
    rows, left_out = Figure(fit.model.observations, "#,##0"), f"{fit.rows_left_out:,} left out"
    return KeyFigures([*figures, KeyFigure("Rows used", rows, left_out)])


def _quality(fit: Regression) -> Iterator[KeyFigure]:
    model, sample, trial = fit.model, fit.sample, fit.trial
    unseen = f"on {counted(trial.rows, 'row')} held out of the fit" if trial else ""
    if sample.is_yes_or_no:
        yield KeyFigure("Share that are a yes", percentage(float(sample.shares @ sample.y)))
        if isinstance(fit.residuals, LogisticResiduals):
            is_tried = trial is not None and not math.isnan(trial.auc)
            auc = trial.auc if trial and is_tried else fit.residuals.auc
            caption = f"AUC, {unseen}" if is_tried else "AUC; 50% is a coin toss"
            yield KeyFigure("Ranks a yes above a no", percentage(auc), caption)
        return
    caption = "R², of the log" if model.design.logs_y else "R²"
    caption += "" if model.settings.intercept else ", about zero"
    caption += ", within groups" if model.fixed_effects else ""
    caption += ", outliers aside" if model.settings.method == "robust" else ""
    r2 = model.solution.explained
    # Rounding must not make a good fit look perfect.
    share = (
        Figure(min(r2, 0.999), "0.0%", f"{min(r2, 0.999):.1%}") if 0.99 < r2 < 1 else percentage(r2)
    )
    yield KeyFigure("Variation accounted for", share, caption)
    y, miss = quantities(fit)[0], trial.rmse if trial else fit.leave_one_out_rmse
    if math.isfinite(miss) and not y.is_date:
        figure = percentage(miss) if y.is_percent else amount(y, miss)
        yield KeyFigure("Typical miss", figure, unseen or "predicting each row from the others")
