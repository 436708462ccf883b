"""What was made of the cells."""

from dataclasses import replace
from itertools import islice

from sheetfit.analyses.regression.result import fit_frame
from sheetfit.cells.errors import CellError, cell_error
from sheetfit.cells.grid.packing import Cells
from sheetfit.cells.grid.ranges import column_letters
from sheetfit.cells.options.regression import RegressionSpec
from sheetfit.cells.regression.audit import Entry, audit
from sheetfit.cells.regression.history import looking_back
from sheetfit.cells.regression.reader import read_regression
from sheetfit.cells.table.rows import Spill, Value
from sheetfit.core.errors import FitError
from sheetfit.formulas.catalog import Job, Result, worksheet_function
from sheetfit.formulas.layout import table

MAX_ENTRIES = 50_000


@worksheet_function(Job.JUDGE, "level", example="Q1:Q7, R1:R7")
def lr_audit(known_y: Cells, known_x: Cells, options: RegressionSpec, weights: Cells) -> Result:
    """A table of each cell that was read as something else, or that kept its row out of the fit.
    If the fit is refused, it gives the reason. Clean data gives just the headings.
    """
    refusal: Spill = []
    entries: list[Entry] = []
    try:
        as_read = replace(options.settings, lag=None, change=None)
        cells = read_regression(known_y, known_x, options.reading, as_read, weights)
        data = looking_back(cells, options.settings)
        entries = list(islice(audit(cells, data.too_early), MAX_ENTRIES + 1))
        fit_frame(data, options.settings)
    except FitError as error:
        refusal = [["", "", cell_error(error).code, f"Refused: {error}"]]
    rows = list(map(_row, entries[:MAX_ENTRIES]))
    if len(entries) > MAX_ENTRIES:
        rows.append(["", "", "", f"There are more; this list stops at {MAX_ENTRIES:,}."])
    return table([["Row", "Column", "Value", "What happened"], *refusal, *rows])


def _row(entry: Entry) -> list[Value]:
    """Rows count from the top of the sheet or, for an array, from its own."""
    strip, cell = entry.strip, entry.strip.given(entry.place)
    value = cell.code if isinstance(cell, CellError) else "" if cell is None else cell
    if place := strip.place(entry.place):
        return [
            place.row,
            f"{column_letters(place.column)} ({entry.name})",
            value,
            entry.what_happened,
        ]
    return [entry.place + 1, entry.name, value, entry.what_happened]
