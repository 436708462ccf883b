"""Inference from placebos in time: the same estimate, made for spans in which nothing was done."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sheetfit.core.arrays import Floats, Indexes
from sheetfit.core.distributions import critical_t, two_sided_p

POWER = 0.8
# The first placebo is predicted from at least this many rows.
FEWEST_TO_FIT = 6
_FEWEST_ROWS = 12
# Where the fit is exact, rounding would otherwise pass for a lift.
_LEAST_ERROR = 1e-6


def rows_needed(length: int) -> int:
    """The shortest history that has room for two separate placebos as long as the test."""
    return max(FEWEST_TO_FIT + 2 * length, _FEWEST_ROWS)


@dataclass(frozen=True, eq=False)
class Placebos:
    """Each is a span of the history as long as the test, predicted from the rows before it."""

    history: Floats
    starts: Indexes
    # This has a row for each placebo, and a column for each row of its span.
    paths: Floats
    # The model's standard deviation of each span's error, trusted only up to a common factor.
    spreads: Floats

    @property
    def length(self) -> int:
        return int(self.paths.shape[1])

    @cached_property
    def errors(self) -> Floats:
        """Each span's outcome less its prediction: the lift that it seems to show."""
        actual = self.history[self.starts[:, None] + np.arange(self.length)]
        errors: Floats = (actual - self.paths).sum(axis=1)
        return errors

    def scale(self, latest: float = 1.0) -> float:
        """That common factor, from the latest share of them. Any bias counts as error too."""
        ratios = (self.errors / self.spreads)[-max(int(latest * len(self.starts)), 1) :]
        return float(np.sqrt(np.mean(np.nan_to_num(ratios) ** 2)))

    @cached_property
    def freedom(self) -> float:
        """Satterthwaite's degrees of freedom, where spans correlate by the share that overlaps."""
        apart = abs(self.starts[:, None] - self.starts)
        return float(len(self.starts) ** 2 / ((1 - apart / self.length).clip(min=0) ** 2).sum())

    @property
    def track(self) -> Floats:
        """Each row of the history as the latest placebo that covers it predicted it, or NaN."""
        track = np.full(len(self.history), np.nan)
        for start, path in zip(self.starts.tolist(), self.paths, strict=True):
            track[start : start + self.length] = path
        return track


@dataclass(frozen=True, eq=False)
class Counterfactual:
    """The outcome to expect if nothing is done."""

    # This has an entry for each row of the test.
    baseline: Floats
    # This is the spread of the test's own sum, on the scale of the placebos' spreads.
    spread: float
    placebos: Placebos
    # A few placebos may all be calm by chance, so their scale is never taken to be below this.
    least_scale: float

    @cached_property
    def standard_error(self) -> float:
        size = self.placebos.length * float(abs(self.placebos.history).mean())
        return max(self.spread * max(self.placebos.scale(), self.least_scale), _LEAST_ERROR * size)

    def margin(self, level: float) -> float:
        return critical_t(level, self.placebos.freedom) * self.standard_error

    def p_value(self, lift: float) -> float:
        return float(two_sided_p(np.array(lift) / self.standard_error, self.placebos.freedom))

    def detectable(self, level: float) -> float:
        """Bloom's minimum detectable effect: (t at the level + t at POWER) standard errors."""
        return self.margin(level) + self.margin(2 * POWER - 1)
