"""Whether a model's assumptions hold."""

from sheetfit.core.arrays import quiet_arithmetic
from sheetfit.core.regression.checks.finding import Finding
from sheetfit.core.regression.checks.influence import check_influence
from sheetfit.core.regression.checks.order import check_independence
from sheetfit.core.regression.checks.overlap import check_overlap
from sheetfit.core.regression.checks.shape import check_shape
from sheetfit.core.regression.checks.spread import check_equal_spread, check_normality
from sheetfit.core.regression.checks.trend import check_shared_trend
from sheetfit.core.regression.model import LinearModel
from sheetfit.core.regression.residuals import Residuals

MIN_ROWS = 10
MIN_FREEDOM = 5
SHARED_TREND = "Shared trend"

_CHECKS = {
    "Linearity": check_shape,
    "Multicollinearity": check_overlap,
    "Normal residuals": check_normality,
    "Equal spread": check_equal_spread,
    "Independence": check_independence,
    "Influential rows": check_influence,
    SHARED_TREND: check_shared_trend,
}
_IN_TIME = (check_independence, check_shared_trend)


def run_checks(model: LinearModel, residuals: Residuals) -> dict[str, Finding]:
    if model.observations < MIN_ROWS or model.degrees_of_freedom < MIN_FREEDOM:
        return dict.fromkeys(_CHECKS, Finding("Cannot tell", "few rows"))
    with quiet_arithmetic():
        return {
            name: check(model, residuals.in_time if check in _IN_TIME else residuals)
            if model.residual_sd > 0 or check is check_overlap
            else Finding("Cannot tell", "perfect")
            for name, check in _CHECKS.items()
        }
