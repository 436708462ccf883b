"""Gaps that are too many, or too odd, just to leave their rows out."""

from collections import Counter
from collections.abc import Sequence
from itertools import compress

import numpy as np

from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.cells.grid.strips import Strip
from sheetfit.cells.table.numbers import Numbers
from sheetfit.cells.text.kinds import is_mark_for_gap, is_word
from sheetfit.cells.text.summary_labels import label_of
from sheetfit.core.arrays import Mask
from sheetfit.core.names import name_key
from sheetfit.core.text import quoted

# A word that fills this share of a column, or words that together fill twice that, mean something.
_GOOD_SHARE = 0.1


def require_few_words(strip: Strip, column: Numbers, start: int, is_data: Mask) -> None:
    """A word among numbers is a gap, but the rows of Studio or Free would all vanish unseen."""
    is_gap = np.isnan(column.values) & is_data
    rows = np.flatnonzero(is_gap & ~column.blanks)
    numbers = np.count_nonzero(is_data) - np.count_nonzero(is_gap)
    if len(rows) < 2 or len(rows) < _GOOD_SHARE * (numbers + len(rows)):
        return
    odd_rows, cells = strip.unread(start, start + len(is_data))
    counted = np.isin(odd_rows, rows).tolist()
    header = strip.given(start - 1) if start else None
    counts: Counter[str] = Counter()
    for cell, count in Counter(compress(cells, counted)).items():
        if is_word(cell) and cell != header and not (is_mark_for_gap(cell) or label_of(cell)):
            counts[name_key(str(cell))] += count
    if not counts:
        return
    ((key, most),), filled = counts.most_common(1), numbers + counts.total()
    if not (
        most >= max(_GOOD_SHARE * filled, 2) or counts.total() >= max(2 * _GOOD_SHARE * filled, 3)
    ):
        return
    first = next(
        place for place, cell in enumerate(cells) if counted[place] and name_key(str(cell)) == key
    )
    example = f"{quoted(cells[first])} at {strip.describe(start + int(odd_rows[first]))}"
    if counts.total() > numbers and len(counts) > 1:
        raise RefusalError(
            VALUE,
            f"{strip.argument} has a column of words, such as {example}; it must hold numbers, "
            'and y comes before x. To leave out the words\' rows, add the option "words=skip".',
        )
    raise RefusalError(
        VALUE,
        f"Words fill {counts.total():,} of {filled:,} cells in a column of numbers, as with "
        f'{example}; replace them with the numbers that they mean, or add the option "words=skip" '
        "to leave their rows out.",
        remedy="words=skip",
    )


def require_few_blank_outcomes(strip: Strip, y: Numbers, start: int, is_case: Mask) -> None:
    """An export leaves Purchases blank where there were none. `is_case` ends at the last y."""
    blanks, values = y.blanks & is_case, y.values[is_case & ~np.isnan(y.values)]
    if np.count_nonzero(blanks) > len(values) > 0 and values.min() > 0:
        count = np.count_nonzero(blanks)
        raise RefusalError(
            VALUE,
            f"The outcome is blank in {count:,} of {count + len(values):,} rows, as at "
            f"{strip.describe(start + int(blanks.argmax()))}, and is never 0; add the option "
            '"blank_y=zero" if a blank means none, or "blank_y=skip" if it is unknown.',
            remedy="blank_y=zero",
        )


def require_few_blanks(
    strips: Sequence[Strip], xs: Sequence[Numbers], has_y: Mask, start: int
) -> None:
    """Blanks in most rows usually mean zero, as in a PivotTable, rather than unknown."""
    blanks = np.array([column.blanks for column in xs]) & has_y
    lost, total = np.count_nonzero(blanks.any(axis=0)), np.count_nonzero(has_y)
    if 2 * lost > total:
        worst = int(blanks.sum(axis=1).argmax())
        raise RefusalError(
            VALUE,
            f"{strips[0].argument.removeprefix('known_')} is blank in {lost} of {total} rows, "
            "as at "
            f"{strips[worst].describe(start + int(blanks[worst].argmax()))}; add the option "
            '"blanks=zero" to count blanks as 0, or "blanks=skip" to leave those rows out.',
            remedy="blanks=zero",
        )
