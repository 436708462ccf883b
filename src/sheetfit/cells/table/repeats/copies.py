"""Stretches of dates whose rows all have exact copies.

Two campaigns with equal budgets also give equal rows, but their amounts are round or steady.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sheetfit.cells.options.specs import TableReading
from sheetfit.cells.table.long_tables import LongTable
from sheetfit.cells.table.repeats.keyed_rows import KeyedRows, naming_strips, refusal, without
from sheetfit.cells.table.summaries.exports import entries_of
from sheetfit.core.arrays import Indexes, Mask
from sheetfit.core.deadline import check_deadline

# This many amounts that vary from day to day don't match by chance, or by plan.
_ENOUGH_AMOUNTS = 3
_ROUND_BUDGET = 5


class _Stretch(NamedTuple):
    """A run of dates on which one channel's rows all have copies."""

    rows: Indexes
    # These also include the rows of the date on either side.
    wider: Indexes
    # The rows usually lie this far from their copies, or 0 if they lie among them.
    offset: int


def without_copies(
    tables: Sequence[LongTable], rows: KeyedRows, options: TableReading
) -> list[LongTable]:
    if np.diff(np.sort(rows.contents)).all():
        return list(tables)
    has_names = all(map(naming_strips, tables))
    stretches = list(_stretches(rows))
    is_whole = sum(len(s.rows) for s in stretches) == len(rows.days) and np.ptp(rows.channels) > 0
    repeated = [
        s for s in stretches if _is_repeated(rows, s) or (s.offset and (has_names or is_whole))
    ]
    # What was pasted along with a repeated stretch is repeated too.
    offsets = {stretch.offset for stretch in repeated} - {0}
    repeated += [s for s in stretches if s.offset in offsets and not any(s is r for r in repeated)]
    if not repeated:
        return list(tables)
    if options.repeats is None:
        raise refusal(rows, repeated[0].rows, rows.contents, tables)
    copies = [_earlier_copies(rows, stretch, has_names) for stretch in repeated]
    unfinished = [] if has_names else [_unfinished(rows, s) for s in repeated if s.offset]
    return without(tables, rows.places[np.concatenate([*copies, *unfinished])])


def _stretches(rows: KeyedRows) -> Iterator[_Stretch]:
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
    for start, stop in zip(starts.tolist(), stops.tolist(), strict=True):
        check_deadline()
        own = order[edges[start] : edges[stop]]
        wider = order[edges[max(start - 1, 0)] : edges[min(stop + 1, len(sizes))]]
        originals = firsts[kinds[own]]
        is_apart = rows.dates_passed[own] > rows.dates_passed[originals]
        offsets = (rows.places[own] - rows.places[originals])[is_apart]
        offset = int(np.median(offsets)) if len(offsets) else 0
        yield _Stretch(own, wider[rows.channels[wider] == owners[start]], offset)


def _is_repeated(rows: KeyedRows, stretch: _Stretch) -> bool:
    """Whether its amounts are those of real spend, and not of a budget."""
    amounts, days = rows.amounts[stretch.rows], rows.days[stretch.rows]
    # Complex numbers pair each amount with its day, so `dates` counts each amount's days.
    distinct, dates = np.unique(np.unique(amounts + 1j * days).real, return_counts=True)
    is_one_off = (dates == 1) & (distinct % _ROUND_BUDGET != 0)
    if not stretch.offset and np.ptp(days) <= 1:
        # A quiet day's orders may pair up by chance, where there are few prices.
        is_one_off &= ~np.isin(distinct, rows.prices)
    one_offs = np.count_nonzero(is_one_off)
    has_cents = stretch.offset and np.count_nonzero(distinct % 1) >= _ENOUGH_AMOUNTS
    if one_offs >= _ENOUGH_AMOUNTS or has_cents:
        return True
    # Two downloads may share just a day, which then has twice the rows of the days around it.
    beside = np.setdiff1d(stretch.wider, stretch.rows)
    dates_beside, dates_within = len(np.unique(rows.days[beside])), len(np.unique(days))
    is_twice = dates_beside == 2 and len(stretch.rows) == len(beside) * dates_within
    return bool(one_offs and is_twice and not np.isin(rows.amounts[beside], distinct).any())


def _earlier_copies(rows: KeyedRows, stretch: _Stretch, has_names: bool) -> Indexes:
    """The later download is kept, as the earlier one's last day may be unfinished."""
    own, keys = np.sort(stretch.rows), rows.contents
    copies = int(np.unique(keys[own], return_counts=True)[1].min())
    if has_names and len(np.unique(rows.names[own])) == len(np.unique(keys[own])):
        own, keys, copies = np.sort(stretch.wider), rows.names, len(stretch.wider)
    order = own[keys[own].argsort(kind="stable")]
    counts = np.unique(keys[order], return_counts=True)[1]
    from_last = counts.cumsum().repeat(counts) - np.arange(len(order))
    return order.compress(from_last > np.maximum(counts // copies, 1).repeat(counts))


def _unfinished(rows: KeyedRows, stretch: _Stretch) -> Indexes:
    """On the day after the copies, find the smaller of each two rows that lie as far apart."""
    after = stretch.wider[rows.days[stretch.wider] > rows.days[stretch.rows].max()]
    earlier = after[np.isin(rows.places[after] + stretch.offset, rows.places[after])]
    later = rows.places.searchsorted(rows.places[earlier] + stretch.offset)
    lesser: Indexes = np.where(rows.amounts[earlier] <= rows.amounts[later], earlier, later)
    return lesser
