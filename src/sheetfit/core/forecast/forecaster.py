"""Forecasts from several points in a history, for one series or for many on the same dates."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

import numpy as np

from sheetfit.core.arrays import Floats, Mask
from sheetfit.core.deadline import check_deadline
from sheetfit.core.forecast.averaging import Choices, Model, Scaled, average, scale
from sheetfit.core.forecast.candidates import candidates_for, seasons_of
from sheetfit.core.forecast.kalman import UNKNOWNS, run_filter
from sheetfit.core.forecast.oddities import closed_season, is_slow
from sheetfit.core.forecast.prediction import Forecast
from sheetfit.core.forecast.schedule import Schedule, holiday_columns
from sheetfit.core.forecast.special_days import SpecialDays, rests_on_sundays, special_days
from sheetfit.core.time.calendar import months_in
from sheetfit.core.time.yearly_days import NO_RULE, rules_of, rules_of_weeks

FEWEST_VALUES = UNKNOWNS + 1
# Older periods say little about the next ones, and would only cost time.
_MEMORY = {
    "day": 1470,
    "working day": 1260,
    "week": 315,
    "fortnight": 210,
    "four-week period": 130,
    "month": 144,
    "two-month period": 72,
    "quarter": 60,
    "half-year": 40,
    "year": 40,
    "period": 500,
}
# These prior variances are multiples of the noise. A driver's is all but diffuse.
_HOLIDAY_PRIOR, _DRIVER_PRIOR = 10.0, 1e7
_FEWEST_DAYS_SEARCHED = 56


@dataclass(frozen=True, eq=False)
class History:
    """A series, with all that is known of its periods, past and to come. NaN is a gap."""

    values: Floats
    schedule: Schedule
    choices: Choices = field(default_factory=Choices)
    # This has a row for each of the schedule's periods.
    drivers: Floats | None = None
    holidays: Mapping[int, str] = field(default_factory=dict)


def first_period_used(schedule: Schedule) -> int:
    earliest = min(schedule.length - _MEMORY[schedule.unit], schedule.positions[-FEWEST_VALUES])
    return int(schedule.positions[schedule.positions.searchsorted(earliest)])


def forecast_from(
    history: Floats, schedule: Schedule, choices: Choices, cuts: Collection[int], ahead: int
) -> dict[int, Forecast]:
    """Forecast from each cut that has enough values before it, using only those. NaN is a gap."""
    return forecast_each([History(history, schedule, choices)], [cuts], ahead)[0]


def forecast_each(
    histories: Sequence[History], cuts: Sequence[Collection[int]], ahead: int
) -> list[dict[int, Forecast]]:
    """Do the same for histories that end on one date, and share their drivers and holidays."""
    prepared = list(map(Prepared.of, histories))
    alike: dict[object, list[int]] = defaultdict(list)
    for number, each in enumerate(prepared):
        alike[np.isnan(each.scaled.values).tobytes(), each.scaled.is_rate].append(number)
    found: list[dict[int, Forecast]] = [{} for _ in histories]
    for group in alike.values():
        model = prepared[group[0]].model()
        columns = np.hstack([prepared[number].scaled.columns for number in group])
        stops = {cut - prepared[number].first for number in group for cut in cuts[number]}
        for state in run_filter(columns, model.regressors, model.candidates.variances, stops):
            for place, number in enumerate(group):
                check_deadline()
                each = prepared[number]
                cut = each.first + state.periods
                if cut in cuts[number] and state.count >= FEWEST_VALUES + model.driver_count:
                    forecast = average(model, state, place, each.scaled, ahead)
                    found[number][cut] = each.restored(forecast, state.periods)
    return found


@dataclass(frozen=True, eq=False)
class Prepared:
    """A history from its `first` period on, as a rate for each week and without special days."""

    history: History
    first: int
    scaled: Scaled
    drivers: Floats
    special: SpecialDays | None
    # These periods, past and to come, are in a season that is always off.
    is_closed: Mask

    @classmethod
    def of(cls, history: History) -> Prepared:
        schedule, first = history.schedule, first_period_used(history.schedule)
        values, days = history.values[first:], schedule.days[first:]
        drivers = np.empty((len(days), 0)) if history.drivers is None else history.drivers[first:]
        values = np.where(np.isnan(drivers[: len(values)]).any(axis=1), np.nan, values)
        is_rate, special = is_slow(values, schedule.cycle), None
        if schedule.lengths is not None:
            values = values / schedule.lengths[first:][: len(values)]
        is_closed = np.zeros(len(days), dtype=bool)
        if history.choices.finds_closed_months and months_in(schedule.unit) and not is_rate:
            # As gaps, these zeros neither rule out a log nor hide the growth of the other months.
            is_closed = np.resize(closed_season(values, schedule.cycle), len(days))
            values = np.where(is_closed[: len(values)], np.nan, values)
        holidays = history.holidays if schedule.is_daily else {}
        is_searched = history.choices.finds_days and not is_rate
        is_searched &= days[len(values) - 1] - days[0] >= _FEWEST_DAYS_SEARCHED
        # Once a weekly season has repeated, it holds its own peaks.
        is_young = schedule.unit == "week" and len(values) < 2 * schedule.cycle
        if holidays or (is_searched and (schedule.is_daily or is_young)):
            rules = (
                rules_of(days, rests_on_sundays(values, days))
                if schedule.is_daily
                else rules_of_weeks(days)
            )
            rules = np.where(is_searched, rules, NO_RULE)
            special = special_days(values, days, drivers, holidays, rules)
            values = special.evened(values)
        scaled = scale(values, history.choices, is_rate)
        return cls(history, first, scaled, drivers, special, is_closed)

    def model(self) -> Model:
        history, values, first = self.history, self.scaled.values, self.first
        possible = seasons_of(history.schedule, first) if history.choices.allows_season else []
        seasons = list(takewhile(lambda season: season.is_seen_in(values), possible))
        holidays = holiday_columns(history.schedule, history.holidays)[1][first:]
        known = self.drivers[: len(values)][~np.isnan(values)]
        units = known.std(axis=0)
        drivers = np.nan_to_num((self.drivers - known.mean(axis=0)) / units)
        priors = np.repeat([_HOLIDAY_PRIOR, _DRIVER_PRIOR], [holidays.shape[1], len(units)])
        regressors = np.hstack([*(season.columns for season in seasons), holidays, drivers])
        candidates = candidates_for(seasons, priors, self.scaled.is_rate)
        in_year = history.schedule.periods_in_year
        return Model(possible, candidates, regressors, holidays.shape[1], units, in_year)

    def restored(self, forecast: Forecast, cut: int) -> Forecast:
        """Put back the periods' lengths, the closed ones and the special days."""
        path, errors = forecast.path.copy(), forecast.errors.copy()
        sizes, extra = np.ones_like(path), np.zeros_like(path)
        if (lengths := self.history.schedule.lengths) is not None:
            sizes = lengths[self.first + cut :][: len(path)].copy()
        sizes[self.is_closed[cut:][: len(path)]] = 0.0
        effects = [] if self.special is None else self.special.effects(cut, len(path))
        for effect in effects:
            step = effect.period - cut
            if effect.is_share:
                sizes[step] = 1 + effect.change
                extra[step] = effect.error * (1 / sizes[step] if forecast.is_logged else path[step])
            else:
                path[step] += effect.change
                extra[step] = effect.error
        stretch = 1.0 if forecast.is_logged else sizes
        return replace(
            forecast,
            path=path * sizes,
            errors=np.hypot(errors * stretch, extra),
            doubt=forecast.doubt * stretch,
            special_days=tuple(effect._replace(period=effect.period - cut) for effect in effects),
        )
