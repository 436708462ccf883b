"""The rows that a model is fitted to."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from sheetfit.core.arrays import Floats, Indexes
from sheetfit.core.names import find_name
from sheetfit.core.time.calendar import are_calendar_days


class Predictor(NamedTuple):
    """A column of x. Where it has `categories`, its numbers are positions among them."""

    name: str
    # X1, X2 and so on, by its place in the selection, for when its name is awkward to type.
    alias: str
    categories: tuple[str, ...] | None = None

    @property
    def spare_alias(self) -> str:
        """#1 for X1, where that is also some other column's header."""
        return self.alias.replace("X", "#")


@dataclass(frozen=True, eq=False)
class Sample:
    """Rows of y and x. Those that are fitted are finite, and have positive weights."""

    y: Floats
    x: Floats
    weights: Floats | None
    y_name: str
    predictors: tuple[Predictor, ...]
    # When each row was, in days or in numbered periods, if the user has said.
    times: Floats | None = None

    @cached_property
    def time(self) -> Floats | None:
        """Those times or, failing them, the first x that holds dates."""
        if self.times is not None:
            return self.times
        return next((column for column in self.x.T if are_calendar_days(column)), None)

    @property
    def order(self) -> Indexes | None:
        """The rows in order of time, unless they stand so already or have no times."""
        time = self.time
        return None if time is None or (np.diff(time) >= 0).all() else time.argsort(kind="stable")

    @property
    def shares(self) -> Floats:
        """The weights, scaled to sum to 1."""
        if self.weights is None:
            return np.full(len(self.y), 1 / len(self.y))
        relative: Floats = self.weights / self.weights.max()
        return relative / float(relative.sum())

    def is_measure(self, column: int) -> bool:
        """Whether powers and logs apply, as they don't to categories and 0/1 flags."""
        values = self.x[:, column]
        if self.predictors[column].categories is not None:
            return False
        # The first value nearly always settles it, without a pass over the rest.
        return any(not ((part == 0) | (part == 1)).all() for part in (values[:1], values))

    def take(self, rows: Indexes) -> Sample:
        """Keep those rows. Each column stays in one piece in memory, as the solvers read it."""
        weights = None if self.weights is None else self.weights.take(rows)
        columns = np.empty((self.x.shape[1], len(rows)))
        # One by one, as numpy would first copy the whole of a matrix that is a view.
        for column, out in zip(self.x.T, columns, strict=True):
            out[:] = column[rows]
        times = None if self.times is None else self.times.take(rows)
        return replace(self, y=self.y.take(rows), x=columns.T, weights=weights, times=times)

    def without(self, column: int) -> Sample:
        others = self.predictors[:column] + self.predictors[column + 1 :]
        return replace(
            self, x=np.delete(self.x, column, axis=1), predictors=others, times=self.time
        )


@lru_cache(maxsize=16)
def name_predictors(*names: str) -> tuple[Predictor, ...]:
    """A column with no name takes its alias."""
    return tuple(Predictor(name or f"X{n}", f"X{n}") for n, name in enumerate(names, start=1))


def find_predictor(wanted: str, predictors: Sequence[Predictor]) -> int:
    aliases = {
        alias: index
        for index, predictor in enumerate(predictors)
        for alias in (predictor.alias, predictor.spare_alias)
    }
    return find_name(wanted, [predictor.name for predictor in predictors], "x column", aliases)
