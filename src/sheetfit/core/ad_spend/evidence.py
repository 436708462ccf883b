"""What the data can and can't tell about each channel."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from sheetfit.core.ad_spend.appraisal import Appraisal
from sheetfit.core.ad_spend.model import AdSpendModel
from sheetfit.core.ad_spend.reasons import (
    INSEPARABLE,
    Reason,
    collinearity,
    reason_for,
    standardised,
)
from sheetfit.core.arrays import Floats, Mask, is_sorted
from sheetfit.core.distributions import critical_t

type Status = (
    Literal["clear", "negligible", "tracks demand", "shared demand", "weak test"]
    | Literal["constant", "no spend", "few rows", "needs dates", "short export"]
    | Reason
)

_MEASURED = ("clear", "negligible")
FOLLOWS_DEMAND = ("tracks demand", "shared demand")
MIN_FREEDOM = 10
# A channel is negligible if at best it returns this share of what the clear ones do.
NEGLIGIBLE_SHARE = 0.25
# The total is in doubt once channels that follow demand bring this share of it.
_DOUBTED_SHARE = 0.25


@dataclass(frozen=True, eq=False)
class Evidence:
    """Vectors run over the channels and then their total, in units of the outcome."""

    # The periods that it covers.
    rows: Mask
    spend: Floats
    # Without the spend of channels that are part of the baseline.
    measured_spend: Floats
    contribution: Floats
    lower: Floats
    upper: Floats
    extra: Floats
    statuses: list[Status]
    # For each channel, the other whose spend is most like its own.
    partners: list[int]

    @property
    def is_measured(self) -> list[bool]:
        """For each channel, whether its effect is known well enough to move its budget."""
        return [status in _MEASURED for status in self.statuses[:-1]]

    @property
    def is_total_measured(self) -> bool:
        return self.statuses[-1] in _MEASURED

    @property
    def has_general_doubt(self) -> bool:
        """Whether nothing can be told of any channel, for a reason that they all share."""
        return self.statuses[-1] in ("few rows", "needs dates")


def weigh_evidence(appraisal: Appraisal, level: float, break_even: float) -> Evidence:
    """`break_even` is the return for each unit of spend below which a channel loses money."""
    alike, _ = collinearity(appraisal.model)
    figures = _figures(appraisal, appraisal.model.history.is_recorded, level)
    # A test tells a channel apart from its twin.
    alike = np.append(alike * ~appraisal.model.history.is_tested, 0.0)
    return _judged(appraisal, figures, _statuses(appraisal, figures, alike, level, break_even))


def evidence_within(appraisal: Appraisal, whole: Evidence, rows: Mask, level: float) -> Evidence:
    """The figures for some periods. What can be measured is settled by the whole history."""
    figures = _figures(appraisal, rows, level)
    statuses: list[Status] = [
        own if spent else "no spend"
        for own, spent in zip(whole.statuses, figures.spend, strict=True)
    ]
    return _judged(appraisal, figures, statuses)


def _figures(appraisal: Appraisal, rows: Mask, level: float) -> Evidence:
    model = appraisal.model
    spend, extra = model.history.spend[rows].sum(axis=0), model.extra_returns(rows)
    lower, upper = appraisal.bounds(lambda fit: fit.contributions(rows), level)
    lower[appraisal.tracks] = lower[appraisal.tracks].clip(max=0.0)
    spend, measured, extra = (np.append(v, v.sum()) for v in (spend, spend * model.varies, extra))
    return Evidence(
        rows, spend, measured, model.contributions(rows)[0], lower, upper, extra, [], []
    )


def _judged(appraisal: Appraisal, figures: Evidence, statuses: list[Status]) -> Evidence:
    model, lower = appraisal.model, figures.lower
    alike, partners = collinearity(model)
    if statuses[-1] in FOLLOWS_DEMAND:
        # Then only the channels that are clear by themselves can be counted on.
        lower[-1] = min(lower[-1], lower[:-1] @ (np.array(statuses[:-1]) == "clear"))
    if not model.form.is_linear:
        lower = np.maximum(lower, 0.0)
    elif not model.history.experiments:
        # Nothing at all decides how twin channels share their return.
        for values in (figures.contribution, lower, figures.upper, figures.extra):
            values[:-1][alike > 1 - 1e-7] = np.nan
    return replace(figures, lower=lower, statuses=statuses, partners=partners)


def _statuses(
    appraisal: Appraisal,
    figures: Evidence,
    alike: Floats,
    level: float,
    break_even: float,
) -> list[Status]:
    model, naive = appraisal.model, appraisal.fits[0]
    history, measured, doubt = model.history, figures.measured_spend, _general_doubt(naive)
    spend = np.column_stack([history.spend, history.spend.sum(axis=1)])
    contribution, lower, upper = figures.contribution, figures.lower, figures.upper
    is_clear = (lower > 0) & (alike < INSEPARABLE)
    clear = np.flatnonzero(is_clear[:-1])
    usual_return = contribution[clear].sum() / measured[clear].sum() if len(clear) else 0.0
    slight = max(NEGLIGIBLE_SHARE * usual_return, break_even) * measured
    critical = critical_t(level, naive.freedom)
    seems_clear, has_clear_slope = (
        estimates > critical * errors
        for estimates, errors in (
            naive.contributions(figures.rows),
            naive.marginal_returns(naive.response.usual),
        )
    )

    def status(index: int) -> Status:
        if measured[index] == 0:
            return "constant" if spend[:, index].any() else "no spend"
        if doubt or is_clear[index]:
            return doubt or "clear"
        if alike[index] >= INSEPARABLE:
            return "overlap"
        # Demand can only flatter a channel, so a slight effect stands even if spend follows it.
        if upper[index] < slight[index]:
            return "negligible"
        if appraisal.tracks[index]:
            return "tracks demand"
        if index < len(history.is_tested) and history.is_tested[index]:
            return "weak test"
        if appraisal.moves_together and (seems_clear[index] or has_clear_slope[index]):
            return "shared demand"
        return reason_for(model, spend[:, index], alike[index], bool(has_clear_slope[index]))

    *channels, total = map(status, range(len(measured)))
    doubted = contribution[:-1] @ np.isin(channels, FOLLOWS_DEMAND)
    # Shared demand inflates every channel alike, so a clear total then needs a clear channel.
    is_unsupported = appraisal.moves_together and not len(clear)
    if total == "clear" and (doubted > _DOUBTED_SHARE * contribution[-1] or is_unsupported):
        total = "tracks demand" if "tracks demand" in channels else "shared demand"
    return [*channels, total]


def _general_doubt(model: AdSpendModel) -> Status | None:
    if model.freedom < MIN_FREEDOM:
        return "few rows"
    return "needs dates" if model.history.calendar is None and _looks_like_series(model) else None


def _looks_like_series(model: AdSpendModel) -> bool:
    """Whether a row's miss follows from the miss or the spend of the row above or below."""
    rows = model.history.fitted_rows
    outcome, residuals = model.history.outcome[rows], model.residuals
    if residuals.std() < 1e-6 * outcome.std():
        return False
    spend = standardised(model.history.spend[rows][:, model.varies])
    residuals = standardised(residuals)
    own = residuals[1:] @ residuals[:-1]
    adstock = max(
        (residuals[1:] @ spend[:-1]).max(initial=0), (residuals[:-1] @ spend[1:]).max(initial=0)
    )
    # Rows sorted by their outcome, as a ranking of markets is, run together by themselves.
    is_ranked = is_sorted(outcome)
    root = np.sqrt(len(rows))
    return not is_ranked and bool(own > max(2.6 / root, 0.15) or adstock > max(3.3 / root, 0.15))
