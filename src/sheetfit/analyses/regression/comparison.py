"""The usual rivals to a regression, each with its name and the options that select it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from sheetfit.analyses.regression.advice import named_by_options
from sheetfit.analyses.regression.result import Regression
from sheetfit.cells.errors import DIV0, NA, RefusalError
from sheetfit.cells.options.option_text import options_text
from sheetfit.cells.options.regression import RegressionSpec
from sheetfit.core.regression.comparison import Rival, rank_rivals
from sheetfit.core.text import counted

_CURVES = {2: "Quadratic", 3: "Cubic"}
_IN_TIME = "Scored on later rows, not by leaving one out. To look ahead, use LR_FORECAST."


class Comparison(NamedTuple):
    model: str
    options: str
    leave_one_out_rmse: float
    adjusted_r2: float
    note: str


def compare(fit: Regression) -> list[Comparison]:
    """The best comes first."""
    fit.require_least_squares("LR_COMPARE")
    if fit.model.settings.select:
        raise RefusalError(
            NA, "LR_COMPARE would flatter select=auto; compare fits by holdout in LR_STATS."
        )
    fit.require_varying_y()
    fit.require_spare_rows()
    named: dict[Rival, tuple[str, RegressionSpec]] = {}
    for name, rival, spec in _candidates(fit):
        named.setdefault(rival, (name, spec))
    scores, unjudged, is_in_time = ranking = rank_rivals(fit.sample, fit.model, named)
    turns_on_one_row = ranking.turns_on_one_row
    if not scores:
        raise RefusalError(DIV0, "There are too few rows to leave one out; add more rows.")
    rows = []
    for score in scores:
        (name, spec), notes = named[score.rival], []
        if fit.sample.is_yes_or_no:
            notes.append("y is a yes or a no, which method=logistic suits better.")
        if is_in_time:
            notes.append(_IN_TIME)
        if score.handicap > 1:
            notes.append("A curve must halve the error to win.")
        if turns_on_one_row:
            notes.append(
                "One row decides the ranking; the mean absolute error is "
                f"{score.mean_absolute_error:.4g}."
            )
        if score.is_simpler_tie(scores[0]):
            notes.append("Nearly as good as the best, and simpler.")
        if score.rival.logs_y:
            notes.append("Adjusted R2 is for the log of y.")
        if unjudged:
            notes.append(f"Not judged on {counted(unjudged, 'row')} unlike any other.")
        text = options_text(spec) or "degree=1"
        rows.append(Comparison(name, text, score.error, score.adjusted_r2, " ".join(notes)))
    return rows


def _candidates(fit: Regression) -> Iterator[tuple[str, Rival, RegressionSpec]]:
    sample, data, given = fit.sample, fit.data, Rival.of(fit.model)
    # Limits on descent that suit one model may not suit another.
    settings = replace(fit.spec.settings, method="ols", rate=None, steps=None)
    columns = range(len(sample.predictors))
    measures = frozenset(filter(sample.is_measure, columns))
    positive = frozenset(column for column in measures if sample.x[:, column].min() > 0)

    def selecting(rival: Rival) -> tuple[Rival, RegressionSpec]:
        if rival.logged and rival.logged == measures - {rival.omitted}:
            log = "both" if rival.logs_y else "x"
        else:
            names = list(dict.fromkeys(map(data.option_name, sorted(rival.logged))))
            log = "+".join(["y", *names] if rival.logs_y else names)
        reading = fit.spec.reading
        if rival.omitted is not None:
            omit = "+".join(filter(None, [reading.omit, data.option_name(rival.omitted)]))
            # With fewer columns to show for it, a total might be doubted.
            reading = replace(reading, omit=omit, totals="skip" if data.totals else reading.totals)
        own = replace(settings.with_log(log), degree=rival.degree)
        own = own if rival.has_products else replace(own, interact=None)
        return rival, replace(fit.spec, reading=reading, settings=own)

    yield "Line", *selecting(Rival(False, frozenset(), 1))
    if not settings.change:
        yield "Log of y", *selecting(Rival(True, frozenset(), 1))
        yield "Log of x", *selecting(Rival(False, positive, 1))
        yield "Log of both", *selecting(Rival(True, positive, 1))
    for degree, name in _CURVES.items():
        yield name, *selecting(Rival(False, frozenset(), degree))
    yield "As given", given, replace(fit.spec, settings=settings)
    if settings.interact:
        yield "Without interactions", *selecting(given._replace(has_products=False))
    named = named_by_options(fit)
    for column in sorted(set(fit.columns) - named) if len(fit.columns) > 1 else ():
        without = given._replace(logged=given.logged - {column}, omitted=column)
        yield f"Without {sample.predictors[column].name}", *selecting(without)
