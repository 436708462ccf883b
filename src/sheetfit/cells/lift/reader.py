"""The arguments of a lift test as a history, and the rows of the test that follow it."""

from dataclasses import dataclass, replace

import numpy as np

from sheetfit.cells.errors import NUM, VALUE, RefusalError
from sheetfit.cells.grid.packing import Cells
from sheetfit.cells.lift.regions import Regions, is_empty, read_regions, require_separate
from sheetfit.cells.lift.span import (
    MAX_LENGTH,
    day_text,
    periods_between,
    read_day,
    require_no_gap,
    require_whole_periods,
)
from sheetfit.cells.options.specs import LiftSpec
from sheetfit.cells.table.frame import Frame
from sheetfit.cells.table.numbers import read_single
from sheetfit.core.ad_spend.oddities import false_zeros
from sheetfit.core.arrays import Floats, Indexes
from sheetfit.core.errors import ChoiceError, TooLittleDataError
from sheetfit.core.forecast.forecaster import FEWEST_VALUES, first_period_used
from sheetfit.core.forecast.oddities import before_launch, ends_in_false_zeros, zeros_at_ends
from sheetfit.core.forecast.schedule import Schedule, make_schedule
from sheetfit.core.lift.controls import rows_remembered
from sheetfit.core.lift.placebos import rows_needed
from sheetfit.core.text import counted, quoted


@dataclass(frozen=True, eq=False)
class Trial:
    regions: Regions
    # These are the frame's rows in order of time: the history's, and then any of the test's.
    rows: Indexes
    # For each of those rows: the sum of the tested regions, and a column for each control.
    outcome: Floats
    controls: Floats
    # Its positions are the history's, and its days go on through the test.
    schedule: Schedule
    # These are the periods of the test. For one that is planned, they follow the history at once.
    tested: Indexes
    # These are the dates of the test's first and last rows.
    span: Floats
    left_out: dict[str, Indexes]

    @property
    def frame(self) -> Frame:
        return self.regions.frame

    @property
    def before(self) -> int:
        """The number of rows in the history."""
        return len(self.schedule.positions)

    @property
    def is_planned(self) -> bool:
        return len(self.rows) == self.before

    @property
    def has_controls(self) -> bool:
        return bool(self.controls.shape[1])

    @property
    def periods(self) -> Indexes:
        """The period of each of `rows`."""
        return np.append(self.schedule.positions, self.tested)[: len(self.rows)]

    @property
    def days(self) -> Floats:
        return self.schedule.days[self.periods]


def read_spend(spend: Cells) -> float | None:
    if is_empty(spend, "spend"):
        return None
    amount = read_single(spend, "spend")
    if not abs(amount) > 0:
        raise RefusalError(
            VALUE,
            "spend must be one amount other than 0: the extra spend over the whole test, negative "
            "for a pause. Or leave it out.",
        )
    return amount


def read_trial(
    test: Cells, control: Cells, dates: Cells, start: Cells, end: Cells, spec: LiftSpec
) -> Trial:
    regions = read_regions(test, control, dates, spec.reading)
    if is_empty(start, "start"):
        raise RefusalError(
            VALUE, "start is missing; give the date of the test's first row.", remedy="start="
        )
    first = read_day(start, "start", regions.dates)
    last = None if is_empty(end, "end") else read_day(end, "end", regions.dates)
    if last is not None and last < first:
        raise ChoiceError("end is earlier than start; correct one of them.")
    values, rows = _with_data(regions, spec, first, np.inf if last is None else last)
    schedule = _schedule(regions, rows)
    latest = regions.dates.days[rows[-1]]
    is_planned = first > latest
    if last is None and is_planned:
        raise RefusalError(
            VALUE,
            f"The data stops at {day_text(latest, schedule)}, so the test is still to come; give "
            "its end too, as a longer test can detect a smaller lift.",
            remedy="end=",
        )
    if first <= schedule.days[0]:
        raise ChoiceError(
            f"No row comes before start, as the data begins at "
            f"{day_text(schedule.days[0], schedule)}; correct start, or add earlier rows."
        )
    periods = periods_between(schedule, first, latest if last is None else last)
    span, positions = schedule.days[periods[[0, -1]]], schedule.positions
    if is_planned:
        tested = schedule.length + np.arange(len(periods))
    else:
        require_whole_periods(schedule, periods, first, last)
        require_no_gap(schedule, periods)
        tested = np.intersect1d(periods, positions)
    before = int(positions.searchsorted(periods[0]))
    oldest = _oldest_row(regions, schedule, before, len(tested))
    used = rows[oldest : before + len(tested)]
    _require_filled(regions, values, used, before - oldest)
    require_separate(regions, values, used)
    _require_real(regions, values, used, before - oldest, spec)
    origin = positions[oldest]
    return Trial(
        regions,
        used,
        values[used, : regions.tested].sum(axis=1),
        values[used, regions.tested :],
        replace(schedule, positions=positions[oldest:before] - origin, days=schedule.days[origin:]),
        tested - origin,
        span,
        _left_out(regions, rows, oldest, span[1]),
    )


def _with_data(
    regions: Regions, spec: LiftSpec, start: float, end: float
) -> tuple[Floats, Indexes]:
    """Give the values with any blanks settled, and the rows that have data, in order of time."""
    values, days = regions.values, regions.dates.days
    is_data = np.ones(len(days), dtype=bool)
    is_data[list(regions.frame.passed_over)] = False
    is_filled = is_data & ~np.isnan(values).all(axis=1)
    regions.dates.require_dated(is_filled)
    if spec.reading.blanks == "zero" and is_filled.any():
        is_filled = is_data & (days >= days[is_filled].min()) & (days <= days[is_filled].max())
        values = np.where(regions.blanks, 0.0, values)
    elif spec.reading.blanks == "skip":
        is_filled &= (days >= start) | ~np.isnan(values).any(axis=1)
    rows = np.flatnonzero(is_filled)[days[is_filled].argsort(kind="stable")]
    if spec.zeros == "keep" or not len(rows):
        return values, rows
    totals: Floats = np.nansum(abs(values[rows]), axis=1)
    kept = len(rows) - zeros_at_ends(totals)[1]
    if spec.zeros is None and ends_in_false_zeros(totals) and days[rows[kept]] <= end:
        raise RefusalError(
            VALUE,
            f"The data ends in zero from {regions.describe(rows[kept])} on, as a SUMIFS gives for "
            'periods still to come; add the option "zeros=skip" to leave those out, or '
            '"zeros=keep" if the zeros are real.',
            remedy="zeros=skip",
        )
    stop = kept if spec.zeros == "skip" else len(rows)
    return values, rows[before_launch(totals[:kept]) : stop]


def _schedule(regions: Regions, rows: Indexes) -> Schedule:
    """The rows' periods, and enough later ones for a test that is planned."""
    if len(rows) < FEWEST_VALUES:
        raise TooLittleDataError(
            f"A lift test needs at least {rows_needed(1)} dated rows before it, but the data has "
            f"{len(rows)} in all; check the ranges."
        )
    days = regions.dates.days[rows]
    if len(repeats := np.flatnonzero(np.diff(days) == 0)):
        raise RefusalError(
            VALUE,
            f"The date at {regions.dates.describe(int(rows[repeats[0] + 1]))} is repeated; give a "
            "row for each period and a column for each region, as a PivotTable does.",
        )
    return make_schedule(days, regions.dates.calendar(rows), 2 * MAX_LENGTH, np.empty(0))


def _oldest_row(regions: Regions, schedule: Schedule, before: int, length: int) -> int:
    """Find where the history that is used begins, and refuse one that is too short."""
    needed, unit, positions = rows_needed(length), schedule.unit, schedule.positions[:before]
    if before < needed:
        raise TooLittleDataError(
            f"The history is too short: a test of {counted(length, unit)} needs at least {needed} "
            f"before it, but has {before}; add earlier rows, or give an earlier end."
        )
    if regions.tested < len(regions.names):
        return max(before - rows_remembered(length), 0)
    oldest = int(positions.searchsorted(first_period_used(replace(schedule, positions=positions))))
    if before - oldest < needed:
        raise RefusalError(
            NUM,
            f"A test of {counted(length, unit)} is too long to set against a forecast; add control "
            "regions, or give an earlier end.",
        )
    return oldest


def _require_filled(regions: Regions, values: Floats, rows: Indexes, before: int) -> None:
    """A region that is missing from a row would pass for a fall, or for a lift in the others."""
    if len(gaps := np.argwhere(np.isnan(values[rows]))):
        row, column = rows[gaps[0, 0]], int(gaps[0, 1])
        skip = ', or "blanks=skip" to leave out such rows' if gaps[0, 0] < before else ""
        raise RefusalError(
            VALUE,
            f"{quoted(regions.names[column])} has a gap at {regions.describe(row, column)}; fill "
            'it in, or leave that region out. Or add the option "blanks=zero" if a blank means '
            f"none{skip}.",
            remedy="blanks=skip" if skip else "",
        )


def _require_real(
    regions: Regions, values: Floats, rows: Indexes, before: int, spec: LiftSpec
) -> None:
    """Refuse a control with no history, and a zero in the test that looks like missing data."""
    history, tested = values[rows[:before]], regions.tested
    if not history[:, :tested].sum(axis=1).any():
        raise TooLittleDataError("test is zero in every row before start, so it has no baseline.")
    for column, name in enumerate(map(quoted, regions.names)):
        if column >= tested and not history[:, column].any():
            raise RefusalError(
                VALUE, f"{name} is zero in every row before start; leave it out of control."
            )
        if spec.zeros != "keep" and history[:, column].all():
            zeros = rows[false_zeros(values[rows, column])]
            if len(zeros):
                raise RefusalError(
                    VALUE,
                    f"{name} is zero at {regions.describe(zeros[0], column)}, as it never was "
                    'before the test; correct it, or add the option "zeros=keep" if that is real.',
                    remedy="zeros=keep",
                )


def _left_out(regions: Regions, rows: Indexes, oldest: int, end: float) -> dict[str, Indexes]:
    frame, days = regions.frame, regions.dates.days
    totals = np.array(frame.totals, dtype=np.intp)
    others = np.setdiff1d(np.flatnonzero(days <= days[rows[-1]]), [*rows, *frame.passed_over])
    return {
        frame.summary_kind(frame.totals): totals,
        "blank, or before the data begins": others,
        "too long before the test to help": rows[:oldest],
        "after the test": rows[days[rows] > end],
    }
