"""Names, counts and lists, as they stand in a message."""

import re
from collections.abc import Sequence

SUFFIXES = ("", "k", "m", "bn", "tn")
_UNWRITABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def quoted(text: object) -> str:
    """A user's text, short and on one line, for use in a message."""
    return f'"{shortened(one_line(str(text)))}"'


def one_line(text: str) -> str:
    """Put a space in place of each line break, and of each character that XML can't hold."""
    return " ".join((text if text.isprintable() else _UNWRITABLE.sub(" ", text)).split())


def shortened(text: str, length: int = 40) -> str:
    return text if len(text) <= length else f"{text[: length - 3]}..."


def percent(level: float) -> str:
    return f"{level * 100:.10g}%"


def scaled(value: float, digits: int = 3) -> tuple[float, int, int]:
    """A value to that many digits, in thousands, millions or billions where it is that large.

    With it come the power of a thousand that it is counted in, and the decimals that it needs.
    """
    rounded = float(f"{value:.{digits}g}")
    power = sum(abs(rounded) >= 1000**n for n in range(1, len(SUFFIXES)))
    mantissa = rounded / 1000**power
    return mantissa, power, len(f"{mantissa:.12f}".rstrip("0").partition(".")[2])


def compact(value: float, digits: int = 3) -> str:
    """A number as a headline has it, such as 48k or 1.2m."""
    mantissa, power, decimals = scaled(value, digits)
    return f"{mantissa + 0.0:,.{decimals}f}{SUFFIXES[power]}"


def is_huge(value: float) -> bool:
    """Whether it has too many digits to read, and a suffix that would shorten it."""
    return 1e9 <= abs(value) < 1e15


def huge(value: float, digits: int = 3) -> str:
    """A huge number with at least one decimal, such as 6.0tn."""
    mantissa, power, decimals = scaled(value, digits)
    return f"{mantissa:,.{max(decimals, 1)}f}{SUFFIXES[power]}"


def listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def counted(count: int, thing: str) -> str:
    return f"1 {thing}" if count == 1 else f"{count:,} {thing}s"


def printable(text: str) -> str:
    """One line with no control characters, which a terminal would obey, and a plain minus."""
    return "".join(c if c.isprintable() else " " for c in text).replace("−", "-")
