"""Rows that a later download gives again, perhaps with amounts that were corrected since."""

from collections.abc import Sequence

import numpy as np

from sheetfit.cells.table.long_tables import LongTable
from sheetfit.cells.table.repeats.keyed_rows import (
    KeyedRows,
    naming_strips,
)
from sheetfit.core.arrays import Indexes

_FEWEST_ROWS, _MOST_DOWNLOADS = 7, 200
# A correction is at most this share of the usual move from one date to the next.
_SMALL_CHANGE = 0.1


def pasted_again(rows: KeyedRows, tables: Sequence[LongTable]) -> Indexes:
    """Earlier rows in each table, where one download was pasted under another."""
    edges = rows.places.searchsorted(np.cumsum([0, *(len(table.rows) for table in tables)]))
    found = [
        start + (_named_again if naming_strips(table) else _nearly_copied)(rows.part(start, stop))
        for table, start, stop in zip(tables, edges.tolist(), edges[1:].tolist(), strict=False)
    ]
    return np.concatenate(found)


def downloaded_again(rows: KeyedRows, tables: Sequence[LongTable]) -> Indexes:
    """Rows whose names and date are also in a table that runs on to a later date."""
    ranks = np.argsort([table.days.max(initial=0) for table in tables], kind="stable").argsort()
    return _given_again(rows, ranks.repeat([len(table.rows) for table in tables])[rows.places])


def _given_again(rows: KeyedRows, downloads: Indexes) -> Indexes:
    """`downloads` numbers each row's download, from the earliest."""
    keys, kinds = np.unique(rows.names, return_inverse=True)
    latest = np.zeros(len(keys), np.intp)
    np.maximum.at(latest, kinds, downloads)
    return np.flatnonzero(downloads < latest[kinds])


def _named_again(rows: KeyedRows) -> Indexes:
    """Where most names have one row a day, a second one further down was pasted in."""
    counts = np.unique(rows.names, return_counts=True)[1]
    if not len(counts) > np.count_nonzero(counts == 1) > len(counts) / 2:
        return np.empty(0, np.intp)
    return _given_again(rows, rows.dates_passed)


def _nearly_copied(rows: KeyedRows) -> Indexes:
    """Where the dates turn back, and the rows that follow move just as those before them did."""
    steps = np.sign(np.diff(rows.days))
    direction = 1 if steps.sum() >= 0 else -1
    days, turns = direction * rows.days, np.flatnonzero(direction * steps < 0) + 1
    edges = [0, *turns.tolist(), len(days)] if len(turns) < _MOST_DOWNLOADS else []
    found = [np.empty(0, np.intp)]
    for top, turn, stop in zip(edges, edges[1:], edges[2:], strict=False):
        first = top + int(days[top:turn].searchsorted(days[turn]))
        earlier = np.arange(first, min(turn, first + stop - turn))
        later = earlier + turn - first
        if len(earlier) < _FEWEST_ROWS or (rows.names[earlier] != rows.names[later]).any():
            continue
        amounts, each_day = rows.amounts[later], np.count_nonzero(days[later] == days[turn])
        moves = abs(amounts[each_day:] - amounts[:-each_day])
        changes = abs(amounts - rows.amounts[earlier])
        if len(moves) and changes.any() and np.median(changes) < _SMALL_CHANGE * np.median(moves):
            found.append(earlier)
    return np.concatenate(found)
