"""The outcome as a sum of parts: baseline, season, each control, each channel and the rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sheetfit.core.ad_spend.model import AdSpendModel
from sheetfit.core.arrays import Floats, Mask

BASELINE, SEASON, FIRST_CONTROL = range(3)


@dataclass(frozen=True, eq=False)
class Decomposition:
    model: AdSpendModel
    # Each control's columns among the history's controls.
    control_spans: Sequence[slice]

    def by_period(self) -> Floats:
        """A column for each part, the unexplained last. A part is NaN where it isn't known."""
        history, coefficients = self.model.history, self.model.baseline_coefficients
        parts = np.column_stack(
            [self._columns[:, own] @ coefficients[own] for own in self._members]
        )
        parts[:, BASELINE] += self._origins @ coefficients
        parts = np.hstack([parts, self.model.response.returns(history.spend)])
        return np.column_stack([parts, history.outcome - parts.sum(axis=1)])

    def sums(self, weights: Floats, in_baseline: Mask) -> tuple[Floats, Floats]:
        """Each part's weighted sum over the periods, and its standard error.

        The channels that are marked count as baseline, and have no part of their own.
        """
        rows = np.flatnonzero(weights)
        linear = self._members * (weights[rows] @ self._columns[rows])
        linear[BASELINE] += weights.sum() * self._origins
        channels = self.model.return_gradients(weights).T
        gradients = np.zeros((len(linear) + len(channels) + 1, self.model.root.shape[1]))
        gradients[: len(linear), : linear.shape[1]] = linear
        gradients[len(linear) : -1, linear.shape[1] :] = channels
        gradients[-1] = -gradients.sum(axis=0)
        is_merged = np.r_[np.zeros(len(linear), bool), in_baseline, False]
        merging = np.eye(len(gradients))
        merging[BASELINE, is_merged] = 1.0
        merging = merging[~is_merged]
        totals = merging @ (weights[rows] @ self.by_period()[rows])
        return totals, self.model.errors((merging @ gradients).T)

    @cached_property
    def _raw_columns(self) -> Floats:
        history = self.model.history
        return self.model.baseline.columns(np.arange(len(history.outcome)), history.controls)

    @cached_property
    def _members(self) -> Mask:
        """A row for the baseline, the season and each control, which marks its columns."""
        width, history = self._raw_columns.shape[1], self.model.history
        first_control = width - history.controls.shape[1]
        members = np.zeros((FIRST_CONTROL + len(self.control_spans), width), dtype=bool)
        members[SEASON, first_control - self.model.baseline.season_width : first_control] = True
        for part, span in enumerate(self.control_spans, FIRST_CONTROL):
            members[part, first_control:][span] = True
        members[BASELINE] = ~members.any(axis=0)
        return members

    @cached_property
    def _origins(self) -> Floats:
        """What each column is measured from: its mean, or 0 for a control that is at times off."""
        fitted = self._raw_columns[self.model.history.fitted_rows]
        is_control = self._members[FIRST_CONTROL:].any(axis=0)
        is_centred = self._members[SEASON] | (is_control & (fitted != 0).all(axis=0))
        origins: Floats = fitted.mean(axis=0) * is_centred
        return origins

    @cached_property
    def _columns(self) -> Floats:
        return self._raw_columns - self._origins
