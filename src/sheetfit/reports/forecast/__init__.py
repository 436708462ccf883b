"""The Forecast report: one page with the year's total, then the figures and the evidence."""

from collections.abc import Mapping, Sequence

import numpy as np

from sheetfit.analyses.forecast import Outlooks, analyse_forecast
from sheetfit.analyses.forecast.headline import Headline, headline_of
from sheetfit.analyses.forecast.outlook import Outlook
from sheetfit.analyses.row_counts import RowCount, of_forecast
from sheetfit.cells.errors import NUM, RefusalError
from sheetfit.cells.forecast.reader import read_histories
from sheetfit.cells.forecast.series import Failure
from sheetfit.cells.grid.packing import Cells
from sheetfit.cells.options.specs import ForecastSpec
from sheetfit.core.arrays import quiet_arithmetic
from sheetfit.reports.document import Alert, Block, Document, NewPage
from sheetfit.reports.forecast import overview, tables
from sheetfit.reports.forecast.chart import forecast_chart
from sheetfit.reports.forecast.key_figures import key_figures, title
from sheetfit.reports.forecast.text import notes, opening, warnings
from sheetfit.reports.kind import Kind
from sheetfit.reports.quantities import LARGEST_NUMBER, require_chartable

FORECAST = "Forecast"
# More rows than this would push the first page's table off it.
_FIRST_PAGE_ROWS = 5


@quiet_arithmetic()
def forecast_report(found: Outlooks, sources: Sequence[str] = ()) -> Document:
    """`sources` say how the periods were put together from the user's rows."""
    whole = found.whole
    if isinstance(whole, Failure) and not found.sound:
        error = next(part.error for part in found.parts if isinstance(part, Failure))
        raise RefusalError(error.code, error.reason)
    for outlook in (*found.sound, whole):
        if isinstance(outlook, Outlook):
            _require_chartable(outlook)
    headline, remarks = headline_of(found), notes(found, sources)
    if isinstance(whole, Failure):
        heading, finding = overview.without_total(found)
        blocks = [*overview.summary(found, headline), *overview.detail(found)]
        return Document(FORECAST, heading, finding, blocks, remarks, is_brief=True)

    finding = opening(whole, with_last=headline is not None)
    blocks = [*map(Alert, warnings(whole)), key_figures(whole, headline), forecast_chart(whole)]
    if headline and headline.quarters:
        blocks.append(tables.totals_table(whole, headline.quarters, "quarter", headline.span))
    if found.parts:
        finding = f"{finding} {overview.count_of_doubts(found)}".strip()
        blocks += [NewPage("Each series"), *overview.summary(found, headline)]
    blocks += _detail(found, whole, headline)
    if found.parts:
        blocks += overview.detail(found)
    return Document(FORECAST, title(whole, headline), finding, blocks, remarks, is_brief=True)


def _detail(found: Outlooks, whole: Outlook, headline: Headline | None) -> list[Block]:
    is_short = whole.series.ahead <= _FIRST_PAGE_ROWS and not found.parts
    is_on_first_page = is_short and not (headline and headline.quarters)
    by_period, page = tables.forecast_table(whole), NewPage("The figures and the evidence")
    blocks: list[Block] = [by_period, page] if is_on_first_page else [page, by_period]
    if found.spec.total in ("quarter", "year"):
        blocks.append(tables.totals_table(whole, found.spans, found.spec.total))
    if whole.forecast.drivers:
        blocks.append(tables.drivers_table(whole))
    if any(day.period < whole.series.ahead for day in whole.forecast.special_days):
        blocks.append(tables.special_days_table(whole))
    if whole.backtest is not None:
        blocks.append(tables.backtest_table(whole, whole.backtest))
    return blocks


def _require_chartable(outlook: Outlook) -> None:
    require_chartable(np.nanmax(abs(outlook.series.history), keepdims=True))
    if not (abs(outlook.bounds) < LARGEST_NUMBER).all():
        raise RefusalError(NUM, "The forecast grows too large to chart; forecast fewer periods.")


def _build(ranges: Mapping[str, Cells], spec: ForecastSpec) -> Document:
    y, dates, drivers = ranges["y"], ranges["dates"], ranges.get("x")
    return forecast_report(analyse_forecast(y, dates, spec, with_backtest=True, drivers=drivers))


def _count_rows(ranges: Mapping[str, Cells], spec: ForecastSpec) -> RowCount:
    y, dates, drivers = ranges["y"], ranges["dates"], ranges.get("x")
    return of_forecast(read_histories(y, dates, drivers, spec.periods or 1, spec).whole)


FORECAST_KIND = Kind(FORECAST, ForecastSpec, ("periods",), ("y", "dates"), _build, _count_rows)
