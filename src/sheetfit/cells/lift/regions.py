"""`test` and `control` as one table, with a column for each region."""

from dataclasses import dataclass, replace

import numpy as np

from sheetfit.cells.ad_spend.channels import channel_columns
from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.cells.grid.layouts import label_strips, outcome_strips, strip_beside, strips_beside
from sheetfit.cells.grid.packing import Cells, packed
from sheetfit.cells.grid.ranges import is_blank
from sheetfit.cells.grid.strips import Strip
from sheetfit.cells.options.specs import TableReading
from sheetfit.cells.table.dates import Dates
from sheetfit.cells.table.frame import Frame
from sheetfit.cells.table.header import header_names
from sheetfit.cells.table.reader import Selection, read_frame
from sheetfit.core.arrays import Floats, Indexes, Mask
from sheetfit.core.terms.choice import MAX_TERMS
from sheetfit.core.text import quoted


@dataclass(frozen=True, eq=False)
class Regions:
    frame: Frame
    # The first `tested` regions had the test, and the others are its controls.
    tested: int
    names: list[str]
    strips: list[Strip]
    # These have a row for each row of the frame and a column for each region, with NaN for a gap.
    values: Floats
    blanks: Mask

    @property
    def dates(self) -> Dates:
        assert self.frame.time is not None
        return self.frame.time

    def describe(self, row: int, column: int = 0) -> str:
        return self.strips[column].describe(self.frame.rows.start + int(row))


def read_regions(test: Cells, control: Cells, dates: Cells, options: TableReading) -> Regions:
    cells = packed(test, "test")
    tested = outcome_strips(cells, packed(dates, "dates"), "test")
    time = strip_beside(tested[0], dates, "dates")
    controls = [] if is_empty(control, "control") else strips_beside(tested[0], control, "control")
    first, *others = strips = [*tested, *controls]
    if len(strips) > MAX_TERMS:
        raise RefusalError(
            VALUE, f"There are {len(strips):,} regions; select at most {MAX_TERMS}, or merge some."
        )
    # Gaps are judged later, once it is known which rows matter.
    lenient = replace(options, blanks="skip", blank_y="skip", words="skip")
    frame = read_frame(Selection([first], others, time=time, labels=label_strips(cells)), lenient)
    usual = [f"Test {n + 1}" for n in range(len(tested))]
    usual += [f"Control {n + 1}" for n in range(len(controls))]
    given = header_names(strips, frame.rows.header)
    names = [name or spare for name, spare in zip(given, usual, strict=True)]
    for name, strip, x in zip(names[1:], others, frame.predictors, strict=True):
        if x.categories is not None:
            raise RefusalError(
                VALUE,
                f"{quoted(name)} in {strip.argument} holds words; give a column of numbers for "
                "each region.",
            )
    values = np.column_stack([frame.y, frame.rows.x])
    blanks = np.column_stack([frame.outcome.blanks, *frame.x_blanks])
    return Regions(frame, len(tested), names, strips, values, blanks)


def is_empty(cells: Cells, argument: str) -> bool:
    """Whether an argument is left out, or has only blanks."""
    if cells is None:
        return True
    lanes = (lane for area in packed(cells, argument).areas for lane in area.grid.lanes(False))
    return all(not np.isfinite(plain).any() and all(map(is_blank, odd)) for plain, odd in lanes)


def require_separate(regions: Regions, values: Floats, rows: Indexes) -> None:
    """Refuse a column that holds another, as the lift would then be lost or counted twice."""
    names, strips, seen = regions.names, regions.strips, dict[bytes, int]()
    for column, own in enumerate(values[rows].T):
        name, argument = quoted(names[column]), strips[column].argument
        if np.array_equal(own, regions.dates.strip.numbers[regions.dates.start + rows]):
            raise RefusalError(VALUE, f"{name} in {argument} holds the dates; leave it out.")
        first = seen.setdefault(own.tobytes(), column)
        if first != column and first < regions.tested:
            where = "twice in test" if argument == "test" else "in both test and control"
            alias = "" if names[first] == names[column] else f", the second time as {name}"
            raise RefusalError(
                VALUE, f"{quoted(names[first])} is {where}{alias}; select each region once."
            )
    parts = channel_columns(values[rows], names)
    if totals := [column for column in range(len(names)) if column not in parts]:
        raise RefusalError(
            VALUE,
            f"{quoted(names[totals[0]])} in {strips[totals[0]].argument} seems to be a total of "
            "other regions; leave it out or, if it only has that name, rename it.",
        )
