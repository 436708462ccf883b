"""The order of day, month and year in a column of dates that are stored as text."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from sheetfit.cells.grid.ranges import Spelling
from sheetfit.cells.text.date_text import DateText
from sheetfit.cells.text.reading import Fault, Reading

# Real numbers further than this from a date are not dates themselves.
_DECADES = 40 * 365
DATE_AMONG_NUMBERS = Fault("a date among numbers; correct it")
_TWO_ORDERS = Fault(
    'whose day and month could be either way round; add the option "dates=dmy" or "dates=mdy"',
    "dates=dmy",
)
_SWAPPED = Fault(
    "a date as text among real dates, so Excel has probably swapped day and month in those; "
    "import the file again, naming the order of its dates"
)
_TWO_ENDS = Fault(
    'whose year may come first or last; write it in full, or add the option "dates=dmy" if last'
)
_SHORT_DATE = re.compile(r"(1[3-9]|2\d)[-/.](\d\d)[-/.](\d\d)(?!\d)")
_DAY_OR_YEAR = Fault("whose number may be a day or a year; write the year in full")


def read_date_texts(
    dates: Mapping[str, DateText], real: tuple[float, float] | None, spelling: Spelling
) -> Reading:
    found = list(dates.values())
    lead = sum((d.month_first is None) - (d.day_first is None) for d in found)
    order = spelling.dates
    if order is None and any(None in date[:2] for date in found):
        order = "dmy" if lead >= 0 else "mdy"
    elif order is None and spelling.separator == ";" and all(d.mark in "." for d in found):
        order = "dmy"
    endings = {text.strip()[-2:] for text in dates}
    may_be_days = any(a.doubtful_month == b.doubtful_month > 0 for a, b in pairwise(found)) or (
        endings == {"01"} or {"30", "31"} <= endings <= {"28", "29", "30", "31"}
    )
    may_start_with_year = spelling.dates is None and _may_start_with_year(list(dates))
    name_months = not any(date.has_day for date in found)
    reading = Reading(are_dates=True, name_months=name_months, number_format="yyyy-mm-dd")
    for text, date in dates.items():
        value = date.month_first if order == "mdy" else date.day_first
        if real is not None and date.mark:
            reading.faults[text] = _SWAPPED
        elif value is None:
            reading.faults[text] = Fault(
                f"but this column's dates are in {order} order; correct it"
            )
        elif real is not None and max(value - real[0], real[1] - value) > _DECADES:
            reading.faults[text] = DATE_AMONG_NUMBERS
        elif order is None and date.day_first != date.month_first:
            reading.faults[text] = _TWO_ORDERS
        elif may_start_with_year:
            reading.faults[text] = _TWO_ENDS
        elif may_be_days and date.doubtful_month:
            reading.faults[text] = _DAY_OR_YEAR
        else:
            reading.values[text] = value
    return reading


def _may_start_with_year(texts: Sequence[str]) -> bool:
    """As a run of days such as 25-03-10, 25-03-11 does."""
    parts = [match.groups() for match in map(_SHORT_DATE.match, texts) if match]
    in_order = sorted(parts) in (parts, parts[::-1])
    return len(parts) == len(texts) and in_order and len({part[2] for part in parts}) > 3
