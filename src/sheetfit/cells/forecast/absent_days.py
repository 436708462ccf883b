"""Days with no row in a daily history. A few are days off, but more may be zeros or unknown."""

from dataclasses import replace

import numpy as np

from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.cells.forecast.series import Series
from sheetfit.cells.options.specs import ForecastSpec
from sheetfit.core.arrays import Indexes, Mask
from sheetfit.core.time.calendar import LONGEST_HOLIDAY

# Holidays don't take this share of the latest days, in this many separate breaks.
_LATEST_DAYS, _MOST_ABSENT, _MOST_BREAKS = 120, 0.15, 5


def with_absent_days(series: Series, spec: ForecastSpec) -> Series:
    """Ask what scattered days with no row mean, and fill in zeros where the user says so."""
    if not series.schedule.is_daily:
        return series
    is_absent = _absent(series)
    if spec.reading.blank_y == "zero" and len(unexplained_days(series)):
        return replace(series, history=np.where(is_absent, 0.0, series.history))
    if spec.reading.blank_y is None and _is_sparse(is_absent):
        latest = is_absent[-_LATEST_DAYS:]
        example = series.period_name(int(np.flatnonzero(is_absent)[-1]))
        raise RefusalError(
            VALUE,
            f"{latest.sum()} of the last {len(latest)} days have no row, such as {example}; add "
            'the option "blank_y=zero" if there was none on those days, or "blank_y=skip" if they '
            "are unknown.",
            remedy="blank_y=zero",
        )
    return series


def unexplained_days(series: Series) -> Indexes:
    """Give the periods with no row, other than those that pass for days off."""
    is_absent = _absent(series)
    absent, present = np.flatnonzero(is_absent), np.flatnonzero(~is_absent)
    if _is_sparse(is_absent):
        return absent
    following = present.searchsorted(absent)
    days = series.schedule.days[present]
    return absent[days[following] - days[following - 1] > LONGEST_HOLIDAY]


def _absent(series: Series) -> Mask:
    days = series.schedule.days[: len(series.history)]
    return np.isnan(series.history) & ~np.isin(days, series.dates.days)


def _is_sparse(is_absent: Mask) -> bool:
    latest = is_absent[-_LATEST_DAYS:]
    breaks = np.count_nonzero(latest[1:] & ~latest[:-1])
    return bool(latest.mean() > _MOST_ABSENT and breaks > _MOST_BREAKS)
