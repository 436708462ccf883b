"""A regression on cells: the rows as they were read, the model, and what follows from both."""

import math
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sheetfit.analyses.cache import recall
from sheetfit.cells.errors import DIV0, NA, NUM, RefusalError
from sheetfit.cells.grid.packing import Cells
from sheetfit.cells.options.regression import RegressionSpec
from sheetfit.cells.options.specs import TableReading
from sheetfit.cells.regression.reader import read_regression
from sheetfit.cells.regression.roles import spare_groupings
from sheetfit.cells.table.frame import Frame
from sheetfit.core.arrays import Floats
from sheetfit.core.errors import FitError
from sheetfit.core.regression.checks import SHARED_TREND, run_checks
from sheetfit.core.regression.checks.consequence import changes_conclusion
from sheetfit.core.regression.checks.finding import UNMEASURABLE, Finding
from sheetfit.core.regression.drivers import Driver, find_drivers
from sheetfit.core.regression.effects import Effect, find_effects
from sheetfit.core.regression.estimators.base import least_squares
from sheetfit.core.regression.holdout import Holdout, hold_out
from sheetfit.core.regression.model import LinearModel
from sheetfit.core.regression.regress import fit_sample
from sheetfit.core.regression.residuals import Residuals
from sheetfit.core.regression.settings import Settings
from sheetfit.core.terms.sample import Sample
from sheetfit.core.terms.transforms.base import DomainError

# A model holds up to a dozen matrices with an entry for each pair of terms.
_BYTES_PER_PAIR = 96
_LEADING_EFFECTS, _USUAL_HOLDOUT = 3, 0.2
CONSTANT_Y = "No two values of y differ, so there is nothing to explain; check known_y."


class Coefficient(NamedTuple):
    """A row of the table by term. A figure that doesn't exist is NaN."""

    term: str
    estimate: float
    standard_error: float
    t: float
    p: float
    lower: float
    upper: float


@dataclass(frozen=True, eq=False)
class Regression:
    data: Frame
    spec: RegressionSpec
    model: LinearModel

    @cached_property
    def sample(self) -> Sample:
        """The rows that were fitted, with any gaps filled in."""
        return self.model.design.filled_sample(self.data.sample())

    @property
    def columns(self) -> list[int]:
        """The columns of x that have terms."""
        return self.model.design.columns

    @cached_property
    def residuals(self) -> Residuals:
        return self.model.residuals_of(self.sample)

    @cached_property
    def findings(self) -> dict[str, Finding]:
        return run_checks(self.model, self.residuals, list(spare_groupings(self.data)))

    @cached_property
    def serious(self) -> list[str]:
        """The checks whose problems change the conclusion: the few strongest effects."""
        failed = {
            name: found
            for name, found in self.findings.items()
            if found.verdict == "Problem" or found.case == "may be grouped"
        }
        leading = self.typical_effects[:_LEADING_EFFECTS] if failed else []
        leading = [effect for effect in leading if effect.is_clear] or leading[:1]
        return [
            name
            for name, found in failed.items()
            if changes_conclusion(self.model, self.sample, found, leading, self.spec.level)
        ]

    @cached_property
    def holdout(self) -> Holdout | None:
        size = self.spec.holdout
        return None if size is None else hold_out(self.data.sample(), self.model.settings, size)

    @cached_property
    def trial(self) -> Holdout | None:
        """The holdout that was asked for or, where nothing else can judge the fit, a usual one."""
        settings = self.model.settings
        if self.holdout is None and (settings.select or self.model.penalty):
            with suppress(FitError):
                return hold_out(self.data.sample(), settings, _USUAL_HOLDOUT)
        return self.holdout

    @property
    def leave_one_out_rmse(self) -> float:
        """NaN where no formula gives it, and where the rows chose the terms as well."""
        estimator = self.model.estimator
        is_linear = estimator.is_least_squares or self.model.penalty is not None
        is_honest = is_linear and not self.model.settings.select
        return self.residuals.leave_one_out_rmse() if is_honest else np.nan

    @cached_property
    def effects(self) -> list[Effect]:
        """One whose interval the checks show to mean nothing has no margin."""
        found = find_effects(self.model, self.residuals, self.spec.level)
        if self.model.sandwich is None:
            return found
        doubted = {n for f in self.findings.values() if f.case in UNMEASURABLE for n in f.columns}
        return [e._replace(margin=np.nan) if e.factor.column in doubted else e for e in found]

    @cached_property
    def plain_p(self) -> float:
        """That of the least squares fit of the same terms, or NaN where the rows are too few."""
        with suppress(FitError):
            settings = self.model.settings.by_least_squares()
            return fit_sample(self.sample, settings, self.model.design).f_p_value
        return np.nan

    @cached_property
    def drivers(self) -> list[Driver]:
        return find_drivers(self.model, self.residuals, self.effects, self.spec.level)

    @property
    def typical_effects(self) -> list[Effect]:
        """That of each driver that has one, from the largest driver down."""
        return [driver.effect for driver in self.drivers if driver.effect is not None]

    @property
    def coincidental(self) -> tuple[int, ...]:
        """The columns of x that only move together with y over time."""
        found = self.findings[SHARED_TREND]
        return found.columns if found.verdict == "Problem" else ()

    @property
    def margins(self) -> Floats:
        """Half the width of each coefficient's confidence interval."""
        return self.model.critical_t_at(self.spec.level) * self.model.standard_errors

    @property
    def coefficients(self) -> list[Coefficient]:
        model, estimates = self.model, self.model.coefficients
        tests = [model.t_values, model.p_values]
        if model.residual_sd == 0:
            tests = [np.full(len(estimates), np.nan)] * 2
        bounds = [estimates - self.margins, estimates + self.margins]
        figures = np.column_stack([estimates, model.standard_errors, *tests, *bounds]).tolist()
        return [Coefficient(term, *row) for term, row in zip(model.terms, figures, strict=True)]

    @property
    def variance_inflation(self) -> list[float | None]:
        """The VIF of each coefficient. An intercept has none."""
        inflation: list[float | None] = [np.nan] * len(self.model.slopes)
        if self.model.estimator.is_least_squares:
            inflation = self.residuals.variance_inflation.tolist()
        else:
            # It is a property of x alone, which least squares measures.
            with suppress(FitError):
                plain = least_squares(self.sample, self.model.design, self.model.has_intercept)
                inflation = plain.variance_inflation.tolist()
        return [None, *inflation] if self.model.has_intercept else inflation

    @property
    def by_row(self) -> Floats:
        """Each row's fit, residual, studentized residual, leverage and Cook's D, or NaN."""
        each, values = self.residuals, np.full((len(self.data.used), 5), np.nan)
        columns = [each.fitted, each.raw, each.studentized, each.leverage, each.cooks_distance]
        values[self.data.used] = np.column_stack(columns)
        return values

    @property
    def rows_left_out(self) -> int:
        return int(self.data.left_out.sum())

    @property
    def typical_miss(self) -> float:
        """The residual standard deviation at the mean weight; where y is logged, as a share."""
        miss = self.model.residual_sd / math.sqrt(self.model.mean_weight)
        return math.expm1(min(miss, 700)) if self.model.design.logs_y else miss

    @property
    def has_one_number(self) -> bool:
        """Whether x is a single numeric column, so that the fit can be drawn as a line."""
        return [predictor.categories for predictor in self.data.predictors] == [None]

    @property
    def fitted_name(self) -> str:
        """What the model explains: y, its log, or its log odds."""
        if self.model.estimator.is_logistic:
            return f"logit({self.data.y_name})"
        return f"ln({self.data.y_name})" if self.model.design.logs_y else self.data.y_name

    @property
    def has_constant_y(self) -> bool:
        if self.model.estimator.is_least_squares:
            return math.isnan(self.model.r2)
        return bool(np.ptp(self.sample.y) == 0)

    @property
    def has_no_spare_rows(self) -> bool:
        """With no more rows than coefficients, any data fits perfectly, unless they are shrunk."""
        return self.model.degrees_of_freedom <= 0 and self.model.penalty is None

    def require_plain_fit(self, user: str) -> None:
        """For a function that only knows least squares, with a term for every effect."""
        if self.model.fixed_effects is not None:
            raise RefusalError(NA, f"{user} has no place for absorbed effects; use LR_COEFS.")
        self.require_least_squares(user)

    def require_least_squares(self, user: str) -> None:
        if not self.model.estimator.is_least_squares:
            raise RefusalError(
                NA,
                f"{user} is for least squares, and has no figures for "
                f"method={self.model.settings.method}; use LR_COEFS and LR_STATS.",
            )

    def require_spare_rows(self) -> None:
        if self.has_no_spare_rows:
            raise RefusalError(DIV0, self.too_few_rows())

    def too_few_rows(self) -> str:
        rows = self.model.observations
        return f"{rows} rows are too few to judge this fit; use at least {rows + 1}."

    def require_varying_y(self) -> None:
        if self.has_constant_y:
            raise RefusalError(DIV0, CONSTANT_Y)


def analyse_regression(
    known_y: Cells, known_x: Cells, spec: RegressionSpec, weights: Cells = None, dates: Cells = None
) -> Regression:
    """`dates` are those of the table, where the host knows them."""
    cells = {"known_y": known_y, "known_x": known_x, "weights": weights, "dates": dates}
    data, model = recall(_fitted, spec.reading, spec.settings, **cells)
    return Regression(data, spec, model)


def _fitted(
    reading: TableReading,
    settings: Settings,
    known_y: Cells,
    known_x: Cells,
    weights: Cells,
    dates: Cells,
) -> tuple[tuple[Frame, LinearModel], int]:
    data = read_regression(known_y, known_x, reading, settings, weights, table_dates=dates)
    model = fit_frame(data, settings)
    size = data.byte_count + _BYTES_PER_PAIR * len(model.slopes) ** 2
    return (data, model), size + (model.fixed_effects.byte_count if model.fixed_effects else 0)


def fit_frame(data: Frame, settings: Settings) -> LinearModel:
    try:
        return fit_sample(data.sample(), settings)
    except DomainError as error:
        raise RefusalError(NUM, error.reason(data.describe_used(error.row, error.column))) from None
