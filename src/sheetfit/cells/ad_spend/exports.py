"""An ad platform's export, with a row for each day and campaign, summed into periods."""

from dataclasses import dataclass

import numpy as np

from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.cells.grid.alignment import require_lined_up
from sheetfit.cells.grid.layouts import outcome_strip
from sheetfit.cells.grid.packing import Cells
from sheetfit.cells.grid.strips import Strip
from sheetfit.cells.options import Options
from sheetfit.cells.table.categories import read_categories
from sheetfit.cells.table.dates import Dates, is_date_text, read_dates, undated_totals
from sheetfit.cells.table.header import data_start, find_header
from sheetfit.cells.table.numbers import read_numbers
from sheetfit.cells.table.rows import Rows, extent
from sheetfit.cells.text.kinds import is_label, is_total_label
from sheetfit.core.arrays import Floats, Indexes
from sheetfit.core.date_spans import export_holes, export_spans, period_spans
from sheetfit.core.design import MAX_TERMS

_STRAY_DAYS = 180


@dataclass(frozen=True, eq=False)
class Export:
    """Arrays have an entry for each day of each channel. A code of −1 is no channel."""

    dates: Dates
    # The first of the rows that each entry sums.
    rows: Indexes
    channels: list[str]
    codes: Indexes
    amounts: Floats


def read_export(dates: Strip, channels: Strip, amounts: Strip, options: Options) -> Export:
    start = data_start(find_header(amounts, [dates], options.header))
    require_lined_up(amounts, [channels], max(start - 1, 0))
    stop = max(start, extent([dates, channels, amounts]))
    days, values = read_dates(dates, start, stop), read_numbers(amounts, start, stop)
    is_dated, sums = ~np.isnan(days.days), np.nan_to_num(values.values)
    if (is_gap := np.isnan(values.values) & ~values.blanks & is_dated).any():
        raise RefusalError(
            VALUE,
            f"The amount at {amounts.describe(start + int(is_gap.argmax()))} is unknown, so its "
            "period's sum would be too low; fill it in, or clear it to count it as 0.",
        )
    words = read_categories(channels, start, stop)
    names, codes = words.categories or (), np.nan_to_num(words.values).astype(np.intp)
    is_total = np.array(list(map(is_total_label, names)))[codes]
    undated_totals(days, (sums != 0) & ~is_total, sums)

    counts = is_dated & ~is_total & ((codes > 0) | (sums != 0))
    seen = np.bincount(codes[counts]).nonzero()[0]
    if not 0 < len(seen) <= MAX_TERMS:
        raise RefusalError(
            VALUE,
            f"An export may have 1 to {MAX_TERMS} channels, but this has {len(seen):,}; "
            "check its date, channel and amount columns.",
        )
    codes = np.where(counts, seen.searchsorted(np.arange(len(names)))[codes], -1)
    rows = np.flatnonzero(is_dated)
    places = _ranks(days.days[rows].astype(np.intp)) * (len(seen) + 1) + codes[rows] + 1
    entries = _ranks(places)
    firsts = np.empty(entries.max() + 1, np.intp)
    firsts[entries[::-1]] = rows[::-1]
    order = firsts.argsort()
    firsts, amount = firsts[order], np.bincount(entries, sums[rows]).astype(float)[order]
    _require_no_stray(days, firsts)
    return Export(days, firsts, [names[code] for code in seen.tolist()], codes[firsts], amount)


def _ranks(values: Indexes) -> Indexes:
    """Each one's place among the distinct values; by counting, unless they lie far apart."""
    values = values - values.min()
    if values.max() > 4 * len(values):
        return np.unique(values, return_inverse=True)[1]
    ranks: Indexes = (np.bincount(values) > 0).cumsum()[values] - 1
    return ranks


def _require_no_stray(dates: Dates, rows: Indexes) -> None:
    """One mistyped year would make every period up to it seem covered."""
    distinct = np.unique(dates.days[rows])
    gaps = np.diff(distinct)
    for end in (0, -1) if len(gaps) >= 7 else ():
        if gaps[end] > max(_STRAY_DAYS, 3 * np.sort(gaps)[-2]):
            place = dates.describe(int((dates.days == distinct[end]).argmax()))
            raise RefusalError(VALUE, f"The date at {place} is far from the others; correct it.")


def pivot(export: Export, periods: Cells, options: Options) -> Rows:
    """A row for each of `periods`, of NaN unless the export covers the whole period."""
    strip = outcome_strip(periods, "periods")
    top = next(strip.filled(), 0)
    header = top if is_label(strip.cell(top)) and not is_date_text(strip.cell(top)) else None
    start = data_start(header)
    dates = read_dates(strip, start, max(start, extent([strip])))
    dated = np.flatnonzero(~np.isnan(dates.days))
    if len(dated) < 2 or dates.are_numbered or export.dates.are_numbered:
        raise RefusalError(
            VALUE, "periods and the export need real dates, two or more; check both."
        )
    dated = dated[dates.days[dated].argsort()]
    are_ends = options.period == "end" and not dates.name_periods
    firsts, stops = period_spans(dates.days[dated], dates.calendar(dated), are_ends)
    row_firsts, row_stops = export_spans(export.dates.days[export.rows], export.codes, are_ends)

    owners = (firsts.searchsorted(row_firsts, side="right") - 1).clip(min=0)
    is_inside = (row_firsts >= firsts[owners]) & (row_firsts < stops[owners])
    if (straddles := is_inside & (row_stops > stops[owners])).any():
        raise RefusalError(
            VALUE,
            f"The export's row at {export.dates.describe(int(export.rows[straddles.argmax()]))} "
            "spans more than one period; export by day, or use periods that begin as its rows do.",
        )
    counts, width = is_inside & (export.codes >= 0), len(export.channels)
    cells = owners[counts] * width + export.codes[counts]
    sums = np.bincount(cells, export.amounts[counts], len(dated) * width).reshape(-1, width)
    is_covered = (firsts >= row_firsts.min()) & (stops <= row_stops.max())
    for first, stop in () if options.blanks == "zero" else export_holes(row_firsts, row_stops):
        is_covered &= (stops <= first) | (firsts >= stop)
    table = np.full((len(dates.days), width), np.nan)
    table[dated[is_covered]] = sums[is_covered]
    return Rows(table, header, [strip], strip)
