"""The `controls` argument: whatever else moves the outcome, such as price or a promotion."""

from dataclasses import dataclass

import numpy as np

from sheetfit.cells.grid.packing import Cells
from sheetfit.cells.options.specs import TableReading
from sheetfit.cells.table.frame import Frame
from sheetfit.cells.table.header import header_names
from sheetfit.cells.table.numbers import Numbers, require_few_blanks, require_few_words
from sheetfit.cells.table.x_columns import read_predictor
from sheetfit.core.arrays import Floats, Indexes, Mask
from sheetfit.core.errors import TooLittleDataError
from sheetfit.core.terms.choice import TermSettings, make_design
from sheetfit.core.terms.design import Design
from sheetfit.core.terms.sample import Predictor, Sample, name_predictors


@dataclass(frozen=True, eq=False)
class Controls:
    predictors: tuple[Predictor, ...]
    design: Design
    # This has a row for each row of the frame, with NaN for gaps.
    terms: Floats

    @property
    def is_complete(self) -> Mask:
        complete: Mask = np.logical_not(np.isnan(self.terms).any(axis=1))
        return complete


def read_controls(controls: Cells, data: Frame, rows: Indexes, options: TableReading) -> Controls:
    if controls is None:
        return Controls((), Design(()), np.zeros((len(data.y), 0)))
    strips, start = data.strips_beside(controls, "controls"), data.rows.start
    named = name_predictors(*header_names(strips, data.rows.header))
    every_row = range(start, start + len(data.y))
    columns = [
        read_predictor(strip, predictor.name, every_row, options, data.passed_over)
        for strip, predictor in zip(strips, named, strict=True)
    ]
    columns = list(map(commonest_first, columns))
    usable = data.used & np.isin(np.arange(len(data.y)), rows)
    numeric = {s: c for s, c in zip(strips, columns, strict=True) if c.categories is None}
    if options.words is None:
        for strip, column in numeric.items():
            require_few_words(strip, column, start, usable)
    if numeric and options.blanks == "auto":
        require_few_blanks(list(numeric), list(numeric.values()), usable, start)
    values = np.column_stack([control_values(column, options) for column in columns])
    usable &= ~np.isnan(values).any(axis=1)
    if not usable.any():
        raise TooLittleDataError("No row has an outcome and every control; check controls.")
    predictors = tuple(
        p._replace(categories=c.categories) for p, c in zip(named, columns, strict=True)
    )
    sample = Sample(data.y[usable], values[usable], None, "", predictors)
    design = make_design(sample, TermSettings())
    return Controls(predictors, design, design.matrix(values))


def commonest_first(column: Numbers) -> Numbers:
    """The other categories' effects are measured from the first, so it should be the usual case."""
    if column.categories is None or column.blanks.any() or np.isnan(column.values).all():
        return column
    is_known = ~np.isnan(column.values)
    codes = np.nan_to_num(column.values).astype(int)
    order = (-np.bincount(codes[is_known], minlength=len(column.categories))).argsort(kind="stable")
    values = np.where(is_known, order.argsort()[codes], np.nan)
    return column._replace(values=values, categories=tuple(column.categories[c] for c in order))


def control_values(column: Numbers, options: TableReading) -> Floats:
    """A blank among words is the baseline, as in a column that names only special weeks."""
    is_zero = column.categories is not None or options.blanks == "zero"
    return np.where(column.blanks & is_zero, 0.0, column.values)
