"""known_y as a frame for each of its series."""

from collections.abc import Iterator, Sequence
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
from sheetfit.core.arrays import Floats, Indexes
from sheetfit.core.deadline import check_deadline
from sheetfit.core.errors import FitError

MAX_SERIES = 1000
# A column with this many different values doesn't equal the sum of others by chance.
_TELLING_VALUES = 5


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
    columns = np.array(list(read))
    values = np.array([np.where(frame.used, frame.y, 0.0) for frame in read.values()])
    sums, is_kept = values.sum(axis=1), np.ones(len(values), dtype=bool)
    # Subtotals go first, as a grand total matches only once they are gone.
    for place in abs(values).sum(axis=1).argsort(kind="stable").tolist():
        name, own, kept = read[columns[place]].y_name, values[place], np.flatnonzero(is_kept)
        is_named = SAYS_TOTAL.search(name) is not None
        is_telling = is_named or len(np.unique(own)) >= _TELLING_VALUES
        is_sum = any(
            (is_telling or len(run) == len(kept) - 1)
            and (is_named or np.count_nonzero(values[run].any(axis=1)) > 1)
            for side in (kept[kept < place][::-1], kept[kept > place])
            for run in _runs_that_add_up_to(own, side, values, sums)
        )
        is_kept[place] = len(kept) == 1 or not (is_sum or label_of(name) is Label.TOTAL)
    totals: list[int] = columns[~is_kept].tolist()
    return totals


def _runs_that_add_up_to(
    total: Floats, side: Indexes, values: Floats, sums: Floats
) -> Iterator[Indexes]:
    """Yield each run of the first few columns of `side` whose values add up to the total's."""
    slack = LOOSEST_MATCH * abs(total).max()
    # Comparing the columns' own sums first rules out nearly every run at once.
    is_near = abs(sums[side].cumsum() - total.sum()) <= slack * len(total)
    for last in np.flatnonzero(is_near).tolist() if np.ptp(total) else ():
        if abs(values[side[: last + 1]].sum(axis=0) - total).max() <= slack:
            yield side[: last + 1]
