"""Multicollinearity, by Fox and Monette's generalised VIF.

It judges a column of x as a whole, so its own powers or categories don't count against it.
"""

import numpy as np

from sheetfit.core.arrays import Floats, unit_columns
from sheetfit.core.regression.checks.finding import Finding
from sheetfit.core.regression.model import LinearModel
from sheetfit.core.regression.residuals import Residuals
from sheetfit.core.terms.design import Design
from sheetfit.core.terms.factors import Categorical

HIGH_INFLATION = 10
_MANY_CATEGORIES = 5


def check_overlap(model: LinearModel, residuals: Residuals) -> Finding:
    design = model.design
    if model.terms_set_aside:
        return _redundancy(model, residuals)
    if len(design.columns) == 1:
        return Finding("OK", "one column", 1.0)

    # Always about the mean, or any two positive columns would seem alike.
    shares = residuals.sample.shares
    columns = residuals.offsets - residuals.offsets[0]
    columns = unit_columns((columns - shares @ columns) * np.sqrt(shares)[:, None])
    correlations = columns.T @ columns
    # A product moves with its own factors by design, so only main effects are judged.
    bases = [_whitening(correlations, span) for span in design.spans[: len(design.factors)]]
    whitened = np.hstack(bases).T @ correlations @ np.hstack(bases)
    if model.has_intercept:
        inverse = np.linalg.inv(whitened + 1e-14 * np.eye(len(whitened)))
    else:
        # Columns may then sum to a constant, as a full set of flags does, and no harm done.
        inverse = np.linalg.pinv(whitened, rtol=1e-12, hermitian=True)
    owners = np.repeat(np.arange(len(bases)), [basis.shape[1] for basis in bases])
    inflation = {
        column: np.exp(np.linalg.slogdet(inverse[np.ix_(own, own)])[1] / own.sum())
        for column in range(len(bases))
        if (own := owners == column).any()
    }
    if len(inflation) < 2:
        return Finding("OK", "one column", 1.0)
    worst = max(inflation, key=inflation.__getitem__)
    if inflation[worst] <= HIGH_INFLATION:
        return Finding("OK", "distinct", max(float(inflation[worst]), 1.0))
    ties = abs(inverse[owners == worst]).max(axis=0) * (owners != worst)
    pair, statistic = sorted([worst, int(owners[ties.argmax()])]), float(inflation[worst])
    # Without the effects of years or stores, the other column would take the credit for them.
    pair.sort(key=lambda column: _holds_groups(design, column))
    if _holds_groups(design, pair[1]) and not _holds_groups(design, pair[0]):
        return Finding("OK", "within groups", statistic, columns=tuple(pair))
    first, second = (residuals.sample.predictors[column] for column in pair)
    case = "lags overlap" if (first.source or first) == second.source else "overlap"
    return Finding("Problem", case, statistic, columns=tuple(pair))


def _holds_groups(design: Design, column: int) -> bool:
    factor = design.factors[column]
    return isinstance(factor, Categorical) and len(factor.seen) >= _MANY_CATEGORIES


def _redundancy(model: LinearModel, residuals: Residuals) -> Finding:
    design = model.design
    column = design.column_of(model.terms_set_aside[0])
    if not model.is_fitted(column):
        return Finding(
            "Problem", "absorbed" if model.fixed_effects else "redundant", columns=(column,)
        )
    if model.terms_set_aside[0] >= design.spans[len(design.factors) - 1].stop:
        return Finding("Problem", "no rows", columns=(column,))
    parts = abs(model.solution.ties[0, 1:]) * np.ptp(residuals.offsets, axis=0)
    own = parts[design.spans[column]].max()
    parts[design.spans[column]] = 0.0
    if parts.max() <= 1e-6 * own:
        return Finding("Problem", "few values", columns=(column,))
    return Finding("Problem", "nested", columns=(column, design.column_of(int(parts.argmax()))))


def _whitening(correlations: Floats, span: slice) -> Floats:
    """Find combinations of one term's columns that are uncorrelated with one another."""
    values, vectors = np.linalg.eigh(correlations[span, span])
    kept = values > 1e-12
    basis = np.zeros((len(correlations), np.count_nonzero(kept)))
    basis[span] = vectors[:, kept] / np.sqrt(values[kept])
    return basis
