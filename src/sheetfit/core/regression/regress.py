"""From a sample and settings to a model: its terms, its estimator and its covariance."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from sheetfit.core.arrays import quiet_arithmetic
from sheetfit.core.errors import ChoiceError, FitError
from sheetfit.core.regression.estimators import ESTIMATORS
from sheetfit.core.regression.estimators.base import require_rows
from sheetfit.core.regression.model import LinearModel
from sheetfit.core.regression.sandwich import make_sandwich
from sheetfit.core.regression.settings import Settings
from sheetfit.core.terms.choice import make_design
from sheetfit.core.terms.design import Design
from sheetfit.core.terms.sample import Sample
from sheetfit.core.terms.selection import select_design

# Besides these, each estimator has options that it refuses.
_CLASHES = {
    "cluster": ("errors",),
    "absorb": ("intercept",),
    "change": ("log",),
    "select": ("degree", "interact", "baseline", "absorb", "intercept"),
}
_FEWEST_TO_SELECT_FROM = 10


def fit_sample(sample: Sample, settings: Settings, design: Design | None = None) -> LinearModel:
    """`design` is given where several fits must have the same terms."""
    require_compatible(sample, settings)
    estimator, rows, weights = ESTIMATORS[settings.method], len(sample.y), sample.weights
    with quiet_arithmetic():
        if design is None and settings.select:
            require_rows(rows, _FEWEST_TO_SELECT_FROM)
            design = select_design(sample, settings, estimator.is_logistic)
        elif design is None:
            columns = len(sample.predictors) if estimator.has_standard_errors else 1
            require_rows(rows, columns + settings.intercept)
            design = make_design(sample, settings)
        estimate = estimator.estimate(design.filled_sample(sample), design, settings)
        residuals = estimate.residuals
        model = LinearModel(
            settings,
            rows,
            residuals.design,
            residuals.solution,
            mean_weight=1.0 if weights is None else float((weights / rows).sum()),
            mean_log_weight=0.0 if weights is None else float(np.log(weights).mean()),
            fixed_effects=residuals.fixed_effects,
            penalty=estimate.penalty,
            likelihood=estimate.likelihood,
        )
        if model.residual_sd > 0 and (sandwich := make_sandwich(estimate, settings)):
            model = replace(model, sandwich=sandwich)
        if math.inf in map(abs, model.coefficients.tolist() + model.standard_errors.tolist()):
            raise FitError("The result is too large for a spreadsheet; change the units of y or x.")
    return model


def require_compatible(sample: Sample, settings: Settings) -> None:
    settings.require_valid()
    if clash := next(_clashes(_options_given(sample, settings)), None):
        raise ChoiceError(f"{clash[0]} can't be combined with {clash[1]}; take one of them out.")


def clashing_with(option: str, sample: Sample, settings: Settings) -> list[str]:
    """The options of this fit that would have to go for that one, such as "degree", to be added."""
    pairs = _clashes({*_options_given(sample, settings), option})
    return [pair[pair[0] == option] for pair in pairs if option in pair]


def _options_given(sample: Sample, settings: Settings) -> set[str]:
    roles = {"cluster": sample.clusters is not None, "absorb": bool(sample.absorbed)}
    return {*settings.given, f"method={settings.method}", *filter(roles.__getitem__, roles)}


def _clashes(given: set[str]) -> Iterator[tuple[str, str]]:
    of_methods = {f"method={name}": each.refuses for name, each in ESTIMATORS.items()}
    for name, others in (_CLASHES | of_methods).items():
        if name in given:
            yield from ((name, other) for other in others if other in given)
