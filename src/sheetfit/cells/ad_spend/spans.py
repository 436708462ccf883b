"""Spans of the history's periods, from dates that the user gives."""

from datetime import date

import numpy as np

from sheetfit.cells.ad_spend.reader import AdSpendData
from sheetfit.cells.errors import NUM, VALUE, RefusalError
from sheetfit.cells.table.dates import Dates
from sheetfit.core.arrays import Floats, Mask
from sheetfit.core.time.calendar import EPOCH, date_text


def period_days(ads: AdSpendData) -> Floats:
    """The date of each period of the history, with NaN for one that has no row."""
    days: Floats = np.where(ads.history.is_recorded, _dates(ads).days[ads.sources], np.nan)
    return days


def rows_between(ads: AdSpendData, first: str | None, last: str | None) -> Mask:
    """The periods whose rows are dated from `first` to `last`, as the options give those."""
    dates, days = _dates(ads), period_days(ads)
    start = -np.inf if first is None else _day(first, dates)
    stop = np.inf if last is None else _day(last, dates)
    if start > stop:
        raise RefusalError(VALUE, "The option from is later than to; swap them.")
    rows: Mask = (days >= start) & (days <= stop)
    if not rows.any():
        span = " to ".join(day_text(ads, days[row]) for row in (0, -1))
        raise RefusalError(
            NUM, f"No row is dated within from and to; the history runs from {span}."
        )
    return rows


def day_text(ads: AdSpendData, day: float) -> str:
    return f"{day:.0f}" if _dates(ads).are_numbered else date_text(day)


def _dates(ads: AdSpendData) -> Dates:
    if ads.dates is None:
        raise RefusalError(VALUE, "A span of time needs the date of each row; give those too.")
    return ads.dates


def _day(text: str, dates: Dates) -> float:
    if text.isdigit():
        # A date's cell gives its serial number, in the workbook's own system.
        return float(text) - float(dates.as_serials(np.zeros(1))[0])
    if dates.are_numbered:
        raise RefusalError(VALUE, "The periods are numbered, so give from and to as numbers.")
    return (date.fromisoformat(text) - EPOCH).days
