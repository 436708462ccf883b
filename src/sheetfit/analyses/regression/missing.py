"""Why a fit lacks a figure."""

import math

from sheetfit.analyses.regression.result import CONSTANT_Y, Regression
from sheetfit.cells.errors import DIV0, NA, CellError

LONE_ROW = CellError(
    NA,
    "One row alone decides part of this fit, as a category seen once does, so this figure "
    "can't be estimated; merge rare categories, or leave that row out.",
)
_NO_SCATTER = CellError(
    NA,
    "Over half of the rows lie exactly on the robust fit, so it has no scatter to be judged by; "
    "use method=ols for this figure.",
)
_CHOSEN = CellError(
    NA,
    "With select=auto, this figure would flatter the fit, as the same rows chose its terms; add "
    "holdout=20% to LR_STATS for an honest error.",
)
_FEW_CLUSTERS = CellError(NA, "There are too few clusters to test all of these terms at once.")
_INSTEAD = {
    "robust": "LR_STATS has those that it does have, and with holdout its error on new rows",
    "logistic": "LR_STATS has its pseudo R2 and its AUC",
    "ridge": "it shrinks slopes on purpose, so judge it by holdout in LR_STATS",
}


def lacked_by(method: str) -> CellError:
    instead = _INSTEAD.get(method, "use method=ols")
    return CellError(NA, f"A fit with method={method} has no such figure; {instead}.")


def why_missing(fit: Regression) -> CellError:
    """The reason that a statistic of this fit doesn't exist."""
    model = fit.model
    if fit.has_constant_y:
        return CellError(DIV0, CONSTANT_Y)
    if fit.has_no_spare_rows:
        return CellError(DIV0, fit.too_few_rows())
    if model.residual_sd == 0:
        return CellError(DIV0, "The fit is perfect, so there is no error to divide by.")
    if model.estimator.has_standard_errors and math.isnan(model.residual_sd):
        return _NO_SCATTER
    if not model.estimator.is_least_squares:
        return lacked_by(model.settings.method)
    has_few_clusters = fit.data.cluster and model.error_freedom < model.model_freedom
    return _FEW_CLUSTERS if has_few_clusters and not model.lacks_robust_errors else LONE_ROW


def why_no_statistic(fit: Regression) -> CellError:
    """The same, for the figures that judge the model as a whole."""
    reason = why_missing(fit)
    return _CHOSEN if fit.model.settings.select and reason.code == NA else reason


def why_no_error(fit: Regression) -> CellError:
    """The same, for a standard error or an interval."""
    has_errors = fit.model.lacks_robust_errors and fit.model.residual_sd > 0
    return LONE_ROW if has_errors else why_missing(fit)
