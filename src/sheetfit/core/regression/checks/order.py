"""What the order of the rows shows, taking it to be their order in time."""

import numpy as np

from sheetfit.core.arrays import Floats, is_sorted
from sheetfit.core.distributions import beta_below
from sheetfit.core.regression.checks.additions import add_columns, unit_range
from sheetfit.core.regression.checks.finding import SIGNIFICANT, Finding
from sheetfit.core.regression.model import LinearModel
from sheetfit.core.regression.residuals import Residuals

# Durbin-Watson is about 2(1 − r), r being the correlation between neighbours.
SLIGHT_DISTANCE_FROM_2 = 0.2
DRIFTS_BELOW = 1.0


def check_independence(model: LinearModel, residuals: Residuals) -> Finding:
    statistic, p = _durbin_watson_test(residuals)
    if p >= SIGNIFICANT or abs(statistic - 2) < SLIGHT_DISTANCE_FROM_2:
        return Finding("OK", "slight" if p < SIGNIFICANT else "independent", statistic, p)
    if _is_sorted_by_y(residuals):
        return Finding("Cannot tell", "sorted", statistic, p)
    if model.settings.errors == "newey-west":
        return Finding("OK", "runs but robust", statistic, p)
    return Finding("Problem", "runs" if statistic < 2 else "alternates", statistic, p)


def check_shared_drift(model: LinearModel, residuals: Residuals) -> Finding:
    """y and an x both drift, and either the gap between them wanders or time explains the link."""
    y_drift = durbin_watson(unit_range(residuals.y))
    drifting = _drifting_columns(model, residuals) if y_drift < DRIFTS_BELOW else []
    if not drifting:
        return Finding("OK", "no shared trend", y_drift)
    if _is_sorted_by_y(residuals):
        return Finding("Cannot tell", "sorted", y_drift)

    # The column that the fit leans on most.
    parts = {column: residuals.part_of_fit(column) for column in drifting}
    column = max(parts, key=lambda column: parts[column].std())
    statistic, p = _durbin_watson_test(residuals)
    gap_drifts = p < SIGNIFICANT and statistic < DRIFTS_BELOW
    # For unrelated random walks, rows × Durbin-Watson nearly always stays under this bound.
    if gap_drifts and statistic * len(residuals.y) < 50 + 15 * len(drifting):
        return Finding("Problem", "wanders", y_drift, columns=(column,))
    if time_takes_over(model, residuals, column, np.linspace(-1, 1, len(residuals.y))):
        return Finding("Problem", "time", y_drift, columns=(column,))
    if gap_drifts:
        return Finding("Cannot tell", "wanders", y_drift, columns=(column,))
    return Finding("OK", "holds", y_drift, columns=(column,))


def durbin_watson(values: Floats) -> float:
    changes = np.diff(values)
    return float(changes @ changes / (values @ values))


def _durbin_watson_test(residuals: Residuals) -> tuple[float, float]:
    """The statistic and its two-sided p, from a beta distribution with its exact two moments."""
    statistic = durbin_watson(residuals.standardised)
    rows, freedom = len(residuals.y), residuals.freedom
    changes = np.diff(residuals.axes, axis=0)
    products = changes.T @ changes
    bends = np.diff(changes, axis=0, prepend=0.0, append=0.0)
    trace = 2 * (rows - 1) - products.trace()
    square_trace = 6 * rows - 8 - 2 * np.einsum("ij,ij", bends, bends) + (products**2).sum()
    mean = trace / freedom
    variance = 2 * (square_trace - trace * mean) / (freedom * (freedom + 2))
    size = mean * (4 - mean) / variance - 1
    below = beta_below(statistic / 4, size * mean / 4, size * (1 - mean / 4))
    return statistic, 2 * min(below, 1 - below) if variance > 0 else 1.0


def _is_sorted_by_y(residuals: Residuals) -> bool:
    """Sorting by y alone makes the residuals run, whatever the data."""
    sample = residuals.sample
    return sample.time is None and is_sorted(sample.y) and not any(map(is_sorted, sample.x.T))


def _drifting_columns(model: LinearModel, residuals: Residuals) -> list[int]:
    """Find the columns that drift, other than dates and row numbers, which are time itself."""
    sample = residuals.sample
    return [
        factor.column
        for factor in model.design.numeric
        if sample.is_measure(factor.column)
        and durbin_watson(unit_range(factor.transform.apply(sample.x[:, factor.column])))
        < DRIFTS_BELOW
        and not is_clock(sample.x[:, factor.column])
    ]


def is_clock(values: Floats) -> bool:
    """Whether the values are sorted, in steps that are alike but for weekends and gaps."""
    steps = abs(np.diff(values))
    steps = steps[steps > 0]
    usual = np.median(steps)
    alike = int(np.count_nonzero(abs(steps - usual) <= 0.11 * usual))
    return is_sorted(values) and 3 * alike >= 2 * len(steps)


def time_takes_over(model: LinearModel, residuals: Residuals, column: int, time: Floats) -> bool:
    """Whether adding a trend matters, and takes away over half of the column's part."""
    addition = add_columns(residuals, [time])
    if addition is None or addition.p >= SIGNIFICANT:
        return False
    part, (time,) = residuals.part_of_fit(column), residuals.within_groups(time[None])
    known = residuals.weighted(time) @ residuals.axes
    new = residuals.weighted(time) - residuals.axes @ known
    time_slope = new @ residuals.standardised * model.residual_sd / (new @ new)
    span = model.design.spans[column]
    lost_slopes = time_slope * known @ model.solution.whitener[:, 1:]
    taken = residuals.offsets[:, span] @ lost_slopes[span]
    part, taken = part - part.mean(), taken - taken.mean()
    return bool(taken @ part > part @ part / 2)
