"""known_x as a matrix, under its header."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sheetfit.cells.grid.layouts import strips_beside
from sheetfit.cells.grid.packing import Cells
from sheetfit.cells.grid.strips import Strip
from sheetfit.cells.options import Options
from sheetfit.cells.regression.roles import assign_roles
from sheetfit.cells.table.categories import read_predictor
from sheetfit.cells.table.header import data_start, find_shared_header, header_names
from sheetfit.cells.table.numbers import Numbers
from sheetfit.cells.table.rows import extent, predictor_matrix
from sheetfit.core.arrays import Floats, Mask
from sheetfit.core.sample import Predictor, name_predictors


class KnownX(NamedTuple):
    """The header and the columns of x, which several y may share."""

    header: int | None
    selected: tuple[Predictor, ...]
    selected_strips: Sequence[Strip]
    weight_column: int | None
    # The rest are of the columns that the options leave in the model.
    predictors: tuple[Predictor, ...]
    strips: Sequence[Strip]
    columns: Sequence[Numbers]
    matrix: Floats
    is_complete: Mask


def read_known_x(ys: Sequence[Strip], cells: Cells, options: Options, argument: str) -> KnownX:
    """Down to the last row that it or any y fills."""
    every = strips_beside(ys[0], cells, argument)
    header = find_shared_header(ys, every, options.header)
    selected = name_predictors(*header_names(every, header))
    roles, start = assign_roles(selected, options), data_start(header)
    strips = [every[column] for column in roles.fitted]
    stop = max(start, extent([*ys, *strips]))
    predictors = [selected[column] for column in roles.fitted]
    block = None if roles.categories or options.blanks == "zero" else _block(strips, start, stop)
    if block is not None:
        matrix, gaps = block.T, np.isnan(block)
        columns = list(map(Numbers, block, gaps))
    else:
        columns = [
            read_predictor(every[c], selected[c].name, start, stop, c in roles.categories)
            for c in roles.fitted
        ]
        predictors = [
            p._replace(categories=c.categories) for p, c in zip(predictors, columns, strict=True)
        ]
        matrix = predictor_matrix(columns, options)
        gaps = np.isnan(matrix.T)
    is_complete = ~np.logical_or.reduce(gaps)
    return KnownX(
        header, selected, every, roles.weights, (*predictors,), strips, columns, matrix, is_complete
    )


def _block(strips: Sequence[Strip], start: int, stop: int) -> Floats | None:
    """Without a copy, if the strips are the whole of one grid and have only numbers and blanks."""
    first = strips[0]
    grid = first.areas[0].grid
    is_whole = first.areas is strips[-1].areas and len(first.areas) == 1
    if not is_whole or first.across != grid.is_wide or any(s.has_odd_cells(start) for s in strips):
        return None
    block = grid.numbers[:, start:stop]
    is_whole = block.shape == (len(strips), stop - start) and strips[-1].lane == len(strips) - 1
    return block if is_whole else None
