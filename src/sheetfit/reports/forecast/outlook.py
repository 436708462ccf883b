"""A forecast with the evidence that a report gives for it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property

import numpy as np

from sheetfit.cells.errors import NUM, VALUE, RefusalError
from sheetfit.cells.forecast.reader import Series, read_series
from sheetfit.cells.grid.packing import Cells
from sheetfit.cells.options import Options
from sheetfit.core.arrays import Floats, quiet_arithmetic
from sheetfit.core.calendar import EPOCH
from sheetfit.core.forecast.backtest import LAST_VALUE, Backtest, choose_cuts, score
from sheetfit.core.forecast.fitting import Forecast
from sheetfit.core.forecast.oddities import odd_share
from sheetfit.formulas.forecasts import forecast_series
from sheetfit.reports.quantities import LARGEST_NUMBER, Quantity, decimals_for, require_chartable
from sheetfit.reports.wording import short

# A back-test's errors differ by this much through chance alone; on a random walk, by more.
_CLEARLY_LESS, _CLEARLY_LESS_IN_A_WALK = 0.95, 0.6
_CLEAR_TREND_T = 3.0
_DATE_FORMATS = {"period": "0", "year": "yyyy"} | dict.fromkeys(
    ("month", "two-month period", "quarter", "half-year"), "mmm yyyy"
)
_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec"


@dataclass(frozen=True, eq=False)
class Outlook:
    series: Series
    options: Options
    forecast: Forecast
    backtest: Backtest | None
    # The last value over what was expected, if it is far from that.
    odd_share: float | None
    # How the periods were put together from the user's rows.
    sources: Sequence[str] = ()

    @cached_property
    def bounds(self) -> Floats:
        return self.forecast.bounds(self.options.level)

    @property
    def unit(self) -> str:
        return self.series.schedule.unit

    @cached_property
    def outcome(self) -> Quantity:
        return Quantity(short(self.series.name), self.series.strip.number_format)

    @cached_property
    def decimals(self) -> int:
        size, margin = abs(self.bounds[0, 0]), float(self.bounds[0, 2] - self.bounds[0, 0])
        return decimals_for(size / 10, margin / 10 if margin > 1e-6 * size else 0.0)

    @property
    def number_format(self) -> str:
        # With a separator from 1,000 on, as no forecast is a year.
        return self.outcome.cell_format(self.decimals, 3 * float(abs(self.bounds[:, 0]).max()))

    @property
    def date_format(self) -> str:
        return _DATE_FORMATS.get(self.unit, "d mmm yyyy")

    def date_text(self, period: int) -> str:
        """In English, whatever the computer's language, as the rest of the report is."""
        days = float(self.series.schedule.days[period])
        if self.unit == "period":
            return f"period {days:.0f}"
        day = EPOCH + timedelta(days)
        parts = {"d": str(day.day), "mmm": _MONTHS.split()[day.month - 1], "yyyy": str(day.year)}
        return re.sub(r"\w+", lambda code: parts[code[0]], self.date_format)

    def period_text(self, period: int) -> str:
        """So that a quarter's figure isn't taken for a month's, nor a week's for a day's."""
        date = self.date_text(period)
        if self.unit in ("period", "day", "working day", "month", "year"):
            return date
        day = EPOCH + timedelta(float(self.series.schedule.days[period]))
        link = "dated" if self.unit not in _DATE_FORMATS else "from" if day.day <= 15 else "to"
        return f"the {self.unit} {link} {date}"

    @property
    def is_a_walk(self) -> bool:
        """Whether surprises mostly stay, with no season or clear trend to steer by."""
        forecast = self.forecast
        is_steered = forecast.seasons or abs(forecast.trend_t) > _CLEAR_TREND_T
        return forecast.lasting_share > 0.5 and not is_steered

    @property
    def beats_last_value(self) -> bool:
        if self.backtest is None:
            return not self.is_a_walk
        bar = _CLEARLY_LESS_IN_A_WALK if self.is_a_walk else _CLEARLY_LESS
        return self.backtest.error < bar * self.backtest.rule_errors[LAST_VALUE]


@quiet_arithmetic()
def make_outlook(
    known_y: Cells, dates: Cells, options: Options, sources: Sequence[str] = ()
) -> Outlook:
    if options.periods is None:
        raise RefusalError(VALUE, "Say how many periods to forecast.", remedy="periods=12")
    series = read_series(known_y, dates, options.periods, options)
    history, schedule, now = series.history, series.schedule, len(series.history)
    require_chartable(np.nanmax(abs(history), keepdims=True))
    cuts = choose_cuts(history, schedule)
    forecasts = forecast_series(series, options, [*cuts, now - 1, now])
    if not (abs(forecasts[now].bounds(options.level)) < LARGEST_NUMBER).all():
        raise RefusalError(NUM, "The forecast grows too large to chart; forecast fewer periods.")
    backtest = score(
        history, schedule, {c: forecasts[c] for c in cuts}, forecasts[now], options.level
    )
    expected = forecasts.get(now - 1)
    share = None if expected is None else odd_share(history[-1], expected)
    return Outlook(series, options, forecasts[now], backtest, share, sources)
