"""Dated prices, as a download has them: in any order, and with gaps of their own."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sheetfit.cells.errors import NUM, VALUE, RefusalError
from sheetfit.cells.grid.layouts import outcome_strips, strip_beside
from sheetfit.cells.grid.packing import Cells, packed
from sheetfit.cells.options.specs import TableReading
from sheetfit.cells.table.frame import Frame
from sheetfit.cells.table.header import header_names
from sheetfit.cells.table.reader import Selection, TableReader
from sheetfit.core.beta import Prices


class Quotes(NamedTuple):
    name: str
    prices: Prices
    frame: Frame


def read_quotes(
    dates: Cells, prices: Cells, arguments: tuple[str, str], reading: TableReading
) -> list[Quotes]:
    """Read each column of prices. `arguments` are the names of the two ranges."""
    of_dates, of_prices = arguments
    strips = outcome_strips(prices, packed(dates, of_dates), of_prices)
    selection = Selection(strips, time=strip_beside(strips[0], dates, of_dates))
    # A price may equal the sum of others by chance, and a blank is a day without trading.
    reader = TableReader(selection, replace(reading, totals="keep", blank_y="skip"))
    frames = list(map(reader.frame, strips))
    names = header_names(strips, frames[0].rows.header)
    return [Quotes(name, _prices(frame), frame) for name, frame in zip(names, frames, strict=True)]


def _prices(frame: Frame) -> Prices:
    dates, rows = frame.time, np.flatnonzero(frame.used)
    assert dates is not None
    if dates.are_numbered and len(rows):
        raise RefusalError(
            VALUE,
            f"{dates.strip.argument} holds no dates, as at {dates.describe(int(rows[0]))}; "
            "the dates come first, and then their prices.",
        )
    if (is_no_price := frame.y[rows] <= 0).any():
        raise RefusalError(
            NUM,
            f"The price at {frame.describe_cell(int(rows[is_no_price.argmax()]), None)} is zero or "
            "negative; clear it. For returns in place of prices, use LR_EACH.",
        )
    rows = rows[dates.days[rows].argsort(kind="stable")]
    days, values = dates.days[rows], frame.y[rows]
    is_repeat = np.diff(days, prepend=np.nan) == 0
    # Downloads that overlap repeat a date with the same price, which does no harm.
    if (differs := is_repeat & (np.diff(values, prepend=np.nan) != 0)).any():
        raise RefusalError(
            VALUE,
            f"The date at {dates.describe(int(rows[differs.argmax()]))} has two different prices; "
            "give one row for each date, and a column for each asset.",
        )
    return Prices(days[~is_repeat], values[~is_repeat])
