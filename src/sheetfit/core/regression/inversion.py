"""The value of one x at which a fit reaches a target, with Fieller's interval.

In that x, after any log, the fit is a polynomial and so is its variance. The interval is where the
band around the fit holds the target.
"""

from typing import NamedTuple

import numpy as np
from numpy.polynomial import Chebyshev
from numpy.polynomial.chebyshev import chebpts1

from sheetfit.core.arrays import Floats
from sheetfit.core.regression.model import IntervalKind, LinearModel
from sheetfit.core.regression.residuals import levels_at
from sheetfit.core.terms.factors import Numeric


class Crossing(NamedTuple):
    value: float
    # NaN where the band holds the target however far x goes that way.
    lower: float
    upper: float


class Question(NamedTuple):
    factor: Numeric
    # The lowest and the highest value of that column in the data.
    span: Floats
    # On the scale that was fitted.
    target: float
    level: float
    kind: IntervalKind


def crossings(
    model: LinearModel, question: Question, rows: Floats, shares: Floats
) -> list[Crossing]:
    """Those within the data or, failing any, the nearest. The fit is averaged over the rows."""
    factor, span, target, level, kind = question
    ends = factor.transform.apply(span)
    nodes = ends.mean() + chebpts1(2 * factor.degree + 1) * np.ptp(ends) / 2
    rows, offsets = rows.copy(), []
    for value in factor.transform.undo(nodes):
        rows[:, factor.column] = value
        offsets.append(shares @ model.offsets(rows))
    if not np.isfinite(model.predict_at(rows)).all():
        return []
    base = np.sum(shares * levels_at(rows, model.solution, model.fixed_effects))
    gaps = base - target + np.array(offsets) @ model.solution.slopes
    variances = model.relative_variance_at(np.array(offsets), kind)
    if model.fixed_effects is not None:
        # The mean over all of the rows is as sure as the mean of y.
        own = model.fixed_effects.groupings.variance_at(rows)[0]
        variances += own if len(rows) == 1 else 1 / (model.mean_weight * model.observations)
    margins = model.critical_t_at(level) * model.residual_sd * np.sqrt(variances)

    unit = abs(gaps).max() or 1.0
    roots = _roots(nodes, gaps / unit, factor.degree, ends)
    distances = abs(roots - roots.clip(*ends))
    roots = roots[distances <= max(distances.min(initial=np.inf), 1e-9 * np.ptp(ends))]
    edges = _roots(nodes, (gaps / unit) ** 2 - (margins / unit) ** 2, 2 * factor.degree, ends)
    found = np.array([(r, *_around(r, edges if margins.any() else [r, r])) for r in roots])
    values = factor.transform.undo(found).tolist()
    return [Crossing(*row) for row in values if not np.isnan(row[0])]


def _around(root: float, edges: Floats | list[float]) -> tuple[float, float]:
    lower = max((edge for edge in edges if edge <= root), default=np.nan)
    return lower, min((edge for edge in edges if edge >= root), default=np.nan)


def _roots(nodes: Floats, values: Floats, degree: int, ends: Floats) -> Floats:
    """The real roots of the polynomial through these points, in order."""
    if not np.isfinite(values).all():
        return np.empty(0)
    roots = Chebyshev.fit(nodes, values, degree, ends).trim(1e-13).roots()
    return np.sort(roots[np.isreal(roots)].real)
