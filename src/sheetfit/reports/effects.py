"""What each x goes with, as changes that a reader can picture."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from sheetfit.core.arrays import Floats
from sheetfit.core.blocks import Indicators, Powers
from sheetfit.core.calendar import PERIODS
from sheetfit.formulas.fitting import Fit
from sheetfit.reports.quantities import Quantity
from sheetfit.reports.wording import quantities, short, short_names

_PERIODS = {unit: PERIODS[unit] for unit in ("year", "quarter", "month", "week")}
_CURVE_POINTS = 401


@dataclass(frozen=True)
class Change:
    """On the scale that was fitted, with the other columns held steady."""

    # What changes in x, in words.
    cause: str
    size: float
    margin: float

    @property
    def is_clear(self) -> bool:
        return abs(self.size) > self.margin


@dataclass(frozen=True)
class Effect:
    column: int
    # For a sentence: one natural step in x.
    step: Change
    # For a chart, which must compare columns that have different units.
    usual: Change
    # How much its whole column moves the fitted values: their standard deviation.
    strength: float = 0.0


def find_effects(fit: Fit) -> list[Effect]:
    """Those that the data can tell apart, in the order of their columns."""
    found: list[Effect] = []
    for column in _varying_columns(fit):
        block, own = (
            fit.model.design.blocks[column],
            fit.model.slopes[fit.model.design.spans[column]],
        )
        effects: Iterable[Effect]
        if isinstance(block, Indicators):
            effects = _category_effects(fit, column, block)
        elif np.isnan(own[1:]).all():
            effects = [_line_effect(fit, column, block)]
        else:
            effects = _curve_effects(fit, column)
        strength = float(fit.residuals.part_of_fit(column).std())
        found += [replace(e, strength=strength) for e in effects if not math.isnan(e.usual.size)]
    return found


def strongest(found: Sequence[Effect], count: int) -> list[Effect]:
    """Clear ones first, and each column's largest before its others; in their original order."""
    by_size = sorted(range(len(found)), key=lambda index: -abs(found[index].usual.size))
    earlier: Counter[tuple[int, bool]] = Counter()
    ranks = {}
    for index in by_size:
        effect = found[index]
        group = (effect.column, effect.step.is_clear)
        earlier[group] += 1
        ranks[index] = (not effect.step.is_clear, -effect.strength / earlier[group])
    return [found[index] for index in sorted(sorted(ranks, key=ranks.__getitem__)[:count])]


def _varying_columns(fit: Fit) -> list[int]:
    """Without an intercept, a constant or a full set of flags gives levels and not changes."""
    sample, model = fit.sample, fit.model
    columns = [c for c in range(len(sample.predictors)) if model.is_fitted(c)]
    if model.has_intercept:
        return columns
    flags = [
        c for c in columns if sample.predictors[c].categories is None and not sample.is_measure(c)
    ]
    levels = flags if (sample.x[:, flags].sum(axis=1) == 1).all() else []
    return [c for c in columns if c not in levels and np.ptp(sample.x[:, c]) > 0]


def turning_point(fit: Fit, column: int) -> tuple[str, float] | None:
    """Where a curve is "highest" or "lowest", if that is clearly inside the data."""
    values = fit.sample.x[:, column]
    grid = np.linspace(values.min(), values.max(), _CURVE_POINTS)
    heights, _ = _contrast(fit, column, np.full(len(grid), grid[0]), grid)
    for word, index in (("highest", heights.argmax()), ("lowest", heights.argmin())):
        drops, margins = _contrast(fit, column, grid[[index, index]], grid[[0, -1]])
        if (abs(drops) > margins).all():
            return word, float(grid[index])
    return None


def _contrast(fit: Fit, column: int, before: Floats, after: Floats) -> tuple[Floats, Floats]:
    rows = np.tile(fit.sample.x[0], (2, len(before), 1))
    rows[:, :, column] = before, after
    return fit.model.contrast(*rows)


def _change(fit: Fit, column: int, cause: str, before: float, after: float) -> Change:
    (change,) = _changes(fit, column, [cause], [before], [after])
    return change


def _changes(
    fit: Fit, column: int, causes: Sequence[str], before: Sequence[float], after: Sequence[float]
) -> list[Change]:
    sizes, margins = _contrast(fit, column, np.array(before), np.array(after))
    # A perfect fit leaves rounding where an effect is zero.
    sizes[abs(sizes) < 1e-13 * np.ptp(fit.residuals.y)] = 0.0
    return list(map(Change, causes, sizes.tolist(), margins.tolist()))


def _category_effects(fit: Fit, column: int, block: Indicators) -> Iterator[Effect]:
    """Against the baseline, unless that is so rare as to blur every comparison."""
    counts, name = np.bincount(fit.sample.x[:, column].astype(int)), short(block.name)
    base = block.seen[0] if 4 * counts[block.seen[0]] > counts.max() else int(counts.argmax())
    others = [code for code in block.seen if code != base]
    theirs, *names = short_names([block.categories[code] for code in (base, *others)])
    causes = [f'{name} being "{ours}" rather than "{theirs}"' for ours in names]
    steps = _changes(fit, column, causes, [base] * len(others), others)
    for ours, step in zip(names, steps, strict=True):
        yield Effect(column, step, replace(step, cause=f"{name}: {ours} vs {theirs}"))


def _curve_effects(fit: Fit, column: int) -> Iterator[Effect]:
    """A curve has no one slope, so its lower and upper halves are told apart."""
    x = quantities(fit)[1][column]
    marks = _marks(fit.sample.x[:, column], 3)
    for before, after in pairwise(marks):
        span = f"{x.value_text(before)} to {x.value_text(after)}"
        step = _change(fit, column, f"A rise in {x.name} from {span}", before, after)
        yield Effect(column, step, Change(f"{x.name}: {span}", step.size, step.margin))


def _line_effect(fit: Fit, column: int, block: Powers) -> Effect:
    model, values = fit.model, fit.sample.x[:, column]
    y, xs = quantities(fit)
    x, term = xs[column], model.design.spans[column].start
    slope = float(model.slopes[term])
    if not fit.sample.is_measure(column):
        first = fit.data.rows.strips[column].cell(fit.data.rows.start + int(fit.data.used.argmax()))
        on, off = ("TRUE", "FALSE") if isinstance(first, bool) else ("1", "0")
        flagged = _change(fit, column, f"{x.name} being {on} rather than {off}", 0, 1)
        return Effect(column, flagged, replace(flagged, cause=f"{x.name}: {on} vs {off}"))
    if block.is_logged:
        percent = 1 if model.design.logs_y else 10
        cause, step = f"Each increase of {percent}% in {x.name}", math.log1p(percent / 100)
    elif x.is_date:
        period, step = _natural_period(values)
        cause = f"Each {period} that passes"
    else:
        shown_per_unit = slope * (10 if model.design.logs_y else y.unit[1])
        step = _natural_step(x, float(np.ptp(values)), shown_per_unit)
        cause = f"Each increase of {x.change_text(step)} in {x.name}"
    low, high = _marks(values, 2)
    label = f"{x.name}: {x.value_text(low)} to {x.value_text(high)}"
    margin = float(model.margins[term + model.has_intercept])
    usual = _change(fit, column, label, low, high)
    return Effect(column, Change(cause, slope * step if usual.size else 0.0, margin * step), usual)


def _marks(values: Floats, count: int) -> list[float]:
    """Low, middle and high values, from the 10th to the 90th percentile, in few digits."""
    shares = np.linspace(0.1, 0.9, count)
    marks = np.unique(np.quantile(values, shares, method="nearest"))
    if len(marks) < count:
        # Most rows share one value, as a channel that seldom spends does.
        others = values[values != marks[0]]
        typical = np.quantile(others, [0.5, 0.9][: count - 1], method="nearest")
        marks = np.union1d(marks[:1], typical)
    if len(marks) < count:
        marks = np.quantile(np.unique(values), np.linspace(0, 1, count), method="nearest")
    if np.isin(values, marks).all():
        return [float(mark) for mark in marks]
    decimals = 1 - math.floor(math.log10(np.diff(marks).min()))
    rounded = [round(mark, decimals) for mark in marks.tolist()]
    return [
        r if values.min() <= r <= values.max() else m for r, m in zip(rounded, marks, strict=True)
    ]


def _natural_period(dates: Floats) -> tuple[str, float]:
    """The longest period that the rows are about that far apart, and its mean length in days."""
    gaps = np.diff(np.unique(dates))
    usual_gap = np.median(gaps) if len(gaps) else 1.0
    return next((p for p in _PERIODS.items() if usual_gap >= 0.9 * p[1]), ("day", 1.0))


def _natural_step(x: Quantity, span: float, slope: float) -> float:
    """One unit of x, unless the data is narrower than that or its effect too small to read."""
    step = 1 / x.unit[1]
    if 0 < span < step:
        return float(10 ** math.floor(math.log10(span)))
    while 0 < abs(slope) * step < 0.01 and step * 10 <= span:
        step *= 10
    return step
