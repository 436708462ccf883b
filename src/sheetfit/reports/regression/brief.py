"""The Regression report: a page of drivers, then the checks, the terms and the residuals."""

from collections.abc import Sequence

from sheetfit.analyses.regression.predictions import Estimate
from sheetfit.analyses.regression.result import Regression
from sheetfit.reports.document import Block, Document, NewPage, sentences
from sheetfit.reports.regression.charts import regression_charts
from sheetfit.reports.regression.drivers import driver_blocks
from sheetfit.reports.regression.findings import explanations
from sheetfit.reports.regression.headline import headline, key_figures
from sheetfit.reports.regression.sentences import effect_sentence
from sheetfit.reports.regression.tables import (
    checks_table,
    estimates_table,
    quality_table,
    term_table,
)
from sheetfit.reports.regression.wording import quantities

REGRESSION = "Regression"


def regression_brief(fit: Regression, estimates: Sequence[Estimate], notes: list[str]) -> Document:
    title, reasons, stated = headline(fit)
    blocks: list[Block] = [estimates_table(fit, estimates)] if estimates else []
    blocks += [key_figures(fit), *driver_blocks(fit)]
    blocks.append(NewPage("The detail, and whether it can be trusted"))
    blocks.append(checks_table(fit))
    said = effect_sentence(fit, stated) if stated else title
    if others := [sentence for sentence in explanations(fit) if sentence != said]:
        heading = f"What {'else ' if stated else ''}goes with {quantities(fit)[0].name}"
        steady = ", each with the others held steady" if len(fit.columns) > 1 else ""
        blocks.append(sentences(others, heading + steady))
    blocks += [NewPage("The model"), quality_table(fit), term_table(fit)]
    if charts := regression_charts(fit):
        blocks += [NewPage("How the fit misses"), charts]
    return Document(REGRESSION, title, reasons, blocks, [*_guidance(fit), *notes], is_brief=True)


def _guidance(fit: Regression) -> list[str]:
    model = fit.model
    notes = [
        "A typical effect is the change in the fit as a column goes from a usual low to a usual "
        "high, its 10th and 90th percentiles, or from one category to another."
    ]
    if model.design.logs_y:
        notes.append(f"Estimates are for {fit.fitted_name}, and ln is the natural log.")
    if model.estimator.is_logistic:
        notes.append(
            "Estimates are log odds. Effects are changes in the chance, averaged over rows."
        )
    if model.estimator.has_standard_errors:
        notes.append(
            "An interval that spans zero shows no clear link. A VIF above 10 means that a term "
            "moves with the others, as powers and products do."
        )
    return [" ".join(notes)]
