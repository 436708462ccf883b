"""The outcome that would have come without ads: a level, trend, season and controls."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from sheetfit.core.ad_spend.history import History
from sheetfit.core.ad_spend.oddities import is_peak, yearly_peaks
from sheetfit.core.arrays import Floats, Indexes
from sheetfit.core.time.calendar import YEAR

MIN_ROWS_FOR_TREND = 12
# Spend often follows the season, so some season is always allowed for once it could show.
MIN_YEARS_FOR_SEASON = 0.75
# A sharp peak, such as Christmas, must have been seen twice.
MIN_YEARS_FOR_PEAKS = 1.9
_FADING, _DAILY_FADING = 0.45, 0.75
# In standard deviations.
_BURST = 0.7
_WAVES = (2, 3, 4, 6, 9, 13)


@dataclass(frozen=True)
class Baseline:
    length: int
    days: float | None
    has_trend: bool = False
    has_weekdays: bool = False
    # Pairs of a sine and a cosine, with 1, 2, 3 and so on cycles in a year.
    waves: int = 0
    # The trend may turn at this many evenly spaced points.
    turns: int = 0
    # The periods of each sharp yearly peak.
    peaks: tuple[tuple[int, ...], ...] = ()
    # Periods that follow unknown spend, whose carry-over a fading term stands in for.
    restarts: tuple[int, ...] = ()
    # Stand-ins for demand that wasn't recorded, each with a value for every period of the history.
    demand: tuple[tuple[float, ...], ...] = ()

    def columns(self, periods: Indexes, controls: Floats) -> Floats:
        """Those of the level, then those of the season, and then the controls."""
        return np.column_stack([*self._level(periods), *self._season(periods), controls])

    @property
    def season_width(self) -> int:
        return 6 * self.has_weekdays + len(self.peaks) + 2 * self.waves

    def with_demand(self, history: History, series: Floats) -> Baseline:
        """Add a stand-in for each column of `series`, which has a row for each fitted row."""
        swings = series - series.mean(axis=0)
        # Demand comes in bursts, so its high end gets a slope of its own.
        swings = np.hstack([swings, np.maximum(swings - _BURST * swings.std(axis=0), 0.0)])
        values = np.zeros((self.length, swings.shape[1]))
        values[history.fitted_rows] = swings - swings.mean(axis=0)
        return replace(self, demand=(*self.demand, *map(tuple, values.T.tolist())))

    def _level(self, periods: Indexes) -> Iterator[Floats]:
        time = periods / self.length
        yield np.ones(len(periods))
        if self.has_trend:
            yield time - 0.5
        for turn in range(1, self.turns + 1):
            yield abs(time - turn / (self.turns + 1))
        for restart in self.restarts:
            fading = _DAILY_FADING if self.days == 1 else _FADING
            yield (periods >= restart) * fading ** abs(periods - restart)
        for series in self.demand:
            # After the history, demand is taken to be at its mean of 0.
            yield np.append(series, 0.0)[periods.clip(max=self.length)]

    def _season(self, periods: Indexes) -> Iterator[Floats]:
        for day in range(1, 7) if self.has_weekdays else ():
            yield 1.0 * (periods % 7 == day)
        for peak in self.peaks:
            yield is_peak(periods, peak, self.length, self.days or 1).astype(float)
        angles = 2 * np.pi * periods * (self.days or 0) / YEAR
        for cycles in range(1, self.waves + 1):
            yield from (np.sin(cycles * angles), np.cos(cycles * angles))

    def fitted_columns(self, history: History) -> Floats:
        return self.columns(history.fitted_rows, history.controls[history.fitted_rows])


def baselines(history: History, spare_rows: int) -> list[Baseline]:
    """List the baselines that the history can support, the simplest first."""
    plain = Baseline(len(history.outcome), history.days)
    if history.calendar is None or spare_rows < MIN_ROWS_FOR_TREND:
        return [plain]
    has_weekdays = history.unit == "day" and spare_rows >= 21
    peaks = () if history.days is None else yearly_peaks(history.outcome, history.days)
    restarts = np.flatnonzero(np.diff(history.is_spend_known.astype(int)) > 0) + 1
    # Gaps as frequent as weekends are the calendar's own, and hide no spend.
    rare = tuple(restarts.tolist()) if 10 * len(restarts) <= min(spare_rows, 200) else ()
    trend = replace(plain, has_trend=True, has_weekdays=has_weekdays, peaks=peaks, restarts=rare)
    years = np.ptp(history.fitted_rows) * (history.days or 0) / YEAR
    return [
        candidate
        for candidate in _richer(trend, float(years))
        if 2 * (2 * candidate.waves + candidate.turns) < spare_rows
    ] or [trend]


def _richer(trend: Baseline, years: float) -> Iterator[Baseline]:
    if years < MIN_YEARS_FOR_SEASON or trend.days is None:
        yield trend
        return
    most = int((YEAR / trend.days - 0.5) / 2)
    waves = _WAVES if years >= MIN_YEARS_FOR_PEAKS else _WAVES[:1]
    for count in sorted({min(count, most) for count in waves}):
        for turns in sorted({0, min(round(years) - 1, 8)}):
            yield replace(trend, waves=count, turns=turns)
