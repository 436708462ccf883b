"""The report for one x: the points, the fitted line and its bands."""

import numpy as np

from sheetfit.formulas.equation import equation
from sheetfit.formulas.fitting import Fit
from sheetfit.reports import charts, wording
from sheetfit.reports.page import DATA, STATUS_ROW, Page
from sheetfit.reports.quantities import Quantity
from sheetfit.reports.results import P_VALUE_FORMAT, add_quality_rows
from sheetfit.reports.try_value import add_try_value

CURVE_POINTS = 41
LONGEST_EQUATION = 64


def draw_line_report(page: Page, fit: Fit, new_x: float | None) -> list[str]:
    """Draw the body, and give the notes on how to read it."""
    level = wording.percent(fit.model.level)
    shown = _add_chart(page, fit)
    _add_results(page, fit)
    add_try_value(page, fit, new_x)
    return [
        f"With {level} confidence, the true line lies between the thin orange lines. "
        f"About {level} of individual cases should fall between the dashed lines.",
        *charts.sample_note(shown, len(fit.y)),
    ]


def _add_chart(page: Page, fit: Fit) -> int:
    model, xs = fit.model, fit.x[:, 0]
    y, (x,) = wording.quantities(fit)
    shown = charts.rows_to_plot(xs, fit.y, fit.y - model.predict(xs))
    grid = np.linspace(xs.min(), xs.max(), CURVE_POINTS)
    line, mean_low, mean_high = model.interval(grid, "mean").T
    _, case_low, case_high = model.interval(grid, "prediction").T

    text = equation(fit, 1e-4, "×")
    if len(text) > LONGEST_EQUATION:
        text = equation(fit, 1e-4, "·", names=("y", "x"))
    title = page.data_cell(STATUS_ROW, DATA, f"{text}     R² = {model.r2:.3f}")
    chart = charts.scatter_chart(page.book, title, hidden_legends=(3, 5))
    x_points = page.data_column(x.name, xs[shown], x.number_format)
    y_points = page.data_column(y.name, fit.y[shown], y.number_format)
    charts.add_points(chart, "Data", x_points.values, y_points.values, len(shown))

    level = wording.percent(model.level)
    along = page.data_column("Line x", grid, x.number_format).values
    for name, heading, values, look in (
        ("Fitted line", "Fitted", line, charts.FITTED_LINE),
        (f"{level} confidence band", "Confidence low", mean_low, charts.CONFIDENCE_BAND),
        (f"{level} confidence band", "Confidence high", mean_high, charts.CONFIDENCE_BAND),
        (f"{level} prediction band", "Prediction low", case_low, charts.PREDICTION_BAND),
        (f"{level} prediction band", "Prediction high", case_high, charts.PREDICTION_BAND),
    ):
        column = page.data_column(heading, values, y.number_format)
        charts.add_line(chart, name, along, column.values, **look)

    chart.set_x_axis(charts.fitted_axis(x_points.heading, x, xs))
    chart.set_y_axis(charts.fitted_axis(y_points.heading, y, fit.y, case_low, case_high))
    page.place_chart(chart, f"Scatter chart of {y.name} against {x.name}, with the fitted line")
    return len(shown)


def _add_results(page: Page, fit: Fit) -> None:
    model, level = fit.model, wording.percent(fit.model.level)
    slope, margin = float(model.slopes[0]), float(model.margins[-1])
    y, (x,) = wording.quantities(fit)
    per = " per 100 points" if x.is_percent else " per day" if x.unit[0] else ""
    is_ratio = x.unit == y.unit != ("", 1)
    slope_format = (Quantity("") if is_ratio else y).estimate_format(slope, margin)
    page.panel_heading("Results")
    page.panel_row(
        "Slope" if is_ratio else f"Slope{per}", slope, num_format=slope_format, bold=True
    )
    page.panel_row(f"Slope, lower {level}", slope - margin, num_format=slope_format)
    page.panel_row(f"Slope, upper {level}", slope + margin, num_format=slope_format)
    page.panel_row("p-value of the slope", float(model.p_values[-1]), num_format=P_VALUE_FORMAT)
    page.panel_row("Intercept", model.intercept, num_format=y.estimate_format(model.intercept))
    add_quality_rows(page, fit)
