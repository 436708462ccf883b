"""Any kind of report, from the ranges and options that its record holds."""

from typing import Any

from sheetfit.cells.options import Options, spelt
from sheetfit.core.arrays import quiet_arithmetic
from sheetfit.formulas.fitting import Fit, fit_cells
from sheetfit.formulas.media_fitting import MediaFit, fit_media_cells
from sheetfit.formulas.pivot import spend_by_channel
from sheetfit.reports import row_counts
from sheetfit.reports.fit_report import REPORT_OPTIONS, add_fit_report
from sheetfit.reports.forecast import FORECAST, FORECAST_REPORT_OPTIONS, add_forecast_report
from sheetfit.reports.forecast.outlook import Outlook, make_outlook
from sheetfit.reports.page import Page
from sheetfit.reports.roi import AD_SPEND_ROI, ROI_OPTIONS, add_roi_report, advise
from sheetfit.reports.row_counts import RowCount
from sheetfit.reports.source import Source

# What messages call the roles: in most reports, and in the one on ad spend.
ARGUMENTS = ({"y": "known_y", "x": "known_x"}, {"y": "outcome", "x": "spend"})


def report_options(kind: str) -> tuple[str, ...]:
    return {AD_SPEND_ROI: ROI_OPTIONS, FORECAST: FORECAST_REPORT_OPTIONS}.get(kind, REPORT_OPTIONS)


def add_report(
    book: Any, source: Source, options: Options, remark: str = "", new_x: float | None = None
) -> Page:
    found = _analysed(source, options)
    if isinstance(found, Outlook):
        return add_forecast_report(book, found, remark=remark)
    if isinstance(found, MediaFit):
        return add_roi_report(book, advise(found), remark=remark)
    return add_fit_report(book, found, source.kind, new_x=new_x, remark=remark)


def count_rows(source: Source, options: Options) -> RowCount:
    found = _analysed(source, options)
    if isinstance(found, Outlook):
        return row_counts.of_forecast(found.series)
    if isinstance(found, MediaFit):
        return row_counts.of_ad_spend(found.media)
    return row_counts.of_fit(found.data)


@quiet_arithmetic()
def _analysed(source: Source, options: Options) -> Fit | MediaFit | Outlook:
    ranges = {
        role: spelt(cells, options, ARGUMENTS[source.kind == AD_SPEND_ROI].get(role, role))
        for role, cells in source.ranges.items()
    }
    y, dates = ranges["y"], ranges.get("dates")
    if source.kind == FORECAST:
        return make_outlook(y, dates, options)
    if source.kind != AD_SPEND_ROI:
        return fit_cells(y, ranges["x"], options)
    spend = spend_by_channel(ranges["x"], y, dates, options)
    return fit_media_cells(y, spend, dates, ranges.get("controls"), options)
