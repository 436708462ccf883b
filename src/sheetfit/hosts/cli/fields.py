"""A column of text fields as cells. A field with two readings stays text, and is refused later."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from sheetfit.cells.errors import ERROR_NUMBERS, CellError
from sheetfit.cells.ranges import Cell
from sheetfit.hosts.cli.sheets import serial

_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?)?", re.ASCII)
_ONLY_NUMBER_CHARACTERS = re.compile(r"[0-9.,eE+\- \n]*")
_NUMBER = {
    mark: re.compile(rf"[+-]?(?:\d+(?:\{mark}\d*)?|\{mark}\d+)(?:[eE][+-]?\d+)?", re.ASCII)
    for mark in ".,"
}
_HUNDREDS = re.compile(r"[+-]?[1-9]\d{1,2}")
_COULD_BE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")


def is_iso_date(field: str) -> bool:
    return bool(_ISO_DATE.fullmatch(field))


def read_fields(fields: Sequence[str], separator: str) -> list[Cell]:
    mark = _decimal_mark(fields, separator)
    body = "\n".join(fields[1:])
    if mark == "." and fields and _ONLY_NUMBER_CHARACTERS.fullmatch(body):
        with suppress(ValueError):
            return [_cell(fields[0].strip(), mark), *map(float, fields[1:])]
    return [_cell(field.strip(), mark) for field in fields]


def _decimal_mark(fields: Sequence[str], separator: str) -> str | None:
    """One mark for the whole column; None where 1,234 could be one or a thousand."""
    if separator == ",":
        return "."
    unsure = set()
    for field in map(str.strip, fields):
        for mark, number in _NUMBER.items():
            if mark in field and number.fullmatch(field):
                if not _COULD_BE_THOUSANDS.fullmatch(field):
                    return mark
                unsure.add(mark)
    if not unsure:
        return "."
    # Excel separates with semicolons where the comma is the decimal mark, but 950 beside 1,200
    # speaks for thousands.
    has_hundreds = any(_HUNDREDS.fullmatch(field.strip()) for field in fields)
    return "," if separator == ";" and unsure == {","} and not has_hundreds else None


def _cell(field: str, mark: str | None) -> Cell:
    if not field:
        return None
    if _NUMBER[mark or "."].fullmatch(field) and (mark or "." not in field):
        return float(field.replace(",", "."))
    if field in ERROR_NUMBERS:
        return CellError(field)
    if field.upper() in ("TRUE", "FALSE"):
        return field.upper() == "TRUE"
    if is_iso_date(field):
        with suppress(ValueError):
            return serial(datetime.fromisoformat(field))
    return field
