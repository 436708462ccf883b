"""The rows that a model is fitted to."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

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
    # A lag of a column has that column here.
    source: Predictor | None = None
    # An absorbed column has fixed effects in place of terms, and an identifier is never chosen.
    role: Literal["term", "absorbed", "identifier"] = "term"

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
    # The cluster of each row, numbered from 0, where errors are clustered.
    clusters: Indexes | None = None

    @cached_property
    def time(self) -> Floats | None:
        """Those times or, failing them, the first x that holds dates."""
        if self.times is not None:
            return self.times
        return None if (column := self.date_column) is None else self.x[:, column]

    @cached_property
    def date_column(self) -> int | None:
        numeric = (n for n, each in enumerate(self.predictors) if each.categories is None)
        return next((column for column in numeric if are_calendar_days(self.x[:, column])), None)

    @property
    def absorbed(self) -> list[int]:
        """The columns of x that have fixed effects."""
        return [n for n, each in enumerate(self.predictors) if each.role == "absorbed"]

    @cached_property
    def is_yes_or_no(self) -> bool:
        """Whether y holds both 0 and 1, and nothing else."""
        return _is_flag(self.y) and bool(self.y.min() < self.y.max())

    @property
    def order(self) -> Indexes | None:
        """The rows in order of time, unless they stand so already or aren't one series."""
        time = self.time
        if time is None or (np.diff(time) >= 0).all() or not self.has_one_row_for_each_time:
            return None
        return time.argsort(kind="stable")

    @cached_property
    def has_one_row_for_each_time(self) -> bool:
        time = self.time
        return time is not None and len(np.unique(time, equal_nan=False)) == len(time)

    @property
    def shares(self) -> Floats:
        """The weights, scaled to sum to 1."""
        if self.weights is None:
            return np.full(len(self.y), 1 / len(self.y))
        relative: Floats = self.weights / self.weights.max()
        return relative / float(relative.sum())

    def is_measure(self, column: int) -> bool:
        """Whether powers and logs apply, as they don't to categories and 0/1 flags."""
        return self.predictors[column].categories is None and not _is_flag(self.x[:, column])

    def take(self, rows: Indexes) -> Sample:
        """Keep those rows. Each column stays in one piece in memory, as the solvers read it."""
        weights = None if self.weights is None else self.weights.take(rows)
        columns = np.empty((self.x.shape[1], len(rows)))
        # One by one, as numpy would first copy the whole of a matrix that is a view.
        for column, out in zip(self.x.T, columns, strict=True):
            out[:] = column[rows]
        times = None if self.times is None else self.times.take(rows)
        clusters = None if self.clusters is None else self.clusters.take(rows)
        y = self.y.take(rows)
        return replace(self, y=y, x=columns.T, weights=weights, times=times, clusters=clusters)

    def without(self, column: int) -> Sample:
        others = self.predictors[:column] + self.predictors[column + 1 :]
        return replace(
            self, x=np.delete(self.x, column, axis=1), predictors=others, times=self.time
        )


def _is_flag(values: Floats) -> bool:
    # The first value nearly always settles it, without a pass over the rest.
    parts = (values[:1], values)
    return all(((part == 0) | (part == 1) | np.isnan(part)).all() for part in parts)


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


def find_columns(wanted: str, predictors: Sequence[Predictor]) -> list[int]:
    """The column of that name or, where it is lagged, each of its lags."""
    named = [*dict.fromkeys([*(each.source or each for each in predictors), *predictors])]
    found = named[find_predictor(wanted, named)]
    return [column for column, each in enumerate(predictors) if found in (each, each.source)]
