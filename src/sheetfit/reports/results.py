"""The figures that every fit shows."""

import numpy as np

from sheetfit.core.model import Model
from sheetfit.formulas.fitting import Fit
from sheetfit.reports.page import Page
from sheetfit.reports.wording import percent, quantities

P_VALUE_FORMAT = '[<0.001]"< 0.001";0.000'


def term_table(model: Model) -> tuple[list[str], list[list[float]]]:
    """The headings, and for each term the figures under all but the first."""
    level, estimates, margins = percent(model.level), model.coefficients, model.margins
    columns = [estimates, model.standard_errors, estimates - margins, estimates + margins]
    headings = ["Term", "Estimate", "Std error", f"Lower {level}", f"Upper {level}"]
    return headings, np.column_stack(columns).tolist()


def add_quality_rows(page: Page, fit: Fit) -> None:
    model = fit.model
    about = "" if model.has_intercept else " (about zero)"
    page.panel_row(f"R²{about}", model.r2, num_format="0.000")
    page.panel_row(f"Adjusted R²{about}", model.adjusted_r2, num_format="0.000")
    typical_miss, (y, _) = model.residual_sd, quantities(fit)
    page.panel_row(
        "Typical miss (standard error)", typical_miss, num_format=y.estimate_format(typical_miss)
    )
    page.panel_row("Rows used", model.observations, num_format="#,##0")
    page.panel_row("Rows left out", int(fit.data.left_out.sum()), num_format="#,##0")
