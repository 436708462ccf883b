"""A baseline from control regions: ridge regression, with errors that may last.

    y = a + b × total + Σ βⱼ xⱼ + size × (lasting error + noise)

`total` is the sum of the controls, and only the βⱼ are penalised, so the fit shrinks towards a
fixed share of that total. `size` follows the total, as busy periods have larger errors. The model
is fitted as a Gaussian process, whose Cholesky factor gives the prediction from every origin.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sheetfit.core.arrays import Floats, Indexes
from sheetfit.core.deadline import check_deadline
from sheetfit.core.lift.placebos import FEWEST_TO_FIT, Counterfactual, Placebos

# Variances are multiples of that of the noise. These are of Σ βⱼ xⱼ: the inverse of the penalty.
_RIDGES = (0.0, 0.3, 1.5, 8.0, 40.0, 300.0)
# Each pair has the variance of a lasting error's shocks, and the share that is left a period on.
_LASTING = [*((v, 1.0) for v in (0.002, 0.02, 0.15, 1.0, 10.0)), *((v, 0.7) for v in (0.3, 3.0))]
_DIFFUSE_VARIANCE = 1e6
# A day on which the controls are shut still has some noise.
_LEAST_SIZE = 0.2
# The intercept and the total's slope each take up a row.
_FREE = 2
# An exact fit would have no log.
_LEAST_SQUARES = 1e-24
# Older rows say little about the test, and the time grows with the cube of their number.
_MEMORY, _MEMORY_IN_TESTS = 400, 3


class _Candidate(NamedTuple):
    """One model's view from each origin. Those are the placebos' starts and, last, the test's."""

    # This is REML's −2 ln likelihood of the rows before the origin, less a constant.
    deviances: Floats
    # This has a row for each origin, and a column for each row of its span.
    paths: Floats
    # These are of the errors in the paths' sums.
    variances: Floats


def rows_remembered(length: int) -> int:
    """The most rows of history to give for a test of that many."""
    return max(_MEMORY, _MEMORY_IN_TESTS * length)


def from_controls(
    history: Floats, controls: Floats, periods: Indexes, length: int
) -> Counterfactual:
    """`controls` and `periods` cover the history and then, unless it is only planned, the test."""
    count, unit = len(history), abs(history).mean()
    starts = np.arange(FEWEST_TO_FIT, count - length + 1)
    is_planned = len(periods) == count
    # The controls' future is unknown, so the latest placebo stands in for a planned test.
    spans = np.append(starts, starts[-1] if is_planned else count)[:, None] + np.arange(length)
    size, fixed, penalised = _features(controls, count)
    candidates = [
        _candidate(covariance, history / unit, size, spans)
        for covariance in _covariances(fixed, penalised, periods)
    ]
    deviances, paths, variances = map(np.array, zip(*candidates, strict=True))
    # Each placebo weighs the candidates by the rows before it alone, as the test does.
    weights = np.exp((deviances.min(axis=0) - deviances) / 2)
    weights /= weights.sum(axis=0)
    path = np.einsum("co,cor->or", weights, paths)
    disagreement = (paths.sum(axis=2) - path.sum(axis=1)) ** 2
    spreads = unit * np.sqrt((weights * (variances + disagreement)).sum(axis=0))
    placebos = Placebos(history, starts, unit * path[:-1], spreads[:-1])
    # The placebos may widen the model's own interval, but not narrow it.
    return Counterfactual(unit * path[-1], float(spreads[-1]), placebos, least_scale=1.0)


def _candidate(covariance: Floats, history: Floats, size: Floats, spans: Indexes) -> _Candidate:
    count, origins = len(history), spans[:, 0]
    y = np.pad(history / size[:count], (0, len(size) - count))
    # With y as a last row, the factor's own last row is the standardised innovations. The corner
    # only has to be large enough.
    root = np.linalg.cholesky(np.block([[covariance, y[:, None]], [y, 2 * y @ y + 1]]))
    root, innovations = root[:-1, :-1], root[-1, :-1]
    squares = (innovations**2).cumsum().clip(min=_LEAST_SQUARES)
    log_determinants = 2 * np.log(root.diagonal()).cumsum()
    deviances = (origins - _FREE) * np.log(squares[origins - 1]) + log_determinants[origins - 1]
    # Entry (t, j) is what the innovation of row j adds to the outcome of row t.
    effects = size[:, None] * root
    paths = (effects * innovations).cumsum(axis=1)[spans, origins[:, None] - 1]
    loadings = effects.cumsum(axis=0)[spans[:, -1:], spans]
    noise = squares[count - 1] / (count - _FREE)
    return _Candidate(deviances, paths, noise * (loadings**2).sum(axis=1))


def _features(controls: Floats, count: int) -> tuple[Floats, Floats, Floats]:
    """Give each row's size, and over that the columns that are free and that are penalised."""
    means = abs(controls[:count]).mean(axis=0)
    total = controls.sum(axis=1) / means.sum()
    size = np.maximum(abs(controls).sum(axis=1) / means.sum(), _LEAST_SIZE)
    fixed = np.column_stack([np.ones_like(total), total]) / size[:, None]
    own = controls / means / size[:, None]
    # What the total already explains is taken out, so that the penalty is on the rest.
    own -= fixed @ np.linalg.lstsq(fixed[:count], own[:count])[0]
    spreads = np.sqrt((own[:count] ** 2).mean(axis=0))
    own = own[:, spreads > 1e-9] / spreads[spreads > 1e-9]
    return size, fixed, own / np.sqrt(max(own.shape[1], 1))


def _covariances(fixed: Floats, penalised: Floats, periods: Indexes) -> Iterator[Floats]:
    base = _DIFFUSE_VARIANCE * fixed @ fixed.T + np.eye(len(periods))
    ridge, apart = penalised @ penalised.T, abs(periods[:, None] - periods)
    for shocks, kept in _LASTING:
        if kept == 1:
            lasting = np.minimum.outer(periods, periods) - periods[0] + 1.0
        else:
            lasting = kept**apart / (1 - kept**2)
        for variance in _RIDGES:
            check_deadline()
            yield base + shocks * lasting + variance * ridge
