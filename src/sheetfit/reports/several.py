"""The report for several x: actual against fitted, and a table of the terms."""

import math

import numpy as np

from sheetfit.formulas.fitting import Fit
from sheetfit.reports import charts, wording
from sheetfit.reports.page import HEADING, RULED, Page
from sheetfit.reports.quantities import Quantity
from sheetfit.reports.results import add_quality_rows, term_table


def draw_several_report(page: Page, fit: Fit) -> list[str]:
    """Draw the body, and give the notes on how to read it."""
    y, _ = wording.quantities(fit)
    shown = _add_chart(page, fit)
    page.panel_heading("Results")
    add_quality_rows(page, fit)
    _add_terms(page, fit)
    return [
        f"Each estimate is the change in {y.name} for one more unit of that column, with the "
        "others held steady. An interval that spans zero shows no clear link.",
        *charts.sample_note(shown, len(fit.y)),
    ]


def _add_chart(page: Page, fit: Fit) -> int:
    y, _ = wording.quantities(fit)
    fitted = fit.model.predict(fit.x)
    shown = charts.rows_to_plot(fitted, fit.y, fit.y - fitted)
    ends = np.array([fitted.min(), fitted.max()])
    across = page.data_column(f"Fitted {y.name}", fitted[shown], y.number_format)
    up = page.data_column(f"Actual {y.name}", fit.y[shown], y.number_format)
    diagonal = page.data_column("Perfect fit", ends, y.number_format).values

    chart = charts.scatter_chart(page.book, f"Actual against fitted     R² = {fit.model.r2:.3f}")
    charts.add_points(chart, "Data", across.values, up.values, len(shown))
    charts.add_line(chart, "Perfect fit", diagonal, diagonal, **charts.FITTED_LINE)
    chart.set_x_axis(charts.fitted_axis(across.heading, y, fitted))
    chart.set_y_axis(charts.fitted_axis(up.heading, y, fit.y, ends))
    page.place_chart(chart, f"Scatter chart of actual against fitted {y.name}")
    return len(shown)


def _add_terms(page: Page, fit: Fit) -> None:
    model = fit.model
    headings, rows = term_table(model)
    page.table_row(headings, **HEADING)
    for term, figures, margin in zip(model.terms, rows, model.margins.tolist(), strict=True):
        estimate = figures[0]
        shown_as = (
            "General" if math.isnan(estimate) else Quantity(term).estimate_format(estimate, margin)
        )
        page.table_row([term, *figures], num_format=shown_as, **RULED)
    page.table_row([])
