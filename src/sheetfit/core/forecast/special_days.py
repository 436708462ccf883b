"""Holidays and other days that stand out each year, in a daily or a weekly series.

Each is measured against the same weekday in the weeks around it. The model sees those usual values
in its place, so that a holiday neither moves the level nor widens the range of other days.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sheetfit.core.arrays import Floats, Indexes, Mask
from sheetfit.core.time.calendar import weekdays
from sheetfit.core.time.yearly_days import (
    NO_RULE,
    RULES,
    rule_name,
    well_known_rules,
)

_WEEKS_AROUND, _SUNDAY = 3, 6
# A day is odd at this many standard deviations from the usual, and this share of the usual.
_ODD, _ODD_SHARE = 3.0, 0.03
_MOSTLY, _CLEAR = 0.6, 2.5
# A weekday below this share of the median weekday is quiet, as a weekend is for an office.
_QUIET = 0.9
# A holiday's effect is taken to vary by this share of itself, until several years show more.
_PRIOR_SPREAD = 0.2
_MAD_TO_SD = 1.4826
# By rule, a day recurs once it has been odd this many times.
_TIMES_NEEDED = np.where(np.isin(np.arange(RULES), list(well_known_rules())), 1, 2)


class DayEffect(NamedTuple):
    """The change from a usual day and its standard error, as shares of that day or as amounts."""

    name: str
    period: int
    change: float
    error: float
    times_seen: int
    is_share: bool


@dataclass(frozen=True, eq=False)
class SpecialDays:
    days: Floats
    usual: Floats
    # These are differences from the usual: shares of it if `are_shares`, and otherwise amounts.
    changes: Floats
    are_shares: bool
    # By weekday, these are the changes' standard deviation, and the usual over a median weekday's.
    spreads: Floats
    weekday_sizes: Floats
    # These are the periods of each of the calendar's holidays, past and to come.
    holidays: dict[str, Indexes]
    rules: Indexes

    @cached_property
    def is_odd(self) -> Mask:
        least = _ODD * self.spreads[weekdays(self.days[: len(self.changes)])]
        is_odd: Mask = abs(self.changes) > np.maximum(least, _ODD_SHARE * self.are_shares)
        return is_odd

    @cached_property
    def scores(self) -> Floats:
        """Give each change in standard deviations, capped so that one spike can't decide."""
        spreads = self.spreads[weekdays(self.days[: len(self.changes)])]
        least = max(_ODD_SHARE / _ODD * self.are_shares, np.finfo(float).tiny)
        return np.nan_to_num(self.changes / np.maximum(spreads, least)).clip(-_ODD, _ODD)

    @cached_property
    def is_busy(self) -> Mask:
        is_busy: Mask = self.weekday_sizes[weekdays(self.days)] > _QUIET
        return is_busy

    def known_by(self, cut: int) -> dict[str, Indexes]:
        """Give the periods of the holidays, and of other days that recur as odd before `cut`."""
        found, is_free = dict(self.holidays), np.ones(len(self.days), dtype=bool)
        for periods in found.values():
            is_free[periods] = False
        signs = np.where(self.is_odd, np.sign(self.changes), 0)[:cut]
        # A holiday that falls on a quiet day may well change nothing.
        is_telling = ~np.isnan(self.changes[:cut]) & (self.is_busy[:cut] | (signs != 0))
        scores = self.scores[:cut]
        while True:
            is_counted = is_telling & is_free[:cut]
            rules = self.rules[:, :cut][:, is_counted]
            times = np.bincount(rules.ravel(), minlength=RULES)
            odd = abs(np.bincount(rules.ravel(), np.tile(signs[is_counted], len(rules)), RULES))
            recurs = (odd >= _TIMES_NEEDED) & (odd >= _MOSTLY * times)
            # A well-known day also counts if its smaller changes add up to as much evidence.
            summed = np.bincount(rules.ravel(), np.tile(scores[is_counted], len(rules)), RULES)
            recurs |= (_TIMES_NEEDED == 1) & (abs(summed) > _CLEAR * np.sqrt(times))
            recurs[NO_RULE] = False
            if not recurs.any():
                return found
            rule = int(np.where(recurs, 3 * odd - times - _TIMES_NEEDED / 2, -np.inf).argmax())
            periods = np.flatnonzero((self.rules == rule).any(axis=0) & is_free)
            found[rule_name(rule)], is_free[periods] = periods, False

    def evened(self, values: Floats) -> Floats:
        """Put the usual value in the place of each special day's."""
        is_special = np.zeros(len(self.days), dtype=bool)
        for periods in self.known_by(len(values)).values():
            is_special[periods] = True
        return np.where(is_special[: len(values)] & ~np.isnan(self.changes), self.usual, values)

    def effects(self, cut: int, ahead: int) -> list[DayEffect]:
        """Estimate each special day among those forecast, from its times before the cut."""
        special, is_busy = self.known_by(cut), self.is_busy
        is_known = np.zeros(len(self.days), dtype=bool)
        is_known[:cut] = ~np.isnan(self.changes[:cut])
        holidays = np.concatenate([np.empty(0, np.intp), *self.holidays.values()])
        effects = []
        for name, periods in special.items():
            own = periods[is_known[periods]]
            for period in periods[(periods >= cut) & (periods < cut + ahead)].tolist():
                past = own[is_busy[own] == is_busy[period]]
                if not len(past):
                    past = own[is_busy[own]]
                if not len(past) and name in self.holidays:
                    # A holiday that hasn't been seen is taken to be like the others.
                    past = holidays[is_known[holidays] & is_busy[holidays]]
                if len(past := past if len(past) else own):
                    change, error = self._effect(past, period)
                    effects.append(
                        DayEffect(name, period, change, error, len(own), self.are_shares)
                    )
        return sorted(effects, key=lambda effect: effect.period)

    def _effect(self, past: Indexes, period: int) -> tuple[float, float]:
        changes, count = self.changes[past], len(past)
        weekday, earlier = weekdays(self.days[[period]])[0], weekdays(self.days[past])
        change, noise = float(changes.mean()), float(np.mean(self.spreads[earlier] ** 2))
        squares = ((changes - change) ** 2).sum() + (_PRIOR_SPREAD * change) ** 2
        error = np.sqrt((squares + noise) / count * (1 + 1 / count) - noise / count)
        if change:
            change *= change**2 / (change**2 + noise / count)
        size = self.weekday_sizes[weekday]
        if size <= _QUIET < self.weekday_sizes[earlier].min() and change < 0:
            # A day off falls to about the same level, whichever day of the week it is.
            change = min((1 + change) / size - 1, 0.0) if size else 0.0
        return change, float(error)


def special_days(
    values: Floats, days: Floats, drivers: Floats, holidays: Mapping[int, str], rules: Indexes
) -> SpecialDays:
    """`days` and `drivers` run on past the values, through the periods to come."""
    past, are_shares = days[: len(values)], bool(np.nanmin(values) >= 0)
    # The weeks around Christmas lie together, and so must not be measured against one another.
    is_suspect = (rules[0, : len(values)] != NO_RULE) & (np.diff(past).min() > 1)
    ordinary, driven = np.where(is_suspect, np.nan, values), np.zeros(len(values))
    if drivers.shape[1]:
        driven = _driven(ordinary, past, drivers[: len(values)])
    usual = _usual(ordinary - driven, past)
    if len(known := np.flatnonzero(~np.isnan(usual))):
        usual[is_suspect] = np.interp(np.flatnonzero(is_suspect), known, usual[known])
    usual += driven
    changes, weekday = values - usual, weekdays(past)
    if are_shares:
        changes = np.where(usual > 0, changes / usual, np.nan)
    spreads, sizes = np.zeros(7), np.full(7, np.nan)
    for day in np.unique(weekday[~np.isnan(usual)]).tolist():
        sizes[day] = np.nanmean(usual[weekday == day])
        if len(own := changes[(weekday == day) & ~np.isnan(changes)]):
            spreads[day] = _MAD_TO_SD * np.median(abs(own))
    middle = np.median(sizes[sizes > 0]) if are_shares and (sizes > 0).any() else np.nan
    periods: dict[str, list[int]] = {}
    for period in np.flatnonzero(np.isin(days, list(holidays))).tolist():
        periods.setdefault(holidays[int(days[period])], []).append(period)
    named = {name: np.array(own) for name, own in periods.items()}
    sizes = np.nan_to_num(sizes / middle, nan=1.0)
    return SpecialDays(days, usual, changes, are_shares, spreads, sizes, named, rules)


def rests_on_sundays(values: Floats, days: Floats) -> bool:
    """Such a business takes Monday off for a Sunday's holiday, as a seven-day shop doesn't."""
    is_known, is_sunday = ~np.isnan(values), weekdays(days[: len(values)]) == _SUNDAY
    sundays = values[is_known & is_sunday]
    return bool(not len(sundays) or sundays.mean() < _QUIET * values[is_known].mean())


def _around(values: Floats, days: Floats) -> Floats:
    """Give the values on the same weekday in the weeks around, with a row for each week."""
    margin = 7 * _WEEKS_AROUND
    places = (days - days[0]).astype(np.intp) + margin
    by_day = np.full((places[-1] + margin + 1, *values.shape[1:]), np.nan)
    by_day[places] = values
    shifts = np.array([shift for shift in range(-margin, margin + 1, 7) if shift])
    around: Floats = by_day[places + shifts[:, None]]
    return around


def _usual(values: Floats, days: Floats) -> Floats:
    """Give the median of the weeks around. Sorting puts the gaps last, and beats `nanmedian`."""
    around = np.sort(_around(values, days), axis=0)
    counts, each = np.count_nonzero(~np.isnan(around), axis=0), np.arange(len(values))
    medians: Floats = (around[(counts - 1) // 2, each] + around[counts // 2, each]) / 2
    return medians


def _driven(values: Floats, days: Floats, drivers: Floats) -> Floats:
    """Estimate the drivers' part, or a promotion on Black Friday would be counted twice."""
    table = np.column_stack([values, drivers])
    around = _around(table, days)
    apart = table - np.nansum(around, axis=0) / np.count_nonzero(~np.isnan(around), axis=0)
    apart = apart[np.isfinite(apart).all(axis=1)]
    driven: Floats = drivers @ np.linalg.lstsq(apart[:, 1:], apart[:, 0])[0]
    return driven
