"""The total that a report leads with: the year's, where that can be known."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sheetfit.analyses.forecast import Outlooks
from sheetfit.analyses.forecast.choices import require_floor
from sheetfit.analyses.forecast.outlook import Outlook
from sheetfit.analyses.forecast.spans import require_actuals, spans_of, year_before
from sheetfit.cells.errors import RefusalError
from sheetfit.core.forecast.totals import Span

_SAYS_AVERAGE = re.compile(r"%|\b(percent(age)?|average|avg|mean|per)\b")
_SAYS_CHANGE = re.compile(r"\b(new|added|lost|churned|change|sold|paid|issued)\b")
_LEVELS = (
    "prices?|close|rates?|ratio|index|yield|share|balances?|cash|inventory|stock|headcount|debt"
    "|employees|ftes?|subscribers|members|customers|active|[am]rr|[dwm]au|temperature|aov|asp"
    "|cp[acm]|ctr|roas|receivables?|payables?|backlog|utili[sz]ation|occupancy|assets|liabilities"
)
_FLOWS = (
    "sales|revenues?|receipts|payments|collections|purchases|buybacks|(in|out)?flows?|burn|spend"
    "|costs?|expenses?|income|fees|orders|units|bookings|service|compensation"
)
# The last of these words decides, so that "Cash sales" is a flow and "Sales price" a level.
_LAST_NOUN = re.compile(rf".*\b(?:(?P<level>{_LEVELS})|{_FLOWS})\b")


class Headline(NamedTuple):
    # This is "year", or "all" for just the periods asked for.
    kind: str
    span: Span
    # These are the year's quarters and the year before, where they can be known.
    quarters: list[Span]
    before: Span | None


def headline_of(found: Outlooks) -> Headline | None:
    """Give None for a level such as a price, whose sum over time means nothing."""
    series, spec, every = found.series, found.spec, _every(found)
    if spec.total == "each" or (spec.total is None and 2 * sum(map(_is_level, every)) > len(every)):
        return None
    year = None if spec.total == "all" else _year(found)
    if year is None:
        return Headline("all", spans_of(series, "all", spec)[0], [], None)
    quarters: list[Span] = []
    with suppress(RefusalError):
        spans = spans_of(replace(series, ahead=year.stop), "quarter", spec)
        quarters = [span for span in spans if span.first >= year.first]
    return Headline("year", year, quarters, year_before(series, year, spec))


def _every(found: Outlooks) -> list[Outlook]:
    return found.sound or [each for each in [found.whole] if isinstance(each, Outlook)]


def _is_level(outlook: Outlook) -> bool:
    series = outlook.series
    is_quoted = outlook.unit == "working day" and outlook.is_a_walk
    return is_quoted or names_a_level(series.name) or "%" in series.strip.number_format


def names_a_level(header: str) -> bool:
    words = header.replace("_", " ").lower()
    noun = _LAST_NOUN.match(words)
    is_level = noun is not None and noun["level"] and not _SAYS_CHANGE.search(words)
    return bool(is_level or _SAYS_AVERAGE.search(words))


def _year(found: Outlooks) -> Span | None:
    """Choose the first year that is forecast whole, or else the year under way."""
    series, spec = found.series, found.spec
    try:
        (year,) = spans_of(replace(series, ahead=1), "year", spec)
    except RefusalError:
        return None
    if year.first < 0 and year.stop < series.ahead:
        with suppress(RefusalError):
            following = spans_of(replace(series, ahead=year.stop + 1), "year", spec)[-1]
            year = following if following.stop <= series.ahead else year
    # Without a year of history, the rest of this year is too far to forecast unasked.
    if year.stop > series.ahead and len(series.history) < np.floor(series.schedule.periods_in_year):
        return None
    try:
        for outlook in _every(found):
            require_actuals(outlook.series, [year])
            require_floor(outlook.series, outlook.forecast, [year], spec)
    except RefusalError:
        return None
    return year


def change_on_year(outlook: Outlook, headline: Headline) -> float:
    """Give the growth on the year before, which may be partly forecast. A loss gives NaN."""
    before = headline.before
    if before is None:
        return np.nan
    try:
        for part in outlook.parts or [outlook]:
            require_actuals(part.series, [before])
    except RefusalError:
        return np.nan
    earlier = float(outlook.total(before).bounds[0])
    total = float(outlook.total(headline.span).bounds[0])
    return total / earlier - 1 if earlier > 0 and total >= 0 else np.nan
