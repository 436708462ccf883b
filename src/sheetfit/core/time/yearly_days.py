"""Rules by which a day comes round each year, such as the last Monday of May."""

from collections.abc import Iterator

import numpy as np

from sheetfit.core.arrays import Floats, Indexes
from sheetfit.core.time.calendar import MONTH, MONTH_NAMES, as_dates, as_days, weekdays

# A rule's number is its family's, times this, plus its place in the family.
_FAMILY = 1000
_EASTER, _THANKSGIVING, _DATE, _WEEKDAY, _LAST_WEEKDAY, _WEEK = range(6)
NO_RULE, RULES = 0, 6 * _FAMILY
_AROUND_EASTER = {
    -48: "Carnival Monday",
    -47: "Shrove Tuesday",
    -3: "Maundy Thursday",
    -2: "Good Friday",
    -1: "Easter Saturday",
    0: "Easter Sunday",
    1: "Easter Monday",
    39: "Ascension Day",
    50: "Whit Monday",
    60: "Corpus Christi",
}
_AROUND_THANKSGIVING = {
    -1: "The day before Thanksgiving",
    0: "Thanksgiving",
    1: "Black Friday",
    2: "The Saturday after Thanksgiving",
    3: "The Sunday after Thanksgiving",
    4: "Cyber Monday",
}
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_ORDINALS = ("first", "second", "third", "fourth", "fifth")
_MIDDLE, _THURSDAY = 100, 3
# Each feast has the weeks around it that may be special, counted from the one dated on or after it.
_WEEKS_AROUND = {"Christmas": range(-3, 3), "Thanksgiving": range(-1, 2), "Easter": range(-1, 2)}
_WEEKS = [(feast, week) for feast, weeks in _WEEKS_AROUND.items() for week in weeks]


def rules_of(days: Floats, has_days_in_lieu: bool = False) -> Indexes:
    """Give each day's rule in each family, with a row for each family, the likelier first."""
    dates, weekday = as_dates(days), weekdays(days)
    months = dates.astype("datetime64[M]")
    month = months.astype(int) % 12
    day = (days - as_days(months)).astype(np.intp)
    is_last = as_days(months + MONTH) - days <= 7
    feasts = _feasts_in_years_of(days)

    def near(family: int, feast: str, names: dict[int, str]) -> Indexes:
        offsets = days.astype(np.intp) - feasts[feast]
        return np.where(np.isin(offsets, list(names)), _rule(family, _MIDDLE) + offsets, NO_RULE)

    # An Independence Day or a Christmas Day that falls on a Sunday is then kept on the Monday.
    is_in_lieu = (weekday == 0) & (((month == 6) & (day == 4)) | ((month == 11) & (day == 25)))
    is_in_lieu &= has_days_in_lieu
    return np.array(
        [
            near(_EASTER, "Easter", _AROUND_EASTER),
            near(_THANKSGIVING, "Thanksgiving", _AROUND_THANKSGIVING),
            _rule(_DATE, 0) + 31 * month + day - is_in_lieu,
            np.where(is_last, _rule(_LAST_WEEKDAY, 0) + 7 * month + weekday, NO_RULE),
            _rule(_WEEKDAY, 0) + 5 * (7 * month + weekday) + day // 7,
        ]
    )


def rules_of_weeks(days: Floats) -> Indexes:
    """Give the one rule, if any, of each week's date."""
    # The first weeks of January follow the Christmas of the year before.
    feasts, rules = _feasts_in_years_of(days - 28), np.full(len(days), NO_RULE)
    for place, (feast, week) in enumerate(_WEEKS):
        rules[(days - feasts[feast]) // 7 == week] = _rule(_WEEK, place)
    return rules[None]


def well_known_rules() -> Iterator[int]:
    """Yield the days that are special in so many places that one odd value is evidence enough."""
    yield from (_rule(_EASTER, _MIDDLE + offset) for offset in (-2, 0, 1))
    yield from (_rule(_THANKSGIVING, _MIDDLE + offset) for offset in _AROUND_THANKSGIVING)
    dates = [(1, 1), (1, 2), (5, 1), (7, 4), *((12, day) for day in range(23, 32))]
    yield from (_rule(_DATE, 31 * (month - 1) + day - 1) for month, day in dates)
    yield from (_rule(_WEEK, place) for place in range(len(_WEEKS)))
    # These are the last Monday of May and the first of September.
    yield from (_rule(_LAST_WEEKDAY, 7 * 4), _rule(_WEEKDAY, 5 * 7 * 8))


def is_well_known(day: float) -> bool:
    return bool(np.isin(rules_of(np.array([day])), list(well_known_rules())).any())


def rule_name(rule: int) -> str:
    family, place = divmod(rule, _FAMILY)
    if family in (_EASTER, _THANKSGIVING):
        return (_AROUND_EASTER if family == _EASTER else _AROUND_THANKSGIVING)[place - _MIDDLE]
    if family == _WEEK:
        feast, week = _WEEKS[place]
        return f"Week {week - _WEEKS_AROUND[feast].start + 1} around {feast}"
    if family == _DATE:
        return f"{place % 31 + 1} {MONTH_NAMES[place // 31]}"
    ordinal = "last"
    if family == _WEEKDAY:
        place, ordinal = place // 5, _ORDINALS[place % 5]
    return f"The {ordinal} {_WEEKDAYS[place % 7]} of {MONTH_NAMES[place // 7]}"


def _rule(family: int, place: int) -> int:
    return family * _FAMILY + place


def _feasts_in_years_of(days: Floats) -> dict[str, Indexes]:
    years, year_of = np.unique(as_dates(days).astype("datetime64[Y]"), return_inverse=True)
    firsts = as_days(years + 10 * MONTH)
    feasts = {
        "Christmas": as_days(years + 11 * MONTH) + 24,
        "Thanksgiving": firsts + 21 + (_THURSDAY - weekdays(firsts)) % 7,
        "Easter": as_days(years + 2 * MONTH) + 21 + _days_to_easter(years.astype(int) + 1970),
    }
    return {name: own.astype(np.intp)[year_of] for name, own in feasts.items()}


def _days_to_easter(years: Indexes) -> Indexes:
    """Count from 22 March, by the anonymous Gregorian algorithm that Meeus gives."""
    golden, (century, year) = years % 19, np.divmod(years, 100)
    lunar = (century - (century + 8) // 25 + 1) // 3
    to_full_moon = (19 * golden + century - century // 4 - lunar + 15) % 30
    to_sunday = (32 + 2 * (century % 4) + 2 * (year // 4) - to_full_moon - year % 4) % 7
    return to_full_moon + to_sunday - 7 * ((golden + 11 * to_full_moon + 22 * to_sunday) // 451)
