"""The S-estimate: the fit with the least robust scale, by Salibian-Barrera and Yohai's fast-S.

`axes` are orthonormal, one to a row, and y is what least squares leaves. Functions of `misses`
take one fit, or several along a first axis.
"""

import numpy as np

from sheetfit.core.arrays import Floats
from sheetfit.core.deadline import check_deadline

# With these, the scale is the standard deviation of normal errors, and half of the rows may be bad.
S_TUNING, BREAKDOWN = 1.54764, 0.5
_STARTS, _SEMI_FINALISTS, _FINALISTS = 500, 50, 3
# The search runs on this many rows, or ten for each term, and only its result is taken to them all.
_SEARCH_ROWS = 1000
# The starts may take this many multiplications, so that very wide models get fewer.
_SEARCH_WORK, _FEWEST_STARTS = 2e8, 10
_MOST_STEPS, _CONVERGED = 300, 1e-6
# This holds a direction still where no row that counts bears on it, as with a rare category.
_DAMPING = 1e-9
# A row is fitted exactly if it misses by no more than rounding, or than this share of the scale.
_ROUNDING, _EXACT = 1e-10, 1e-4
# Half of all standard normal values lie within this of zero.
_QUARTILE = 0.6745


def closeness(misses: Floats, tuning: float) -> Floats:
    """1 − (u / c)², or 0 beyond c. Its square is the bisquare's weight."""
    near: Floats = np.maximum(1 - misses * misses / tuning**2, 0.0)
    return near


def chi(misses: Floats) -> Floats:
    """The bisquare's loss, scaled to run from 0 to 1."""
    near = closeness(misses, S_TUNING)
    return 1 - near * near * near


def m_step(axes: Floats, misses: Floats, tuning: float) -> Floats:
    """A step that lowers the bisquare's loss: Newton's if that does, else by reweighting."""
    near = closeness(misses, tuning)
    weights = near * near
    gradient = axes @ (weights * misses)
    hessian = (axes * (5 * weights - 4 * near)) @ axes.T
    if np.linalg.eigvalsh(hessian)[0] > 0.01:
        step: Floats = np.linalg.solve(hessian, gradient)
        after = closeness(misses - step @ axes, tuning)
        if (after * after) @ after >= weights @ near * (1 - 1e-14):
            return step
    return _weighted_fit(axes, weights, misses)


def s_estimate(axes: Floats, y: Floats) -> tuple[Floats, float]:
    """Its coefficients and its scale, which is 0 where over half of the rows fit exactly."""
    (size, count), random = axes.shape, np.random.default_rng(0)
    rows = random.permutation(count)[: max(_SEARCH_ROWS, 10 * size)]
    few, few_y = axes[:, rows] * np.sqrt(count / len(rows)), y[rows] * np.sqrt(count / len(rows))
    fits = _starts(few, few_y, random)
    for kept, steps in ((_SEMI_FINALISTS, 3), (_FINALISTS, 0)):
        scales = _scale(few_y - fits @ few, size, 2)
        fits, scales = fits[best := scales.argsort()[:kept]], scales[best]
        for _ in range(steps):
            misses = few_y - fits @ few
            scales = _scale(misses, size, 2, scales)
            fits += _weighted_fit(few, closeness(misses / scales[:, None], S_TUNING) ** 2, misses)
    fit, _ = min((_refined(few, few_y, fit) for fit in fits), key=lambda found: found[1])
    fit, scale = _refined(axes, y, fit)
    misses = y - fit @ axes
    if np.count_nonzero(is_exact := abs(misses) <= max(_EXACT * scale, 10 * _ROUNDING)) > count / 2:
        return fit + _weighted_fit(axes, 1.0 * is_exact, misses), 0.0
    return fit, scale


def _starts(axes: Floats, y: Floats, random: np.random.Generator) -> Floats:
    """The fit of least absolute deviations, and steps from it that pass through a few rows."""
    size, count = axes.shape
    centre = np.zeros(size)
    for _ in range(8):
        misses = y - centre @ axes
        floor = max(abs(misses).mean() * 1e-3, _ROUNDING)
        centre += _weighted_fit(axes, floor / np.maximum(abs(misses), floor), misses)
    starts = int(np.clip(_SEARCH_WORK / size**3, _FEWEST_STARTS, _STARTS))
    # A row may be drawn twice, which only leaves more to the centre.
    rows = random.integers(count, size=(starts, size))
    own = axes.T[rows]
    grams = own.mT @ own + _DAMPING * np.eye(size) / count
    steps = np.linalg.solve(grams, own.mT @ (y - centre @ axes)[rows, None])[..., 0]
    return np.vstack([centre, centre + steps])


def _refined(axes: Floats, y: Floats, fit: Floats) -> tuple[Floats, float]:
    scale, is_converged = None, False
    for _ in range(_MOST_STEPS):
        misses = y - fit @ axes
        scale = _scale(misses, len(axes), 50, scale)
        if is_converged or scale <= _ROUNDING:
            break
        step = m_step(axes, misses / scale, S_TUNING)
        fit, is_converged = fit + step * scale, bool(abs(step).max() < _CONVERGED)
    assert scale is not None
    return fit, float(scale)


def _scale(misses: Floats, terms: int, steps: int, start: Floats | None = None) -> Floats:
    """Solve Σ χ(miss / s) = (n − k) / 2 for s, by at most that many of Newton's steps on log s."""
    wanted = (misses.shape[-1] - terms) * BREAKDOWN
    middle = min(int(misses.shape[-1] - wanted), misses.shape[-1] - 1)
    scale = np.partition(abs(misses), middle)[..., middle] / _QUARTILE if start is None else start
    for _ in range(steps):
        check_deadline()
        scale = np.maximum(scale, _ROUNDING)
        near = closeness(misses / scale[..., None], S_TUNING)
        weights = near * near
        cubes = np.vecdot(weights, near)
        slope = 6 * (weights.sum(axis=-1) - cubes)
        change = ((misses.shape[-1] - cubes - wanted) / np.maximum(slope, 1e-9)).clip(-1, 0.7)
        scale = scale * np.exp(change)
        if abs(change).max() < 1e-6:
            break
    return np.maximum(scale, _ROUNDING)


def _weighted_fit(axes: Floats, weights: Floats, misses: Floats) -> Floats:
    check_deadline()
    weighted = axes * weights[..., None, :]
    grams = weighted @ axes.T + _DAMPING * np.eye(len(axes))
    steps: Floats = np.linalg.solve(grams, weighted @ misses[..., None])[..., 0]
    return steps
