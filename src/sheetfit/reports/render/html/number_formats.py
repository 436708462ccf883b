"""Numbers as a spreadsheet's number formats show them (ECMA-376, part 1, 18.8.31).

Colours, padding and fractions are passed over.
"""

import math
import operator
import re
from collections.abc import Callable
from datetime import datetime, time, timedelta
from functools import lru_cache

from sheetfit.core.time.calendar import EPOCH
from sheetfit.reports.quantities import Quantity

type Speller = Callable[[float], str]

_TOKEN = re.compile(
    r'"[^"]*"|\\.|[_*].|\[[^\]]*\]|general|am/pm|e[+-]0+|y+|m+|d+|h+|s+|[#0?.][#0?.,]*|.',
    re.IGNORECASE | re.DOTALL,
)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d*\.?\d+)\]")
_COMPARISONS = {"<": operator.lt, "<=": operator.le, "=": operator.eq}
_COMPARISONS |= {">": operator.gt, ">=": operator.ge, "<>": operator.ne}
_DIGITS = re.compile(r"[#0?.,]*[#0?][#0?.,]*")
_DATE_FIELDS = {
    **{"y": "{0:%y}", "yy": "{0:%y}", "yyy": "{0.year}", "yyyy": "{0.year}"},
    **{"m": "{0.month}", "mm": "{0:%m}", "mmm": "{0:%b}", "mmmm": "{0:%B}"},
    **{"d": "{0.day}", "dd": "{0:%d}", "ddd": "{0:%a}", "dddd": "{0:%A}"},
    **{"h": "{0.hour}", "hh": "{0:%H}", "s": "{0.second}", "ss": "{0:%S}"},
    **{"[h]": "{1}", "[hh]": "{1:02}", "am/pm": "{0:%p}"},
}
_LAST_DAY = 2_958_465


@lru_cache(maxsize=256)
def speller(number_format: str) -> Speller:
    """A chart spells thousands of numbers in one format, so the format is read only once."""
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(number_format):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    first, *others = map(_section, sections[:3])
    if condition := _CONDITION.search("".join(sections[0])):
        holds, limit = _COMPARISONS[condition[1]], float(condition[2])
        otherwise = others[-1] if others else general
        return lambda value: (first if holds(value, limit) else otherwise)(value)
    if not others:
        return first
    negative, zero = others[0], others[1] if len(others) > 1 else first
    return lambda value: (
        first(value) if value > 0 else re.sub("^-", "−", negative(-value)) if value else zero(0)
    )


def general(value: float) -> str:
    return f"{value + 0.0:.10g}".replace("-", "−", value < 0)


def _section(tokens: list[str]) -> Speller:
    texts, code = list(map(_literal, tokens)), "".join(tokens)
    quantity = Quantity("", code)
    if quantity.is_date or re.search(r"(?i)[hm]\]?:[ms]", code):
        return _moment(tokens)
    places = [n for n, token in enumerate(tokens) if _DIGITS.fullmatch(token)]
    if not code or "@" in tokens or "/" in tokens or "general" in map(str.lower, tokens):
        return general
    if not places or set(tokens[places[0]]) == {"?"}:
        return lambda _: "".join(texts).replace("?", "").strip()
    digits = tokens[places[0]]
    is_scientific = any(re.match(r"[eE][+-]", token) for token in tokens)
    before = "".join(texts[: places[0]]).lstrip()
    after = "" if is_scientific else "".join(texts[places[0] + 1 :]).rstrip()
    # Each comma after the last digit divides by a thousand.
    scale = 100 ** tokens.count("%") / 1000 ** (len(digits) - len(digits.rstrip(",")))
    whole, _, decimals = digits.rstrip(",").partition(".")
    spec = f"{',' if ',' in whole else ''}.{len(decimals)}{'E' if is_scientific else 'f'}"
    # A spreadsheet rounds a half away from zero, where Python would round it to even.
    scale *= 1 + 1e-15

    def spell(value: float) -> str:
        text = format(abs(value) * scale, spec)
        return f"{'−' if value < 0 and text.strip('0.') else ''}{before}{text}{after}"

    return spell


def _moment(tokens: list[str]) -> Speller:
    codes = [token.lower() for token in tokens]
    fields = [code for code in codes if code in _DATE_FIELDS]
    # An m after hours or before seconds is minutes.
    neighbours = iter(zip(["", *fields], [*fields[1:], ""], strict=False))
    template = ""
    for token, code in zip(tokens, codes, strict=True):
        if code not in _DATE_FIELDS:
            template += _literal(token).replace("{", "{{").replace("}", "}}")
            continue
        before, after = next(neighbours)
        is_minutes = code in ("m", "mm") and ("h" in before or "s" in after)
        is_of_twelve = code in ("h", "hh") and "am/pm" in codes
        template += "{0:%M}" if is_minutes else "{2}" if is_of_twelve else _DATE_FIELDS[code]

    def spell(value: float) -> str:
        if not 0 <= value <= _LAST_DAY:
            return general(value)
        seconds = math.floor(value * 86_400 + 0.5)
        moment = datetime.combine(EPOCH, time()) + timedelta(seconds=seconds)
        return template.format(moment, seconds // 3600, moment.hour % 12 or 12).strip()

    return spell


def _literal(token: str) -> str:
    match token[0]:
        case '"':
            return token[1:-1]
        case "\\":
            return token[1:]
        case "_" | "*":
            return ""
        case "[":
            return token[2:-1].partition("-")[0] if token.startswith("[$") else ""
    return token
