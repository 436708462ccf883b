"""Results as cells: tables, rows that line up with their input, and errors in place of NaN."""

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from sheetfit.cells.errors import NUM, CellError
from sheetfit.cells.table.rows import LONGEST_TEXT, Rows, Spill, Value, lined_up
from sheetfit.core.arrays import Floats
from sheetfit.core.deadline import check_deadline
from sheetfit.core.text import shortened

INTERVAL_HEADINGS = ("Prediction", "Lower", "Upper")
TOO_LARGE = CellError(NUM, "This result is too large for a spreadsheet; change the data's units.")


def figure(value: Value | None, missing: CellError = TOO_LARGE) -> Value:
    if value is None or isinstance(value, CellError):
        return value or ""
    if isinstance(value, str):
        return shortened(value, LONGEST_TEXT)
    return float(value) if math.isfinite(value) else missing if math.isnan(value) else TOO_LARGE


def table(rows: Iterable[Sequence[Value | None]], missing: CellError = TOO_LARGE) -> Spill:
    """Turn figures into cells, and fill out short rows with empty ones."""
    cells = [
        [v if type(v) is float and math.isfinite(v) else figure(v, missing) for v in row]
        for row in rows
    ]
    width = max(map(len, cells))
    return [row if len(row) == width else row + [""] * (width - len(row)) for row in cells]


def by_row(
    rows: Rows,
    headings: Sequence[str],
    values: Floats,
    why: Callable[[int], CellError],
    no_row: CellError,
) -> Spill:
    """Lay results out to line up beside their input, turned as it is."""
    return lined_up(rows, headings, row_cells(values, why), no_row)


def row_cells(values: Floats, why: Callable[[int], CellError]) -> Spill:
    """`why` gives a row's error, for any of its figures that don't exist."""
    cells: Spill = values.tolist()
    for row in np.flatnonzero(~np.isfinite(values).all(axis=1)).tolist():
        check_deadline()
        error = why(row)
        cells[row] = [value if math.isfinite(value) else error for value in values[row].tolist()]
    return cells
