"""History, forecast and band on a date axis."""

import numpy as np

from sheetfit.analyses.forecast.outlook import Outlook
from sheetfit.core.arrays import Floats
from sheetfit.core.forecast.forecaster import first_period_used
from sheetfit.core.text import counted, percent
from sheetfit.reports.charts import (
    BLUE,
    FITTED_LINE,
    GUIDE_LINE,
    Chart,
    Layer,
    Look,
    Variable,
    fitted_axis,
    time_axis,
)
from sheetfit.reports.document import Charts
from sheetfit.reports.forecast.wording import amount_format, date_format, date_words, outcome_of
from sheetfit.reports.quantities import GENERAL

_BAND = "#F6D9C3"
# Of history; any more would squeeze the forecast into a corner.
_TIMES_THE_FORECAST, _FEWEST_SHOWN = 10, 60
_MOST_DAYS_SHOWN, _CROWDED = 400, 200


def forecast_chart(outlook: Outlook) -> Charts:
    series, schedule = outlook.series, outlook.series.schedule
    in_years = 2.2 * schedule.periods_in_year if "year" in outlook.forecast.seasons else 0
    length = max(_TIMES_THE_FORECAST * series.ahead, _FEWEST_SHOWN, in_years)
    if schedule.is_daily:
        length = min(length, max(_MOST_DAYS_SHOWN, 2 * series.ahead))
    first = max(schedule.length - length, first_period_used(schedule))
    past = schedule.positions[
        (schedule.positions >= first) & (series.serials[schedule.positions] >= 0)
    ]
    actual, serials = (
        series.history[past],
        np.append(series.serials[past], series.serials[series.asked]),
    )

    outcome, code = outcome_of(outlook), amount_format(outlook, outlook.bounds)

    def ahead(heading: str, at_last_value: float, values: Floats) -> Variable:
        gaps = np.full(len(past) - 1, np.nan)
        return Variable(heading, np.concatenate([gaps, [at_last_value], values]), code)

    level, (forecast, lower, upper) = percent(outlook.spec.level), outlook.bounds.T
    dates = Variable("Date", serials, date_format(outlook))
    x_axis = time_axis(len(serials), None if outlook.unit == "period" else np.ptp(serials), ticks=9)
    if series.dates.label is not None:
        dates = Variable("Period", [date_words(outlook, each) for each in (*past, *series.asked)])
        x_axis = time_axis(len(serials), None, ticks=9)._replace(number_format=GENERAL)
    history = Variable(outcome.name, actual, code)
    middle, bottom = ahead("Forecast", actual[-1], forecast), ahead("Lower", actual[-1], lower)
    layers = [
        Layer("area", dates, bottom, Look(None), is_in_legend=False),
        Layer("area", dates, ahead(f"{level} range", 0.0, upper - lower), Look(_BAND)),
        Layer("line", dates, history, Look(BLUE, 1.75 if len(past) < _CROWDED else 1.0)),
        Layer("line", dates, middle, FITTED_LINE if len(past) < _CROWDED else GUIDE_LINE),
    ]
    title = f"History and forecast, with its {level} range"
    chart = Chart(
        title,
        f"Line chart of {outcome.name}. {title}",
        layers,
        x_axis,
        fitted_axis(history, outcome, actual, lower, upper, ticks=7),
        data=[dates, history, middle, bottom, ahead("Upper", actual[-1], upper)],
    )
    is_whole = len(past) == len(schedule.positions)
    notes = [] if is_whole else [f"The chart shows the last {counted(len(past), outlook.unit)}."]
    return Charts([chart], across=1, size="usual", notes=notes)
