"""The split of a budget that brings the most, and the budget that best meets a goal."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from sheetfit.core.ad_spend.model import AdSpendModel
from sheetfit.core.ad_spend.response import Response
from sheetfit.core.arrays import Floats, Indexes, Mask

_GRID_STEPS, _FINER_GRIDS = 400, 4
_CLOSE_ENOUGH = 1e-6
# The search stops at transfers of this share of the budget, whose gain is lost in rounding.
_SMALLEST_TRANSFER = 1e-9


class Bounds(NamedTuple):
    lowest: Floats
    highest: Floats


def usual_bounds(
    model: AdSpendModel, current: Floats, is_measured: Mask, move: float, may_restart: Mask
) -> Bounds:
    """A measured channel may take any spend that was seen, up to a share `move` from `current`.

    Any other stays where it is. One that restarts may take that share of its usual spend.
    """
    seen = model.history.spend[model.history.is_spend_known]
    start = np.where((current == 0) & may_restart, model.response.usual, current)
    reach = np.where(is_measured, np.inf if math.isinf(move) else move * start, 0.0)
    return Bounds(
        np.maximum(current - reach, np.minimum(seen.min(axis=0), current)),
        np.minimum(current + reach, np.maximum(seen.max(axis=0), current)),
    )


def within_limits(usual: Bounds, is_measured: Mask, least: Floats, most: Floats) -> Bounds:
    """`least` and `most` are the user's limits, or NaN. They beat the usual bounds."""
    lowest, highest = np.fmin(usual.lowest, most), np.fmax(usual.highest, least)
    return Bounds(
        np.where(is_measured & ~np.isnan(least), least, np.fmax(lowest, least)),
        np.where(is_measured & ~np.isnan(most), most, np.fmin(highest, most)),
    )


def recommended_split(response: Response, current: Floats, budget: float, bounds: Bounds) -> Floats:
    """The best split, unless the current one is as good. The budget may just miss a bound."""
    lowest, highest = bounds
    if not lowest.sum() < budget < highest.sum():
        split = lowest if budget <= lowest.sum() else highest
        is_exact = math.isclose(budget, split.sum()) or not split.any()
        return split if is_exact else split * (budget / split.sum())
    split = _after_transfers(response, _best_on_grid(response, budget, bounds), bounds)
    is_allowed = ((lowest <= current) & (current <= highest)).all()
    may_stay = is_allowed and math.isclose(budget, current.sum())
    gain = (response.steady(split) - response.steady(current)).sum()
    is_no_better = gain <= 1e-12 * abs(response.steady(current)).sum()
    return current.copy() if may_stay and is_no_better else split


def most_profitable(response: Response, worth: float, bounds: Bounds) -> Floats:
    """Each channel's spend with the most profit, where a unit of the outcome is `worth` that much.

    No total binds the channels, so each is searched alone, on ever finer grids.
    """
    (low, high), channels = bounds, np.arange(len(bounds.lowest))
    for _ in range(_FINER_GRIDS):
        levels = np.linspace(low, high, _GRID_STEPS + 1)
        best = (worth * response.steady(levels) - levels).argmax(axis=0)
        low, high = (levels[(best + way).clip(0, _GRID_STEPS), channels] for way in (-1, 1))
    split: Floats = levels[best, channels]
    return split


def least_reaching(response: Response, bounds: Bounds, reaches: Callable[[Floats], bool]) -> Floats:
    """The best split of the smallest budget that reaches a goal, as the highest bounds must."""
    if reaches(bounds.lowest):
        return bounds.lowest
    short, enough = float(bounds.lowest.sum()), bounds.highest
    while enough.sum() - short > _CLOSE_ENOUGH * enough.sum():
        middle = (short + enough.sum()) / 2
        split = _after_transfers(response, _best_on_grid(response, middle, bounds), bounds)
        short, enough = (short, split) if reaches(split) else (middle, enough)
    return enough


def frontier(response: Response, bounds: Bounds) -> tuple[Floats, Floats]:
    """Budgets from the least to the most that the bounds allow, and the most that each brings."""
    lowest, highest = bounds
    _, returns, _ = _tabulated(response, float(highest.sum()), bounds)
    return np.linspace(lowest.sum(), highest.sum(), _GRID_STEPS + 1), returns


def _tabulated(
    response: Response, budget: float, bounds: Bounds
) -> tuple[Floats, Floats, list[Indexes]]:
    """Dynamic programming over steps of the budget, which needs no curve to be concave.

    It gives each channel's spend by its steps, the best return for each number of steps in all,
    and the steps that each channel takes of those that the later ones leave.
    """
    lowest, highest = bounds
    step, counts = (budget - lowest.sum()) / _GRID_STEPS, np.arange(_GRID_STEPS + 1)
    levels = lowest + step * counts[:, None]
    returns = np.where(levels < highest + step, response.steady(levels.clip(max=highest)), -np.inf)
    best, choices = np.where(counts == 0, 0.0, -np.inf), []
    for own in returns.T:
        # Row n, column k: the best of the earlier channels if this one takes k of n steps.
        earlier = sliding_window_view(np.append(np.full(_GRID_STEPS, -np.inf), best), len(counts))
        totals = earlier[:, ::-1] + own
        choices.append(totals.argmax(axis=1))
        best = totals[counts, choices[-1]]
    return levels, best, choices


def _best_on_grid(response: Response, budget: float, bounds: Bounds) -> Floats:
    (lowest, highest), (levels, _, choices) = bounds, _tabulated(response, budget, bounds)
    split, remaining = lowest.copy(), _GRID_STEPS
    for channel in reversed(range(len(split))):
        split[channel] = min(levels[choices[channel][remaining], channel], highest[channel])
        remaining -= choices[channel][remaining]
    # A channel whose last step overshot its bound leaves a little unspent.
    room = highest - split
    whole: Floats = split + room * max(budget - split.sum(), 0.0) / room.sum()
    return whole


def _after_transfers(response: Response, split: Floats, bounds: Bounds) -> Floats:
    """Make the best transfer between two channels while one gains, in ever smaller amounts."""
    lowest, highest = bounds
    split, size = split.copy(), (split - lowest).sum() / 8
    while size > _SMALLEST_TRANSFER * split.sum():
        # Row i, column j: what channel i could give to channel j.
        amounts = np.minimum.outer(split - lowest, highest - split).clip(0, size)
        np.fill_diagonal(amounts, 0.0)
        returns = response.steady(split)
        gains = response.steady(split + amounts) - returns
        gains += (response.steady(split - amounts.T) - returns).T
        giver, taker = np.unravel_index(gains.argmax(), gains.shape)
        if gains[giver, taker] > 1e-15 * abs(returns).sum():
            split[giver] -= amounts[giver, taker]
            split[taker] += amounts[giver, taker]
        else:
            size /= 2
    # Rounding leaves a trace of spend in a channel that was emptied.
    settled: Floats = np.where(split - lowest < size, lowest, split).clip(max=highest)
    return settled
