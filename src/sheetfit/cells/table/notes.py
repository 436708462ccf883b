"""Lines of text between the header and the data, or below the data."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from sheetfit.cells.grid.ranges import is_blank
from sheetfit.cells.grid.strips import Strip
from sheetfit.cells.table.dates import is_date_text
from sheetfit.cells.text.kinds import is_label, is_value, looks_like_date

_MOST_ROWS = 100


def note_rows(strips: Sequence[Strip], rows: range) -> list[int]:
    """Such as units, a source or the date of an export. They count from the first of `rows`."""
    if not any(strip.has_odd_cells(rows.start) for strip in strips):
        return []
    notes = {*_at_end(strips, rows), *_at_end(strips, reversed(rows))}
    return sorted(row - rows.start for row in notes)


def _at_end(strips: Sequence[Strip], rows: Iterable[int]) -> Iterator[int]:
    for row in islice(rows, _MOST_ROWS):
        filled = [strip for strip in strips if not is_blank(strip.given(row))]
        if not all(_is_remark(strip, row) for strip in filled):
            return
        if any(is_label(strip.cell(row)) for strip in filled):
            yield row


def _is_remark(strip: Strip, row: int) -> bool:
    cell = strip.cell(row)
    if not isinstance(cell, str):
        return False
    if is_date_text(cell):
        return looks_like_date(cell) and not strip.reading.are_dates
    # "5130 (est)" is a value with a remark, and a word that comes again is a category.
    return not (is_value(cell) or cell.strip()[0].isdigit()) and strip.odd.count(cell) == 1
