"""From cells to a fitted model."""

import math
from dataclasses import dataclass

from sheetfit.cells.dataset import Dataset, read_dataset
from sheetfit.cells.errors import DIV0, NUM, RefusalError
from sheetfit.cells.options import Options
from sheetfit.cells.ranges import Argument
from sheetfit.core.arrays import Floats
from sheetfit.core.errors import FitError, TooLittleDataError
from sheetfit.core.model import Model, fit


@dataclass(frozen=True, eq=False)
class Fit:
    """`y` and `x` are the rows that the model used."""

    data: Dataset
    model: Model
    y: Floats
    x: Floats

    def require_spare_rows(self) -> None:
        """With no more rows than coefficients, any data fits perfectly."""
        if self.model.degrees_of_freedom == 0:
            rows = self.model.observations
            raise RefusalError(
                DIV0, f"{rows} rows are too few to judge this fit; use at least {rows + 1}."
            )

    def require_varying_y(self) -> None:
        if math.isnan(self.model.r2):
            raise RefusalError(
                DIV0, "No two values of y differ, so there is nothing to explain; check known_y."
            )


def fit_cells(
    known_y: Argument, known_x: Argument, options: Options, weights: Argument = None
) -> Fit:
    data = read_dataset(known_y, known_x, options, weights)
    rows = slice(None) if data.used.all() else data.used
    y, x = data.y[rows], data.rows.x[rows]
    try:
        model = fit(
            y,
            x,
            intercept=options.intercept,
            weights=None if data.weights is None else data.weights[rows],
            level=options.level,
            names=data.x_names,
        )
    except FitError as error:
        raise RefusalError(
            DIV0 if isinstance(error, TooLittleDataError) else NUM, str(error)
        ) from None
    return Fit(data, model, y, x)
