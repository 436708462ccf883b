"""The report for one x: the points, the fitted line or curve, and its bands."""

import numpy as np

from sheetfit.cells.errors import NUM, RefusalError
from sheetfit.core.text import percent
from sheetfit.formulas.equation import equation
from sheetfit.formulas.fitting import Fit
from sheetfit.reports import charts, wording
from sheetfit.reports.page import DATA, STATUS_ROW
from sheetfit.reports.panel_page import PanelPage
from sheetfit.reports.quantities import Quantity
from sheetfit.reports.results import P_VALUE_FORMAT, add_term_table, quality_figures
from sheetfit.reports.try_value import add_try_value

LINE_POINTS, CURVE_POINTS = 41, 161
LONGEST_EQUATION = 68


def draw_line_report(page: PanelPage, fit: Fit, new_x: float | None) -> list[str]:
    """Draw the body, and give the notes on how to read it."""
    level, is_polynomial = percent(fit.model.level), len(fit.model.design.terms) > 1
    shown = _add_chart(page, fit)
    page.panel_heading("Results")
    if is_polynomial:
        page.panel_row("p-value of the curve", fit.model.f_p_value, num_format=P_VALUE_FORMAT)
        add_term_table(page, fit, leave_out=("t", "p", "VIF"))
        page.gap()
    else:
        _add_slope(page, fit)
    for figure in quality_figures(fit):
        page.panel_row(figure.label, figure.value, num_format=figure.number_format)
    add_try_value(page, fit, new_x)
    return [
        f"With {level} confidence, the true line lies between the thin orange lines. "
        f"About {level} of individual cases should fall between the dashed lines.",
        *charts.sample_note(shown, len(fit.sample.y)),
    ]


def _is_straight(fit: Fit) -> bool:
    return fit.model.design.is_plain and not fit.model.design.logs_y


def _title(fit: Fit) -> str:
    texts = (equation(fit, 1e-4, "×"), equation(fit, 1e-4, "·", names=("y", "x")))
    text = next((text for text in texts if len(text) <= LONGEST_EQUATION), "Fitted curve")
    return f"{text}     R²{' of the log' * fit.model.design.logs_y} = {fit.model.r2:.3f}"


def _add_chart(page: PanelPage, fit: Fit) -> int:
    model, xs, ys = fit.model, fit.sample.x[:, 0], fit.sample.y
    y, (x,) = wording.quantities(fit)
    shown = charts.rows_to_plot(xs, ys, fit.residuals.raw)
    grid = np.linspace(xs.min(), xs.max(), LINE_POINTS if _is_straight(fit) else CURVE_POINTS)
    if not _is_straight(fit):
        # A log bends fastest where the rows crowd together.
        grid = np.union1d(grid, np.quantile(xs, np.linspace(0, 1, LINE_POINTS)))
    line, mean_low, mean_high = model.interval(grid, "mean").T
    _, case_low, case_high = model.interval(grid, "prediction").T

    if not np.isfinite([case_low, case_high]).all():
        raise RefusalError(
            NUM, "The bands around this curve can't be drawn; lower the degree, or add more rows."
        )
    title = page.data_cell(STATUS_ROW, DATA, _title(fit))
    chart = charts.line_chart(page.book, title, hidden_legends=(3, 5))
    x_points = page.data_column(x.name, xs[shown], x.number_format)
    y_points = page.data_column(y.name, ys[shown], y.number_format)
    charts.add_points(chart, "Data", x_points.values, y_points.values, len(shown))

    level = percent(model.level)
    along = page.data_column("Line x", grid, x.number_format).values
    for name, heading, values, look in (
        (
            "Fitted line" if _is_straight(fit) else "Fitted curve",
            "Fitted",
            line,
            charts.FITTED_LINE,
        ),
        (f"{level} confidence band", "Confidence low", mean_low, charts.CONFIDENCE_BAND),
        (f"{level} confidence band", "Confidence high", mean_high, charts.CONFIDENCE_BAND),
        (f"{level} prediction band", "Prediction low", case_low, charts.PREDICTION_BAND),
        (f"{level} prediction band", "Prediction high", case_high, charts.PREDICTION_BAND),
    ):
        column = page.data_column(heading, values, y.number_format)
        charts.add_line(chart, name, along, column.values, **look)

    chart.set_x_axis(charts.fitted_axis(x_points.heading, x, xs))
    chart.set_y_axis(charts.fitted_axis(y_points.heading, y, ys, case_low, case_high))
    page.place_chart(chart, f"Scatter chart of {y.name} against {x.name}, with the fitted line")
    return len(shown)


def _add_slope(page: PanelPage, fit: Fit) -> None:
    model, level = fit.model, percent(fit.model.level)
    slope, margin = float(model.slopes[0]), float(model.margins[-1])
    y, (x,) = wording.quantities(fit)
    y = Quantity("") if model.design.logs_y else y
    per = " per 100 points" if x.is_percent else " per day" if x.unit[0] else ""
    is_ratio = x.unit == y.unit != ("", 1) and model.design.is_plain
    label = "Slope" if is_ratio else f"Slope{per}"
    if not model.design.is_plain:
        label = "Slope (the elasticity)" if model.design.logs_y else "Slope on the log of x"
    elif model.design.logs_y:
        label = f"Slope of the log of y{per}"
    slope_format = (Quantity("") if is_ratio else y).estimate_format(slope, margin)
    page.panel_row(label, slope, num_format=slope_format, bold=True)
    page.panel_row(f"Slope, lower {level}", slope - margin, num_format=slope_format)
    page.panel_row(f"Slope, upper {level}", slope + margin, num_format=slope_format)
    page.panel_row("p-value of the slope", float(model.p_values[-1]), num_format=P_VALUE_FORMAT)
    page.panel_row("Intercept", model.intercept, num_format=y.estimate_format(model.intercept))
