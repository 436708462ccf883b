"""Which row, if any, holds the names."""

import re
from collections.abc import Sequence
from itertools import islice

from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.cells.grid.alignment import require_lined_up
from sheetfit.cells.grid.ranges import Cell, is_blank, is_number
from sheetfit.cells.grid.strips import Strip
from sheetfit.cells.table.period_headers import is_row_of_periods
from sheetfit.cells.text.kinds import is_label, name_of

# As in "5130 CR"; a year may be part of a name.
_AMOUNT_IN_TEXT = re.compile(r"(?<![\w-])(?!(19|20)\d\d\b)[1-9]\d{2,}\b")


def find_header(y: Strip, xs: Sequence[Strip], told: bool | None) -> int | None:
    """The header's position along the strips. Blank rows and titles may stand above it."""
    strips = [y, *xs]
    first = first_filled(strips)
    if told is False or first is None:
        return None
    if not all(is_number(strip.cell(first)) for strip in strips):
        header = _labelled_row(strips, first)
        require_lined_up(y, xs, first if header is None else header)
        if header is not None:
            return header
    if told:
        return first_filled([y])
    if is_row_of_periods(strips, first):
        raise RefusalError(
            VALUE,
            f"The first row, at {y.describe(first)}, looks like years or dates used as headers; "
            'add the option "header=true", or "header=false" if it is data.',
            remedy="header=true",
        )
    return None


def data_start(header: int | None) -> int:
    return 0 if header is None else header + 1


def header_names(strips: Sequence[Strip], header: int | None) -> list[str]:
    """Empty where a strip has none."""
    return [""] * len(strips) if header is None else [name_of(s.given(header)) for s in strips]


def first_filled(strips: Sequence[Strip]) -> int | None:
    if not is_blank(strips[0].cell(0)):
        return 0
    return min((index for strip in strips for index in islice(strip.filled(), 1)), default=None)


def find_shared_header(ys: Sequence[Strip], xs: Sequence[Strip], told: bool | None) -> int | None:
    """For several y, some of which may start late, with a blank or a word."""
    if len(ys) == 1:
        return find_header(ys[0], xs, told)
    top = first_filled([*xs, *ys]) or 0
    headed = next(filter(_is_headed, ys), None)
    numeric = next((y for y in ys if is_number(y.cell(top))), None)
    guide = (headed or numeric if all(map(_is_headed, xs)) else numeric or headed) or ys[0]
    return find_header(guide, [*xs, *(y for y in ys if y is not guide)], told)


def _is_headed(strip: Strip) -> bool:
    return any(is_label(strip.cell(index)) for index in islice(strip.filled(), 1))


def _labelled_row(strips: Sequence[Strip], first: int) -> int | None:
    """Of the rows above the first number in y, the one with the most names."""
    best, most = None, 0
    for index in range(first, min(first + 50, strips[0].length)):
        y, *xs = (strip.cell(index) for strip in strips)
        if is_number(y) or strips[0].is_doubtful_value(index):
            break
        labels = sum(map(is_label, xs))
        if is_label(y) and not (any(map(is_number, xs)) and _is_mistyped_number(y)):
            labels += 1
        elif labels < len(xs) or all(strip.recurs(index) for strip in strips[1:]):
            labels = 0
        if labels > most:
            best, most = index, labels
        if any(map(is_number, xs)):
            break
    return best


def _is_mistyped_number(text: Cell) -> bool:
    digits = sum(map(str.isdigit, str(text)))
    return bool(_AMOUNT_IN_TEXT.search(str(text))) or (
        digits > 0 and digits + 2 >= len(str(text).strip()) and not str(text).strip()[0].isalpha()
    )
