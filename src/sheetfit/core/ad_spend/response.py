"""What spend brings: adstock, then a curve that flattens.

With u the adstock over its usual level, and v = u^q, a channel adds

    size × v / (1 − bend + bend × v^p)^(1/p)

so `size` is what the usual level brings. The curve is straight at a bend of 0, and
p = exp(sharpness) says how abruptly it flattens. With q = exp(toe) above 1 it starts slowly, as an
S does, and at p = 1 it is then Hill's curve.
"""

from dataclasses import dataclass, replace

import numpy as np

from sheetfit.core.ad_spend.adstock import Adstock
from sheetfit.core.arrays import Floats, Mask

KINDS = SIZE, BEND, SHARPNESS, TOE, RETENTION, DELAY = range(6)


def parameters_of(channels: Mask) -> Mask:
    """Mark those of `Response.parameters` that belong to these channels."""
    return np.append(np.tile(channels, len(KINDS)), False)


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

    def having(self, kind: int, values: Floats) -> Response:
        changed = replace(self, parameters=self.parameters.copy())
        changed.by_kind[kind] = values
        return changed

    def mixed(self, other: Response, channels: Mask) -> Response:
        """This response, but with the other's parameters for those channels."""
        parameters = np.where(parameters_of(channels), other.parameters, self.parameters)
        return replace(self, parameters=parameters)

    def adstock(self, spend: Floats) -> Adstock:
        before = self.parameters[-1] * self.opening
        return Adstock(spend, before, self.by_kind[DELAY], self.by_kind[RETENTION])

    def returns(self, spend: Floats) -> Floats:
        """What each channel brings in each period."""
        return self.steady(self.adstock(spend).stock)

    def steady(self, spend: Floats) -> Floats:
        """What each channel brings in a period, once that spend has long been kept up."""
        size, bend, sharpness, toe, *_ = self.by_kind
        level, power = (spend / self.usual) ** np.exp(toe), np.exp(sharpness)
        returns: Floats = size * level * (1 - bend + bend * level**power) ** (-1 / power)
        return returns

    def steady_slope(self, spend: Floats) -> Floats:
        size, bend, sharpness, toe, *_ = self.by_kind
        share, onset, power = spend / self.usual, np.exp(toe), np.exp(sharpness)
        flattening = 1 - bend + bend * share ** (onset * power)
        rise = onset * share ** (onset - 1) / self.usual
        slope: Floats = size * rise * (1 - bend) * flattening ** (-1 / power - 1)
        return slope

    def steady_gradients(self, spend: Floats) -> Floats:
        """Differentiate `steady`, by row of spend, kind and channel."""
        size, bend, sharpness, toe, *_ = self.by_kind
        level, power = (spend / self.usual) ** np.exp(toe), np.exp(sharpness)
        raised = level**power
        flattening = 1 - bend + bend * raised
        shape = level * flattening ** (-1 / power)
        returns, logs = size * shape, np.log(np.where(level > 0, level, 1.0))
        gradients = np.zeros((len(spend), *self.by_kind.shape))
        gradients[:, SIZE] = shape
        gradients[:, BEND] = returns * (1 - raised) / (power * flattening)
        gradients[:, SHARPNESS] = returns * (
            np.log(flattening) / power - bend * raised * logs / flattening
        )
        gradients[:, TOE] = returns * (1 - bend) * logs / flattening
        return gradients

    def extra_returns(self, spend: Floats) -> Floats:
        """The derivative of each period's return as all of a channel's spend is scaled up."""
        stock = self.adstock(spend).stock
        return self.steady_slope(stock) * stock

    def gradients(self, spend: Floats) -> tuple[Floats, Floats]:
        """Differentiate `returns`, by period, kind and channel, and then for the opening stock."""
        adstock = self.adstock(spend)
        by_kind, slope = self.steady_gradients(adstock.stock), self.steady_slope(adstock.stock)
        by_kind[:, RETENTION] = slope * adstock.by_retention()
        by_kind[:, DELAY] = slope * adstock.by_delay()
        return by_kind, slope * adstock.by_spend_before() * self.opening

    def gradients_of_sums(self, spend: Floats, weights: Floats) -> Floats:
        """Differentiate each channel's weighted sum of returns, by parameter and channel."""
        by_kind, by_opening = (np.tensordot(weights, each, 1) for each in self.gradients(spend))
        return np.vstack([*map(np.diag, by_kind), by_opening])

    def jacobian(self, spend: Floats) -> Floats:
        """Differentiate the sum of the channels' returns, by period and parameter."""
        by_kind, by_opening = self.gradients(spend)
        return np.column_stack([by_kind.reshape(len(spend), -1), by_opening.sum(axis=1)])
