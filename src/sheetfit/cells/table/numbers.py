"""A strip's cells as numbers, with NaN for gaps.

Any other cell is refused by its address, and so are gaps too many just to leave their rows out.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from sheetfit.cells.errors import NA, NUM, UNCALCULATED, VALUE, CellError, RefusalError
from sheetfit.cells.grid.layouts import outcome_strip
from sheetfit.cells.grid.packing import Cells, packed
from sheetfit.cells.grid.ranges import Cell, is_blank, is_number
from sheetfit.cells.grid.strips import Strip
from sheetfit.cells.text.kinds import is_label, is_mark_for_gap, is_word, looks_numeric, name_of
from sheetfit.cells.text.summary_labels import is_total_label, label_of
from sheetfit.core.arrays import Floats, Mask
from sheetfit.core.deadline import check_deadline
from sheetfit.core.names import name_key
from sheetfit.core.text import quoted

# Words are no mere gaps if one fills this share of a column, or all together twice that.
_LARGE_SHARE = 0.1


class Numbers(NamedTuple):
    values: Floats
    blanks: Mask
    # Where the cells are words, the values are positions among these.
    categories: tuple[str, ...] | None = None


def read_numbers(strip: Strip, start: int, stop: int, passed_over: Sequence[int] = ()) -> Numbers:
    """In the rows `passed_over`, which count from `start`, anything but a number is a gap."""
    check_deadline()
    values = strip.padded(start, stop)
    blanks = np.isnan(values)
    if not strip.has_odd_cells(start) or not np.isinf(values).any():
        return Numbers(values, blanks)
    values = np.where(np.isinf(values), np.nan, values)
    rows, cells = strip.unread(start, stop, passed_over)
    # TRUE and FALSE count as 1 and 0, unless other numbers stand among them.
    is_flag = bool(np.isin(values[np.isfinite(values)], (0, 1)).all())
    header = strip.given(start - 1) if start else None
    meanings: dict[Cell, float] = {}
    for cell in dict.fromkeys(cells):
        if (is_number(cell) and np.isfinite(cell)) or (isinstance(cell, bool) and is_flag):
            meanings[cell] = float(cell)
        elif is_gap(cell) or (isinstance(cell, str) and cell == header):
            meanings[cell] = np.nan
        else:
            first = next(place for place, other in enumerate(cells) if other is cell)
            raise unusable_cell(strip, start + int(rows[first]))
    values[rows] = list(map(meanings.__getitem__, cells))
    if spaces := set(filter(is_blank, meanings)):
        blanks[rows] = list(map(spaces.__contains__, cells))
    return Numbers(values, blanks)


def is_gap(cell: Cell) -> bool:
    if is_word(cell):
        return not looks_numeric(cell)
    return is_blank(cell) or cell == CellError(NA) or is_mark_for_gap(cell) or is_total_label(cell)


def unusable_cell(strip: Strip, index: int, wanted: str = "a number") -> RefusalError:
    cell, place = strip.given(index), strip.describe(index)
    may_be_category = strip.argument == "known_x" and isinstance(cell, str)
    as_category = ", or name its column in the option categories" if may_be_category else ""
    if isinstance(cell, str) and (fault := strip.reading.faults.get(cell)):
        advice = fault.advice + as_category if fault.may_be_name else fault.advice
        reason = f"The cell at {place} holds {quoted(cell)}, {advice}."
        return RefusalError(VALUE, reason, fault.remedy)
    code, found, advice = _fault(cell, wanted)
    return RefusalError(code, f"The cell at {place} holds {found}; {advice}{as_category}.")


def _fault(cell: Cell, wanted: str) -> tuple[str, str, str]:
    """Give the error code, what the cell holds, and what to do about it."""
    usual_advice = "correct it, or clear it to skip the row"
    if cell == UNCALCULATED:
        return VALUE, "a formula with no stored value", "open the file in Excel, and save it"
    if isinstance(cell, CellError):
        return cell.code, f"the error {cell.code}", "fix that cell first"
    if isinstance(cell, bool):
        return VALUE, f"{str(cell).upper()} among numbers", usual_advice
    if is_number(cell) and not np.isfinite(cell):
        return NUM, f"{cell}, which is not a finite number", "correct it or clear it"
    if isinstance(cell, str) and cell.strip() in ("-", "–", "—"):
        return VALUE, "a dash, which may mean zero or unknown", "type 0, or clear it"
    return VALUE, f"{quoted(name_of(cell))}, which can't be read as {wanted}", usual_advice


def read_single(cells: Cells, argument: str) -> float:
    """The number in an argument of one cell, or else NaN. An error there is passed on."""
    given = packed(cells, argument)
    if [(area.height, area.width) for area in given.areas] != [(1, 1)]:
        return np.nan
    strip = outcome_strip(given, argument)
    if is_label(strip.cell(0)) or isinstance(strip.cell(0), bool):
        return np.nan
    return float(read_numbers(strip, 0, 1).values[0])


def read_count(cells: Cells, argument: str, of_what: str) -> int:
    count = read_single(cells, argument)
    if not (count >= 1 and count % 1 == 0):
        raise RefusalError(VALUE, f"{argument} must be a whole number of {of_what}.")
    return int(count)


def require_few_words(strip: Strip, column: Numbers, start: int, is_data: Mask) -> None:
    """Refuse frequent words among numbers, or every row of Studio or Free would vanish unseen."""
    is_gap = np.isnan(column.values) & is_data
    rows = np.flatnonzero(is_gap & ~column.blanks)
    numbers = np.count_nonzero(is_data) - np.count_nonzero(is_gap)
    if len(rows) < 2 or len(rows) < _LARGE_SHARE * (numbers + len(rows)):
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
    key, most = counts.most_common(1)[0]
    filled = numbers + counts.total()
    if most < max(_LARGE_SHARE * filled, 2) and counts.total() < max(2 * _LARGE_SHARE * filled, 3):
        return
    first = next(i for i, cell in enumerate(cells) if counted[i] and name_key(str(cell)) == key)
    example = f"{quoted(cells[first])} at {strip.describe(start + int(odd_rows[first]))}"
    if len(counts) == 2 and numbers == 0 and strip.argument == "known_y":
        raise RefusalError(
            VALUE,
            f"known_y holds two words, such as {example}. If that is the outcome, write it as Yes "
            "and No; if it is not, y comes before x.",
        )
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
    """Refuse a y that is mostly blank and never 0, as in an export that omits its zeros."""
    blanks, values = y.blanks & is_case, y.values[is_case & ~np.isnan(y.values)]
    if (count := np.count_nonzero(blanks)) > len(values) > 0 and values.min() > 0:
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
            f"as at {strips[worst].describe(start + int(blanks[worst].argmax()))}; add the "
            'option "blanks=zero" to count blanks as 0, or "blanks=skip" to leave those rows out.',
            remedy="blanks=zero",
        )
