"""What a plan of spend would bring."""

from typing import NamedTuple

import numpy as np

from sheetfit.analyses.ad_spend.budget import IMPLAUSIBLE, amount_text
from sheetfit.analyses.ad_spend.result import AdSpend
from sheetfit.analyses.ad_spend.verdicts import require_separate_effects
from sheetfit.cells.ad_spend.plans import read_plan
from sheetfit.cells.errors import NUM, RefusalError
from sheetfit.cells.grid.packing import Cells
from sheetfit.cells.table.rows import Rows
from sheetfit.core.ad_spend.model import AdSpendModel
from sheetfit.core.ad_spend.prediction import predict_plan
from sheetfit.core.arrays import Floats, Mask
from sheetfit.core.text import quoted

# Spend that never varied may be planned within this share of its usual level.
_USUAL_WITHIN = 0.05


class Scenario(NamedTuple):
    rows: Rows
    # For each row, or for the whole plan: its prediction, lower bound and upper bound, or NaN.
    bounds: Floats
    # By row and channel: whether it changes a spend that never varied, and so is in the baseline.
    is_untried: Mask


def scenario_for(fit: AdSpend, plan: Cells) -> Scenario:
    planned, usual = read_plan(plan, fit.ads, fit.spec.reading), fit.ads.history.mean_spend
    require_separate_effects(fit)
    _require_within_reach(fit, planned.rows)
    is_whole = fit.spec.total == "all"

    def predicted(model: AdSpendModel) -> tuple[Floats, Floats]:
        prediction = predict_plan(model, planned.rows.x, planned.controls, planned.is_unknown)
        return prediction.total if is_whole else prediction.each

    lower, upper = fit.appraisal.bounds(predicted, fit.spec.level)
    bounds = np.column_stack([predicted(fit.model)[0], lower, upper])
    is_untried = ~fit.model.varies & (abs(planned.rows.x - usual) > _USUAL_WITHIN * usual)
    if is_whole:
        is_untried = is_untried.any(axis=0, keepdims=True)
    bounds[is_untried.any(axis=1)] = np.nan
    return Scenario(planned.rows, bounds, is_untried)


def _require_within_reach(fit: AdSpend, planned: Rows) -> None:
    most = fit.ads.history.spend.max(axis=0)
    if len(beyond := np.argwhere(fit.model.varies & (planned.x > IMPLAUSIBLE * most))):
        row, channel = beyond[0].tolist()
        raise RefusalError(
            NUM,
            f"The plan's spend at {planned.strips[channel].describe(planned.start + row)} is over "
            f"{IMPLAUSIBLE} times the most that {quoted(fit.ads.channels[channel])} has had in a "
            f"{fit.ads.history.unit}, {amount_text(most[channel])}, so its effect is unknown.",
        )
