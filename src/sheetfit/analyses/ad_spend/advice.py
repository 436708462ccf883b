"""All that a report on ad spend says: the returns, a budget, and a test of the model."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from sheetfit.analyses.ad_spend.budget import Budget, asked_budget, best_cut, plan_budget
from sheetfit.analyses.ad_spend.parts import Bridge, bridge
from sheetfit.analyses.ad_spend.profit_curve import ProfitCurve, profit_curve
from sheetfit.analyses.ad_spend.result import AdSpend
from sheetfit.analyses.ad_spend.verdicts import ChannelReturn, channel_returns
from sheetfit.cells.errors import RefusalError
from sheetfit.cells.grid.packing import Cells
from sheetfit.core.ad_spend.evidence import FOLLOWS_DEMAND
from sheetfit.core.ad_spend.holdout import Holdout, hold_out
from sheetfit.core.arrays import quiet_arithmetic

# The share of its current spend that a channel may move in one step.
NEXT_STEP = 0.3
# A move that gains less than this share of what the ads bring isn't worth making.
_TRIVIAL_GAIN = 0.002
_MUCH_MORE = 1.25


@dataclass(frozen=True, eq=False)
class Advice:
    fit: AdSpend
    returns: list[ChannelReturn]
    budget: Budget
    holdout: Holdout | None
    limits: Cells

    @property
    def predicts_poorly(self) -> bool:
        return self.holdout is not None and self.holdout.is_poor

    @property
    def is_model_doubted(self) -> bool:
        fit = self.fit
        # Where demand drives half of the channels, it has probably touched the others too.
        is_mostly_demand = np.isin(fit.evidence.statuses[:-1], FOLLOWS_DEMAND).mean() >= 0.5
        return bool(
            self.predicts_poorly
            or is_mostly_demand
            or fit.appraisal.credits_nearly_all
            or fit.doubts
        )

    @property
    def promises_gain(self) -> bool:
        """Whether the whole interval of the gain is above zero, in a model that can be trusted."""
        return (self.budget.profit or self.budget.gain).lower > 0 and not self.is_model_doubted

    @cached_property
    def better_cut(self) -> Budget | None:
        """A smaller budget within the same step, if that would probably earn much more."""
        budget = self.budget
        if self.fit.spec.budget or budget.extra_spend or not budget.overspent:
            return None
        cut, best = best_cut(self.fit, self.limits, budget.move), self.curve and self.curve.best
        if not (
            best and cut.profit and budget.profit and max(cut.extra_spend, best.extra_spend) < 0
        ):
            return None
        return cut if cut.profit.estimate > _MUCH_MORE * budget.profit.estimate else None

    @cached_property
    def curve(self) -> ProfitCurve | None:
        return profit_curve(self.fit, self.limits)

    @cached_property
    def bridge(self) -> Bridge | RefusalError:
        """Channels that can't be measured count as baseline. A short history has no last year."""
        fit, is_unmeasured = self.fit, ~np.array(self.fit.evidence.is_measured)
        try:
            return bridge(fit, fit.spec.against, is_unmeasured)
        except RefusalError as refusal:
            with suppress(RefusalError):
                return bridge(fit, "previous", is_unmeasured)
            return refusal


@quiet_arithmetic()
def advise(fit: AdSpend, limits: Cells = None) -> Advice:
    """The budget is the spec's or, without one, the next step from the current spend."""
    is_given = fit.spec.budget or fit.spec.target
    budget = asked_budget(fit, None, limits) if is_given else _next_step(fit, limits)
    return Advice(fit, channel_returns(fit), budget, hold_out(fit.model), limits)


def _next_step(fit: AdSpend, limits: Cells) -> Budget:
    """The current total in a better split, unless that would only feed a channel that loses."""
    step = plan_budget(fit, "current", limits, NEXT_STEP)
    loses = fit.roas(fit.evidence.upper)[:-1] * (fit.spec.margin or np.nan) < 1
    takers = step.moves.raised or np.flatnonzero(fit.evidence.is_measured & (step.split > 0))
    if len(takers) and all(loses[c] and c in step.overspent for c in takers):
        return best_cut(fit, limits, step.move)
    is_trivial = step.gain.estimate < _TRIVIAL_GAIN * fit.model.response.steady(fit.current).sum()
    return replace(step, split=fit.current) if is_trivial and limits is None else step
