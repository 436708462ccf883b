"""The Ad spend ROI report's tables."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from sheetfit.analyses.ad_spend.advice import Advice
from sheetfit.analyses.ad_spend.budget import Budget
from sheetfit.analyses.ad_spend.result import AdSpend
from sheetfit.analyses.ad_spend.verdicts import TOTAL
from sheetfit.core.text import percent
from sheetfit.reports.ad_spend.wording import money_of, outcome_of, per_period
from sheetfit.reports.document import Figure, Row, Table, Tone
from sheetfit.reports.quantities import Quantity, decimals_for, plain_format, short_names


def returns_table(advice: Advice) -> Table:
    fit, total, level = advice.fit, advice.returns[-1], percent(advice.fit.spec.level)
    formats = {
        "Spend": _amount_format(money_of(fit), total.spend),
        "Contribution": _amount_format(outcome_of(fit), fit.evidence.contribution.item(-1)),
        **dict.fromkeys(("ROAS", f"Lower {level}", f"Upper {level}"), _ratio_format(fit)),
        "Marginal ROAS": _ratio_format(fit),
        "ROI": "0%",
        "Cost per unit": "#,##0.00",
        "Carry-over": "0%",
    }
    # A page has room for just one of the last three.
    rows, last = [[*row[1:-1]] for row in advice.returns], 7
    if fit.spec.margin is None:
        del formats["ROI"]
        rows = [[*row[1:7], row.cost_per_unit, row.carry_over] for row in advice.returns]
        last = 7 if fit.ads.history.calendar is None else 8
    return replace(_table(fit, "Channel", formats, rows), page_columns=[*range(7), last])


def verdicts_table(advice: Advice) -> Table:
    names = [*short_names(advice.fit.ads.channels), TOTAL]
    rows = [Row([name], row.verdict) for name, row in zip(names, advice.returns, strict=True)]
    return Table(Row(remark="Verdicts"), rows)


def allocation_table(budget: Budget) -> Table:
    fit, total, history = budget.fit, budget.allocations[-1], budget.fit.ads.history
    spend = _amount_format(money_of(fit), total.recommended)
    formats = dict.fromkeys(("Average", "Recommended", "From average"), spend)
    formats["Contribution"] = _amount_format(outcome_of(fit), total.contribution)
    formats["Marginal ROAS"] = _ratio_format(fit)
    rows = [[*row[1:]] for row in budget.allocations]
    if history.calendar is not None:
        formats = {"Recent": spend} | formats
        rows = [[recent, *row] for recent, row in zip(budget.recent, rows, strict=True)]
    return _table(fit, f"Steady spend {per_period(fit)}", formats, rows)


def _table(
    fit: AdSpend, corner: str, formats: Mapping[str, str], figures: Sequence[Sequence[float | None]]
) -> Table:
    """`figures` has a row for each channel and for their total, and `formats` has each heading."""
    names, rows = [*short_names(fit.ads.channels), TOTAL], []
    is_measured = [*fit.evidence.is_measured, fit.evidence.is_total_measured]
    for place, values in enumerate(figures):
        cells = map(
            Figure,
            ["" if value is None else value for value in values],
            formats.values(),
            strict=False,
        )
        # A large ROAS that the data can't confirm must not be taken at its word.
        tone: Tone = "plain" if is_measured[place] else "doubtful"
        rows.append(Row([names[place], *cells], tone=tone, is_total=place == len(figures) - 1))
    return Table(Row([corner, *formats]), rows)


def _amount_format(quantity: Quantity, size: float) -> str:
    """Plain numbers always take a separator here, as none of them is a year."""
    return (
        quantity.cell_format(decimals_for(size / 10), 1e4) if size < 1e13 else plain_format(0, size)
    )


def _ratio_format(fit: AdSpend) -> str:
    largest = float(np.nan_to_num(abs(fit.roas(fit.evidence.contribution))).max())
    return plain_format(decimals_for(largest) if largest < 1 else 2, largest)
