"""An option, and how the text of each kind of value is read."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date

from sheetfit.cells.text.number_text import parse_number
from sheetfit.core.names import name_key

UNLIMITED = "any"


@dataclass(frozen=True)
class Option:
    values: str
    help: str
    # Gives the value, or raises ValueError or KeyError.
    parse: Callable[[str], object]


def choice(help: str, choices: Mapping[str, object]) -> Option:
    *others, last = choices
    # Calc gives a cell's TRUE and FALSE as 1 and 0.
    known = {**choices, **({"1": True, "0": False} if "true" in choices else {})}
    return Option(f"{', '.join(others)} or {last}", help, lambda text: known[name_key(text)])


def words(*words: str) -> dict[str, object]:
    return {word: word for word in words}


def _parse_number(text: str, may_have_thousands: bool) -> tuple[float, bool]:
    """Its value, and whether it was a percentage. 1,200 alone could be one or a thousand."""
    if (number := parse_number(text)) is None:
        raise ValueError(text)
    readings = {value for value in number[:2] if isinstance(value, float)}
    if (len(readings) > 1 and may_have_thousands) or not 0 < min(readings) < 1e100:
        raise ValueError(text)
    return min(readings), number.is_percent


def parse_amount(text: str) -> float:
    amount, is_percent = _parse_number(text, may_have_thousands=True)
    if is_percent:
        raise ValueError(text)
    return amount


def parse_change(text: str) -> float:
    """An amount that may have a minus, before or after its currency."""
    unsigned, minuses = re.subn(r"^(\D*?)[-−–]", r"\1", text.strip())
    return -parse_amount(unsigned) if minuses else parse_amount(unsigned)


def parse_signed(text: str) -> float:
    """Any number or percentage that has one reading."""
    number = parse_number(text)
    (value,) = {value for value in (number or ())[:2] if isinstance(value, float)}
    return value


def parse_share(text: str, least_percent: float) -> float:
    """From `least_percent` up, a bare number is taken to have lost its percent sign."""
    share, is_percent = _parse_number(text, may_have_thousands=False)
    if share >= least_percent and not is_percent:
        share = _parse_number(f"{text}%", may_have_thousands=False)[0]
    if share > 1:
        raise ValueError(text)
    return share


def parse_level(text: str) -> float:
    if (level := parse_share(text, 50)) == 1:
        raise ValueError(text)
    return level


def parse_move(text: str) -> float:
    """From 5 up, a bare number has lost its percent sign. Between 1 and 5 it is in doubt."""
    if name_key(text) == UNLIMITED:
        return math.inf
    share, is_percent = _parse_number(text, may_have_thousands=False)
    if is_percent or share <= 1:
        return share
    if share < 5:
        raise ValueError(text)
    return share / 100


def parse_date(text: str) -> str:
    """An ISO date, or the number that a date's cell or a numbered period gives."""
    if re.fullmatch(r"\d{1,6}", text := text.strip(), re.ASCII):
        return text
    year, month, day = map(int, text.split("-"))
    if year < 1900:
        raise ValueError(text)
    return date(year, month, day).isoformat()


def parse_margin(text: str) -> float:
    return parse_share(text, math.nextafter(1, 2))


def parse_names(text: str) -> str:
    if not text.strip():
        raise ValueError(text)
    return text.strip()


def parse_whole(text: str) -> int:
    digits = name_key(text)
    is_grouped = re.fullmatch(r"[1-9]\d{0,2}([.,]\d{3})+", digits)
    return int(re.sub("[.,]", "", digits) if is_grouped else digits)
