"""The cases given to --predict, and their predictions."""

from dataclasses import dataclass, replace

import numpy as np

from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.cells.new_x import read_new_x
from sheetfit.cells.options import spelt
from sheetfit.cells.ranges import Cell, Spelling, as_range
from sheetfit.cells.text import is_value
from sheetfit.core.text import quoted
from sheetfit.formulas.fitting import Fit
from sheetfit.formulas.predictions import why_no_prediction
from sheetfit.hosts.cli.text_files import as_cell


@dataclass(frozen=True)
class Prediction:
    case: list[float | str]
    # The prediction, then its lower and upper bound.
    bounds: list[float]
    is_outside: bool


def predict(fit: Fit, text: str) -> Prediction:
    data = fit.data
    # Written as the file writes numbers or, beside a workbook, with a decimal point.
    own = data.y_strip.spelling
    spelling = own if own.separator or "," in text else Spelling(file_decimal="point")
    case = replace(as_range([_case(fit, text)], "new_x"), spelling=spelling)
    rows = read_new_x(spelt(case, fit.options, "new_x"), data, replace(fit.options, header=False))
    if not np.isfinite(fit.model.predict_coded(rows.x)).all():
        reason = why_no_prediction(fit, rows, 0, f"--predict {quoted(text)}")
        raise RefusalError(reason.code, reason.reason)
    (x,), known = rows.x, fit.sample.x
    return Prediction(
        [
            value if predictor.categories is None else predictor.categories[int(value)]
            for predictor, value in zip(data.predictors, x.tolist(), strict=True)
        ],
        fit.model.interval_coded(rows.x)[0].tolist(),
        bool(((x < known.min(axis=0)) | (x > known.max(axis=0))).any()),
    )


def _case(fit: Fit, text: str) -> list[Cell]:
    predictors, cells = fit.data.predictors, list(map(as_cell, text.split(";")))
    is_blank_usable = fit.options.blanks == "zero"
    if len(cells) != len(predictors) or not all(
        isinstance(cell, bool)
        or is_value(cell)
        or (is_blank_usable if cell is None else predictor.categories is not None)
        for cell, predictor in zip(cells, predictors, strict=True)
    ):
        names = ";".join(predictor.name for predictor in predictors)
        wanted = "a number" if fit.has_one_number else f"values for {names}"
        raise RefusalError(VALUE, f"--predict needs {wanted}, not {quoted(text)}.")
    return cells
