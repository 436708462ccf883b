"""The rows that `fit` was given, which its model holds."""

from collections.abc import Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np

from sheetfit.cells.grid.arrays import IndexLabels
from sheetfit.cells.grid.packed_grid import PackedGrid
from sheetfit.cells.grid.packing import PackedArea
from sheetfit.cells.grid.ranges import UNKNOWN_SPELLING
from sheetfit.cells.grid.strips import Strip
from sheetfit.cells.table.frame import Column, Frame
from sheetfit.cells.table.rows import Rows
from sheetfit.core.arrays import Mask
from sheetfit.core.errors import FitError, OutOfRangeError, TooLittleDataError
from sheetfit.core.regression.model import LinearModel
from sheetfit.core.regression.regress import fit_sample
from sheetfit.core.regression.settings import Settings
from sheetfit.core.terms.choice import is_always_plain
from sheetfit.core.terms.sample import Sample
from sheetfit.core.terms.transforms.base import DomainError

NEGATIVE_WEIGHT = "A weight is negative; use weights of zero or more."


@dataclass(frozen=True, eq=False)
class GivenRows:
    # It keeps its gaps, and may share memory with the caller's arrays.
    sample: Sample
    # The number format of y, and then of each x.
    formats: Sequence[str]
    index: Any
    # While pandas sees these shallow copies, it never writes to the memory that they share.
    views: Sequence[object]
    cluster_name: str | None

    def fit(self, settings: Settings) -> LinearModel:
        sample = self.sample
        if sample.weights is None and sample.clusters is None and is_always_plain(sample, settings):
            # The solver notices gaps at no cost, where looking for them would take a pass.
            with suppress(OutOfRangeError, TooLittleDataError):
                return fit_sample(sample, settings)
        kept = np.flatnonzero(self._is_complete())
        try:
            return fit_sample(sample if len(kept) == len(sample.y) else sample.take(kept), settings)
        except DomainError as error:
            row = int(kept[error.row])
            raise DomainError(error.transform, error.name, error.column, row) from None

    def frame(self, model: LinearModel) -> Frame:
        """A copy of the rows, as the analyses take them. They must still give that model."""
        found = self.fit(model.settings).coefficients
        if not np.array_equal(found.shape, model.coefficients.shape) or not np.allclose(
            found, model.coefficients, rtol=1e-9, atol=0, equal_nan=True
        ):
            raise FitError("The arrays have been changed since they were fitted; fit them again.")
        own, nowhere = deepcopy(self.sample), np.zeros(len(self.sample.y), bool)
        y, *xs = map(self._strip, self.formats)
        cluster = None
        if self.cluster_name and own.clusters is not None:
            codes = np.where(own.clusters < 0, np.nan, own.clusters)
            cluster = Column(self.cluster_name, y, codes, nowhere)
        return Frame(
            outcome=Column(own.y_name, y, own.y, nowhere),
            predictors=own.predictors,
            rows=Rows(own.x, None, xs, y),
            x_blanks=[nowhere] * len(xs),
            selected=own.predictors,
            used=self._is_complete(),
            empty=nowhere,
            cluster=cluster,
            weight=None if own.weights is None else Column("Weight", y, own.weights, nowhere),
        )

    def _strip(self, number_format: str) -> Strip:
        """A strip with no cells, which only names the rows and gives their format."""
        grid, rows = PackedGrid([]), len(self.sample.y)
        area = PackedArea(grid, rows, 1, None, (number_format,), row_names=IndexLabels(self.index))
        return Strip("the data", False, [area], 0, np.empty(0), [], False, UNKNOWN_SPELLING)

    def _is_complete(self) -> Mask:
        y, x, weights = self.sample.y, self.sample.x, self.sample.weights
        for argument, values in (("y", y), ("x", x), ("weights", weights)):
            if values is not None and np.isinf(values).any():
                raise FitError(f"{argument} holds an infinite value; correct it or make it NaN.")
        keep: Mask = ~np.isnan(y)
        keep &= ~np.isnan(x).any(axis=1)
        if self.sample.clusters is not None:
            keep &= self.sample.clusters >= 0
        if weights is not None:
            if (weights < 0).any():
                raise FitError(NEGATIVE_WEIGHT)
            keep &= weights > 0
        return keep
