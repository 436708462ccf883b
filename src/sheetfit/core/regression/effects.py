"""Contrasts: how the fit changes when one column of x moves and the others are held steady."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sheetfit.core.arrays import Floats, Indexes
from sheetfit.core.regression.model import LinearModel
from sheetfit.core.regression.residuals import Residuals
from sheetfit.core.terms.design import Design
from sheetfit.core.terms.factors import Categorical, Factor, Numeric
from sheetfit.core.terms.sample import Sample

_CURVE_POINTS = 401
_MOST_AVERAGED = 5000
# In a table of some size, a category that a row or two have is typical of nothing.
_ROWS_TO_BE_CHOOSY, _FEWEST_TO_BE_TYPICAL = 50, 3


class Effect(NamedTuple):
    """The change in the fit, on the scale that was fitted, as one column takes a step."""

    factor: Factor
    before: float
    after: float
    size: float
    margin: float
    # The standard deviation of what the whole column adds to the fitted values.
    strength: float
    # Whether the column has one slope, so that any other step has an effect in proportion.
    has_one_slope: bool

    @property
    def is_clear(self) -> bool:
        return abs(self.size) > self.margin


def find_effects(model: LinearModel, residuals: Residuals, level: float) -> list[Effect]:
    """The effects that the data can tell apart, in the order of their columns."""
    found, sample = [], residuals.sample
    for column in _varying_columns(model, sample):
        factor, values = model.design.factors[column], sample.x[:, column]
        has_one_slope = False
        if isinstance(factor, Categorical):
            steps = _against_baseline(factor, values, is_chosen=bool(model.settings.baseline))
        elif not sample.is_measure(column):
            steps = [(0, 1)]
        else:
            is_straight = bool(np.isnan(model.slopes[model.design.spans[column]][1:]).all())
            has_one_slope = is_straight and not model.estimator.is_logistic
            # A curve has no one slope, so its lower and upper halves are told apart.
            steps = list(pairwise(marks(values, 2 if is_straight else 3)))
        strength = _strength(residuals, column)
        for before, after in steps:
            size, margin = contrast(model, sample, column, before, after, level)
            # A perfect fit leaves rounding where an effect is zero.
            size = 0.0 if abs(size) < 1e-13 * np.ptp(residuals.y) else size
            if not math.isnan(size):
                found.append(Effect(factor, before, after, size, margin, strength, has_one_slope))
    return found


def typical_effect(
    model: LinearModel, sample: Sample, own: Sequence[Effect], level: float
) -> Effect | None:
    """Of one column's effects, the whole of a curve that doesn't turn, or else the largest."""
    if len(sample.y) >= _ROWS_TO_BE_CHOOSY:
        own = [effect for effect in own if _rows_with(sample, effect) >= _FEWEST_TO_BE_TYPICAL]
    if not own:
        return None
    first, last = own[0], own[-1]
    if isinstance(first.factor, Numeric) and len(own) == 2 and first.size * last.size >= 0:
        whole = measured_again(model, sample, first._replace(after=last.after), level)
        return whole._replace(margin=np.nan) if math.isnan(first.margin) else whole
    # A category's effect counts for as much as the rows that it applies to.
    return max(
        own,
        key=lambda effect: (effect.is_clear, abs(effect.size) * _rows_with(sample, effect) ** 0.5),
    )


def _rows_with(sample: Sample, effect: Effect) -> int:
    if not isinstance(effect.factor, Categorical):
        return len(sample.y)
    return int(np.count_nonzero(sample.x[:, effect.factor.column] == effect.after))


def measured_again(model: LinearModel, sample: Sample, effect: Effect, level: float) -> Effect:
    """The same step, in that model and those rows."""
    size, margin = contrast(model, sample, effect.factor.column, effect.before, effect.after, level)
    return effect._replace(size=size, margin=margin)


def _strength(residuals: Residuals, column: int) -> float:
    """A column in a product has no part of its own, so it is judged by shuffling it."""
    design, x = residuals.design, residuals.sample.x
    if not _is_in_product(design, column):
        return float(residuals.part_of_fit(column).std())
    rows = x[_spread_rows(len(x))]
    shuffled = rows.copy()
    shuffled[:, column] = np.random.default_rng(0).permutation(rows[:, column])
    changes = (design.matrix(shuffled) - design.matrix(rows)) @ residuals.solution.slopes
    return float(changes.std() / math.sqrt(2))


def strongest(found: Sequence[Effect], count: int) -> list[Effect]:
    """Choose clear effects first, and each column's largest before its others. Keep their order."""
    by_size = sorted(range(len(found)), key=lambda index: -abs(found[index].size))
    earlier: Counter[tuple[int, bool]] = Counter()
    ranks = {}
    for index in by_size:
        effect = found[index]
        group = (effect.factor.column, effect.is_clear)
        earlier[group] += 1
        ranks[index] = (not effect.is_clear, -effect.strength / earlier[group])
    return [found[index] for index in sorted(sorted(ranks, key=ranks.__getitem__)[:count])]


def turning_point(
    model: LinearModel, sample: Sample, column: int, level: float
) -> tuple[bool, float] | None:
    """Whether a curve's turn is a peak, and where it is; None unless it is clearly in the data."""
    if _is_in_product(model.design, column):
        return None
    values = sample.x[:, column]
    grid = np.linspace(values.min(), values.max(), _CURVE_POINTS)
    rows = np.tile(sample.x[0], (len(grid), 1))
    rows[:, column] = grid
    heights = model.design.matrix(rows) @ model.solution.slopes
    for is_peak, place in ((True, grid[heights.argmax()]), (False, grid[heights.argmin()])):
        drops = (contrast(model, sample, column, place, end, level) for end in grid[[0, -1]])
        if all(abs(drop) > margin for drop, margin in drops):
            return is_peak, float(place)
    return None


def contrast(
    model: LinearModel, sample: Sample, column: int, before: float, after: float, level: float
) -> tuple[float, float]:
    """The effect of one step and its margin. Where that differs by row, it is their mean."""
    varies = model.estimator.is_logistic or _is_in_product(model.design, column)
    rows = _spread_rows(len(sample.y)) if varies else np.array([0])
    weights = np.ones(len(rows)) if sample.weights is None else sample.weights[rows]
    x = np.array([sample.x[rows]] * 2)
    x[0, :, column], x[1, :, column] = before, after
    return model.contrast(x[0], x[1], weights / weights.sum(), level)


def _spread_rows(count: int) -> Indexes:
    """Every row, or a fixed sample of them."""
    if count <= _MOST_AVERAGED:
        return np.arange(count)
    return np.random.default_rng(0).choice(count, _MOST_AVERAGED, replace=False)


def _is_in_product(design: Design, column: int) -> bool:
    return any(factor.column == column for term in design.products for factor in term.factors)


def _against_baseline(
    factor: Categorical, codes: Floats, is_chosen: bool
) -> list[tuple[float, float]]:
    """Unless chosen, a baseline so rare as to blur every comparison gives way to the commonest."""
    counts, first = np.bincount(codes.astype(int)), factor.seen[0]
    stays = is_chosen or factor.pools_others or 4 * counts[first] > counts.max()
    base = first if stays else int(counts.argmax())
    return [(base, code) for code in factor.seen if code != base]


def _varying_columns(model: LinearModel, sample: Sample) -> list[int]:
    """Without an intercept, a constant or a full set of flags gives levels and not changes."""
    columns = [c for c in range(len(sample.predictors)) if model.is_fitted(c)]
    if model.settings.intercept:
        return columns
    flags = [
        c for c in columns if sample.predictors[c].categories is None and not sample.is_measure(c)
    ]
    levels = flags if (sample.x[:, flags].sum(axis=1) == 1).all() else []
    return [c for c in columns if c not in levels and np.ptp(sample.x[:, c]) > 0]


def marks(values: Floats, count: int) -> list[float]:
    """Low, middle and high values, from the 10th to the 90th percentile, in few digits."""
    shares = np.linspace(0.1, 0.9, count)
    found = np.unique(np.quantile(values, shares, method="nearest"))
    if len(found) < count:
        # Most rows share one value, as a channel that seldom spends does.
        others = values[values != found[0]]
        typical = np.quantile(others, [0.5, 0.9][: count - 1], method="nearest")
        found = np.union1d(found[:1], typical)
    if len(found) < count:
        found = np.quantile(np.unique(values), np.linspace(0, 1, count), method="nearest")
    if np.isin(values, found).all():
        return [float(mark) for mark in found]
    decimals = 1 - math.floor(math.log10(np.diff(found).min()))
    rounded = [round(mark, decimals) for mark in found.tolist()]
    return [
        r if values.min() <= r <= values.max() else m for r, m in zip(rounded, found, strict=True)
    ]
