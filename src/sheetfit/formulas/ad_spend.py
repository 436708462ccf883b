"""The functions for the return on ad spend."""

import math

from sheetfit.analyses.ad_spend.budget import Budget, amount_text, asked_budget
from sheetfit.analyses.ad_spend.costs import costs
from sheetfit.analyses.ad_spend.parts import bridge, part_names, parts_by_row
from sheetfit.analyses.ad_spend.result import AdSpend, analyse_ad_spend
from sheetfit.analyses.ad_spend.scenario import scenario_for
from sheetfit.analyses.ad_spend.spend import spend_table
from sheetfit.analyses.ad_spend.verdicts import channel_returns
from sheetfit.cells.ad_spend.exports import read_export
from sheetfit.cells.ad_spend.pivot import pivot
from sheetfit.cells.errors import DIV0, NA, VALUE, CellError, RefusalError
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
NO_LIMIT = CellError(DIV0, "This spend may bring nothing, so its cost has no upper limit.")
NO_COST = CellError(NA, "This channel's effect can't be told; its verdict in LR_ROI says why.")
NO_PART = CellError(NA, "This row lacks an outcome or a control, or is not part of the history.")
NO_PLAN = CellError(NA, "This row is not part of the plan.")
NO_CONTROL = CellError(
    NA, "A control in this row is blank, or changes as it never did in the history; correct it."
)


@worksheet_function(
    Job.AD_SPEND,
    "from",
    "to",
    example='F1:F27, G1:H27, E1:E27, , "margin=40%"',
    units={"Spend": "spend", "Contribution": "outcome", "Cost per unit": "spend"},
)
def lr_roi(
    outcome: Cells, spend: Cells, dates: Cells, controls: Cells, options: AdSpendSpec, tests: Cells
) -> Result:
    """What each channel's spend returned, allowing for carry-over and diminishing returns: ROAS
    with its interval, the ROAS of the next dollar, ROI after the option margin, and a verdict.
    """
    return roi_table(analyse_ad_spend(outcome, spend, dates, controls, options, tests).as_dated())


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
    "target",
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
    tests: Cells,
) -> Result:
    """The split of a budget for one period that brings the most, within the spend seen or within
    limits. Current is the last quarter's mean, and a channel whose effect can't be told stays
    there.
    """
    fit = analyse_ad_spend(outcome, spend, dates, controls, options, tests)
    return budget_table(asked_budget(fit, budget, limits))


def budget_table(budget: Budget) -> Spill:
    headings = ["Channel", "Current", "Recommended", "Change", "Contribution", "Marginal ROAS"]
    return table([headings, *budget.allocations], UNMEASURED)


@worksheet_function(
    Job.AD_SPEND,
    "total",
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
    tests: Cells,
) -> Result:
    """Prediction, Lower and Upper for each row of a plan of spend. Its rows are the periods that
    come next, and the last weeks of history carry over into them. With
    total=all, one row for their sum.
    """
    fit = analyse_ad_spend(outcome, spend, dates, controls, options, tests)
    scenario = scenario_for(fit, plan)

    def why(row: int) -> CellError:
        if not scenario.is_untried[row].any():
            return NO_CONTROL
        channel = int(scenario.is_untried[row].argmax())
        return CellError(
            NA,
            f"Spend on {quoted(fit.ads.channels[channel])} never varied, so the effect of a change "
            f"is unknown; plan its usual {amount_text(fit.ads.history.mean_spend[channel])}.",
        )

    if options.total == "all":
        header = [] if scenario.rows.header is None else [INTERVAL_HEADINGS]
        return table([*header, scenario.bounds[0].tolist()], why(0))
    return by_row(scenario.rows, INTERVAL_HEADINGS, scenario.bounds, why, NO_PLAN)


@worksheet_function(Job.AD_SPEND, example="F1:F27, G1:H27, E1:E27", units={EVERY_NUMBER: "outcome"})
def lr_contributions(
    outcome: Cells, spend: Cells, dates: Cells, controls: Cells, options: AdSpendSpec, tests: Cells
) -> Result:
    """Splits each row's outcome into the baseline, the season, each control, each channel and what
    is unexplained.
    """
    fit = analyse_ad_spend(outcome, spend, dates, controls, options, tests)
    if fit.ads.summed:
        raise RefusalError(
            VALUE,
            "With the option per, the parts wouldn't line up beside your rows; sum the rows by "
            "date with a PivotTable, and use that.",
        )
    return by_row(fit.ads.data.rows, part_names(fit), parts_by_row(fit), lambda _: NO_PART, NO_PART)


@worksheet_function(
    Job.AD_SPEND,
    "from",
    "to",
    "against",
    required=3,
    example='F1:F27, G1:H27, E1:E27, , "against=previous"',
    units={EVERY_NUMBER: "outcome"},
)
def lr_bridge(
    outcome: Cells, spend: Cells, dates: Cells, controls: Cells, options: AdSpendSpec, tests: Cells
) -> Result:
    """Why the outcome changed: each part's change from the same span a year earlier to the last
    quarter, or to the span from and to, with its interval.
    """
    return bridge_table(analyse_ad_spend(outcome, spend, dates, controls, options, tests))


def bridge_table(fit: AdSpend) -> Spill:
    headings = ["Part", "Before", "After", "Change", "Lower", "Upper"]
    return table([headings, *bridge(fit, fit.spec.against).steps])


@worksheet_function(
    Job.AD_SPEND, "current", example="F1:F27, G1:H27, E1:E27", units={EVERY_NUMBER: "spend"}
)
def lr_cost(
    outcome: Cells, spend: Cells, dates: Cells, controls: Cells, options: AdSpendSpec, tests: Cells
) -> Result:
    """For an outcome that counts customers or orders: what each channel has paid for one on
    average, and what the next would cost at the current spend, each with its interval.
    """
    return cost_table(analyse_ad_spend(outcome, spend, dates, controls, options, tests))


def cost_table(fit: AdSpend) -> Spill:
    headings = [
        "Channel",
        "Average cost",
        "Lower",
        "Upper",
        "Next cost",
        "Next lower",
        "Next upper",
    ]
    rows = [[NO_LIMIT if cell == math.inf else cell for cell in row] for row in costs(fit)]
    return table([headings, *rows], NO_COST)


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
