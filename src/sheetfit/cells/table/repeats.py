"""Rows that a long table holds twice, as where two downloads overlap or one was pasted twice.

Two campaigns with equal budgets also give equal rows, but their amounts are round or steady.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.cells.options import Options
from sheetfit.cells.table.header import header_names
from sheetfit.cells.table.long_tables import LongTable
from sheetfit.cells.table.summaries.exports import entries_of
from sheetfit.core.arrays import Floats, Indexes, Mask
from sheetfit.core.calendar import date_text

Hashes = NDArray[np.uint64]

_NAMES_A_ROW = re.compile(
    r"campaign( name)?|ad ?(set|group)( name)?|order( id| name)?", re.IGNORECASE
)
# This many amounts that vary from day to day don't match by chance, or by plan.
_ENOUGH_AMOUNTS = 3
_ROUND_BUDGET = 5
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class _Rows(NamedTuple):
    """Those of all the tables that have an amount."""

    # Among all the tables' rows, end to end.
    places: Indexes
    days: Floats
    channels: Indexes
    amounts: Floats
    # Alike for rows with the same channel, time and words; and also the same amount.
    names: Hashes
    contents: Hashes


class _Stretch(NamedTuple):
    """Dates in a row on which one channel's rows all have copies."""

    rows: Indexes
    # With those of the date on either side.
    wider: Indexes
    # How far the rows usually lie from their copies; 0 if they lie among them.
    offset: int


def without_repeats(
    tables: Sequence[LongTable], channels: Sequence[Indexes], options: Options
) -> list[LongTable]:
    """`channels` numbers each table's groups, alike in all. Repeats are refused until told."""
    rows = None if options.repeats == "keep" else _rows_if_any_alike(tables, channels)
    if rows is None:
        return list(tables)
    has_names = all(map(_names_its_rows, tables))
    stretches = list(_stretches(rows))
    is_whole = sum(len(s.rows) for s in stretches) == len(rows.days) and np.ptp(rows.channels) > 0
    repeated = [
        s for s in stretches if _is_repeated(rows, s) or (s.offset and (has_names or is_whole))
    ]
    # What was pasted along with a repeated stretch is repeated too.
    offsets = {stretch.offset for stretch in repeated} - {0}
    repeated += [s for s in stretches if s.offset in offsets and not any(s is r for r in repeated)]
    ends = np.cumsum([len(table.rows) for table in tables])
    if repeated and options.repeats is None:
        raise _refusal(rows, repeated[0], tables, ends)
    kept = np.ones(ends[-1], dtype=bool)
    for stretch in repeated:
        kept[rows.places[_earlier_copies(rows, stretch, has_names)]] = False
    return list(map(LongTable.only, tables, np.split(kept, ends[:-1])))


def _rows_if_any_alike(tables: Sequence[LongTable], channels: Sequence[Indexes]) -> _Rows | None:
    amounts = np.concatenate([table.amounts for table in tables])
    places = np.flatnonzero(amounts)
    codes = np.concatenate([own[t.groups] for t, own in zip(tables, channels, strict=True)])[places]
    moments = np.concatenate([table.dates.moments[table.rows] for table in tables])[places]
    words = np.concatenate(list(map(_words, tables)))[places]
    names = _mixed(_mixed(words, codes.astype(np.uint64)), moments.view(np.uint64))
    contents = _mixed(names, amounts[places].view(np.uint64))
    if np.diff(np.sort(contents)).all():
        return None
    return _Rows(places, np.floor(moments), codes, amounts[places], names, contents)


def _words(table: LongTable) -> Hashes:
    """A hash of each row's other words, whatever the order of their columns."""
    words, start = np.zeros(len(table.frame.y), np.uint64), table.dates.start
    for strip in table.frame.labels:
        cells = strip.cells(start, start + len(words))
        words += np.fromiter(map(hash, cells), np.int64, len(words)).view(np.uint64)
    return words[table.rows]


def _mixed(hashes: Hashes, more: Hashes) -> Hashes:
    mixed: Hashes = (hashes * _MIXER + more) * _MIXER
    return mixed ^ (mixed >> np.uint64(29))


def _names_its_rows(table: LongTable) -> bool:
    names = header_names(table.frame.labels, table.frame.rows.header)
    return any(map(_NAMES_A_ROW.fullmatch, names))


def _stretches(rows: _Rows) -> Iterator[_Stretch]:
    _, firsts, kinds, counts = np.unique(rows.contents, True, True, True)
    entries = entries_of(rows.days, rows.channels)
    sizes = np.bincount(entries)
    is_doubled: Mask = np.bincount(entries, counts[kinds] > 1) == sizes
    owners = np.zeros(len(sizes), np.intp)
    owners[entries] = rows.channels
    order, edges = entries.argsort(kind="stable"), np.append(0, sizes.cumsum())
    is_joined = np.append(False, is_doubled[1:] & is_doubled[:-1] & (owners[1:] == owners[:-1]))
    starts = np.flatnonzero(is_doubled & ~is_joined)
    stops = np.flatnonzero(is_doubled & ~np.append(is_joined[1:], False)) + 1
    dates_passed = np.append(0, np.diff(rows.days) != 0).cumsum()
    for start, stop in zip(starts.tolist(), stops.tolist(), strict=True):
        own = order[edges[start] : edges[stop]]
        wider = order[edges[max(start - 1, 0)] : edges[min(stop + 1, len(sizes))]]
        originals = firsts[kinds[own]]
        is_apart = dates_passed[own] > dates_passed[originals]
        offsets = (rows.places[own] - rows.places[originals])[is_apart]
        offset = int(np.median(offsets)) if len(offsets) else 0
        yield _Stretch(own, wider[rows.channels[wider] == owners[start]], offset)


def _is_repeated(rows: _Rows, stretch: _Stretch) -> bool:
    """Whether its amounts are those of real spend, and not of a budget."""
    amounts, days = rows.amounts[stretch.rows], rows.days[stretch.rows]
    distinct, dates = np.unique(np.unique(amounts + 1j * days).real, return_counts=True)
    fleeting = np.count_nonzero((dates == 1) & (distinct % _ROUND_BUDGET != 0))
    if fleeting >= _ENOUGH_AMOUNTS or (
        stretch.offset and np.count_nonzero(distinct % 1) >= _ENOUGH_AMOUNTS
    ):
        return True
    # Two downloads may share just a day, which then has twice the rows of the days around it.
    beside = np.setdiff1d(stretch.wider, stretch.rows)
    dates_beside, dates_within = (
        len(np.unique(rows.days[each])) for each in (beside, stretch.rows)
    )
    is_twice = dates_beside == 2 and len(stretch.rows) == len(beside) * dates_within
    return bool(fleeting and is_twice and not np.isin(rows.amounts[beside], distinct).any())


def _earlier_copies(rows: _Rows, stretch: _Stretch, has_names: bool) -> Indexes:
    """The later download is kept, as the earlier one's last day may be unfinished."""
    own, keys = np.sort(stretch.rows), rows.contents
    copies = np.unique(keys[own], return_counts=True)[1].min()
    if has_names and len(np.unique(rows.names[own])) == len(np.unique(keys[own])):
        own, keys, copies = np.sort(stretch.wider), rows.names, len(stretch.wider)
    order = own[keys[own].argsort(kind="stable")]
    counts = np.unique(keys[order], return_counts=True)[1]
    from_last = counts.cumsum().repeat(counts) - np.arange(len(order))
    return order.compress(from_last > np.maximum(counts // copies, 1).repeat(counts))


def _refusal(
    rows: _Rows, stretch: _Stretch, tables: Sequence[LongTable], ends: Indexes
) -> RefusalError:
    def describe(row: int) -> str:
        number = int(ends.searchsorted(rows.places[row], side="right"))
        return tables[number].describe(int(rows.places[row] - ends[number]))

    original, *_, copy = np.flatnonzero(rows.contents == rows.contents[stretch.rows[0]]).tolist()
    first, last = (date_text(day) for day in rows.days[stretch.rows[[0, -1]]].tolist())
    dates = f"of {first}" if first == last else f"from {first} to {last}"
    return RefusalError(
        VALUE,
        f"The rows {dates} seem to be there twice, as {describe(copy)} repeats "
        f'{describe(original)}; add the option "repeats=skip" to count them once, or '
        '"repeats=keep" if they are real.',
        remedy="repeats=skip",
    )
