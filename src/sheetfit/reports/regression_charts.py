"""The Regression report's charts."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sheetfit.core.arrays import Floats
from sheetfit.core.distributions import normal_quantiles
from sheetfit.core.text import percent
from sheetfit.formulas.fitting import Fit
from sheetfit.reports import charts, wording
from sheetfit.reports.effects import Effect, strongest
from sheetfit.reports.page import PALE_BLUE, DataColumn, Page
from sheetfit.reports.quantities import Quantity

MOST_BARS = 12
_PLAIN = Quantity("")


def add_charts(page: Page, fit: Fit, effects: Sequence[Effect]) -> list[str]:
    """Draw them, and give any notes on what they leave out."""
    y, residuals, design = wording.quantities(fit)[0], fit.residuals, fit.model.design
    predicted, misses = design.unscaled_y(residuals.fitted), residuals.raw
    if fit.sample.weights is not None:
        misses = residuals.weighted(misses) / np.sqrt(fit.model.mean_weight)
    shown = charts.rows_to_plot(predicted, fit.sample.y, misses)
    miss_unit = _PLAIN if design.logs_y or y.is_date else y
    miss_name = f"{'Weighted r' if fit.sample.weights is not None else 'R'}esidual"
    miss_name += " of the log" * design.logs_y

    fitted = _Series(page, f"Fitted {y.name}", y, predicted[shown])
    actual = _Series(page, f"Actual {y.name}", y, fit.sample.y[shown])
    residual = _Series(page, miss_name, miss_unit, misses[shown])
    ends = np.array([predicted.min(), predicted.max()])

    ranks = np.unique(np.linspace(0, len(misses) - 1, len(shown)).round().astype(int))
    normal = _Series(page, "Normal quantile", _PLAIN, normal_quantiles(len(misses))[ranks])
    ordered = _Series(page, f"{miss_name}, sorted", miss_unit, np.sort(misses)[ranks])
    reach = normal.values[[0, -1]]

    bars = [e for e in effects if np.isfinite(_bounds(fit, e)).all()]
    page.chart_row(
        _scatter(page, "Actual against fitted", fitted, actual, (ends, ends)),
        _bars(page, fit, strongest(bars, MOST_BARS)[::-1]) if bars else None,
    )
    page.chart_row(
        _scatter(
            page, "Residuals: look for a curve or a funnel", fitted, residual, (ends, 0 * ends)
        ),
        _scatter(
            page,
            "Normal quantiles: look for points off the line",
            normal,
            ordered,
            (reach, misses.mean() + misses.std(ddof=1) * reach),
        ),
    )
    notes = [
        "Each bar is what the coefficients give for the change in its label. Numbers run from "
        "a usual low to a usual high, so that different units compare."
        + f" The {MOST_BARS} strongest are shown."
        * (len(bars) > MOST_BARS)
    ]
    return notes * bool(bars) + charts.sample_note(len(shown), len(misses))


class _Series:
    def __init__(self, page: Page, name: str, quantity: Quantity, values: Floats) -> None:
        self.quantity, self.values = quantity, values
        self.column: DataColumn = page.data_column(name, values, quantity.number_format)


def _scatter(
    page: Page, title: str, x: _Series, y: _Series, guide: tuple[Floats, Floats]
) -> tuple[Any, str]:
    chart = charts.new_chart(page.book, "scatter", title, has_legend=False)
    # A quarter of the area, so as crowded as four times the points.
    charts.add_points(chart, "Data", x.column.values, y.column.values, 4 * len(x.values))
    along, up = (
        page.data_column(f"Guide {name}", values, "General").values
        for name, values in zip("xy", guide, strict=True)
    )
    charts.add_line(chart, "Guide", along, up, **charts.GUIDE_LINE)
    chart.set_x_axis(charts.fitted_axis(x.column.heading, x.quantity, x.values, ticks=5))
    chart.set_y_axis(charts.fitted_axis(y.column.heading, y.quantity, y.values, guide[1]))
    return chart, f"Scatter chart. {title}"


def _bounds(fit: Fit, effect: Effect) -> Floats:
    values: Floats = effect.usual.size + effect.usual.margin * np.array([0.0, -1.0, 1.0])
    return np.expm1(values) if fit.model.design.logs_y else values


def _bars(page: Page, fit: Fit, effects: Sequence[Effect]) -> tuple[Any, str]:
    y = wording.quantities(fit)[0]
    unit = Quantity("", "0%") if fit.model.design.logs_y else _PLAIN if y.is_date else y
    sizes, lows, highs = np.array([_bounds(fit, effect) for effect in effects]).T
    labels = page.data_column("Change in x", [effect.usual.cause for effect in effects], "@")
    bars = page.data_column(f"Change in {y.name}", sizes, unit.number_format)
    minus = page.data_column("Down to lower", sizes - lows, unit.number_format)
    plus = page.data_column("Up to upper", highs - sizes, unit.number_format)
    title = f"Coefficients, with {percent(fit.model.level)} intervals"
    chart = charts.new_chart(page.book, "bar", title, has_legend=False)
    charts.add_filled(chart, labels, bars, PALE_BLUE, x_error_bars=charts.intervals(minus, plus))
    chart.set_y_axis(charts.names_axis())
    chart.set_x_axis(charts.fitted_axis(bars.heading, unit, lows, highs, 0 * sizes, ticks=4))
    return chart, f"Bar chart. {title}"
