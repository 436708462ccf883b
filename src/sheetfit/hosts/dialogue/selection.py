"""A selection as lanes of cells: which way it runs, where its table is, and their addresses."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise

import numpy as np

from sheetfit.cells.grid.ranges import Area, Cell, Place, Range, area_address, is_blank, is_number
from sheetfit.cells.table.dates import is_date_text
from sheetfit.cells.table.finder import SAMPLE_ROWS, Table, find_table
from sheetfit.cells.table.period_headers import is_period
from sheetfit.cells.text.summary_labels import is_total_label
from sheetfit.reports.quantities import Quantity

_TIME = re.compile(r"^\W*(\w+ )?(date|day|week|month|quarter|year|period|fy)\b", re.IGNORECASE)


@dataclass(frozen=True)
class _Lane:
    """A lane is one column of the selection, or one row if its table runs across."""

    area: Area
    cells: list[Cell]
    is_date: bool = False


@dataclass(frozen=True)
class Layout:
    lanes: list[_Lane]
    table: Table
    across: bool

    def lane_at(self, cursor: Place) -> int | None:
        places = [lane.area.place or cursor for lane in self.lanes]
        positions = [place.row if self.across else place.column for place in places]
        wanted = cursor.row if self.across else cursor.column
        return positions.index(wanted) if wanted in positions else None

    def lanes_within(self, chosen: Range) -> list[int]:
        return [
            index
            for area in chosen.areas
            for index, lane in enumerate(self.lanes)
            if _overlap(lane.area, area)
        ]

    def body(self, index: int) -> list[Cell]:
        """Give that lane's cells below its header."""
        return self.lanes[index].cells[self.table.first_row :]

    def is_dates(self, index: int) -> bool:
        return self.lanes[index].is_date or index in self.table.text_dates

    def time_lane(self) -> int | None:
        """Find the first lane of dates, or else the first whose values name periods in order."""
        dated = filter(self.is_dates, self.table.numeric)
        lanes = range(len(self.lanes))
        named = (i for i in lanes if _are_periods(self.body(i), self.table.names[i]))
        return next(chain(dated, named), None)

    def measures(self) -> list[int]:
        """List the numeric lanes, without dates and row numbers unless too few others remain."""
        dates = {index for index, lane in enumerate(self.lanes) if lane.is_date}
        candidates = self.table.candidates(dates)
        measures = [index for index in candidates if not _counts_rows(self.lanes[index].cells)]
        return measures if len(measures) >= 2 else candidates

    def address(self, indexes: Sequence[int]) -> str:
        """Neighbouring lanes are joined, as Excel takes an address of 255 characters at most."""
        areas: list[Area] = []
        for index in indexes:
            area = _below_titles(self.lanes[index].area, self.table.top, self.across)
            if areas and (joined := _joined(areas[-1], area, self.across)):
                areas[-1] = joined
            else:
                areas.append(area)
        address = ",".join(map(area_address, areas))
        return address if len(address) <= 255 else ""


def layout_of(selection: Range) -> Layout:
    lanes, table = _read(selection, across=False)
    if len(lanes) > max(len(area.rows) for area in selection.areas):
        row_lanes, row_table = _read(selection, across=True)
        if len(row_table.numeric) >= 2 and (row_table.header is not None or table.header is None):
            return Layout(row_lanes, row_table, across=True)
    return Layout(lanes, table, across=False)


def _read(selection: Range, across: bool) -> tuple[list[_Lane], Table]:
    lanes = []
    for area in selection.areas:
        assert area.place is not None
        place, sample = area.place, area.rows[:SAMPLE_ROWS]
        if across:
            for offset, row in enumerate(sample):
                strip = replace(area, height=1, place=place._replace(row=place.row + offset))
                lanes.append(_Lane(strip, list(row[:SAMPLE_ROWS])))
            continue
        for offset, column in enumerate(zip(*sample, strict=True)):
            strip = replace(area, width=1, place=place._replace(column=place.column + offset))
            number_format = "".join(area.number_formats[offset : offset + 1])
            lanes.append(_Lane(strip, list(column), Quantity("", number_format).is_date))
    longest = max(len(lane.cells) for lane in lanes)
    return lanes, find_table([lane.cells + [None] * (longest - len(lane.cells)) for lane in lanes])


def _are_periods(cells: list[Cell], name: str) -> bool:
    """Periods are like 2025, 202501, Q1 2025 or serials, or count under a header such as Week."""
    filled = [cell for cell in cells if not (is_blank(cell) or is_total_label(cell))]
    if len(filled) < 3 or not all(map(is_number, filled)):
        return len(filled) >= 3 and all(map(is_date_text, filled))
    gaps = np.diff(np.array(filled, dtype=float))
    is_monotonic = bool(gaps.min() * gaps.max() > 0)
    if _TIME.search(name):
        return is_monotonic
    is_even = is_monotonic and abs(gaps).max() < 5 * abs(gaps).min()
    return bool(is_even and not name and all(map(is_period, filled)))


def _counts_rows(cells: list[Cell]) -> bool:
    """Tell whether the numbers go up by one, as an ID or a week number does."""
    steps = [after - before for before, after in pairwise(filter(is_number, cells))]
    return set(steps) == {1}


def _below_titles(area: Area, skipped: int, across: bool) -> Area:
    place = area.place
    assert place is not None
    if across:
        place = place._replace(column=place.column + skipped)
        return replace(area, width=area.width - skipped, place=place)
    place = place._replace(row=place.row + skipped)
    return replace(area, height=area.height - skipped, place=place)


def _overlap(first: Area, second: Area) -> bool:
    one, other = first.place, second.place
    assert one is not None
    assert other is not None
    return (
        (one.book, one.sheet) == (other.book, other.sheet)
        and -second.height < other.row - one.row < first.height
        and -second.width < other.column - one.column < first.width
    )


def _joined(first: Area, second: Area, across: bool) -> Area | None:
    """Join the two areas if the second is the next lane along."""
    place = first.place
    assert place is not None
    if across:
        below = place._replace(row=place.row + first.height)
        follows = second.place == below and first.width == second.width
        return replace(first, height=first.height + 1) if follows else None
    beside = place._replace(column=place.column + first.width)
    follows = second.place == beside and first.height == second.height
    return replace(first, width=first.width + 1) if follows else None
