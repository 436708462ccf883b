"""One date as people write it: 2026-03-01, 1/3/26, 1 March 2026, Mar-26, with or without a time."""

import re
from contextlib import suppress
from datetime import date
from functools import cache
from typing import NamedTuple

from sheetfit.cells.text.number_text import LONGEST, tidied
from sheetfit.cells.text.period_labels import parse_label
from sheetfit.core.deadline import check_deadline
from sheetfit.core.time.calendar import EPOCH

_ENGLISH = "january february march april may june july august september october november december"
LANGUAGES = ("de", "fr", "es", "it", "pt", "nl", "sv", "da", "nb", "tr")
_WEEKDAY = re.compile(r"(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_TIME = re.compile(
    r"(?:,? +|t)(\d\d?):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))? ?([ap]m)?"
    r" ?(?:z|utc|gmt|[-+]\d\d:?\d\d)?$"
)
_MONTH, _GAP = r"(?P<name>[^\W\d_]{3,10})\.?", r"[-/., ]{1,2}"
_DAY, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<year>\d{4}|\d\d)"
_PATTERNS = (
    r"(?P<year>\d{4})[-/.年](?P<month>\d\d?)[-/.月](?P<day>\d\d?)日?",
    rf"(?P<day>\d\d?)(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark){_YEAR}",
    rf"{_DAY}(?:{_GAP})?{_MONTH}(?:{_GAP})?{_YEAR}",
    rf"{_MONTH}{_GAP}{_DAY}{_GAP}{_YEAR}",
    rf"(?P<year>\d{{4}}){_GAP}{_MONTH}(?:{_GAP}{_DAY})?",
    rf"{_MONTH}[-/ ]?'?{_YEAR}",
    r"(?P<year>\d{4})(?:[-/]|[- ]?m)(?P<month>\d\d)",
    r"(?P<year>\d{4})m(?P<month>\d)",
    r"(?P<month>\d\d?)[-/](?P<year>\d{4})",
    r"(?P<month>\d\d)\.(?P<year>(?:19|20)\d\d)",
)
_FORMS = [re.compile(pattern) for pattern in _PATTERNS]
_WEEK = re.compile(r"(\d{4})(?:[-/]|[- ]?w)(\d\d)")
SAYS_WEEK = re.compile(r"week(?!ly)|\bwk\b", re.IGNORECASE)


class DateText(NamedTuple):
    # These are its serial numbers in the 1900 system, with the day first and the month first.
    day_first: float | None
    month_first: float | None
    # This separates a day and a month that are both numbers, where the year comes last.
    mark: str = ""
    has_day: bool = True
    # This is the month's number in a text such as Mar-26, whose 26 might be a day.
    doubtful_month: int = 0
    # This is the serial number of a text such as 24-02-01, if its year comes first.
    year_first: float | None = None


def parse_date(text: str, any_language: bool = False) -> DateText | None:
    check_deadline()
    if not 5 <= len(text := tidied(text).casefold()) <= LONGEST:
        return None
    text, time = _WEEKDAY.sub("", text, count=1), 0.0
    if clock := _TIME.search(text):
        hours, half_of_day = int(clock[1]), clock[4]
        if half_of_day:
            if hours > 12:
                return None
            hours = hours % 12 + (12 if half_of_day == "pm" else 0)
        time = (3600 * hours + 60 * int(clock[2]) + float(clock[3] or 0)) / 86_400
        text = text[: clock.start()]
    match = next(filter(None, (form.fullmatch(text) for form in _FORMS)), None)
    if match is None or time >= 1:
        return None
    parts = match.groupdict()
    has_day = bool(parts.get("day"))
    day, name, year = int(parts.get("day") or 1), parts.get("name"), int(parts["year"])
    # "Set 12" is a name, so other languages count only with a day, or in a column of such dates.
    month = month_number(name, any_language or has_day) if name else int(parts["month"])
    is_short, mark, year_first = len(parts["year"]) == 2, parts.get("mark", ""), None
    if is_short:
        if mark and len(parts["day"]) == 2:
            year_first = _serial(_four_digit_year(day), month, year, time)
        year = _four_digit_year(year)
    first = _serial(year, month, day, time)
    second = _serial(year, day, month, time) if mark else first
    if first is None and second is None and year_first is None:
        return None
    doubtful_month = month if is_short and not has_day else 0
    return DateText(first, second, mark, has_day, doubtful_month, year_first)


def _four_digit_year(year: int) -> int:
    """Excel reads the years 00 to 29 as 2000 to 2029, and the rest as 1930 to 1999."""
    return year + (2000 if year < 30 else 1900)


def parse_period(text: str) -> float | None:
    """The first day of Q1 2025, FY25 or the week 2025-W05. Only a `dates` argument takes these."""
    if label := parse_label(text):
        return label.first_day
    week = parse_week(text) if "w" in text.casefold() else None
    return week.day_first if week else None


def parse_week(text: str) -> DateText | None:
    """The Monday of the ISO week 2025-W05 or 2025-05."""
    if match := _WEEK.fullmatch(tidied(text).casefold()):
        with suppress(ValueError):
            monday = date.fromisocalendar(int(match[1]), int(match[2]), 1)
            if (day := _serial(monday.year, monday.month, monday.day)) is not None:
                return DateText(day, day, has_day=False)
    return None


def _serial(year: int, month: int, day: int, time: float = 0.0) -> float | None:
    try:
        return (date(year, month, day) - EPOCH).days + time if 1600 < year < 2300 else None
    except ValueError:
        return None


def month_number(name: str, any_language: bool) -> int:
    for number, english in enumerate(_ENGLISH.split(), start=1):
        if name in (english, english[:3]) or (name, number) == ("sept", 9):
            return number
    return _local_months().get(name, 0) if any_language else 0


@cache
def _local_months() -> dict[str, int]:
    from babel.dates import get_month_names

    return {"mrz": 3} | {
        name.casefold().rstrip("."): number
        for language in LANGUAGES
        for width in ("wide", "abbreviated")
        for context in ("format", "stand-alone")
        for number, name in get_month_names(width, context, language).items()
    }
