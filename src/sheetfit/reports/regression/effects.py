"""Each effect as a change that a reader can picture."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sheetfit.analyses.regression.result import Regression
from sheetfit.core.arrays import Floats
from sheetfit.core.regression.effects import Effect
from sheetfit.core.terms.factors import Categorical, Numeric
from sheetfit.core.terms.transforms.base import IDENTITY
from sheetfit.core.terms.transforms.log import LOG
from sheetfit.core.time.calendar import PERIODS
from sheetfit.reports.quantities import Quantity, short_names
from sheetfit.reports.regression.wording import quantities

_THE_REST = "the rest"
_PERIODS = {unit: PERIODS[unit] for unit in ("year", "quarter", "month", "week")}


class Change(NamedTuple):
    """An effect for one natural step in x, on the scale that was fitted."""

    # The words for that step start with `lead`, which is ours, or else with the user's own name.
    lead: str
    step: str
    size: float
    margin: float

    def cause(self, starts_sentence: bool = True) -> str:
        return f"{self.lead.capitalize() if starts_sentence else self.lead} {self.step}".strip()


def change_of(fit: Regression, effect: Effect) -> Change:
    factor, (before, after) = effect.factor, ends(fit, effect)
    name, size, margin = quantities(fit)[1][factor.column].name, effect.size, effect.margin
    if isinstance(factor, Categorical):
        other = before if before == _THE_REST else f'"{before}"'
        return Change("", f'{name} being "{after}" rather than {other}', size, margin)
    if not fit.sample.is_measure(factor.column):
        return Change("", f"{name} being {after} rather than {before}", size, margin)
    if isinstance(factor, Numeric) and effect.has_one_slope and factor.transform in (IDENTITY, LOG):
        return _for_a_step(fit, effect, factor)
    return Change("a rise", f"in {name} from {before} to {after}", size, margin)


def ends(fit: Regression, effect: Effect) -> Sequence[str]:
    """The words for the column's value before and after."""
    factor, data = effect.factor, fit.data
    if isinstance(factor, Categorical):
        names = short_names([factor.categories[code] for code in factor.seen])
        if factor.pools_others and len(np.unique(fit.sample.x[:, factor.column])) > len(names):
            names[0] = _THE_REST
        return [names[factor.seen.index(int(code))] for code in (effect.before, effect.after)]
    if fit.sample.is_measure(factor.column):
        return list(
            map(quantities(fit)[1][factor.column].value_text, (effect.before, effect.after))
        )
    first = data.rows.strips[factor.column].cell(data.rows.start + int(data.used.argmax()))
    return ("FALSE", "TRUE") if isinstance(first, bool) else ("0", "1")


def _for_a_step(fit: Regression, effect: Effect, factor: Numeric) -> Change:
    model, values, (y, xs) = fit.model, fit.sample.x[:, factor.column], quantities(fit)
    x, run = (
        xs[factor.column],
        float(np.ptp(factor.transform.apply(np.array([effect.before, effect.after])))),
    )
    slope, margin = effect.size / run, effect.margin / run
    if factor.transform is LOG:
        percent = 1 if model.design.logs_y else 10
        words, step = f"increase of {percent}% in {x.name}", math.log1p(percent / 100)
    elif x.is_date:
        period, step = _natural_period(values)
        words = f"{period} that passes"
    else:
        shown_per_unit = slope * (10 if model.design.logs_y else y.unit.per_one)
        step = _natural_step(x, float(np.ptp(values)), shown_per_unit)
        words = f"increase of {x.change_text(step)} in {x.name}"
    return Change("each", words, slope * step if effect.size else 0.0, margin * step)


def _natural_period(dates: Floats) -> tuple[str, float]:
    """The longest period that the rows are about that far apart, and its mean length in days."""
    gaps = np.diff(np.unique(dates))
    usual_gap = np.median(gaps) if len(gaps) else 1.0
    return next((p for p in _PERIODS.items() if usual_gap >= 0.9 * p[1]), ("day", 1.0))


def _natural_step(x: Quantity, span: float, slope: float) -> float:
    """One unit of x, unless the data is narrower than that or its effect too small to read."""
    step = 1 / x.unit.per_one
    if 0 < span < step:
        return float(10 ** math.floor(math.log10(span)))
    while 0 < abs(slope) * step < 0.01 and step * 10 <= span:
        step *= 10
    return step
