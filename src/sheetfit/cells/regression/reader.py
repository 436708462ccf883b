"""From known_y, known_x and weights to a dataset: the one way in for every host."""

import numpy as np

from sheetfit.cells.errors import NUM, VALUE, RefusalError
from sheetfit.cells.grid.alignment import require_lined_up
from sheetfit.cells.grid.layouts import outcome_strip, strip_beside
from sheetfit.cells.grid.packing import Cells
from sheetfit.cells.grid.strips import Strip
from sheetfit.cells.options import Options
from sheetfit.cells.regression.known_x import KnownX, read_known_x
from sheetfit.cells.table.frame import Dataset
from sheetfit.cells.table.gaps import require_few_blanks, require_numbers, require_one_table
from sheetfit.cells.table.header import data_start, header_names
from sheetfit.cells.table.numbers import read_numbers
from sheetfit.cells.table.rows import Rows
from sheetfit.cells.table.summaries.sums import total_rows
from sheetfit.core.arrays import Floats


def read_dataset(
    known_y: Cells,
    known_x: Cells,
    options: Options,
    weights: Cells = None,
    names: tuple[str, str] = ("known_y", "known_x"),
) -> Dataset:
    y_strip = outcome_strip(known_y, names[0])
    x = read_known_x([y_strip], known_x, options, names[1])
    return dataset_for(y_strip, x, options, weights)


def dataset_for(y_strip: Strip, known: KnownX, options: Options, weights: Cells) -> Dataset:
    header, x_strips = known.header, known.strips
    x, xs = known.matrix, known.columns
    start = data_start(header)
    stop = start + len(x)
    y = read_numbers(y_strip, start, stop)
    has_y = ~np.isnan(y.values)
    used, empty = has_y & known.is_complete, y.blanks
    if (complete := np.count_nonzero(used)) < len(used):
        for column in xs:
            empty = empty & column.blanks
        if y_strip.has_odd_cells(start):
            require_numbers(y_strip, y, start)
            require_one_table([y_strip, *x_strips], header, used, empty, ~(has_y | y.blanks))
        if options.blanks == "auto" and 2 * complete < np.count_nonzero(has_y):
            require_few_blanks(x_strips, xs, has_y, start)

    is_numeric = [column.categories is None for column in xs]
    numeric = x if all(is_numeric) else x[:, is_numeric]
    totals = total_rows(y.values, numeric, used, y_strip, start, options)
    if totals:
        used[list(totals)] = False
    weight_strip = None if weights is None else strip_beside(y_strip, weights, "weights")
    if known.weight_column is not None:
        if weight_strip is not None:
            raise RefusalError(VALUE, "weights is both an argument and an option; keep one.")
        weight_strip = known.selected_strips[known.weight_column]
    row_weights = (
        None if weight_strip is None else _read_weights(weight_strip, y_strip, start, stop)
    )
    if row_weights is not None:
        used &= row_weights > 0
    return Dataset(
        y_strip=y_strip,
        y_name=header_names([y_strip], header)[0] or "y",
        predictors=known.predictors,
        selected=known.selected,
        weight_column=None if known.weight_column is None else known.selected[known.weight_column],
        y=y.values,
        rows=Rows(x, header, x_strips, y_strip),
        weights=row_weights,
        weight_strip=weight_strip,
        used=used,
        empty=empty,
        totals=totals,
    )


def _read_weights(strip: Strip, y_strip: Strip, start: int, stop: int) -> Floats:
    if next(strip.filled(), None) is None:
        raise RefusalError(VALUE, "weights is empty; fill it in, or leave that argument out.")
    require_lined_up(y_strip, [strip], max(start - 1, 0))
    column = read_numbers(strip, start, stop)
    require_numbers(strip, column, start)
    if (negative := column.values < 0).any():
        row = int(negative.argmax())
        raise RefusalError(
            NUM, f"The weight at {strip.describe(start + row)} is negative; use zero or more."
        )
    return column.values
