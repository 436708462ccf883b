"""What comes next in a dated series, or in several."""

from collections.abc import Sequence
from dataclasses import replace

from sheetfit.analyses.forecast import analyse_forecast
from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.cells.grid.packing import Cells
from sheetfit.cells.options.specs import ForecastSpec
from sheetfit.cells.table.numbers import read_count
from sheetfit.cells.table.rows import Value
from sheetfit.formulas.catalog import EVERY_NUMBER, Job, Result, worksheet_function
from sheetfit.formulas.layout import table

SERIES = "Series"
FORECAST_HEADINGS = ("Date", "Forecast", "Lower", "Upper")


@worksheet_function(
    Job.PREDICT,
    required=3,
    example="O1:O13, N1:N13, 4",
    units={EVERY_NUMBER: "known_y", "Date": "dates"},
)
def lr_forecast(
    known_y: Cells, dates: Cells, periods: Cells, options: ForecastSpec, drivers: Cells
) -> Result:
    """Date, Forecast, Lower and Upper for the periods after the last value, or for each quarter or
    year with the option total. Several columns of known_y get a first column Series, and a Total.
    """
    count = read_count(periods, "periods", "periods, such as 12")
    if options.year_end and options.total not in ("quarter", "year"):
        raise RefusalError(VALUE, "The option year_end needs total=quarter or total=year; add one.")
    found = analyse_forecast(known_y, dates, replace(options, periods=count), drivers=drivers)
    given = found.series.dates
    days = found.dates if given.label else given.as_serials(found.days).tolist()
    cells: list[Sequence[Value]] = [[SERIES, *FORECAST_HEADINGS]]
    for name, bounds, error in found.rows():
        figures = bounds.tolist() if error is None else [[error] * 3] * len(days)
        cells += ([name, day, *row] for day, row in zip(days, figures, strict=True))
    return table(cells if found.parts else [row[1:] for row in cells])
