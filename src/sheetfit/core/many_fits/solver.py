"""Least squares for many spans of rows at once.

One elimination of the Gram matrix is accurate for most. The others go again, preconditioned by the
elimination of their run's core, in ever shorter runs until the core is the span itself.
"""

from dataclasses import dataclass

import numpy as np

from sheetfit.core.arrays import Floats, Indexes
from sheetfit.core.least_squares.elimination import Elimination, eliminate
from sheetfit.core.least_squares.solution import in_terms
from sheetfit.core.least_squares.solver import ONE_PASS_ROUNDING, X_ROUNDING, Y_ROUNDING
from sheetfit.core.many_fits.limits import MAX_REPEATED_CELLS
from sheetfit.core.many_fits.runs import BUDGET, Runs, Spans, by_size, in_runs
from sheetfit.core.many_fits.stack import Stack
from sheetfit.core.regression.covariances import COVARIANCES, Stacked
from sheetfit.core.regression.residuals import LEVERAGE_TOLERANCE
from sheetfit.core.regression.sandwich import BLIND_SHARE
from sheetfit.core.regression.settings import Settings

# Cancellation may magnify rounding errors this far, which leaves about 11 of the 16 digits.
MAX_GROWTH = 1e5
_DEPTHS = (0, 1, 5, 9, 13, 17, 21, 31)


@dataclass(frozen=True, eq=False)
class Estimates:
    """The last axis runs over fits, and any first over the constant and each term."""

    coefficients: Floats
    standard_errors: Floats
    r2: Floats
    ranks: Indexes
    # Rounding errors may have been magnified this far; it is infinite for a fit still to be made.
    error_growth: Floats

    @classmethod
    def blank(cls, terms: int, count: int) -> Estimates:
        coefficients, errors = np.full((2, terms + 1, count), np.nan)
        ranks = np.zeros(count, dtype=np.intp)
        return cls(coefficients, errors, np.full(count, np.nan), ranks, np.full(count, np.inf))

    def put(self, fits: Indexes, found: Estimates) -> None:
        for name, values in vars(found).items():
            getattr(self, name)[..., fits] = values


def solve_spans(stack: Stack, spans: Spans, wanted: Indexes, settings: Settings) -> Estimates:
    """Fit the spans whose numbers are `wanted`. numpy's warnings must be off."""
    estimates = Estimates.blank(len(stack.design.labels), len(spans.starts))
    cells_left = MAX_REPEATED_CELLS
    for depth in _DEPTHS:
        for runs in in_runs(spans, wanted, depth, stack.width):
            if depth > 1:
                cells_left -= runs.cores.sizes.sum() * stack.width
                if cells_left < 0:
                    return estimates
            estimates.put(runs.members, _solve_runs(stack, runs, depth > 0, settings))
        wanted = wanted[np.isinf(estimates.error_growth[wanted])]
        if depth:
            wanted = wanted[spans[wanted].sizes >> depth > 1]
        if len(wanted) == 0:
            break
    return estimates


def _solve_runs(stack: Stack, runs: Runs, preconditions: bool, settings: Settings) -> Estimates:
    run_anchors = stack.anchors(runs.cores)
    core = stack.core_grams(runs.cores, run_anchors, None)
    grams, anchors = stack.grams(runs, run_anchors, core, None), run_anchors.take(runs.run, axis=1)
    squares, rows = grams.diagonal().T, runs.spans.sizes
    sizes = stack.sizes(anchors, np.sqrt(squares))
    total = squares[-1] - grams[0, -1] ** 2 / squares[0] if stack.intercept else squares[-1]
    if preconditions:
        elimination, uncancelled = _preconditioned_pass(stack, runs, run_anchors, core, sizes)
        explained = (total - elimination.residual_squares[-1]).clip(min=0)
    else:
        elimination = eliminate(grams, stack.intercept, sizes * X_ROUNDING)
        uncancelled, explained = _uncancelled(elimination, squares), elimination.explained_squares

    y_noise = (abs(elimination.combinations[-1]) * sizes).sum(axis=0) * float(Y_ROUNDING)
    noise = np.vstack([elimination.noise, y_noise]) ** 2
    resolution = np.maximum(elimination.residual_squares, noise)
    ranks = elimination.is_fitted.sum(axis=0)
    # With no spare rows there is no residual to get wrong.
    matters = np.vstack([np.ones_like(elimination.is_fitted), rows > ranks])
    is_accurate = ((uncancelled <= MAX_GROWTH * resolution) | ~matters).all(axis=0)
    error_growth = np.where(is_accurate, 1.0, np.inf)

    is_perfect = (elimination.residual_squares[-1] <= noise[-1]) | (rows == ranks)
    ssr = np.where(is_perfect, 0.0, elimination.residual_squares[-1])
    y_varies = total > (sizes[-1] * float(Y_ROUNDING)) ** 2
    if preconditions:
        matters[:-1], matters[-1] = elimination.is_fitted, matters[-1] & y_varies
        growth = np.sqrt(_uncancelled(elimination, squares) / resolution)
        # A perfect fit has no standard error for its rounding to spoil.
        growth[-1, is_perfect] = 2 * MAX_GROWTH
        error_growth *= np.where(matters, growth, 1.0).max(axis=0)

    coefficients, whiteners = _in_model_terms(stack, elimination, anchors)
    errors = np.sqrt(np.einsum("ijf,ijf->jf", whiteners, whiteners) * ssr / (rows - ranks))
    if settings.errors != "classic":
        needed = np.flatnonzero(is_accurate & ~is_perfect)
        errors[:, needed] = _robust_errors(
            stack, runs.spans, anchors, elimination, whiteners, needed, settings
        )
    coefficients[~elimination.is_fitted] = errors[~elimination.is_fitted] = np.nan
    r2 = np.where(y_varies, explained / (explained + ssr), np.nan)
    return Estimates(coefficients, errors, r2, ranks, error_growth)


def _preconditioned_pass(
    stack: Stack, runs: Runs, run_anchors: Floats, core: Floats, sizes: Floats
) -> tuple[Elimination, Floats]:
    """Eliminate on columns made nearly orthogonal by each run's core, as CholeskyQR2 does.

    Return the elimination in terms of the original columns, and this pass's `_uncancelled` sums.
    """
    lengths = np.sqrt(core.diagonal().T)
    coarse = lengths * ONE_PASS_ROUNDING + stack.sizes(run_anchors, lengths) * X_ROUNDING
    by_run = eliminate(core, stack.intercept, coarse).combinations
    core = stack.core_grams(runs.cores, run_anchors, by_run)
    grams = stack.grams(runs, run_anchors, core, by_run)
    preconditioners = by_run.take(runs.run, axis=2)
    rounding = np.einsum("ijf,jf->if", abs(preconditioners), sizes * X_ROUNDING)
    elimination = eliminate(grams, stack.intercept, rounding)
    combinations = np.einsum("ijf,jkf->ikf", elimination.combinations, preconditioners)
    uncancelled = _uncancelled(elimination, grams.diagonal().T)
    # A column that the preconditioner has added to others can't be dropped afterwards.
    is_in_others = np.count_nonzero(preconditioners, axis=0)[:-1] > 1
    uncancelled[:, (is_in_others & ~elimination.is_fitted).any(axis=0)] = np.inf
    return elimination._replace(combinations=combinations), uncancelled


def _in_model_terms(
    stack: Stack, elimination: Elimination, anchors: Floats
) -> tuple[Floats, Floats]:
    """Return each fit's coefficients and its whitener W, for which W'W = (X'X)⁻¹."""
    origin = stack.origin(anchors)
    vectors = elimination.combinations[:, :-1].copy()
    vectors[:-1] *= elimination.inverse_lengths[:, None]
    vectors[-1] = 0 - vectors[-1]
    vectors[-1, 0] += origin[-1]
    terms = in_terms(vectors, elimination, origin, stack.design.centred_at(anchors[1:]).carries)
    return terms[-1], terms[:-1]


def _uncancelled(elimination: Elimination, squares: Floats) -> Floats:
    """Sum c² ‖column‖² over each residual's combination c; its rounding error is in proportion."""
    combinations = elimination.combinations
    summed: Floats = np.einsum("ijf,ijf,jf->if", combinations, combinations, squares)
    return summed


def _robust_errors(
    stack: Stack,
    spans: Spans,
    anchors: Floats,
    elimination: Elimination,
    whiteners: Floats,
    wanted: Indexes,
    settings: Settings,
) -> Floats:
    """Compute sandwich standard errors, by term and wanted fit, from each fit's own residuals."""
    covariance = COVARIANCES[settings.errors]
    assert covariance is not None
    # These turn each fit's columns into Q, an orthonormal basis of its X, and then its residuals.
    to_basis = elimination.combinations.transpose(2, 0, 1).copy()
    to_basis[:, :-1] *= elimination.inverse_lengths.T[:, :, None]
    ranks, variances = elimination.is_fitted.sum(axis=0), np.empty((len(wanted), stack.width - 1))
    for some in by_size(spans.sizes[wanted], BUDGET // stack.width):
        fits = wanted[some]
        own = spans[fits]
        rows = own.starts[:, None] + np.arange(own.sizes.max())
        values = to_basis[fits] @ stack.columns(rows, anchors[:, fits], own.stops).swapaxes(0, 1)
        basis, residuals = values[:, :-1], values[:, -1]
        # The influence of each y on each coefficient is (X'X)⁻¹ X' = W' Q'.
        influences = np.ascontiguousarray(whiteners[:, :, fits].T) @ basis
        leverage_complement = 1 - np.einsum("fir,fir->fr", basis, basis)
        has_full_leverage = leverage_complement < LEVERAGE_TOLERANCE
        leverage_complement[has_full_leverage] = np.nan
        stacked = Stacked(residuals, leverage_complement, own.sizes, ranks[fits])
        variances[some] = _squares(covariance.scores(influences, stacked, settings))
        if has_full_leverage.any():
            # Such a row has no residual, so a coefficient that rests on it has no robust error.
            unseen = _squares(np.where(has_full_leverage[:, None], influences, 0.0))
            is_unknown = unseen > BLIND_SHARE * _squares(influences)
            variances[some] = np.where(is_unknown, np.nan, variances[some])
    return np.sqrt(variances.T)


def _squares(values: Floats) -> Floats:
    sums: Floats = np.einsum("fir,fir->fi", values, values)
    return sums
