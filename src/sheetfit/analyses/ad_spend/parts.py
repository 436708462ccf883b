"""Where the outcome came from in each period, and why it changed between two spans."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sheetfit.analyses.ad_spend.result import AdSpend
from sheetfit.analyses.ad_spend.verdicts import TOTAL, require_separate_effects
from sheetfit.cells.ad_spend.spans import day_text, period_days, rows_between
from sheetfit.cells.errors import NUM, RefusalError
from sheetfit.core.ad_spend.decomposition import Decomposition
from sheetfit.core.ad_spend.model import AdSpendModel
from sheetfit.core.arrays import Floats, Mask
from sheetfit.core.time.calendar import MONTH, YEAR, as_dates, as_days

# Daily rows skip holidays, so two spans may differ by this much in the share that has rows.
_UNEVEN = 0.05


class Step(NamedTuple):
    part: str
    before: float
    after: float
    change: float
    lower: float
    upper: float


@dataclass(frozen=True, eq=False)
class Bridge:
    before: Mask
    after: Mask
    # One for each part, and then their total.
    steps: list[Step]


def part_names(fit: AdSpend, in_baseline: Mask | None = None) -> list[str]:
    controls = [predictor.name for predictor in fit.ads.controls.predictors]
    # Such a channel's part may be far too large, and these tables have no verdict to say so.
    channels = [
        f"{name} (may be demand)" if fit.evidence.statuses[c] == "tracks demand" else name
        for c, name in enumerate(fit.ads.channels)
        if in_baseline is None or not in_baseline[c]
    ]
    return ["Baseline", "Season", *controls, *channels, "Unexplained"]


def parts_by_row(fit: AdSpend) -> Floats:
    """A row for each row of the data, with NaN for those outside the history."""
    require_separate_effects(fit)
    ads, by_period = fit.ads, _decomposition(fit, fit.model).by_period()
    parts = np.full((len(ads.data.y), by_period.shape[1]), np.nan)
    parts[ads.sources[ads.history.is_recorded]] = by_period[ads.history.is_recorded]
    return parts


def bridge(fit: AdSpend, against: str, in_baseline: Mask | None = None) -> Bridge:
    """The channels that are marked count as baseline."""
    after = span_after(fit)
    before = _span_before(fit, after, against)
    require_separate_effects(fit)
    merged = np.zeros(len(fit.ads.channels), bool) if in_baseline is None else in_baseline
    own = _decomposition(fit, fit.model)
    (then, _), (now, _) = (own.sums(1.0 * rows, merged) for rows in (before, after))
    lower, upper = fit.appraisal.bounds(
        lambda model: _decomposition(fit, model).sums(1.0 * after - before, merged), fit.spec.level
    )
    figures = np.column_stack([then, now, now - then, lower, upper]).tolist()
    steps = [Step(name, *row) for name, row in zip(part_names(fit, merged), figures, strict=True)]
    first, last = (math.fsum(fit.ads.history.outcome[rows]) for rows in (before, after))
    return Bridge(before, after, [*steps, Step(TOTAL, first, last, *[last - first] * 3)])


def span_after(fit: AdSpend) -> Mask:
    """The periods from `from` to `to`. Without `from`, they are the quarter that ends there."""
    history, rows = fit.ads.history, rows_between(fit.ads, fit.spec.from_, fit.spec.to)
    if fit.spec.from_ is None:
        rows &= np.arange(len(rows)) > np.flatnonzero(rows)[-1] - history.quarter
    return rows


def _span_before(fit: AdSpend, after: Mask, against: str) -> Mask:
    ads, history, periods = fit.ads, fit.ads.history, np.arange(len(after))
    first, last = periods[after][[0, -1]]
    lags = _lags(fit, period_days(ads)[[first, last]], int(last - first) + 1, against)
    if first < lags[0]:
        remedy = "against=previous" if against == "year" and 2 * first > last else ""
        raise RefusalError(
            NUM,
            f"The history starts at {day_text(ads, period_days(ads)[0])}, too late for a span to "
            f"compare with; {f'add "{remedy}", or ' if remedy else ''}choose a later from.",
            remedy=remedy,
        )
    is_before: Mask = (periods >= first - lags[0]) & (periods <= last - lags[1])
    is_spanned = is_before | ((periods >= first) & (periods <= last))
    before = is_before & history.is_recorded
    is_missing = np.isnan(history.outcome) & (history.is_recorded | (history.unit != "day"))
    if not (is_spanned & is_missing).any():
        is_missing = ~history.is_recorded
        then, now = before.sum() / is_before.sum(), after.sum() / (last - first + 1)
        if abs(then - now) <= max(_UNEVEN, 2 / is_before.sum()):
            return before
    known = periods[history.is_recorded]
    gap = periods[is_spanned & is_missing][0]
    near = known[known <= gap][-1]
    where = f"{'of' if near == gap else 'after'} {day_text(ads, period_days(ads)[near])}"
    raise RefusalError(
        NUM,
        f"The {history.unit} {where} lacks an outcome or a control, so the two spans can't be "
        "compared; fill that in, or choose other dates.",
    )


def _lags(fit: AdSpend, ends: Floats, length: int, against: str) -> Floats:
    """How many periods before a span's first and last period those of the earlier span lie."""
    history = fit.ads.history
    if history.unit == "day":
        # The day after the last is moved, so that a month's end stays one.
        months = as_dates(ends + np.array([0, 1])).astype("datetime64[M]")
        is_whole_months = (as_days(months) == ends + np.array([0, 1])).all()
        if against == "year" or is_whole_months:
            shift = 12 * MONTH if against == "year" else months[1] - months[0]
            return as_days(months) - as_days(months - shift)
    if against == "previous":
        return np.full(2, length)
    if history.days is None:
        raise RefusalError(
            NUM, 'Numbered periods have no year; add "against=previous".', remedy="against=previous"
        )
    return np.full(2, round(YEAR / history.days))


def _decomposition(fit: AdSpend, model: AdSpendModel) -> Decomposition:
    return Decomposition(model, fit.ads.controls.design.spans)
