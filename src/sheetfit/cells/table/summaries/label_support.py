"""The evidence, in a labelled row's numbers and its place, that it is a summary."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sheetfit.cells.table.summaries.coincidence import Amounts, is_near, running_sums
from sheetfit.cells.table.summaries.statistics import SUM, rounding_of, statistics_above
from sheetfit.core.arrays import Floats, Indexes, Mask
from sheetfit.core.deadline import check_deadline

# The first of these fragments that a label contains says which statistics it may name.
_STATISTICS = {
    "av": ["mean"],
    "mea": ["mean"],
    "med": ["median"],
    "min": ["minimum"],
    "max": ["maximum"],
    "cou": ["count"],
    "var": ["variance"],
    "dev": ["standard deviation", "deviation of a population"],
}
# A typed figure may be rounded to two or three digits.
_ROUGHLY = 0.01
_COMMON_SHARE = 0.05


class Sums(NamedTuple):
    """How well each labelled row matches the group of rows that it comes nearest to adding up."""

    has_total_y: Mask
    chance: Floats
    # This counts the group's values, and is 0 if the row adds up no group in any column.
    parts: Floats

    @property
    def is_near(self) -> Mask:
        return self.parts > 0


class Support:
    """A table's numbers, with NaN for gaps, apart from the rows `set_aside` as perhaps no data."""

    def __init__(self, columns: Sequence[Floats], set_aside: Indexes, days: Floats | None) -> None:
        self._columns, self._set_aside, self._days = columns, set_aside, days
        self.has_number: Mask = np.any([~np.isnan(column) for column in columns], axis=0)
        self.is_data = self.has_number.copy()
        self.is_data[set_aside] = False
        self.data = [np.where(self.is_data, column, np.nan) for column in columns]

    def is_at_foot(self, rows: Indexes) -> Mask:
        return rows > int(np.flatnonzero(self.is_data).max(initial=-1))

    def is_at_edge(self, rows: Indexes) -> Mask:
        return self.is_at_foot(rows) | (rows < int(self.is_data.argmax()))

    def is_set_apart(self, row: int) -> bool:
        """Whether a blank row, or another labelled one, parts it from the data above."""
        return row > 0 and not self.is_data[row - 1]

    def sums(self, rows: Indexes) -> Sums:
        has_total_y, least_chance = np.zeros(len(rows), bool), np.ones(len(rows))
        parts, values = np.zeros(len(rows)), np.array([column[rows] for column in self._columns])
        for sums, counts in self._groups(rows):
            matches = is_near(values, np.array(sums))
            has_total_y |= matches[0]
            parts = np.maximum(parts, np.where(matches, counts, 0).max(axis=0))
            chances = list(map(Amounts.chances, self._amounts, values, sums, counts, strict=True))
            least_chance = np.minimum(least_chance, np.minimum(chances, 1.0).prod(axis=0))
        return Sums(has_total_y, least_chance, parts)

    def are_group_means(self, rows: Indexes) -> Mask:
        found = np.zeros(len(rows), bool)
        for sums, counts in self._groups(rows):
            values = np.array([column[rows] for column in self._columns])
            matches = abs(values - np.divide(sums, counts)) <= np.vectorize(rounding_of)(values)
            matches &= np.array([~np.isin(v, c) for v, c in zip(values, self._common, strict=True)])
            found |= (2 * matches.sum(axis=0) > len(values)) & (np.max(counts, axis=0) > 1)
        return found

    def shows_statistic(self, row: int, label: str) -> bool:
        """Whether most of its numbers are the statistic of all the data that its label names."""
        check_deadline()
        names = next((n for part, n in _STATISTICS.items() if part in label.lower()), [SUM])
        shown = []
        columns = zip(self._columns, self._common, self._statistics, strict=True)
        for column, common, known in columns:
            if not np.isnan(value := column.item(row)):
                tolerance = max(rounding_of(value), _ROUGHLY * abs(value))
                is_close = any(abs(known[n] - value) <= tolerance for n in names if n in known)
                shown.append(is_close and value not in common)
        return 2 * sum(shown) > len(shown)

    def share_of_whole(self, rows: Indexes) -> Floats:
        """Give each row's y as a share of the sum of the data's."""
        shares: Floats = self._columns[0][rows] / np.nansum(self.data[0])
        return shares

    @cached_property
    def _amounts(self) -> list[Amounts]:
        return list(map(Amounts, self.data))

    @cached_property
    def _common(self) -> list[Floats]:
        return list(map(_common_values, self.data))

    @cached_property
    def _statistics(self) -> list[dict[str, float]]:
        return [next(statistics_above(np.append(c, np.nan), len(c))) for c in self.data]

    def _groups(self, rows: Indexes) -> Iterator[tuple[list[Floats], list[Floats]]]:
        """For each group that these rows might summarise, yield every column's sums and counts."""
        height = len(self.is_data)
        counts = [running_sums(~np.isnan(column)) for column in self.data]
        spans = [(np.zeros_like(rows), np.full_like(rows, height))]
        # A group runs to the next label of any kind, the next of its own kind, or the edge.
        for marks in (self._set_aside, rows, rows[:0]):
            edges = np.concatenate([[0], marks, [height]])
            spans.append((edges[marks.searchsorted(rows)], rows))
            spans.append((rows, edges[marks.searchsorted(rows, side="right") + 1]))
        for starts, stops in spans:
            sums = [each.running[stops] - each.running[starts] for each in self._amounts]
            yield sums, [each[stops] - each[starts] for each in counts]
        if self._days is not None:
            days = np.unique(np.nan_to_num(self._days), return_inverse=True)[1]

            def of_same_day(column: Floats | Mask) -> Floats:
                sums: Floats = np.bincount(days, column).astype(float)[days[rows]]
                return sums

            sums = [of_same_day(each.values) for each in self._amounts]
            yield sums, [of_same_day(~np.isnan(column)) for column in self.data]


def _common_values(column: Floats) -> Floats:
    """Find the values that are so common that a labelled row may have one by chance."""
    values, counts = np.unique(column[~np.isnan(column)], return_counts=True)
    return values.compress(counts >= max(_COMMON_SHARE * counts.sum(), 3))
