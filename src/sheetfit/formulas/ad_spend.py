"""The functions for the return on ad spend."""

from sheetfit.analyses.ad_spend.budget import Budget, amount_text, plan_budget, read_budget
from sheetfit.analyses.ad_spend.result import AdSpend, analyse_ad_spend
from sheetfit.analyses.ad_spend.scenario import predict_plan
from sheetfit.analyses.ad_spend.spend import spend_table
from sheetfit.analyses.ad_spend.verdicts import channel_returns
from sheetfit.cells.ad_spend.exports import read_export
from sheetfit.cells.ad_spend.pivot import pivot
from sheetfit.cells.errors import DIV0, NA, CellError
from sheetfit.cells.grid.layouts import outcome_strip, strip_beside
from sheetfit.cells.grid.packing import Cells
from sheetfit.cells.options.specs import AdSpendSpec, ExportSpec
from sheetfit.cells.table.rows import Spill
from sheetfit.core.text import quoted
from sheetfit.formulas.catalog import EVERY_NUMBER, Job, Result, worksheet_function
from sheetfit.formulas.layout import INTERVAL_HEADINGS, by_row, table

UNMEASURED = CellError(
    NA, "This spend never varies by itself, so its return can't be measured; change it for a while."
)
NO_RETURN = CellError(DIV0, "The model finds no return from this spend, so a unit has no cost.")
NO_PLAN = CellError(NA, "This row is not part of the plan.")
NO_CONTROL = CellError(
    NA, "A control in this row is blank, or changes as it never did in the history; correct it."
)


@worksheet_function(
    Job.AD_SPEND,
    example='F1:F27, G1:H27, E1:E27, , "margin=40%"',
    units={"Spend": "spend", "Contribution": "outcome", "Cost per unit": "spend"},
)
def lr_roi(
    outcome: Cells, spend: Cells, dates: Cells, controls: Cells, options: AdSpendSpec
) -> Result:
    """What each channel's spend returned, allowing for carry-over and diminishing returns: ROAS
    with its interval, the ROAS of the next dollar, ROI after the option margin, and a verdict.
    """
    return roi_table(analyse_ad_spend(outcome, spend, dates, controls, options))


def roi_table(fit: AdSpend) -> Spill:
    headings = ["Channel", "Spend", "Contribution", "ROAS", "Lower", "Upper", "Marginal ROAS"]
    headings += ["ROI", "Cost per unit", "Carry-over", "Verdict"]
    rows = table([headings, *channel_returns(fit)], UNMEASURED)
    for row, has_no_return in zip(rows[1:], fit.roas(fit.evidence.contribution) <= 0, strict=True):
        if has_no_return:
            row[headings.index("Cost per unit")] = NO_RETURN
    return rows


@worksheet_function(
    Job.AD_SPEND,
    "current",
    "move",
    required=3,
    example="F1:F27, G1:H27, 90, E1:E27",
    units=dict.fromkeys(("Current", "Recommended", "Change"), "spend")
    | {"Contribution": "outcome"},
)
def lr_budget(
    outcome: Cells,
    spend: Cells,
    budget: Cells,
    dates: Cells,
    controls: Cells,
    options: AdSpendSpec,
    limits: Cells,
) -> Result:
    """The split of a budget for one period that brings the most, within the spend that the data
    has seen or within limits. Current is the last quarter's mean, and a channel whose effect can't
    be told stays there.
    """
    amount = read_budget(budget)
    fit = analyse_ad_spend(outcome, spend, dates, controls, options)
    return budget_table(plan_budget(fit, amount, limits))


def budget_table(budget: Budget) -> Spill:
    headings = ["Channel", "Current", "Recommended", "Change", "Contribution", "Marginal ROAS"]
    return table([headings, *budget.allocations], UNMEASURED)


@worksheet_function(
    Job.AD_SPEND,
    required=3,
    example="F1:F27, G1:H27, G1:H3, E1:E27",
    units={EVERY_NUMBER: "outcome"},
)
def lr_scenario(
    outcome: Cells,
    spend: Cells,
    plan: Cells,
    dates: Cells,
    controls: Cells,
    options: AdSpendSpec,
) -> Result:
    """Prediction, Lower and Upper for each row of a plan of spend. Its rows are the periods that
    come next, and the last weeks of history carry over into them.
    """
    fit = analyse_ad_spend(outcome, spend, dates, controls, options)
    scenario = predict_plan(fit, plan)

    def why(row: int) -> CellError:
        if not scenario.is_untried[row].any():
            return NO_CONTROL
        channel = int(scenario.is_untried[row].argmax())
        return CellError(
            NA,
            f"Spend on {quoted(fit.ads.channels[channel])} never varied, so the effect of a change "
            f"is unknown; plan its usual {amount_text(fit.ads.history.mean_spend[channel])}.",
        )

    return by_row(scenario.rows, INTERVAL_HEADINGS, scenario.bounds, why, NO_PLAN)


@worksheet_function(
    Job.AD_SPEND,
    required=4,
    example="J1:J7, K1:K7, L1:L7, E1:E4",
    units={EVERY_NUMBER: "amounts"},
)
def lr_pivot(
    dates: Cells, channels: Cells, amounts: Cells, periods: Cells, options: ExportSpec
) -> Result:
    """Sums an export with a row for each day and campaign into a column for each channel, and a
    row for each of periods. A period that the export only partly covers is #N/A, and one before or
    after all of a channel's rows is empty.
    """
    amount_strip = outcome_strip(amounts, "amounts")
    date_strip = strip_beside(amount_strip, dates, "dates")
    channel_strip = strip_beside(amount_strip, channels, "channels")
    export = read_export(date_strip, channel_strip, amount_strip, options.reading)
    return spend_table(pivot([export], periods, options.reading))
