"""The Forecast report's tables."""

import math
from collections.abc import Sequence

import numpy as np

from sheetfit.analyses.forecast.effects import DriverEffect, driver_effects
from sheetfit.analyses.forecast.outlook import Outlook
from sheetfit.core.arrays import Floats
from sheetfit.core.forecast.backtest import Backtest
from sheetfit.core.forecast.totals import Span
from sheetfit.core.text import counted, percent
from sheetfit.reports.document import Figure, Row, Table
from sheetfit.reports.forecast.wording import (
    amount_format,
    date_format,
    date_words,
    decimals_of,
    outcome_of,
    span_words,
)
from sheetfit.reports.quantities import decimals_for, short_names

# The rest of a longer forecast is among the chart's data.
_PAGE_ROWS = 36


def backtest_table(outlook: Outlook, backtest: Backtest) -> Table:
    errors, size = {"this forecast": backtest.error} | backtest.rule_errors, backtest.mean_size
    shares = {name: error / size if size else math.nan for name, error in errors.items()}
    rows = [
        Row(
            [
                name.capitalize(),
                *amounts(outlook, [errors[name]]),
                Figure(share, "0.0%", f"{share:.1%}"),
            ]
        )
        for name, share in shares.items()
    ]
    knowing = " and the drivers' true values" if outlook.forecast.drivers else ""
    method = (
        f"The forecast was made again from {counted(backtest.cuts, 'earlier date')}, knowing only "
        f"what came before{knowing}, up to {counted(backtest.reach, outlook.unit)} ahead. Its "
        f"{percent(outlook.spec.level)} range held {backtest.coverage:.0%} of what followed."
    )
    return Table(Row(["Back-test", "Average miss", "As a share"]), rows, footer=[method])


def forecast_table(outlook: Outlook) -> Table:
    columns = [amounts(outlook, values) for values in outlook.bounds.T.tolist()]
    unit = "Period" if outlook.series.dates.label else outlook.unit.capitalize()
    rows = map(Row, zip(period_figures(outlook), *columns, strict=True))
    return Table(Row([unit, *bound_headings(outlook.spec.level)]), list(rows), page_rows=_PAGE_ROWS)


def totals_table(
    outlook: Outlook, spans: Sequence[Span], kind: str, year: Span | None = None
) -> Table:
    """List the spans and then any `year` that they end, with its earlier quarters as one row."""
    named = [(span_words(outlook.series, span, kind), span) for span in spans]
    if year is not None:
        if year.first < spans[0].first:
            named.insert(0, ("Earlier quarters", year._replace(stop=spans[0].first)))
        named.append((span_words(outlook.series, year, "year"), year))
    has_actuals, rows = named[0][1].first < 0, []
    totals = [outlook.total(span) for _, span in named]
    for (name, span), (actual, bounds) in zip(named, totals, strict=True):
        figures = amounts(outlook, [actual] * has_actuals + bounds.tolist(), totals[-1].bounds)
        rows.append(Row([name[0].upper() + name[1:], *figures], is_total=span is year))
    _, *ends = bound_headings(outlook.spec.level)
    return Table(Row([kind.capitalize(), *["Actual so far"] * has_actuals, "Total", *ends]), rows)


def drivers_table(outlook: Outlook) -> Table:
    effects = driver_effects(outlook)
    rows = [
        Row(
            [
                name,
                Figure("On, not off" if each.is_flag else f"{each.step:,.10g} more"),
                *_changes(outlook, each),
                Figure("Clear" if each.lower * each.upper > 0 else "Could be none"),
            ]
        )
        for name, each in zip(short_names([each.name for each in effects]), effects, strict=True)
    ]
    _, *ends = bound_headings(outlook.spec.level)
    caution = (
        f"Each effect is on one {outlook.unit}, with the trend, the season and the other drivers "
        "held still. It shows what went together, which may not be cause and effect. The ranges "
        "take the drivers' planned values as certain."
    )
    return Table(Row(["Driver", "Change", "Effect", *ends, "Evidence"]), rows, footer=[caution])


def _changes(outlook: Outlook, effect: DriverEffect) -> list[Figure]:
    values = effect.effect, effect.lower, effect.upper
    if effect.is_share:
        decimals = min(decimals_for(10_000 * max(map(abs, values))) + 1, 4)
        digits = f"0.{'0' * decimals}%"
        return [Figure(each, f"+{digits};-{digits}", f"{each:+.{decimals}%}") for each in values]
    code = outcome_of(outlook).estimate_format(max(map(abs, values)))
    return [Figure(value, code) for value in values]


def special_days_table(outlook: Outlook) -> Table:
    series, rows = outlook.series, []
    for day in outlook.forecast.special_days:
        if day.period < series.ahead:
            change = Figure(day.change, "+0%;-0%", f"{day.change:+.0%}")
            change = change if day.is_share else amounts(outlook, [day.change])[0]
            date = Figure(date_words(outlook, series.asked[day.period]))
            rows.append(Row([day.name, date, change, Figure(day.times_seen, "0")]))
    heading = Row(
        [f"Special {outlook.unit.removeprefix('working ')}", "Date", "Effect", "Times seen"]
    )
    return Table(heading, rows)


def bound_headings(level: float) -> list[str]:
    return ["Forecast", f"Lower {percent(level)}", f"Upper {percent(level)}"]


def period_figures(outlook: Outlook) -> list[Figure]:
    series, code = outlook.series, date_format(outlook)
    if series.dates.label is not None:
        return [Figure(text) for text in outlook.dates]
    serials = series.serials[series.asked].tolist()
    return [Figure(day, code, str(text)) for day, text in zip(serials, outlook.dates, strict=True)]


def amounts(outlook: Outlook, values: Sequence[float], like: Floats | None = None) -> list[Figure]:
    """Show the digits that suit a forecast with bounds `like` those, or else the first period's."""
    rows = outlook.bounds if like is None else np.array([like])
    code, decimals = amount_format(outlook, rows), decimals_of(rows)
    return [Figure(value, code, f"{value:,.{decimals}f}") for value in values]
