"""A fit as a finished sheet."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import xlsxwriter

from sheetfit.cells.errors import NUM, RefusalError
from sheetfit.cells.options import FIT_OPTIONS
from sheetfit.formulas.fitting import Fit
from sheetfit.reports.line import draw_line_report
from sheetfit.reports.page import Page
from sheetfit.reports.several import draw_several_report

REPORT_OPTIONS = (*FIT_OPTIONS, "level")
# Leaves room for the squares and products that a report's own formulas take.
LARGEST_NUMBER = 1e100


@contextmanager
def workbook_in_memory(buffer: io.BytesIO, date1904: bool = False) -> Iterator[Any]:
    """A workbook that leaves none of the user's data in temporary files."""
    with xlsxwriter.Workbook(buffer, {"in_memory": True, "date_1904": date1904}) as book:
        yield book


def add_fit_report(book: Any, fit: Fit, source: str = "", new_x: float | None = None) -> Page:
    """Add the sheet. `source` says where the data came from; `new_x` fills the cell to try."""
    fit.require_varying_y()
    fit.require_spare_rows()
    sizes = np.array([abs(fit.y).max(), *abs(fit.x).max(axis=0), abs(new_x or 0.0)])
    if ((sizes > LARGEST_NUMBER) | ((sizes > 0) & (sizes < 1 / LARGEST_NUMBER))).any():
        raise RefusalError(
            NUM, "These numbers are too large or small to chart; change their units."
        )
    if len(fit.model.predictors) > 1:
        page = Page(book, "Regression")
        draw_several_report(page, fit, source)
    else:
        page = Page(book, "Fit line")
        draw_line_report(page, fit, source, new_x)
    return page
