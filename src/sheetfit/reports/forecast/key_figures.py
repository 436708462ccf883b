"""The Forecast report's title, and the figures at its head."""

import math

import numpy as np

from sheetfit.analyses.forecast.headline import Headline, change_on_year
from sheetfit.analyses.forecast.outlook import Outlook
from sheetfit.analyses.forecast.plans import far_plan
from sheetfit.core.arrays import Floats
from sheetfit.core.text import counted, percent
from sheetfit.reports.document import Figure, KeyFigure, KeyFigures
from sheetfit.reports.figures import amount, percentage
from sheetfit.reports.forecast.text import better_rule
from sheetfit.reports.forecast.wording import growth, headline_words, outcome_of, period_words

_MOST_DIGITS = 5


def title(outlook: Outlook, headline: Headline | None) -> str:
    name = (
        f"The total of {len(outlook.parts):,} series" if outlook.parts else outcome_of(outlook).name
    )
    name = "The value" if name == "y" else name
    if headline is None:
        bounds, when = outlook.bounds[-1], period_words(outlook, outlook.series.asked[-1])
    else:
        bounds, when = outlook.total(headline.span).bounds, headline_words(outlook.series, headline)
    middle, lower, upper = (figure.text for figure in _figures(outlook, bounds))
    verb = "be" if headline is None else "come to"
    likely = "" if lower == upper else f", likely {lower} to {upper}"
    return f"{name} should {verb} {middle} for {when}{likely}{_doubt(outlook)}."


def _doubt(outlook: Outlook) -> str:
    if outlook.odd_share is not None and outlook.odd_share < 1:
        return f", if the last {outlook.unit} is complete"
    if far_plan(outlook.series, outlook.series.ahead):
        return ", on a plan far outside the history"
    if outlook.backtest is None:
        return ", as a rough guide from a short history"
    if rule := better_rule(outlook):
        return f", though repeating the {rule} has done better"
    return ""


def key_figures(outlook: Outlook, headline: Headline | None) -> KeyFigures:
    series, backtest, figures = outlook.series, outlook.backtest, []
    if headline is None:
        last = len(series.history) - 1
        latest = _figures(outlook, series.history[last:])[0]
        figures.append(KeyFigure("Latest", latest, period_words(outlook, last)))
        figures.append(
            _ranged(outlook, period_words(outlook, series.asked[-1]), outlook.bounds[-1])
        )
    else:
        total = outlook.total(headline.span)
        figures.append(_ranged(outlook, headline_words(series, headline), total.bounds))
        if not math.isnan(change := change_on_year(outlook, headline)):
            figures.append(KeyFigure("Change", growth(change), "on the year before"))
        if headline.span.first < 0:
            done = counted(-headline.span.first, outlook.unit)
            actual = _figures(outlook, np.array([total.actual]))[0]
            figures.append(KeyFigure("Actual so far", actual, f"in {done}"))
        elif headline.span[:2] != (0, 1):
            first = period_words(outlook, series.asked[0])
            figures.append(_ranged(outlook, first, outlook.bounds[0]))
    if backtest is not None and backtest.mean_size:
        miss = percentage(backtest.error / backtest.mean_size)
        figures.append(KeyFigure("Average miss", miss, f"for one {outlook.unit}, in a back-test"))
    return KeyFigures(figures)


def _ranged(outlook: Outlook, label: str, bounds: Floats) -> KeyFigure:
    middle, lower, upper = _figures(outlook, bounds)
    caption = f"{percent(outlook.spec.level)} range: {lower.text} to {upper.text}"
    return KeyFigure(label[0].upper() + label[1:], middle, caption)


def _figures(outlook: Outlook, values: Floats) -> list[Figure]:
    """Show three digits, or more where a range's ends would otherwise read alike."""
    quantity = outcome_of(outlook)
    if quantity.is_percent:
        return [Figure(value, "0.0%", f"{value:.1%}") for value in values.tolist()]
    for digits in range(3, _MOST_DIGITS + 1):
        figures = [amount(quantity, value, digits) for value in values.tolist()]
        if len({figure.text for figure in figures}) == len(set(values.tolist())):
            break
    return figures
