"""The figures at the head of the Lift test report."""

from sheetfit.core.lift.placebos import POWER
from sheetfit.core.text import percent
from sheetfit.reports.document import Figure, KeyFigure, KeyFigures
from sheetfit.reports.figures import multiple
from sheetfit.reports.lift.wording import Wording, likely


def key_figures(words: Wording) -> KeyFigures:
    return KeyFigures(_planned(words) if words.lift.trial.is_planned else _measured(words))


def _measured(words: Wording) -> list[KeyFigure]:
    lift, interval = words.lift, words.lift.interval()
    figures = [KeyFigure("Lift", words.amount(interval.estimate), likely(interval, words.amount))]
    if words.has_shares:
        size = words.size(interval.estimate)
        figures.append(KeyFigure("Lift over the baseline", size, likely(interval, words.size)))
    if lift.spend is None:
        figures.append(_length(words))
    else:
        spent = f"{words.money(abs(lift.spend)).text} {'saved' if lift.is_pause else 'spent'}"
        roas = lift.roas()
        figures.append(
            KeyFigure(f"ROAS on {spent}", multiple(roas.estimate), likely(roas, multiple))
        )
    return [*figures, _detectable(words, words.size(lift.detectable))]


def _planned(words: Wording) -> list[KeyFigure]:
    lift = words.lift
    figures = [_detectable(words, words.amount(lift.detectable))]
    if words.has_shares:
        baseline = f"of a baseline of about {words.amount(lift.baseline, 2).text}"
        figures.append(KeyFigure("As a share", words.size(lift.detectable), baseline))
    if lift.spend is not None:
        needed = multiple(lift.detectable * abs(lift.per_spend))
        spent = f"on {words.money(abs(lift.spend)).text} of spend"
        figures.append(KeyFigure("Smallest detectable ROAS", needed, spent))
    return [*figures, _length(words)]


def _detectable(words: Wording, figure: Figure) -> KeyFigure:
    change = "fall" if words.lift.is_pause else "lift"
    return KeyFigure(f"Smallest detectable {change}", figure, f"found in {percent(POWER)} of tests")


def _length(words: Wording) -> KeyFigure:
    history = f"with {words.lift.trial.before:,} {words.unit}s of history"
    return KeyFigure("Length", Figure(words.length), history)
