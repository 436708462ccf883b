"""What the average unit of the outcome has cost, and what the next one would."""

from typing import NamedTuple

import numpy as np

from sheetfit.analyses.ad_spend.result import AdSpend
from sheetfit.analyses.ad_spend.verdicts import TOTAL
from sheetfit.core.arrays import Floats


class Cost(NamedTuple):
    """A cost is infinite where the spend may bring nothing, and NaN where it can't be measured."""

    channel: str
    average: float
    lower: float
    upper: float
    next: float
    next_lower: float
    next_upper: float


def marginal_returns(fit: AdSpend) -> Floats:
    """Rows of estimates, lower and upper bounds of what more spend brings at the current spend.

    The last column is for more spend on every channel, in proportion.
    """
    current = fit.current
    lower, upper = fit.appraisal.bounds(lambda m: m.marginal_returns(current), fit.spec.level)
    return np.array([fit.model.marginal_returns(current)[0], lower, upper])


def costs(fit: AdSpend) -> list[Cost]:
    """A row for each channel, and then one for their total."""
    evidence = fit.evidence
    returns = np.array([evidence.contribution, evidence.upper, evidence.lower])
    ratios = np.vstack([returns / evidence.measured_spend, marginal_returns(fit)[[0, 2, 1]]])
    is_measured = [*evidence.is_measured, evidence.is_total_measured]
    figures = np.where(is_measured, 1 / ratios.clip(min=0), np.nan).T.tolist()
    return [Cost(n, *row) for n, row in zip([*fit.ads.channels, TOTAL], figures, strict=True)]
