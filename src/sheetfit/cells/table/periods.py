"""Rows such as orders or regions, summed into one row for each day, week or month."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np

from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.cells.grid.layouts import label_strips, outcome_strip, strip_beside, strips_beside
from sheetfit.cells.grid.packed_grid import PackedGrid
from sheetfit.cells.grid.packing import PackedArea, PackedRange
from sheetfit.cells.grid.ranges import UNKNOWN_SPELLING, Cell
from sheetfit.cells.grid.strips import Strip
from sheetfit.cells.options.specs import TableReading
from sheetfit.cells.table.header import header_names
from sheetfit.cells.table.long_tables import LongTable, read_long_table
from sheetfit.cells.table.reader import Selection
from sheetfit.cells.table.repeats import without_repeats
from sheetfit.cells.table.x_columns import read_predictor
from sheetfit.core.arrays import Floats, Indexes, Mask
from sheetfit.core.time.calendar import MONTH, as_dates, as_days, date_text, weekdays
from sheetfit.core.time.spans import export_holes, export_spans, is_weekly

# A period is whole if its days without a row are at least this likely to have had no sale.
_PLAUSIBLE = 0.05
_NEARLY_ALL = 0.9


@dataclass(frozen=True, eq=False)
class Summed:
    """A range for each role, with headers, as if the user had made the sums."""

    outcome: PackedRange
    xs: PackedRange
    dates: PackedRange
    controls: PackedRange
    table: LongTable
    unit: str
    # These are the dates of periods that the rows cover only in part.
    partial: Floats


class _Periods(NamedTuple):
    header: str
    days: Floats
    # Each row has the position of its period here.
    period_of: Indexes
    is_whole: Mask


def sum_by_period(
    outcome: PackedRange,
    spend: PackedRange,
    dated: PackedRange,
    given_controls: PackedRange,
    unit: str,
    options: TableReading,
) -> Summed:
    """The outcome and the spend are summed, and the controls averaged. Those two may be empty."""
    y_strip = outcome_strip(outcome, "outcome")
    channels = strips_beside(y_strip, spend, "spend") if spend.areas else []
    controls = strips_beside(y_strip, given_controls, "controls") if given_controls.areas else []
    time = strip_beside(y_strip, dated, "dates")
    selection = Selection([y_strip], channels, time=time, labels=label_strips(outcome))
    table = read_long_table(selection, options)
    frame = table.frame
    (table,) = without_repeats([table], [np.zeros(1, np.intp)], options)
    has_outcome = ~frame.outcome.blanks[table.rows]
    if table.dates.are_numbered or len(np.unique(table.days[has_outcome])) < 2:
        raise RefusalError(
            VALUE, f"Rows are summed by {unit} only if they have real dates, two or more."
        )
    # Dates that are waiting for their data cover nothing.
    table = table.only(table.days <= table.days[has_outcome].max())
    periods = _periods(table, unit)
    size = len(periods.days)
    kept = periods.is_whole & (np.bincount(periods.period_of, _lacks_a_row(table.days), size) == 0)
    row_counts = np.bincount(periods.period_of, minlength=size)
    dates = [date_text(day) for day in periods.days[kept].tolist()]
    row_names = ("the header", *(f"the {unit} of {date}" for date in dates))

    def area(name: str, cells: Sequence[Cell], number_format: str) -> PackedArea:
        grid = PackedGrid.of_column([name, *compress(cells, kept)])
        return PackedArea(grid, len(row_names), 1, None, (number_format,), row_names=row_names)

    def summed(name: str, strip: Strip, values: Floats, blanks: Mask) -> PackedArea:
        """A period whose rows are all blank is blank. One with no rows had no sales."""
        filled = np.bincount(periods.period_of, ~blanks[table.rows], size)
        totals = np.bincount(periods.period_of, np.nan_to_num(values[table.rows]), size)
        cells = zip(totals.tolist(), (filled == 0) & (row_counts > 0), strict=True)
        return area(name, [None if blank else total for total, blank in cells], strip.number_format)

    x_names = [predictor.name for predictor in frame.predictors]
    roles = (
        [summed(frame.y_name, frame.y_strip, frame.y, frame.outcome.blanks)],
        list(map(summed, x_names, frame.rows.strips, frame.rows.x.T, frame.x_blanks, strict=True)),
        [area(periods.header, periods.days.tolist(), "yyyy-mm-dd")],
        [
            area(name, _averages(strip, name, table, periods, options), strip.number_format)
            for strip, name in zip(controls, header_names(controls, frame.rows.header), strict=True)
        ],
    )
    y, xs, days, means = (PackedRange(tuple(areas), False, UNKNOWN_SPELLING) for areas in roles)
    return Summed(y, xs, days, means, table, unit, periods.days[~kept & (row_counts > 0)])


def _lacks_a_row(days: Floats) -> Mask:
    """Where nearly every date has a row for each region, mark the rows of dates with fewer."""
    _, date_of, counts = np.unique(days, return_inverse=True, return_counts=True)
    usual = np.median(counts)
    lacks: Mask = (counts < usual)[date_of] & (np.mean(counts == usual) >= _NEARLY_ALL)
    return lacks


def _averages(
    strip: Strip, name: str, table: LongTable, periods: _Periods, options: TableReading
) -> list[Cell]:
    """Give each period's mean, or its mode if the column holds categories."""
    start, size = table.dates.start, len(periods.days)
    rows = range(start, start + len(table.frame.y))
    column = read_predictor(strip, name, rows, options, table.frame.passed_over)
    values = column.values[table.rows]
    if options.blanks == "zero" and column.categories is None:
        values = np.where(column.blanks[table.rows], 0.0, values)
    is_known = ~np.isnan(values)
    period_of, values = periods.period_of[is_known], values[is_known]
    if column.categories is None:
        counts = np.bincount(period_of, minlength=size).tolist()
        totals = np.bincount(period_of, values, size).tolist()
        return [total / n if n else None for total, n in zip(totals, counts, strict=True)]
    modes: dict[int, str] = {}
    pairs = Counter(zip(period_of.tolist(), values.tolist(), strict=True))
    for (period, code), _ in pairs.most_common():
        modes.setdefault(period, column.categories[int(code)])
    return [modes.get(period) for period in range(size)]


def _periods(table: LongTable, unit: str) -> _Periods:
    days = table.days
    if unit == "week" and is_weekly(days) and not (np.ptp(weekdays(days))):
        # The rows are weeks already, which keep their own dates and their header.
        distinct, period_of = np.unique(days, return_inverse=True)
        return _Periods(
            table.dates.name or "Week", distinct, period_of, np.ones(len(distinct), bool)
        )
    begun, ended = export_spans(days, np.zeros_like(table.groups), are_ends=False)
    edges = _edges(begun.min(), ended.max(), unit)
    firsts, stops, period_of = edges[:-1], edges[1:], edges.searchsorted(begun, side="right") - 1
    if (straddles := ended > stops[period_of]).any():
        raise RefusalError(
            VALUE,
            f"The row at {table.describe(int(straddles.argmax()))} spans more than one {unit}; "
            "sum the rows into longer periods, or use rows by day.",
        )
    is_whole = np.ones(len(firsts), bool)
    if (ended - begun).min() > 1:
        is_whole = np.bincount(period_of, minlength=len(firsts)) > 0
    else:
        distinct = np.unique(days)
        is_whole[0] &= _may_have_no_sales(np.arange(firsts[0], distinct[0]), distinct)
        is_whole[-1] &= _may_have_no_sales(np.arange(distinct[-1] + 1, stops[-1]), distinct)
        for first, stop in export_holes(distinct, distinct + 1):
            if not _may_have_no_sales(np.arange(first, stop), distinct):
                is_whole &= (stops <= first) | (firsts >= stop)
    header = "Week starting" if unit == "week" else unit.capitalize()
    return _Periods(header, firsts, period_of, is_whole)


def _edges(first: float, stop: float, unit: str) -> Floats:
    """The first day of each period, and of the one after. Weeks start on Monday."""
    ends = np.array([first, stop - 1])
    if unit == "month":
        low, high = as_dates(ends).astype("datetime64[M]")
        return as_days(np.arange(low, high + 2 * MONTH, MONTH))
    step = 7 if unit == "week" else 1
    low, high = ends - weekdays(ends) % step
    return np.arange(low, high + 2 * step, step)


def _may_have_no_sales(missing: Floats, days: Floats) -> bool:
    """Whether the `missing` days could lack a row by chance, as others in the table's span do."""
    usual = np.unique(weekdays(days))
    open_days = np.count_nonzero(np.isin(weekdays(np.arange(days[0], days[-1] + 1)), usual))
    lacking = np.count_nonzero(np.isin(weekdays(missing), usual))
    return bool((1 - len(days) / open_days) ** lacking >= _PLAUSIBLE)
