"""One variable's cells in order, however its range is turned or split into areas."""

import math
from collections.abc import Container, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, repeat
from operator import attrgetter
from typing import Any

import numpy as np

from sheetfit.cells.grid.aggregates import Aggregate
from sheetfit.cells.grid.packing import PackedArea, total_length
from sheetfit.cells.grid.ranges import (
    SHEET_COLUMNS,
    SHEET_ROWS,
    Cell,
    Place,
    Spelling,
    cell_address,
    is_blank,
)
from sheetfit.cells.text.date_spelling import DATE_AMONG_NUMBERS
from sheetfit.cells.text.kinds import is_label
from sheetfit.cells.text.reading import Fault, Reading
from sheetfit.cells.text.spelling import may_be_value, read_texts
from sheetfit.core.arrays import Floats, Indexes
from sheetfit.core.names import name_key
from sheetfit.core.time.calendar import DAYS_TO_1904

_XLS_ROWS = 65_536
_OUTCOMES = ("known_y", "known_ys", "outcome")
_DATE_ON_TOP = Fault(
    'a date above numbers; add the option "header=true" if it heads them', "header=true"
)


@dataclass(eq=False, repr=False)
class Strip:
    """A column of a range, or a row of it where the data runs `across`."""

    argument: str
    across: bool
    # The strip runs through these areas end to end, and is this lane of each.
    areas: Sequence[PackedArea]
    lane: int
    # `plain` has NaN for a blank, and infinity for each cell of `odd`, such as text or an error.
    # It may omit blanks at the end.
    plain: Floats
    odd: list[Cell]
    date1904: bool
    spelling: Spelling
    # Whether its dates were read from codes such as 202501.
    is_coded = False

    def __post_init__(self) -> None:
        self.length = total_length(self.areas, self.across)
        self.odd_rows = np.isinf(self.plain).nonzero()[0]
        # Numbers under at most a header have no text to read.
        if not self.odd or (len(self.odd) == 1 and is_label(self.odd[0])):
            self.reading, self.numbers = Reading(), self.plain

    def has_odd_cells(self, start: int) -> bool:
        return bool(self.odd) and self.odd_rows.item(-1) >= start

    def unread(
        self, start: int, stop: int, passed_over: Sequence[int] = ()
    ) -> tuple[Indexes, list[Cell]]:
        """Find the odd cells that give no number, and their positions counted from `start`."""
        rows = self.odd_rows
        is_unread = (rows >= start) & (rows < stop) & np.isinf(self.numbers[rows])
        if len(passed_over):
            is_unread &= ~np.isin(rows - start, passed_over)
        return rows[is_unread] - start, list(compress(self.odd, is_unread.tobytes()))

    @cached_property
    def texts(self) -> list[str]:
        """The distinct texts among its cells, in order of first appearance."""
        return [cell for cell in dict.fromkeys(self.odd) if isinstance(cell, str)]

    def positions_of(self, texts: Container[Cell]) -> Indexes:
        is_one = np.fromiter(map(texts.__contains__, self.odd), bool, len(self.odd))
        return self.odd_rows.compress(is_one)

    def padded(self, start: int, stop: int) -> Floats:
        """A slice of `numbers`, with NaN for any blanks that were omitted at the end."""
        numbers = self.numbers[start:stop]
        missing = stop - start - len(numbers)
        return np.pad(numbers, (0, missing), constant_values=np.nan) if missing > 0 else numbers

    def values(self, start: int, stop: int) -> Floats:
        """A copy of those rows' numbers, with NaN for every cell that gives none."""
        numbers = self.padded(start, stop)
        return np.where(np.isinf(numbers), np.nan, numbers)

    @cached_property
    def reading(self) -> Reading:
        """What its texts mean as numbers or dates."""
        if not any(map(may_be_value, self.texts)):
            return Reading()
        finite = self.plain[np.isfinite(self.plain)]
        limits = (finite.min(), finite.max()) if len(finite) else None
        reading = read_texts(self.texts, limits, self.spelling)
        # A lone date may head sales that are as large as its serial.
        top = str(self.given(int((~np.isnan(self.plain)).argmax())))
        is_lone = reading.are_dates and list(reading.values) == [top] and self.argument in _OUTCOMES
        if is_lone or reading.faults.get(top) == DATE_AMONG_NUMBERS:
            reading.values.pop(top, None)
            reading.faults[top] = _DATE_ON_TOP
        return reading

    @cached_property
    def numbers(self) -> Floats:
        """This is `plain`, with the value of each text that spells a number or a date."""
        values: Mapping[Any, float] = self.reading.values
        if not values:
            return self.plain
        numbers = self.plain.copy()
        found = np.fromiter(map(values.get, self.odd, repeat(np.inf)), float, len(self.odd))
        is_shifted = self.date1904 and self.reading.are_dates
        numbers[self.odd_rows] = found - DAYS_TO_1904 if is_shifted else found
        numbers.setflags(write=False)
        return numbers

    @cached_property
    def holds_values(self) -> bool:
        """Whether any cell is a number or a date, or could be read as one."""
        return bool(np.isfinite(self.plain).any() or self.reading.values or self.reading.faults)

    def aggregates(self) -> list[Aggregate]:
        """List the formulas that summarise others of its cells, with positions along the strip."""
        found, offset = [], 0
        for area in self.areas:
            for each in area.aggregates:
                if (each.across, each.lane) == (self.across, self.lane):
                    span = each.span and (each.span[0] + offset, each.span[1] + offset)
                    found.append(each._replace(position=each.position + offset, span=span))
            offset += area.length(self.across)
        return sorted(found, key=attrgetter("position"))

    def without(self, positions: Indexes) -> Strip:
        """Blank those cells in a copy, so that they don't affect how the others are read."""
        plain = self.plain.copy()
        plain[positions[positions < len(plain)]] = np.nan
        odd = list(compress(self.odd, np.isinf(plain[self.odd_rows]).tolist()))
        return replace(self, plain=plain, odd=odd)

    def as_dates(self, serials: Floats) -> Strip:
        """Make a copy with these dates in place of its codes, such as 202501."""
        dated = copy(self)
        dated.numbers, dated.number_format = serials, "yyyy-mm-dd"
        dated.is_coded = True
        return dated

    @property
    def is_open_ended(self) -> bool:
        """Whether it runs to the edge of the sheet, as a whole column does."""
        last = self.areas[-1]
        end = last.start(self.across) + last.length(self.across) - 1
        return end >= SHEET_COLUMNS if self.across else end >= SHEET_ROWS or end == _XLS_ROWS

    @cached_property
    def number_format(self) -> str:
        formats = self.areas[0].number_formats
        candidates = formats if self.across else formats[self.lane : self.lane + 1]
        own = (code for code in candidates if code not in ("", "@", "General"))
        return next(own, self.reading.number_format or "General")

    def cell(self, index: int) -> Cell:
        """The cell as it is read: text that spells a number or a date comes as that number."""
        cell = self.given(index)
        is_read = isinstance(cell, str) and cell in self.reading.values
        return float(self.numbers[index]) if is_read else cell

    def is_doubtful_value(self, index: int) -> bool:
        """Whether it is a number or a date like those below it, though it has two readings."""
        fault = self.reading.faults.get(str(self.given(index)))
        return fault is not None and fault.is_ambiguous

    def given(self, index: int) -> Cell:
        """The cell as the host gave it, with its text unread."""
        number: float = self.plain.item(index) if index < len(self.plain) else np.nan
        if math.isinf(number):
            return self.odd[self.odd_rows.searchsorted(index) if index else 0]
        return None if math.isnan(number) else number

    def cells(self, start: int, stop: int) -> list[Cell]:
        """List those cells as the host gave them, with their text unread."""
        plain = self.plain[start:stop]
        first, last = self.odd_rows.searchsorted((start, stop)).tolist()
        cells = self.odd[first:last]
        if len(cells) < len(plain):
            mixed = np.where(np.isnan(plain), None, plain)  # type: ignore[call-overload]
            mixed[self.odd_rows[first:last] - start] = cells
            cells = mixed.tolist()
        return cells + [None] * (min(stop, self.length) - start - len(cells))

    def recurs(self, index: int) -> bool:
        """Whether a cell's text comes again below it, as a category does and a header doesn't."""
        text = name_key(str(self.given(index)))
        below = set(self.unread(index + 1, len(self.plain))[1])
        return any(isinstance(cell, str) and name_key(cell) == text for cell in below)

    def filled(self, backwards: bool = False) -> Iterator[int]:
        """The positions of the cells that aren't blank."""
        for index in (~np.isnan(self.plain)).nonzero()[0][:: -1 if backwards else 1]:
            if not is_blank(self.cell(int(index))):
                yield int(index)

    def place(self, index: int) -> Place | None:
        area, down, right = self._find(index)
        corner = area.place
        return corner and corner._replace(row=corner.row + down, column=corner.column + right)

    def describe(self, index: int) -> str:
        """Name one of the cells for a message."""
        if place := self.place(index):
            return cell_address(place)
        area, down, right = self._find(index)
        if area.row_names:
            return area.row_names[down]
        return f"row {down + 1}, column {right + 1} of {self.argument}"

    def _find(self, index: int) -> tuple[PackedArea, int, int]:
        for area in self.areas:
            if index < area.length(self.across):
                break
            index -= area.length(self.across)
        return (area, self.lane, index) if self.across else (area, index, self.lane)
