"""A fit as a finished sheet."""

import io
from typing import Any

import numpy as np
import xlsxwriter

from sheetfit.cells.errors import NUM, RefusalError
from sheetfit.cells.options import FIT_OPTIONS
from sheetfit.formulas.fitting import Fit
from sheetfit.reports import wording
from sheetfit.reports.line import draw_line_report
from sheetfit.reports.page import Page
from sheetfit.reports.several import draw_several_report

REPORT_OPTIONS = (*FIT_OPTIONS, "level")
# Leaves room for the squares and products that a report's own formulas take.
LARGEST_NUMBER = 1e100


def workbook_in_memory(buffer: io.BytesIO, date1904: bool = False) -> Any:
    """A workbook that leaves none of the user's data in temporary files."""
    return xlsxwriter.Workbook(buffer, {"in_memory": True, "date_1904": date1904})


def add_fit_report(
    book: Any, fit: Fit, source: str = "", new_x: float | None = None, remark: str = ""
) -> Page:
    """Add the sheet. `source` goes above the chart, and `remark` below it."""
    fit.require_varying_y()
    fit.require_spare_rows()
    sizes = np.array([abs(fit.y).max(), *abs(fit.x).max(axis=0), abs(new_x or 0.0)])
    if ((sizes > LARGEST_NUMBER) | ((sizes > 0) & (sizes < 1 / LARGEST_NUMBER))).any():
        raise RefusalError(
            NUM, "These numbers are too large or small to chart; change their units."
        )
    is_line = len(fit.model.predictors) == 1
    page = Page(book, "Fit line" if is_line else "Regression")
    page.heading(wording.title(fit), wording.finding(fit), source)
    notes = draw_line_report(page, fit, new_x) if is_line else draw_several_report(page, fit)
    page.finish(list(filter(None, [remark, *wording.caveats(fit), *notes, wording.NOT_A_CAUSE])))
    return page
