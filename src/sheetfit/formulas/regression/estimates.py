"""The fitted line itself."""

import math

from sheetfit.analyses.regression.advice import redundancy_note
from sheetfit.analyses.regression.equation import equation
from sheetfit.analyses.regression.missing import why_no_error
from sheetfit.analyses.regression.result import Coefficient, Regression, analyse_regression
from sheetfit.cells.errors import NA, CellError
from sheetfit.cells.grid.packing import Cells
from sheetfit.cells.options.regression import RegressionSpec
from sheetfit.cells.table.rows import Spill, Value
from sheetfit.core.names import find_name
from sheetfit.formulas.catalog import EVERY_NUMBER, Job, Result, worksheet_function
from sheetfit.formulas.layout import table

_ABSORBED = CellError(NA, "With absorb, each group has its own level in place of one intercept.")


@worksheet_function(Job.FIT, "term", example='A1:A13, B1:C13, "term=Ads"')
def lr_slope(known_y: Cells, known_x: Cells, options: RegressionSpec, weights: Cells) -> Result:
    """How much y changes for each extra unit of x. With several terms, a row of slopes in the
    order of the columns, or the one named by the option term.
    """
    fit = analyse_regression(known_y, known_x, options, weights)
    design = fit.model.design
    slopes = list(map(estimate, design.labels, fit.model.slopes.tolist(), strict=True))
    if options.term is None:
        return [slopes]
    # A column with one term, such as its log, also answers to its own name.
    aliases = {
        name: span.start
        for predictor, span in zip(fit.data.predictors, design.spans, strict=False)
        for name in (predictor.name, predictor.alias, predictor.spare_alias)
        if span.stop - span.start == 1
    }
    aliases |= {label.replace("×", "*"): place for place, label in enumerate(design.labels)}
    return slopes[find_name(options.term, design.labels, "term", aliases)]


@worksheet_function(Job.FIT, example="A1:A13, B1:B13", units={EVERY_NUMBER: "known_y"})
def lr_intercept(known_y: Cells, known_x: Cells, options: RegressionSpec, weights: Cells) -> Result:
    """The fitted value of y, or of its log or log odds, where every term is zero."""
    model = analyse_regression(known_y, known_x, options, weights).model
    return model.intercept if model.fixed_effects is None else _ABSORBED


@worksheet_function(Job.FIT, example='A1:A13, B1:B13, "log=both"')
def lr_equation(known_y: Cells, known_x: Cells, options: RegressionSpec, weights: Cells) -> Result:
    """The fitted equation as text, with enough digits to reproduce the predictions."""
    return equation(analyse_regression(known_y, known_x, options, weights), tolerance=1e-10)


@worksheet_function(Job.FIT, "level", example='A1:A13, B1:C13, "errors=hc3"')
def lr_coefs(known_y: Cells, known_x: Cells, options: RegressionSpec, weights: Cells) -> Result:
    """A table of each term's estimate, standard error, t, p, 95% confidence interval and VIF."""
    return coefficient_table(analyse_regression(known_y, known_x, options, weights))


def coefficient_table(fit: Regression) -> Spill:
    rows = (
        term_row(row, "" if inflation is None else inflation)
        for row, inflation in zip(fit.coefficients, fit.variance_inflation, strict=True)
    )
    headings = ["Term", "Estimate", "Std error", "t", "p", "Lower", "Upper", "VIF"]
    return table([headings, *rows], why_no_error(fit))


def term_row(row: Coefficient, *extras: Value) -> list[Value]:
    """A term that was set aside has its reason in place of every figure."""
    term, *figures = *row, *extras
    if math.isnan(row.estimate):
        return [term, *[estimate(row.term, row.estimate)] * len(figures)]
    return [term, *figures]


def estimate(term: str, value: float) -> Value:
    return CellError(NA, redundancy_note(term)) if math.isnan(value) else value
