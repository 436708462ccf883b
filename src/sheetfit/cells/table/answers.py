"""An outcome of Yes and No, read as 1 and 0."""

from collections.abc import Iterable, Sequence

import numpy as np

from sheetfit.cells.grid.ranges import Cell, is_blank
from sheetfit.cells.grid.strips import Strip
from sheetfit.cells.table.numbers import Numbers, is_gap, unusable_cell
from sheetfit.cells.text.kinds import is_mark_for_gap, is_word
from sheetfit.core.names import name_key

_ANSWERS = dict.fromkeys(("yes", "y", "true"), 1.0) | dict.fromkeys(("no", "n", "false"), 0.0)


def answer_in(cell: object) -> float | None:
    return _ANSWERS.get(name_key(str(cell))) if isinstance(cell, str | bool) else None


def are_answers(cells: Iterable[object]) -> bool:
    """Whether most of the cells that are filled say yes or no, and both are said."""
    answers = [answer_in(cell) for cell in cells if cell is not None and cell != ""]
    return {0.0, 1.0} <= set(answers) and 2 * answers.count(None) < len(answers)


def read_answers(strip: Strip, rows: range, passed_over: Sequence[int]) -> Numbers | None:
    """None where the strip holds numbers, or other words. A stray word among answers is refused."""
    if not strip.has_odd_cells(rows.start):
        return None
    places, cells = strip.unread(rows.start, rows.stop, passed_over)
    values = strip.padded(rows.start, rows.stop)
    is_number = np.isfinite(values)
    meanings: dict[Cell, float | None] = {cell: answer_in(cell) for cell in set(cells)}
    is_said = any(isinstance(cell, str) and found is not None for cell, found in meanings.items())
    if not (is_said and are_answers(cells) and np.isin(values[is_number], (0, 1)).all()):
        return None
    header = strip.given(rows.start - 1) if rows.start else None
    for cell in dict.fromkeys(cells):
        is_missing = cell == header or is_mark_for_gap(cell) or (is_gap(cell) and not is_word(cell))
        if meanings[cell] is None and not is_missing:
            raise unusable_cell(strip, rows.start + int(places[cells.index(cell)]), "Yes or No")
    blanks, values = np.isnan(values), np.where(is_number, values, np.nan)
    values[places] = np.array([meanings[cell] for cell in cells], dtype=float)
    blanks[places] = list(map(is_blank, cells))
    return Numbers(values, blanks)
