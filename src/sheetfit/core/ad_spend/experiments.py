"""What the history alone says of the returns that experiments measured."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from sheetfit.core.ad_spend.history import Experiment
from sheetfit.core.ad_spend.model import AdSpendModel

# In standard errors of their difference.
_DISAGREES = 1.96


class Check(NamedTuple):
    experiment: Experiment
    # For each unit of spend in the experiment's rows. NaN where the spend never varies.
    historical_return: float
    disagrees: bool


def checked_against(model: AdSpendModel, experiments: Sequence[Experiment]) -> list[Check]:
    """`model` was fitted without the experiments."""
    checks = []
    for each in experiments:
        spend = float(model.history.spend[each.rows, each.channel].sum())
        own, error = (v.item(each.channel) / spend for v in model.contributions(each.rows))
        own = own if model.varies[each.channel] else math.nan
        disagrees = abs(own - each.estimate) > _DISAGREES * math.hypot(error, each.error)
        checks.append(Check(each, own, bool(disagrees)))
    return checks
