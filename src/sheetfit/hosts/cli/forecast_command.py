"""sheetfit forecast: the next periods of one dated series or many, and how far to trust them."""

import argparse

from sheetfit.analyses.forecast import analyse_forecast
from sheetfit.analyses.forecast.outlook import Outlook
from sheetfit.cells.options.option_text import read_options
from sheetfit.cells.options.specs import ForecastSpec
from sheetfit.core.arrays import quiet_arithmetic
from sheetfit.hosts.cli.dated_rows import read_dated_rows
from sheetfit.hosts.cli.forecast_json import forecast_json
from sheetfit.hosts.cli.progress import Progress
from sheetfit.hosts.cli.report_files import json_printout, printout, report_path, write_report
from sheetfit.reports.forecast import forecast_report
from sheetfit.reports.forecast.text import warnings


@quiet_arithmetic()
def run_forecast(arguments: argparse.Namespace, progress: Progress) -> str:
    texts = [[arguments.options], [f"periods={arguments.periods}"]]
    allowed = (*ForecastSpec.NAMES, "periods", *(["repeats"] if arguments.per else []))
    spec = read_options(texts, ForecastSpec, allowed, "sheetfit forecast")
    progress.stage(f"Reading {arguments.file.name}")
    rows = read_dated_rows(arguments, spec.reading, controls=arguments.driver)
    report = report_path([arguments.file], arguments.output, "forecast")
    progress.stage("Fitting")
    found = analyse_forecast(rows.outcome, rows.dates, spec, True, rows.controls)
    progress.stage("Writing the report")
    document = forecast_report(found, rows.notes)
    write_report(report, document, arguments.file, rows.columns.sheet)
    if arguments.json:
        alerts = warnings(found.whole) if isinstance(found.whole, Outlook) else []
        return json_printout(forecast_json(found, document), [*alerts, *document.notes], report)
    return printout(document, report)
