"""The Forecast report: what to expect, a chart, the back-test, then the figures."""

from typing import Any

from sheetfit.cells.options import FORECAST_OPTIONS
from sheetfit.core.arrays import quiet_arithmetic
from sheetfit.reports.forecast.chart import add_chart
from sheetfit.reports.forecast.outlook import Outlook
from sheetfit.reports.forecast.tables import add_backtest, add_forecasts
from sheetfit.reports.forecast.text import notes, opening, warnings
from sheetfit.reports.page import WIDE_COLUMNS, Page

FORECAST = "Forecast"
FORECAST_REPORT_OPTIONS = (*FORECAST_OPTIONS, "periods")


@quiet_arithmetic()
def add_forecast_report(book: Any, outlook: Outlook, source: str = "", remark: str = "") -> Page:
    page = Page(book, FORECAST, WIDE_COLUMNS)
    page.heading(f"Forecast: {outlook.outcome.name}", opening(outlook), source)
    for warning in warnings(outlook):
        page.warning_row(warning)
    shown = add_chart(page, outlook)
    add_backtest(page, outlook)
    listed = add_forecasts(page, outlook)
    page.finish([*filter(None, [remark]), *listed, *shown, *notes(outlook)])
    return page
