"""known_y and its dates as a history to forecast from."""

from dataclasses import dataclass

import numpy as np

from sheetfit.cells.errors import NUM, VALUE, RefusalError
from sheetfit.cells.grid.layouts import label_strips, outcome_strip, strip_beside
from sheetfit.cells.grid.packing import Cells, packed
from sheetfit.cells.grid.strips import Strip
from sheetfit.cells.options.specs import ForecastSpec
from sheetfit.cells.table.dates import LAST_DAY, Dates, looks_like_dates
from sheetfit.cells.table.frame import Frame
from sheetfit.cells.table.reader import Selection, read_frame
from sheetfit.core.arrays import Floats, Indexes
from sheetfit.core.errors import TooLittleDataError
from sheetfit.core.forecast.forecaster import FEWEST_VALUES
from sheetfit.core.forecast.oddities import before_launch, ends_in_false_zeros, zeros_at_ends
from sheetfit.core.forecast.schedule import Schedule, make_schedule, open_weekdays
from sheetfit.core.time.calendar import weekdays

MAX_PERIODS = 2000
_SAMPLE_ROWS = 50


@dataclass(frozen=True, eq=False)
class Series:
    frame: Frame
    schedule: Schedule
    # This has an entry for each period up to the last value, with NaN for a gap.
    history: Floats
    # These are the values' rows in order of time, and the rows left out for each reason.
    rows: Indexes
    left_out: dict[str, Indexes]
    # These rows have no value, but come before the last that has one.
    gaps: Indexes

    @property
    def name(self) -> str:
        return self.frame.y_name

    @property
    def strip(self) -> Strip:
        return self.frame.y_strip

    @property
    def dates(self) -> Dates:
        assert self.frame.time is not None
        return self.frame.time

    @property
    def ahead(self) -> int:
        return len(self.schedule.days) - len(self.history)

    @property
    def serials(self) -> Floats:
        """Each period's date in the workbook's own system."""
        return self.dates.as_serials(self.schedule.days)

    def describe(self, row: int) -> str:
        return self.strip.describe(self.dates.start + row)


def read_series(known_y: Cells, dates: Cells, periods: int, spec: ForecastSpec) -> Series:
    if not 1 <= periods <= MAX_PERIODS:
        raise RefusalError(VALUE, f"periods must be from 1 to {MAX_PERIODS:,}; change it.")
    cells = packed(known_y, "known_y")
    strip = outcome_strip(cells, "known_y")
    date_strip = strip_beside(strip, dates, "dates")
    try:
        return _read(Selection([strip], time=date_strip, labels=label_strips(cells)), periods, spec)
    except RefusalError:
        if looks_like_dates(strip, _SAMPLE_ROWS) and not looks_like_dates(date_strip, _SAMPLE_ROWS):
            _require_in_order(strip, date_strip, spec)
        raise


def _require_in_order(strip: Strip, date_strip: Strip, spec: ForecastSpec) -> None:
    """Amounts may look like dates, so only a history that reads the other way round is proof."""
    try:
        _read(Selection([date_strip], time=strip), 1, spec)
    except RefusalError, TooLittleDataError:
        return
    raise RefusalError(VALUE, "known_y holds the dates; the values come first, then their dates.")


def _read(selection: Selection, periods: int, spec: ForecastSpec) -> Series:
    frame = read_frame(selection, spec.reading)
    strip, values, dates, start = frame.y_strip, frame.y, frame.time, frame.rows.start
    assert dates is not None
    has_value, is_total = ~np.isnan(values), np.zeros(len(values), dtype=bool)
    is_total[list(frame.totals)] = True

    rows = np.flatnonzero(has_value & ~is_total)
    in_order = rows[dates.days[rows].argsort(kind="stable")]
    rows = _without_false_zeros(in_order, values, strip, start, spec)
    left_out = {
        frame.summary_kind(frame.totals): np.flatnonzero(is_total),
        "zero or a part of a period, at either end": np.setdiff1d(in_order, rows),
    }
    if len(rows) < FEWEST_VALUES:
        raise TooLittleDataError(
            f"A forecast needs at least {FEWEST_VALUES} dated values but has {len(rows)}; "
            "add more history."
        )
    calendar = dates.calendar(rows)
    if calendar.unit == "day":
        is_open = open_weekdays(dates.days[rows])[weekdays(dates.days[rows])]
        rows, left_out["falling on a day that is otherwise closed"] = rows[is_open], rows[~is_open]
    days = dates.days[rows]
    planned = np.unique(dates.days[(dates.days > days[-1]) & ~is_total])
    schedule = make_schedule(days, calendar, periods, planned)
    if schedule.days[-1] > LAST_DAY or days[-1] < 0:
        raise RefusalError(NUM, "A spreadsheet has no dates for these periods; check the dates.")
    history = np.full(schedule.length, np.nan)
    history[schedule.positions] = values[rows]
    gaps = np.flatnonzero(
        ~has_value & ~is_total & ((dates.days < days[-1]) | (np.isnan(dates.days) & ~frame.empty))
    )
    return Series(frame, schedule, history, rows, left_out, gaps)


def _without_false_zeros(
    rows: Indexes, values: Floats, strip: Strip, start: int, spec: ForecastSpec
) -> Indexes:
    """Drop the zeros before a launch. Only an option can drop those at the end."""
    if spec.zeros == "keep":
        return rows
    after = zeros_at_ends(values[rows])[1]
    if spec.zeros is None and ends_in_false_zeros(values[rows]):
        raise RefusalError(
            VALUE,
            f"The history ends in zero from {strip.describe(start + int(rows[-after]))} on, as a "
            'SUMIFS gives for periods still to come; add the option "zeros=skip" to forecast '
            'those periods, or "zeros=keep" if the zeros are real.',
            remedy="zeros=skip",
        )
    if spec.zeros == "skip":
        rows = rows[: len(rows) - after]
    return rows[before_launch(values[rows]) :]
