"""Clustered errors, with the small-sample correction that fixest and pyfixest make by default."""

from typing import NamedTuple

import numpy as np

from sheetfit.core.arrays import Floats, Indexes, Mask
from sheetfit.core.errors import ChoiceError
from sheetfit.core.regression.residuals import Residuals
from sheetfit.core.terms.sample import Sample


class Clustered(NamedTuple):
    # By axis and cluster.
    scores: Floats
    freedom: int


def cluster_scores(residuals: Residuals, clusters: Indexes) -> Clustered:
    """Sum each cluster's scores, and scale them by √(G / (G − 1) × (n − 1) / (n − k))."""
    counts = ~singletons(residuals.sample)
    own, groups = clusters[counts], [group[counts] for group in _absorbed(residuals.sample)]
    count = np.count_nonzero(np.bincount(own))
    if count < 2:
        raise ChoiceError("cluster needs at least two groups, but these rows have one.")
    # A grouping within the clusters costs nothing, as its effects leave their sums at zero.
    costs = [np.count_nonzero(np.bincount(g)) - 1 for g in groups if not is_nested(g, own)]
    parameters = residuals.solution.rank + bool(groups) + sum(costs)
    correction = count / (count - 1) * (len(own) - 1) / max(len(own) - parameters, 1)
    misses = residuals.standardised * np.sqrt(correction)
    scores = np.array([np.bincount(clusters, axis * misses) for axis in residuals.axes.T])
    return Clustered(scores, int(count) - 1)


def singletons(sample: Sample) -> Mask:
    """Mark the rows that a fixed effect fits exactly, and then those that this leaves alone."""
    groups, rows = _absorbed(sample), len(sample.y)
    is_alone = np.zeros(rows, dtype=bool)
    while True:
        is_new = np.zeros(rows, dtype=bool)
        for group in groups:
            is_new |= np.bincount(group, ~is_alone)[group] == 1
        if not (is_new & ~is_alone).any():
            return is_alone
        is_alone |= is_new


def _absorbed(sample: Sample) -> list[Indexes]:
    return [sample.x[:, column].astype(np.intp) for column in sample.absorbed]


def is_nested(inner: Indexes, outer: Indexes) -> bool:
    """Whether each group of `inner` lies within one of `outer`."""
    owners = np.zeros(inner.max() + 1, dtype=np.intp)
    owners[inner] = outer
    return bool((owners[inner] == outer).all())
