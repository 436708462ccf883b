"""A rolling-origin evaluation of the forecast, beside naive and seasonal naive rules."""

from dataclasses import dataclass

import numpy as np

from sheetfit.core.arrays import Floats, Indexes
from sheetfit.core.forecast.candidates import seasons_of
from sheetfit.core.forecast.forecaster import FEWEST_VALUES, first_period_used
from sheetfit.core.forecast.schedule import Schedule
from sheetfit.core.time.calendar import YEAR, months_in

MOST_CUTS, _FEWEST_CUTS = 36, 3
LAST_VALUE, LAST_YEAR, LAST_WEEK = "last value", "same period last year", "same day last week"


@dataclass(frozen=True)
class Backtest:
    cuts: int
    # The longest horizon among its forecasts is this many periods.
    reach: int
    # These are mean absolute errors: the forecast's, and each naive rule's by its name.
    error: float
    rule_errors: dict[str, float]
    mean_size: float
    coverage: float
    # This is true if any of its forecasts had too little history for a season that is seen now.
    lacks_season: bool


def choose_cuts(history: Floats, schedule: Schedule, most: int = MOST_CUTS) -> list[int]:
    """Choose origins in the later half of the history, if possible where its seasons were known."""
    first = first_period_used(schedule)
    used = schedule.positions[schedule.positions >= first]
    cuts = used[max(len(used) // 2, FEWEST_VALUES + 1) - 1 : -1] + 1
    for season in seasons_of(schedule, first):
        later = cuts[[season.repeats_in(history[first:cut]) for cut in cuts.tolist()]]
        cuts = later if len(later) >= _FEWEST_CUTS else cuts
    if len(cuts) < _FEWEST_CUTS:
        return []
    places = np.linspace(0, len(cuts) - 1, min(len(cuts), most)).round().astype(int)
    chosen: list[int] = cuts[places].tolist()
    return chosen


def score(
    history: Floats, schedule: Schedule, earlier: dict[int, Floats], lacks_season: bool
) -> Backtest | None:
    """Judge the forecasts and bounds from each earlier cut, and each naive rule, alike."""
    if not earlier:
        return None
    bounds = [rows[: len(history) - cut] for cut, rows in earlier.items()]
    cuts = np.repeat(list(earlier), list(map(len, bounds)))
    steps = np.concatenate([np.arange(len(own)) for own in bounds])
    actual, (forecasts, lower, upper) = history[cuts + steps], np.vstack(bounds).T
    rules = {LAST_VALUE: history[cuts - 1]}
    is_judged = ~np.isnan(actual + rules[LAST_VALUE])
    for name, days in _cycles(schedule).items():
        repeated = _cycle_earlier(history, schedule, cuts + steps, cuts, days)
        is_known = is_judged & ~np.isnan(repeated)
        if is_known.sum() > is_judged.sum() / 2:
            rules[name], is_judged = repeated, is_known
    if not is_judged.any():
        return None

    def error(predicted: Floats) -> float:
        return float(abs(predicted - actual)[is_judged].mean())

    return Backtest(
        cuts=len(np.unique(cuts[is_judged])),
        reach=int(steps[is_judged].max()) + 1,
        error=error(forecasts),
        rule_errors={name: error(predicted) for name, predicted in rules.items()},
        mean_size=float(abs(actual[is_judged]).mean()),
        coverage=float(((lower <= actual) & (actual <= upper))[is_judged].mean()),
        lacks_season=lacks_season,
    )


def _cycles(schedule: Schedule) -> dict[str, float]:
    """Give each seasonal naive rule's cycle in days. A year of 52 weeks keeps the weekday."""
    cycles = {}
    if schedule.periods_in_year >= 2:
        cycles[LAST_YEAR] = YEAR if months_in(schedule.unit) else 364.0
    if schedule.is_daily:
        cycles[LAST_WEEK] = 7.0
    return cycles


def _cycle_earlier(
    history: Floats, schedule: Schedule, periods: Indexes, cuts: Indexes, cycle: float
) -> Floats:
    """Find the latest value before each cut that is whole cycles before its period, or NaN."""
    days, tolerance = schedule.days, YEAR / schedule.periods_in_year / 3
    cycles_back = np.ceil((days[periods] - days[cuts - 1] - tolerance) / cycle)
    wanted = days[periods] - cycle * cycles_back
    found = days.searchsorted(wanted - tolerance).clip(max=cuts - 1)
    earlier: Floats = np.where(abs(days[found] - wanted) <= tolerance, history[found], np.nan)
    return earlier
