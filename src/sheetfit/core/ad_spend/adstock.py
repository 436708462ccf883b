"""How spend is spread over the periods that follow: a Poisson lag, then geometric carry-over.

Both are running averages, so they move spend in time without adding to it.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sheetfit.core.arrays import Floats


@dataclass(frozen=True, eq=False)
class Adstock:
    """Tables have a row for each period, and they and vectors have an entry for each channel."""

    spend: Floats
    # The steady spend that is taken to have gone before the record began.
    before: Floats
    # The mean of the lag, in periods.
    delay: Floats
    retention: Floats

    @cached_property
    def stock(self) -> Floats:
        return self._carried(self._lagged, self.before)

    def by_retention(self) -> Floats:
        return _accumulated(self._previous(self.stock) - self._lagged, self.retention)

    def by_delay(self) -> Floats:
        """A Poisson probability's derivative by its mean is the one before it, less itself."""
        return self._previous(self.stock) - self.stock

    def by_spend_before(self) -> Floats:
        ones = np.ones_like(self.before)
        return self._carried(_lagged(0 * self.spend, ones, self.delay), ones)

    @cached_property
    def _lagged(self) -> Floats:
        return _lagged(self.spend, self.before, self.delay)

    def _previous(self, values: Floats) -> Floats:
        return np.concatenate([[self.before], values[:-1]])

    def _carried(self, values: Floats, before: Floats) -> Floats:
        fresh = (1 - self.retention) * values
        fresh[0] += self.retention * before
        return _accumulated(fresh, self.retention)


def _lagged(values: Floats, before: Floats, delay: Floats) -> Floats:
    if not delay.any():
        return values
    # Less than a billionth of the effect comes later than this.
    longest = math.ceil(delay.max() + 6 * math.sqrt(delay.max())) + 6
    ratios = np.vstack([np.exp(-delay), delay / np.arange(1, longest + 1)[:, None]])
    padded = np.vstack([np.tile(before, (longest, 1)), values])
    pairs = zip(padded.T, ratios.cumprod(axis=0).T, strict=True)
    return np.column_stack([np.convolve(series, shares, "valid") for series, shares in pairs])


def _accumulated(values: Floats, retention: Floats) -> Floats:
    """total[t] = values[t] + retention × total[t − 1], in place. Each pass doubles its reach."""
    reach = 1
    while reach < len(values) and retention.max() > 1e-17:
        values[reach:] += retention * values[:-reach]
        reach, retention = 2 * reach, retention * retention
    return values
