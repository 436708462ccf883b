"""`sheetfit.forecast` and its result."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from sheetfit.analyses.forecast import Outlook, analyse_forecast
from sheetfit.api.arguments import as_arrays, dates_or_index, is_spelling, read_keywords, selected
from sheetfit.api.results import Result, as_frame
from sheetfit.cells.options.specs import ForecastSpec
from sheetfit.core.arrays import quiet_arithmetic
from sheetfit.core.errors import FitError
from sheetfit.core.time.calendar import as_dates
from sheetfit.formulas.forecast import FORECAST_HEADINGS
from sheetfit.reports.document import Document
from sheetfit.reports.forecast import forecast_report
from sheetfit.reports.forecast.text import opening, warnings

if TYPE_CHECKING:
    from pandas import DataFrame


class Forecast(Result):
    """A forecast, with its back-test."""

    def __init__(self, outlook: Outlook) -> None:
        self._outlook = outlook

    def table(self) -> DataFrame:
        """The table of LR_FORECAST, by date, or by number where the periods have no dates."""
        outlook, (date, *headings) = self._outlook, FORECAST_HEADINGS
        days = outlook.series.schedule.days[-outlook.series.ahead :]
        index = days.astype(int) if outlook.unit == "period" else as_dates(days).astype("M8[us]")
        bounds = np.where(np.isfinite(outlook.bounds), outlook.bounds, np.nan)
        return as_frame(bounds, headings, index).rename_axis(date)

    def _document(self) -> Document:
        return forecast_report(self._outlook)

    @quiet_arithmetic()
    def _headline(self) -> tuple[str, DataFrame]:
        return " ".join([opening(self._outlook), *warnings(self._outlook)]), self.table()


@quiet_arithmetic()
def forecast(
    y: ArrayLike | str,
    periods: int,
    *,
    data: DataFrame | None = None,
    dates: ArrayLike | str | None = None,
    **options: object,
) -> Forecast:
    """Forecast the periods after the last value. With `data`, y and dates may be column names.

    Every option of LR_FORECAST is a keyword. Without `dates`, any dates in the index or in
    `data` are used, and otherwise the index numbers the periods.
    """
    if is_spelling(dates, data):
        options["dates"], dates = dates, None
    spec = read_keywords(
        options | {"periods": periods}, ForecastSpec, ["periods"], "sheetfit.forecast"
    )
    given = as_arrays(known_y=selected(data, y, "y"), dates=selected(data, dates, "dates"))
    values = given["known_y"]
    if np.ndim(values) == 0 or np.shape(values)[1:] not in ((), (1,)):
        raise FitError(f"y must be one column, but has shape {np.shape(values)}.")
    if dates is None:
        given["dates"] = dates_or_index(data, values)
    cells = spec.reading.prepared(given)
    return Forecast(analyse_forecast(cells["known_y"], cells["dates"], spec, with_backtest=True))
