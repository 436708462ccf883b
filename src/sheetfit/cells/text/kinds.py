"""What a text cell looks like: a label, a word, a mark for a gap, or a number in disguise."""

import re
from collections.abc import Sequence
from functools import lru_cache

from sheetfit.cells.grid.ranges import Cell, is_number
from sheetfit.cells.text.date_text import parse_date
from sheetfit.cells.text.number_text import parse_number
from sheetfit.cells.text.spelling import may_be_value
from sheetfit.core.text import one_line

_GAP_MARKS = re.compile(
    r"n[adm]|nan|nil|none|null|missing|unknown|pending|tb[acd]|nodata|nota(vail|pplic)able"
)
_CURRENCY = r"(?:usd|eur|gbp|chf|jpy|cad|aud|inr|kr|[acru]s?\$)"
_NUMBER = re.compile(
    rf"\W*{_CURRENCY}?[\W\d]*\d(?:e[+-]?\d+)?\W*(?:[kmx]|bn|[ap]m|{_CURRENCY})?\W*", re.IGNORECASE
)
_TOTAL_WORDS = r"(grand |sub-? ?)?totals?|totaal|totale|totalt|summe|gesamt(summe|ergebnis)?"
_BARE_TOTAL = re.compile(rf"({_TOTAL_WORDS})(:.*)?", re.IGNORECASE)
_TOTAL = re.compile(rf"({_TOTAL_WORDS})( ?[:(].*| for .*| q?\d+)?|.+ (sub)?total", re.IGNORECASE)
_NAMED_TOTAL = re.compile(
    rf"({_TOTAL_WORDS}|zwischensumme|sous-total|ytd)\b.*|.+ (ergebnis|summe)", re.IGNORECASE
)
_AMOUNT = r"[$€£]?\d[\d.,]*[km%]?"
_BAND = re.compile(rf"{_AMOUNT} ?[-–] ?{_AMOUNT}|{_AMOUNT} ?\+|[<>≤≥]=? ?{_AMOUNT}", re.IGNORECASE)


def is_word(cell: Cell) -> bool:
    """Text with a letter and no digit, which among numbers can only stand for a gap."""
    return isinstance(cell, str) and any(map(str.isalpha, cell)) and not any(map(str.isdigit, cell))


def looks_like_date(cell: Cell) -> bool:
    return isinstance(cell, str) and parse_date(cell) is not None


def looks_numeric(cell: Cell) -> bool:
    """Text that spells a number or a date, or tries to; not a band such as 18-24 or 65+."""
    if not (isinstance(cell, str) and may_be_value(cell)):
        return False
    is_near_miss = _matches(_NUMBER, cell) and not _matches(_BAND, cell)
    return is_near_miss or parse_number(cell) is not None or looks_like_date(cell)


def is_value(cell: Cell) -> bool:
    return is_number(cell) or looks_numeric(cell)


def _matches(pattern: re.Pattern[str], cell: Cell) -> bool:
    return isinstance(cell, str) and len(cell) < 40 and bool(pattern.fullmatch(cell.strip()))


def is_label(cell: Cell) -> bool:
    """Text that could head a column."""
    return isinstance(cell, str) and _is_label(cell)


@lru_cache(maxsize=256)
def _is_label(text: str) -> bool:
    """Each header is asked about several times."""
    if looks_numeric(text):
        return False
    letters = "".join(filter(str.isalnum, text)).casefold()
    return not _GAP_MARKS.fullmatch(letters) and (
        bool(letters) or text.strip() in ("%", "#", "$", "€", "£")
    )


def is_row_of_labels(cells: Sequence[Cell]) -> bool:
    return any(map(is_label, cells)) and not any(map(is_value, cells))


def is_total_label(cell: Cell) -> bool:
    return isinstance(cell, str) and bool(_TOTAL.fullmatch(cell.strip()))


def may_be_total(label: str) -> bool:
    """Also "Total North", which might be a name, as "Total Wine" is."""
    return is_total_label(label) or bool(_NAMED_TOTAL.fullmatch(label.strip()))


def is_bare_total(cell: Cell) -> bool:
    """Unlike "Colgate Total", it can mean nothing else."""
    return isinstance(cell, str) and bool(_BARE_TOTAL.fullmatch(cell.strip()))


def name_of(cell: Cell) -> str:
    """A header cell as a name; empty if it has none."""
    if isinstance(cell, str):
        return one_line(cell)
    return f"{cell:.15g}" if isinstance(cell, int | float) else ""
