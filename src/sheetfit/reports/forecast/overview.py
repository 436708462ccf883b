"""What the Forecast report says of each of several series."""

import math
from collections.abc import Iterator

import numpy as np

from sheetfit.analyses.forecast import Outlooks
from sheetfit.analyses.forecast.headline import Headline, change_on_year
from sheetfit.analyses.forecast.outlook import Outlook
from sheetfit.cells.forecast.series import Failure
from sheetfit.core.forecast.oddities import zeros_at_ends
from sheetfit.core.text import counted, percent, quoted
from sheetfit.reports.document import Block, Figure, NewPage, Row, Table
from sheetfit.reports.forecast.tables import amounts, bound_headings, period_figures
from sheetfit.reports.forecast.text import better_rule
from sheetfit.reports.forecast.wording import growth, headline_words, period_words
from sheetfit.reports.quantities import short_names

# A range that held less than its level to this power did so by more than chance.
_TOO_NARROW = 8


def without_total(found: Outlooks) -> tuple[str, str]:
    """Give the title and the finding of a report in which some series failed."""
    failed = [part for part in found.parts if isinstance(part, Failure)]
    which = quoted(failed[0].name) if len(failed) == 1 else f"{len(failed):,} series"
    return (
        f"There is no total, as {which} can't be forecast.",
        f"The rest are forecast here: {len(found.sound):,} of {len(found.parts):,}.",
    )


def count_of_doubts(found: Outlooks) -> str:
    count = sum(any(doubts(part)) for part in found.parts)
    verb = "needs" if count == 1 else "need"
    return f"Of the series, {count:,} {verb} a look." if count else ""


def doubts(part: Outlook | Failure) -> Iterator[str]:
    """Say why a series needs a look, if it does."""
    if isinstance(part, Failure):
        yield part.error.reason
        return
    backtest, forecast, unit = part.backtest, part.forecast, part.unit
    series = part.series
    # Zeros are usual for a slow seller, and for a shop's closed days.
    if forecast.rate is None:
        zeros = zeros_at_ends(series.history)[1]
        if zeros >= (series.schedule.cycle if series.schedule.is_daily else 1):
            yield f"It ends with {counted(zeros, unit)} of zero."
        elif part.odd_share is not None:
            yield f"Its last {unit} is {part.odd_share:,.0%} of what was expected."
        elif not part.bounds[-series.schedule.cycle :, 0].all() and series.history.all():
            yield "Its forecast falls to zero, and stops there."
    if backtest is None or len(series.rows) < series.schedule.cycle:
        yield f"It has only {counted(len(series.rows), unit)} of history."
    elif rule := better_rule(part):
        yield f"Repeating the {rule} did much better in the back-test."
    elif backtest.coverage < part.spec.level**_TOO_NARROW:
        yield f"Its range held only {backtest.coverage:.0%} of what followed in the back-test."


def summary(found: Outlooks, headline: Headline | None) -> list[Block]:
    every = [*found.parts, found.whole]
    names = short_names(
        [each.name if isinstance(each, Failure) else each.series.name for each in every]
    )
    rows = [
        Row([name, *_figures(each, headline)], is_total=each is found.whole)
        for name, each in zip(names, every, strict=True)
    ]
    last = period_words(found.sound[0], found.sound[0].series.asked[-1])
    when = last if headline is None else headline_words(found.series, headline)
    headings = ["Series", *bound_headings(found.spec.level), "Change on year", "Average miss"]
    footer = (
        f"The figures are for {when}. The average miss is that of one {found.series.schedule.unit} "
        f"in a back-test. The total's {percent(found.spec.level)} range allows for the series "
        "moving together, and isn't the sum of theirs."
    )
    looks = [
        Row([name], " ".join(reasons), "bad" if isinstance(part, Failure) else "plain")
        for name, part in zip(names, found.parts, strict=False)
        if (reasons := list(doubts(part)))
    ]
    tables: list[Block] = [Table(Row(headings), rows, footer=[footer])]
    return [Table(Row(["Need a look"], "Why"), looks), *tables] if looks else tables


def _figures(outlook: Outlook | Failure, headline: Headline | None) -> list[Figure]:
    if isinstance(outlook, Failure):
        return [Figure(math.nan)] * 5
    bounds = outlook.bounds[-1] if headline is None else outlook.total(headline.span).bounds
    change = math.nan if headline is None else change_on_year(outlook, headline)
    backtest = outlook.backtest
    miss = backtest.error / backtest.mean_size if backtest and backtest.mean_size else math.nan
    return [
        *amounts(outlook, bounds.tolist(), bounds),
        growth(change),
        Figure(miss, "0.0%", f"{miss:.1%}"),
    ]


def detail(found: Outlooks) -> list[Block]:
    """Give each series' rows, as the formula does."""
    first, rows = found.sound[0], []
    dates = found.dates if found.spans else period_figures(first)
    for name, part in zip(
        short_names([p.series.name for p in found.sound]), found.sound, strict=True
    ):
        bounds = found.bounds(part)
        columns = [amounts(part, own, np.max(bounds, axis=0)) for own in bounds.T.tolist()]
        rows += [Row([name, *cells]) for cells in zip(map(_as_cell, dates), *columns, strict=True)]
    heading = Row(
        [
            "Series",
            "From" if found.spans else first.unit.capitalize(),
            *bound_headings(found.spec.level),
        ]
    )
    return [NewPage("Each series in detail"), Table(heading, rows)]


def _as_cell(date: Figure | int | str) -> Figure:
    return date if isinstance(date, Figure) else Figure(date)
