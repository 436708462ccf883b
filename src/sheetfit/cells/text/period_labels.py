"""Periods as finance labels them: 1Q24, Q1 FY24, FY24 Q1, Q1'24, H1 2024, FY2019, 2019A, 2024-P01.

A label doesn't say when its fiscal year starts, so it is dated as if that were in January.
"""

import re
from datetime import date
from typing import NamedTuple

from sheetfit.cells.text.number_text import tidied
from sheetfit.core.time.calendar import EPOCH, YEAR

MONTHS, FOUR_WEEK_PERIODS = 12, 13
_PARTS_IN_YEAR = {"": 1, "h": 2, "q": 4, "p": MONTHS}
_YEAR = r"(?P<year>\d{4}|\d\d)"
_FISCAL_YEAR = rf"(?P<prefix>[fc]y)[ '’-]?{_YEAR}(?:[-/](?P<next>\d{{4}}|\d\d))?"
_ANY_YEAR = rf"(?P<prefix>[fc]y)?[ '’]?{_YEAR}(?:/(?P<next>\d\d))?"
_PART = r"(?P<kind>[qhp])(?P<part>(?<=p)(?:0?[1-9]|1[0-3])|(?<=q)[1-4]|(?<=h)[12])"
_STATUS = r"(?: ?(?P<status>[aefb]))?"
_PATTERNS = (
    # Q124 or P101 is more likely a product's code.
    rf"{_PART}(?:\W+|(?=[fc]y)|(?<=q\d)(?=\d{{4}})){_ANY_YEAR}{_STATUS}",
    rf"(?P<part>[1-4](?=q)|[12](?=h))(?P<kind>[qh])\W*{_ANY_YEAR}{_STATUS}",
    rf"{_ANY_YEAR}\W*{_PART}{_STATUS}",
    rf"{_FISCAL_YEAR}{_STATUS}",
    r"(?P<year>(?:19|20)\d\d) ?(?P<status>[aefb])",
)
_FORMS = [re.compile(pattern, re.IGNORECASE | re.ASCII) for pattern in _PATTERNS]
_CALENDAR_QUARTER = re.compile(r"q[1-4]\W*\d{4}|\d{4}\W*q[1-4]", re.IGNORECASE)
_LONGEST = 24


class PeriodLabel(NamedTuple):
    match: re.Match[str]
    year: int
    # This counts from 1, among the `parts` of a year.
    part: int
    parts: int

    @property
    def first_day(self) -> float:
        start = date(self.year, 1, 1)
        if self.parts == FOUR_WEEK_PERIODS:
            return (start - EPOCH).days + 28 * (self.part - 1)
        return (start.replace(month=1 + (self.part - 1) * MONTHS // self.parts) - EPOCH).days

    @property
    def is_fiscal(self) -> bool:
        """Whether it surely counts from the start of a fiscal year, and so gives no real date."""
        return self._text("prefix").lower() == "fy" or self.parts >= MONTHS

    @property
    def is_calendar_quarter(self) -> bool:
        """Whether it is written as Q1 2025 is, which stands for a real date."""
        return _CALENDAR_QUARTER.fullmatch(self.match.string) is not None

    @property
    def is_estimate(self) -> bool:
        return self._text("status").lower() in ("e", "f", "b")

    def period_of(self, day: float) -> tuple[int, int]:
        """Give the year and the part of the period that starts on about that day."""
        steps = round((day - self.first_day) / YEAR * self.parts)
        years, part = divmod(self.part - 1 + steps, self.parts)
        return self.year + years, part + 1

    def spell(self, day: float, is_actual: bool = False) -> str:
        """Write another period in this label's way. An A for actual becomes an E for estimate."""
        year, part = self.period_of(day)
        status = "A" if is_actual else self._text("status") if self.is_estimate else "E"
        texts = {"year": self._digits("year", year), "next": self._digits("next", year + 1)}
        texts["part"] = f"{part:0{len(self._text('part')) if self.parts >= MONTHS else 1}}"
        text = self.match.string
        spans = {
            self.match.span(name): new
            for name, new in (texts | {"status": status}).items()
            if self._text(name)
        }
        for (start, stop), new in sorted(spans.items(), reverse=True):
            text = text[:start] + new + text[stop:]
        return text

    def spell_year(self, year: int, quarter: int | None = None) -> str:
        """Name a whole year, or a quarter of it, with this label's prefix and digits."""
        prefix = self._text("prefix")
        text = f"{prefix}{self._digits('year', year)}" if prefix else str(year)
        text += f"/{self._digits('next', year + 1)}" if self._text("next") else ""
        return text if quarter is None else f"Q{quarter} {text}"

    def _text(self, name: str) -> str:
        return self.match.groupdict().get(name) or ""

    def _digits(self, name: str, year: int) -> str:
        return str(year)[-len(self._text(name)) :]


def parse_label(text: str) -> PeriodLabel | None:
    if len(text := tidied(text)) > _LONGEST:
        return None
    match = next(filter(None, (form.fullmatch(text) for form in _FORMS)), None)
    if match is None:
        return None
    found = match.groupdict()
    year, part = int(match["year"]), int(found.get("part") or 1)
    if len(match["year"]) == 2:
        # Plans run decades ahead, so the turn of the century is later than Excel's 29.
        year += 2000 if year < 70 else 1900
    if not 1600 < year < 2300 or (found.get("next") and (int(match["next"]) - year - 1) % 100):
        return None
    parts = _PARTS_IN_YEAR[(found.get("kind") or "").lower()]
    return PeriodLabel(match, year, part, max(parts, part))
