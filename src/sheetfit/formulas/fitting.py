"""From cells to a fitted model."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

from sheetfit.cells.errors import DIV0, NUM, RefusalError
from sheetfit.cells.grid.packing import Cells
from sheetfit.cells.options import Options
from sheetfit.cells.regression.reader import read_regression
from sheetfit.cells.table.frame import Frame
from sheetfit.core.checks import run_checks
from sheetfit.core.checks.finding import Finding
from sheetfit.core.errors import NotPositiveError
from sheetfit.core.fitting import fit_sample
from sheetfit.core.model import Model
from sheetfit.core.residuals import Residuals
from sheetfit.core.sample import Sample
from sheetfit.formulas.cache import recall

# A model holds up to a dozen matrices with an entry for each pair of terms.
_BYTES_PER_PAIR = 96
CONSTANT_Y = "No two values of y differ, so there is nothing to explain; check known_y."


@dataclass(frozen=True, eq=False)
class Fit:
    data: Frame
    options: Options
    model: Model

    @cached_property
    def sample(self) -> Sample:
        return self.data.sample()

    @cached_property
    def residuals(self) -> Residuals:
        return Residuals(self.sample, self.model.design, self.model.solution)

    @cached_property
    def findings(self) -> dict[str, Finding]:
        return run_checks(self.model, self.residuals)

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


def fit_cells(known_y: Cells, known_x: Cells, options: Options, weights: Cells = None) -> Fit:
    data, model = recall(_fitted, options, known_y=known_y, known_x=known_x, weights=weights)
    if model.settings is not options:
        model = replace(model, settings=options)
    return Fit(data, options, model)


def _fitted(
    options: Options, known_y: Cells, known_x: Cells, weights: Cells
) -> tuple[tuple[Frame, Model], int]:
    data = read_regression(known_y, known_x, options, weights)
    model = fit_dataset(data, options)
    return (data, model), data.byte_count + _BYTES_PER_PAIR * len(model.slopes) ** 2


def fit_dataset(data: Frame, options: Options) -> Model:
    try:
        return fit_sample(data.sample(), options)
    except NotPositiveError as error:
        raise RefusalError(NUM, error.reason(data.describe_used(error.row, error.column))) from None
