"""A chart's axis as a range of numbers with labelled ticks, whatever it measures."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sheetfit.core.arrays import Floats
from sheetfit.core.time.calendar import MONTH, as_dates, as_days
from sheetfit.reports.charts import Axis, Variable, fitted_axis
from sheetfit.reports.quantities import GENERAL, Quantity
from sheetfit.reports.render.html.number_formats import speller

_MOST_TICKS = 40


class Scale(NamedTuple):
    title: str
    low: float
    high: float
    ticks: list[float]
    labels: list[str]
    has_grid: bool = False
    # A name can't be inferred from its neighbours, so none may be skipped.
    has_names: bool = False


def heading_of(title: Variable | str) -> str:
    return title if isinstance(title, str) else title.heading


def number_scale(axis: Axis, values: Floats, number_format: str) -> Scale:
    """`number_format` is that of the values, for an axis that has none of its own."""
    values = np.array(axis.bounds) if axis.bounds else values[np.isfinite(values)]
    fitted = fitted_axis("", Quantity("", number_format), values if len(values) else np.zeros(1))
    assert fitted.bounds is not None
    assert fitted.step is not None
    low, high = axis.bounds or fitted.bounds
    step = axis.step if axis.step and high - low < _MOST_TICKS * axis.step else fitted.step
    steps = range(math.ceil(low / step - 1e-6), math.floor(high / step + 1e-6) + 1)
    ticks = [count * step for count in steps]
    spell = speller(fitted.number_format if axis.number_format == GENERAL else axis.number_format)
    high = high if high > low else low + step
    return Scale(heading_of(axis.title), low, high, ticks, list(map(spell, ticks)), has_grid=True)


def category_scale(axis: Axis, x: Variable, places: Floats, has_bars: bool) -> Scale:
    """`places` are where the rows of x stand: at their dates, or else at 0, 1, 2 and so on."""
    title, low, high = heading_of(axis.title), float(places.min()), float(places.max())
    labels: Sequence[str]
    if axis.scale == "dates":
        ticks = _date_ticks(low, high, int(axis.step or 1), axis.step_unit)
        labels = list(map(speller(axis.number_format), ticks))
    elif axis.scale == "ranks":
        ticks, labels = [], []
    else:
        step = int(axis.step or 1)
        ticks, labels = places[::step].tolist(), texts_of(x)[::step]
    if has_bars or low == high:
        margin = float(np.diff(np.unique(places)).min(initial=high - low or 1)) / 2
        low, high = low - margin, high + margin
    return Scale(title, low, high, ticks, list(labels), has_names=axis.scale == "names")


def texts_of(variable: Variable) -> list[str]:
    """Its values as they are shown, with nothing for a gap."""
    if isinstance(variable.values, list):
        return variable.values
    spell = _rounded if variable.number_format in (GENERAL, "") else speller(variable.number_format)
    return ["" if value != value else spell(value) for value in variable.values.tolist()]


def _rounded(value: float) -> str:
    return f"{value:,.0f}" if 1e4 <= abs(value) < 1e15 else f"{value:.5g}"


def _date_ticks(first: float, last: float, step: int, unit: str) -> list[float]:
    """They count from the first date, so that each stands on a period that it names."""
    if unit == "days":
        return [float(day) for day in np.arange(first, last + 1e-9, step)]
    start, end = as_dates(np.array([first, last])).astype("datetime64[M]")
    months = np.arange(start, end + MONTH, step * (12 if unit == "years" else 1) * MONTH)
    firsts, nexts = (as_days(each.astype("datetime64[D]")) for each in (months, months + MONTH))
    days = np.minimum(firsts + first - firsts[0], nexts - 1)
    return [day for day in days.tolist() if first <= day <= last]
