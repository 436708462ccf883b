"""`sheetfit.roi` and its result."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from sheetfit.analyses.ad_spend.advice import advise
from sheetfit.analyses.ad_spend.budget import plan_budget, read_budget
from sheetfit.analyses.ad_spend.result import AdSpend, analyse_ad_spend
from sheetfit.analyses.ad_spend.scenario import predict_plan
from sheetfit.api.arguments import (
    as_arrays,
    holds_dates,
    implied_dates,
    is_spelling,
    read_keywords,
    selected,
)
from sheetfit.api.results import Result, as_frame, table_frame
from sheetfit.cells.grid.arrays import as_array, index_of
from sheetfit.cells.grid.packing import Cells
from sheetfit.cells.options.specs import AdSpendSpec
from sheetfit.core.arrays import quiet_arithmetic
from sheetfit.core.errors import FitError
from sheetfit.formulas.ad_spend import budget_table, roi_table
from sheetfit.formulas.layout import INTERVAL_HEADINGS
from sheetfit.reports.ad_spend import ad_spend_report
from sheetfit.reports.document import Document

if TYPE_CHECKING:
    from pandas import DataFrame


class Mix(Result):
    """The ad-spend model, fitted to a history."""

    def __init__(self, fit: AdSpend) -> None:
        self._fit = fit

    @quiet_arithmetic()
    def channels(self) -> DataFrame:
        """The table of LR_ROI, by channel."""
        return table_frame(roi_table(self._fit))

    @quiet_arithmetic()
    def budget(self, budget: float | None = None, limits: Any = None) -> DataFrame:
        """The table of LR_BUDGET, for one period. Without a budget, it splits the current spend.

        `limits` gives a channel's least and most spend, as in {"TV": (0, 5000)}.
        """
        usual = self._fit.spec.budget or float(self._fit.current.sum())
        amount = usual if budget is None else read_budget(budget)
        return table_frame(budget_table(plan_budget(self._fit, amount, _limit_rows(limits))))

    @quiet_arithmetic()
    def scenario(self, plan: Any) -> DataFrame:
        """The table of LR_SCENARIO, for a row of spend in each period to come."""
        ads = self._fit.ads
        plan = _plan_frame(plan, ads.channels)
        index = index_of(plan)
        if index is not None and ads.date_name and holds_dates(index):
            # Its dates are then checked to be the next periods.
            plan = plan.assign(**{ads.date_name: index})
        cells = self._fit.spec.reading.prepared({"plan": plan})
        return as_frame(predict_plan(self._fit, cells["plan"]).bounds, INTERVAL_HEADINGS, index)

    @cached_property
    def _report(self) -> Document:
        return ad_spend_report(advise(self._fit))

    def _document(self) -> Document:
        return self._report

    def _headline(self) -> tuple[str, DataFrame]:
        return self._report.summary, self.channels()


def _limit_rows(limits: Any) -> Cells:
    if hasattr(limits, "columns"):
        limits = (limits.reset_index() if limits.shape[1] == 2 else limits).to_numpy()
    elif hasattr(limits, "items"):
        if any(np.shape(bounds) != (2,) for _, bounds in limits.items()):
            raise FitError('limits must give a least and a most, as in {"TV": (0, 5000)}.')
        limits = [[channel, *bounds] for channel, bounds in limits.items()]
    if limits is None or len(limits) == 0:
        return None
    rows = np.atleast_2d(as_array(limits, "limits")).tolist()
    return [[None if cell in (math.inf, -math.inf) else cell for cell in row] for row in rows]


def _plan_frame(plan: Any, channels: Sequence[str]) -> Any:
    """A flat plan is one period of several channels, or several periods of a lone one."""
    if isinstance(plan, Mapping):
        lengths = {np.size(spend) for spend in plan.values() if np.ndim(spend)}
        if len(lengths) > 1:
            raise FitError("The columns of plan differ in length.")
        index = index_of(*plan.values())
        return as_frame(
            dict(plan), None, range(max(lengths, default=1)) if index is None else index
        )
    if hasattr(plan, "to_frame"):
        return plan.to_frame(channels[0]) if len(channels) == 1 else plan.to_frame().T
    is_flat = not hasattr(plan, "iloc") and as_array(plan, "plan").ndim == 1
    return as_array(plan, "plan")[:, None] if is_flat and len(channels) == 1 else plan


@quiet_arithmetic()
def roi(
    outcome: ArrayLike | str,
    spend: ArrayLike | str | Sequence[str],
    *,
    data: DataFrame | None = None,
    dates: ArrayLike | str | None = None,
    controls: ArrayLike | str | Sequence[str] | None = None,
    **options: object,
) -> Mix:
    """Work out what each channel's spend returned. With `data`, the inputs may be column names.

    Every option of LR_ROI is a keyword. Without `dates`, those in the index or `data` are used.
    """
    if is_spelling(dates, data):
        options["dates"], dates = dates, None
    spec = read_keywords(options, AdSpendSpec, ["budget", "current", "move"], "sheetfit.roi")
    named = {"outcome": outcome, "spend": spend, "dates": dates, "controls": controls}
    given = as_arrays(**{name: selected(data, value, name) for name, value in named.items()})
    if dates is None:
        given["dates"] = implied_dates(data, index_of(*given.values()))
    return Mix(analyse_ad_spend(spec=spec, **spec.reading.prepared(given)))
