"""The terms that one column of x gives: its powers, or an indicator for each category."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import comb

import numpy as np

from sheetfit.core.arrays import Floats
from sheetfit.core.rounding import two_product, two_sum


@dataclass(frozen=True)
class Powers:
    """Terms v, v², v³, where v is x or its log.

    Plain powers of a year or a date are all but parallel, so the solver is given v, (v − c)²,
    (v − c)³, which span the same curves; or, through zero, v, v(v − c), v(v − c)².
    """

    name: str
    degree: int = 1
    is_logged: bool = False
    # One for each fit, where many are made at once.
    centre: float | Floats = 0.0
    through_zero: bool = False

    @property
    def terms(self) -> list[str]:
        first = f"ln({self.name})" if self.is_logged else self.name
        return [first, *(f"{first}^{power}" for power in range(2, self.degree + 1))]

    def scaled(self, x: Floats) -> Floats:
        return np.log(np.where(x > 0, x, np.nan)) if self.is_logged else x

    def term_values(self, x: Floats) -> Floats:
        return self.scaled(x) ** np.arange(1, self.degree + 1)[:, None]

    def fill(self, x: Floats, out: Floats) -> None:
        """Write the solver's columns, one to a row."""
        out[0] = self.scaled(x)
        if self.degree > 1:
            distance = out[0] - self.centre
            power = out[0] if self.through_zero else distance
            for row in out[1:]:
                power = np.multiply(power, distance, out=row)

    def fill_lost(self, x: Floats, out: Floats) -> None:
        """Write what float64 rounded away from each of those columns."""
        values = self.scaled(x)
        distance, distance_lost = two_sum(values, -self.centre)
        power, lost = (values, 0 * values) if self.through_zero else (distance, distance_lost)
        for row in out[1:]:
            carried = lost * distance + (power + lost) * distance_lost
            power, error = two_product(power, distance)
            lost = np.add(error, carried, out=row)

    def hidden_sizes(self, x: Floats) -> Floats:
        """For each column, a size whose rounding it inherits from x, though it may be smaller."""
        sizes = np.full(self.degree, float(self.is_logged))
        if self.degree > 1:
            values = self.scaled(x)
            reach = abs(values - self.centre).max()
            sizes[1:] = (abs(values).max() + self.is_logged) * reach ** np.arange(1, self.degree)
        return sizes

    def carries(self) -> Iterator[tuple[int, int, int]]:
        """Multiplying out: a lower power, a column that adds to it, and how many times.

        Each time carries a factor of −c for every power that lies between them.
        """
        for power in range(2, self.degree + 1):
            brackets = power - self.through_zero
            for taken in range(1, brackets + 1):
                yield power - taken, power, comb(brackets, taken)


@dataclass(frozen=True)
class Indicators:
    """A 0/1 term for each category that was seen, apart from any baseline."""

    name: str
    categories: tuple[str, ...]
    seen: tuple[int, ...]
    has_baseline: bool

    @property
    def codes(self) -> tuple[int, ...]:
        return self.seen[self.has_baseline :]

    @property
    def terms(self) -> list[str]:
        return [f"{self.name}: {self.categories[code]}" for code in self.codes]

    def term_values(self, x: Floats) -> Floats:
        values = np.empty((len(self.codes), len(x)))
        self.fill(x, values)
        return values

    def fill(self, x: Floats, out: Floats) -> None:
        matches = x == np.array(self.seen)[:, None]
        out[:] = matches[self.has_baseline :]
        out[:, ~np.logical_or.reduce(matches)] = np.nan
