"""The Analysis ToolPak's regression output."""

import math
from dataclasses import replace

from sheetfit.analyses.regression.missing import why_missing
from sheetfit.analyses.regression.result import Regression, analyse_regression
from sheetfit.cells.errors import NA, CellError
from sheetfit.cells.grid.packing import Cells
from sheetfit.cells.options.regression import RegressionSpec
from sheetfit.cells.table.rows import Spill
from sheetfit.core.regression.model import INTERCEPT
from sheetfit.formulas.catalog import Job, Result, worksheet_function
from sheetfit.formulas.layout import table
from sheetfit.formulas.regression.estimates import term_row

NO_INTERCEPT = CellError(NA, "The intercept is held at zero, so it has no standard error.")


@worksheet_function(Job.FIT, "level", example="A1:A13, B1:B13")
def lr_summary(known_y: Cells, known_x: Cells, options: RegressionSpec, weights: Cells) -> Result:
    """The Analysis ToolPak's regression output, cell for cell, but live."""
    fit = analyse_regression(known_y, known_x, options, weights)
    fit.require_plain_fit("LR_SUMMARY")
    model = fit.model
    rows: Spill = [
        ["SUMMARY OUTPUT", _departures(fit)],
        [],
        ["Regression Statistics"],
        ["Multiple R", math.sqrt(model.r2)],
        ["R Square", model.r2],
        ["Adjusted R Square", model.adjusted_r2],
        ["Standard Error", model.residual_sd],
        ["Observations", model.observations],
        [],
        *_anova(fit),
        [],
        *_coefficients(fit),
    ]
    return table(rows, why_missing(fit))


def _departures(fit: Regression) -> str:
    """What a reader who knows the ToolPak would otherwise not expect."""
    errors = fit.model.settings.errors
    notes = {
        f"for {fit.fitted_name}": fit.model.design.logs_y,
        "weighted": fit.sample.weights is not None,
        f"{errors} standard errors and F": errors != "classic",
        "clustered standard errors and F": fit.data.cluster is not None,
        "for changes": fit.model.settings.change is not None,
        "terms chosen automatically, so p-values flatter": fit.model.settings.select is not None,
    }
    return ", ".join(note for note, applies in notes.items() if applies)


def _anova(fit: Regression) -> Spill:
    model = fit.model
    explained, terms, freedom = (
        model.explained_squares,
        model.model_freedom,
        model.degrees_of_freedom,
    )
    return [
        ["ANOVA"],
        ["", "df", "SS", "MS", "F", "Significance F"],
        ["Regression", terms, explained, explained / terms, model.f_statistic, model.f_p_value],
        ["Residual", freedom, model.ssr, model.ssr / freedom if freedom else math.nan],
        ["Total", terms + freedom, explained + model.ssr],
    ]


def _coefficients(fit: Regression) -> Spill:
    model = fit.model
    level = f"{fit.spec.level * 100:.10g}"
    level += "%" if "." in level else ".0%"
    bounds = [f"{side} {share}" for share in ("95%", level) for side in ("Lower", "Upper")]
    at_95 = replace(fit, spec=replace(fit.spec, level=0.95))
    held_at_zero: Spill = [] if model.has_intercept else [[INTERCEPT, 0.0, *[NO_INTERCEPT] * 7]]
    return [
        ["", "Coefficients", "Standard Error", "t Stat", "P-value", *bounds],
        *held_at_zero,
        *(
            term_row(usual, own.lower, own.upper)
            for usual, own in zip(at_95.coefficients, fit.coefficients, strict=True)
        ),
    ]
