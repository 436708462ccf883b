"""What to do about each check's finding, in a sentence that an analyst can act on."""

import numpy as np

from sheetfit.analyses.regression.result import Regression
from sheetfit.cells.regression.roles import given_name
from sheetfit.core.names import name_key
from sheetfit.core.regression.checks import MIN_FREEDOM, MIN_ROWS, SHARED_TREND
from sheetfit.core.regression.checks.finding import Finding, Grouping
from sheetfit.core.regression.regress import clashing_with
from sheetfit.core.terms.choice import MAX_DEGREE, transformed_columns
from sheetfit.core.terms.mentions import baselines_in, lags_in, products_in
from sheetfit.core.text import counted, listed, quoted, shortened

_OPTIONS = {
    "interact": "interact",
    "absorb": "absorb",
    "logistic": "method=logistic",
    "log_y": "log=y",
    "hc3": "errors=hc3",
    "newey_west": "errors=newey-west",
    "difference": "change=difference",
}
_ADVICE = {
    "few rows": "{rows} rows are too few to check this; it takes at least {needed}.",
    "perfect": "The model leaves no scatter to check; make sure that {y} isn't calculated from x.",
    "slight": "The departure is real, but too slight to matter.",
    "two values": "x takes too few values to show a curve; add rows with other values of x.",
    "straight": "The residuals show no clear curve that the model misses.",
    "curve": "{y} bends with {x} in a way that the model misses; try {curve}{or_compare}.",
    "interaction": "The effect of one column depends on another; name the two that work together "
    "in the option {interact}{or_log}.",
    "yes or no": "{y} is a yes or a no, so a straight line may give chances below 0 or above 1; "
    "add {logistic}.",
    "not a measure": "This check is for an outcome that is measured, not for a yes or a no.",
    "not assumed": "A fit with method={method} doesn't rest on this.",
    "shrunk": "Ridge regression shares the credit among columns that move together.",
    "within groups": "Much of {x} goes with {last_x}, so its effect rests on what is left, which "
    "its interval allows for. Keep both, or it takes the other's credit.",
    "lags overlap": "{x} and {last_x} move together, so their sum is surer than either; use fewer "
    "lags, or the option change.",
    "absorbed": "{term} never changes within the absorbed groups, so it was set aside; {drop}.",
    "no rows": "Too few rows have the combination in {term}, so it was set aside; merge rare "
    "categories, or take that product out of interact.",
    "grouped": "Rows with the same {group} miss alike, so intervals are too narrow; {cluster}.",
    "panel": "Each {group} is its own series, whose misses run on, so intervals are too narrow; "
    "{cluster}.",
    "may be grouped": "Rows with the same {group} may miss alike, which would make intervals too "
    "narrow; to be safe, {cluster}.",
    "apart": "Rows with the same {group} show no clear sign of missing alike.",
    "clustered": "Rows that share a group may miss alike, and the option cluster allows for that.",
    "few clusters": "With so few clusters, their intervals are rough; treat them with care.",
    "few vary": "{x} varies in too few of the clusters for clustered errors, which are then far "
    "too small; don't quote its interval. For a test in a few regions, use LR_LIFT.",
    "resisted a group": "The fit sets aside half or more of the rows with some value of {x}, so "
    "that estimate rests on too few; don't quote it, or use method=ols.",
    "few groups": "There are too few groups to tell whether their rows miss alike.",
    "no order": "The rows have no dates or groups by which to judge this.",
    "few events": "The rarer outcome has fewer than 10 rows for each term, so slopes may be "
    "overstated; use fewer columns.",
    "resisted": "The fit gives next to no weight to {outliers}. The furthest is at {row}; see "
    "LR_RESIDUALS.",
    "no time": "The rows come in groups, so this needs their dates in the option time. Effects for "
    "each period rule out a shared trend in any case.",
    "allows for time": "The fit allows for time, so no trend that all groups share explains it.",
    "beside a trend": "A trend that all groups share doesn't explain any link.",
    "panel time": "{y} and {x} both trend, and time alone explains most of their link; name the "
    "dates in the option {absorb}.",
    "may bend": "The model may have the wrong shape, but unequal or linked misses could explain "
    "that; {compare}.",
    "misses zero": "The data doesn't point through zero; take out intercept=false.",
    "one column": "There is only one x, so it overlaps with no other.",
    "distinct": "The x columns differ enough to tell their effects apart.",
    "redundant": "{term} is constant or a combination of the terms before it, so it was set aside; "
    "{drop}.",
    "few values": "{x} has too few values for {term}, which was set aside; lower the degree.",
    "nested": "{x} and {last_x} overlap, so their estimates mix each other's effects, though "
    "predictions hold; {keep_one}.",
    "overlap": "{x} and {last_x} move together, so their separate effects are unreliable, though "
    "predictions hold; {keep_one}.",
    "normal": "The residuals are close to a bell curve.",
    "skewed": "The misses in {y} lean to the high side, so prediction intervals are unreliable; "
    "try {log_y}.",
    "tails": "The misses don't follow a bell curve, so prediction intervals are unreliable; check "
    "the largest, at {row}, and see LR_RESIDUALS for others.",
    "equal": "The size of the misses shows no clear pattern.",
    "unequal": "The size of the misses changes with {x}, so intervals and p-values are off; "
    "add {hc3}, which mends all but prediction intervals{or_log}.",
    "unequal but robust": "The size of the misses changes with {x}; {errors} allows for "
    "that in the estimates, though not in prediction intervals.",
    "independent": "One row's miss says little about the next.",
    "runs": "Neighbouring rows miss in the same direction, so intervals are too narrow; add "
    "{newey_west} if the rows are in time order, or else the column that they are sorted by.",
    "alternates": "Neighbouring rows miss in opposite directions, so intervals are off; if the "
    "rows are in time order, add {newey_west}.",
    "runs but robust": "Neighbouring misses are linked, and errors=newey-west allows for that.",
    "sorted": "The rows are in order of {y}, which hides this; if they are a time series, fit the "
    "changes from row to row instead.",
    "no single row": "No single row sways the fit unduly.",
    "outlier": "The value at {row} is far from what the other rows predict, and pulls the fit "
    "towards it; check that row, and clear its y to see the fit without it.",
    "pulls": "The value at {row} is plausible, but sways the fit by itself; check that row, and "
    "clear its y to see the fit without it.",
    "seen once": "The value at {row} is the only one of its category, so nothing can check it or "
    "that category's estimate; merge rare categories.",
    "decides": "The value at {row} alone decides part of the fit, as its x is unlike any other; "
    "check it, and add more rows like it or clear its y.",
    "no shared trend": "No x, apart from time itself, drifts down the rows together with {y}.",
    "holds": "{y} and {x} both drift down the rows, but the link between them holds.",
    "wanders": "{y} and {x} both drift, so their link may be a coincidence; fit their changes, "
    "with {difference}. For a beta, fit percentage returns, as LR_BETA does.",
    "together": "{y} and {x} only move together over time: their link doesn't stay clear both in "
    "their changes and beside a trend. Don't quote its slope; add {difference}.",
    "survives": "{y} and {x} both move with time, but their link stays clear in their changes and "
    "beside a trend.",
    "loosely": "The link between {y} and {x} stays clear in their changes, but their gap "
    "wanders, so this slope is unreliable. Add {difference} or, for a beta, use LR_BETA.",
    "time": "{y} and {x} both trend, and time alone explains most of their link; add the date as "
    "an x, or fit their changes from row to row.",
}


def advice(fit: Regression, finding: Finding) -> str:
    model, data = fit.model, fit.data
    first, last = (finding.columns or (0,))[0], (finding.columns or (0,))[-1]
    aside = int(np.isnan(model.slopes).argmax())
    can_log = not (model.design.logs_y or model.settings.change) and fit.sample.y.min() > 0
    can_compare = model.estimator.is_least_squares and not model.settings.select
    is_logged_by_name = last in transformed_columns(fit.sample, model.settings)[1] and not any(
        name_key(text) in ("x", "both") for _, text in model.settings.transforms
    )
    omit = (
        None
        if is_logged_by_name or last in named_by_options(fit)
        else f"omit={data.option_name(last)}"
    )
    return _ADVICE[finding.case].format(
        y=quoted(data.y_name),
        x=quoted(data.predictors[first].name),
        last_x=quoted(data.predictors[last].name),
        drop=f"drop it with {omit}" if omit else "take it out of x and of the options",
        keep_one=f"keep one, with {omit}" if omit else "take one out of x and of the options",
        or_compare=", or see LR_COMPARE" if can_compare else "",
        compare="see whether LR_COMPARE finds a better one" if can_compare else "try a log of x",
        **{name: _to_add(fit, text) for name, text in _OPTIONS.items()},
        term=quoted(model.design.labels[aside]),
        row="" if finding.row is None else _row(fit, finding.row),
        curve=_to_add(fit, f"degree={finding.degree}")
        if finding.degree <= MAX_DEGREE
        else "the option log",
        or_log=", or try log=y" if can_log else "",
        errors=errors_option(fit),
        method=model.settings.method,
        group=quoted(finding.grouping.name) if finding.grouping else "",
        cluster=_how_to_cluster(fit, finding.grouping) if finding.grouping else "",
        outliers=counted(int(finding.statistic), "outlier") if finding.case == "resisted" else "",
        rows=model.observations,
        needed=max(MIN_ROWS, model.solution.rank + MIN_FREEDOM),
    )


def _to_add(fit: Regression, text: str) -> str:
    """An option's text, with any of the fit's own that it can't be combined with."""
    name = text if text.startswith("method=") else text.partition("=")[0]
    others = clashing_with(name, fit.sample, fit.model.settings)
    return f"{text} in place of {listed(others)}" if others else text


def named_by_options(fit: Regression) -> set[int]:
    """The columns that interact, baseline or lag name, which omit alone can't take out."""
    settings, predictors, selected = fit.model.settings, fit.data.predictors, fit.data.selected
    named = {column for own in products_in(settings.interact, predictors) for column in own}
    named |= baselines_in(settings.baseline, predictors).keys()
    lagged = {selected[column].alias for column in lags_in(settings.lag, selected)}
    return named | {n for n, x in enumerate(predictors) if (x.source or x).alias in lagged}


def errors_option(fit: Regression) -> str:
    settings = fit.model.settings
    if fit.data.cluster:
        return "the option cluster"
    return (
        f"method={settings.method}" if settings.errors == "classic" else f"errors={settings.errors}"
    )


def _how_to_cluster(fit: Regression, grouping: Grouping) -> str:
    """A cluster has no terms, so a column that had them keeps its effects by absorb."""
    model, column = fit.model, grouping.column
    name = shortened(grouping.name) if column is None else fit.data.option_name(column)
    if "cluster" in model.estimator.refuses:
        return f"use method=ols with cluster={name}"
    instead = "" if model.settings.errors == "classic" else ", in place of errors"
    has_terms = column is not None and model.is_fitted(column)
    if has_terms and not (model.settings.select or "absorb" in model.estimator.refuses):
        absorbed = "+".join(filter(None, [fit.spec.reading.absorb, name]))
        return f"use absorb={absorbed}, cluster={name}{instead}"
    return f"add cluster={name}{instead}"


def _row(fit: Regression, row: int) -> str:
    address = fit.data.describe_used(row)
    return f"{address} ({shortened(name)})" if (name := given_name(fit.data, row)) else address


def redundancy_note(term: str) -> str:
    return (
        f"{quoted(term)} is constant or a combination of the terms before it, "
        "so it has no slope of its own; leave it out."
    )


def by_urgency(fit: Regression) -> dict[str, Finding]:
    """Problems come first, and those that change the conclusion first of all.

    A shared trend leads them, as mending the others would only hide it.
    """

    def rank(name: str) -> tuple[int, bool, bool]:
        verdict = "Problem" if name in fit.serious else fit.findings[name].verdict
        order = ("Problem", "Cannot tell", "OK").index(verdict)
        return order, name not in fit.serious, order > 0 or name != SHARED_TREND

    return {name: fit.findings[name] for name in sorted(fit.findings, key=rank)}
