"""The arguments of the functions that make many fits: by group, by window or for several y."""

from dataclasses import dataclass, replace

import numpy as np

from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.cells.grid.layouts import (
    outcome_strips,
    strips_beside,
)
from sheetfit.cells.grid.packing import Cells, packed
from sheetfit.cells.grid.ranges import is_number
from sheetfit.cells.grid.strips import Strip
from sheetfit.cells.options.regression import RegressionSpec
from sheetfit.cells.regression.history import looking_back
from sheetfit.cells.table.dates import dated_extent, read_dates
from sheetfit.cells.table.frame import Frame
from sheetfit.cells.table.header import header_names
from sheetfit.cells.table.numbers import read_count
from sheetfit.cells.table.reader import Selection, TableReader
from sheetfit.cells.text.summary_labels import is_total_label
from sheetfit.core.arrays import Indexes, Mask
from sheetfit.core.terms.sample import Sample
from sheetfit.core.time.calendar import missing_rows


@dataclass(frozen=True, eq=False)
class Groups:
    # The labels are sorted. Numbers stay numbers, so that a lookup finds them.
    labels: list[str | float]
    # Each row has its place among the labels, or −1.
    codes: Indexes
    # These are the places of the groups whose every row was left out as a total.
    only_totals: Indexes


def read_groups(data: Frame) -> Groups:
    column, start = data.group, data.rows.start
    assert column is not None
    assert column.categories is not None
    strip = column.strip
    has_group = ~np.isnan(column.values)
    if 2 * np.count_nonzero(is_lost := data.used & ~has_group) > np.count_nonzero(data.used):
        raise RefusalError(
            VALUE,
            f"groups is blank in most rows, as at {strip.describe(start + int(is_lost.argmax()))}; "
            "fill each group's name down its rows.",
        )
    codes, size = np.where(has_group, column.values, -1).astype(np.intp), len(column.categories)

    def by_group(rows: Mask | list[int] | slice) -> Indexes:
        return np.bincount(codes[rows] + 1, minlength=size + 1)[1:]

    counts, fitted = by_group(slice(None)), by_group(data.used)
    is_all_totals = by_group(list(data.totals)) == counts
    example_row = np.zeros(size + 1, dtype=np.intp)
    example_row[codes] = np.arange(len(codes))
    header = None if data.rows.header is None else strip.cell(data.rows.header)
    places, labels = np.full(size + 1, -1), list[str | float]()
    for code in np.flatnonzero(counts).tolist():
        # "East Total" is no group, nor is a header that is repeated further down.
        cell = strip.given(start + int(example_row[code]))
        is_total = fitted[code] < 2 and is_total_label(cell)
        if not (is_total or (cell == header and not fitted[code])):
            places[code] = len(labels)
            labels.append(float(cell) if is_number(cell) else column.categories[code])
    return Groups(labels, places[codes], places[:-1][is_all_totals & (places[:-1] >= 0)])


def read_window(window: Cells) -> int | None:
    if window is None:
        return None
    return read_count(window, "window", "rows, such as 60; or leave it out, for all rows so far")


def rows_in_time(data: Frame, window: int | None) -> Indexes:
    """The rows that a window counts, earliest first, with −1 for a period that has no row.

    An empty row may lie below the data's last.
    """
    counts = np.ones(len(data.y), dtype=bool)
    counts[list(data.totals)] = False
    if (when := data.time) is None:
        return np.flatnonzero(counts)
    if (stop := dated_extent(when.strip)) > when.start + len(data.y):
        when = read_dates(when.strip, when.start, stop, data.passed_over)

    moments = when.moments
    is_dated = ~np.isnan(moments)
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
    if window is None or len(rows) < 3:
        return rows
    # A longer gap parts the windows no further, and a mistyped year would take all memory.
    missing = missing_rows(moments[rows], when.are_numbered).clip(max=min(window, len(rows)))
    return np.insert(rows, np.arange(1, len(rows)).repeat(missing), -1)


@dataclass(frozen=True, eq=False)
class Outcomes:
    """Several y beside one known_x, each with its own gaps."""

    strips: list[Strip]
    names: list[str]
    # Each y that can't be read has its refusal here, under its position.
    refusals: dict[int, RefusalError]
    # This is the frame of the first y that can be read.
    first: Frame
    # These are the rows that any y uses, and each y's positions among those.
    rows: Indexes
    own_rows: list[Indexes]
    # x has those rows, and y has every outcome's values, end to end.
    sample: Sample


def read_outcomes(known_ys: Cells, known_x: Cells, spec: RegressionSpec) -> Outcomes:
    x_cells = packed(known_x, "known_x")
    strips = outcome_strips(known_ys, x_cells, "known_ys")
    xs = strips_beside(strips[0], x_cells, "known_x")
    reader = TableReader(Selection(strips, xs, takes_answers=True), spec.reading)
    first, refusals, values = None, {}, []
    own_rows = [np.empty(0, np.intp)] * len(strips)
    is_used = np.zeros(len(reader.rows), dtype=bool)
    for place, strip in enumerate(strips):
        try:
            data = looking_back(reader.frame(strip), spec.settings)
        except RefusalError as refusal:
            # Its traceback would keep the column's arrays alive.
            refusals[place] = refusal.with_traceback(None)
            continue
        first, own_rows[place] = first or data, np.flatnonzero(data.used)
        values.append(data.y[data.used])
        is_used |= data.used
    if first is None or (refusals and not is_used.any()):
        raise refusals[min(refusals)]

    names = [n or f"Y{place}" for place, n in enumerate(header_names(strips, first.rows.header), 1)]
    rows, places = np.flatnonzero(is_used), is_used.cumsum() - 1
    # With several, the option log can name them only as y.
    y_name = first.y_name if len(strips) == 1 else "y"
    sample = replace(first.sample(rows), y=np.concatenate(values), y_name=y_name)
    return Outcomes(strips, names, refusals, first, rows, [places[r] for r in own_rows], sample)
