"""`sheetfit.roi` and its result."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from sheetfit.analyses.ad_spend.advice import advise
from sheetfit.analyses.ad_spend.budget import asked_budget
from sheetfit.analyses.ad_spend.parts import part_names, parts_by_row
from sheetfit.analyses.ad_spend.result import AdSpend, analyse_ad_spend
from sheetfit.analyses.ad_spend.scenario import scenario_for
from sheetfit.analyses.ad_spend.verdicts import TOTAL
from sheetfit.api.arguments import (
    as_arrays,
    as_pairs,
    holds_dates,
    implied_dates,
    is_spelling,
    read_keywords,
    selected,
)
from sheetfit.api.results import Result, as_frame, table_frame
from sheetfit.cells.grid.arrays import as_array, index_of
from sheetfit.cells.grid.packing import Cells
from sheetfit.cells.options.option_text import read_pairs
from sheetfit.cells.options.specs import AdSpendSpec, spec_from, values_in
from sheetfit.core.arrays import quiet_arithmetic
from sheetfit.core.errors import FitError
from sheetfit.core.time.calendar import as_dates
from sheetfit.formulas.ad_spend import bridge_table, budget_table, cost_table, roi_table
from sheetfit.formulas.layout import INTERVAL_HEADINGS
from sheetfit.reports.ad_spend import AD_SPEND_KIND, ad_spend_report
from sheetfit.reports.document import Document

if TYPE_CHECKING:
    from pandas import DataFrame


class Mix(Result):
    """The ad-spend model, fitted to a history."""

    def __init__(self, fit: AdSpend, index: Any, limits: Cells) -> None:
        self._fit, self._index, self._limits = fit, index, limits

    @quiet_arithmetic()
    def channels(self, **options: object) -> DataFrame:
        """The table of LR_ROI, by channel. It takes `from_` and `to`."""
        return table_frame(roi_table(self._with(options, "from", "to").as_dated()))

    @quiet_arithmetic()
    def contributions(self) -> DataFrame:
        """The table of LR_CONTRIBUTIONS, with a row for each row of the data or summed period."""
        fit, index = self._fit, self._index
        if fit.ads.summed and fit.ads.dates:
            index = as_dates(fit.ads.dates.days)
        parts = parts_by_row(fit)
        if index is not None:
            # Rows below the last that holds anything are not read.
            parts = np.pad(parts, [(0, len(index) - len(parts)), (0, 0)], constant_values=np.nan)
        return as_frame(parts, part_names(fit), index)

    @quiet_arithmetic()
    def bridge(self, **options: object) -> DataFrame:
        """The table of LR_BRIDGE, by part. It takes `from_`, `to` and `against`."""
        return table_frame(bridge_table(self._with(options, "from", "to", "against")))

    @quiet_arithmetic()
    def cost(self) -> DataFrame:
        """The table of LR_COST, by channel."""
        return table_frame(cost_table(self._fit))

    @quiet_arithmetic()
    def budget(
        self, budget: float | str | None = None, limits: Any = None, **options: object
    ) -> DataFrame:
        """The table of LR_BUDGET, for one period. Without a budget, it splits the current spend.

        `limits` gives a channel's least and most spend, as in {"TV": (0, 5000)}. It also takes
        `current`, `move` and `target`.
        """
        fit = self._with(options, "current", "move", "target")
        rows = self._limits if limits is None else _limit_rows(limits)
        return table_frame(budget_table(asked_budget(fit, budget, rows)))

    @quiet_arithmetic()
    def scenario(self, plan: Any, **options: object) -> DataFrame:
        """The table of LR_SCENARIO, for a row of spend in each period to come. It takes `total`."""
        fit = self._with(options, "total")
        plan = _plan_frame(plan, fit.ads.channels)
        index = index_of(plan)
        if index is not None and fit.ads.date_name and holds_dates(index):
            # Its dates are then checked to be the next periods.
            plan = plan.assign(**{fit.ads.date_name: index})
        bounds = scenario_for(fit, fit.spec.reading.prepared({"plan": plan})["plan"]).bounds
        return as_frame(bounds, INTERVAL_HEADINGS, [TOTAL] if fit.spec.total == "all" else index)

    def _with(self, options: Mapping[str, object], *names: str) -> AdSpend:
        """The same fit, with more of the options that apply once it is made."""
        pairs = as_pairs(options)
        given = values_in(read_pairs(pairs, AdSpendSpec, names, "this method"))
        kept = {n: v for n, v in values_in(self._fit.spec).items() if n not in dict(pairs)}
        values = kept | given
        return replace(self._fit, spec=spec_from(AdSpendSpec, values))

    @cached_property
    def _report(self) -> Document:
        return ad_spend_report(advise(self._fit, self._limits))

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


def _test_rows(tests: Any) -> Any:
    if isinstance(tests, Mapping):
        tests = [[channel, *found] for channel, found in tests.items()]
    if hasattr(tests, "columns"):
        return tests.reset_index() if tests.shape[1] in (3, 5) or tests.index.name else tests
    if tests is None or len(tests) == 0:
        return None
    width = max(map(len, tests))
    rows = ([*row, *[None] * (width - len(row))] for row in tests)
    return [[f"{c:%Y-%m-%d}" if isinstance(c, date) else c for c in row] for row in rows]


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
    tests: Any = None,
    limits: Any = None,
    **options: object,
) -> Mix:
    """Work out what each channel's spend returned. With `data`, the inputs may be column names.

    Every option of LR_ROI is a keyword. Without `dates`, those in the index or `data` are used.
    `tests` is a table, or gives a channel's ROAS and bounds, as in {"TV": (2.0, 1.4, 2.6)}.
    """
    if is_spelling(dates, data):
        options["dates"], dates = dates, None
    spec = read_keywords(options, AdSpendSpec, AD_SPEND_KIND.extra_options, "sheetfit.roi")
    named = {"outcome": outcome, "spend": spend, "dates": dates, "controls": controls}
    given = as_arrays(**{name: selected(data, value, name) for name, value in named.items()})
    if dates is None:
        given["dates"] = implied_dates(data, index_of(*given.values()))
    cells = spec.reading.prepared(given) | spec.reading.prepared({"tests": _test_rows(tests)})
    return Mix(analyse_ad_spend(spec=spec, **cells), index_of(*given.values()), _limit_rows(limits))
