"""How a variable's numbers are shown, following the number format of its cells."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sheetfit.cells.errors import NUM, RefusalError
from sheetfit.core.arrays import Floats
from sheetfit.core.text import SUFFIXES, huge, is_huge, scaled
from sheetfit.core.time.calendar import date_text

# Leaves room for the squares and products that a report's own formulas take.
LARGEST_NUMBER = 1e100
GENERAL = "General"
_LITERALS = re.compile(r'"[^"]*"|\\.|[_*].|\[[^\]]*\]')
_CURRENCY = re.compile(r'\[\$([^\]"#-]+)[^\]]*\]|(?<![\[_*])((?:(?<=")[A-Z]{1,3})?[$€£¥₹₩])')


class Unit(NamedTuple):
    """What a change is counted in, and how many of those make 1 in a cell."""

    name: str
    per_one: int


NO_UNIT, POINTS = Unit("", 1), Unit("percentage point", 100)
DAYS, MINUTES = Unit("day", 1), Unit("minute", 24 * 60)


@dataclass(frozen=True)
class Quantity:
    name: str
    number_format: str = GENERAL
    date1904: bool = False

    @property
    def is_date(self) -> bool:
        return bool(re.search(r"[dy]|mmm", self._codes))

    @property
    def is_percent(self) -> bool:
        return "%" in self._codes

    @property
    def has_currency(self) -> bool:
        return bool(_CURRENCY.search(self.number_format))

    @property
    def unit(self) -> Unit:
        if self.is_percent:
            return POINTS
        if self.is_date:
            return DAYS
        return MINUTES if re.search(r":[ms]", self._codes) else NO_UNIT

    @property
    def _codes(self) -> str:
        return _LITERALS.sub("", self.number_format).lower()

    def cell_format(self, decimals: int, largest: float) -> str:
        """The data's own format or, failing one, a plain one with that many decimals."""
        if self.number_format != GENERAL:
            return self.number_format
        return plain_format(decimals, largest)

    def value_text(self, value: float) -> str:
        if self.is_date and 61 <= value < 2_900_000:
            return date_text(value, self.date1904)
        if self.is_percent:
            return f"{value * 100:.4g}%".replace("-", "−")
        if self.unit is MINUTES:
            return self.change_text(value)
        if is_huge(value):
            return self._with_currency(huge(value, 4))
        # Small numbers get no separator unless their cells have one, as they may be years.
        separator = "," if abs(value) >= 1e4 or "," in self._codes else ""
        text = f"{value:{separator}.{6 if abs(value) < 1e5 else 12}g}"
        has_dimes = self.has_currency and re.search(r"\.\d$", text)
        return self._with_currency(f"{text}0" if has_dimes else text)

    def estimate_format(self, value: float, margin: float = 0.0) -> str:
        """The number format of an estimate in these units, with one digit more than a sentence."""
        scale = 100 if self.is_percent else 1
        size = max(abs(value), margin) * scale
        if is_huge(size) and self.unit is NO_UNIT:
            return self._scaled_format(*_huge_digits(value, margin))
        decimals = decimals_for(value * scale, margin * scale) + (size < 1000)
        digits = plain_format(2 if self.has_currency and decimals == 1 else decimals, size)
        if self.is_percent:
            return f"{digits}%"
        if self.unit is not NO_UNIT:
            return f'{digits}" days"'
        return self._format_with_currency(digits)

    def compact(self, value: float, digits: int) -> tuple[str, str]:
        """The number format and the text that show an amount as 48k or $1.2m."""
        mantissa, power, decimals = scaled(value, digits)
        if self.has_currency and power == 0 and decimals:
            # Cents come in pairs, and mean little beside tens.
            decimals = 0 if abs(mantissa) >= 10 else max(decimals, 2)
        text = f"{value / 1000**power + 0.0:,.{decimals}f}"
        return self._scaled_format(power, decimals), self._with_currency(text + SUFFIXES[power])

    def scale_format(self, largest: float, step: float) -> str:
        """One compact format for the labels of an axis, with the decimals that its step needs."""
        power = scaled(largest)[1]
        decimals = max(0, -math.floor(math.log10(step / 1000**power) + 1e-9))
        decimals = 2 if self.has_currency and decimals == 1 and not power else decimals
        own = self._scaled_format(power, decimals)
        return f"{own};-{own};0" if power else own

    def _scaled_format(self, power: int, decimals: int) -> str:
        """Each comma after the digits divides by a thousand."""
        digits = f"#,##0.{'0' * decimals}".rstrip(".") + "," * power
        return self._format_with_currency(digits, SUFFIXES[power])

    def _format_with_currency(self, digits: str, suffix: str = "") -> str:
        before, _, after = self._with_currency("#").partition("#")
        return f'"{before}"{digits}"{suffix}{after}"'.replace('""', "")

    def change_text(self, change: float, margin: float = 0.0) -> str:
        """A difference of two values, to the digits that its `margin` of error justifies."""
        digits = self.digits(change, margin)
        if self.unit is NO_UNIT:
            return digits
        return f"1 {self.unit.name}" if digits == "1" else f"{digits} {self.unit.name}s"

    def digits(self, change: float, margin: float = 0.0) -> str:
        """The same text with any currency, but without the name of a unit."""
        if is_huge(max(abs(change), margin)) and self.unit is NO_UNIT:
            power, decimals = _huge_digits(change, margin)
            return self._with_currency(f"{change / 1000**power:,.{decimals}f}{SUFFIXES[power]}")
        scale = self.unit.per_one
        decimals = decimals_for(change * scale, margin * scale)
        if self.has_currency and abs(change) < 100:
            decimals = max(decimals, 2)
        text = f"{change * scale:,.{decimals}f}"
        if decimals > 12 or abs(change) >= 1e15:
            text = f"{change * scale:.3g}"
        elif margin == 0 and "." in text:
            text = re.sub(r"\.0*$|(?<=\.\d\d)0+$", "", text)
        return self._with_currency(text) if self.unit is NO_UNIT else text.replace("-", "−")

    def _with_currency(self, number: str) -> str:
        sign, digits = "−" if number.startswith("-") else "", number.removeprefix("-")
        symbol = _CURRENCY.search(self.number_format)
        if symbol is None:
            return sign + digits
        mark = symbol[1] or symbol[2]
        if re.search(r"[0#]", _LITERALS.sub("", self.number_format[: symbol.start()])):
            return f"{sign}{digits} {mark}"
        return f"{sign}{mark}{' ' if mark.isalpha() else ''}{digits}"


def _huge_digits(value: float, margin: float) -> tuple[int, int]:
    """The power of a thousand to count it in, and the decimals that it then needs."""
    power = scaled(max(abs(value), margin))[1]
    wanted = decimals_for(value / 1000**power, margin / 1000**power)
    return power, max(wanted if margin else scaled(value)[2], 1)


def require_chartable(sizes: Floats) -> None:
    if ((sizes > LARGEST_NUMBER) | ((sizes > 0) & (sizes < 1 / LARGEST_NUMBER))).any():
        raise RefusalError(
            NUM, "These numbers are too large or small to chart; change their units."
        )


def decimals_for(value: float, margin: float = 0.0) -> int:
    """Enough for three digits of the value and, within reason, the first digit of its margin."""
    size = max(abs(value), margin)
    if size == 0:
        return 0
    places = 2 - math.floor(math.log10(size))
    if margin > 0:
        places = min(max(places, -math.floor(math.log10(margin))), places + 6)
    return max(places, 0)


def plain_format(decimals: int, largest: float) -> str:
    if decimals > 10 or largest >= 1e13:
        return "0.000E+00"
    whole = "#,##0" if largest >= 3000 else "0"
    return f"{whole}.{'0' * decimals}" if decimals else whole


def without_decimals(number_format: str) -> str:
    return re.sub(r"(?<=0)\.0+(?![0eE])", "", number_format)


def short(name: str) -> str:
    """Shorten a name, keeping both ends, as long names often differ only in their last word."""
    return name if len(name) <= 40 else f"{name[:22]}…{name[-17:]}"


def short_names(names: Sequence[str]) -> list[str]:
    """Shorten the names, except for any that would then be alike."""
    counts = Counter(map(short, set(names)))
    return [short(name) if counts[short(name)] == 1 else name for name in names]
