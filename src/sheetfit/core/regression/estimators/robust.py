"""Yohai's MM-estimate with Tukey's bisquare, tuned as R's lmrob is by default.

An S-estimate, which half of the rows can't upset, gives the scale and a start. An M-estimate at
that scale then has 95% of the efficiency of least squares where the errors are normal.
"""

from functools import cached_property

import numpy as np

from sheetfit.core.arrays import Floats
from sheetfit.core.deadline import check_deadline
from sheetfit.core.regression.estimators.base import (
    Estimate,
    Estimator,
    least_squares,
    moved,
    require_rows,
)
from sheetfit.core.regression.estimators.s_estimate import (
    BREAKDOWN,
    S_TUNING,
    chi,
    closeness,
    m_step,
    s_estimate,
)
from sheetfit.core.regression.residuals import LEVERAGE_TOLERANCE, Residuals
from sheetfit.core.regression.settings import Settings
from sheetfit.core.terms.design import Design
from sheetfit.core.terms.sample import Sample

M_TUNING = 4.685061
# Renaud and Victoria-Feser's factor, which makes the robust R² consistent for normal errors.
_R2_CONSISTENCY = 1.207617
# A row that counts for less than this is called an outlier. It misses by 3.9 times the scale.
OUTLIER_WEIGHT = 0.1
_MOST_STEPS, _CONVERGED = 500, 1e-9


class RobustResiduals(Residuals):
    @property
    def robustness(self) -> Floats:
        """How much each row counts, from 0 to 1."""
        return closeness(self.standardised, M_TUNING) ** 2

    @cached_property
    def studentized(self) -> Floats:
        """An outlier doesn't sway the fit or its scale, so it needn't be left out to be judged."""
        return self.standardised

    @property
    def cooks_distance(self) -> Floats:
        return np.full(len(self.y), np.nan)


class Robust(Estimator):
    is_least_squares = False
    refuses = ("errors", "cluster", "absorb")
    residuals = RobustResiduals

    def estimate(self, sample: Sample, design: Design, settings: Settings) -> Estimate:
        start = least_squares(sample, design, settings.intercept)
        require_rows(len(sample.y), 2 * start.solution.rank + 1)
        if not start.solution.residual_sd > 0:
            return Estimate(RobustResiduals(sample, design, start.solution))
        # The search is for a step from the least squares fit, in units of its scatter.
        axes, y = np.ascontiguousarray(start.axes.T), start.standardised
        unit = start.solution.residual_sd
        step, scale = s_estimate(axes, y)
        if scale == 0:
            # Over half of the rows lie on one line, which leaves no scatter to judge it by.
            solution = moved(start, step * unit)._replace(residual_sd=np.nan)
            return Estimate(RobustResiduals(sample, design, solution))
        first_misses = misses = (y - step @ axes) / scale
        for _ in range(_MOST_STEPS):
            check_deadline()
            change = m_step(axes, misses, M_TUNING)
            step, misses = step + change * scale, misses - change @ axes
            if abs(change).max() < _CONVERGED:
                break
        solution = moved(start, step * unit)._replace(residual_sd=scale * unit)
        r2 = _robust_r2(start, misses, scale * unit)
        solution = solution._replace(explained=r2, unexplained=1 - r2)
        covariance = _covariance(axes, misses, first_misses)
        return Estimate(RobustResiduals(sample, design, solution), covariance, _blind(axes, misses))


def _blind(axes: Floats, misses: Floats) -> Floats:
    """The fit passes through a row that is the only one of its kind left with any weight."""
    kept = axes[:, abs(misses) < M_TUNING]
    influences: Floats = np.linalg.pinv(kept @ kept.T, hermitian=True) @ kept
    blind: Floats = influences.T[np.vecdot(influences, kept, axis=0) > 1 - LEVERAGE_TOLERANCE]
    return blind


def _robust_r2(start: Residuals, misses: Floats, scale: float) -> float:
    robustness = closeness(misses, M_TUNING) ** 2
    weights = robustness * (1.0 if start.weights is None else start.weights)
    mean = np.average(start.y, weights=weights) if start.has_constant else 0.0
    total, left = weights @ ((start.y - mean) / scale) ** 2, robustness @ misses**2
    return float((total - left) / (total + left * (_R2_CONSISTENCY - 1)))


def _covariance(axes: Floats, misses: Floats, first_misses: Floats) -> Floats:
    """Croux, Dhaene and Hoorelbeke's, which allows for unequal spread and for the scale's error."""
    near = closeness(misses, M_TUNING)
    psi, psi_slope = misses * near**2, near * (5 * near - 4)
    loss = chi(first_misses)
    loss_slope = 6 * first_misses / S_TUNING**2 * closeness(first_misses, S_TUNING) ** 2
    bread = np.linalg.inv((axes * psi_slope) @ axes.T)
    # How the estimate moves with the scale, and how their two equations vary together.
    by_scale = bread @ (axes @ (psi_slope * misses)) / (loss_slope @ first_misses)
    together = np.outer(by_scale, bread @ (axes @ (psi * loss)))
    of_scale = (loss @ loss - len(loss) * BREAKDOWN**2) * np.outer(by_scale, by_scale)
    covariance: Floats = bread @ (axes * psi**2) @ axes.T @ bread - together - together.T + of_scale
    return covariance
