"""How the return and the profit change with the size of the budget."""

import math
from dataclasses import dataclass

import numpy as np

from sheetfit.analyses.ad_spend.budget import Budget, plan_budget, spend_bounds
from sheetfit.analyses.ad_spend.result import AdSpend
from sheetfit.cells.grid.packing import Cells
from sheetfit.core.ad_spend.budget import frontier
from sheetfit.core.arrays import Floats

# Profit is nearly flat while it is short of the best by less than this share of the budget.
FLAT = 0.01


@dataclass(frozen=True, eq=False)
class ProfitCurve:
    """Each budget is split in the best way. Gains are for one period, from the current spend."""

    budgets: Floats
    # In profit if there is a margin, and otherwise in the outcome.
    gains: Floats
    # These two need a margin.
    best: Budget | None
    flat: tuple[float, float] | None


def profit_curve(fit: AdSpend, limits: Cells) -> ProfitCurve | None:
    """There is none where no channel's spend may change."""
    bounds = spend_bounds(fit, limits, fit.spec.move or math.inf)
    if np.allclose(bounds.lowest, bounds.highest, atol=0):
        return None
    budgets, returns = frontier(fit.model.response, bounds)
    gains = returns - fit.model.response.steady(fit.current).sum()
    if not fit.spec.margin:
        return ProfitCurve(budgets, gains, None, None)
    profits = gains * fit.value * fit.spec.margin - (budgets - fit.current.sum())
    best = plan_budget(fit, "best", limits)
    total = float(best.split.sum())
    peak = int(abs(budgets - total).argmin())
    drops = np.flatnonzero(profits < profits[peak] - FLAT * max(total, fit.current.sum()))
    first, last = drops[drops < peak].max(initial=-1), drops[drops > peak].min(initial=len(budgets))
    flat = min(float(budgets[first + 1]), total), max(float(budgets[last - 1]), total)
    return ProfitCurve(budgets, profits, best, flat)
