"""What a plan of spend would bring."""

from typing import NamedTuple

import numpy as np

from sheetfit.analyses.ad_spend.result import AdSpend
from sheetfit.analyses.ad_spend.verdicts import verdict
from sheetfit.cells.ad_spend.plans import read_plan
from sheetfit.cells.errors import NUM, RefusalError
from sheetfit.cells.grid.packing import Cells
from sheetfit.cells.table.rows import Rows
from sheetfit.core.ad_spend.model import AdSpendModel
from sheetfit.core.arrays import Floats, Mask

# Spend that never varied may be planned within this share of its usual level.
_USUAL_WITHIN = 0.05


class Scenario(NamedTuple):
    rows: Rows
    # For each row: its prediction, lower bound and upper bound, or NaN.
    bounds: Floats
    # By row and channel: whether it changes a spend that never varied, and so is in the baseline.
    is_untried: Mask


def predict_plan(fit: AdSpend, plan: Cells) -> Scenario:
    planned, usual = read_plan(plan, fit.ads, fit.spec.reading), fit.ads.history.mean_spend
    if fit.evidence.has_general_doubt:
        raise RefusalError(NUM, verdict(fit, len(fit.ads.channels)))
    if (is_twin := np.isnan(fit.evidence.contribution)).any():
        raise RefusalError(NUM, verdict(fit, int(is_twin.argmax())))

    def predicted(model: AdSpendModel) -> tuple[Floats, Floats]:
        return model.predict_plan(planned.rows.x, planned.controls, planned.is_unknown)

    lower, upper = fit.appraisal.bounds(predicted, fit.spec.level)
    bounds = np.column_stack([predicted(fit.model)[0], lower, upper])
    is_untried = ~fit.model.varies & (abs(planned.rows.x - usual) > _USUAL_WITHIN * usual)
    bounds[is_untried.any(axis=1)] = np.nan
    return Scenario(planned.rows, bounds, is_untried)
