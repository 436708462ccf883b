"""A single row that decides the fit."""

import numpy as np

from sheetfit.core.distributions import two_sided_p
from sheetfit.core.regression.checks.finding import SIGNIFICANT, Finding
from sheetfit.core.regression.clusters import singletons
from sheetfit.core.regression.model import LinearModel
from sheetfit.core.regression.residuals import Residuals
from sheetfit.core.terms.sample import Sample

# An outlier matters if it moves its own fitted value by this many standard errors (DFFITS).
LEAST_DFFITS = 0.3
HIGH_COOKS_DISTANCE = 1.0
# The fit all but passes through such a row, so no residual could show that it is wrong.
DECISIVE_LEVERAGE = 0.98
DECISIVE_ODDS = 1000.0
# With fewer of the rarer outcome, the slopes of a logistic fit run too large.
_EVENTS_PER_TERM = 10


def check_influence(model: LinearModel, residuals: Residuals) -> Finding:
    leverage, distances = residuals.leverage, residuals.cooks_distance
    distances = np.nan_to_num(distances)
    studentized = np.where(leverage < 1, abs(residuals.studentized), 0.0)
    odds = np.where(leverage < 1, leverage / residuals.leverage_complement, 0.0)

    # Bonferroni, with half of the chance of a false alarm shared equally and half by leverage.
    allowances = (1 / len(odds) + odds / odds.sum()) / 2
    is_suspect = (studentized * np.sqrt(odds) >= LEAST_DFFITS) & (studentized > 2)
    rows = np.flatnonzero(is_suspect) if is_suspect.any() else np.array([distances.argmax()])
    ps = two_sided_p(studentized[rows], residuals.freedom - 1) / allowances[rows]
    row, p = int(rows[ps.argmin()]), min(1.0, float(ps.min()))
    if is_suspect[row] and p < 2 * SIGNIFICANT:
        return Finding("Problem", "outlier", float(distances[row]), p, row=row)

    # A row that is alone in an absorbed group has no say in any slope.
    lone = np.flatnonzero((leverage == 1) & ~singletons(residuals.sample)).tolist()
    singles = _only_rows_of_their_kind(residuals.sample) if lone else set()
    if others := [row for row in lone if row not in singles]:
        return Finding("Problem", "decides", row=others[0])
    row = int(odds.argmax())
    # Powers spread the far rows further, in ordinary data too.
    far = np.median(odds) * DECISIVE_ODDS**model.settings.degree
    if leverage[row] > DECISIVE_LEVERAGE and odds[row] > far:
        return Finding("Problem", "decides", float(distances[row]), row=row)
    row = int(distances.argmax())
    if distances[row] > HIGH_COOKS_DISTANCE:
        return Finding("Cannot tell", "pulls", float(distances[row]), p, row=row)
    if lone:
        return Finding("Cannot tell", "seen once", float(distances[row]), p, row=lone[0])
    return Finding("OK", "no single row", float(distances[row]), p)


def check_pull(model: LinearModel, residuals: Residuals) -> Finding:
    """For a logistic fit, where a surprising outcome is rare but no error."""
    distances = np.nan_to_num(residuals.cooks_distance)
    row, sample = int(distances.argmax()), residuals.sample
    if distances[row] > HIGH_COOKS_DISTANCE:
        return Finding("Cannot tell", "pulls", float(distances[row]), row=row)
    rarer = min(sample.shares @ sample.y, 1 - sample.shares @ sample.y)
    if rarer * model.observations * model.mean_weight < _EVENTS_PER_TERM * model.model_freedom:
        return Finding("Cannot tell", "few events", float(distances[row]))
    return Finding("OK", "no single row", float(distances[row]))


def _only_rows_of_their_kind(sample: Sample) -> set[int]:
    """Find the rows whose category, or value of a flag, no other row has."""
    rows: set[int] = set()
    for column, values in enumerate(sample.x.T):
        if not sample.is_measure(column):
            _, firsts, counts = np.unique(values, return_index=True, return_counts=True)
            rows.update(firsts[counts == 1].tolist())
    return rows
