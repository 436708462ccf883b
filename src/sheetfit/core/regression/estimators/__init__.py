"""The table of estimators, by their values of the option method."""

from sheetfit.core.regression.estimators.base import Estimator
from sheetfit.core.regression.estimators.descent import GradientDescent
from sheetfit.core.regression.estimators.logistic import Logistic
from sheetfit.core.regression.estimators.ridge import Ridge
from sheetfit.core.regression.estimators.robust import Robust

ESTIMATORS: dict[str, Estimator] = {
    "ols": Estimator(),
    "gd": GradientDescent(),
    "robust": Robust(),
    "logistic": Logistic(),
    "ridge": Ridge(),
}
