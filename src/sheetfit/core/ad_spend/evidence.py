"""What the data can and can't tell about each channel."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from sheetfit.core.ad_spend.model import AdSpendModel
from sheetfit.core.arrays import Floats, is_sorted, unit_columns
from sheetfit.core.distributions import critical_t

type Status = Literal[
    "clear",
    "negligible",
    "unclear",
    "overlap",
    "constant",
    "no spend",
    "few rows",
    "needs dates",
    "short export",
]

_MEASURED = ("clear", "negligible")
MIN_FREEDOM = 10
# Spend this well predicted by the other channels' explains a wide interval, or rules one out.
ALIKE, INSEPARABLE = 0.8, 0.99
# A channel is negligible if at best it returns this share of what the clear ones do.
NEGLIGIBLE_SHARE = 0.25


@dataclass(frozen=True, eq=False)
class Evidence:
    """Vectors run over the channels and then their total, in units of the outcome."""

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
    def uncertain_share(self) -> float:
        """The share of the total contribution that comes from channels that aren't measured."""
        uncertain = self.contribution[:-1][~np.array(self.is_measured)].sum()
        return float(uncertain / (self.contribution[-1] or 1.0))

    @property
    def has_general_doubt(self) -> bool:
        """Whether nothing can be told of any channel, for a reason that they all share."""
        return self.statuses[-1] in ("few rows", "needs dates")


def weigh_evidence(model: AdSpendModel, level: float, break_even: float) -> Evidence:
    """`break_even` is the return for each unit of spend below which a channel loses money."""
    spend = model.history.spend.sum(axis=0)
    with_total = np.append(spend, spend.sum())
    measured = np.append(spend * model.varies, spend @ model.varies)
    contribution, errors = model.contributions()
    margins = critical_t(level, model.freedom) * errors
    lower, upper = contribution - margins, contribution + margins
    collinearity, partners = _collinearity(model)

    is_clear = (lower > 0) & (np.append(collinearity, 0.0) < INSEPARABLE)
    clear = np.flatnonzero(is_clear[:-1])
    usual_return = contribution[clear].sum() / spend[clear].sum() if len(clear) else 0.0
    slight = max(NEGLIGIBLE_SHARE * usual_return, break_even) * measured
    doubt = _general_doubt(model)

    def status(index: int) -> Status:
        alike = collinearity[index] if index < len(spend) else 0.0
        if measured[index] == 0:
            return "constant" if with_total[index] else "no spend"
        if doubt or is_clear[index]:
            return doubt or "clear"
        if upper[index] < slight[index] and alike < INSEPARABLE:
            return "negligible"
        return "overlap" if alike > ALIKE else "unclear"

    statuses = list(map(status, range(len(measured))))
    extra = np.append(each := model.extra_returns(), each.sum())
    if model.is_linear:
        # Nothing at all decides how twin channels share their return.
        for values in (contribution, lower, upper, extra):
            values[: len(spend)][collinearity > 1 - 1e-7] = np.nan
    return Evidence(
        with_total,
        measured,
        contribution,
        lower if model.is_linear else np.maximum(lower, 0.0),
        upper,
        extra,
        statuses,
        partners,
    )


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
    spend = _standardised(model.history.spend[rows][:, model.varies])
    residuals = _standardised(residuals)
    own = residuals[1:] @ residuals[:-1]
    adstock = max(
        (residuals[1:] @ spend[:-1]).max(initial=0), (residuals[:-1] @ spend[1:]).max(initial=0)
    )
    # Rows sorted by their outcome, as a ranking of markets is, run together by themselves.
    is_ranked = is_sorted(outcome)
    root = np.sqrt(len(rows))
    return not is_ranked and bool(own > max(2.6 / root, 0.15) or adstock > max(3.3 / root, 0.15))


def _collinearity(model: AdSpendModel) -> tuple[Floats, list[int]]:
    """The R² of each channel's spend on the others', and the one most like it."""
    spend = _standardised(model.history.spend[model.history.fitted_rows]) * model.varies
    correlations = spend.T @ spend
    np.fill_diagonal(correlations, 1 + 1e-9)
    collinearity = 1 - 1 / np.linalg.inv(correlations).diagonal()
    np.fill_diagonal(correlations, 0.0)
    return collinearity, abs(correlations).argmax(axis=1).tolist()


def _standardised(values: Floats) -> Floats:
    return unit_columns(values - values.mean(axis=0))
