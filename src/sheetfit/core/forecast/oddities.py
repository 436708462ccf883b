"""Values at the ends of a history that may not be real."""

import numpy as np

from sheetfit.core.arrays import Floats, Mask
from sheetfit.core.forecast.kalman import UNKNOWNS
from sheetfit.core.forecast.prediction import Forecast

_UNLIKELY, _UNLIKELY_IF_SLOW = 0.05, 1e-3
# Of ordinary periods, 1 in 100 falls outside this range on each side.
_USUAL_LEVEL = 0.98
_FINISHED_SHARE = 0.85
_SLOW_SHARE = 0.2
_LAUNCH_SHARE, _AFTER_LAUNCH = 0.5, 12


def zeros_at_ends(values: Floats) -> tuple[int, int]:
    """Count the zeros before the first other value, and those after the last."""
    others = np.flatnonzero(values)
    return (int(others[0]), len(values) - 1 - int(others[-1])) if len(others) else (0, 0)


def is_slow(values: Floats, cycle: int) -> bool:
    """Tell whether sales are often zero, apart from closed days and a season that is always off."""
    sold = np.flatnonzero(values > 0)
    if not len(sold) or np.nanmin(values) != 0:
        return False
    # Zeros before a launch and after the last sale are no pauses, unless sales are very few.
    periods = np.arange(sold[0] if len(sold) > UNKNOWNS + 1 else 0, sold[-1] + 1)
    if len(periods) >= 2 * cycle and len(sold) >= len(periods) / 4:
        periods = periods[np.isin(periods % cycle, sold % cycle)]
    return bool(np.mean(values[periods] == 0) >= _SLOW_SHARE)


def closed_season(values: Floats, cycle: int) -> Mask:
    """Mark the places in the cycle that are always zero, if there is no other zero or loss."""
    places = np.arange(len(values)) % cycle
    zeros, sales = (np.bincount(places[own], minlength=cycle) for own in (values == 0, values > 0))
    is_closed: Mask = (zeros >= 2) & (sales == 0)
    is_plain = np.nanmin(values) == 0 and not zeros[~is_closed].any() and sales.sum() >= cycle
    return is_closed & is_plain


def ends_in_false_zeros(values: Floats) -> bool:
    """Detect the zeros that a SUMIFS leaves for months to come, unlike a shop's closed Sundays."""
    before, after = zeros_at_ends(values)
    body = values[before : len(values) - after]
    # A series that is often negative holds changes, where one zero is just a day without a move.
    fewest = 2 if np.count_nonzero(body < 0) > len(body) / 5 else 1
    if after < fewest:
        return False
    pauses = np.diff(np.flatnonzero(body)) - 1
    if is_slow(values, 1):
        # Its sales come in clusters, so its pauses are longer than chance would make them.
        return _chance_of_pause(values[: len(values) - after] == 0, after) < _UNLIKELY_IF_SLOW
    return bool(np.count_nonzero(pauses >= after) < 2 and np.mean(body == 0) ** after < _UNLIKELY)


def _chance_of_pause(is_zero: Mask, length: int) -> float:
    """Give the chance that a pause lasts so long, by the beta-geometric law of the earlier ones."""
    went_on = 1 + np.count_nonzero(is_zero[:-1] & is_zero[1:])
    ended = 1 + np.count_nonzero(is_zero[:-1] & ~is_zero[1:])
    return float(np.prod(1 - ended / (went_on + ended + np.arange(length - 1))))


def before_launch(values: Floats) -> int:
    """Count the periods before a positive series starts: zeros, then perhaps a partial period."""
    zeros = zeros_at_ends(values)[0]
    rest = values[zeros:]
    if len(rest) <= UNKNOWNS or not (rest > 0).all():
        return 0
    following = rest[1 : _AFTER_LAUNCH + 1]
    return zeros + int(len(rest) > _AFTER_LAUNCH and rest[0] < _LAUNCH_SHARE * following.min())


def odd_share(last: float, expected: Forecast) -> float | None:
    """Give the last value over its forecast from the others, if it is far too low or too high."""
    forecast, lower, upper = expected.bounds(_USUAL_LEVEL)[0].tolist()
    least, most = min(lower, _FINISHED_SHARE * forecast), max(upper, forecast / _FINISHED_SHARE)
    is_odd = (0 <= last < least or last > most) and forecast > 0
    return float(last / forecast) if is_odd else None
