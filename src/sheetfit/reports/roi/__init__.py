"""The Ad spend ROI report: the recommendation, four charts, then the figures behind them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sheetfit.cells.options import MEDIA_OPTIONS
from sheetfit.core.arrays import quiet_arithmetic
from sheetfit.core.media.holdout import hold_out
from sheetfit.formulas.budgets import recommend
from sheetfit.formulas.media_fitting import MediaFit
from sheetfit.reports.page import WIDE_COLUMNS, Page
from sheetfit.reports.quantities import require_chartable
from sheetfit.reports.roi.advice import Advice, opening
from sheetfit.reports.roi.charts import add_charts
from sheetfit.reports.roi.notes import notes
from sheetfit.reports.roi.tables import add_budget_table, add_roi_table

AD_SPEND_ROI = "Ad spend ROI"
ROI_OPTIONS = (*MEDIA_OPTIONS, "repeats", "budget")


@quiet_arithmetic()
def advise(fit: MediaFit, sources: Sequence[str] = ()) -> Advice:
    """For the budget in the options, or else the average spend."""
    history = fit.media.history
    require_chartable(np.append(history.spend.max(axis=0), np.nanmax(abs(history.outcome))))
    split = recommend(fit, fit.options.budget or float(history.mean_spend.sum()))
    return Advice(fit, split, hold_out(fit.model), sources)


@quiet_arithmetic()
def add_roi_report(book: Any, advice: Advice, source: str = "", remark: str = "") -> Page:
    page = Page(book, AD_SPEND_ROI, WIDE_COLUMNS)
    page.heading(f"Return on ad spend: {advice.outcome.name}", opening(advice), source)
    add_roi_table(page, advice)
    add_budget_table(page, advice)
    add_charts(page, advice)
    page.finish([*filter(None, [remark]), *notes(advice)])
    return page
