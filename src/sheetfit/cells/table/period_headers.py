"""A first row of years or dates, which may be headers though it holds numbers."""

from collections.abc import Sequence

import numpy as np

from sheetfit.cells.grid.ranges import Cell, is_number
from sheetfit.cells.grid.strips import Strip
from sheetfit.core.arrays import Floats
from sheetfit.core.time.calendar import as_dates

YEARS = (1900, 2100)
_USUAL_SHARE, _MOST_YEARS_APART = 0.05, 30
# Serials from 1990 to 2050, 202501 and 20250131 each map to how far apart headers may be.
_SERIALS = (32874, 55153)
_OTHER_PERIODS = {_SERIALS: 1500, (199001, 205012): 500, (19900101, 20501231): 50000}


def is_period(cell: Cell) -> bool:
    spans = (YEARS, *_OTHER_PERIODS)
    return is_number(cell) and any(low <= cell <= high for low, high in spans) and cell % 1 == 0


def is_row_of_periods(strips: Sequence[Strip], row: int) -> bool:
    if not is_period(strips[0].cell(row)):
        return False
    numeric = [strip for strip in strips if is_number(strip.cell(row))]
    tops = np.array([strip.numbers[row] for strip in numeric])
    belows = [below[np.isfinite(below)] for below in (s.numbers[row + 1 :] for s in numeric)]
    if not all(map(len, belows)):
        return False
    apart = list(map(stands_apart, tops, belows, strict=True))
    if _all_within(tops, YEARS):
        return _are_years_on_top(tops, belows, apart)
    if len(tops) > 1 and 0 < np.ptp(tops) <= 400 * len(tops) and _are_month_limits(tops):
        return not any(map(_are_month_limits, belows))
    return any(apart) and any(
        _all_within(tops, span) and 0 < np.ptp(tops) <= reach
        for span, reach in _OTHER_PERIODS.items()
        if not any(_all_within(below, span) for below in belows)
    )


def _are_years_on_top(tops: Floats, belows: Sequence[Floats], apart: Sequence[bool]) -> bool:
    are_years = [_all_within(below, YEARS) for below in belows]
    is_a_run = len(tops) > 1 and (np.diff(np.sort(tops)) == 1).all()
    if (any(apart) or is_a_run) and not any(are_years):
        return True
    if len(set(tops.tolist())) < max(len(tops), 2):
        return False
    # A column of years that continues evenly from its top cell is data.
    for top, below, is_years in zip(tops, belows, are_years, strict=True):
        if is_years and len(below) > 1 and top - below[0] == below[0] - below[1]:
            return False
    # Otherwise it is data only if other rows are like it.
    shares = [
        np.mean((below >= YEARS[0]) & (below <= YEARS[1]) & (below % 1 == 0)) for below in belows
    ]
    is_unusual = np.prod(shares) < _USUAL_SHARE and np.ptp(tops) <= _MOST_YEARS_APART
    return any(apart) or bool(is_unusual)


def _are_month_limits(values: Floats) -> bool:
    """Whether all are the first days of months, or all the last, which amounts seldom are."""
    if not _all_within(values, _SERIALS):
        return False
    days = as_dates(values), as_dates(values + 1)
    return any((day == day.astype("datetime64[M]")).all() for day in days)


def stands_apart(top: float, below: Floats) -> bool:
    """Whether `top` is an outlier beside the range of the values `below`."""
    low, high = float(below.min()), float(below.max())
    reach = (high - low) / 2
    return top < max(low - reach, low / 3) or top > high + reach


def _all_within(values: Floats, span: tuple[int, int]) -> bool:
    return bool(span[0] <= values.min() and values.max() <= span[1] and (values % 1 == 0).all())
