"""A regression on cells: the rows as they were read, the model, and what follows from both."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sheetfit.analyses.cache import recall
from sheetfit.cells.errors import DIV0, NUM, RefusalError
from sheetfit.cells.grid.packing import Cells
from sheetfit.cells.options.regression import RegressionSpec
from sheetfit.cells.options.specs import TableReading
from sheetfit.cells.regression.reader import read_regression
from sheetfit.cells.regression.roles import with_roles
from sheetfit.cells.table.frame import Frame
from sheetfit.core.arrays import Floats
from sheetfit.core.regression.checks import SHARED_TREND, run_checks
from sheetfit.core.regression.checks.finding import Finding
from sheetfit.core.regression.effects import Effect, find_effects
from sheetfit.core.regression.model import LinearModel
from sheetfit.core.regression.regress import fit_sample
from sheetfit.core.regression.residuals import Residuals
from sheetfit.core.regression.settings import Settings
from sheetfit.core.terms.sample import Sample
from sheetfit.core.terms.transforms.base import DomainError

# A model holds up to a dozen matrices with an entry for each pair of terms.
_BYTES_PER_PAIR = 96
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
        return self.data.sample()

    @cached_property
    def residuals(self) -> Residuals:
        return Residuals(self.sample, self.model.design, self.model.solution)

    @cached_property
    def findings(self) -> dict[str, Finding]:
        return run_checks(self.model, self.residuals)

    @cached_property
    def effects(self) -> list[Effect]:
        return find_effects(self.model, self.residuals, self.spec.level)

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
        inflation: list[float | None] = self.residuals.variance_inflation.tolist()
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
        """What the model explains: y, or its log."""
        return f"ln({self.data.y_name})" if self.model.design.logs_y else self.data.y_name

    def require_spare_rows(self) -> None:
        """With no more rows than coefficients, any data fits perfectly."""
        if self.model.degrees_of_freedom == 0:
            raise RefusalError(DIV0, self.too_few_rows())

    def too_few_rows(self) -> str:
        rows = self.model.observations
        return f"{rows} rows are too few to judge this fit; use at least {rows + 1}."

    def require_varying_y(self) -> None:
        if math.isnan(self.model.r2):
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
    data = read_regression(known_y, known_x, reading, settings, weights)
    data = with_roles(data, known_x, dates, reading)
    model = fit_frame(data, settings)
    return (data, model), data.byte_count + _BYTES_PER_PAIR * len(model.slopes) ** 2


def fit_frame(data: Frame, settings: Settings) -> LinearModel:
    try:
        return fit_sample(data.sample(), settings)
    except DomainError as error:
        raise RefusalError(NUM, error.reason(data.describe_used(error.row, error.column))) from None
