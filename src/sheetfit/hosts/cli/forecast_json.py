"""A forecast as the object that --json prints, but for its notes and its report."""

from collections.abc import Sequence
from dataclasses import asdict

from sheetfit.analyses.forecast import Outlooks
from sheetfit.analyses.forecast.effects import driver_effects
from sheetfit.analyses.forecast.headline import Headline, headline_of
from sheetfit.analyses.forecast.outlook import Outlook
from sheetfit.analyses.forecast.spans import span_name
from sheetfit.analyses.row_counts import of_forecast
from sheetfit.cells.forecast.series import Failure
from sheetfit.core.arrays import Floats
from sheetfit.hosts.cli.json_values import or_null
from sheetfit.reports.document import Document
from sheetfit.reports.forecast.overview import doubts

_BOUNDS = ("forecast", "lower", "upper")


def forecast_json(found: Outlooks, document: Document) -> dict[str, object]:
    """With several series, the top level is their total's."""
    series, headline = found.series, headline_of(found)
    dates = found.dates
    result = {
        "period": series.schedule.unit,
        "observations": len(series.rows),
        "rows_left_out": len(of_forecast(series).left_out),
        "level": found.spec.level,
        "title": document.title,
        "finding": document.finding,
    }
    parts = [
        _series(found, part, dates, headline) | {"needs_a_look": list(doubts(part))}
        for part in found.parts
    ]
    whole = _series(found, found.whole, dates, headline)
    return {"y": whole["y"]} | result | whole | ({"series": parts} if parts else {})


def _series(
    found: Outlooks, outlook: Outlook | Failure, dates: Sequence[object], headline: Headline | None
) -> dict[str, object]:
    if isinstance(outlook, Failure):
        return {"y": outlook.name, "forecast": None, "error": outlook.error.reason}
    series, total = outlook.series, None
    if headline is not None:
        actual, bounds = outlook.total(headline.span)
        date = span_name(found.series, headline.span, headline.kind)
        total = {"of": headline.kind, "date": date, "actual": actual} | _bounds(bounds)
    return {
        "y": series.name,
        "forecast": [
            {"date": date} | _bounds(row)
            for date, row in zip(dates, found.bounds(outlook), strict=True)
        ],
        "total": total,
        "seasons": outlook.forecast.seasons,
        "drivers": [effect._asdict() for effect in driver_effects(outlook)],
        "special_days": [
            {"name": day.name, "date": series.period_name(series.asked[day.period])}
            | {"effect": day.change, "is_share": day.is_share, "times_seen": day.times_seen}
            for day in outlook.forecast.special_days
            if day.period < series.ahead
        ],
        "backtest": outlook.backtest and asdict(outlook.backtest),
    }


def _bounds(row: Floats) -> dict[str, object]:
    values = map(or_null, row.tolist())
    return dict(zip(_BOUNDS, values, strict=True))
