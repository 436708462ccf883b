"""known_y as a frame for each of its series."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sheetfit.cells.ad_spend.channels import SAYS_TOTAL
from sheetfit.cells.errors import VALUE, RefusalError, cell_error
from sheetfit.cells.forecast.series import Failure
from sheetfit.cells.grid.layouts import label_strips
from sheetfit.cells.grid.packing import PackedRange
from sheetfit.cells.grid.strips import Strip
from sheetfit.cells.options.specs import TableReading
from sheetfit.cells.table.frame import Frame
from sheetfit.cells.table.header import header_names
from sheetfit.cells.table.reader import Selection, TableReader
from sheetfit.cells.table.summaries.coincidence import LOOSEST_MATCH
from sheetfit.cells.text.summary_labels import Label, label_of
from sheetfit.core.arrays import Floats
from sheetfit.core.deadline import check_deadline
from sheetfit.core.errors import FitError

MAX_SERIES = 1000


class Columns(NamedTuple):
    frames: list[Frame | Failure]
    # These columns only add up others, and are left out.
    total_names: list[str]


def read_columns(
    cells: PackedRange, strips: Sequence[Strip], dates: Strip, options: TableReading
) -> Columns:
    """One of several columns may fail alone. If all do, the first one's refusal stands."""
    # A range may be wider than its table, to leave room for new products.
    strips = [strip for strip in strips if next(strip.filled(), None) is not None] or strips[:1]
    if len(strips) > MAX_SERIES:
        raise RefusalError(
            VALUE, f"known_y has {len(strips):,} series; select at most {MAX_SERIES:,}."
        )
    if len(strips) > 1 and any(_is_same(strip, dates) for strip in strips):
        raise RefusalError(VALUE, "known_y includes the dates; select only the values.")
    reader = TableReader(Selection(strips, time=dates, labels=label_strips(cells)), options)
    if len(strips) == 1:
        return Columns([reader.frame(strips[0])], [])
    start = reader.rows.start
    names = header_names(strips, start - 1 if start else None)
    frames: list[Frame | Failure] = []
    refusals: list[FitError] = []
    for number, (strip, header) in enumerate(zip(strips, names, strict=True), start=1):
        check_deadline()
        name = header or f"Series {number}"
        try:
            frame = reader.frame(strip)
            frames.append(frame._replace(outcome=frame.outcome._replace(name=name)))
        except FitError as error:
            refusals.append(error)
            frames.append(Failure(name, cell_error(error)))
    if len(refusals) == len(frames):
        raise refusals[0]
    totals = [] if options.totals == "keep" else _total_columns(frames)
    kept = [frame for column, frame in enumerate(frames) if column not in totals]
    return Columns(kept, [names[column] or f"Series {column + 1}" for column in totals])


def _is_same(strip: Strip, other: Strip) -> bool:
    return np.array_equal(strip.plain, other.plain, equal_nan=True) and strip.odd == other.odd


def _total_columns(frames: Sequence[Frame | Failure]) -> list[int]:
    """Find the columns that are headed Total, or are the sum of those beside them."""
    read = {column: frame for column, frame in enumerate(frames) if isinstance(frame, Frame)}
    values = {column: np.where(frame.used, frame.y, 0.0) for column, frame in read.items()}
    totals = []
    # Subtotals go first, as a grand total matches only once they are gone.
    for column in sorted(read, key=lambda column: abs(values[column]).sum()):
        name, own = read[column].y_name, values[column]
        is_named = SAYS_TOTAL.search(name) is not None
        # Only an end column is doubted without that word, as a chance match is then all but nil.
        if not (is_named or column in (0, len(frames) - 1)):
            continue
        before = [values[other] for other in reversed(values) if other < column]
        after = [values[other] for other in values if other > column]
        is_sum = any(_sums_a_run(own, run, is_named) for run in (before, after))
        if len(values) > 1 and (is_sum or label_of(name) is Label.TOTAL):
            totals.append(column)
            del values[column]
    return sorted(totals)


def _sums_a_run(total: Floats, run: Sequence[Floats], is_named: bool) -> bool:
    """Tell whether the first few columns of `run` add up to the total or, if it is unnamed, all."""
    if len(run) < 2 - is_named or not np.ptp(total):
        return False
    sums = np.cumsum(run, axis=0)[0 if is_named else -1 :]
    return bool((abs(sums - total).max(axis=1) <= LOOSEST_MATCH * abs(total).max()).any())
