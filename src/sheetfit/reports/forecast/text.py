"""What the Forecast report says in words."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from sheetfit.analyses.forecast import Outlooks
from sheetfit.analyses.forecast.country import likely_country
from sheetfit.analyses.forecast.outlook import Outlook
from sheetfit.analyses.forecast.plans import far_plan
from sheetfit.analyses.row_counts import of_forecast, row_list
from sheetfit.cells.options.option_text import options_text
from sheetfit.core.arrays import Floats
from sheetfit.core.forecast.backtest import LAST_VALUE
from sheetfit.core.forecast.forecaster import first_period_used
from sheetfit.core.text import counted, listed, percent, quoted
from sheetfit.core.time.holidays import country_name
from sheetfit.reports.forecast.wording import date_words, decimals_of, outcome_of, period_words
from sheetfit.reports.quantities import Quantity

ASSUMPTION = (
    "A forecast assumes that the future resembles the past. Ranges can't be added up, so each "
    "total has its own."
)
_EACH_MODEL = (
    "Each series has a model of its own, and the total is their sum. The total's range, season and "
    "effects come from a model of the summed history."
)
_NEGLIGIBLE, _FAR_BETTER = 1e-4, 0.7
_SEASONS = {"year": "a yearly season", "week": "the day of the week"}


def opening(outlook: Outlook, with_last: bool = True) -> str:
    now = len(outlook.series.history)
    ends = {now: outlook.bounds[0], now + len(outlook.bounds) - 1: outlook.bounds[-1]}
    if not with_last:
        ends.popitem()
    if not ends:
        return " ".join(_verdict(outlook))
    level = percent(outlook.spec.level)
    expected = listed([_expected(outlook, period, row, level) for period, row in ends.items()])
    return " ".join([f"Expect {expected}.", *_verdict(outlook)])


def _expected(outlook: Outlook, period: int, bounds: Floats, level: str) -> str:
    forecast, lower, upper = bounds.tolist()
    margin = (upper - lower) / 2 if upper - lower > 1e-6 * abs(forecast) else 0.0
    y = outcome_of(outlook)
    middle, low, high = (
        f"{y.digits(value, margin / 10)}%" if y.is_percent else y.change_text(value, margin / 10)
        for value in (forecast, lower, upper)
    )
    return f"{middle} for {period_words(outlook, period)} ({level} range: {low} to {high})"


def _verdict(outlook: Outlook) -> Iterator[str]:
    backtest = outlook.backtest
    if np.nanmin(outlook.series.history) == np.nanmax(outlook.series.history):
        yield "The history never changes, so it says nothing of how far the future may differ."
    elif outlook.forecast.rate is not None:
        yield f"Many {outlook.unit}s have none, so this is an average rate; go by the totals."
        return
    elif not outlook.beats_last_value and outlook.is_a_walk:
        yield (
            "This series wanders, as a stock price does: the trend predicts no better than the "
            "last value, so go by the range and not the line."
        )
    elif backtest is None:
        yield "The history is too short for a back-test, so take this as a rough guide."
    elif not outlook.beats_last_value:
        yield "In a back-test, the trend predicts no better than the last value."
    elif backtest.error < _NEGLIGIBLE * backtest.mean_size:
        yield "In a back-test, it was all but exact."
        return
    else:
        gains = [
            _compared(backtest.error, error, name) for name, error in backtest.rule_errors.items()
        ]
        yield f"In a back-test, its error was {listed(gains)}."
    if rule := better_rule(outlook):
        yield f"Repeating the {rule} did much better in the back-test; consider that instead."


def better_rule(outlook: Outlook) -> str | None:
    """Name a seasonal rule that did far better. A slow seller's zeros would flatter any rule."""
    backtest = outlook.backtest
    if backtest is None or outlook.forecast.rate is not None:
        return None
    if backtest.error < _NEGLIGIBLE * backtest.mean_size:
        return None
    rule = min(backtest.rule_errors, key=backtest.rule_errors.__getitem__)
    is_better = rule != LAST_VALUE and backtest.rule_errors[rule] < _FAR_BETTER * backtest.error
    return rule if is_better else None


def _compared(ours: float, theirs: float, rule: str) -> str:
    if math.isclose(ours, theirs, rel_tol=0.02):
        return f"about that of the {rule}"
    if ours > 2 * theirs:
        return f"far above that of the {rule}"
    gap = min(abs(ours / theirs - 1), 0.99)
    return f"{gap:.0%} {'below' if ours < theirs else 'above'} that of the {rule}"


def warnings(outlook: Outlook) -> list[str]:
    fault = far_plan(outlook.series, outlook.series.ahead)
    plans = [f"{fault}. Its effect so far out is a guess, so check that cell."] if fault else []
    return [*_odd_ending(outlook), *plans]


def _odd_ending(outlook: Outlook) -> list[str]:
    series, share = outlook.series, outlook.odd_share
    if share is None or outlook.forecast.rate or (share < 1 and outlook.spec.reading.last):
        return []
    looks, cause = ("unfinished", "not complete") if share < 1 else ("unusual", "a one-off")
    cells = "its cells" if outlook.parts else "that cell"
    return [
        f"The last {outlook.unit}, {date_words(outlook, len(series.history) - 1)} at "
        f"{series.describe(int(series.rows[-1]))}, looks {looks}: it is {share:,.0%} of what was "
        f"expected, and it affects the forecast. If it is {cause}, clear {cells}."
    ]


def notes(found: Outlooks, sources: Sequence[str]) -> list[str]:
    whole, series = found.whole, found.series
    is_one = isinstance(whole, Outlook) and not found.parts
    model = _model_note(whole) if isinstance(whole, Outlook) and is_one else _EACH_MODEL
    return [
        f"{model} Options: {options_text(found.spec)}.",
        *sources,
        of_forecast(series).note,
        *(_caveats(whole) if isinstance(whole, Outlook) else ()),
        *_left_out(found),
        ASSUMPTION,
    ]


def _left_out(found: Outlooks) -> Iterator[str]:
    for reason, rows in found.series.left_out.items():
        if len(rows):
            yield f"Left out as {reason}: {row_list(found.series, rows.tolist())}."
    if found.total_names:
        yield f"Left out as adding up other series: {listed(list(map(quoted, found.total_names)))}."


def _model_note(outlook: Outlook) -> str:
    forecast, schedule, unit = outlook.forecast, outlook.series.schedule, outlook.unit
    parts = ["a level that may wander", *["a trend"] * (forecast.rate is None)]
    parts += [
        *map(_SEASONS.__getitem__, forecast.seasons),
        *["the drivers"] * bool(forecast.drivers),
    ]
    parts += ["holidays"] * bool(forecast.special_days or forecast.has_holidays)
    used = int(np.count_nonzero(schedule.positions >= first_period_used(schedule)))
    whole = (
        "" if used == len(schedule.positions) else f" of {len(schedule.positions):,}, the latest"
    )
    if forecast.is_logged:
        trend = Quantity("").change_text(round(100 * math.expm1(min(forecast.trend, 100)), 3)) + "%"
    else:
        trend = outcome_of(outlook).change_text(
            round(forecast.trend, decimals_of(outlook.bounds) + 2)
        )
    scale = ", all in percent" if forecast.is_logged else ""
    model = f"The model has {listed(parts)}{scale}. It uses {counted(used, unit)}{whole}."
    if forecast.rate is not None:
        return model
    return (
        f"{model} The trend has been {trend} a {unit}, and the forecast keeps "
        f"{forecast.trend_kept:.0%} of it, as the less clear a trend is, the less of it lasts."
    )


def _caveats(outlook: Outlook) -> Iterator[str]:
    series, forecast, backtest = outlook.series, outlook.forecast, outlook.backtest
    if "year" in forecast.unseen_seasons:
        yield "A yearly season takes 15 months of history to show, so none is allowed for."
    elif series.schedule.periods_in_year >= 2 and "year" not in forecast.seasons:
        is_told = outlook.spec.season == "none"
        yield "No season is allowed for." if is_told else "The history shows no yearly season."
    if backtest is not None and backtest.lacks_season:
        yield "The back-test's forecasts had too little history to use the season, unlike this one."
    if gaps := np.flatnonzero(np.isnan(series.history)).tolist():
        shown = ", ".join(date_words(outlook, gap) for gap in gaps[:3])
        shown = f"{shown} and more" if gaps[3:] else shown
        yield f"Gaps, which keep their place in time: {counted(len(gaps), outlook.unit)} ({shown})."
    if series.schedule.lengths is not None:
        yield "The periods differ in length, so each is forecast as a rate times its weeks."
    if country := likely_country(outlook):
        yield (
            f"The days that stand out fit one country's public holidays: {country_name(country)}. "
            f'Add the option "holidays={country}" to allow for them all.'
        )
    if series.holidays and not (series.schedule.is_daily or forecast.has_holidays):
        yield f"No holiday moves between {outlook.unit}s, so the season holds them all."
    if forecast.least == 0 == outlook.bounds.min() and outlook.spec.floor is None:
        yield "The history is never negative, so the forecast and its range stop at zero."
