"""History, forecast and band on a date axis."""

import numpy as np

from sheetfit.core.arrays import Floats
from sheetfit.core.forecast.fitting import first_period_used
from sheetfit.core.text import counted, percent
from sheetfit.reports import charts
from sheetfit.reports.forecast.outlook import Outlook
from sheetfit.reports.page import BLUE, DataColumn, Page

_BAND = "#F6D9C3"
# Of history; any more would squeeze the forecast into a corner.
_TIMES_THE_FORECAST, _FEWEST_SHOWN = 10, 60


def add_chart(page: Page, outlook: Outlook) -> list[str]:
    """Gives a note if some of the history isn't shown."""
    series, schedule = outlook.series, outlook.series.schedule
    in_years = 2.2 * schedule.periods_in_year * ("year" in outlook.forecast.seasons)
    length = max(_TIMES_THE_FORECAST * series.ahead, _FEWEST_SHOWN, in_years)
    first = max(schedule.length - length, first_period_used(schedule))
    past = schedule.positions[
        (schedule.positions >= first) & (series.serials[schedule.positions] >= 0)
    ]
    actual, serials = (
        series.history[past],
        np.append(series.serials[past], series.serials[-series.ahead :]),
    )

    def column(heading: str, at_last_value: float, ahead: Floats) -> DataColumn:
        values = np.concatenate([np.full(len(past) - 1, np.nan), [at_last_value], ahead])
        return page.data_column(heading, values, outlook.number_format)

    level, (forecast, lower, upper) = percent(outlook.options.level), outlook.bounds.T
    dates = page.data_column("Date", serials, outlook.date_format)
    history = page.data_column(outlook.outcome.name, actual, outlook.number_format)
    middle, bottom = column("Forecast", actual[-1], forecast), column("Lower", actual[-1], lower)
    column("Upper", actual[-1], upper)
    width = column(f"{level} range", 0.0, upper - lower)

    title = f"History and forecast, with its {level} range"
    chart = charts.new_chart(page.book, "area", title, hidden_legends=[0], subtype="stacked")
    charts.add_filled(chart, dates, bottom, _BAND, fill={"none": True})
    charts.add_filled(chart, dates, width, _BAND)
    lines = page.book.add_chart({"type": "line"})
    thickness = 1.75 if len(past) < 200 else 1.0
    charts.add_line(
        lines, history.heading, dates.values, history.values, color=BLUE, width=thickness
    )
    charts.add_line(lines, middle.heading, dates.values, middle.values, **charts.FITTED_LINE)
    chart.combine(lines)
    chart.set_x_axis(
        charts.time_axis(
            len(serials), None if outlook.unit == "period" else np.ptp(serials), ticks=9
        )
    )
    chart.set_y_axis(
        charts.fitted_axis(history.heading, outlook.outcome, actual, lower, upper, ticks=7)
    )
    page.chart_row((chart, f"Line chart of {outlook.outcome.name}. {title}"), rows=18)
    page.gap()
    is_whole = len(past) == len(schedule.positions)
    return [] if is_whole else [f"The chart shows the last {counted(len(past), outlook.unit)}."]
