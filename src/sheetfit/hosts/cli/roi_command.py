"""sheetfit roi: the return on each channel's spend, and the best split of a budget."""

import argparse
from dataclasses import replace

from sheetfit.analyses.ad_spend.advice import advise
from sheetfit.analyses.ad_spend.result import analyse_ad_spend
from sheetfit.analyses.ad_spend.spend import Spend, summed_spend
from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.core.arrays import quiet_arithmetic
from sheetfit.hosts.cli.dated_rows import read_dated_rows
from sheetfit.hosts.cli.exports import downloads, read_exports
from sheetfit.hosts.cli.json_output import ad_spend_json
from sheetfit.hosts.cli.progress import Progress
from sheetfit.hosts.cli.report_files import json_printout, printout, report_path, write_report
from sheetfit.reports.ad_spend import AD_SPEND_KIND, ad_spend_report
from sheetfit.reports.ad_spend.notes import export_notes


@quiet_arithmetic()
def run_roi(arguments: argparse.Namespace, progress: Progress) -> str:
    budget = None if arguments.budget is None else f"budget={arguments.budget}"
    spec = AD_SPEND_KIND.read_options([[arguments.options], [budget]], "sheetfit roi")
    options = spec.reading
    progress.stage(f"Reading {arguments.file.name}")
    files = downloads(arguments)
    if not (files or arguments.spend):
        raise RefusalError(VALUE, "Name the channels' columns with --spend, or give an --export.")
    if options.repeats and not (files or arguments.per or options.per):
        raise RefusalError(VALUE, "The option repeats applies only with --export or --per.")
    rows = read_dated_rows(arguments, options, [] if files else arguments.spend, arguments.control)
    columns, spend = rows.columns, Spend(rows.spend)
    report = report_path([arguments.file, *(file.path for file in files)], arguments.output, "roi")
    if files:
        spend = summed_spend(
            read_exports(files, arguments, options), rows.outcome, rows.dates, options
        )
    progress.stage("Fitting")
    advice = advise(analyse_ad_spend(rows.outcome, spend.cells, rows.dates, rows.controls, spec))
    progress.stage("Writing the report")
    document = ad_spend_report(advice, [*rows.notes, *export_notes(spend)])
    write_report(report, document, arguments.file, columns.sheet)
    notes = [*document.notes]
    if not arguments.dates and columns.dates:
        name = columns.names[min(columns.dates)]
        notes.append(f"{name} holds dates; name it with --dates for carry-over, trend and season.")
    if arguments.json:
        return json_printout(ad_spend_json(advice, document.summary), notes, report)
    return printout(replace(document, notes=notes), report)
