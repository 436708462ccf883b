"""Whether a model's assumptions hold."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sheetfit.core.arrays import Indexes, Mask, quiet_arithmetic
from sheetfit.core.errors import FitError
from sheetfit.core.regression.checks.finding import Finding, Grouping
from sheetfit.core.regression.checks.groups import check_groups, groupings_in, is_panel
from sheetfit.core.regression.checks.influence import check_influence, check_pull
from sheetfit.core.regression.checks.overlap import check_overlap
from sheetfit.core.regression.checks.shape import check_shape
from sheetfit.core.regression.checks.spread import check_equal_spread, check_normality
from sheetfit.core.regression.checks.trend import check_panel_trend, check_shared_trend
from sheetfit.core.regression.estimators.robust import OUTLIER_WEIGHT, RobustResiduals
from sheetfit.core.regression.model import LinearModel
from sheetfit.core.regression.regress import fit_sample
from sheetfit.core.regression.residuals import Residuals

MIN_ROWS = 10
MIN_FREEDOM = 5
CHECKS = (
    LINEARITY := "Linearity",
    OVERLAP := "Multicollinearity",
    NORMALITY := "Normal residuals",
    SPREAD := "Equal spread",
    INDEPENDENCE := "Independence",
    INFLUENCE := "Influential rows",
    SHARED_TREND := "Shared trend",
)
_NOT_ASSUMED = Finding("OK", "not assumed")


def run_checks(
    model: LinearModel, residuals: Residuals, others: Sequence[Grouping] = ()
) -> dict[str, Finding]:
    """`others` are the table's columns of words that aren't in x."""
    with quiet_arithmetic():
        if isinstance(residuals, RobustResiduals):
            found = _for_robust(model, residuals, others)
        elif model.estimator.has_standard_errors:
            found = _for_own_residuals(model, residuals, others)
        else:
            found = _for_least_squares_of(model, residuals, np.arange(len(residuals.y)), others)
            found |= dict.fromkeys((NORMALITY, SPREAD, INDEPENDENCE), _NOT_ASSUMED)
            found[OVERLAP] = Finding("OK", "shrunk")
    if residuals.sample.is_yes_or_no and not model.estimator.is_logistic:
        found |= dict.fromkeys((NORMALITY, SPREAD), Finding("Cannot tell", "not a measure"))
        found[LINEARITY] = Finding("Problem", "yes or no")
    return found


def _for_own_residuals(
    model: LinearModel, residuals: Residuals, others: Sequence[Grouping]
) -> dict[str, Finding]:
    if model.observations < MIN_ROWS or model.degrees_of_freedom < MIN_FREEDOM:
        return dict.fromkeys(CHECKS, Finding("Cannot tell", "few rows"))
    found = dict.fromkeys(CHECKS, Finding("Cannot tell", "perfect"))
    found[OVERLAP] = check_overlap(model, residuals)
    if not model.residual_sd > 0:
        return found
    sample, is_logistic = residuals.sample, model.estimator.is_logistic
    groupings = groupings_in(sample, others)
    is_grouped = bool(model.fixed_effects) or sample.clusters is not None
    is_in_series = not (is_grouped or any(is_panel(sample, each) for each in groupings))
    return found | {
        LINEARITY: check_shape(model, residuals),
        NORMALITY: _NOT_ASSUMED if is_logistic else check_normality(model, residuals),
        SPREAD: _NOT_ASSUMED if is_logistic else check_equal_spread(model, residuals),
        INDEPENDENCE: check_groups(model, residuals, groupings),
        INFLUENCE: (check_pull if is_logistic else check_influence)(model, residuals),
        SHARED_TREND: check_shared_trend(model, residuals.in_time)
        if is_in_series or sample.has_one_row_for_each_time
        else check_panel_trend(model, residuals),
    }


def _for_robust(
    model: LinearModel, residuals: RobustResiduals, others: Sequence[Grouping]
) -> dict[str, Finding]:
    is_outlier = residuals.robustness < OUTLIER_WEIGHT
    found = _for_least_squares_of(model, residuals, np.flatnonzero(~is_outlier), others)
    if found[SPREAD].case == "unequal":
        found[SPREAD] = replace(found[SPREAD], verdict="OK", case="unequal but robust")
    found[INFLUENCE] = Finding("OK", "no single row")
    if is_outlier.any():
        row = int(abs(residuals.standardised).argmax())
        found[INFLUENCE] = Finding("OK", "resisted", float(is_outlier.sum()), row=row)
    if lost := _mostly_outliers(residuals, is_outlier):
        found[INFLUENCE] = Finding("Problem", "resisted a group", columns=lost)
    return found


def _mostly_outliers(residuals: Residuals, is_outlier: Mask) -> tuple[int, ...]:
    """The flags and the categories of which some value has lost half of its rows or more."""
    sample, lost = residuals.sample, []
    for column in residuals.design.columns:
        if not sample.is_measure(column):
            codes = sample.x[:, column].astype(np.intp)
            outliers = np.bincount(codes, is_outlier)
            if ((2 * outliers >= np.bincount(codes)) & (outliers > 0)).any():
                lost.append(column)
    return tuple(lost)


def _for_least_squares_of(
    model: LinearModel, residuals: Residuals, rows: Indexes, others: Sequence[Grouping]
) -> dict[str, Finding]:
    """Judge these rows by least squares, but keep none of that fit's figures."""
    sample = residuals.sample.take(rows)
    try:
        plain = fit_sample(sample, model.settings.by_least_squares(), model.design)
    except FitError:
        return dict.fromkeys(CHECKS, Finding("Cannot tell", "few rows"))
    others = [grouping._replace(codes=grouping.codes[rows]) for grouping in others]
    return {
        name: replace(
            found,
            statistic=math.nan,
            p=math.nan,
            row=None if found.row is None else int(rows[found.row]),
        )
        for name, found in _for_own_residuals(plain, plain.residuals_of(sample), others).items()
    }
