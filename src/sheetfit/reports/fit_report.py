"""A fit as a finished sheet."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sheetfit.cells.errors import NUM, RefusalError
from sheetfit.cells.options import FIT_OPTIONS
from sheetfit.cells.options.option_text import options_text
from sheetfit.core.arrays import quiet_arithmetic
from sheetfit.core.blocks import Powers
from sheetfit.core.text import quoted
from sheetfit.formulas.equation import equation
from sheetfit.formulas.fitting import Fit
from sheetfit.formulas.layout import LONE_ROW
from sheetfit.reports import regression, row_counts, wording
from sheetfit.reports.effects import find_effects
from sheetfit.reports.estimates import Estimate, add_estimates
from sheetfit.reports.findings import finding
from sheetfit.reports.line import draw_line_report
from sheetfit.reports.page import WIDE_COLUMNS, Page
from sheetfit.reports.panel_page import PanelPage
from sheetfit.reports.quantities import require_chartable

FIT_LINE, REGRESSION = "Fit line", "Regression"
LONGEST_EQUATION = 600
REPORT_OPTIONS = (*FIT_OPTIONS, "level")


@quiet_arithmetic()
def add_fit_report(
    book: Any,
    fit: Fit,
    kind: str = FIT_LINE,
    source: str = "",
    new_x: float | None = None,
    remark: str = "",
    estimates: Sequence[Estimate] = (),
) -> Page:
    """Add the sheet, with `source` under its finding and `remark` among its notes.

    Fit line shows `new_x` in its yellow cell. Where there is no line to draw, it gives the
    Regression report, which lists the `estimates`.
    """
    _require_reportable(fit, new_x)
    effects = find_effects(fit)
    page: Page
    if kind == FIT_LINE and fit.has_one_number:
        if np.isnan(fit.model.standard_errors[~np.isnan(fit.model.coefficients)]).any():
            raise RefusalError(LONE_ROW.code, LONE_ROW.reason)
        page = PanelPage(book, FIT_LINE)
        notes, warnings = draw_line_report(page, fit, new_x), wording.problems(fit)
    else:
        page = Page(book, REGRESSION, WIDE_COLUMNS)
        if estimates:
            add_estimates(page, fit, estimates)
        notes, warnings = regression.draw_regression_report(page, fit, effects), []
    page.heading(wording.title(fit), finding(fit, effects), source)
    notes = [
        remark,
        row_counts.text_note([fit.data.y_strip, *fit.data.rows.strips]),
        *wording.caveats(fit),
        *notes,
        _model_note(fit),
        wording.NOT_A_CAUSE,
    ]
    page.finish(list(filter(None, notes)), warnings)
    return page


def _require_reportable(fit: Fit, new_x: float | None) -> None:
    fit.require_varying_y()
    fit.require_spare_rows()
    for x, block in zip(wording.quantities(fit)[1], fit.model.design.blocks, strict=True):
        if x.is_date and isinstance(block, Powers) and block.is_logged:
            raise RefusalError(
                NUM,
                f"{quoted(x.name)} holds dates, whose log means nothing; "
                "use log=y, or name the other columns as in log=y+Price.",
            )
    sizes = np.array([abs(fit.sample.y).max(), *abs(fit.sample.x).max(axis=0), abs(new_x or 0.0)])
    require_chartable(sizes)


def _model_note(fit: Fit) -> str:
    """What someone would need in order to repeat the fit, unless the chart's title has it."""
    text = equation(fit, 1e-4, "×") if len(fit.model.design.terms) > 1 else ""
    options = options_text(fit.options)
    parts = [f"{text}."] * (0 < len(text) <= LONGEST_EQUATION) + [f"Options: {options}."] * bool(
        options
    )
    return " ".join(parts)
