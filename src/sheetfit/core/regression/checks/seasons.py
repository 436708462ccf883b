"""The seasons that two series might share, each as columns of a regression."""

import numpy as np

from sheetfit.core.arrays import Floats
from sheetfit.core.time.calendar import YEAR, as_dates, weekdays

_FEWEST_SPARE_ROWS = 4
_WAVES = 4


def season_columns(times: Floats) -> list[Floats]:
    """The weekday, the month or the week of the year, and yearly waves, where there is room."""
    step, seasons = float(np.median(np.diff(times))), list[Floats]()
    # Smaller numbers count periods or years, which have no season.
    if times[0] < 10_000 or step > YEAR / 2:
        return seasons
    spans_years = np.ptp(times) > 1.5 * YEAR
    if step < 7:
        seasons.append(_indicators(1.0 * weekdays(times)))
    elif step >= 28:
        seasons.append(_indicators(as_dates(times).astype("datetime64[M]").astype(float) % 12))
    elif spans_years:
        # A holiday's peak is too sharp for waves.
        seasons.append(_indicators(np.round((times - times[0]) % YEAR / 7) % 52))
    if spans_years:
        # One wave finds a faint season that twelve effects for the months would miss.
        angles = np.outer(2 * np.pi * times / YEAR, range(1, 2 if step >= 28 else _WAVES + 1))
        seasons.append(np.hstack([np.sin(angles), np.cos(angles)]))
    return [own for own in seasons if len(times) >= 1.5 * own.shape[1] + _FEWEST_SPARE_ROWS]


def _indicators(kinds: Floats) -> Floats:
    indicators: Floats = 1.0 * (kinds[:, None] == np.unique(kinds)[1:])
    return indicators
