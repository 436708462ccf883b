"""Charts as plain data: layers of marks on two axes, in the house colours."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from sheetfit.core.arrays import Floats, Indexes
from sheetfit.core.text import is_huge, scaled
from sheetfit.core.time.calendar import YEAR
from sheetfit.reports.quantities import GENERAL, Quantity, without_decimals

MAX_POINTS = 5000
INK, MUTED, RULE = "#1F2937", "#5B6472", "#D9DEE5"
BLUE, ORANGE, RED, GREEN = "#1F5FA8", "#C8570B", "#B42318", "#1A7F4B"
PALE_BLUE, FAINT = "#8DB4DE", "#858D99"


@dataclass(frozen=True, eq=False)
class Variable:
    """A column of a chart's data. NaN is a gap."""

    heading: str
    values: Floats | list[str] = field(default_factory=list)
    number_format: str = GENERAL


class Look(NamedTuple):
    # None draws nothing, as for the area under a band.
    colour: str | None = BLUE
    # Of a line, in points.
    width: float = 2
    is_dashed: bool = False


FITTED_LINE, GUIDE_LINE = Look(ORANGE, 2.25), Look(ORANGE, 1.5)
CONFIDENCE_BAND, PREDICTION_BAND = Look(ORANGE, 0.75), Look(MUTED, 1.0, is_dashed=True)


class Layer(NamedTuple):
    """Areas stack. Bars lie across, with their x down the side, and columns stand up."""

    mark: Literal["points", "line", "bar", "column", "area"]
    x: Variable
    y: Variable
    look: Look = Look()
    # The report's own words. Without them, the legend shows the heading of y.
    name: str = ""
    is_in_legend: bool = True
    # Points are drawn as small as this many of them need to be.
    crowd: int = 0
    # For bars and columns: how far each interval reaches down and up.
    intervals: tuple[Variable, Variable] | None = None
    # For points: the text beside each.
    labels: Variable | None = None


class Axis(NamedTuple):
    """A "ranks" axis has no labels. A user's text in a title must be a variable's heading."""

    scale: Literal["numbers", "names", "periods", "dates", "ranks"]
    title: Variable | str = ""
    number_format: str = GENERAL
    bounds: tuple[float, float] | None = None
    # The distance between labels and, for dates, its unit.
    step: float | None = None
    step_unit: str = ""


@dataclass(frozen=True)
class Chart:
    # A user's text must be a variable's heading.
    title: Variable | str
    # For a screen reader.
    description: str
    layers: Sequence[Layer]
    x: Axis
    y: Axis
    has_legend: bool = True
    # Columns to list beside the page in this order, whether or not they are drawn.
    data: Sequence[Variable] = ()
    # Whether columns stand on one another, as areas always do.
    is_stacked: bool = False


def time_axis(points: int, days: float | None, ticks: int = 5) -> Axis:
    """A date axis that spans that many days or, with none, an axis of numbered periods."""
    if days is None:
        return Axis("periods", number_format="0", step=points // (ticks + 3) + 1)
    step = days / ticks
    if step > 200:
        code = "mmm yyyy" if days < 200 * points else "yyyy"
        return Axis("dates", "", code, step=math.ceil(step / 400), step_unit="years")
    if step > 28 or days > 25 * points:
        count = next(months for months in (1, 2, 3, 4, 6) if 34 * months >= step)
        # A label stands where its month's step falls, which in weeks or days is not the 1st.
        code = "mmm yyyy" if days > 25 * points or days > YEAR else "d mmm"
        return Axis("dates", "", code, step=count, step_unit="months")
    count = math.ceil(step) if step < 5 else 7 * math.ceil(step / 7)
    return Axis("dates", "", "d mmm", step=count, step_unit="days")


def fitted_axis(title: Variable | str, quantity: Quantity, *series: Floats, ticks: int = 8) -> Axis:
    """An axis with round bounds close to the data, where Excel's own might reach for zero."""
    low, high = min(float(s.min()) for s in series), max(float(s.max()) for s in series)
    rough_step = ((high - low) or abs(high) or 1.0) / (ticks - 2 * quantity.is_date)
    power = math.floor(math.log10(rough_step))
    step = next(m * 10.0**power for m in (1, 2, 5, 10) if m * 10.0**power >= rough_step * 0.999)
    if all((s % 1 == 0).all() for s in series):
        step = max(step, 1.0)
    decimals = max(0, -math.floor(math.log10(step)))
    padding = step / 20
    largest = max(abs(low), abs(high))
    number_format = quantity.cell_format(decimals, largest)
    if step >= 1 and "%" not in number_format:
        number_format = without_decimals(number_format)
    if is_huge(largest) and not quantity.is_percent:
        number_format = quantity.scale_format(largest, min(step, 1000 ** scaled(largest)[1] / 10))
    if number_format == "0%" and decimals > 2:
        number_format = f"0.{'0' * (decimals - 2)}%"
    bottom = 0.0 if 0 <= low < padding else math.floor((low - padding) / step) * step
    bounds = round(bottom, decimals), round(math.ceil((high + padding) / step) * step, decimals)
    return Axis("numbers", title, number_format, bounds, round(step, decimals))


def rows_to_plot(*columns: Floats, most: int = MAX_POINTS) -> Indexes:
    """Every row, or a repeatable sample that keeps each column's highest and lowest value."""
    count = len(columns[0])
    if count <= most:
        return np.arange(count)
    extremes = [row for column in columns for row in (column.argmin(), column.argmax())]
    sample = np.random.default_rng(0).choice(count, most - len(extremes), replace=False)
    return np.unique(np.concatenate([sample, extremes]))


def sample_note(shown: int, count: int) -> list[str]:
    if shown == count:
        return []
    return [
        f"The points shown are a sample of {shown:,} of the {count:,} rows. The fit uses them all."
    ]
