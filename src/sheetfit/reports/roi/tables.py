"""The ROI report's figures, as LR_ROI and LR_BUDGET give them."""

import math
from collections.abc import Mapping

import numpy as np

from sheetfit.core.text import percent
from sheetfit.formulas.catalog import Table
from sheetfit.formulas.roi import TOTAL
from sheetfit.reports.page import FAINT, HEADING, INK, RULED, Page
from sheetfit.reports.quantities import Quantity, decimals_for, plain_format
from sheetfit.reports.roi.advice import RECENT, Advice


def add_roi_table(page: Page, advice: Advice) -> None:
    fit, table = advice.fit, advice.returns
    ratio, level = _ratio_format(advice), percent(fit.options.level)
    formats = {
        "Spend": _amount_format(advice.money, float(fit.evidence.spend[-1])),
        "Contribution": _amount_format(advice.outcome, float(fit.evidence.contribution[-1])),
        **dict.fromkeys(("ROAS", "Lower", "Upper", "Marginal ROAS"), ratio),
    }
    if fit.options.margin is not None:
        formats["ROI"] = "0%"
    elif fit.media.history.calendar is not None:
        formats["Carry-over"] = "0%"
    else:
        formats["Cost per unit"] = "#,##0.00"
    _add_table(
        page, advice, table, formats, {side: f"{side} {level}" for side in ("Lower", "Upper")}
    )
    page.section("Verdicts")
    for name, row in zip([*advice.channels, TOTAL], table[1:], strict=True):
        page.text_row([name], str(row[-1]), **RULED)
    page.gap()


def add_budget_table(page: Page, advice: Advice) -> None:
    spend = _amount_format(advice.money, float(advice.split.sum()))
    returns = float(advice.fit.model.response.steady(advice.split).sum())
    formats = dict.fromkeys(
        [*[RECENT] * (RECENT in advice.budget[0]), "Current", "Recommended", "Change"], spend
    )
    formats |= {
        "Contribution": _amount_format(advice.outcome, returns),
        "Marginal ROAS": _ratio_format(advice),
    }
    _add_table(
        page,
        advice,
        advice.budget,
        formats,
        {"Channel": f"Steady spend {advice.each}", "Current": "Average", "Change": "From average"},
    )


def _add_table(
    page: Page, advice: Advice, table: Table, formats: Mapping[str, str], renamed: Mapping[str, str]
) -> None:
    headings, *rows = table
    shown = [headings.index(name) for name in formats]
    page.table_row([renamed.get(name, name) for name in ("Channel", *formats)], **HEADING)
    # Grey where the data can't tell, so that a large ROAS there isn't taken at its word.
    looks: list[dict[str, object]] = [
        {} if is_measured else {"font_color": FAINT}
        for is_measured in advice.fit.evidence.is_measured
    ]
    looks.append(
        {"bold": True, "font_color": INK if advice.fit.evidence.is_total_measured else FAINT}
    )
    for name, row, look in zip([*advice.channels, TOTAL], rows, looks, strict=True):
        figures = [cell if isinstance(cell := row[c], float) else math.nan for c in shown]
        page.table_row([name, *figures], list(formats.values()), **RULED | look)
    page.gap()


def _amount_format(quantity: Quantity, size: float) -> str:
    """Plain numbers always take a separator here, as none of them is a year."""
    return (
        quantity.cell_format(decimals_for(size / 10), 1e4) if size < 1e13 else plain_format(0, size)
    )


def _ratio_format(advice: Advice) -> str:
    largest = float(np.nan_to_num(abs(advice.fit.roas(advice.fit.evidence.contribution))).max())
    return plain_format(decimals_for(largest) if largest < 1 else 2, largest)
