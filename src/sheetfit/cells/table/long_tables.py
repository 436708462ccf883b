"""A table with many rows for each date, such as an export or a list of orders."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.cells.options.specs import TableReading
from sheetfit.cells.table.dates import Dates
from sheetfit.cells.table.frame import Frame
from sheetfit.cells.table.reader import Selection, read_frame
from sheetfit.core.arrays import Floats, Indexes, Mask

_STRAY_DAYS = 180


@dataclass(frozen=True, eq=False)
class LongTable:
    """Its arrays have an entry for each dated row that is not a total."""

    frame: Frame
    dates: Dates
    rows: Indexes
    days: Floats
    # A blank amount is_counted as 0.
    amounts: Floats
    # Each row has its place among `groups_seen`, or −1 if it has neither group nor amount.
    groups: Indexes
    groups_seen: Indexes

    @cached_property
    def distinct_days(self) -> Floats:
        return np.unique(self.days)

    def describe(self, entry: int) -> str:
        return self.dates.describe(int(self.rows[entry]))

    def only(self, kept: Mask) -> LongTable:
        names = ("rows", "days", "amounts", "groups")
        return replace(self, **{name: getattr(self, name)[kept] for name in names})


def read_long_table(selection: Selection, options: TableReading) -> LongTable:
    frame = read_frame(selection._replace(is_long=True), replace(options, blanks="zero"))
    dates = frame.time
    assert dates is not None
    is_row = ~np.isnan(dates.days)
    is_row[list(frame.passed_over)] = False
    known = [(frame.y_strip, frame.outcome.blanks | ~np.isnan(frame.y))]
    known += zip(frame.rows.strips, ~np.isnan(frame.rows.x.T), strict=True)
    for strip, is_known in known:
        if (is_gap := is_row & ~is_known).any():
            raise RefusalError(
                VALUE,
                f"The amount at {strip.describe(dates.start + int(is_gap.argmax()))} is unknown, "
                "so its period's sum would be too low; fill it in, or clear it to count it as 0.",
            )
    rows = np.flatnonzero(is_row)
    amounts = np.where(frame.outcome.blanks, 0.0, frame.y)[rows]
    if frame.group is None:
        groups, seen = np.zeros(len(rows), np.intp), np.zeros(min(len(rows), 1), np.intp)
    else:
        # The first category is that of blanks.
        codes = np.fmax(frame.group.values[rows], 0).astype(np.intp)
        is_counted = (codes > 0) | (amounts != 0)
        seen = np.bincount(codes[is_counted]).nonzero()[0]
        groups = np.where(
            is_counted, seen.searchsorted(np.arange(codes.max(initial=0) + 1))[codes], -1
        )
    table = LongTable(frame, dates, rows, dates.days[rows], amounts, groups, seen)
    _require_no_stray(dates, table.distinct_days)
    return table


def _require_no_stray(dates: Dates, distinct: Floats) -> None:
    """One mistyped year would make every period up to it seem covered."""
    gaps = np.diff(distinct)
    for end in (0, -1) if len(gaps) >= 7 else ():
        if gaps[end] > max(_STRAY_DAYS, 3 * np.sort(gaps)[-2]):
            place = dates.describe(int((dates.days == distinct[end]).argmax()))
            raise RefusalError(VALUE, f"The date at {place} is far from the others; correct it.")
