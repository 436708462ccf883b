"""Which row, if any, holds the names."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from sheetfit.cells.errors import VALUE, RefusalError, quoted
from sheetfit.cells.ranges import Cell, is_blank, is_number
from sheetfit.cells.strips import Strip
from sheetfit.cells.text import is_label, name_of

YEARS = range(1900, 2101)


def find_header(y: Strip, xs: Sequence[Strip], told: bool | None) -> int | None:
    """The header's position along the strips. Blank rows and titles may stand above it."""
    strips = [y, *xs]
    first = first_filled(strips)
    if told is False or first is None:
        return None
    header = _labelled_row(strips, first)
    _require_lined_up(strips, first if header is None else header)
    if header is not None:
        return header
    if told:
        return first_filled([y])
    if _is_row_of_years(strips, first):
        raise RefusalError(
            VALUE,
            f"The first row, at {y.describe(first)}, looks like years that head the columns; "
            'add the option "header=true", or "header=false" if it is data.',
            remedy="header=true",
        )
    return None


def term_names(xs: Sequence[Strip], header: int | None) -> tuple[str, ...]:
    given = [name_of(None if header is None else x.cell(header)) for x in xs]
    return tuple(name or f"X{number}" for number, name in enumerate(given, start=1))


def first_filled(strips: Sequence[Strip]) -> int | None:
    if not is_blank(strips[0].cell(0)):
        return 0
    return min((index for strip in strips for index in islice(strip.filled(), 1)), default=None)


def _labelled_row(strips: Sequence[Strip], first: int) -> int | None:
    """Of the rows above the first number in y, the one with the most names."""
    best, most = None, 0
    for index in range(first, min(first + 50, strips[0].length)):
        y, *xs = (strip.cell(index) for strip in strips)
        if is_number(y):
            break
        labels = sum(map(is_label, xs))
        if is_label(y) and not (any(map(is_number, xs)) and _is_mistyped_number(y)):
            labels += 1
        elif labels < len(xs):
            labels = 0
        if labels > most:
            best, most = index, labels
        if any(map(is_number, xs)):
            break
    return best


def _is_mistyped_number(text: Cell) -> bool:
    digits = sum(map(str.isdigit, str(text)))
    return (
        digits > 0 and digits + 2 >= len(str(text).strip()) and not str(text).strip()[0].isalpha()
    )


def _require_lined_up(strips: Sequence[Strip], top: int) -> None:
    """B2:B201 beside A1:A200 has the right length, but pairs each y with the wrong x."""
    y = strips[0]
    if y.areas[0].place is None:
        return
    for x in strips[1:]:
        labelled, other = (x, y) if is_label(x.cell(top)) else (y, x)
        if not (is_label(labelled.cell(top)) and is_number(other.cell(top))):
            continue
        above, below = labelled.place(top), other.place(top)
        if above is None or below is None or above.sheet != below.sheet:
            continue
        if (above.column < below.column) if y.across else (above.row < below.row):
            raise RefusalError(
                VALUE,
                f"{labelled.argument} starts with the header {quoted(labelled.cell(top))} at "
                f"{labelled.describe(top)}, but {other.argument} starts at {other.describe(top)}; "
                "select both with their headers, or both without.",
            )


def _is_row_of_years(strips: Sequence[Strip], first: int) -> bool:
    tops = [strip.cell(first) for strip in strips]
    if not (_is_year(tops[0]) and all(_is_year(top) or not is_number(top) for top in tops)):
        return False
    stands_apart = False
    for top, strip in zip(tops, strips, strict=True):
        below = strip.numbers[first + 1 :]
        below = below[np.isfinite(below)]
        if len(below) == 0 or not isinstance(top, int | float):
            continue
        low, high = float(below.min()), float(below.max())
        if _is_year(low) and _is_year(high) and (below % 1 == 0).all():
            return False
        reach = (high - low) / 2
        stands_apart |= top < max(low - reach, low / 3) or top > high + reach
    return stands_apart


def _is_year(cell: Cell) -> bool:
    return isinstance(cell, int | float) and YEARS.start <= cell < YEARS.stop and cell % 1 == 0
