"""Each column's share of R²: what it adds, averaged over the orders in which they could enter."""

import math

import numpy as np

from sheetfit.core.arrays import Floats, Mask, unit_columns
from sheetfit.core.deadline import check_deadline
from sheetfit.core.regression.residuals import Residuals

# Every subset of the columns is fitted while that takes no more multiplications than this.
_EXACT_WORK, _MOST_EXACT_COLUMNS = 2e9, 14
_ORDERS = 500
_BATCH_CELLS = 2_000_000
# This lets a redundant term be factorised, and adds nothing that shows.
_JITTER = 1e-12


def shapley_shares(residuals: Residuals) -> dict[int, float]:
    """By column of x. They sum to the share that is explained of what any fixed effects leave.

    A product of columns enters with the last of them.
    """
    design = residuals.design
    columns = design.columns
    needs = np.zeros((len(design.labels), len(columns)), dtype=bool)
    for term, span in zip(design.terms, design.spans, strict=True):
        needs[span] = np.isin(columns, [factor.column for factor in term.factors])
    values = np.c_[residuals.offsets, residuals.centred_y]
    if residuals.has_constant:
        values -= values[0]
        values -= residuals.sample.shares @ values
    if residuals.fixed_effects is not None:
        # Of a column that the effects absorb, only rounding is left.
        values[:, :-1][:, np.isnan(residuals.solution.coefficients[1:])] = 0.0
    values = unit_columns(residuals.weighted(values))
    correlations = values.T @ values + _JITTER * np.eye(values.shape[1])
    correlations[-1, -1] += 1.0
    count = len(columns)
    is_small = count <= _MOST_EXACT_COLUMNS and 2**count * len(needs) ** 3 <= _EXACT_WORK
    shares = (_by_subsets if is_small else _by_orders)(correlations, needs).clip(min=0)
    shares *= residuals.solution.explained / (shares.sum() or 1.0)
    return dict(zip(columns, shares.tolist(), strict=True))


def _gains(correlations: Floats) -> Floats:
    """What each term adds to R² after those before it, for a stack of matrices that end in y."""
    check_deadline()
    return np.linalg.cholesky(correlations)[:, -1, :-1] ** 2


def _by_subsets(correlations: Floats, needs: Mask) -> Floats:
    count, size = needs.shape[1], len(correlations)
    subsets = np.arange(2**count)
    has_column = subsets[:, None] >> np.arange(count) & 1 == 1
    is_in = np.c_[~(~has_column @ needs.T), np.ones(len(subsets), dtype=bool)]
    r2 = np.concatenate(
        [
            _gains(np.where(own[:, None] & own[..., None], correlations, np.eye(size))).sum(axis=1)
            for own in np.array_split(is_in, len(subsets) * size**2 // _BATCH_CELLS + 1)
        ]
    )
    weights = np.array([1 / (count * math.comb(count - 1, others)) for others in range(count)])
    shares = np.empty(count)
    for column in range(count):
        without = subsets[~has_column[:, column]]
        shares[column] = weights[np.bitwise_count(without)] @ (
            r2[without | 1 << column] - r2[without]
        )
    return shares


def _by_orders(correlations: Floats, needs: Mask) -> Floats:
    """A fixed sample of orders, each with its reverse, which cancels most of their noise."""
    count, size = needs.shape[1], len(correlations)
    ranks = np.random.default_rng(0).random((_ORDERS // 2, count)).argsort(axis=1)
    shares = np.zeros(count)
    for own in np.array_split(
        np.r_[ranks, count - 1 - ranks], _ORDERS * size**2 // _BATCH_CELLS + 1
    ):
        entries = np.where(needs, own[:, None], -1)
        order = entries.max(axis=2).argsort(axis=1, kind="stable")
        owners = np.take_along_axis(entries.argmax(axis=2), order, axis=1)
        order = np.c_[order, np.full(len(own), size - 1)]
        gains = _gains(correlations[order[..., None], order[:, None]])
        shares += np.bincount(owners.ravel(), gains.ravel(), count)
    return shares / _ORDERS
