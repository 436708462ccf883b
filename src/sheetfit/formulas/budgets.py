"""Where the next dollar should go, and what a plan would bring."""

import math

import numpy as np

from sheetfit.cells.errors import NA, NUM, VALUE, CellError, RefusalError
from sheetfit.cells.numbers import read_single
from sheetfit.cells.options import MEDIA_OPTIONS, Options
from sheetfit.cells.packing import Cells
from sheetfit.cells.plans import read_limits, read_plan
from sheetfit.core.arrays import Floats
from sheetfit.core.calendar import YEAR
from sheetfit.core.distributions import critical_t
from sheetfit.core.media.budget import best_split
from sheetfit.core.text import quoted
from sheetfit.formulas.catalog import Result, Table, worksheet_function
from sheetfit.formulas.layout import by_row, table
from sheetfit.formulas.media_fitting import MediaFit, fit_media_cells
from sheetfit.formulas.roi import TOTAL, UNMEASURED, verdict

# A budget this many times the largest period's spend is for a longer time, whatever the limits.
_IMPLAUSIBLE = 3
# A budget copied from a cell that shows it rounded still counts as the limit itself.
_ROUNDING = 1e-4
NO_PLAN = CellError(NA, "This row is not part of the plan.")
NO_CONTROL = CellError(
    NA, "A control in this row is blank, or changes as it never did in the history; correct it."
)


@worksheet_function(options=MEDIA_OPTIONS, required=3, example="F1:F27, G1:H27, 90, E1:E27")
def lr_budget(
    outcome: Cells,
    spend: Cells,
    budget: Cells,
    dates: Cells,
    controls: Cells,
    options: Options,
    limits: Cells,
) -> Result:
    """The split of a budget for one period that brings the most, within the spend that the data
    has seen or within limits. A channel whose effect can't be told stays as it is.
    """
    amount = _one_amount(budget)
    fit = fit_media_cells(outcome, spend, dates, controls, options)
    return budget_table(fit, recommend(fit, amount, limits))


@worksheet_function(options=MEDIA_OPTIONS, required=3, example="F1:F27, G1:H27, G1:H3, E1:E27")
def lr_scenario(
    outcome: Cells,
    spend: Cells,
    plan: Cells,
    dates: Cells,
    controls: Cells,
    options: Options,
) -> Result:
    """Prediction, Lower and Upper for each row of a plan of spend. Its rows are the periods that
    come next, and the last weeks of history carry over into them.
    """
    fit = fit_media_cells(outcome, spend, dates, controls, options)
    planned, history = read_plan(plan, fit.media, options), fit.media.history
    if fit.evidence.statuses[-1] in ("few rows", "needs dates"):
        raise RefusalError(NUM, verdict(fit, len(fit.media.channels)))
    if (is_twin := np.isnan(fit.evidence.contribution)).any():
        raise RefusalError(NUM, verdict(fit, int(is_twin.argmax())))
    fitted, errors = fit.model.predict_plan(planned.rows.x, planned.controls, planned.is_unknown)
    margins = critical_t(options.level, fit.model.freedom) * errors
    values = np.column_stack([fitted, fitted - margins, fitted + margins])

    # Spend that never varied is in the baseline, so the model can't say what a change would do.
    changes = ~fit.model.varies & (
        abs(planned.rows.x - history.mean_spend) > 0.05 * history.mean_spend
    )
    values[changes.any(axis=1)] = np.nan

    def why(row: int) -> CellError:
        if not changes[row].any():
            return NO_CONTROL
        channel = int(changes[row].argmax())
        return CellError(
            NA,
            f"Spend on {quoted(fit.media.channels[channel])} never varied, so the effect of a "
            f"change is unknown; plan its usual {_amount(history.mean_spend[channel])}.",
        )

    return by_row(planned.rows, ["Prediction", "Lower", "Upper"], values, why, NO_PLAN)


def recommend(fit: MediaFit, budget: float, limits: Cells = None) -> Floats:
    history, channels = fit.media.history, fit.media.channels
    seen, current = history.spend[history.is_spend_known], history.mean_spend
    least, most = read_limits(limits, channels)
    if (is_crossed := least > most).any():
        name = quoted(channels[int(is_crossed.argmax())])
        raise RefusalError(NUM, f"The least for {name} is above its most; correct its limits.")
    is_told = np.array(fit.evidence.is_told)
    # A limit that is given beats a default, and moves a channel that would otherwise stay.
    lowest = np.fmin(np.where(is_told, seen.min(axis=0), current), most)
    highest = np.fmax(np.where(is_told, seen.max(axis=0), current), least)
    lowest = np.where(is_told & ~np.isnan(least), least, np.fmax(lowest, least))
    highest = np.where(is_told & ~np.isnan(most), most, np.fmin(highest, most))
    _require_feasible(fit, budget, float(lowest.sum()), float(highest.sum()))
    response = fit.model.response
    split = best_split(response, budget, lowest, highest)
    may_stay = (
        math.isclose(budget, current.sum()) and ((lowest <= current) & (current <= highest)).all()
    )
    if may_stay and response.steady(split).sum() <= response.steady(current).sum():
        return current
    is_rounded = not lowest.sum() <= budget <= highest.sum()
    return split * (budget / split.sum()) if is_rounded else split


def budget_table(fit: MediaFit, split: Floats) -> Table:
    response, varies, current = fit.model.response, fit.model.varies, fit.media.history.mean_spend
    returns, slopes = response.steady(split), response.steady_slope(split) * fit.value
    is_unknown = ~varies & (current > 0)
    columns = [current, split, split - current, np.where(is_unknown, np.nan, returns)]
    totals = [current.sum(), split.sum(), split.sum() - current.sum(), returns.sum()]
    rows = np.column_stack([*columns, np.where(varies, slopes, np.nan)]).tolist()
    measured = split @ varies
    return table(
        [
            ["Channel", "Current", "Recommended", "Change", "Contribution", "Marginal ROAS"],
            *([name, *row] for name, row in zip(fit.media.channels, rows, strict=True)),
            [TOTAL, *totals, slopes @ split / measured if measured else ""],
        ],
        UNMEASURED,
    )


def _require_feasible(fit: MediaFit, budget: float, lowest: float, highest: float) -> None:
    history = fit.media.history
    unit, largest = history.unit, float(history.spend.sum(axis=1).max())
    if budget > _IMPLAUSIBLE * max(largest, lowest):
        per_year = round(YEAR / history.days) if history.days else 1
        advice = f"if it is a year's, divide it by {per_year}" if per_year > 1 else "give less"
        raise RefusalError(
            NUM,
            f"The budget is for one {unit}, and {_amount(budget)} is far above the most ever "
            f"spent in one, {_amount(largest)}; {advice}.",
        )
    if lowest * (1 - _ROUNDING) <= budget <= highest * (1 + _ROUNDING):
        return
    if not any(fit.evidence.is_told):
        raise RefusalError(
            NUM,
            "No channel's effect can be told, so none can take a change in budget; "
            "keep the present budget, and see each channel's verdict.",
        )
    held = len(fit.media.channels) - sum(fit.evidence.is_told)
    staying = f", with {held} whose effect can't be told staying as they are" * bool(held)
    raise RefusalError(
        NUM,
        f"Within their limits the channels take from {_amount(lowest)} to {_amount(highest)} a "
        f"{unit}{staying}, and not {_amount(budget)}; "
        "change the budget, or the limits in LR_BUDGET.",
    )


def _one_amount(budget: Cells) -> float:
    if (amount := read_single(budget, "budget")) >= 0:
        return amount
    raise RefusalError(VALUE, "budget must be one number, zero or more: the spend for one period.")


def _amount(value: float) -> str:
    decimals = 0 if value >= 1000 or value == 0 else 3 - math.floor(math.log10(value))
    return f"{round(value, decimals):,.12g}"
