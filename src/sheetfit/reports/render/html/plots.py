"""A chart with every position and label worked out, so that drawing it decides nothing."""

import math
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from sheetfit.core.arrays import Floats
from sheetfit.reports.charts import INK, Chart, Layer, Variable
from sheetfit.reports.render.html.scales import (
    Scale,
    category_scale,
    heading_of,
    number_scale,
    texts_of,
)

# The share of a category's width that its bars fill together.
BARS_WIDTH = 0.6
_PIXELS_PER_POINT = 4 / 3
_BARS = ("bar", "column")
# For up to this many points: their radius in pixels, and their opacity.
_DOTS = ((30, 5.0, 1.0), (600, 3.25, 0.75), (3000, 2.0, 0.45), (math.inf, 1.5, 0.45))


class Series(NamedTuple):
    """An area is given by its outline. None is a gap."""

    mark: Literal["points", "line", "bars", "area"]
    # It is in the legend if it has a name.
    name: str
    colour: str
    x: list[float | None]
    y: list[float | None]
    tips: list[str]
    # The width of a line or the radius of a point, in pixels.
    size: float = 0
    opacity: float = 1
    is_dashed: bool = False
    # Bars reach from here to y, in this one of their category's slots.
    bases: Sequence[float] = ()
    slot: int = 0
    # The text above each point.
    labels: Sequence[str] = ()


class Plot(NamedTuple):
    title: str
    description: str
    x: Scale
    y: Scale
    series: list[Series]
    slots: int
    # Whether x runs up the side, as under bars that lie across.
    is_turned: bool


def plot_of(chart: Chart) -> Plot:
    first, is_scatter = chart.layers[0], chart.x.scale == "numbers"
    bars = [layer for layer in chart.layers if layer.mark in _BARS]
    slots = 1 if chart.is_stacked else max(len(bars), 1)
    series = list(_all_series(chart, slots))
    heights = np.array([y for each in series for y in (*each.y, *each.bases)], dtype=float)
    if is_scatter:
        places = np.concatenate([_numbers(layer.x) for layer in chart.layers])
        x = number_scale(chart.x, places, first.x.number_format)
    else:
        x = category_scale(chart.x, first.x, _places(chart, first), bool(bars))
    y = number_scale(chart.y, heights, first.y.number_format)
    title = heading_of(chart.title)
    return Plot(title, chart.description, x, y, series, slots, first.mark == "bar")


def slot_offset(slot: int, slots: int) -> float:
    """How far the middle of a bar stands from that of its category."""
    return BARS_WIDTH * ((slot + 0.5) / slots - 0.5)


def _all_series(chart: Chart, slots: int) -> Iterator[Series]:
    rows = max(len(layer.y.values) for layer in chart.layers)
    shared_tips = None if chart.x.scale == "numbers" else _tips_by_row(chart, rows)
    # Columns stack upwards and downwards from zero, while areas simply add up.
    above, below, filled, slot = np.zeros(rows), np.zeros(rows), np.zeros(rows), 0
    for layer in chart.layers:
        y = _numbers(layer.y)
        x, count = _places(chart, layer)[: len(y)], len(y)
        bases = np.zeros(count)
        if layer.mark == "area":
            bases = filled[:count].copy()
            filled[:count] += np.nan_to_num(y)
        elif layer.mark in _BARS and chart.is_stacked:
            bases = np.where(y < 0, below[:count], above[:count])
            above[:count] += np.fmax(y, 0)
            below[:count] += np.fmin(y, 0)
        if layer.look.colour is not None:
            name = layer.name or layer.y.heading
            name = name if chart.has_legend and layer.is_in_legend else ""
            tips = shared_tips[:count] if shared_tips else _tips_by_point(layer, chart)
            yield _series(layer, name, x, bases, bases + y, tips)._replace(slot=slot % slots)
        if layer.intervals:
            yield _whiskers(x + slot_offset(slot % slots, slots), *_bounds(layer, bases))
        slot += layer.mark in _BARS


def _series(
    layer: Layer, name: str, x: Floats, bases: Floats, y: Floats, tips: list[str]
) -> Series:
    colour, width, is_dashed = layer.look
    assert colour is not None
    if layer.mark == "area":
        rows = np.flatnonzero(np.isfinite(y))
        outline = np.append(rows, rows[::-1])
        heights = np.append(y[rows], bases[rows[::-1]])
        tips = [tips[row] for row in outline.tolist()]
        return Series("area", name, colour, _listed(x[outline]), _listed(heights), tips)
    series = Series("line", name, colour, _listed(x), _listed(y), tips)
    if layer.mark in _BARS:
        return series._replace(mark="bars", bases=bases.tolist())
    # A line through one point has no length.
    if layer.mark == "points" or np.isfinite(y).sum() == 1:
        radius, opacity = next(look for most, *look in _DOTS if (layer.crowd or len(y)) <= most)
        labels = texts_of(layer.labels) if layer.labels else []
        return series._replace(mark="points", size=radius, opacity=opacity, labels=labels)
    return series._replace(size=width * _PIXELS_PER_POINT, is_dashed=is_dashed)


def _whiskers(x: Floats, lower: Floats, upper: Floats) -> Series:
    """One line, broken after each bar's interval."""
    heights = np.column_stack([lower, upper, np.full(len(x), np.nan)]).ravel()
    size = 1.25 * _PIXELS_PER_POINT
    return Series("line", "", INK, _listed(np.repeat(x, 3)), _listed(heights), [], size)


def _bounds(layer: Layer, bases: Floats | float = 0.0) -> tuple[Floats, Floats]:
    assert layer.intervals is not None
    down, up = map(_numbers, layer.intervals)
    return bases + _numbers(layer.y) - down, bases + _numbers(layer.y) + up


def _tips_by_point(layer: Layer, chart: Chart) -> list[str]:
    x_name, y_name = heading_of(chart.x.title) or layer.x.heading, layer.y.heading
    pairs = zip(texts_of(layer.x), texts_of(layer.y), strict=False)
    return [f"{x_name}: {x}\n{y_name}: {y}" for x, y in pairs]


def _tips_by_row(chart: Chart, rows: int) -> list[str]:
    """Each names its date or category, and then all that the chart has there."""
    x, layers = chart.layers[0].x, [layer for layer in chart.layers if layer.look.colour]
    variables = [each for each in chart.data if each is not x] or [layer.y for layer in layers]
    for layer in layers:
        if layer.intervals:
            names, code = ("Lower", "Upper"), layer.y.number_format
            variables += map(Variable, names, _bounds(layer), (code, code), strict=True)
    lines = [[text] for text in (texts_of(x) + [""] * rows)[:rows]]
    for variable in variables:
        values = variable.values
        # In a waterfall, each column has its amount in one layer and zeros in the rest.
        if chart.is_stacked and not isinstance(values, list):
            values = np.where(values == 0, np.nan, values)
        texts = texts_of(Variable("", values, variable.number_format))
        for own, text in zip(lines, texts, strict=False):
            own.append(text and f"{variable.heading}: {text}")
    return ["\n".join(filter(None, own)) for own in lines]


def _places(chart: Chart, layer: Layer) -> Floats:
    if chart.x.scale in ("numbers", "dates"):
        return _numbers(layer.x)
    return np.arange(float(len(layer.x.values)))


def _numbers(variable: Variable) -> Floats:
    return np.asarray(variable.values, dtype=float)


def _listed(values: Floats) -> list[float | None]:
    listed: list[float | None] = values.tolist()
    for row in np.flatnonzero(~np.isfinite(values)).tolist():
        listed[row] = None
    return listed
