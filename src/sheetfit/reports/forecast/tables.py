"""The Forecast report's figures."""

from sheetfit.core.text import counted, percent
from sheetfit.reports.forecast.outlook import Outlook
from sheetfit.reports.page import HEADING, LEFT, RULED, Page

_MOST_ROWS = 36


def backtest_line(outlook: Outlook) -> str:
    backtest = outlook.backtest
    assert backtest is not None
    return (
        f"The forecast was made again from {counted(backtest.cuts, 'earlier date')}, knowing only "
        f"what came before, up to {counted(backtest.reach, outlook.unit)} ahead. Its "
        f"{percent(outlook.options.level)} range held {backtest.coverage:.0%} of what followed."
    )


def backtest_rows(outlook: Outlook) -> list[tuple[str, float, float]]:
    """Each method, its average miss, and that as a share of the values' average size."""
    backtest = outlook.backtest
    assert backtest is not None
    errors = {"this forecast": backtest.error} | backtest.rule_errors
    size = backtest.mean_size or float("nan")
    return [(name.capitalize(), error, error / size) for name, error in errors.items()]


def add_backtest(page: Page, outlook: Outlook) -> None:
    if outlook.backtest is None:
        return
    page.table_row(["Back-test", "Average miss", "As a share"], **HEADING)
    for row in backtest_rows(outlook):
        page.table_row(row, [outlook.number_format, "0.0%"], **RULED)
    page.text_row([], backtest_line(outlook))
    page.gap()


def add_forecasts(page: Page, outlook: Outlook) -> list[str]:
    """Gives a note if the page can't list every period."""
    level, dates = percent(outlook.options.level), outlook.series.serials[-len(outlook.bounds) :]
    page.table_row(
        [outlook.unit.capitalize(), "Forecast", f"Lower {level}", f"Upper {level}"], **HEADING
    )
    for date, bounds in zip(dates[:_MOST_ROWS].tolist(), outlook.bounds.tolist(), strict=False):
        row = page.table_row(["", *bounds], [outlook.number_format] * 3, **RULED)
        page.put(row, LEFT, date, num_format=outlook.date_format, align="left", **RULED)
    page.gap()
    if len(dates) <= _MOST_ROWS:
        return []
    return [f"The table stops at {_MOST_ROWS}; all {len(dates):,} are in the columns to its right."]
