"""The dates that an export says it covers, in the lines above its header."""

import re
from collections.abc import Iterator, Sequence

from sheetfit.cells.text.date_text import parse_date

_DATE = re.compile(
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|(?<!\d)20\d{6}(?!\d)"
    r"|[^\W\d_]{3,10}\.? \d\d?, \d{4}|\d\d?\.? [^\W\d_]{3,10}\.? \d{4}"
)
_SAYS_START = re.compile(r"\b(start|from|begin)", re.IGNORECASE)
_SAYS_END = re.compile(r"\b(end|to|until)\b", re.IGNORECASE)
# A row of a weekly export may be dated before the first day that was asked for.
_SLACK_DAYS = 6


def stated_span(titles: Sequence[str], first: float, last: float) -> tuple[float, float] | None:
    """Only a span that holds the export's rows, from `first` to `last`, counts."""
    starts: list[float] = []
    ends: list[float] = []
    for title in titles:
        found = [list(_readings(text)) for text in _DATE.findall(title)]
        if len(found) == 2:
            starts += found[0]
            ends += found[1]
        elif len(found) == 1 and _SAYS_START.search(title):
            starts += found[0]
        elif len(found) == 1 and _SAYS_END.search(title):
            ends += found[0]
    # Where day and month could be either way round, the narrower span claims the least.
    start = max((day for day in starts if day <= first + _SLACK_DAYS), default=None)
    end = min((day for day in ends if day >= last), default=None)
    return None if start is None or end is None else (start, end)


def _readings(text: str) -> Iterator[float]:
    date = parse_date(f"{text[:4]}-{text[4:6]}-{text[6:]}" if text.isdigit() else text)
    return filter(None, [date.day_first, date.month_first] if date else [])
