"""Public holidays, from the `holidays` package, which loads on first use."""

import re
from collections.abc import Collection
from datetime import date, timedelta

from sheetfit.core.time.calendar import EPOCH

# Loading every country's calendar would take longer than a forecast. Ties go to the earlier.
_LIKELY_COUNTRIES = "US GB DE FR CA AU NL ES IT IE NZ CH AT BE SE DK NO FI PL PT BR MX JP ZA"
_REMARK = re.compile(r" \([^)]*(observed|estimated)[^)]*\)")


def parse_place(text: str) -> str:
    """Check a country's code, as in US, or a region's, as in DE-BY."""
    place = text.strip().upper()
    holidays_between(place, 0, 0)
    return place


def holidays_between(place: str, first: float, last: float) -> dict[int, str]:
    """Name each holiday by its day. A day off in lieu has the name of the holiday itself."""
    import holidays

    country, _, region = place.partition("-")
    if not re.fullmatch("[A-Z]{2,3}", country):
        raise ValueError(place)
    years = range((EPOCH + timedelta(first)).year, (EPOCH + timedelta(last)).year + 1)
    try:
        found = holidays.country_holidays(country, region or None, years, language="en_US")
    except NotImplementedError:
        raise ValueError(place) from None
    days: dict[date, str] = dict(found)
    named = {(day - EPOCH).days: _REMARK.sub("", name).split("; ")[0] for day, name in days.items()}
    return {day: name for day, name in sorted(named.items()) if first <= day <= last}


def country_name(country: str) -> str:
    from babel import Locale

    return str(Locale("en").territories[country])


def fitting_country(odd_days: Collection[int], open_days: Collection[int]) -> str | None:
    """Find the country whose holidays best match the odd days among `open_days`, if any does."""
    odd, counts = {*odd_days} & {*open_days}, {}
    if not odd:
        return None
    for country in _LIKELY_COUNTRIES.split():
        own = holidays_between(country, min(open_days), max(open_days))
        days = own.keys() & open_days
        # Christmas and New Year alone would fit nearly any country.
        if len({own[day] for day in days & odd}) > 3 and 2 * len(days & odd) >= len(days):
            counts[country] = 3 * len(days & odd) - len(days)
    return max(counts, key=counts.__getitem__, default=None)
