"""Fixed effects: a level for each store or week, found without a column for each.

The grouping with the most levels is removed by its means. The levels of any others then come from
the Schur complement of its block, which is exact and gives their rank and leverage too.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sheetfit.core.arrays import Floats, Indexes, Mask
from sheetfit.core.deadline import check_deadline
from sheetfit.core.errors import ChoiceError
from sheetfit.core.terms.sample import Sample
from sheetfit.core.text import quoted

MAX_OTHER_LEVELS = 3000
MAX_LEVEL_PAIRS = 50_000_000


@dataclass(frozen=True, eq=False)
class Groupings:
    """The absorbed columns of x. The first is the main one; the others share one numbering."""

    columns: list[int]
    # For each column, the level of each category, with −1 for one that no row had and for a gap.
    levels: list[Indexes]
    main_weights: Floats
    # By main level, the share of its weight that each other level has.
    shares: Floats
    # The pseudo-inverse of the Schur complement, and the columns that span its null space.
    inverse: Floats
    null_space: Floats

    @property
    def rank(self) -> int:
        return len(self.main_weights) + len(self.inverse) - len(self.null_space.T)

    def levels_at(self, x: Floats) -> list[Indexes]:
        codes = (np.nan_to_num(x[:, column], nan=-1).astype(np.intp) for column in self.columns)
        return [own.take(code, mode="wrap") for own, code in zip(self.levels, codes, strict=True)]

    def is_estimable(self, x: Floats) -> Mask:
        """Each level must have been seen, and the data must connect it to the row's others."""
        main, *others = levels = self.levels_at(x)
        is_known: Mask = np.min(levels, axis=0) >= 0
        if others:
            # A random direction stands for the whole null space, which may be wide.
            null = self.null_space @ np.random.default_rng(0).random(len(self.null_space.T))
            is_known &= abs(sum(null[own] for own in others) - (self.shares @ null)[main]) < 1e-7
        return is_known

    def variance_at(self, x: Floats) -> Floats:
        """The variance of a row's summed effects, over that of an error of weight 1."""
        main, *others = self.levels_at(x)
        variance: Floats = (1 / self.main_weights + np.vecdot(self._reach, self.shares))[main]
        for own in others:
            variance += sum(self.inverse[own, other] for other in others)
            variance -= 2 * self._reach[main, own]
        return variance

    @cached_property
    def _reach(self) -> Floats:
        reach: Floats = self.shares @ self.inverse
        return reach


@dataclass(frozen=True, eq=False)
class FixedEffects:
    """What the groupings explain of each of the solver's columns and then of y, one to a row."""

    groupings: Groupings
    main: Floats
    others: Floats
    # The root of y's sum of squares about its mean.
    total_length: float

    @property
    def byte_count(self) -> int:
        own = self.groupings
        return self.main.nbytes + self.others.nbytes + 2 * (own.shares.nbytes + own.inverse.nbytes)

    def at(self, x: Floats, rows: slice) -> Floats:
        """Those rows of effects, summed for each row of x."""
        main, *others = self.groupings.levels_at(x)
        sums: Floats = self.main[rows].take(main, axis=1)
        for own in others:
            sums += self.others[rows].take(own, axis=1)
        return sums


def absorb(groupings: Groupings, sample: Sample, values: Floats) -> FixedEffects:
    """`values` has a row for each of the solver's columns, and then y."""
    main, *others = groupings.levels_at(sample.x)
    weighted = values if sample.weights is None else values * sample.weights
    size = len(groupings.inverse)

    def sums(levels: Indexes, count: int) -> Floats:
        check_deadline()
        return np.array([np.bincount(levels, row, count) for row in weighted])

    main_sums = sums(main, len(groupings.main_weights))
    other_sums = sum((sums(own, size) for own in others), np.zeros((len(values), size)))
    effects = (other_sums - main_sums @ groupings.shares) @ groupings.inverse
    main_effects = main_sums / groupings.main_weights - effects @ groupings.shares.T
    centred = values[-1] - sample.shares @ values[-1]
    total = np.sqrt(centred @ (centred if sample.weights is None else centred * sample.weights))
    return FixedEffects(groupings, main_effects, effects, float(total))


def groupings_of(sample: Sample) -> Groupings:
    codes = {column: sample.x[:, column].astype(np.intp) for column in sample.absorbed}
    # The spare last place is where an unseen category's code of −1 lands.
    is_seen = {
        column: np.bincount(own, minlength=len(sample.predictors[column].categories or ()) + 1) > 0
        for column, own in codes.items()
    }
    counts = {column: int(seen.sum()) for column, seen in is_seen.items()}
    columns = sorted(codes, key=lambda column: -counts[column])
    count, size = counts[columns[0]], sum(counts[column] for column in columns[1:])
    if size > MAX_OTHER_LEVELS or count * size > MAX_LEVEL_PAIRS:
        raise ChoiceError(
            f"Beside the {count:,} groups of {quoted(sample.predictors[columns[0]].name)}, absorb "
            f"takes at most {min(MAX_OTHER_LEVELS, MAX_LEVEL_PAIRS // count):,} others, but there "
            f"are {size:,}; absorb fewer columns, or use longer periods."
        )
    starts = np.cumsum([0, 0, *(counts[column] for column in columns[1:-1])])
    levels = [
        np.where(is_seen[column], is_seen[column].cumsum() - 1 + start, -1)
        for column, start in zip(columns, starts, strict=False)
    ]
    main, *others = [own[codes[n]] for own, n in zip(levels, columns, strict=True)]

    def crossed(first: Indexes, second: Indexes, height: int) -> Floats:
        sums = np.bincount(first * size + second, sample.weights, height * size)
        return sums.reshape(height, size).astype(float)

    main_weights = np.bincount(main, sample.weights).astype(float)
    cross = sum((crossed(main, own, count) for own in others), np.zeros((count, size)))
    among = sum((crossed(a, b, size) for a in others for b in others), np.zeros((size, size)))
    shares = cross / main_weights[:, None]
    check_deadline()
    sizes, vectors = np.linalg.eigh(among - cross.T @ shares)
    is_null = sizes <= 1e-11 * among.max(initial=0.0)
    inverse = (vectors[:, ~is_null] / sizes[~is_null]) @ vectors[:, ~is_null].T
    return Groupings(columns, levels, main_weights, shares, inverse, vectors[:, is_null])
