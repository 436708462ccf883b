"""sheetfit roi: the return on each channel's spend, and the best split of a budget."""

import argparse
from collections.abc import Sequence
from dataclasses import replace

from sheetfit.analyses.ad_spend.advice import advise
from sheetfit.analyses.ad_spend.result import analyse_ad_spend
from sheetfit.analyses.ad_spend.spend import Spend, summed_spend
from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.cells.grid.ranges import Grid
from sheetfit.core.arrays import quiet_arithmetic
from sheetfit.core.text import quoted
from sheetfit.hosts.cli.ad_spend_json import ad_spend_json
from sheetfit.hosts.cli.dated_rows import read_dated_rows
from sheetfit.hosts.cli.exports import downloads, read_exports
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
    limits = _rows(arguments.limit, "--limit", "NAME=LEAST:MOST", (2,))
    tests = _rows(
        arguments.test, "--test", "NAME=ROAS:LOWER:UPPER, and any :FROM:TO:KIND", (3, 5, 6)
    )
    given = options.prepared({"limits": limits, "tests": tests})
    fit = analyse_ad_spend(
        rows.outcome, spend.cells, rows.dates, rows.controls, spec, given["tests"]
    )
    advice = advise(fit, given["limits"])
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


def _rows(given: Sequence[str], flag: str, form: str, counts: Sequence[int]) -> Grid | None:
    """Each of a flag's values, as the row that a sheet would hold."""
    rows = []
    for text in given:
        name, _, figures = text.rpartition("=")
        cells = [cell.strip() or None for cell in figures.split(":")]
        if not name or len(cells) not in counts:
            raise RefusalError(VALUE, f"Write {flag} as {form}, not {quoted(text)}.")
        rows.append([name, *cells, *[None] * (max(counts) - len(cells))])
    return rows or None
