"""All that a report on ad spend says: the returns, a budget, and a test of the model."""

from dataclasses import dataclass

import numpy as np

from sheetfit.analyses.ad_spend.budget import Budget, plan_budget
from sheetfit.analyses.ad_spend.result import AdSpend
from sheetfit.analyses.ad_spend.verdicts import ChannelReturn, channel_returns
from sheetfit.core.ad_spend.evidence import FOLLOWS_DEMAND
from sheetfit.core.ad_spend.holdout import Holdout, hold_out
from sheetfit.core.arrays import quiet_arithmetic

# The share of its current spend that a channel may move in one step.
NEXT_STEP = 0.3


@dataclass(frozen=True, eq=False)
class Advice:
    fit: AdSpend
    returns: list[ChannelReturn]
    budget: Budget
    holdout: Holdout | None

    @property
    def predicts_poorly(self) -> bool:
        return self.holdout is not None and self.holdout.is_poor

    @property
    def is_model_doubted(self) -> bool:
        fit = self.fit
        # Where demand drives half of the channels, it has probably touched the others too.
        is_mostly_demand = np.isin(fit.evidence.statuses[:-1], FOLLOWS_DEMAND).mean() >= 0.5
        return bool(
            self.predicts_poorly or is_mostly_demand or fit.model.credits_nearly_all or fit.doubts
        )

    @property
    def promises_gain(self) -> bool:
        """Whether the whole interval of the gain is above zero, in a model that can be trusted."""
        return (self.budget.profit or self.budget.gain).lower > 0 and not self.is_model_doubted


@quiet_arithmetic()
def advise(fit: AdSpend) -> Advice:
    """The budget is the spec's or, without one, the current spend split a step from today."""
    if fit.spec.budget:
        budget = plan_budget(fit, fit.spec.budget)
    else:
        budget = plan_budget(fit, float(fit.current.sum()), default_move=NEXT_STEP)
    return Advice(fit, channel_returns(fit), budget, hold_out(fit.model))
