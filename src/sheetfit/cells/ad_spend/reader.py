"""The arguments of the ad-spend functions as one history, in order of time."""

from dataclasses import dataclass, replace

import numpy as np

from sheetfit.cells.ad_spend.channels import channel_columns
from sheetfit.cells.ad_spend.controls import Controls, read_controls
from sheetfit.cells.errors import NUM, VALUE, RefusalError
from sheetfit.cells.grid.layouts import label_strips, outcome_strip, strips_beside
from sheetfit.cells.grid.packing import Cells, packed
from sheetfit.cells.options.specs import TableReading
from sheetfit.cells.table.dates import Dates
from sheetfit.cells.table.frame import Frame
from sheetfit.cells.table.periods import Summed, sum_by_period
from sheetfit.cells.table.reader import Selection, read_frame
from sheetfit.core.ad_spend.history import History
from sheetfit.core.ad_spend.oddities import false_zeros
from sheetfit.core.arrays import Floats, Indexes, Mask
from sheetfit.core.errors import TooLittleDataError
from sheetfit.core.text import quoted
from sheetfit.core.time.unfinished import unfinished_row

MAX_CHANNELS = 40
MAX_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class AdSpendData:
    data: Frame
    # These are the channels' positions among the columns of spend, which may include totals.
    columns: list[int]
    controls: Controls
    history: History
    # Each row of the history has its row of `data` here, or −1.
    sources: Indexes
    # How the rows of `data` were made, if they are sums of the user's.
    summed: Summed | None

    @property
    def dates(self) -> Dates | None:
        return self.data.time

    @property
    def channels(self) -> list[str]:
        return [self.data.predictors[column].name for column in self.columns]

    @property
    def total_names(self) -> list[str]:
        """The names of the columns of spend that only add others up."""
        return [p.name for c, p in enumerate(self.data.predictors) if c not in self.columns]

    @property
    def date_name(self) -> str:
        return "" if self.dates is None else self.dates.name

    @property
    def is_blank(self) -> Mask:
        """Whether each spend of 0 is only a blank, by row of the history and by channel."""
        blanks = np.column_stack([self.data.x_blanks[column] for column in self.columns])
        is_blank: Mask = blanks[self.sources] | ~self.history.is_recorded[:, None]
        return is_blank


def read_ad_spend(
    outcome: Cells, spend: Cells, dates: Cells, controls: Cells, options: TableReading
) -> AdSpendData:
    summed = None
    if options.per:
        summed = _summed(outcome, spend, dates, controls, options.per, options)
        outcome, spend, dates = summed.outcome, summed.xs, summed.dates
        controls = summed.controls if summed.controls.areas else None
        options = replace(options, header=True, dates=None, period=None)
    data = _read_table(outcome, spend, dates, options)
    days = data.time
    _require_spend(data, days)
    values = data.y if days is None else np.where(false_zeros(data.y), np.nan, data.y)
    rows = _rows_to_keep(data, values, days, options)
    if days is not None:
        _require_one_row_each(days, rows)
    names = [predictor.name for predictor in data.predictors]
    columns = channel_columns(np.nan_to_num(data.rows.x[rows]), names)
    given = read_controls(controls, data, rows, options)

    calendar = None if days is None else days.calendar(rows)
    sources = rows if calendar is None else np.full(calendar.length, -1)
    if calendar is not None:
        sources[calendar.positions] = rows
    if len(sources) > MAX_ROWS or len(columns) > MAX_CHANNELS:
        raise RefusalError(
            VALUE,
            f"The model takes at most {MAX_ROWS:,} rows and {MAX_CHANNELS} channels, but has "
            f"{len(sources):,} and {len(columns)}; use longer periods, or merge channels.",
        )
    is_recorded = sources >= 0
    is_fitted = is_recorded & (data.used & given.is_complete)[sources]
    history = History(
        np.where(is_fitted, values[sources], np.nan),
        np.where(is_recorded[:, None], np.nan_to_num(data.rows.x[sources][:, columns]), 0.0),
        given.terms[sources],
        is_recorded,
        is_recorded & ~np.isnan(data.rows.x[sources]).any(axis=1),
        calendar,
    )
    return AdSpendData(data, columns, given, history, sources, summed)


def _summed(
    outcome: Cells, spend: Cells, dates: Cells, controls: Cells, unit: str, options: TableReading
) -> Summed:
    if dates is None:
        raise RefusalError(VALUE, "The option per sums rows by their dates; give those too.")
    y, xs, days = packed(outcome, "outcome"), packed(spend, "spend"), packed(dates, "dates")
    others = y._replace(areas=()) if controls is None else packed(controls, "controls")
    return sum_by_period(y, xs, days, others, unit, options)


def _require_one_row_each(dates: Dates, rows: Indexes) -> None:
    """Where most dates repeat, the rows are regions or products. A stray repeat is a slip."""
    distinct, counts = np.unique(dates.days[rows], return_counts=True)
    if len(distinct) < 2 or np.median(counts) < 2 or dates.are_numbered:
        return
    gap = np.median(np.diff(distinct))
    unit = "day" if gap < 7 else "week" if gap == 7 else "month" if 28 <= gap <= 31 else ""
    remedy = f"per={unit}" if unit else ""
    how = f'add "{remedy}" to sum them' if unit else "sum them by date with a PivotTable"
    raise RefusalError(
        VALUE,
        f"The dates are repeated, about {np.median(counts):.0f} rows to each, as for several "
        f"regions; {how}, or select one region's rows.",
        remedy=remedy,
    )


def _read_table(outcome: Cells, spend: Cells, dates: Cells, options: TableReading) -> Frame:
    cells = packed(outcome, "outcome")
    y = outcome_strip(cells, "outcome")
    channels = strips_beside(y, spend, "spend")
    time, *others = [None] if dates is None else strips_beside(y, dates, "dates")
    if others:
        raise RefusalError(VALUE, "dates must be one column or one row; it comes before controls.")
    selection = Selection([y], channels, time=time, labels=label_strips(cells))
    return read_frame(selection, replace(options, blanks="zero"))


def _require_spend(data: Frame, dates: Dates | None) -> None:
    roles = {"outcome": data.y} if dates is None else {"outcome": data.y, "dates": dates.days}
    for x, strip, values in zip(data.predictors, data.rows.strips, data.rows.x.T, strict=True):
        name, known = quoted(x.name), data.used & (values != 0)
        if x.categories is not None:
            raise RefusalError(
                VALUE,
                f"{name} in spend holds words; give a column of numbers for each channel, "
                "which LR_PIVOT makes from an export.",
            )
        for role, other in roles.items():
            if known.sum() > 2 and (values == other)[known].all():
                reason = f"{name} is in both {role} and spend; take it out of spend."
                raise RefusalError(VALUE, reason)
        if known.sum() > 2 and (values[known] == 1).all() and not values[data.used].all():
            raise RefusalError(VALUE, f"{name} in spend is a 0/1 flag; move it to controls.")
        if (values < 0).any():
            row = int((values < 0).argmax())
            # Spend summed from an export has no cells of its own.
            where = dates.strip if dates and dates.strip.place(0) and not strip.place(0) else strip
            raise RefusalError(
                NUM,
                f"Spend on {name} is negative at {where.describe(data.rows.start + row)}; "
                "take a refund off the period that it was spent in.",
            )


def _rows_to_keep(
    data: Frame, outcome: Floats, dates: Dates | None, options: TableReading
) -> Indexes:
    """With dates, the history runs from the first known spend to the last whole outcome."""
    keep = data.used
    if dates is None and options.last:
        raise RefusalError(VALUE, "The option last needs dates; give those too, or leave it out.")
    if dates is not None:
        keep = np.nan_to_num(data.rows.x).any(axis=1) | ~np.isnan(outcome)
        keep[list(data.passed_over)] = False
        dates.require_dated(keep)
        is_known = keep & ~np.isnan(data.rows.x).any(axis=1)
        in_order = np.flatnonzero(is_known)[dates.days[is_known].argsort(kind="stable")]
        # Repeated dates are left for the calendar to refuse.
        if np.diff(dates.days[in_order]).all():
            is_known[_partial_ends(in_order, outcome, dates, options)] = False
        first = dates.days[is_known].min(initial=np.inf)
        last = dates.days[is_known & ~np.isnan(outcome)].max(initial=0)
        keep &= (dates.days >= first) & (dates.days <= last)
    if not (keep & data.used).any():
        raise TooLittleDataError("No row has both an outcome and its spend; check the ranges.")
    return np.flatnonzero(keep)


def _partial_ends(rows: Indexes, outcome: Floats, dates: Dates, options: TableReading) -> list[int]:
    """Find a first or a last period that holds only a part of its outcome."""
    rows = rows[~np.isnan(outcome[rows])]
    if not len(rows):
        return []
    values, days = outcome[rows], dates.days[rows]
    # The first period is judged as the last one is, with time running backwards.
    ends = [int(rows[0])] if unfinished_row(values[::-1], -days[::-1]) else []
    is_unfinished = options.last == "skip" if options.last else unfinished_row(values, days)
    return [*ends, int(rows[-1])] if is_unfinished else ends
