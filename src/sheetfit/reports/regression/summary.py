"""A regression in brief, for a terminal: its finding, its coefficients and its checks."""

import math
from collections.abc import Iterator, Sequence

from sheetfit.analyses.regression.advice import advice, by_urgency
from sheetfit.analyses.regression.predictions import Estimate
from sheetfit.analyses.regression.result import Regression
from sheetfit.core.arrays import quiet_arithmetic
from sheetfit.core.text import counted, listed
from sheetfit.reports.document import Document, Row, Table, sentences
from sheetfit.reports.regression.findings import estimate_sentence, finding
from sheetfit.reports.regression.tables import graded, term_table
from sheetfit.reports.regression.wording import caveats, title

_METHODS = {
    "robust": "Method: an MM-estimate, which resists outliers. R² is the robust one.",
    "logistic": "Method: logistic regression. Estimates are log odds.",
    "ridge": "Method: ridge regression, with a penalty of {penalty:.4g}.",
}


@quiet_arithmetic()
def summary(
    fit: Regression, estimates: Sequence[Estimate] = (), hints: Sequence[str] = ()
) -> Document:
    fit.require_varying_y()
    fit.require_spare_rows()
    model = fit.model
    quality = [
        *(Row([name, f"{value:.10f}"]) for name, value in _measures(fit) if not math.isnan(value)),
        Row(["Rows used", f"{model.observations:,}"]),
        Row(["Rows left out", f"{fit.rows_left_out:,}"]),
    ]
    blocks = [
        sentences(estimate_sentence(fit, estimate) for estimate in estimates),
        sentences([finding(fit)]),
        term_table(fit),
        Table(None, quality, footer=[*_method_lines(fit), *hints, *caveats(fit)]),
        sentences(_check_lines(fit)),
    ]
    columns = f"y: {fit.fitted_name}    x: {', '.join(model.predictors[n] for n in fit.columns)}"
    return Document("Summary", title(fit), columns, blocks)


def _measures(fit: Regression) -> Iterator[tuple[str, float]]:
    model = fit.model
    r2 = "R²" if model.settings.intercept else "R² (uncentred)"
    yield from ((r2, model.r2), (f"Adjusted {r2}", model.adjusted_r2))
    if model.fixed_effects is not None:
        yield "Within R²", model.solution.explained
    if model.likelihood is not None:
        yield "Pseudo R²", model.likelihood.pseudo_r2
    if (trial := fit.trial) is not None:
        yield from (("Holdout RMSE", trial.rmse), ("Holdout MAE", trial.mae))
        yield from (("Holdout MAPE", trial.mape), ("Holdout AUC", trial.auc))


def _method_lines(fit: Regression) -> Iterator[str]:
    """What makes the figures differ from those of an ordinary fit."""
    model = fit.model
    if model.settings.method in _METHODS:
        yield _METHODS[model.settings.method].format(penalty=model.penalty)
    if absorbed := [model.predictors[column] for column in fit.sample.absorbed]:
        yield f"Fixed effects: {listed(absorbed)}."
    if fit.data.cluster and model.sandwich:
        clusters = counted(int(model.error_freedom) + 1, "cluster")
        yield f"Standard errors: clustered by {fit.data.cluster.name}, with {clusters}."
    if not model.settings.intercept:
        yield (
            "With no intercept, R² is measured about zero, not about the mean; "
            "don't compare it with that of a fit that has one."
        )
    if model.lags is not None:
        yield f"Standard errors: Newey-West, with {counted(model.lags, 'lag')}."
    elif model.settings.errors != "classic":
        yield f"Standard errors: {model.settings.errors.upper()}, which allow for unequal spread."


def _check_lines(fit: Regression) -> Iterator[str]:
    """Checks with the same thing to say share a line."""
    groups: dict[tuple[str, str], list[str]] = {}
    for name, found in by_urgency(fit).items():
        needs_words = found.verdict != "OK" or found.case in ("unequal but robust", "resisted")
        key = (graded(fit, name), advice(fit, found) if needs_words else "")
        groups.setdefault(key, []).append(name.lower())
    for (verdict, words), names in groups.items():
        yield f"{verdict}: {listed(names)}. {words}".strip()
