"""The forecast of one series, or of the total of several, with the evidence for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sheetfit.analyses.forecast.spans import actual_in
from sheetfit.cells.forecast.series import Series
from sheetfit.cells.options.specs import ForecastSpec
from sheetfit.core.arrays import Floats
from sheetfit.core.forecast.backtest import LAST_VALUE, Backtest
from sheetfit.core.forecast.prediction import Forecast
from sheetfit.core.forecast.totals import Span, around_sum

# A back-test's errors differ by this much through chance alone; on a random walk, by more.
_CLEARLY_LESS, _CLEARLY_LESS_IN_A_WALK = 0.95, 0.6
_CLEAR_TREND_T = 3.0


class Total(NamedTuple):
    """The sum of a span's periods. `bounds` has it and its range, with the actuals included."""

    actual: float
    bounds: Floats


@dataclass(frozen=True, eq=False)
class Outlook:
    series: Series
    spec: ForecastSpec
    # For a total, this is the forecast of the summed history, which gives only the range.
    forecast: Forecast
    # These two are found only where they are asked for, and the history is long enough.
    backtest: Backtest | None = None
    # The last value over what was expected, if it is far from that.
    odd_share: float | None = None
    # A total is the sum of these.
    parts: Sequence[Outlook] = ()

    @cached_property
    def bounds(self) -> Floats:
        """For each period asked for: its forecast, lower bound and upper bound."""
        parts = [part.forecast for part in self.parts]
        return bounds_of(self.forecast, parts, self.spec.level)[: self.series.ahead]

    def total(self, span: Span) -> Total:
        """A span counts its periods from the first that is forecast, so its actuals are below 0."""
        actual = self.actual(span)
        if span.stop <= 0:
            return Total(actual, np.full(3, actual))
        if self.parts:
            forecast = np.array([sum(part.forecast.sum_of(span.ahead) for part in self.parts)])
            whole = self.forecast.total(span.ahead, self.spec.level)[None]
            least = min(part.forecast.least for part in self.parts)
            return Total(actual, actual + around_sum(forecast, whole, least)[0])
        return Total(actual, actual + self.forecast.total(span.ahead, self.spec.level))

    def actual(self, span: Span) -> float:
        if self.parts:
            return sum(part.actual(span) for part in self.parts)
        return actual_in(self.series, span)

    @property
    def dates(self) -> Sequence[int | str]:
        """Each period asked for, as its label, its ISO date or its number."""
        return list(map(self.series.period_name, self.series.asked))

    @property
    def unit(self) -> str:
        return self.series.schedule.unit

    @property
    def is_a_walk(self) -> bool:
        """Whether surprises mostly stay, with no season or clear trend to steer by."""
        forecast = self.forecast
        is_steered = forecast.seasons or forecast.drivers or abs(forecast.trend_t) > _CLEAR_TREND_T
        return forecast.lasting_share > 0.5 and not is_steered

    @property
    def beats_last_value(self) -> bool:
        if self.backtest is None:
            return not self.is_a_walk
        bar = _CLEARLY_LESS_IN_A_WALK if self.is_a_walk else _CLEARLY_LESS
        return self.backtest.error < bar * self.backtest.rule_errors[LAST_VALUE]


def bounds_of(forecast: Forecast, parts: Sequence[Forecast], level: float) -> Floats:
    """Give a forecast's rows or, if it is that of a summed history, those of its parts' sum."""
    if not parts:
        return forecast.bounds(level)
    total = np.sum([part.middle for part in parts], axis=0)
    return around_sum(total, forecast.bounds(level), min(part.least for part in parts))
