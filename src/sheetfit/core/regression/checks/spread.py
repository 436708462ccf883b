"""The residuals' distribution: normal, and equally wide everywhere."""

import math

import numpy as np

from sheetfit.core.distributions import chi_squared_tail, log_normal_below
from sheetfit.core.regression.checks.additions import unit_range
from sheetfit.core.regression.checks.finding import SIGNIFICANT, Finding
from sheetfit.core.regression.model import LinearModel
from sheetfit.core.regression.residuals import Residuals

# With enough rows anything is significant. Below these, per row, a statistic doesn't matter.
SLIGHT_DEPARTURE = 0.001
SLIGHT_SHARE = 0.002


def check_normality(model: LinearModel, residuals: Residuals) -> Finding:
    """Anderson and Darling's test."""
    values = np.sort(residuals.standardised[residuals.leverage < 1])
    count = len(values)
    if not values.std() > 1e-6:
        return Finding("Cannot tell", "perfect")
    scores = (values - values.mean()) / values.std(ddof=1)
    tails = log_normal_below(scores) + log_normal_below(-scores[::-1])
    statistic = -count - float(np.arange(1, 2 * count, 2) @ tails) / count
    p = _anderson_darling_p(statistic * (1 + 0.75 / count + 2.25 / count**2))
    if p >= SIGNIFICANT or statistic < SLIGHT_DEPARTURE * count:
        return Finding("OK", "slight" if p < SIGNIFICANT else "normal", statistic, p)
    # Without the largest, so that a single outlier isn't taken for a lean.
    rest = scores[:-1] - scores[:-1].mean()
    leans_high = (rest * rest) @ rest > len(rest) * rest.std() ** 3 / 2 and not model.design.logs_y
    if leans_high and residuals.sample.y.min() > 0:
        return Finding("Problem", "skewed", statistic, p)
    return Finding("Problem", "tails", statistic, p, row=int(abs(residuals.standardised).argmax()))


def _anderson_darling_p(adjusted: float) -> float:
    """D'Agostino and Stephens' approximation, whose last piece turns upwards past 153."""
    if adjusted < 0.2:
        return 1 - math.exp(-13.436 + 101.14 * adjusted - 223.73 * adjusted**2)
    if adjusted < 0.34:
        return 1 - math.exp(-8.318 + 42.796 * adjusted - 59.938 * adjusted**2)
    if adjusted < 0.6:
        return math.exp(0.9177 - 4.279 * adjusted - 1.38 * adjusted**2)
    return math.exp(1.2937 - 5.709 * adjusted + 0.0186 * adjusted**2) if adjusted < 150 else 0.0


def check_equal_spread(model: LinearModel, residuals: Residuals) -> Finding:
    """Koenker's form of the Breusch-Pagan test: n R² of the squared residuals on the terms."""
    squares = residuals.standardised**2
    squares -= squares.mean()
    terms = residuals.solution.whitened(residuals.offsets)
    size = np.einsum("ij,ij", terms, terms)
    terms -= terms.mean(axis=0)
    values, vectors = np.linalg.eigh(terms.T @ terms)
    kept = values > 1e-12 * size
    if not kept.any() or squares.std() < 1e-9:
        return Finding("OK", "equal", 0.0, 1.0)
    share = float(((squares @ terms @ vectors[:, kept]) ** 2 / values[kept]).sum())
    share /= float(squares @ squares)
    statistic = share * len(squares)
    p = chi_squared_tail(statistic, int(kept.sum()))
    if p >= SIGNIFICANT or share < SLIGHT_SHARE:
        return Finding("OK", "slight" if p < SIGNIFICANT else "equal", statistic, p)
    correlations = [
        abs(squares @ v) / np.linalg.norm(v) for v in map(unit_range, residuals.offsets.T)
    ]
    column = (model.design.column_of(int(np.nan_to_num(correlations).argmax())),)
    if model.sandwich is not None:
        return Finding("OK", "unequal but robust", statistic, p, column)
    return Finding("Problem", "unequal", statistic, p, column)
