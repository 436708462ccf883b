"""Whether a fit can be trusted, and whether another would do better."""

import math

from sheetfit.analyses.regression.advice import advice
from sheetfit.analyses.regression.comparison import compare
from sheetfit.analyses.regression.result import Regression, analyse_regression
from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.cells.grid.packing import Cells
from sheetfit.cells.options.regression import RegressionSpec
from sheetfit.cells.table.rows import LONGEST_TEXT, Spill
from sheetfit.formulas.catalog import Job, Result, worksheet_function
from sheetfit.formulas.layout import table


@worksheet_function(Job.JUDGE, "level", example="A1:A13, B1:C13")
def lr_check(known_y: Cells, known_x: Cells, options: RegressionSpec, weights: Cells) -> Result:
    """Whether the fit can be trusted: seven checks, each with a verdict of OK, Problem or Cannot
    tell, and a sentence on what to do.
    """
    return check_table(analyse_regression(known_y, known_x, options, weights))


def check_table(fit: Regression) -> Spill:
    fit.require_varying_y()
    rows: Spill = [["Check", "Verdict", "Statistic", "p", "Advice"]]
    for name, finding in fit.findings.items():
        figures = (
            value if math.isfinite(value) else "" for value in (finding.statistic, finding.p)
        )
        rows.append([name, finding.verdict, *figures, advice(fit, finding)])
    return table(rows)


@worksheet_function(
    Job.JUDGE, "level", example="A1:A13, B1:C13", units={"Leave-one-out RMSE": "known_y"}
)
def lr_compare(known_y: Cells, known_x: Cells, options: RegressionSpec, weights: Cells) -> Result:
    """The line, curves, logs, and the model without each x, best first by the error of predicting
    each row from the others or, in time, later rows from earlier. Each row shows its options.
    """
    return comparison_table(analyse_regression(known_y, known_x, options, weights))


def comparison_table(fit: Regression) -> Spill:
    rows = compare(fit)
    if any(len(row.options) > LONGEST_TEXT for row in rows):
        raise RefusalError(VALUE, "These options are too long to list; shorten the headers.")
    return table([["Model", "Options", "Leave-one-out RMSE", "Adjusted R2", "Note"], *rows])
