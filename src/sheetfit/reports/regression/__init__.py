"""The Fit line and Regression reports."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from sheetfit.analyses.regression.advice import advice, by_urgency
from sheetfit.analyses.regression.missing import LONE_ROW, why_missing
from sheetfit.analyses.regression.predictions import Estimate
from sheetfit.analyses.regression.result import Regression, analyse_regression
from sheetfit.analyses.row_counts import RowCount, of_regression, text_note
from sheetfit.cells.errors import NA, NUM, RefusalError
from sheetfit.cells.grid.packing import Cells
from sheetfit.cells.options.regression import RegressionSpec
from sheetfit.cells.regression.reader import read_regression
from sheetfit.core.arrays import quiet_arithmetic
from sheetfit.core.terms.transforms.log import LOG
from sheetfit.core.text import quoted
from sheetfit.reports.document import Document
from sheetfit.reports.kind import Kind
from sheetfit.reports.quantities import require_chartable
from sheetfit.reports.regression.brief import REGRESSION, regression_brief
from sheetfit.reports.regression.findings import finding
from sheetfit.reports.regression.line import line_blocks
from sheetfit.reports.regression.wording import (
    NOT_A_CAUSE,
    caveats,
    model_note,
    quantities,
    roles,
    title,
)

__all__ = ["FIT_LINE", "FIT_LINE_KIND", "REGRESSION", "REGRESSION_KIND", "fit_report"]

FIT_LINE = "Fit line"


@quiet_arithmetic()
def fit_report(
    fit: Regression,
    kind: str = FIT_LINE,
    new_x: float | None = None,
    estimates: Sequence[Estimate] = (),
) -> Document:
    """Fit line shows `new_x` in its yellow cell.

    Where there is no line to draw, it gives the Regression report, which lists the `estimates`.
    """
    _require_reportable(fit, new_x)
    as_text = text_note([fit.data.y_strip, *fit.data.rows.strips])
    first, last = (
        [*filter(None, own)] for own in ([as_text, *caveats(fit)], [model_note(fit), NOT_A_CAUSE])
    )
    # A line through yeses and noes would run below 0 and above 1.
    has_line = fit.has_one_number and not fit.sample.is_yes_or_no
    if not (kind == FIT_LINE and has_line and fit.model.estimator.has_standard_errors):
        return regression_brief(fit, estimates, [*first, *last])
    if np.isnan(fit.model.standard_errors[~np.isnan(fit.model.coefficients)]).any():
        raise RefusalError(LONE_ROW.code, LONE_ROW.reason)
    blocks, guidance = line_blocks(fit, new_x)
    warnings, minor = [], []
    for name, found in by_urgency(fit).items():
        if name in fit.serious:
            warnings.append(f"{name}: {advice(fit, found)}")
        elif found.verdict == "Problem":
            minor.append(f"{name}, a minor problem: {advice(fit, found)}")
        elif found.case == "resisted":
            minor.append(advice(fit, found))
    notes = [*first, *minor, *guidance, *last]
    return Document(kind, title(fit), finding(fit), blocks, notes, warnings)


def _require_reportable(fit: Regression, new_x: float | None) -> None:
    fit.require_varying_y()
    fit.require_spare_rows()
    if fit.model.estimator.has_standard_errors and np.isnan(fit.model.residual_sd):
        raise RefusalError(NA, why_missing(fit).reason)
    for factor in fit.model.design.numeric:
        if factor.transform is LOG and (x := quantities(fit)[1][factor.column]).is_date:
            raise RefusalError(
                NUM,
                f"{quoted(x.name)} holds dates, whose log means nothing; "
                "use log=y, or name the other columns as in log=y+Price.",
            )
    sizes = np.array([abs(fit.sample.y).max(), *abs(fit.sample.x).max(axis=0), abs(new_x or 0.0)])
    require_chartable(sizes)


def report_on_ranges(
    kind: str, ranges: Mapping[str, Cells], spec: RegressionSpec, new_x: float | None = None
) -> Document:
    """A report for the ribbon, which may have chosen y without asking, and so says which it is."""
    fit = analyse_regression(ranges["y"], ranges["x"], spec, dates=ranges.get("dates"))
    document = fit_report(fit, kind, new_x)
    if document.name == FIT_LINE:
        return replace(document, notes=[roles(fit), *document.notes])
    return document


def _count_rows(ranges: Mapping[str, Cells], spec: RegressionSpec) -> RowCount:
    y, x, dates = ranges["y"], ranges["x"], ranges.get("dates")
    return of_regression(read_regression(y, x, spec.reading, spec.settings, table_dates=dates))


FIT_LINE_KIND, REGRESSION_KIND = (
    Kind(
        name,
        RegressionSpec,
        ("level", "holdout"),
        ("y", "x"),
        partial(report_on_ranges, name),
        _count_rows,
    )
    for name in (FIT_LINE, REGRESSION)
)
