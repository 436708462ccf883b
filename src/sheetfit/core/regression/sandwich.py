"""The robust covariance of one fit."""

from dataclasses import dataclass

import numpy as np

from sheetfit.core.arrays import Floats
from sheetfit.core.deadline import check_deadline
from sheetfit.core.regression.clusters import cluster_scores, singletons
from sheetfit.core.regression.covariances import COVARIANCES, Stacked
from sheetfit.core.regression.estimators.base import Estimate
from sheetfit.core.regression.residuals import LEVERAGE_TOLERANCE, Residuals
from sheetfit.core.regression.settings import Settings

# Of a variance, the share from rows that the fit must pass through that only rounding can give.
BLIND_SHARE = 1e-16


@dataclass(frozen=True, eq=False)
class Sandwich:
    """The covariance of the whitened coefficients, as a multiple of the classic one."""

    # The covariance is root' root.
    root: Floats
    # Directions that one row alone decides, whose residual of zero says nothing of its error.
    blind: Floats
    # Each term's own direction, of length 1.
    directions: Floats
    f_statistic: float
    # That of t, where it isn't the residuals' own.
    freedom: int | None

    @property
    def term_ratios(self) -> Floats:
        return np.sqrt(self.variance(self.directions))

    def variance(self, whitened: Floats) -> Floats:
        variance: Floats = ((whitened @ self.root.T) ** 2).sum(axis=1)
        if len(self.blind):
            unknown = ((whitened @ self.blind.T) ** 2).sum(axis=1)
            variance[unknown > BLIND_SHARE * (whitened**2).sum(axis=1)] = np.nan
        return variance


def make_sandwich(estimate: Estimate, settings: Settings) -> Sandwich | None:
    """None where the errors are the classic ones."""
    residuals, meat, freedom = estimate.residuals, estimate.covariance, None
    if (clusters := residuals.sample.clusters) is not None:
        scores, freedom = cluster_scores(residuals, clusters)
        meat = scores @ scores.T
    elif covariance := COVARIANCES[settings.errors]:
        residuals = residuals.in_time
        (scores,) = covariance.scores(residuals.axes.T[None], _as_stack(residuals), settings)
        meat = scores @ scores.T
    if meat is None:
        return None
    check_deadline()
    values, vectors = np.linalg.eigh(meat)
    root = (vectors * np.sqrt(values.clip(min=0))).T
    solution, slopes = residuals.solution, slice(int(residuals.has_constant), None)
    directions = (solution.term_whitener / solution.error_factors).T
    blind = residuals.axes[residuals.leverage == 1] if estimate.blind is None else estimate.blind
    # A row that only a fixed effect passes through has no say in the slopes.
    blind = blind[np.vecdot(blind, blind) > LEVERAGE_TOLERANCE]
    wald = np.nan if len(blind) else _wald(meat[slopes, slopes], residuals.effects[slopes])
    return Sandwich(root, blind, directions, wald, freedom)


def _as_stack(residuals: Residuals) -> Stacked:
    """Rows that are alone in an absorbed group don't count, as in pyfixest."""
    alone = np.count_nonzero(singletons(residuals.sample))
    rows, ranks = np.array([[len(residuals.y)], [residuals.rank]]) - alone
    return Stacked(residuals.standardised[None], residuals.leverage_complement[None], rows, ranks)


def _wald(covariance: Floats, effects: Floats) -> float:
    if not np.isfinite(covariance).all():
        return np.nan
    values, vectors = np.linalg.eigh(covariance)
    if values[0] <= 1e-12 * values[-1]:
        return np.nan
    return float(((effects @ vectors) ** 2 / values).mean())
