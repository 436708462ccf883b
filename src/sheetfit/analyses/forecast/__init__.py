"""Forecasts of cells: one series or many, by period and in total."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from sheetfit.analyses.forecast.choices import choices_for, require_compatible, require_floor
from sheetfit.analyses.forecast.outlook import Outlook, bounds_of
from sheetfit.analyses.forecast.plans import require_likely_plan
from sheetfit.analyses.forecast.spans import require_actuals, span_name, spans_of
from sheetfit.cells.errors import NA, VALUE, CellError, RefusalError, cell_error
from sheetfit.cells.forecast.reader import read_histories
from sheetfit.cells.forecast.series import TOTAL, Failure, Series
from sheetfit.cells.grid.packing import Cells
from sheetfit.cells.options.specs import ForecastSpec
from sheetfit.core.arrays import Floats
from sheetfit.core.errors import FitError
from sheetfit.core.forecast.backtest import MOST_CUTS, choose_cuts, score
from sheetfit.core.forecast.forecaster import History, forecast_each
from sheetfit.core.forecast.oddities import odd_share
from sheetfit.core.forecast.prediction import Forecast
from sheetfit.core.forecast.totals import Span
from sheetfit.core.text import listed, quoted

# Each of many series is made again from fewer dates than one alone, to save time.
_CUTS_FOR_MANY = 8
_NAMES_SHOWN = 3

# Each forecast goes by the number of the last periods that it was made without.
type Forecasts = dict[int, Forecast]


class Rows(NamedTuple):
    """One series' part of the table. `bounds` is NaN where there is an `error`."""

    name: str
    bounds: Floats
    error: CellError | None


@dataclass(frozen=True, eq=False)
class Outlooks:
    """With one series, `parts` is empty. With several, `whole` is their total."""

    # This is the one series or the summed history, whose dates all share.
    series: Series
    spec: ForecastSpec
    whole: Outlook | Failure
    parts: Sequence[Outlook | Failure]
    # These are what the option total asks for, if anything.
    spans: Sequence[Span]
    # These columns only add up others, and are left out.
    total_names: Sequence[str]

    @property
    def sound(self) -> list[Outlook]:
        return [part for part in self.parts if isinstance(part, Outlook)]

    @property
    def days(self) -> Floats:
        """The date of each row of the table."""
        if self.spans:
            return np.array([span.first_day for span in self.spans])
        return self.series.schedule.days[self.series.asked]

    @property
    def dates(self) -> list[int | str]:
        """Each row of the table, as its label, its ISO date or its number."""
        if self.spans:
            return [span_name(self.series, span, str(self.spec.total)) for span in self.spans]
        return list(map(self.series.period_name, self.series.asked))

    def rows(self) -> list[Rows]:
        """Give the table: each series, and then the whole."""
        missing = np.full((len(self.days), 3), np.nan)
        return [
            Rows(each.name, missing, each.error)
            if isinstance(each, Failure)
            else Rows(each.series.name, self.bounds(each), None)
            for each in (*self.parts, self.whole)
        ]

    def bounds(self, outlook: Outlook) -> Floats:
        if self.spans:
            return np.array([outlook.total(span).bounds for span in self.spans])
        return outlook.bounds


def analyse_forecast(
    known_y: Cells,
    dates: Cells,
    spec: ForecastSpec,
    with_backtest: bool = False,
    drivers: Cells = None,
) -> Outlooks:
    if spec.periods is None:
        raise RefusalError(VALUE, "Say how many periods to forecast.", remedy="periods=12")
    whole, parts, total_names = read_histories(known_y, dates, drivers, spec.periods, spec)
    require_compatible(spec, whole, parts)
    spans = [] if spec.total in (None, "each") else spans_of(whole, str(spec.total), spec)
    most_cuts = _CUTS_FOR_MANY if parts else MOST_CUTS
    cuts = choose_cuts(whole.history, whole.schedule, most_cuts) if with_backtest else []
    cuts_back = [len(whole.history) - cut for cut in cuts]
    wanted = [*cuts_back, 1, 0] if with_backtest else [0]
    parts = [part if isinstance(part, Failure) else _checked(part, spec, spans) for part in parts]
    if not parts:
        _require_usable(whole, spec, spans)
    every = [*(part for part in parts if isinstance(part, Series)), whole]
    found = dict(zip(every, _forecast(every, spec, wanted), strict=True))
    if not parts:
        require_likely_plan(whole, found[whole][0], spans)
        require_floor(whole, found[whole][0], spans, spec)
        outlook = _outlook(whole, spec, found[whole], cuts_back)
        return Outlooks(whole, spec, outlook, [], spans, total_names)

    outlooks: list[Outlook | Failure] = []
    for part in parts:
        if isinstance(part, Series):
            try:
                require_likely_plan(part, found[part][0], spans)
                require_floor(part, found[part][0], spans, spec)
                outlooks.append(_outlook(part, spec, found[part], cuts_back))
            except FitError as error:
                outlooks.append(Failure(part.name, cell_error(error)))
        else:
            outlooks.append(part)
    result = Outlooks(whole, spec, _no_total(outlooks), outlooks, spans, total_names)
    if len(result.sound) < len(outlooks):
        return result
    total = _outlook(whole, spec, found[whole], cuts_back, [found[part] for part in every[:-1]])
    return replace(result, whole=replace(total, parts=result.sound))


def _require_usable(series: Series, spec: ForecastSpec, spans: Sequence[Span]) -> None:
    choices_for(series, spec)
    if spans:
        require_actuals(series, spans)


def _checked(series: Series, spec: ForecastSpec, spans: Sequence[Span]) -> Series | Failure:
    try:
        _require_usable(series, spec, spans)
    except FitError as error:
        return Failure(series.name, cell_error(error))
    return series


def _forecast(every: Sequence[Series], spec: ForecastSpec, wanted: list[int]) -> list[Forecasts]:
    """Forecast each series to the end of its schedule. The last may be the sum of the others."""
    histories = []
    for series in every:
        is_sum = len(every) > 1 and series is every[-1]
        choices = choices_for(series, replace(spec, log=None) if is_sum else spec)
        values = _without_launches(series, every[:-1]) if is_sum else series.history
        drivers = series.driver_values
        histories.append(History(values, series.schedule, choices, drivers, series.holidays))
    cuts = [[len(series.history) - back for back in wanted] for series in every]
    ahead = len(every[-1].schedule.days) - len(every[-1].history)
    return [
        {len(series.history) - cut: forecast for cut, forecast in own.items()}
        for series, own in zip(every, forecast_each(histories, cuts, ahead), strict=True)
    ]


def _without_launches(whole: Series, parts: Sequence[Series]) -> Floats:
    """Carry each late series back at its first value, or its start would pass for a shock."""
    values = whole.history.copy()
    for part in parts:
        values[: len(values) - len(part.history)] += part.history[0]
    return values


def _outlook(
    series: Series,
    spec: ForecastSpec,
    forecasts: Forecasts,
    cuts_back: Sequence[int],
    parts: Sequence[Forecasts] = (),
) -> Outlook:
    history, now = series.history, forecasts[0]
    made = [back for back in cuts_back if back in forecasts]
    earlier = {
        len(history) - back: bounds_of(
            forecasts[back], [part[back] for part in parts if back in part], spec.level
        )[: series.ahead]
        for back in made
    }
    lacks_season = any({*now.seasons} & {*forecasts[back].unseen_seasons} for back in made)
    backtest = score(history, series.schedule, earlier, lacks_season)
    share = odd_share(history[-1], forecasts[1]) if 1 in forecasts else None
    return Outlook(series, spec, now, backtest, share)


def _no_total(outlooks: Sequence[Outlook | Failure]) -> Failure:
    names = [quoted(each.name) for each in outlooks if isinstance(each, Failure)]
    shown = names[:_NAMES_SHOWN]
    if len(names) > _NAMES_SHOWN:
        shown.append(f"{len(names) - _NAMES_SHOWN:,} more")
    reason = f"There is no total, as {listed(shown or [''])} can't be forecast"
    return Failure(TOTAL, CellError(NA, f"{reason}; mend that first, or leave it out."))
