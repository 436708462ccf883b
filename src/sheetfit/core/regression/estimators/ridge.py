"""Ridge regression: least squares plus a penalty on the squared slopes of standardised terms."""

import numpy as np

from sheetfit.core.arrays import Floats, Mask, lengths
from sheetfit.core.deadline import check_deadline
from sheetfit.core.errors import TooLittleDataError
from sheetfit.core.least_squares.solution import Solution
from sheetfit.core.regression.estimators.base import NO_SLOPE, Estimate, Estimator, require_rows
from sheetfit.core.regression.residuals import Residuals
from sheetfit.core.regression.settings import Settings
from sheetfit.core.terms.design import Design
from sheetfit.core.terms.sample import Sample

# The powers of ten that are tried first, as multiples of the rows. The best is then narrowed down.
_POWERS = np.linspace(-8, 3, 45)
_NARROWINGS, _POINTS = 6, 9


class Ridge(Estimator):
    """Terms are scaled to a standard deviation of 1, and weights to a mean of 1."""

    is_least_squares = has_standard_errors = False
    refuses = ("errors", "cluster", "absorb", "intercept")

    def estimate(self, sample: Sample, design: Design, settings: Settings) -> Estimate:
        require_rows(rows := len(sample.y), 3)
        # The penalty is on the terms as they are labelled, so powers aren't centred.
        design = design.centred_at(np.zeros(len(design.labels)))
        shares, values = sample.shares, np.c_[design.matrix(sample.x), design.scaled_y(sample.y)]
        means = values[0] + shares @ (values - values[0])
        values = (values - means) * np.sqrt(shares)[:, None]
        spreads = lengths(values)
        if not (varies := spreads[:-1] > 0).any():
            raise TooLittleDataError(NO_SLOPE)
        x, y = values[:, :-1][:, varies] / spreads[:-1][varies], values[:, -1]
        check_deadline()
        axes, sizes, turn = np.linalg.svd(x, full_matrices=False)
        penalty = settings.penalty or rows * _best_penalty(axes, sizes**2, y, shares)

        # With W = `root`, the penalised inverse of x'x is W'W on the span of x.
        root = np.zeros((len(sizes), len(varies)))
        root[:, varies] = turn / np.sqrt(sizes**2 + penalty / rows)[:, None] / spreads[:-1][varies]
        slopes = root.T @ (root @ (y @ values[:, :-1]))
        left = float(lengths(y - values[:, :-1] @ slopes))
        solution = _solution(sample, means, slopes, varies, root, left, float(spreads[-1]))
        return Estimate(Residuals(sample, design, solution), penalty=penalty)


def _best_penalty(axes: Floats, variances: Floats, y: Floats, shares: Floats) -> float:
    """The penalty for each row that has the least leave-one-out error."""
    effects, squares, powers = y @ axes, axes**2, _POWERS

    def error(power: float) -> float:
        check_deadline()
        kept = variances / (variances + 10**power)
        return float(lengths((y - axes @ (kept * effects)) / (1 - shares - squares @ kept)))

    for _ in range(_NARROWINGS):
        best = int(np.nan_to_num(list(map(error, powers)), nan=np.inf).argmin())
        power, (low, high) = powers[best], powers.take([best - 1, best + 1], mode="clip").tolist()
        powers = np.linspace(low, high, _POINTS)
    return float(10**power)


def _solution(
    sample: Sample,
    means: Floats,
    slopes: Floats,
    varies: Mask,
    root: Floats,
    left: float,
    total: float,
) -> Solution:
    """`left` and `total` are the root mean squares of the residuals and of y about its mean."""
    size = len(slopes) + 1
    weight = len(sample.y) if sample.weights is None else float(sample.weights.sum())
    conversion = np.eye(size)
    conversion[1:, 0] = -means[:-1]
    whitener = np.vstack([np.eye(1, size), np.pad(root, ((0, 0), (1, 0)))]) / np.sqrt(weight)
    is_fitted, unexplained = np.append(True, varies), (left / total) ** 2 if total else np.nan
    return Solution(
        fitted=np.flatnonzero(is_fitted).tolist(),
        coefficients=np.where(is_fitted, np.append(means[-1], slopes) @ conversion, np.nan),
        error_factors=np.full(size, np.nan),
        term_whitener=whitener @ conversion,
        residual_sd=np.nan,
        residual_length=left * float(np.sqrt(weight)),
        explained_length=np.nan,
        explained=1 - unexplained,
        unexplained=unexplained,
        x_origin=means[:-1],
        y_at_origin=float(means[-1]),
        slopes=slopes,
        conversion=conversion,
        whitener=whitener,
        # A term that never varied can't be predicted at another value.
        ties=np.eye(size)[~is_fitted],
        tie_noise=np.zeros(np.count_nonzero(~is_fitted)),
    )
