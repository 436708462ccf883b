"""The country whose holidays a daily history seems to keep."""

import numpy as np

from sheetfit.analyses.forecast.outlook import Outlook
from sheetfit.core.forecast.forecaster import History, Prepared
from sheetfit.core.time.holidays import fitting_country


def likely_country(outlook: Outlook) -> str | None:
    series = outlook.series
    if outlook.spec.holidays or not series.schedule.is_daily or series.dates.are_fiscal:
        return None
    drivers = series.driver_values
    special = Prepared.of(History(series.history, series.schedule, drivers=drivers)).special
    if special is None or not special.known_by(count := len(special.changes)):
        return None
    days = special.days[:count].astype(int)
    is_telling = special.is_busy[:count] & ~np.isnan(special.changes)
    return fitting_country(set(days[special.is_odd].tolist()), set(days[is_telling].tolist()))
