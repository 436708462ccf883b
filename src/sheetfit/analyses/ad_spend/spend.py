"""From ad platforms' exports to a column of spend for each channel."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from sheetfit.cells.ad_spend.downloads import export_on_sheet, is_export
from sheetfit.cells.ad_spend.exports import Export
from sheetfit.cells.ad_spend.pivot import Pivot, pivot
from sheetfit.cells.errors import NA, VALUE, CellError, RefusalError
from sheetfit.cells.grid.layouts import new_strips, outcome_strip, strip_beside
from sheetfit.cells.grid.packing import Cells, PackedArea, packed
from sheetfit.cells.grid.ranges import Area, Range
from sheetfit.cells.options.specs import TableReading
from sheetfit.cells.table.rows import LONGEST_TEXT, Spill, lined_up
from sheetfit.cells.text.currency_names import currency_format
from sheetfit.core.text import shortened

NOT_COVERED = CellError(
    NA,
    "The export doesn't cover all of this period, so its sum would be too low; export more days "
    'or, if the ads were paused, add the option "exports=complete".',
)


class Spend(NamedTuple):
    """A column for each channel and, if those were summed from exports, how."""

    cells: Cells
    exports: Sequence[Export] = ()
    pivot: Pivot | None = None


def spend_by_channel(given: Cells, outcome: Cells, dated: Cells, options: TableReading) -> Spend:
    """The spend itself, or its sums if it is exports, of which each sheet holds one."""
    spend, periods = packed(given, "spend"), None if dated is None else packed(dated, "dates")
    # Dates that run across the sheet have their spend beside them, in rows.
    if periods is not None and periods.areas[0].height == 1:
        return Spend(spend)
    sheets = [(name, tuple(areas)) for (_, name), areas in groupby(spend.areas, _sheet_of)]
    parts = [
        (name, new_strips(spend._replace(areas=areas), False, None, "spend") or [])
        for name, areas in sheets
    ]
    if not all(strips and is_export(strips) for _, strips in parts):
        whole = new_strips(spend, False, None, "spend") if len(parts) > 1 else None
        if not (whole and is_export(whole)):
            return Spend(spend)
        parts = [(sheets[0][0], whole)]
    exports = [export_on_sheet(strips, name, len(parts) == 1, options) for name, strips in parts]
    return summed_spend(exports, outcome, periods, options)


def summed_spend(
    exports: Sequence[Export], outcome: Cells, dated: Cells, options: TableReading
) -> Spend:
    if dated is None:
        raise RefusalError(VALUE, "An export is summed by date, so give the outcome's dates too.")
    # Refuses dates that differ in length from the outcome.
    periods = strip_beside(outcome_strip(outcome, "outcome"), dated, "dates")
    sums = pivot(exports, dated, options)
    if sums.rows.header is None:
        raise RefusalError(VALUE, "Select the outcome and its dates with their headers.")
    stated = currency_format(" ".join(code for each in exports for code in each.currencies))
    formats = [stated or exports[0].frame.y_strip.number_format] * len(sums.coverage)
    return Spend(
        Range([Area(spend_table(sums), periods.length, len(formats), None, formats)]), exports, sums
    )


def spend_table(sums: Pivot) -> Spill:
    rows, names = sums.rows, [shortened(each.channel, LONGEST_TEXT) for each in sums.coverage]
    cells: Spill = rows.x.tolist()
    for row, channel in np.argwhere(np.isnan(rows.x)).tolist():
        cells[row][channel] = NOT_COVERED
    # As in a PivotTable. LR_ROI counts it as 0, but knows that nobody typed that.
    for row, channel in np.argwhere(sums.is_absent).tolist():
        cells[row][channel] = ""
    return lined_up(rows, names, cells, NOT_COVERED)


def _sheet_of(area: PackedArea) -> tuple[str, str]:
    return ("", "Spend") if area.place is None else (area.place.book, area.place.sheet)
