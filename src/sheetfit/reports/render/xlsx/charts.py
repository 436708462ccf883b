"""Charts as native Excel charts."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from xlsxwriter.utility import quote_sheetname, xl_range_abs, xl_rowcol_to_cell

from sheetfit.reports.charts import INK, MUTED, RULE, Axis, Chart, Layer, Variable

# Explicit, because a sheet copied into a workbook takes that workbook's theme.
FONT = "Arial"


class DataColumn:
    """References to a column of values and to its heading, in the forms that XlsxWriter takes."""

    def __init__(self, sheet: str, top: int, column: int, contents: Sequence[object]) -> None:
        corners = (top + 1, column, top + len(contents), column)
        self.contents, self.heading, self.values = contents, [sheet, top, column], [sheet, *corners]
        self.cells = str(xl_range_abs(*corners))
        self.formula = f"={quote_sheetname(sheet)}!{self.cells}"
        self._first = (top + 1, column)

    def address(self, index: int) -> str:
        return str(xl_rowcol_to_cell(self._first[0] + index, self._first[1], True, True))


def draw(
    book: Any, chart: Chart, place: Callable[[Variable], DataColumn], title: object = None
) -> Any:
    """`place` says where a variable's cells are. `title` is a cell to show as the title."""
    first = chart.layers[0].mark
    kind = "scatter" if chart.x.scale == "numbers" else first
    is_stacked = chart.is_stacked or kind == "area"
    native = book.add_chart({"type": kind} | ({"subtype": "stacked"} if is_stacked else {}))
    overlay = None
    for variable in chart.data:
        place(variable)
    for layer in chart.layers:
        if kind != "scatter" and layer.mark != first:
            overlay = overlay or book.add_chart({"type": layer.mark})
        (overlay or native).add_series(_series(layer, place, book.respell))
    if overlay:
        native.combine(overlay)
    across, up = (chart.y, chart.x) if kind == "bar" else (chart.x, chart.y)
    native.set_x_axis(_axis(across, place))
    native.set_y_axis(_axis(up, place))
    own = book.respell(chart.title) if isinstance(chart.title, str) else place(chart.title).heading
    native.set_title({"name": title or own, "name_font": _font(11, INK)})
    hidden = [number for number, layer in enumerate(chart.layers) if not layer.is_in_legend]
    legend = {"position": "bottom", "font": _font(9, MUTED), "delete_series": hidden}
    if title:
        # A large chart's legend keeps to one row.
        legend["layout"] = {"x": 0.02, "y": 0.93, "width": 0.96, "height": 0.055}
    native.set_legend(legend if chart.has_legend else {"none": True})
    native.set_chartarea({"border": {"color": RULE}, "fill": {"color": "#FFFFFF"}})
    native.show_hidden_data()
    return native


def _series(
    layer: Layer, place: Callable[[Variable], DataColumn], respell: Callable[[str], str]
) -> dict[str, object]:
    x, y, (colour, width, is_dashed) = place(layer.x), place(layer.y), layer.look
    series: dict[str, object] = {"categories": x.values, "values": y.values}
    series["name"] = respell(layer.name) or y.heading
    if layer.labels is not None:
        # Calc shows no label that refers to a cell, and XlsxWriter would take "A!B1" for one.
        custom = [{"value": str(text).replace("!", "!\u2060")} for text in layer.labels.values]
        look = {"position": "above", "font": _font(9, INK)}
        series["data_labels"] = {"value": True, "custom": custom, **look}
    if layer.mark == "points":
        return series | {"marker": _dots(layer.crowd or len(y.contents), colour)}
    if layer.mark == "line":
        line = {"color": colour, "width": width} | ({"dash_type": "dash"} if is_dashed else {})
        # A line through one point has no length, so it needs a mark.
        dash = {
            "type": "long_dash",
            "size": 20,
            "fill": {"color": colour},
            "border": {"none": True},
        }
        return series | {"line": line, "marker": dash if len(y.contents) == 1 else {"type": "none"}}
    series |= {"fill": {"color": colour} if colour else {"none": True}, "gap": 70}
    if layer.intervals:
        minus, plus = map(place, layer.intervals)
        series["x_error_bars" if layer.mark == "bar" else "y_error_bars"] = {
            "type": "custom",
            "minus_values": minus.formula,
            "minus_data": minus.contents,
            "plus_values": plus.formula,
            "plus_data": plus.contents,
            "line": {"color": INK, "width": 1.25},
        }
    return series


def _dots(count: int, colour: str | None) -> dict[str, object]:
    sizes = ((30, 8, 0), (600, 5, 25), (3000, 3, 55), (math.inf, 2, 55))
    size, transparency = next(look for most, *look in sizes if count <= most)
    fill = {"color": colour, "transparency": transparency}
    return {"type": "circle", "size": size, "border": {"none": True}, "fill": fill}


def _axis(axis: Axis, place: Callable[[Variable], DataColumn]) -> dict[str, object]:
    # At the edge, labels don't run through data on both sides of zero.
    options: dict[str, object] = {"major_tick_mark": "none", "label_position": "low"}
    if axis.title:
        # XlsxWriter would read some texts as formulas, so a user's text is shown from its cell.
        name = axis.title if isinstance(axis.title, str) else place(axis.title).heading
        options |= {"name": name, "name_font": _font(10, INK)}
    if axis.scale == "numbers":
        grid = {"visible": True, "line": {"color": "#EEF1F4", "width": 0.75}}
        options |= {"num_font": _font(9, MUTED), "line": {"color": RULE}, "major_gridlines": grid}
        low, high = axis.bounds or (None, None)
        scale = {"min": low, "max": high, "major_unit": axis.step}
        return options | scale | {"num_format": axis.number_format}
    dates = {"date_axis": True, "major_unit": axis.step, "major_unit_type": axis.step_unit}
    by_scale: dict[str, Mapping[str, object]] = {
        # Excel would skip some names.
        "names": {"interval_unit": 1},
        "periods": {"interval_unit": axis.step, "num_format": axis.number_format},
        "dates": dates | {"num_format": axis.number_format},
        "ranks": {"label_position": "none"},
    }
    return {**options, "num_font": _font(9, INK), "line": {"color": MUTED}, **by_scale[axis.scale]}


def _font(size: int, color: str) -> dict[str, object]:
    return {"name": FONT, "size": size, "color": color, "bold": False}
