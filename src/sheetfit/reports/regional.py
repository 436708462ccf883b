"""How the user's computer writes currency, dates and numbers."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from sheetfit.cells.grid.ranges import Range

# Quoted, escaped and bracketed parts of a format are matched whole, so as not to look inside.
_DOLLAR_OR_LITERAL = re.compile(r'"[^"]*"|\\.|\[[^\]]*\]|[_*].|\$')
_SHORT_DATE = re.compile(r"^m/d/yyyy(?= h:mm$|$)")
# As a report's sentences write it. The neighbours rule out dates and versions, such as 1.2.26.
_NUMBER = re.compile(
    r"(?<!\d)(?<!\d[.,])(?:\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+\.\d+)(?![.,]?\d)", re.ASCII
)


@dataclass(frozen=True)
class Region:
    currency: str = "$"
    short_date: str = "m/d/yyyy"
    decimal: str = "."
    thousands: str = ","

    def explicit_format(self, code: str) -> str:
        """The format that a file needs in order to show what Range.NumberFormat means by `code`.

        There a bare $ is the computer's own currency, and m/d/yyyy its own short date.
        """
        if self.currency != "$":
            meanings = {"$": f"[${self.currency}]", "_$": f"_{self.currency[:1] or ' '}"}
            code = _DOLLAR_OR_LITERAL.sub(lambda part: meanings.get(part[0], part[0]), code)
        return _SHORT_DATE.sub(lambda _: self.short_date, code)

    def without_thousands(self, typed: str) -> str:
        """Options whose amounts then read the same on any computer, as 25.000 would not."""
        mark = re.escape(self.thousands)
        start = r"(?:^|(?:budget|target|value|spend)\s*=)[^\w,;]*"
        amount = rf"(?i)({start})([1-9]\d{{0,2}}(?:{mark}\d{{3}})+)(?!\d)"
        return re.sub(amount, lambda found: found[1] + found[2].replace(self.thousands, ""), typed)


def respeller(region: Region, data: Iterable[Range]) -> Callable[[str], str]:
    """Gives a sentence's numbers the region's separators, which the cells beside it follow.

    Numbers within the data's own names, as in "Campaign 2.0", stay as they are.
    """
    if (region.decimal, region.thousands) == (".", ","):
        return str
    rows = (row for cells in data for area in cells.areas for row in area.rows)
    texts = {cell for row in rows for cell in row if isinstance(cell, str)}
    names = (text for text in texts if any(map(str.isalpha, text)))
    kept = {number for name in names for number in _NUMBER.findall(name)}
    marks = str.maketrans({".": region.decimal, ",": region.thousands})
    return partial(_NUMBER.sub, lambda n: n[0] if n[0] in kept else n[0].translate(marks))
