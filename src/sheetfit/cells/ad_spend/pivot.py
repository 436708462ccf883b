"""Exports summed into a column for each channel, and a row for each of the outcome's periods."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from sheetfit.cells.ad_spend.exports import Export, require_one_currency
from sheetfit.cells.ad_spend.week_ends import are_ends, export_has_ends
from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.cells.grid.layouts import outcome_strip
from sheetfit.cells.grid.packing import Cells
from sheetfit.cells.grid.strips import Strip
from sheetfit.cells.options.specs import TableReading
from sheetfit.cells.table.breaks import note_rows
from sheetfit.cells.table.dates import Dates, is_date_text, read_dates
from sheetfit.cells.table.header import data_start, locate_names
from sheetfit.cells.table.repeats import without_repeats
from sheetfit.cells.table.rows import Rows, extent
from sheetfit.cells.table.summaries.exports import entries_of
from sheetfit.core.arrays import Floats, Indexes, Mask
from sheetfit.core.terms.categories import categories_of, category_codes
from sheetfit.core.time.spans import export_holes, export_spans, period_spans

# A channel is absent once it lacks rows for longer than this, and than any of its pauses.
_LONG_WEEKEND = 3


class Coverage(NamedTuple):
    channel: str
    # These are the first and last day of its rows, and of the span that its export states.
    dated: tuple[float, float]
    stated: tuple[float, float] | None
    # These are the first and last day of each gap between two of its downloads.
    gaps: list[tuple[float, float]]


@dataclass(frozen=True, eq=False)
class Pivot:
    # Its `x` is the spend, with NaN where that is unknown.
    rows: Rows
    # This marks periods before a channel's first row or after its last, which may be missing.
    is_absent: Mask
    coverage: list[Coverage]
    are_ends: bool
    unit: str
    repeats_left_out: int


class _Entries(NamedTuple):
    """Each channel's spend on each of its dates, which covers from `firsts` up to `stops`."""

    export: Export
    # Each entry has the position of one of its rows in the export.
    places: Indexes
    channels: Indexes
    amounts: Floats
    firsts: Floats
    stops: Floats


def pivot(exports: Sequence[Export], periods: Cells, options: TableReading) -> Pivot:
    require_one_currency(exports)
    strip, header, dates = _read_periods(periods)
    dated = np.flatnonzero(~np.isnan(dates.days))
    if len(dated) < 2 or dates.are_numbered or any(e.table.dates.are_numbered for e in exports):
        reason = "periods and the export need real dates, two or more; check both."
        raise RefusalError(VALUE, reason)
    if any(dates.are_fiscal != export.table.dates.are_fiscal for export in exports):
        raise RefusalError(
            VALUE,
            "Fiscal labels don't say which days they cover; give periods and exports real dates.",
        )
    dated = dated[dates.days[dated].argsort()]
    calendar = dates.calendar(dated)

    names = categories_of(name for export in exports for name in export.channels)
    given = sum(len(export.table.rows) for export in exports)
    exports = _without_repeats(exports, names, options)
    repeats = given - sum(len(export.table.rows) for export in exports)

    has_ends = are_ends(dates, dated, calendar, exports, options.period)
    firsts, stops = period_spans(dates.days[dated], calendar, has_ends)
    parts = [_entries(e, names, export_has_ends(e, firsts, has_ends)) for e in exports]
    sums = np.sum([_sums(part, firsts, stops, len(names)) for part in parts], axis=0)
    sums[~_is_covered(parts, firsts, stops, options)] = np.nan

    coverage = [_coverage(parts, channel, name) for channel, name in enumerate(names)]
    is_absent = np.zeros((len(dates.days), len(names)), dtype=bool)
    if options.exports != "complete":
        for channel, (_, _, stated, gaps) in enumerate(coverage):
            for first, last in gaps:
                sums[(stops > first) & (firsts <= last), channel] = np.nan
            if stated:
                sums[(firsts < stated[0]) | (stops > stated[1] + 1), channel] = np.nan
            else:
                is_absent[dated, channel] = _is_absent(*_spans(parts, channel), firsts, stops)

    table = np.full(is_absent.shape, np.nan)
    table[dated] = sums
    is_absent &= ~np.isnan(table)
    rows = Rows(table, header, [strip], strip)
    return Pivot(rows, is_absent, coverage, has_ends, calendar.unit, repeats)


def _read_periods(periods: Cells) -> tuple[Strip, int | None, Dates]:
    strip = outcome_strip(periods, "periods")
    header = locate_names([strip])
    if header is not None and is_date_text(strip.cell(header)):
        header = None
    start = data_start(header)
    stop = max(start, extent([strip]))
    return strip, header, read_dates(strip, start, stop, note_rows([strip], range(start, stop)))


def _channel_codes(export: Export, names: Sequence[str]) -> Indexes:
    """The place in `names` of each of an export's channels, then -1 for rows of no channel."""
    return np.append(category_codes(export.channels, names), -1).astype(np.intp)


def _without_repeats(
    exports: Sequence[Export], names: Sequence[str], options: TableReading
) -> list[Export]:
    codes = [_channel_codes(export, names) for export in exports]
    tables = without_repeats([export.table for export in exports], codes, options)
    pairs = zip(exports, tables, strict=True)
    return [replace(export, table=table) for export, table in pairs if len(table.rows)]


def _spans(parts: Sequence[_Entries], channel: int) -> tuple[Floats, Floats]:
    """The first day and the stop of each of a channel's entries."""
    return (
        np.concatenate([part.firsts[part.channels == channel] for part in parts]),
        np.concatenate([part.stops[part.channels == channel] for part in parts]),
    )


def _coverage(parts: Sequence[_Entries], channel: int, name: str) -> Coverage:
    own = [part for part in parts if (part.channels == channel).any()]
    begun, ended = _spans(own, channel)
    spans = [part.export.stated for part in own if part.export.stated]
    stated = (min(spans)[0], max(last for _, last in spans)) if len(spans) == len(own) else None
    gaps = list(_gaps_between(own, channel)) if len(own) > 1 else []
    return Coverage(name, (begun.min(), ended.max() - 1), stated, gaps)


def _gaps_between(parts: Sequence[_Entries], channel: int) -> Iterator[tuple[float, float]]:
    """Where downloads state no span, a gap must outlast every pause within them."""
    reaches, pause = [], 0.0
    for part in parts:
        begun, ended = _spans([part], channel)
        reaches.append(part.export.stated or (begun.min(), ended.max() - 1))
        if not part.export.stated:
            pause = max(pause, _longest_pause(begun, ended))
    reached = min(reaches)[1]
    for first, last in sorted(reaches):
        if first - reached - 1 > pause:
            yield reached + 1, first - 1
        reached = max(reached, last)


def _longest_pause(begun: Floats, ended: Floats) -> float:
    order = begun.argsort()
    return float((begun[order][1:] - ended[order][:-1]).max(initial=_LONG_WEEKEND))


def _entries(export: Export, names: Sequence[str], has_ends: bool) -> _Entries:
    table = export.table
    entries = entries_of(table.days, table.groups + 1)
    places = np.empty(entries.max() + 1, np.intp)
    places[entries[::-1]] = np.arange(len(entries))[::-1]
    amounts = np.bincount(entries, table.amounts).astype(float)
    channels = _channel_codes(export, names)[table.groups[places]]
    firsts, stops = export_spans(table.days[places], channels, has_ends)
    return _Entries(export, places, channels, amounts, firsts, stops)


def _sums(part: _Entries, firsts: Floats, stops: Floats, width: int) -> Floats:
    period_of = (firsts.searchsorted(part.firsts, side="right") - 1).clip(min=0)
    is_inside = (part.firsts >= firsts[period_of]) & (part.firsts < stops[period_of])
    if (straddles := is_inside & (part.stops > stops[period_of])).any():
        raise RefusalError(
            VALUE,
            f"The export's row at {part.export.table.describe(int(part.places[straddles].min()))} "
            "spans more than one period; export by day, or use periods that begin as its rows do.",
        )
    is_counted = is_inside & (part.channels >= 0)
    cells = period_of[is_counted] * width + part.channels[is_counted]
    sums = np.bincount(cells, part.amounts[is_counted], len(firsts) * width)
    return sums.astype(float).reshape(-1, width)


def _is_covered(
    parts: Sequence[_Entries], firsts: Floats, stops: Floats, options: TableReading
) -> Mask:
    """Whether the exports between them reach over the whole of each period."""
    stated = np.array([part.export.stated for part in parts if part.export.stated]).reshape(-1, 2)
    begun = np.concatenate([stated[:, 0], *(part.firsts for part in parts)])
    ended = np.concatenate([stated[:, 1] + 1, *(part.stops for part in parts)])
    is_covered: Mask = (firsts >= begun.min()) & (stops <= ended.max())
    if options.blanks != "zero" and options.exports != "complete":
        for first, stop in export_holes(begun, ended):
            is_covered &= (stops <= first) | (firsts >= stop)
    return is_covered


def _is_absent(begun: Floats, ended: Floats, firsts: Floats, stops: Floats) -> Mask:
    """Mark periods beyond one channel's rows, which run from `begun` to `ended`."""
    pause = _longest_pause(begun, ended)
    is_before: Mask = (begun.min() - firsts[0] > pause) & (stops <= begun.min())
    is_after: Mask = (stops[-1] - ended.max() > pause) & (firsts >= ended.max())
    return is_before | is_after
