"""Built-in formulas that give 1 while a range holds what it holds today, and 0 after a change."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from sheetfit.cells.grid.packed_grid import PackedGrid
from sheetfit.cells.grid.ranges import Area, Cell
from sheetfit.core.arrays import Floats, quiet_arithmetic

# Refresh reads it back through Range.Formula, so it keeps within a formula's 8,192 characters.
_LONGEST_LIST = 8_000


def filled_part(area: Area) -> Area:
    """The part that holds anything. Summing more would recalculate a million rows at each edit."""
    return replace(area, height=len(area.rows), width=len(area.rows[0]) if area.rows else 1)


class Checks(NamedTuple):
    # Each header and category once, between bars.
    texts: str
    same_numbers: str
    same_texts: str


@quiet_arithmetic()
def checks_for(area: Area, whole: str, filled: str, texts_cell: str) -> Checks:
    """`whole` and `filled` refer to the area and its `filled_part`."""
    grid = PackedGrid(area.rows)
    is_odd, odd = np.isinf(grid.numbers), list(chain.from_iterable(grid.odd))

    def by_cell(usual: Floats, of_odd: Callable[[Cell], float]) -> Floats:
        values, found = usual.astype(float), {cell: of_odd(cell) for cell in set(odd)}
        values[is_odd] = list(map(found.__getitem__, odd))
        return values if grid.is_wide else values.T

    # TRUE counts as 1, as it always does in Calc.
    is_number = np.isfinite(grid.numbers)
    numbers = by_cell(np.where(is_number, grid.numbers, 0.0), lambda cell: cell is True)
    kinds = by_cell(2.0 * is_number, lambda cell: 1 + isinstance(cell, bool))
    is_counted = f"(ISNUMBER({filled})+ISLOGICAL({filled})>0)"
    same_sum = partial(_same_sum, filled, _weights(*numbers.shape))
    checks = [
        f"COUNTA({whole})={np.count_nonzero(kinds)}",
        same_sum(f"IF({is_counted},{filled},0)", numbers),
        same_sum(f"(1-ISBLANK({filled})+{is_counted})", kinds),
    ]

    texts = _text_list(odd)
    places = by_cell(0.0 * is_number, lambda c: isinstance(c, str) and texts.find(f"|{c}|") + 1)
    terms = f'IF(ISTEXT({filled}),IFERROR(FIND("|"&{filled}&"|",{texts_cell}),0),0)'
    return Checks(
        texts,
        f"=IFERROR(1*AND({','.join(checks)}),0)",
        f"=IFERROR(1*({same_sum(terms, places)}),0)",
    )


def _text_list(cells: Sequence[Cell]) -> str:
    # Excel's versions count a character such as an emoji differently, so those stay out.
    texts = [c for c in dict.fromkeys(cells) if isinstance(c, str) and c.isprintable()]
    plain = (text for text in texts if max(text, default="") <= "\uffff")
    return f"|{'|'.join(plain)}|"[:_LONGEST_LIST]


def _weights(height: int, width: int) -> Floats:
    """Give each cell a weight of its own, so that swapped or offsetting changes don't cancel."""
    return 2 + np.sin(np.add.outer(np.arange(height), np.arange(width) / 4))


def _same_sum(filled: str, weights: Floats, terms: str, today: Floats) -> str:
    position = f"ROW({filled})-MIN(ROW({filled}))+(COLUMN({filled})-MIN(COLUMN({filled})))/4"
    weighted = (today * weights).ravel()
    # The tolerance covers a different order of adding, and 15-digit constants.
    return (
        f"ABS(SUMPRODUCT({terms}*(2+SIN({position})))-({weighted.sum():.15G}))"
        f"<={1e-13 * abs(weighted).sum():.3G}"
    )
