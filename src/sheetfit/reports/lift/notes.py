"""The Lift test report's warnings, and its notes on the method."""

from sheetfit.analyses.row_counts import row_list, text_note
from sheetfit.core.text import counted, listed, percent
from sheetfit.reports.lift.wording import Wording
from sheetfit.reports.quantities import short_names

_MOST_LISTED = 30
_SMALLEST_P = 0.001


def warnings(words: Wording) -> list[str]:
    if not words.lift.may_be_unfinished:
        return []
    last = float(words.lift.trial.days[-1])
    return [
        f"The last {words.unit}, {words.span(last, last)}, is far below those before it. If it is "
        "unfinished, leave it out, as it would distort these figures."
    ]


def notes(words: Wording) -> list[str]:
    return [*_method(words), *_cautions(words), *_rows(words)]


def _method(words: Wording) -> list[str]:
    lift, trial = words.lift, words.lift.trial
    regions, days = trial.regions, trial.days
    history = f"{counted(trial.before, words.unit)}, {words.span(days[0], days[trial.before - 1])}"
    baseline = f"The baseline is a forecast from the level, trend and any season of {history}."
    if trial.has_controls:
        baseline = (
            f"The baseline is a ridge regression on the control regions, fitted to {history}. "
            f"Test: {_names(regions.names[: regions.tested])}. "
            f"Control: {_names(regions.names[regions.tested :])}."
        )
    placebos = (
        f"The same estimate was made for {len(lift.counterfactual.placebos.starts):,} earlier "
        "spans, each from the rows before it. The size of their errors sets the range, allowing "
        "for their overlap, and for the less history that the early ones had. "
        f"Ranges and what counts as clear are at {percent(lift.spec.level)} confidence."
    )
    if trial.is_planned:
        return [baseline, placebos]
    p = f"below {_SMALLEST_P}" if lift.p < _SMALLEST_P else f"{lift.p:.2g}"
    chance = f"With no effect, the chance of a difference this large either way (p) is {p}."
    return [baseline, f"{placebos} {chance}"]


def _cautions(words: Wording) -> list[str]:
    lift, texts = words.lift, []
    if lift.trial.is_planned:
        texts.append("The plan takes the test's rows to be as large and as steady as recent ones.")
    else:
        texts.append(f"Any effect that comes after the {words.event}'s last row is not counted.")
    if lift.trial.has_controls:
        texts.append("Ads that reach the control regions too make the effect look smaller.")
    if lift.spend is not None and lift.spec.value:
        texts.append(f"ROAS values each unit of the outcome at {lift.spec.value:,.10g}.")
    elif lift.spend is not None:
        texts.append("ROAS is before any margin. If the outcome is a count, add the option value.")
    return [" ".join(texts)]


def _rows(words: Wording) -> list[str]:
    trial = words.lift.trial
    texts = [
        f"Left out as {reason}: {row_list(trial.frame, rows.tolist())}."
        for reason, rows in trial.left_out.items()
        if len(rows)
    ]
    if missing := int(trial.periods[-1]) + 1 - len(trial.rows):
        texts.append(f"There is no data for {counted(missing, words.unit)} among those used.")
    return [*texts, *filter(None, [text_note(trial.regions.strips)])]


def _names(names: list[str]) -> str:
    more = [f"{len(names) - _MOST_LISTED} more"] if len(names) > _MOST_LISTED else []
    return listed([*short_names(names)[:_MOST_LISTED], *more])
