"""sheetfit forecast: the next periods of a dated series, and how far to trust them."""

import argparse
import json
from dataclasses import asdict
from pathlib import Path

from sheetfit.cells.options.option_text import read_options
from sheetfit.core.arrays import quiet_arithmetic
from sheetfit.core.calendar import date_text
from sheetfit.formulas.forecasts import HEADINGS
from sheetfit.hosts.cli.dated_rows import read_dated_rows
from sheetfit.hosts.cli.progress import Progress
from sheetfit.hosts.cli.report_files import report_path, source_line, write_report
from sheetfit.hosts.cli.terminal import aligned, printable
from sheetfit.reports import row_counts
from sheetfit.reports.forecast import FORECAST_REPORT_OPTIONS, add_forecast_report
from sheetfit.reports.forecast.outlook import Outlook, make_outlook
from sheetfit.reports.forecast.tables import backtest_line, backtest_rows
from sheetfit.reports.forecast.text import notes, opening, warnings


@quiet_arithmetic()
def run_forecast(arguments: argparse.Namespace, progress: Progress) -> str:
    texts = [[arguments.options], [f"periods={arguments.periods}"]]
    allowed = (*FORECAST_REPORT_OPTIONS, "repeats") if arguments.per else FORECAST_REPORT_OPTIONS
    options = read_options(texts, allowed, "sheetfit forecast")
    progress.stage(f"Reading {arguments.file.name}")
    rows = read_dated_rows(arguments, options)
    report = report_path([arguments.file], arguments.output, "forecast")
    progress.stage("Fitting")
    outlook = make_outlook(rows.outcome, rows.dates, options, rows.notes)
    source = source_line(arguments.file, rows.columns.sheet)
    progress.stage("Writing the report")
    write_report(report, lambda book: add_forecast_report(book, outlook, source))
    return (_as_json if arguments.json else _as_text)(outlook, report)


def _rows(outlook: Outlook) -> list[tuple[int | str, list[float]]]:
    days = outlook.series.schedule.days[-len(outlook.bounds) :].astype(int).tolist()
    dates = days if outlook.unit == "period" else list(map(date_text, days))
    return list(zip(dates, outlook.bounds.tolist(), strict=True))


def _as_text(outlook: Outlook, report: Path) -> str:
    def shown(value: float) -> str:
        return f"{value:,.{outlook.decimals}f}"

    lines = [opening(outlook), *warnings(outlook), ""]
    lines += aligned([HEADINGS, *([str(d), *map(shown, row)] for d, row in _rows(outlook))])
    if outlook.backtest is not None:
        misses = [[name, shown(error)] for name, error, _ in backtest_rows(outlook)]
        lines += ["", *aligned([["Back-test", "Average miss"], *misses]), backtest_line(outlook)]
    lines += ["", *notes(outlook), f"Report: {report}"]
    return "\n".join(map(printable, lines))


def _as_json(outlook: Outlook, report: Path) -> str:
    keys = [heading.lower() for heading in HEADINGS]
    result = {
        "y": outlook.series.name,
        "period": outlook.unit,
        "observations": len(outlook.series.rows),
        "rows_left_out": len(row_counts.of_forecast(outlook.series).left_out),
        "level": outlook.options.level,
        "finding": opening(outlook),
        "forecast": [dict(zip(keys, [d, *row], strict=True)) for d, row in _rows(outlook)],
        "seasons": outlook.forecast.seasons,
        "backtest": outlook.backtest and asdict(outlook.backtest),
        "notes": [*warnings(outlook), *notes(outlook)],
        "report": str(report),
    }
    return json.dumps(result, indent=2)
