"""The quarters or fiscal years that a forecast is totalled over."""

from collections.abc import Sequence

import numpy as np

from sheetfit.cells.errors import NA, VALUE, RefusalError
from sheetfit.cells.forecast.absent_days import unexplained_days
from sheetfit.cells.forecast.periods import are_ends
from sheetfit.cells.forecast.series import Series
from sheetfit.cells.options.specs import ForecastSpec
from sheetfit.cells.text.period_labels import FOUR_WEEK_PERIODS, MONTHS
from sheetfit.core.arrays import Floats, Indexes
from sheetfit.core.forecast.totals import (
    MONTHS_IN,
    Span,
    is_aligned,
    months_of,
    span_numbers,
    spans_over,
)
from sheetfit.core.text import quoted
from sheetfit.core.time.calendar import MONTH_NAMES, PERIODS, as_dates, date_text, months_in

# A daily history may start this late in its first quarter or year, after a holiday weekend.
_LONG_WEEKEND = 4


def spans_of(series: Series, kind: str, spec: ForecastSpec) -> list[Span]:
    """`kind` is a value of the option total. Refuse spans whose periods can't all be known."""
    schedule, now = series.schedule, len(series.history)
    if kind == "all":
        return [Span(0, series.ahead, float(schedule.days[now]))]
    length, label = MONTHS_IN[kind], series.dates.label
    is_thirteenth = label is not None and label.parts == FOUR_WEEK_PERIODS
    is_too_long = months_in(schedule.unit) and length % months_in(schedule.unit)
    if schedule.unit == "period" or is_too_long or (is_thirteenth and kind == "quarter"):
        raise RefusalError(VALUE, f'These periods make up no {kind}s; use "total=all".')
    months = _months(series, schedule.days)
    ends = _last_month(series, spec)
    if not is_aligned(schedule, int(months[now - 1]), length, ends):
        raise RefusalError(
            VALUE,
            f"The {schedule.unit}s don't fit a year that ends in {MONTH_NAMES[ends - 1]}; give "
            "year_end a month in which one of them ends, or use shorter periods.",
        )
    step = _LONG_WEEKEND + 1 if schedule.is_daily else PERIODS[schedule.unit]
    before = np.nanmin(series.dates.days, keepdims=True) - step
    # A month's date may be any of its days, so months are counted back, not days.
    own = months_in(schedule.unit)
    earliest = _months(series, before + step) - own if own else _months(series, before)
    if span_numbers(earliest, length, ends) >= span_numbers(months[now : now + 1], length, ends):
        raise RefusalError(
            NA,
            f"The history starts within the {kind} under way, so that {kind}'s total is unknown; "
            'add its earlier rows, or use "total=all".',
        )
    spans = spans_over(months, series.asked, length, ends)
    if series.drivers is not None:
        advice = f"a total needs its planned value up to the end of the {kind}"
        series.drivers.require_known(np.arange(now, spans[-1].stop), advice)
    return [span.counted_from(now) for span in spans]


def year_before(series: Series, year: Span, spec: ForecastSpec) -> Span | None:
    """Give the year before, if the history reaches back to its start."""
    now, schedule = len(series.history), series.schedule
    months, start = _months(series, schedule.days), now + year.first
    if start <= 0:
        return None
    ends = _last_month(series, spec)
    (span,) = spans_over(months, range(start - 1, start), MONTHS, ends)
    is_whole = span.first > 0 or span.stop >= np.floor(schedule.periods_in_year)
    return span.counted_from(now) if is_whole else None


def _months(series: Series, days: Floats) -> Indexes:
    label = series.dates.label
    if label is None or label.parts != FOUR_WEEK_PERIODS:
        return months_of(days, series.schedule, are_ends(series))
    periods = map(label.period_of, days.tolist())
    return np.array([MONTHS * (year - 1970) + min(part, MONTHS) - 1 for year, part in periods])


def _last_month(series: Series, spec: ForecastSpec) -> int:
    """Give the fiscal year's last month. Yearly rows show it, by their start or by their end."""
    if spec.year_end or series.schedule.unit != "year":
        return MONTH_NAMES.index(spec.year_end or MONTH_NAMES[-1]) + 1
    day = as_dates(series.schedule.days[:1]).item()
    return int(day.month if day.day > 15 else (day.month - 2) % MONTHS + 1)


def require_actuals(series: Series, spans: Sequence[Span]) -> None:
    """Refuse a gap among a span's actuals. A day off, which has no row, had no sales."""
    now, schedule = len(series.history), series.schedule
    first, stop = max(now + spans[0].first, 0), max(now + spans[-1].stop, 0)
    gaps = first + np.flatnonzero(np.isnan(series.history[first:stop]))
    if schedule.is_daily:
        has_row = np.isin(schedule.days[gaps], series.dates.days)
        if len(absent := np.intersect1d(gaps, unexplained_days(series))):
            raise RefusalError(
                NA,
                f"{len(absent):,} days from {series.period_name(int(absent[0]))} on have no row, "
                'so their total is unknown; add the rows, or the option "blank_y=zero" if there '
                'was none, or use "total=all".',
            )
        gaps = gaps[has_row]
    if len(gaps):
        raise RefusalError(
            NA,
            f"{quoted(series.name)} has no value for {series.period_name(int(gaps[0]))}, so the "
            'total that includes it is unknown; fill it in, or use "total=all".',
        )


def actual_in(series: Series, span: Span) -> float:
    """Add up a span's actuals, with those that the model leaves out, so as to tie to the ledger."""
    history, rows = series.history, series.unmodelled_rows
    first, stop = (max(len(history) + min(edge, 0), 0) for edge in (span.first, span.stop))
    days = np.append(series.dates.days[rows], series.schedule.days)
    rows = rows[np.isin(_months(series, days)[: len(rows)], span.months)] if len(rows) else rows
    return float(np.nansum(history[first:stop]) + series.frame.y[rows].sum())


def span_name(series: Series, span: Span, kind: str) -> int | str:
    """Name a span as its periods are named: by a label, a number or its first day."""
    label = series.dates.label
    if kind == "all" or (label is not None and label.parts * MONTHS_IN[kind] == MONTHS):
        return series.period_name(len(series.history) + span.first)
    if label is None:
        return date_text(span.first_day)
    day = as_dates(np.array([span.first_day])).item()
    return label.spell_year(day.year, (day.month + 2) // 3 if kind == "quarter" else None)
