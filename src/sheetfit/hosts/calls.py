"""A worksheet function's call, as Excel and Calc both send it."""

from collections.abc import Sequence
from itertools import chain, repeat
from typing import Any

from sheetfit.cells.errors import VALUE, CellError, cell_error
from sheetfit.cells.grid.packing import Cells
from sheetfit.core.arrays import quiet_arithmetic
from sheetfit.core.deadline import time_limit, unless_recently_stopped
from sheetfit.core.errors import FitError
from sheetfit.formulas import CATALOG, evaluate
from sheetfit.formulas.catalog import Result, as_rows
from sheetfit.hosts.wire import Reply, pack_result, unpack_argument, unpack_range

# The spreadsheet is frozen while it waits for an answer.
ADDIN_SECONDS = 60


def calculate(name: str, arguments: Sequence[Any]) -> Reply:
    return pack_result(_result(name, arguments))


def explain(name: str, arguments: Sequence[Any], row: int = 0, column: int = 0) -> Reply:
    """The reason for the error at that place in the result, or else for its first error."""
    rows = as_rows(_result(name, arguments))
    chosen = [cell for cells in rows[row : row + 1] for cell in cells[column : column + 1]]
    for cell in (*chosen, *(cell for cells in rows for cell in cells)):
        if isinstance(cell, CellError):
            return [[f"{name} gives {cell.code}: {cell.reason}"]]
    return [[""]]


def fault(error: Exception) -> str:
    return f"SheetFit failed ({type(error).__name__}: {error}); please report this."


def _result(name: str, arguments: Sequence[Any]) -> Result:
    """Faults become errors, as a host takes a call that fails to mean that Python has died."""
    try:
        # `evaluate` refuses an unknown function, or too many arguments.
        names = chain(CATALOG[name].arguments if name in CATALOG else (), repeat("An argument"))
        with time_limit(ADDIN_SECONDS), unless_recently_stopped(name, arguments):
            with quiet_arithmetic():
                cells = list(map(_unpacked, arguments, names, strict=False))
            return evaluate(name, *cells)
    except FitError as error:
        return cell_error(error)
    except Exception as error:
        return CellError(VALUE, fault(error))


def _unpacked(areas: Any, argument: str) -> Cells:
    if areas is None:
        return None
    return unpack_range(areas) if argument == "options" else unpack_argument(areas, argument)
