"""Native charts in the house style."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from sheetfit.core.arrays import Floats, Indexes
from sheetfit.reports.page import BLUE, FONT, INK, MUTED, ORANGE, RULE, DataColumn
from sheetfit.reports.quantities import Quantity, without_decimals

MAX_POINTS = 5000
FITTED_LINE = {"color": ORANGE, "width": 2.25}
GUIDE_LINE = {"color": ORANGE, "width": 1.5}
CONFIDENCE_BAND = {"color": ORANGE, "width": 0.75}
PREDICTION_BAND = {"color": MUTED, "width": 1.0, "dash_type": "dash"}
Reference = Sequence[object]


def new_chart(
    book: Any,
    kind: str,
    title: Reference | str,
    has_legend: bool = True,
    hidden_legends: Sequence[int] = (),
    subtype: str | None = None,
) -> Any:
    chart = book.add_chart({"type": kind} | ({"subtype": subtype} if subtype else {}))
    chart.set_title({"name": title, "name_font": _font(11, INK)})
    chart.set_legend(_legend(hidden_legends) if has_legend else {"none": True})
    chart.set_chartarea({"border": {"color": RULE}, "fill": {"color": "#FFFFFF"}})
    chart.show_hidden_data()
    return chart


def line_chart(book: Any, title: Reference, hidden_legends: Sequence[int]) -> Any:
    """A large scatter chart, whose legend keeps to one row."""
    chart = new_chart(book, "scatter", title)
    layout = {"x": 0.02, "y": 0.93, "width": 0.96, "height": 0.055}
    chart.set_legend(_legend(hidden_legends) | {"layout": layout})
    return chart


def add_filled(
    chart: Any, labels: DataColumn, values: DataColumn, colour: str, **extras: object
) -> None:
    """Bars, columns or an area, as the chart is."""
    series = {"name": values.heading, "categories": labels.values, "values": values.values}
    chart.add_series(series | {"fill": {"color": colour}, "gap": 70} | extras)


def intervals(minus: DataColumn, plus: DataColumn) -> dict[str, object]:
    return {
        "type": "custom",
        "minus_values": minus.formula,
        "minus_data": minus.contents,
        "plus_values": plus.formula,
        "plus_data": plus.contents,
        "line": {"color": INK, "width": 1.25},
    }


def names_axis() -> dict[str, object]:
    """Shows every name, where Excel would skip some. A date axis may not have this setting."""
    return category_axis() | {"interval_unit": 1}


def category_axis(title: str = "") -> dict[str, object]:
    return {
        "num_font": _font(9, INK),
        "line": {"color": MUTED},
        "major_tick_mark": "none",
        "label_position": "low",
    } | ({"name": title, "name_font": _font(10, INK)} if title else {})


def time_axis(points: int, days: float | None, ticks: int = 5) -> dict[str, object]:
    """A date axis that spans that many days or, with none, an axis of numbered periods."""
    if days is None:
        return category_axis() | {"interval_unit": points // (ticks + 3) + 1, "num_format": "0"}
    step, (code, unit) = days / ticks, ("d mmm", "days")
    count = math.ceil(step) if step < 5 else 7 * math.ceil(step / 7)
    if step > 200:
        count, code, unit = (
            math.ceil(step / 400),
            "mmm yyyy" if days < 200 * points else "yyyy",
            "years",
        )
    elif step > 28 or days > 25 * points:
        count = next(months for months in (1, 2, 3, 4, 6) if 34 * months >= step)
        code, unit = "mmm yyyy", "months"
    ticking = {"num_format": code, "major_unit": count, "major_unit_type": unit}
    return category_axis() | {"date_axis": True} | ticking


def add_points(
    chart: Any, name: str, x: Reference, y: Reference, count: int, colour: str = BLUE
) -> None:
    size, transparency = (
        (8, 0) if count <= 30 else (5, 25) if count <= 600 else (3 if count <= 3000 else 2, 55)
    )
    marker = {
        "type": "circle",
        "size": size,
        "border": {"none": True},
        "fill": {"color": colour, "transparency": transparency},
    }
    chart.add_series({"name": name, "categories": x, "values": y, "marker": marker})


def add_line(chart: Any, name: Reference | str, x: Reference, y: Reference, **line: object) -> None:
    chart.add_series(
        {"name": name, "categories": x, "values": y, "marker": {"type": "none"}, "line": line}
    )


def axis(title: Reference | str, number_format: str, **settings: object) -> dict[str, object]:
    return {
        "name": title,
        "name_font": _font(10, INK),
        "num_font": _font(9, MUTED),
        "num_format": number_format,
        "line": {"color": RULE},
        "major_gridlines": {"visible": True, "line": {"color": "#EEF1F4", "width": 0.75}},
        "major_tick_mark": "none",
        # At the edge, so that labels don't run through data on both sides of zero.
        "label_position": "low",
    } | settings


def fitted_axis(
    title: Reference | str, quantity: Quantity, *series: Floats, ticks: int = 8
) -> dict[str, object]:
    """An axis with round bounds close to the data, where Excel's own might reach for zero."""
    low, high = min(float(s.min()) for s in series), max(float(s.max()) for s in series)
    rough_step = ((high - low) or abs(high) or 1.0) / (ticks - 2 * quantity.is_date)
    power = math.floor(math.log10(rough_step))
    step = next(m * 10.0**power for m in (1, 2, 5, 10) if m * 10.0**power >= rough_step * 0.999)
    if all((s % 1 == 0).all() for s in series):
        step = max(step, 1.0)
    decimals = max(0, -math.floor(math.log10(step)))
    slack = step / 20
    number_format = quantity.cell_format(decimals, max(abs(low), abs(high)))
    if step >= 1 and "%" not in number_format:
        number_format = without_decimals(number_format)
    if number_format == "0%" and decimals > 2:
        number_format = f"0.{'0' * (decimals - 2)}%"
    bottom = 0.0 if 0 <= low < slack else math.floor((low - slack) / step) * step
    return axis(
        title,
        number_format,
        min=round(bottom, decimals),
        max=round(math.ceil((high + slack) / step) * step, decimals),
        major_unit=round(step, decimals),
    )


def rows_to_plot(*columns: Floats) -> Indexes:
    """Every row, or a repeatable sample that keeps each column's highest and lowest value."""
    count = len(columns[0])
    if count <= MAX_POINTS:
        return np.arange(count)
    extremes = [row for column in columns for row in (column.argmin(), column.argmax())]
    sample = np.random.default_rng(0).choice(count, MAX_POINTS - len(extremes), replace=False)
    return np.unique(np.concatenate([sample, extremes]))


def sample_note(shown: int, count: int) -> list[str]:
    if shown == count:
        return []
    return [
        f"The points shown are a sample of {shown:,} of the {count:,} rows. The fit uses them all."
    ]


def _legend(hidden: Sequence[int]) -> dict[str, object]:
    return {"position": "bottom", "font": _font(9, MUTED), "delete_series": list(hidden)}


def _font(size: int, color: str) -> dict[str, object]:
    return {"name": FONT, "size": size, "color": color, "bold": False}
