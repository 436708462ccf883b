"""`sheetfit.forecast` and its result."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from sheetfit.analyses.forecast import Outlooks, analyse_forecast
from sheetfit.analyses.forecast.effects import driver_effects
from sheetfit.analyses.forecast.headline import headline_of
from sheetfit.analyses.forecast.outlook import Outlook
from sheetfit.api.arguments import as_arrays, dates_or_index, is_spelling, read_keywords, selected
from sheetfit.api.results import Result, as_frame
from sheetfit.cells.options.specs import ForecastSpec
from sheetfit.core.arrays import quiet_arithmetic
from sheetfit.core.errors import FitError
from sheetfit.core.time.calendar import as_dates
from sheetfit.formulas.forecast import FORECAST_HEADINGS, SERIES
from sheetfit.reports.document import Document
from sheetfit.reports.forecast import forecast_report
from sheetfit.reports.forecast.key_figures import title
from sheetfit.reports.forecast.text import opening, warnings

if TYPE_CHECKING:
    from pandas import DataFrame


class Forecast(Result):
    """A forecast of one series or of several, with its back-test."""

    def __init__(self, found: Outlooks) -> None:
        self._found = found

    @quiet_arithmetic()
    def table(self) -> DataFrame:
        """The table of LR_FORECAST, by date, label or number. Several series go by name first."""
        found, (date, *headings) = self._found, FORECAST_HEADINGS
        given, rows = found.series.dates, found.rows()
        is_dated = given.label is None and not given.are_numbered
        dates = as_dates(found.days).astype("M8[us]") if is_dated else np.array(found.dates)
        bounds = np.vstack([each.bounds for each in rows])
        index = np.tile(dates, len(rows))
        names = np.repeat([each.name for each in rows], len(dates))
        table = as_frame(
            np.where(np.isfinite(bounds), bounds, np.nan),
            headings,
            [names, index] if found.parts else index,
        )
        return table.rename_axis([SERIES, date] if found.parts else date)

    @quiet_arithmetic()
    def drivers(self) -> DataFrame:
        """Each driver's effect on one period, for a step up in it. Several series go by name."""
        found = self._found
        every = [each for each in (*found.parts, found.whole) if isinstance(each, Outlook)]
        rows = [
            (each.series.name, own.name, own.step, own.effect, own.lower, own.upper, own.is_share)
            for each in every
            for own in driver_effects(each)
        ]
        headings = [SERIES, "Driver", "Step", "Effect", "Lower", "Upper", "Is share"]
        table = as_frame(rows, headings).set_index(headings[:2])
        return table if found.parts else table.droplevel(SERIES)

    @property
    def failures(self) -> dict[str, str]:
        """Why each series that has NaN in the table can't be forecast, by its name."""
        every = (*self._found.parts, self._found.whole)
        return {each.name: each.error.reason for each in every if not isinstance(each, Outlook)}

    def _document(self) -> Document:
        return forecast_report(self._found)

    @quiet_arithmetic()
    def _headline(self) -> tuple[str, DataFrame]:
        whole = self._found.whole
        if not isinstance(whole, Outlook):
            return whole.error.reason, self.table()
        heading = title(whole, headline := headline_of(self._found))
        finding = opening(whole, with_last=headline is not None)
        return " ".join([heading, finding, *warnings(whole)]), self.table()


@quiet_arithmetic()
def forecast(
    y: ArrayLike | str | Sequence[str],
    periods: int,
    *,
    data: DataFrame | None = None,
    dates: ArrayLike | str | None = None,
    drivers: ArrayLike | str | Sequence[str] | None = None,
    **options: object,
) -> Forecast:
    """Forecast the periods after the last value. With `data`, the columns may go by their names.

    Several columns of y are forecast each, with their total. The `drivers` run on past the last
    value of y, which is NaN in the rows that hold their plan.

    Every option of LR_FORECAST is a keyword. Without `dates`, any dates in the index or in
    `data` are used, and otherwise the index numbers the periods.
    """
    if is_spelling(dates, data):
        options["dates"], dates = dates, None
    spec = read_keywords(
        options | {"periods": periods}, ForecastSpec, ["periods"], "sheetfit.forecast"
    )
    given = as_arrays(known_y=selected(data, y, "y"), dates=selected(data, dates, "dates"))
    given |= as_arrays(drivers=selected(data, drivers, "drivers"))
    values = given["known_y"]
    if np.ndim(values) not in (1, 2):
        raise FitError(f"y must be one column or several, but has shape {np.shape(values)}.")
    if dates is None:
        given["dates"] = dates_or_index(data, values)
    cells = spec.reading.prepared(given)
    known_y, days, plans = cells["known_y"], cells["dates"], cells["drivers"]
    return Forecast(analyse_forecast(known_y, days, spec, with_backtest=True, drivers=plans))
