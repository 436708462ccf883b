"""What spend brings: geometric carry-over, then a curve that flattens.

With u the adstock over its usual level, a channel adds

    size × u / (1 − bend + bend × u^p)^(1/p)

so `size` is what the usual level brings, and one more percent there brings (1 − bend) percent
more. The curve is straight at a bend of 0, and p = exp(sharpness) says how abruptly it flattens.
"""

from dataclasses import dataclass

import numpy as np

from sheetfit.core.arrays import Floats

# TOE is the log of a power on u, which would make the curve start slowly, as an S does, or steeply.
# It stays 0, so that more spend never pays better; only its gradient is used, to widen intervals.
KINDS = SIZE, RETENTION, BEND, SHARPNESS, TOE = range(5)


@dataclass(frozen=True, eq=False)
class Response:
    # Each of the KINDS for every channel, then how much of `opening` was in fact carried in.
    parameters: Floats
    usual: Floats
    # The spend that may have gone before the record began.
    opening: Floats

    @property
    def by_kind(self) -> Floats:
        return self.parameters[:-1].reshape(len(KINDS), -1)

    def returns(self, spend: Floats) -> Floats:
        """What each channel brings in each period."""
        return self.steady(self._adstock(spend, self.parameters[-1]))

    def steady(self, spend: Floats) -> Floats:
        """What each channel brings in a period, once that spend has long been kept up."""
        size, _, bend, sharpness, _ = self.by_kind
        level, power = spend / self.usual, np.exp(sharpness)
        returns: Floats = size * level * (1 - bend + bend * level**power) ** (-1 / power)
        return returns

    def steady_slope(self, spend: Floats) -> Floats:
        size, _, bend, sharpness, _ = self.by_kind
        power = np.exp(sharpness)
        flattening = 1 - bend + bend * (spend / self.usual) ** power
        slope: Floats = size / self.usual * (1 - bend) * flattening ** (-1 / power - 1)
        return slope

    def spend_at_slope(self, slope: float) -> Floats:
        """The inverse of `steady_slope`; 0 or infinity where the curve never has that slope."""
        size, _, bend, sharpness, _ = self.by_kind
        power = np.exp(sharpness)
        first_slope = self.steady_slope(0 * size)
        flattening = (size / self.usual * (1 - bend) / slope) ** (power / (1 + power))
        spend = self.usual * (np.maximum(flattening - (1 - bend), 0) / bend) ** (1 / power)
        found: Floats = np.where(
            first_slope <= slope, 0.0, np.where((bend > 0) & (slope > 0), spend, np.inf)
        )
        return found

    def extra_returns(self, spend: Floats) -> Floats:
        """The derivative of each period's return as all of a channel's spend is scaled up."""
        adstock = self._adstock(spend, self.parameters[-1])
        return self.steady_slope(adstock) * adstock

    def gradients(self, spend: Floats) -> tuple[Floats, Floats]:
        """Differentiate `returns`, by period, kind and channel, and then for the opening stock."""
        size, retention, bend, sharpness, _ = self.by_kind
        share = self.parameters[-1]
        adstock = self._adstock(spend, share)
        level, power = adstock / self.usual, np.exp(sharpness)
        raised = level**power
        flattening = 1 - bend + bend * raised
        shape = level * flattening ** (-1 / power)
        slope = self.steady_slope(adstock)
        before = np.concatenate([[share * self.opening], adstock[:-1]])
        logs = np.log(np.where(level > 0, level, 1.0))
        by_kind = [
            shape,
            slope * _accumulated(before - spend, retention),
            size * shape * (1 - raised) / (power * flattening),
            size * shape * (np.log(flattening) / power - bend * raised * logs / flattening),
            slope * adstock * logs,
        ]
        fading = retention ** np.arange(1, len(spend) + 1)[:, None]
        return np.stack(by_kind, axis=1), slope * fading * self.opening

    def jacobian(self, spend: Floats) -> Floats:
        """Differentiate the sum of the channels' returns, by period and parameter."""
        by_kind, by_opening = self.gradients(spend)
        return np.column_stack([by_kind.reshape(len(spend), -1), by_opening.sum(axis=1)])

    def _adstock(self, spend: Floats, opening_share: float) -> Floats:
        """Geometric adstock as a running average, which spreads spend out without adding to it."""
        retention = self.by_kind[RETENTION]
        fresh = (1 - retention) * spend
        fresh[0] += retention * opening_share * self.opening
        return _accumulated(fresh, retention)


def _accumulated(values: Floats, retention: Floats) -> Floats:
    """total[t] = values[t] + retention × total[t − 1], in place. Each pass doubles its reach."""
    reach = 1
    while reach < len(values) and retention.max() > 1e-17:
        values[reach:] += retention * values[:-reach]
        reach, retention = 2 * reach, retention * retention
    return values
