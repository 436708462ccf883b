"""The rows that a formula must be given, if it is to leave out those that the report did.

A report sees the whole table, where a label may mark a total. A formula sees only its ranges.
"""

from dataclasses import replace

from sheetfit.analyses.row_counts import RowCount
from sheetfit.cells.grid.packing import Cells, PackedRange
from sheetfit.cells.grid.ranges import Range, is_blank
from sheetfit.core.errors import FitError
from sheetfit.hosts.page.job import Inputs


def ranges_without_labels(inputs: Inputs, count: RowCount) -> dict[str, Cells] | None:
    """They stop above the totals at the foot. There are none if such a row is among the data."""
    job, ranges = inputs.job, inputs.ranges
    bare = {
        role: cells._replace(labels=None)
        for role, cells in ranges.items()
        if isinstance(cells, PackedRange) and cells.labels
    }
    if not (bare and count.left_out):
        return ranges
    left_out = _rows_left_out(count)
    try:
        unseen = left_out - _rows_left_out(job.kind.count_rows(ranges | bare, inputs.spec))
    except FitError:
        unseen = left_out
    if not unseen:
        return ranges
    foot = range(min(unseen), job.table.section.body.stop)
    lanes = (lane for answer in job.answers if answer.table is job.table for lane in answer.lanes)
    for lane in lanes:
        cells = zip(foot, job.table.sheet.column(lane, slice(foot.start, foot.stop)), strict=True)
        if not all(row in left_out or is_blank(cell) for row, cell in cells):
            return None
    own = {answer.question.role for answer in job.answers if answer.table is job.table}
    own |= {"x"} if inputs.spend else set()
    return {
        role: _shortened(cells, len(foot)) if role in own else cells
        for role, cells in ranges.items()
    }


def _rows_left_out(count: RowCount) -> set[int]:
    return {place.row - 1 for place in count.places(len(count.left_out))}


def _shortened(cells: Cells, rows: int) -> Cells:
    """Only the addresses change, as nothing reads these cells."""
    if isinstance(cells, PackedRange):
        return cells._replace(areas=tuple(a._replace(height=a.height - rows) for a in cells.areas))
    if isinstance(cells, Range):
        return replace(cells, areas=[replace(a, height=a.height - rows) for a in cells.areas])
    return cells
