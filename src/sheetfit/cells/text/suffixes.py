"""What follows a number's digits, and means one thing in one column and another in the next."""

import re
from collections.abc import Mapping, Sequence

from sheetfit.cells.text.number_text import NumberText, parse_number
from sheetfit.cells.text.reading import Fault

_SCALE_OR_NAME = Fault(
    'whose letter may be a scale, a unit or part of a name; add the option "decimal=point" to '
    "read K as thousands and M as millions",
    "decimal=point",
    may_be_name=True,
)
_MINUS_OR_BAND = Fault(
    'which may be a negative number or the start of a band; add the option "decimal=point" if it '
    "is a number",
    "decimal=point",
    may_be_name=True,
)
# Eurostat's flags, as in "72 p" for provisional. A year with one heads a column instead.
_FLAGGED = re.compile(r"\s*(?!(?:19|20)\d\d )(-?[\d.,]+) [bcdefnprsuz]{1,3}\s*")
# More sizes than a list of race lengths or price points has.
_MANY_SIZES = 6
_FAR_LARGER = 1000


def flagged_numbers(
    others: Sequence[str], numbers: Mapping[str, NumberText], real: tuple[float, float] | None
) -> dict[str, NumberText]:
    """Of a column that also has plain numbers. Beside an amount of money, "72 p" is pence."""
    if not others or any(number.currency for number in numbers.values()):
        return {}
    matches = filter(None, map(_FLAGGED.fullmatch, others))
    flagged = {match[0]: number for match in matches if (number := parse_number(match[1]))}
    plain = [*(real or ()), *(n.by_point or n.by_comma or 0.0 for n in numbers.values())]
    # Among far larger numbers, the b of "1.25 b" may be billions.
    least = max(map(abs, plain)) / _FAR_LARGER
    return {
        text: number
        for text, number in flagged.items()
        if text.split()[-1] != "b" or abs(number.by_point or number.by_comma or 0.0) >= least
    }


def doubtful_suffixes(
    numbers: Mapping[str, NumberText], has_real_numbers: bool
) -> dict[str, Fault]:
    """The texts whose suffix the rest of their column doesn't settle."""
    scaled = {text: n for text, n in numbers.items() if n.suffix.isalpha()}
    faults = {} if _are_scales(scaled) else dict.fromkeys(scaled, _SCALE_OR_NAME)
    dashed = [text for text, number in numbers.items() if number.suffix == "-"]
    # Bands are whole numbers, and no plain number stands among them but a 0.
    if len(dashed) > 1 and not has_real_numbers:
        nonzero = [text for text, number in numbers.items() if number.by_point != 0]
        if all(re.fullmatch(r"\s*\d+ ?[-–]\s*", text) for text in nonzero):
            faults |= dict.fromkeys(dashed, _MINUS_OR_BAND)
    return faults


def _are_scales(scaled: Mapping[str, NumberText]) -> bool:
    """5k may be a race, 3M a term of months, 1.8m a height and 2B a seat."""
    suffixes = {number.suffix for number in scaled.values()}
    letters = {suffix[0].upper() for suffix in suffixes}
    has_fraction = any("." in text or "," in text for text in scaled)
    if any(number.currency for number in scaled.values()) or suffixes & {"mn", "bn", "Bn"}:
        return True
    if suffixes == {"m"}:
        return False
    if has_fraction:
        return len(scaled) > 1 or suffixes != {"k"}
    return "K" in letters and (len(scaled) >= _MANY_SIZES or "M" in suffixes)
