"""The window of a rolling fit, and the order of time that it moves in."""

import numpy as np

from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.cells.grid.packing import Cells
from sheetfit.cells.table.dates import dated_extent, read_dates
from sheetfit.cells.table.frame import Dataset
from sheetfit.cells.table.numbers import read_count
from sheetfit.core.arrays import Indexes


def read_window(window: Cells) -> int | None:
    if window is None:
        return None
    return read_count(window, "window", "rows, such as 60; or leave it out, for all rows so far")


def rows_in_time(data: Dataset, dates: Cells) -> Indexes:
    """The rows that a window counts, earliest first. An empty one may lie below the data's last."""
    counts = np.ones(len(data.y), dtype=bool)
    counts[list(data.totals)] = False
    if dates is None:
        return np.flatnonzero(counts)

    strip, start = data.strip_beside(dates, "dates"), data.rows.start
    when = read_dates(strip, start, max(start + len(data.y), dated_extent(strip)))
    moments = when.moments
    is_dated = ~np.isnan(moments)
    when.require_total_labels(data.used & ~is_dated[: len(data.y)])
    is_dated[: len(counts)] &= counts
    # Dates that are waiting for their data come after every window.
    is_dated &= moments <= np.nanmax(moments[: len(counts)][~data.empty], initial=-np.inf)
    rows = np.flatnonzero(is_dated)
    rows = rows[moments[rows].argsort(kind="stable")]
    if (is_repeat := np.diff(moments[rows]) == 0).any():
        raise RefusalError(
            VALUE,
            f"The date at {when.describe(int(rows[is_repeat.argmax() + 1]))} is repeated, so the "
            "order of time is unclear; give one row for each date, of one series.",
        )
    return rows
