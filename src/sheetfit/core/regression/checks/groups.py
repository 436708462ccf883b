"""Rows that come in groups, such as a store's weeks, and tell less than their number suggests."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from sheetfit.core.arrays import Floats, Indexes
from sheetfit.core.deadline import check_deadline
from sheetfit.core.distributions import chi_squared_tail
from sheetfit.core.regression.checks.finding import SIGNIFICANT, Finding, Grouping
from sheetfit.core.regression.checks.order import check_independence
from sheetfit.core.regression.model import LinearModel
from sheetfit.core.regression.residuals import Residuals
from sheetfit.core.terms.sample import Sample

# With fewer, clustered errors are themselves unreliable.
FEWEST_GROUPS, _FEWEST_EFFECTIVE = 8, 3.5
# Clustering matters where it makes a standard error this many times as large.
_SLIGHT_RATIO = 1.25
# Few groups can't prove even a large ratio, which is then too risky to call OK.
_LARGE_RATIO, _SUSPECT = 1.4, 0.2


def groupings_in(sample: Sample, others: Sequence[Grouping] = ()) -> list[Grouping]:
    """Those of the categories in x, and of the `others`, that have many groups of several rows."""
    own = [
        Grouping(each.name, sample.x[:, column].astype(np.intp), column)
        for column, each in enumerate(sample.predictors)
        if each.categories is not None
    ]
    return [g for g in (*own, *others) if FEWEST_GROUPS <= g.size <= len(sample.y) / 2]


def check_groups(
    model: LinearModel, residuals: Residuals, groupings: Sequence[Grouping]
) -> Finding:
    """The check of independence. Groups come first, as Newey-West errors can't mend those."""
    sample = residuals.sample
    if sample.clusters is not None:
        return _check_clusters(model, residuals, sample.clusters)
    worst = _most_dependent(model, residuals, groupings)
    if worst.verdict == "Problem":
        return worst
    if model.fixed_effects:
        return worst if worst.grouping else Finding("Cannot tell", "few groups")
    if model.estimator.is_logistic and sample.time is None:
        # Lists of customers are often sorted by their outcome, which says nothing of dependence.
        return worst
    in_order = check_independence(model, residuals.in_time)
    panel = next((g for g in groupings if is_panel(sample, g)), None)
    if panel and in_order.case in ("runs", "runs but robust"):
        return Finding("Problem", "panel", in_order.statistic, in_order.p, grouping=panel)
    return worst if worst.case == "may be grouped" and in_order.verdict == "OK" else in_order


def _check_clusters(model: LinearModel, residuals: Residuals, clusters: Indexes) -> Finding:
    """Clustered errors are far too small for a slope that a cluster or two decide.

    The count is Carter, Schnepel and Steigerwald's effective number of clusters.
    """
    if model.error_freedom + 1 < FEWEST_GROUPS:
        return Finding("Cannot tell", "few clusters")
    thin = []
    for column, influences in _influences(model, residuals, model.design.columns):
        sizes = np.bincount(clusters, influences**2)
        if sizes.sum() ** 2 < _FEWEST_EFFECTIVE * (sizes @ sizes):
            thin.append(column)
    return (
        Finding("Problem", "few vary", columns=tuple(thin)) if thin else Finding("OK", "clustered")
    )


def _influences(
    model: LinearModel, residuals: Residuals, columns: Iterable[int]
) -> Iterator[tuple[int, Floats]]:
    """How much each row's y moves the first slope of each column, scaled to length 1."""
    solution = model.solution
    for column in columns:
        if (term := model.design.spans[column].start + 1) in solution.fitted:
            direction = solution.term_whitener[:, term] / solution.error_factors[term]
            yield column, residuals.axes @ direction


def is_panel(sample: Sample, grouping: Grouping) -> bool:
    """Whether each group has its own series: one row for each time, or else a block of rows."""
    if sample.time is None:
        return int(np.count_nonzero(np.diff(grouping.codes))) == grouping.size - 1
    times = np.unique(sample.time, return_inverse=True)[1]
    pairs = np.unique(grouping.codes * (times.max() + 1) + times)
    return len(pairs) == len(times) > int(times.max()) + 1


def _most_dependent(
    model: LinearModel, residuals: Residuals, groupings: Sequence[Grouping]
) -> Finding:
    """Compare each slope's clustered variance with White's.

    With independent rows their ratio is about chi-squared over its degrees of freedom, which are
    Satterthwaite's effective number of groups.
    """
    grouped = {grouping.column for grouping in groupings}
    columns = [column for column in model.design.columns if column not in grouped]
    tests: list[tuple[float, float, Grouping]] = []
    for _, influences in _influences(model, residuals, columns if groupings else ()):
        scores = influences * residuals.standardised
        for grouping in groupings:
            check_deadline()
            sums, squares = (np.bincount(grouping.codes, v) for v in (scores, scores**2))
            if not (total := float(squares.sum())) > 0:
                continue
            ratio, freedom = float(sums @ sums) / total, round(total**2 / float(squares @ squares))
            tests.append((ratio**0.5, chi_squared_tail(ratio * freedom, freedom), grouping))
    if not tests:
        return Finding("Cannot tell", "no order")
    clear = [t for t in tests if t[1] * len(tests) < SIGNIFICANT and t[0] > _SLIGHT_RATIO]
    ratio, p, grouping = max(clear or tests, key=lambda test: test[0])
    p = min(p * len(tests), 1.0)
    if clear:
        return Finding("Problem", "grouped", ratio, p, grouping=grouping)
    if ratio > _LARGE_RATIO and p < _SUSPECT:
        return Finding("Cannot tell", "may be grouped", ratio, p, grouping=grouping)
    return Finding("OK", "apart", ratio, p, grouping=grouping)
