"""Factors: what one column of x gives a term. That is its powers, or its categories."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import comb

import numpy as np

from sheetfit.core.arrays import Floats
from sheetfit.core.least_squares.exact_arithmetic import two_product, two_sum
from sheetfit.core.terms.transforms.base import IDENTITY, Transform


@dataclass(frozen=True)
class Numeric:
    """The powers v, v², v³, where v is the column after its transform.

    Plain powers of a year or a date are all but parallel, so the solver is given v, (v − c)²,
    (v − c)³, which span the same curves; or, through zero, v, v(v − c), v(v − c)².
    """

    column: int
    name: str
    transform: Transform = IDENTITY
    degree: int = 1
    # Where many fits are made at once, each has its own.
    centre: float | Floats = 0.0
    through_zero: bool = False

    @property
    def labels(self) -> list[str]:
        first = self.transform.label.format(self.name)
        return [first, *(f"{first}^{power}" for power in range(2, self.degree + 1))]

    def values(self, x: Floats) -> Floats:
        return self.transform.apply(x) ** np.arange(1, self.degree + 1)[:, None]

    def fill(self, x: Floats, out: Floats) -> None:
        """Write the solver's columns, one to a row."""
        out[0] = self.transform.apply(x)
        if self.degree > 1:
            distance = out[0] - self.centre
            power = out[0] if self.through_zero else distance
            for row in out[1:]:
                power = np.multiply(power, distance, out=row)

    def fill_lost(self, x: Floats, out: Floats) -> None:
        """Write what float64 rounded away from each of those columns."""
        values = self.transform.apply(x)
        distance, distance_lost = two_sum(values, -self.centre)
        power, lost = (values, 0 * values) if self.through_zero else (distance, distance_lost)
        for row in out[1:]:
            carried = lost * distance + (power + lost) * distance_lost
            power, error = two_product(power, distance)
            lost = np.add(error, carried, out=row)

    def hidden_sizes(self, x: Floats) -> Floats:
        """For each power, the size of the numbers whose rounding error it inherits."""
        sizes = np.full(self.degree, self.transform.rounding_size)
        if self.degree > 1:
            values = self.transform.apply(x)
            reach = abs(values - self.centre).max()
            sizes[1:] = (abs(values).max() + sizes[0]) * reach ** np.arange(1, self.degree)
        return sizes

    def carries(self) -> Iterator[tuple[int, int, int]]:
        """Expand the centred powers by the binomial theorem.

        Each item is a lower power, the centred power that adds to it, and the binomial coefficient.
        """
        for power in range(2, self.degree + 1):
            brackets = power - self.through_zero
            for taken in range(1, brackets + 1):
                yield power - taken, power, comb(brackets, taken)


@dataclass(frozen=True)
class Categorical:
    """A 0/1 indicator for each category that was seen, apart from any baseline."""

    column: int
    name: str
    categories: tuple[str, ...]
    # Any baseline comes first.
    seen: tuple[int, ...]
    has_baseline: bool
    # Whether every other category counts as the baseline, as where only a few were chosen.
    pools_others: bool = False

    @property
    def codes(self) -> tuple[int, ...]:
        return self.seen[self.has_baseline :]

    @property
    def labels(self) -> list[str]:
        return [f"{self.name}: {self.categories[code]}" for code in self.codes]

    def values(self, x: Floats) -> Floats:
        values = np.empty((len(self.codes), len(x)))
        self.fill(x, values)
        return values

    def fill(self, x: Floats, out: Floats) -> None:
        matches = x == np.array(self.seen)[:, None]
        out[:] = matches[self.has_baseline :]
        out[:, np.isnan(x) if self.pools_others else ~np.logical_or.reduce(matches)] = np.nan


@dataclass(frozen=True)
class Termless:
    """A column that gives no terms: its effects are absorbed, or it wasn't chosen."""

    column: int
    name: str
    categories: tuple[str, ...] | None

    @property
    def labels(self) -> list[str]:
        return []

    def values(self, x: Floats) -> Floats:
        return np.empty((0, len(x)))

    def fill(self, x: Floats, out: Floats) -> None:
        """There is nothing to write."""


type Factor = Numeric | Categorical | Termless
