"""The Regression report: findings, coefficients, metrics and checks, then four charts."""

from collections.abc import Sequence

from sheetfit.formulas.checks import advice
from sheetfit.formulas.fitting import Fit
from sheetfit.reports import wording
from sheetfit.reports.effects import Effect
from sheetfit.reports.findings import explanations
from sheetfit.reports.page import GREEN, HEADING, LEFT, MUTED, RED, RULED, Page
from sheetfit.reports.regression_charts import add_charts
from sheetfit.reports.results import P_VALUE_FORMAT, Figure, add_term_table, quality_figures

_VERDICT_COLOURS = {"OK": GREEN, "Problem": RED, "Cannot tell": MUTED}


def draw_regression_report(page: Page, fit: Fit, effects: Sequence[Effect]) -> list[str]:
    """Draw the body, and give the notes on how to read it."""
    if len(effects) > 1 and not fit.has_one_number:
        steady = ", each with the others held steady" * (len(fit.data.predictors) > 1)
        page.section(f"What goes with {wording.quantities(fit)[0].name}{steady}")
        for sentence in explanations(fit, effects):
            page.text_row([], sentence, **RULED)
        page.gap()
    add_term_table(page, fit)
    page.gap()
    page.section("How well it fits")
    for label, value, number_format, meaning in _metrics(fit):
        page.text_row([label, value], meaning, [number_format], **RULED)
    page.gap()
    page.text_row(["Check", "Verdict"], "Advice", **HEADING)
    for name, finding in fit.findings.items():
        row = page.text_row([name, ""], advice(fit, finding), **RULED)
        colour = _VERDICT_COLOURS[finding.verdict]
        page.put(
            row, LEFT + 1, finding.verdict, bold=True, align="right", font_color=colour, **RULED
        )
    page.gap()
    notes = add_charts(page, fit, effects)
    page.gap()
    scale = f"Estimates are for {fit.fitted_name}, and ln is the natural log. "
    return [
        f"{scale * fit.model.design.logs_y}An interval that spans zero shows no clear link. "
        "A VIF above 10 means that a term moves with the others, as powers of one column do.",
        *notes,
    ]


def _metrics(fit: Fit) -> list[Figure]:
    *quality, used, left_out = quality_figures(fit)
    y, error = wording.quantities(fit)[0], fit.residuals.leave_one_out_rmse()
    return [
        *quality,
        Figure(
            "Typical miss on new rows",
            error,
            y.estimate_format(error) if error < float("inf") else "General",
            "Leave-one-out RMSE: each row predicted from all the others.",
        ),
        Figure(
            "p-value of the whole model",
            fit.model.f_p_value,
            P_VALUE_FORMAT,
            "How often columns with no link at all would fit this well.",
        ),
        used,
        left_out,
    ]
