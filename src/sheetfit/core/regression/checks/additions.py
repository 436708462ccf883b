"""Whether further columns would explain the residuals, without fitting again."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from sheetfit.core.arrays import Floats
from sheetfit.core.deadline import check_deadline
from sheetfit.core.distributions import f_tail
from sheetfit.core.regression.residuals import Residuals


@dataclass(frozen=True, eq=False)
class Addition:
    f: float
    p: float
    # The share of the squared residuals that each column explains, after those before it.
    shares: list[float]


def cautious_p(residuals: Residuals, columns: Iterable[Floats]) -> float:
    """The p of the same test, allowing for unequal spread by HC3 and for AR(1) errors."""
    axes = np.array([axis for axis in _new_axes(residuals, columns) if axis is not None])
    effects, freedom = axes @ residuals.standardised, residuals.freedom - len(axes)
    misses = residuals.standardised - effects @ axes
    complement = np.maximum(
        np.nan_to_num(residuals.leverage_complement) - (axes**2).sum(axis=0), 1e-6
    )
    variances = np.maximum(axes**2 @ (misses / complement) ** 2, misses @ misses / freedom)
    autocorrelation = (
        (misses[1:] @ misses[:-1]) / (misses @ misses) * (axes[:, 1:] * axes[:, :-1]).sum(axis=1)
    )
    variances *= np.fmax((1 + autocorrelation) / (1 - autocorrelation), 1.0)
    return f_tail(float((effects**2 / variances).mean()), len(axes), freedom)


def add_columns(residuals: Residuals, columns: Iterable[Floats]) -> Addition | None:
    """The F test for the columns together; None if the model already spans them."""
    axes = list(_new_axes(residuals, columns))
    if not (count := sum(axis is not None for axis in axes)):
        return None
    effects = [0.0 if axis is None else float(axis @ residuals.standardised) for axis in axes]
    shares, freedom = [e * e / residuals.freedom for e in effects], residuals.freedom - count
    f = sum(shares) / count / (max(1 - sum(shares), 1e-15) / freedom)
    return Addition(f, f_tail(f, count, freedom), shares)


def _new_axes(residuals: Residuals, columns: Iterable[Floats]) -> Iterator[Floats | None]:
    """The part of each column that the model and the earlier ones lack, at length 1."""
    axes: list[Floats] = []
    for values in columns:
        check_deadline()
        column, new = map(residuals.weighted, (values, residuals.within_groups(values[None])[0]))
        new = new - residuals.axes @ (new @ residuals.axes)
        for axis in axes:
            new -= axis * (axis @ new)
        if new @ new > 1e-14 * (column @ column):
            axes.append(new / np.linalg.norm(new))
            yield axes[-1]
        else:
            yield None


def unit_range(values: Floats) -> Floats:
    """Centre the values, and scale them to lie within ±1."""
    centred = values - values[0]
    centred -= centred.mean()
    scaled: Floats = centred / (abs(centred).max() or 1.0)
    return scaled
