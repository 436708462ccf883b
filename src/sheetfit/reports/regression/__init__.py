"""The Fit line and Regression reports."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from sheetfit.analyses.regression.advice import advice, failed_checks
from sheetfit.analyses.regression.predictions import LONE_ROW, Estimate
from sheetfit.analyses.regression.result import Regression, analyse_regression
from sheetfit.analyses.row_counts import RowCount, of_regression, text_note
from sheetfit.cells.errors import NUM, RefusalError
from sheetfit.cells.grid.packing import Cells
from sheetfit.cells.options.regression import RegressionSpec
from sheetfit.cells.regression.reader import read_regression
from sheetfit.core.arrays import quiet_arithmetic
from sheetfit.core.terms.transforms.log import LOG
from sheetfit.core.text import quoted
from sheetfit.reports.document import Block, Document, sentences
from sheetfit.reports.kind import Kind
from sheetfit.reports.quantities import require_chartable
from sheetfit.reports.regression.charts import regression_charts
from sheetfit.reports.regression.findings import explanations, finding
from sheetfit.reports.regression.line import line_blocks
from sheetfit.reports.regression.tables import (
    checks_table,
    estimates_table,
    quality_table,
    term_table,
)
from sheetfit.reports.regression.wording import (
    NOT_A_CAUSE,
    caveats,
    model_note,
    quantities,
    roles,
    title,
)

FIT_LINE, REGRESSION = "Fit line", "Regression"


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
    warnings = []
    if kind == FIT_LINE and fit.has_one_number:
        if np.isnan(fit.model.standard_errors[~np.isnan(fit.model.coefficients)]).any():
            raise RefusalError(LONE_ROW.code, LONE_ROW.reason)
        blocks, guidance = line_blocks(fit, new_x)
        warnings = [f"{name}: {advice(fit, found)}" for name, found in failed_checks(fit).items()]
    else:
        kind, (blocks, guidance) = REGRESSION, _regression_blocks(fit, estimates)
    as_text = text_note([fit.data.y_strip, *fit.data.rows.strips])
    notes = filter(None, [as_text, *caveats(fit), *guidance, model_note(fit), NOT_A_CAUSE])
    return Document(kind, title(fit), finding(fit), blocks, list(notes), warnings)


def _regression_blocks(
    fit: Regression, estimates: Sequence[Estimate]
) -> tuple[list[Block], list[str]]:
    blocks: list[Block] = [estimates_table(fit, estimates)] if estimates else []
    if len(fit.effects) > 1 and not fit.has_one_number:
        heading = f"What goes with {quantities(fit)[0].name}"
        if len(fit.data.predictors) > 1:
            heading += ", each with the others held steady"
        blocks.append(sentences(explanations(fit), heading))
    blocks += [term_table(fit), quality_table(fit), checks_table(fit), regression_charts(fit)]
    note = (
        "An interval that spans zero shows no clear link. A VIF above 10 means that a term moves "
        "with the others, as powers of one column do."
    )
    if fit.model.design.logs_y:
        note = f"Estimates are for {fit.fitted_name}, and ln is the natural log. {note}"
    return blocks, [note]


def _require_reportable(fit: Regression, new_x: float | None) -> None:
    fit.require_varying_y()
    fit.require_spare_rows()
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
    return of_regression(read_regression(ranges["y"], ranges["x"], spec.reading, spec.settings))


FIT_LINE_KIND, REGRESSION_KIND = (
    Kind(name, RegressionSpec, ("level",), ("y", "x"), partial(report_on_ranges, name), _count_rows)
    for name in (FIT_LINE, REGRESSION)
)
