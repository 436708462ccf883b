"""Returns over the periods that two series of prices share."""

from typing import Literal, NamedTuple

import numpy as np

from sheetfit.core.arrays import Floats, Indexes
from sheetfit.core.time.calendar import LONGEST_HOLIDAY, as_dates, as_days, weekdays

type Frequency = Literal["monthly", "weekly", "daily"]

# A year has about 252 trading days.
PERIODS_IN_A_YEAR: dict[Frequency, int] = {"monthly": 12, "weekly": 52, "daily": 252}


class Prices(NamedTuple):
    """In order of date, with one price for each."""

    days: Floats
    values: Floats


class Returns(NamedTuple):
    # The date on which each period ends.
    days: Floats
    asset: Floats
    market: Floats


def shared_returns(asset: Prices, market: Prices, frequency: Frequency) -> Returns:
    """Simple returns between the last shared dates of consecutive periods."""
    days, own, theirs = np.intersect1d(asset.days, market.days, True, return_indices=True)
    periods = _periods(days, frequency)
    ends = np.flatnonzero(np.diff(periods, append=periods[-1:] + 1))
    follows = np.diff(periods[ends]) <= (LONGEST_HOLIDAY if frequency == "daily" else 1)
    first, second = (
        (closes[1:] / closes[:-1] - 1)[follows]
        for closes in (asset.values[own[ends]], market.values[theirs[ends]])
    )
    return Returns(days[ends][1:][follows], first, second)


def may_date_by_start(days: Floats, others: Floats) -> bool:
    """Whether these prices are for longer periods than the others, and not dated by their ends.

    Downloads often date a month's last price by its first day, where it would meet the wrong one.
    """
    step, other_step = (np.median(np.diff(own)) if len(own) > 1 else 0 for own in (days, others))
    if step < 5 or step < 2 * other_step:
        return False
    is_month = step > 20
    into_period = (
        days - as_days(as_dates(days).astype("datetime64[M]")) if is_month else weekdays(days)
    )
    return bool(np.median(into_period) < (24 if is_month else 3))


def adjusted(beta: float) -> float:
    """Blume's adjustment, a third of the way to 1, as betas drift that way."""
    return (2 * beta + 1) / 3


def _periods(days: Floats, frequency: Frequency) -> Indexes:
    if frequency == "monthly":
        return as_dates(days).astype("datetime64[M]").astype(np.intp)
    # Day 2 was a Monday, so weeks run from Monday to Sunday.
    return (days.astype(np.intp) - 2) // (7 if frequency == "weekly" else 1)
