"""A history to forecast from, with the cells that it came from."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sheetfit.cells.errors import CellError
from sheetfit.cells.forecast.drivers import Drivers
from sheetfit.cells.grid.strips import Strip
from sheetfit.cells.table.dates import Dates
from sheetfit.cells.table.frame import Frame
from sheetfit.core.arrays import Floats, Indexes
from sheetfit.core.forecast.schedule import Schedule
from sheetfit.core.time.calendar import date_text

TOTAL = "Total"
# Rows left out for these reasons aren't modelled, but their sales were real.
AT_THE_ENDS = "zero or a part of a period, at either end"
BEFORE_LAUNCH = "zero or a part of a period, before its launch"
ON_A_CLOSED_DAY = "falling on a day that is otherwise closed"


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    frame: Frame
    # This runs on for a year past the periods that were asked for, so as to reach a year's end.
    schedule: Schedule
    # This has an entry for each period up to the last value, with NaN for a gap.
    history: Floats
    # This many periods were asked for.
    ahead: int
    # These are the values' rows in order of time, and the rows left out for each reason.
    rows: Indexes
    left_out: dict[str, Indexes]
    # These rows have no value, but come before the last that has one.
    gaps: Indexes
    drivers: Drivers | None
    holidays: Mapping[int, str]

    @property
    def strip(self) -> Strip:
        return self.frame.y_strip

    @property
    def dates(self) -> Dates:
        assert self.frame.time is not None
        return self.frame.time

    @property
    def driver_values(self) -> Floats | None:
        return None if self.drivers is None else self.drivers.values

    @property
    def asked(self) -> range:
        """The periods that were asked for."""
        return range(len(self.history), len(self.history) + self.ahead)

    @property
    def unmodelled_rows(self) -> Indexes:
        """The rows that count among the actuals, though the history leaves them out."""
        reasons = self.left_out.keys() & {AT_THE_ENDS, BEFORE_LAUNCH, ON_A_CLOSED_DAY}
        rows = np.concatenate([self.left_out[reason] for reason in reasons])
        return np.sort(rows[self.frame.used[rows]])

    @property
    def serials(self) -> Floats:
        """Each period's date in the workbook's own system."""
        return self.dates.as_serials(self.schedule.days)

    def describe(self, row: int) -> str:
        return self.strip.describe(self.dates.start + row)

    def period_name(self, period: int) -> int | str:
        """Name a period by its label, its number or its ISO date."""
        day, label = float(self.schedule.days[period]), self.dates.label
        if label is not None:
            return label.spell(day, is_actual=period < len(self.history))
        return int(day) if self.dates.are_numbered else date_text(day)


class Failure(NamedTuple):
    """One of several series that can't be forecast."""

    name: str
    error: CellError


class Histories(NamedTuple):
    """All end on the same date. With one series, `whole` is that series, and `parts` is empty."""

    whole: Series
    parts: list[Series | Failure]
    # These columns only add up others, and are left out.
    total_names: list[str]
