"""Spans of rows, gathered into runs that can share their sums.

The spans of a run have a core of rows in common. Each is that core with some rows before it and
some after, so its sums hold only its own rows: nothing is ever subtracted as a window moves on.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from sheetfit.core.arrays import Indexes, Mask
from sheetfit.core.deadline import check_deadline

# A working array of this many numbers stays in the processor's cache.
BUDGET = 1 << 17
# A long core is summed again for each run, so runs grow with it to keep the time linear.
_MOST_RUNS_IN_A_SPAN = 6


@dataclass(frozen=True, eq=False)
class Spans:
    """Each span is the rows from a start up to a stop. Neither starts nor stops ever decrease."""

    starts: Indexes
    stops: Indexes

    @classmethod
    def end_to_end(cls, sizes: Indexes) -> Self:
        stops = sizes.cumsum()
        return cls(stops - sizes, stops)

    @cached_property
    def sizes(self) -> Indexes:
        return self.stops - self.starts

    def __getitem__(self, chosen: Indexes | Mask | slice) -> Spans:
        return Spans(self.starts[chosen], self.stops[chosen])

    def first_of(self, rows: Indexes) -> Indexes:
        """Find the first of these sorted rows that each span holds, or −1."""
        found = np.append(rows, -1)[rows.searchsorted(self.starts)]
        within: Indexes = np.where(found < self.stops, found, -1)
        return within


@dataclass(frozen=True, eq=False)
class Runs:
    cores: Spans
    # Each member has its number among all the spans, its rows, and the number of its run.
    members: Indexes
    spans: Spans
    run: Indexes


def by_size(sizes: Indexes, rows: int) -> Iterator[Indexes]:
    """Yield the indexes of `sizes`, largest first, in batches that pad out to about `rows` rows."""
    order = (-sizes).argsort(kind="stable")
    while len(order):
        check_deadline()
        count = rows // int(sizes[order[0]]) + 1
        yield order[:count]
        order = order[count:]


def in_runs(spans: Spans, members: Indexes, depth: int, columns: int) -> Iterator[Runs]:
    """Yield batches of runs, each with at most 2^−depth as many members as a member has rows."""
    chosen = spans[members]
    if (chosen.starts[1:] >= chosen.stops[:-1]).all():
        for first in range(0, len(members), step := BUDGET // columns**2 + 1):
            own = chosen[first : first + step]
            yield Runs(own, members[first : first + step], own, np.arange(len(own.starts)))
        return
    # A run's members have the same ⌊log₂ size⌋, and end within one block of 2ᵏ rows.
    levels = np.frexp(chosen.sizes)[1] - 1
    most = np.maximum((BUDGET // columns**2).bit_length() - 1, levels - _MOST_RUNS_IN_A_SPAN)
    ends = (chosen.stops - 1) >> (levels - depth).clip(0, most)
    is_first = np.ones(len(members), dtype=bool)
    is_first[1:] = (np.diff(levels) | np.diff(ends) | np.diff(members >> (most + 1))) != 0
    firsts = np.flatnonzero(is_first)
    counts = np.diff(firsts, append=len(members))
    lasts = firsts + counts - 1
    cores = Spans(chosen.starts[lasts], chosen.stops[firsts])
    reach = np.maximum(cores.starts - chosen.starts[firsts], chosen.stops[lasts] - cores.stops)
    costs = columns**2 * np.maximum(reach + 1, counts)

    # Runs are padded to one length, so those of like size go together.
    run_levels = levels[firsts]
    for level in np.unique(run_levels):
        alike = np.flatnonzero(run_levels == level)
        step = BUDGET // int(costs[alike].max()) + 1
        for first in range(0, len(alike), step):
            runs = alike[first : first + step]
            own = Spans.end_to_end(counts[runs])
            run = np.arange(len(runs)).repeat(counts[runs])
            places = np.arange(len(run)) + (firsts[runs] - own.starts)[run]
            yield Runs(cores[runs], members[places], chosen[places], run)
