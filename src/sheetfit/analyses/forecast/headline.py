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

_SAYS_LEVEL = re.compile(
    r"%|\b(price|close|rate|ratio|index|yield|share|percent(age)?|average|avg|mean|per|balance|cash"
    r"|inventory|stock|headcount|employees|ftes?|subscribers|members|active|[am]rr|[dwm]au"
    r"|temperature|aov|cp[acm]|ctr|roas)\b",
    re.IGNORECASE,
)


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
    if spec.total == "each" and any(map(_is_level, every)):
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
    says_level = _SAYS_LEVEL.search(series.name.replace("_", " ")) is not None
    return is_quoted or says_level or "%" in series.strip.number_format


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
    """Give the growth on a year of actuals before it, or NaN, as where either is a loss."""
    before = headline.before
    if before is None or before.stop > 0:
        return np.nan
    try:
        for part in outlook.parts or [outlook]:
            require_actuals(part.series, [before])
    except RefusalError:
        return np.nan
    earlier = outlook.actual(before)
    total = float(outlook.total(headline.span).bounds[0])
    return total / earlier - 1 if earlier > 0 and total >= 0 else np.nan
