"""Each span of a sample's rows gets a fit, or the reason that it has none."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from sheetfit.core.arrays import Floats, Indexes, Mask, quiet_arithmetic
from sheetfit.core.deadline import check_deadline
from sheetfit.core.errors import FitError, TooLittleDataError
from sheetfit.core.many_fits.limits import require_within_limits, single_fits_allowed
from sheetfit.core.many_fits.runs import Spans
from sheetfit.core.many_fits.solver import MAX_GROWTH, Estimates, solve_spans
from sheetfit.core.many_fits.stack import Stack
from sheetfit.core.regression.covariances import too_many_lags
from sheetfit.core.regression.estimators.base import NO_SLOPE, too_few_rows
from sheetfit.core.regression.regress import fit_sample, require_compatible
from sheetfit.core.regression.settings import Settings
from sheetfit.core.terms.choice import make_design, transformed_columns
from sheetfit.core.terms.design import Design
from sheetfit.core.terms.factors import Categorical
from sheetfit.core.terms.sample import Sample
from sheetfit.core.terms.transforms.base import DomainError, Transform
from sheetfit.core.terms.transforms.log import LOG

# Products of numbers up to this, or down to its inverse, stay in float64's range.
_LARGEST = 1e60
# Where rounding errors grow by more than this, fewer than six digits are sure.
_UNUSABLE_GROWTH = 1e10
_TOO_DELICATE = FitError(
    "This fit's numbers are so extreme, or its columns so alike, that it needs exact arithmetic, "
    "as too many others do; fit these rows by themselves, or check for a stray value."
)


@dataclass(frozen=True, eq=False)
class Fits:
    """The last axis runs over fits. A figure that doesn't exist is NaN."""

    design: Design
    has_intercept: bool
    method: str
    observations: Indexes
    estimates: Estimates
    # Each fit that can't be made has its FitError here, and the others have None.
    failures: NDArray[np.object_]
    # For each categorical column of x, this marks the fits whose rows lack its baseline.
    lacks_baseline: dict[int, Mask]


@quiet_arithmetic()
def fit_spans(sample: Sample, x_rows: Indexes | None, spans: Spans, settings: Settings) -> Fits:
    """Spans run along the sample's y and weights, and `x_rows` gives the x of each y."""
    require_compatible(sample, settings)
    if len(sample.y) == 0:
        raise too_few_rows(0, len(sample.predictors) + settings.intercept)
    sample, outside = _within_domains(sample, x_rows, settings)
    design = make_design(sample, settings)
    require_within_limits(spans.sizes, len(design.labels), settings)
    stack = _stack(sample, x_rows, design, settings)
    present = {f.column: _categories_present(stack, sample, spans, f) for f in design.categorical}

    failures = np.full(len(spans.starts), None)
    is_open = np.ones(len(failures), dtype=bool)

    def fail(is_failed: Mask, keys: Indexes, error: Callable[[int], FitError]) -> None:
        """Record each fit's first failure, making one error for each distinct key."""
        if (is_new := is_failed & is_open).any():
            distinct, kinds = np.unique(keys[is_new], return_inverse=True)
            failures[is_new] = np.array(list(map(error, distinct.tolist())))[kinds]
            is_open[is_new] = False

    rows, needed = spans.sizes, _rows_needed(design, present, len(failures)) + settings.intercept
    base = int(needed.max(initial=0)) + 1
    fail(rows < needed, rows * base + needed, lambda key: too_few_rows(*divmod(key, base)))
    if outside:
        first = spans.first_of(np.array(sorted(outside)))
        fail(first >= 0, first, outside.__getitem__)
    if settings.lags is not None:
        fail(rows <= min(settings.lags, len(sample.y)), rows, too_many_lags)

    is_batched = is_open & ~_holds_extremes(stack, spans) & (settings.method == "ols")
    estimates = solve_spans(stack, spans, np.flatnonzero(is_batched), settings)
    for fit in _worth_fitting_singly(estimates.error_growth, is_open, rows, len(design.labels)):
        try:
            own = slice(spans.starts[fit], spans.stops[fit])
            estimates.put(np.array([fit]), _single_fit(sample, stack, own, settings))
        except FitError as error:
            failures[fit], is_open[fit] = error, False
    one_key = np.zeros_like(rows)
    fail(estimates.error_growth > _UNUSABLE_GROWTH, one_key, lambda _: _TOO_DELICATE)
    fail(estimates.ranks == settings.intercept, one_key, lambda _: TooLittleDataError(NO_SLOPE))
    lacking = _without_baselines(design, present, estimates)
    return Fits(design, stack.intercept, settings.method, rows, estimates, failures, lacking)


def _within_domains(
    sample: Sample, x_rows: Indexes | None, settings: Settings
) -> tuple[Sample, dict[int, FitError]]:
    """Put a stand-in for each value with no log, which spoils only the fits that hold it."""
    logs_y, transforms = transformed_columns(sample, settings)
    if not (logs_y or transforms):
        return sample, {}
    y, x, errors = sample.y.copy(), sample.x.copy(), dict[int, FitError]()
    rows = np.arange(len(y)) if x_rows is None else x_rows
    of_y: list[tuple[int | None, Transform]] = [(None, LOG)] if logs_y else []
    for column, transform in [*of_y, *sorted(transforms.items())]:
        values = y if column is None else x[:, column]
        name = sample.y_name if column is None else sample.predictors[column].name
        is_outside = np.isnan(transform.apply(values))
        for place in np.flatnonzero(is_outside if column is None else is_outside[rows]).tolist():
            check_deadline()
            errors.setdefault(place, DomainError(transform, name, column, int(rows[place])))
        values[is_outside] = 2.0
    return replace(sample, y=y, x=x), errors


def _stack(sample: Sample, x_rows: Indexes | None, design: Design, settings: Settings) -> Stack:
    terms = design.centred_at(np.zeros(len(design.labels))).matrix(sample.x).T
    roots = None if sample.weights is None else np.sqrt(sample.weights)
    y, intercept = design.scaled_y(sample.y), settings.intercept
    return Stack(design, intercept, np.ascontiguousarray(terms), x_rows, y, roots)


def _holds_extremes(stack: Stack, spans: Spans) -> Mask:
    holds = np.zeros(len(spans.starts), dtype=bool)
    weights = [] if stack.root_weights is None else [stack.root_weights**2]
    for place, values in enumerate([*stack.terms, stack.y, *weights]):
        is_tiny = (values < 1 / _LARGEST) & (values > -1 / _LARGEST)
        if max(values.max(), -values.min()) > _LARGEST or values[is_tiny].any():
            is_extreme = (abs(values) > _LARGEST) | (is_tiny & (values != 0))
            is_extreme = stack.along_y(is_extreme) if place < len(stack.terms) else is_extreme
            holds |= spans.first_of(np.flatnonzero(is_extreme)) >= 0
    return holds


def _categories_present(stack: Stack, sample: Sample, spans: Spans, factor: Categorical) -> Mask:
    """Mark, by category and fit, whether any of the fit's rows has that category."""
    codes = stack.along_y(sample.x[:, factor.column])
    return np.array([spans.first_of(np.flatnonzero(codes == code)) >= 0 for code in factor.seen])


def _rows_needed(design: Design, present: dict[int, Mask], count: int) -> Indexes:
    """Each fit needs a row for each term that a fit of its rows alone would have."""
    needed = np.full(count, len(design.labels))
    for factor in design.categorical:
        own = (present[factor.column].sum(axis=0) - factor.has_baseline).clip(min=1)
        needed += own - len(factor.labels)
    return needed


def _without_baselines(
    design: Design, present: dict[int, Mask], estimates: Estimates
) -> dict[int, Mask]:
    """Blank the terms that would be measured from another category than in the other fits."""
    constants = [0]
    for factor in design.categorical:
        if not factor.has_baseline and len(factor.seen) > 1:
            span = design.spans[factor.column]
            constants += range(span.start + 1, span.stop + 1)
    lacking = {
        column: ~present[column][0] & (present[column].sum(axis=0) > 1)
        for column in (factor.column for factor in design.categorical if factor.has_baseline)
    }
    for column, fits in lacking.items():
        for values in (estimates.coefficients, estimates.standard_errors):
            values[1:][design.spans[column], fits] = np.nan
            values[np.array(constants)[:, None], fits] = np.nan
    return lacking


def _worth_fitting_singly(growth: Floats, is_open: Mask, rows: Indexes, terms: int) -> list[int]:
    """Choose the fits that have lost digits or, if those are too many, those that lost most."""
    for tolerated in (MAX_GROWTH, 100 * MAX_GROWTH, _UNUSABLE_GROWTH):
        fits = np.flatnonzero(is_open & (growth > tolerated))
        if (allowed := single_fits_allowed(rows[fits], terms)) == len(fits):
            break
    chosen: list[int] = fits[:allowed].tolist()
    return chosen


def _single_fit(sample: Sample, stack: Stack, span: slice, settings: Settings) -> Estimates:
    rows = span if stack.x_rows is None else stack.x_rows[span]
    weights = None if sample.weights is None else sample.weights[span]
    own = replace(sample, y=sample.y[span], x=sample.x[rows], weights=weights)
    model = fit_sample(own, settings, stack.design.centred_at(np.median(stack.terms[:, rows], 1)))
    errors = model.standard_errors if model.has_intercept else np.r_[np.nan, model.standard_errors]
    coefficients, ranks = model.solution.coefficients[:, None], np.array([model.solution.rank])
    return Estimates(coefficients, errors[:, None], np.array([model.r2]), ranks, np.ones(1))
