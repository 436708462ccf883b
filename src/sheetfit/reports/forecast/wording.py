"""How the Forecast report shows its amounts and its dates."""

from datetime import timedelta

from sheetfit.analyses.forecast.headline import Headline
from sheetfit.analyses.forecast.outlook import Outlook
from sheetfit.analyses.forecast.spans import span_name
from sheetfit.cells.forecast.series import Series
from sheetfit.core.arrays import Floats
from sheetfit.core.forecast.totals import MONTHS_IN, Span
from sheetfit.core.text import counted
from sheetfit.core.time.calendar import EPOCH, MONTH_NAMES
from sheetfit.reports.document import Figure
from sheetfit.reports.figures import quantity_of
from sheetfit.reports.quantities import GENERAL, Quantity, decimals_for, without_decimals

_DATE_FORMATS = {"period": "0", "year": "yyyy"} | dict.fromkeys(
    ("month", "two-month period", "quarter", "half-year"), "mmm yyyy"
)


def outcome_of(outlook: Outlook) -> Quantity:
    return quantity_of(outlook.series.name, outlook.series.strip)


def decimals_of(bounds: Floats) -> int:
    forecast, _, upper = bounds[0].tolist()
    size, margin = abs(forecast), upper - forecast
    return decimals_for(size / 10, margin / 10 if margin > 1e-6 * size else 0.0)


def amount_format(outlook: Outlook, bounds: Floats) -> str:
    # It has a separator from 1,000 on, as no forecast is a year.
    largest = 3 * float(abs(bounds[:, 0]).max())
    code = outcome_of(outlook).cell_format(decimals_of(bounds), largest)
    # A currency that only the header names brings cents that the cells never had.
    is_plain = outlook.series.strip.number_format == GENERAL and not decimals_of(bounds)
    return without_decimals(code) if is_plain else code


def growth(change: float) -> Figure:
    return Figure(change, "+0.0%;-0.0%;0.0%", f"{change:+z.1%}")


def date_format(outlook: Outlook) -> str:
    if outlook.series.schedule.is_in_whole_weeks:
        return "d mmm yyyy"
    return _DATE_FORMATS.get(outlook.unit, "d mmm yyyy")


def date_words(outlook: Outlook, period: int) -> str:
    """The date is in English whatever the computer's language, as the rest of the report is."""
    days = float(outlook.series.schedule.days[period])
    if outlook.series.dates.label is not None:
        return str(outlook.series.period_name(period))
    if outlook.unit == "period":
        return f"period {days:.0f}"
    day = EPOCH + timedelta(days)
    parts = {"d": str(day.day), "mmm": MONTH_NAMES[day.month - 1], "yyyy": str(day.year)}
    return " ".join(parts[code] for code in date_format(outlook).split())


def period_words(outlook: Outlook, period: int) -> str:
    """Name the period, so that a quarter's figure isn't taken for a month's."""
    date, unit = date_words(outlook, period), outlook.unit
    if outlook.series.schedule.is_in_whole_weeks and not outlook.series.dates.label:
        return f"the period dated {date}"
    if outlook.series.dates.label or unit in ("period", "day", "working day", "month", "year"):
        return date
    day = EPOCH + timedelta(float(outlook.series.schedule.days[period]))
    preposition = "dated" if unit not in _DATE_FORMATS else "from" if day.day <= 15 else "to"
    return f"the {unit} {preposition} {date}"


def span_words(series: Series, span: Span, kind: str) -> str:
    """Name a quarter or a year. Firms number fiscal ones differently, so those go by month."""
    if series.dates.label is not None:
        return str(span_name(series, span, kind))
    day = EPOCH + timedelta(span.first_day)
    years, month = divmod(day.month - 1 + MONTHS_IN[kind] - 1, len(MONTH_NAMES))
    end = f"{MONTH_NAMES[month]} {day.year + years}"
    if kind == "quarter":
        return f"{MONTH_NAMES[day.month - 1]}{f' {day.year}' * years} to {end}"
    return str(day.year) if day.month == 1 else f"the year to {end}"


def headline_words(series: Series, headline: Headline) -> str:
    if headline.kind == "year":
        return span_words(series, headline.span, "year")
    return f"the next {counted(series.ahead, series.schedule.unit).removeprefix('1 ')}"
