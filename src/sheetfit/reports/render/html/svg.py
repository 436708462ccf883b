"""A plot as SVG, for a mailed file or a notebook, where no script may run."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from sheetfit.reports.render.html.markup import Html, html, joined
from sheetfit.reports.render.html.plots import BARS_WIDTH, Plot, Series, slot_offset
from sheetfit.reports.render.html.scales import Scale

# In pixels, for the labels' font.
_LETTER, _LINE = 6.5, 14


@dataclass(frozen=True)
class _Frame:
    """Where the data is drawn within the picture."""

    plot: Plot
    left: float
    top: float
    right: float
    bottom: float

    def across(self, scale: Scale, value: float) -> float:
        return self.left + (self.right - self.left) * _share(scale, value)

    def up(self, scale: Scale, value: float) -> float:
        return self.bottom - (self.bottom - self.top) * _share(scale, value)

    def at(self, x: float, y: float) -> tuple[float, float]:
        if self.plot.is_turned:
            return self.across(self.plot.y, y), self.up(self.plot.x, x)
        return self.across(self.plot.x, x), self.up(self.plot.y, y)


def as_svg(plot: Plot, width: int, height: int) -> Html:
    foot, side = (plot.y, plot.x) if plot.is_turned else (plot.x, plot.y)
    left = 12 + _LETTER * max(map(len, side.labels), default=0) + 22 * bool(side.title)
    right = width - (8 if foot.has_names else 30)
    letters = max(int((right - left) / max(len(foot.ticks), 1) / _LETTER), 4)
    labels = [textwrap.wrap(text, letters) if foot.has_names else [text] for text in foot.labels]
    below = 10 + _LINE * max(map(len, labels), default=0) + 20 * bool(foot.title)
    frame = _Frame(plot, left, 10, right, height - below)
    box = f"{left} 0 {right - left} {frame.bottom}"
    marks = (mark for series in plot.series for mark in _marks(series, frame))
    return html(t"""<svg viewBox="0 0 {width} {height}" role="img" aria-label="{plot.description}">
{_side_axis(side, frame)}{_foot_axis(foot, labels, frame, height)}
<svg x="{left}" width="{right - left}" height="{frame.bottom}" viewBox="{box}">{marks}</svg>
</svg>{_legend(plot)}""")


def _share(scale: Scale, value: float) -> float:
    return (value - scale.low) / (scale.high - scale.low)


def _side_axis(scale: Scale, frame: _Frame) -> Iterator[Html]:
    for tick, label in zip(scale.ticks, scale.labels, strict=True):
        y = frame.up(scale, tick)
        if scale.has_grid:
            yield html(t'<path class="grid" d="M{frame.left} {y:.1f}H{frame.right}"/>')
        yield html(t'<text x="{frame.left - 6}" y="{y + 4:.1f}" text-anchor="end">{label}</text>')
    turn = f"translate(14 {(frame.top + frame.bottom) / 2}) rotate(-90)"
    yield html(t'<text class="name" transform="{turn}">{scale.title}</text>')


def _foot_axis(scale: Scale, labels: list[list[str]], frame: _Frame, height: int) -> Iterator[Html]:
    free_from = 0.0
    for tick, lines in zip(scale.ticks, labels, strict=True):
        x, half = frame.across(scale, tick), _LETTER * max(map(len, lines), default=0) / 2
        if scale.has_grid:
            yield html(t'<path class="grid" d="M{x:.1f} {frame.top}V{frame.bottom}"/>')
        if x - half < free_from and not scale.has_names:
            continue
        free_from = x + half + _LETTER
        for number, line in enumerate(lines, 1):
            y = frame.bottom + 3 + _LINE * number
            yield html(t'<text x="{x:.1f}" y="{y}" text-anchor="middle">{line}</text>')
    middle = (frame.left + frame.right) / 2
    yield html(t'<text class="name" x="{middle}" y="{height - 5}">{scale.title}</text>')


def _marks(series: Series, frame: _Frame) -> Iterator[Html]:
    places = [
        None if x is None or y is None else frame.at(x, y)
        for x, y in zip(series.x, series.y, strict=True)
    ]
    runs = (filter(None, run) for is_drawn, run in groupby(places, bool) if is_drawn)
    path = "".join("M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in run) for run in runs)
    if series.mark == "bars":
        yield from _bars(series, frame)
        return
    if series.mark == "area":
        yield html(t'<path d="{path}" fill="{series.colour}"/>')
    elif series.mark == "line":
        dashes = "6 4" if series.is_dashed else "none"
        stroke = html(t'stroke="{series.colour}" stroke-width="{series.size:.2f}"')
        yield html(t'<path d="{path}" fill="none" {stroke} stroke-dasharray="{dashes}"/>')
    # Unseen dots carry the tooltips of lines and areas.
    radius, opacity = (series.size, series.opacity) if series.mark == "points" else (5, 0)
    dots = (
        html(
            t'<circle cx="{at[0]:.1f}" cy="{at[1]:.1f}" r="{radius}"><title>{tip}</title></circle>'
        )
        for at, tip in zip(places, series.tips, strict=False)
        if at
    )
    yield html(t'<g fill="{series.colour}" fill-opacity="{opacity}">{dots}</g>')
    for at, label in zip(places, series.labels, strict=False):
        if at:
            # The label stays within the frame.
            half = _LETTER * len(label) / 2
            x, y = min(max(at[0], frame.left + half), frame.right - half), max(at[1] - 8, _LINE)
            yield html(t'<text class="name" x="{x:.1f}" y="{y:.1f}">{label}</text>')


def _bars(series: Series, frame: _Frame) -> Iterator[Html]:
    slots, places = frame.plot.slots, sorted({x for x in series.x if x is not None})
    spacing = min((after - before for before, after in pairwise(places)), default=1)
    half, offset = spacing * BARS_WIDTH / slots / 2, spacing * slot_offset(series.slot, slots)
    for x, base, y, tip in zip(series.x, series.bases, series.y, series.tips, strict=True):
        if x is not None and y is not None:
            (x0, y0), (x1, y1) = frame.at(x + offset - half, base), frame.at(x + offset + half, y)
            path = f"M{x0:.1f} {y0:.1f}H{x1:.1f}V{y1:.1f}H{x0:.1f}z"
            yield html(t'<path d="{path}" fill="{series.colour}"><title>{tip}</title></path>')


def _legend(plot: Plot) -> Html:
    def key(series: Series) -> Html:
        thickness, dashes = 2 if series.mark == "line" else 9, "4 2" if series.is_dashed else "none"
        stroke = html(t'stroke="{series.colour}" stroke-width="{thickness}"')
        line = html(t'<path d="M0 5H16" {stroke} stroke-dasharray="{dashes}"/>')
        return html(t'<span><svg width="16" height="10">{line}</svg> {series.name}</span>')

    return html(t'<p class="legend">{joined(key(each) for each in plot.series if each.name)}</p>')
