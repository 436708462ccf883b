"""Calling the regression functions on a DataFrame."""

import numpy as np
import pandas as pd

from sheetfit.cells.errors import CellError
from sheetfit.formulas import evaluate
from tests.support.data import grid


def call(name, frame, y, options=None, *before):
    """Every other column is x. `before` are the arguments that come ahead of the options."""
    return evaluate(name, grid(frame[y]), grid(frame.drop(columns=y)), *before, options)


def as_table(cells):
    """A table by its first column, with NaN for each error."""
    assert isinstance(cells, list), cells
    headings, *rows = cells
    rows = [[np.nan if isinstance(c, CellError) or c == "" else c for c in row] for row in rows]
    return pd.DataFrame(rows, columns=headings).set_index(headings[0])


def coefs(frame, y, options=None):
    return as_table(call("LR_COEFS", frame, y, options))


def stats(frame, y, options=None):
    return as_table(call("LR_STATS", frame, y, options)).Value


def checks(frame, y, options=None):
    return as_table(call("LR_CHECK", frame, y, options))


def reason(frame, y, options, name="LR_COEFS"):
    return call(name, frame, y, options).reason
