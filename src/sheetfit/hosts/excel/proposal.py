"""Which cells of a selection are likely to be y and x. The user confirms both."""

from dataclasses import dataclass, replace
from itertools import pairwise

from sheetfit.cells.ranges import SHEET_ROWS, Area, Cell, Place, Range, area_address, is_number
from sheetfit.cells.tables import SAMPLE_ROWS, Table, find_table
from sheetfit.reports.quantities import Quantity


@dataclass(frozen=True)
class _Lane:
    """One column, or one row, of the selection."""

    area: Area
    cells: list[Cell]
    is_date: bool = False


def propose(selection: Range, active_row: int, active_column: int) -> tuple[str, str]:
    """Addresses for y and x; empty where the selection suggests none."""
    lanes, table = _read(selection, across=False)
    if len(lanes) > max(len(area.rows) for area in selection.areas):
        row_lanes, row_table = _read(selection, across=True)
        if len(row_table.numeric) >= 2 and (row_table.header is not None or table.header is None):
            return _choose(row_lanes, row_table, Place(active_row, 0), across=True)
    return _choose(lanes, table, Place(0, active_column), across=False)


def _read(selection: Range, across: bool) -> tuple[list[_Lane], Table]:
    lanes = []
    for area in selection.areas:
        assert area.place is not None
        place, sample = area.place, area.rows[:SAMPLE_ROWS]
        if across:
            for offset, row in enumerate(sample):
                strip = replace(area, height=1, place=replace(place, row=place.row + offset))
                lanes.append(_Lane(strip, list(row[:SAMPLE_ROWS])))
            continue
        for offset, column in enumerate(zip(*sample, strict=True)):
            strip = replace(area, width=1, place=replace(place, column=place.column + offset))
            number_format = "".join(area.number_formats[offset : offset + 1])
            lanes.append(_Lane(strip, list(column), Quantity("", number_format).is_date))
    longest = max(len(lane.cells) for lane in lanes)
    return lanes, find_table([lane.cells + [None] * (longest - len(lane.cells)) for lane in lanes])


def _choose(lanes: list[_Lane], table: Table, active: Place, across: bool) -> tuple[str, str]:
    """Of two, the first is x. Of more, y is the one under the cursor, or else the last."""
    dates = {index for index, lane in enumerate(lanes) if lane.is_date}
    if not table.numeric:
        return "", ""
    candidates = table.candidates(dates)
    measures = [index for index in candidates if not _counts_rows(lanes[index].cells)]
    first, *others = measures if len(measures) >= 2 else candidates
    if not others:
        return _address(lanes[first].area, table.top, across), ""

    def is_active(index: int) -> bool:
        place = lanes[index].area.place
        return place is not None and (place.row == active.row or place.column == active.column)

    y = next(filter(is_active, others), others[-1])
    return _address(lanes[y].area, table.top, across), _address(
        lanes[first].area, table.top, across
    )


def _counts_rows(cells: list[Cell]) -> bool:
    """As an ID or a week number does."""
    return all(after - before == 1 for before, after in pairwise(filter(is_number, cells)))


def _address(area: Area, skipped: int, across: bool) -> str:
    """The lane's address without the titles above its header."""
    place = area.place
    assert place is not None
    if across:
        place = replace(place, column=place.column + skipped)
        return area_address(replace(area, width=area.width - skipped, place=place))
    height = len(area.rows) if skipped and area.height == SHEET_ROWS else area.height
    place = replace(place, row=place.row + skipped)
    return area_address(replace(area, height=height - skipped, place=place))
