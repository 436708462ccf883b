"""The rows of several long tables, with keys that are alike where the rows are."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.cells.grid.strips import Strip
from sheetfit.cells.table.header import header_names
from sheetfit.cells.table.long_tables import LongTable
from sheetfit.core.arrays import Floats, Indexes
from sheetfit.core.time.calendar import date_text

Hashes = NDArray[np.uint64]

NAMES_A_ROW = re.compile(
    r"(campaign|ad ?(set|group)|order|invoice|transaction)([ _]?(id|name|number|no\.?|#))?",
    re.IGNORECASE,
)
_COMMON_ROWS = 10
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True, eq=False)
class KeyedRows:
    """The rows of all the tables that have an amount."""

    # These are positions among all the tables' rows, end to end.
    places: Indexes
    days: Floats
    channels: Indexes
    amounts: Floats
    # Rows with the same channel, time and words share a name. Contents include the amount too.
    names: Hashes
    contents: Hashes

    def part(self, start: int, stop: int) -> KeyedRows:
        return KeyedRows(*(getattr(self, field.name)[start:stop] for field in fields(self)))

    @cached_property
    def dates_passed(self) -> Indexes:
        """How often the date has changed above each row, which numbers the runs of one date."""
        return np.append(0, np.diff(self.days) != 0).cumsum()

    @cached_property
    def prices(self) -> Floats:
        """The amounts that very many rows have, as list prices do."""
        distinct, counts = np.unique(self.amounts, return_counts=True)
        return distinct.compress(counts > max(_COMMON_ROWS, len(self.amounts) // 100))


def rows_of(
    tables: Sequence[LongTable], channels: Sequence[Indexes], is_by_name: bool = False
) -> KeyedRows:
    """`is_by_name` ignores other words, such as a status, which may change between downloads."""
    labels = [(is_by_name and naming_strips(table)) or table.frame.labels for table in tables]
    amounts = np.concatenate([table.amounts for table in tables])
    places = np.flatnonzero(amounts)
    codes = np.concatenate([own[t.groups] for t, own in zip(tables, channels, strict=True)])[places]
    moments = np.concatenate([table.dates.moments[table.rows] for table in tables])[places]
    words = np.concatenate(list(map(_words, tables, labels, strict=True)))[places]
    names = _mixed(_mixed(words, codes.astype(np.uint64)), moments.view(np.uint64))
    contents = _mixed(names, amounts[places].view(np.uint64))
    return KeyedRows(places, np.floor(moments), codes, amounts[places], names, contents)


def _words(table: LongTable, labels: Sequence[Strip]) -> Hashes:
    """A hash of each row's other words, whatever the order of their columns."""
    words, start = np.zeros(len(table.frame.y), np.uint64), table.dates.start
    for strip in labels:
        cells = strip.cells(start, start + len(words))
        words += np.fromiter(map(hash, cells), np.int64, len(words)).view(np.uint64)
    return words[table.rows]


def _mixed(hashes: Hashes, more: Hashes) -> Hashes:
    mixed: Hashes = (hashes * _MIXER + more) * _MIXER
    return mixed ^ (mixed >> np.uint64(29))


def naming_strips(table: LongTable) -> list[Strip]:
    names = header_names(table.frame.labels, table.frame.rows.header)
    return list(compress(table.frame.labels, map(NAMES_A_ROW.fullmatch, names)))


def without(tables: Sequence[LongTable], places: Indexes) -> list[LongTable]:
    ends = np.cumsum([len(table.rows) for table in tables])
    kept = np.ones(ends[-1], dtype=bool)
    kept[places] = False
    return list(map(LongTable.only, tables, np.split(kept, ends[:-1]), strict=True))


def refusal(
    rows: KeyedRows, found: Indexes, keys: Hashes, tables: Sequence[LongTable]
) -> RefusalError:
    ends = np.cumsum([len(table.rows) for table in tables])

    def describe(row: int) -> str:
        number = int(ends.searchsorted(rows.places[row], side="right"))
        return tables[number].describe(int(rows.places[row] - ends[number]))

    original, *_, copy = np.flatnonzero(keys == keys[found[0]]).tolist()
    first, last = date_text(rows.days[found].min()), date_text(rows.days[found].max())
    dates = f"of {first}" if first == last else f"from {first} to {last}"
    return RefusalError(
        VALUE,
        f"The rows {dates} seem to be there twice, as {describe(copy)} repeats "
        f'{describe(original)}; add the option "repeats=skip" to count them once, or '
        '"repeats=keep" if they are real.',
        remedy="repeats=skip",
    )
