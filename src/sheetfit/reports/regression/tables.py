"""The tables of the reports on a regression."""

import math
from collections.abc import Sequence

import numpy as np

from sheetfit.analyses.regression.advice import advice, by_urgency
from sheetfit.analyses.regression.predictions import Estimate
from sheetfit.analyses.regression.result import Regression
from sheetfit.core.text import counted, percent
from sheetfit.reports.document import Figure, Labelled, Row, Table, Tone
from sheetfit.reports.quantities import GENERAL, Quantity
from sheetfit.reports.regression.wording import (
    as_shown,
    case_text,
    caveat,
    estimate_margin,
    opening,
    quantities,
)

# Below 0.001 the digits are 0.00, so this shows "< 0.001" with the reader's own decimal mark.
P_VALUE_FORMAT = '[<0.001]"< "0.00"1";0.000'


_VERDICT_TONES: dict[str, Tone] = {
    "OK": "good",
    "Problem": "bad",
    "Minor": "muted",
    "Cannot tell": "doubtful",
}


def term_table(fit: Regression) -> Table:
    level, rows = percent(fit.spec.level), []
    for row, vif in zip(fit.coefficients, fit.variance_inflation, strict=True):
        estimate, margin = np.nan_to_num([row.estimate, row.upper - row.estimate]).tolist()
        code = Quantity(row.term).estimate_format(estimate, margin)
        inflation = math.nan if vif is None else vif
        figures = [_figure(row.estimate, code, 9), _figure(row.standard_error, code, 6)]
        figures += [_figure(row.t, "0.00", 4), _figure(row.p, P_VALUE_FORMAT, 3)]
        figures += [_figure(row.lower, code, 6), _figure(row.upper, code, 6)]
        rows.append(Row([row.term, *figures, _figure(inflation, "[<1000]0.0;#,##0", 3)]))
    headings = [
        "Term",
        "Estimate",
        "Std error",
        "z" if math.isinf(fit.model.error_freedom) else "t",
        "p",
        f"Lower {level}",
        f"Upper {level}",
        "VIF",
    ]
    if not fit.model.estimator.has_standard_errors:
        return Table(Row(headings[:2]), [Row(row.cells[:2]) for row in rows])
    return Table(Row(headings), rows)


def _figure(value: float, number_format: str, digits: int) -> Figure:
    return Figure(value, number_format, f"{value:.{12 if abs(value) >= 1e6 else digits}g}")


def quality_figures(fit: Regression) -> list[Labelled]:
    """R², adjusted R², the typical miss, and the rows used and left out."""
    model, miss = fit.model, fit.typical_miss
    r2 = "R² of the log" if model.design.logs_y else "R²"
    r2 = r2 if model.settings.intercept else f"{r2} (about zero)"
    r2 = f"Robust {r2}" if model.settings.method == "robust" else r2
    miss_format = "0.0%" if model.design.logs_y else _miss(fit, miss).number_format
    return [
        Labelled(r2, Figure(model.r2, "0.000")),
        Labelled(f"Adjusted {r2.replace('Robust', 'robust')}", Figure(model.adjusted_r2, "0.000")),
        Labelled("Typical miss (standard error)", Figure(miss, miss_format)),
        Labelled("Rows used", Figure(model.observations, "#,##0")),
        Labelled("Rows left out", Figure(fit.rows_left_out, "#,##0")),
    ]


def _miss(fit: Regression, error: float) -> Figure:
    return Figure(error, quantities(fit)[0].estimate_format(error) if error < math.inf else GENERAL)


def quality_table(fit: Regression) -> Table:
    """It leaves out the figures that this kind of fit doesn't have."""
    model = fit.model
    r2, adjusted, miss, used, left_out = (row[:2] for row in quality_figures(fit))
    within = np.mean(abs(fit.residuals.standardised) <= 1)
    closeness = f"{within:.0%} of the rows lie this close to their fitted value."
    rows = [
        Row(r2, "The share of the variation that the model accounts for, from 0 to 1."),
        Row(adjusted, "The same, less what this many terms would account for by chance."),
    ]
    if model.likelihood is not None:
        pseudo = Figure(model.likelihood.pseudo_r2, "0.000")
        rows.append(Row(["Pseudo R²", pseudo], "McFadden's, which runs far lower than R² does."))
    else:
        rows.append(Row(miss, closeness if fit.typical_miss > 0 else "Every row lies on the fit."))
    rows.append(
        Row(
            ["Typical miss on new rows", _miss(fit, fit.leave_one_out_rmse)],
            "Leave-one-out RMSE: each row predicted from all the others.",
        )
    )
    if (trial := fit.trial) is not None:
        guess = quantities(fit)[0].change_text(trial.plain_rmse)
        remark = (
            f"The RMSE on {counted(trial.rows, 'row')}. Guessing the average misses by {guess}."
        )
        rows.append(Row(["Typical miss on rows held out", _miss(fit, trial.rmse)], remark))
    if not model.settings.select:
        p = Figure(model.f_p_value, P_VALUE_FORMAT)
        remark = "How often columns with no link at all would fit this well."
        rows.append(Row(["p-value of the whole model", p], remark))
    rows = [row for row in rows if _exists(row.cells[1])]
    return Table(Row(remark="How well it fits"), [*rows, Row(used, ""), Row(left_out, "")])


def _exists(cell: Figure | str) -> bool:
    return isinstance(cell, str) or isinstance(cell.value, str) or not math.isnan(cell.value)


def checks_table(fit: Regression) -> Table:
    rows = []
    for name, found in by_urgency(fit).items():
        verdict = graded(fit, name)
        rows.append(Row([name, Figure(verdict, tone=_VERDICT_TONES[verdict])], advice(fit, found)))
    footer = ["A minor problem is one whose mending leaves the strongest effects as they are."]
    has_minor = any(graded(fit, name) == "Minor" for name in fit.findings)
    return Table(Row(["Check", "Verdict"], "Advice"), rows, footer if has_minor else [])


def graded(fit: Regression, check: str) -> str:
    """A check's verdict, with "Minor" for a problem that doesn't change the conclusion."""
    verdict = fit.findings[check].verdict
    return "Problem" if check in fit.serious else "Minor" if verdict == "Problem" else verdict


def estimates_table(fit: Regression, estimates: Sequence[Estimate]) -> Table:
    y, level, rows = quantities(fit)[0], percent(fit.spec.level), []
    for number, each in enumerate((as_shown(fit, own) for own in estimates), start=1):
        code = y.estimate_format(np.nan_to_num(each.prediction), estimate_margin(each))
        figures = [Figure(value, code) for value in (each.prediction, each.lower, each.upper)]
        rows.append(Row([f"Case {number}", *figures], case_text(fit, each) + caveat(each)))
    return Table(
        Row(["Estimate", opening(y.name), f"Lower {level}", f"Upper {level}"], "For"), rows
    )
