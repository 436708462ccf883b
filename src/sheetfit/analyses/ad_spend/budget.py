"""Where the next dollar should go."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sheetfit.analyses.ad_spend.result import AdSpend
from sheetfit.analyses.ad_spend.verdicts import TOTAL, require_no_general_doubt
from sheetfit.cells.ad_spend.plans import read_limits
from sheetfit.cells.errors import NUM, VALUE, RefusalError
from sheetfit.cells.grid.layouts import outcome_strip
from sheetfit.cells.grid.packing import Cells, packed
from sheetfit.cells.options import BUDGET_GOALS
from sheetfit.cells.options.specs import BudgetGoal
from sheetfit.cells.table.numbers import read_single
from sheetfit.cells.text.kinds import name_of
from sheetfit.core.ad_spend.budget import (
    Bounds,
    least_reaching,
    most_profitable,
    recommended_split,
    usual_bounds,
    within_limits,
)
from sheetfit.core.ad_spend.prediction import coming_quarter
from sheetfit.core.arrays import Floats
from sheetfit.core.names import name_key
from sheetfit.core.text import quoted
from sheetfit.core.time.calendar import YEAR

# A budget this many times the largest period's spend is for a longer time, whatever the limits.
IMPLAUSIBLE = 3
# A budget copied from a cell that shows it rounded still counts as the limit itself.
_ROUNDING = 1e-4
# A change below this share of the budget isn't worth a mention beside larger ones.
_SMALL_MOVE = 0.005
# The upper end of this interval is too low one time in five.
_PROBABLY = 0.6


class Allocation(NamedTuple):
    """A figure is NaN where it can't be measured, and None where it doesn't apply."""

    channel: str
    current: float
    recommended: float
    change: float
    contribution: float
    marginal_roas: float | None


class Moves(NamedTuple):
    """The channels that get more and less, each with the largest change first."""

    raised: list[int]
    cut: list[int]


class Gain(NamedTuple):
    """A change for each period, and its interval."""

    estimate: float
    lower: float
    upper: float


@dataclass(frozen=True, eq=False)
class Budget:
    """A steady spend on each channel for one period, set against the current spend."""

    fit: AdSpend
    split: Floats
    # The share of its current spend that a channel was allowed to move.
    move: float

    @cached_property
    def allocations(self) -> list[Allocation]:
        """A row for each channel, and then one for their total."""
        model, current, split = self.fit.model, self.fit.current, self.split
        returns, slopes = model.response.steady(split), self.marginal_roas
        known_returns = np.where(model.varies | (current == 0), returns, np.nan)
        columns = [current, split, split - current, known_returns]
        figures = np.column_stack([*columns, np.where(model.varies, slopes, np.nan)]).tolist()
        before, after, measured = float(current.sum()), float(split.sum()), split @ model.varies
        overall = float(slopes @ split / measured) if measured else None
        return [
            *(Allocation(n, *row) for n, row in zip(self.fit.ads.channels, figures, strict=True)),
            Allocation(TOTAL, before, after, self.extra_spend, float(returns.sum()), overall),
        ]

    @property
    def marginal_roas(self) -> Floats:
        return self.fit.model.response.steady_slope(self.split) * self.fit.value

    @property
    def extra_spend(self) -> float:
        before, after = float(self.fit.current.sum()), float(self.split.sum())
        return 0.0 if math.isclose(before, after) else after - before

    @cached_property
    def gain(self) -> Gain:
        """In units of the outcome."""
        fit, splits = self.fit, (self.fit.current, self.split)
        lower, upper = fit.appraisal.bounds(lambda model: model.gain(*splits), fit.spec.level)
        return Gain(float(fit.model.gain(*splits)[0]), float(lower), float(upper))

    @property
    def profit(self) -> Gain | None:
        """Net of spend. It needs a margin."""
        if not (margin := self.fit.spec.margin):
            return None
        return Gain(*(gain * self.fit.value * margin - self.extra_spend for gain in self.gain))

    @cached_property
    def moves(self) -> Moves:
        changes = self.split - self.fit.current
        smallest = min(_SMALL_MOVE * self.split.sum(), abs(changes).max() / 10)
        order = [c for c in (-abs(changes)).argsort().tolist() if abs(changes[c]) > smallest]
        return Moves([c for c in order if changes[c] > 0], [c for c in order if changes[c] < 0])

    @cached_property
    def overspent(self) -> list[int]:
        """The measured channels whose last unit of spend would probably still lose money."""
        fit, split = self.fit, self.split
        _, slopes = fit.appraisal.bounds(lambda model: model.marginal_returns(split), _PROBABLY)
        loses = slopes[:-1] * fit.value * (fit.spec.margin or np.nan) < 1
        channels: list[int] = np.flatnonzero(
            loses & fit.evidence.is_measured & (split > 0)
        ).tolist()
        return channels


def asked_budget(fit: AdSpend, budget: Cells, limits: Cells) -> Budget:
    """The budget in that argument or, without one, in the options."""
    usual = fit.spec.budget or ("least" if fit.spec.target else "current")
    goal = usual if budget is None else _read_budget(budget)
    if fit.spec.target and goal != "least":
        raise RefusalError(VALUE, 'The option target applies only when the budget is "least".')
    return plan_budget(fit, goal, limits)


def plan_budget(
    fit: AdSpend, goal: float | BudgetGoal, limits: Cells = None, default_move: float = math.inf
) -> Budget:
    move, response = fit.spec.move or default_move, fit.model.response
    bounds = spend_bounds(fit, limits, move)
    if goal == "best":
        return Budget(fit, most_profitable(response, _worth(fit), bounds), move)
    if goal == "least":
        return Budget(fit, _least_for_target(fit, bounds), move)
    budget = float(fit.current.sum()) if goal == "current" else goal
    _require_feasible(fit, budget, float(bounds.lowest.sum()), float(bounds.highest.sum()))
    return Budget(fit, recommended_split(response, fit.current, budget, bounds), move)


def best_cut(fit: AdSpend, limits: Cells, move: float) -> Budget:
    """The most profitable spend, or else the best split of the current total if that is less."""
    best = plan_budget(fit, "best", limits, move)
    return best if best.extra_spend < 0 else plan_budget(fit, "current", limits, move)


def spend_bounds(fit: AdSpend, limits: Cells, move: float) -> Bounds:
    least, most = read_limits(limits, fit.ads.channels)
    if (is_crossed := least > most).any():
        name = quoted(fit.ads.channels[int(is_crossed.argmax())])
        raise RefusalError(NUM, f"The least for {name} is above its most; correct its limits.")
    is_measured = np.array(fit.evidence.is_measured)
    # Without a margin, a channel must at least bring in more than it costs.
    clearly_pays = fit.roas(fit.evidence.lower)[:-1] * (fit.spec.margin or 1.0) > 1
    usual = usual_bounds(fit.model, fit.current, is_measured, move, clearly_pays)
    return within_limits(usual, is_measured, least, most)


def _worth(fit: AdSpend) -> float:
    """The profit on each unit of the outcome."""
    if not fit.spec.margin:
        raise RefusalError(
            VALUE,
            'The best budget is that with the most profit; give a margin, as in "margin=40%".',
        )
    _require_measured(fit)
    return fit.spec.margin * fit.value


def _least_for_target(fit: AdSpend, bounds: Bounds) -> Floats:
    if not (target := fit.spec.target):
        raise RefusalError(
            VALUE, 'The least budget needs the outcome to reach in a period, as in "target=50000".'
        )
    _require_measured(fit)

    def outcome(split: Floats) -> float:
        return coming_quarter(fit.model, split)[0].item()

    if (most := outcome(bounds.highest)) < target:
        unit = fit.ads.history.unit
        raise RefusalError(
            NUM,
            f"The target of {amount_text(target)} a {unit} is out of reach. Within the spend seen "
            f"so far and any limits, the most is {amount_text(most)}, "
            f"for a budget of {amount_text(bounds.highest.sum())}.",
        )
    return least_reaching(fit.model.response, bounds, lambda split: outcome(split) >= target)


def _require_measured(fit: AdSpend) -> None:
    require_no_general_doubt(fit)
    if not any(fit.evidence.is_measured):
        raise RefusalError(
            NUM,
            "No channel's effect can be told, so none can take a change in budget; keep the "
            f"current {amount_text(fit.current.sum())} a {fit.ads.history.unit}, and see each "
            "channel's verdict.",
        )


def _require_feasible(fit: AdSpend, budget: float, lowest: float, highest: float) -> None:
    history = fit.ads.history
    unit, largest = history.unit, float(history.spend.sum(axis=1).max())
    if budget > IMPLAUSIBLE * max(largest, lowest):
        per_year = round(YEAR / history.days) if history.days else 1
        advice = f"if it is a year's, divide it by {per_year}" if per_year > 1 else "give less"
        raise RefusalError(
            NUM,
            f"The budget is for one {unit}, and {amount_text(budget)} is far above the most ever "
            f"spent in one, {amount_text(largest)}; {advice}.",
        )
    if lowest * (1 - _ROUNDING) <= budget <= highest * (1 + _ROUNDING):
        return
    _require_measured(fit)
    held = len(fit.ads.channels) - sum(fit.evidence.is_measured)
    staying = f", with {held} whose effect can't be told staying as they are" if held else ""
    raise RefusalError(
        NUM,
        f"Within the spend seen so far and any limits, the channels take from "
        f"{amount_text(lowest)} to {amount_text(highest)} a {unit}{staying}, and not "
        f"{amount_text(budget)}; change the budget{', move' if fit.spec.move else ''} or limits.",
    )


def _read_budget(budget: Cells) -> float | BudgetGoal:
    first = packed(budget, "budget").areas[0]
    if (first.height, first.width) == (1, 1):
        text = name_of(outcome_strip(budget, "budget").cell(0))
        if goal := BUDGET_GOALS.get(name_key(text)):
            return goal
    if (amount := read_single(budget, "budget")) >= 0:
        return amount
    raise RefusalError(
        VALUE,
        'budget must be one number, zero or more, for one period; or "current", "best" or "least".',
    )


def amount_text(value: float) -> str:
    decimals = 0 if abs(value) >= 1000 or value == 0 else 3 - math.floor(math.log10(abs(value)))
    return f"{round(value, decimals):,.12g}"
