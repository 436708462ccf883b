"""What a model says of the returns that experiments measured."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sheetfit.core.ad_spend.history import Experiment, History
from sheetfit.core.ad_spend.model import AdSpendModel
from sheetfit.core.ad_spend.response import Response
from sheetfit.core.arrays import Floats
from sheetfit.core.distributions import chi_squared_tail

# In standard errors of their difference.
_DISAGREES = 1.96
_DISPUTED = 0.05


class Check(NamedTuple):
    experiment: Experiment
    # For each unit of spend in the experiment's rows. NaN where the spend never varies.
    historical_return: float
    disagrees: bool


def measured_return(history: History, response: Response, experiment: Experiment) -> float:
    """What the experiment would have found if this response were true."""
    return sum(
        float(weights @ response.returns(spend)[:, experiment.channel])
        for spend, weights in _arms(history, experiment)
    )


def measured_gradient(history: History, response: Response, experiment: Experiment) -> Floats:
    arms = _arms(history, experiment)
    gradient: Floats = np.sum([response.gradients_of_sums(*arm) for arm in arms], axis=0)
    return gradient[:, experiment.channel]


def _arms(history: History, experiment: Experiment) -> list[tuple[Floats, Floats]]:
    """The spend with and without what was tested, each with the weights of its returns."""
    channel, rows, share = experiment.channel, experiment.rows, experiment.untested_share
    weights = rows / (history.spend[rows, channel].sum() * (1 - share))
    if share == 0:
        return [(history.spend, weights)]
    return [(history.spend, weights), (history.spend * np.where(rows, share, 1)[:, None], -weights)]


def with_their_spread(experiments: Sequence[Experiment]) -> tuple[Experiment, ...]:
    """Widen the errors of like tests that disagree, by DerSimonian and Laird's random effect."""
    widened = []
    for own in experiments:
        kind = own.channel, own.untested_share > 0
        alike = [each for each in experiments if (each.channel, each.untested_share > 0) == kind]
        estimates, weights = np.array([(each.estimate, each.error**-2) for each in alike]).T
        spread = float(weights @ (estimates - np.average(estimates, weights=weights)) ** 2)
        if len(alike) == 1 or chi_squared_tail(spread, len(alike) - 1) > _DISPUTED:
            widened.append(own)
            continue
        variance = (spread - len(alike) + 1) / (weights.sum() - weights @ weights / weights.sum())
        widened.append(own._replace(error=math.sqrt(own.error**2 + variance), is_disputed=True))
    return tuple(widened)


def checked_against(model: AdSpendModel, experiments: Sequence[Experiment]) -> list[Check]:
    """`model` was fitted without the experiments."""
    checks, fit = [], (model.history, model.response)
    for each in experiments:
        own = measured_return(*fit, each) if model.varies[each.channel] else math.nan
        error = float(model.errors(measured_gradient(*fit, each)))
        disagrees = abs(own - each.estimate) > _DISAGREES * math.hypot(error, each.error)
        checks.append(Check(each, own, disagrees))
    return checks
