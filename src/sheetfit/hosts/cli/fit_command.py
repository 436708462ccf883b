"""sheetfit fit: read a file, fit it, write the report and say what was found."""

import argparse
from dataclasses import replace

from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.cells.options import read_options
from sheetfit.core.arrays import quiet_arithmetic
from sheetfit.formulas.fitting import fit_cells
from sheetfit.hosts.cli.columns import find_columns
from sheetfit.hosts.cli.files import open_sheet
from sheetfit.hosts.cli.output import as_json, as_text
from sheetfit.hosts.cli.predictions import predict
from sheetfit.hosts.cli.report_files import report_path, source_line, write_report
from sheetfit.hosts.cli.selection import choose_columns
from sheetfit.reports.fit_report import (
    FIT_LINE,
    REGRESSION,
    REPORT_OPTIONS,
    add_fit_report,
)
from sheetfit.reports.wording import caveats


@quiet_arithmetic()
def run_fit(arguments: argparse.Namespace) -> str:
    options = read_options(arguments.options, REPORT_OPTIONS, "sheetfit fit")
    if arguments.weights is not None:
        if options.weights not in (None, arguments.weights):
            raise RefusalError(VALUE, "--weights and --options name different weights; keep one.")
        options = replace(options, weights=arguments.weights)
    sheet = open_sheet(arguments.file, arguments.sheet, options)
    report = report_path([arguments.file], arguments.output, "fit")
    columns = find_columns(sheet, options)
    y, xs = choose_columns(columns, arguments.y, arguments.x, options)
    known_y, known_x = columns.ranges([y], xs)
    fit = fit_cells(known_y, known_x, options)
    predictions = [predict(fit, text) for text in arguments.predict]
    new_x = float(predictions[0].case[0]) if predictions and fit.has_one_number else None

    kind, source = (
        REGRESSION if arguments.regression else FIT_LINE,
        source_line(arguments.file, sheet),
    )
    write_report(report, lambda book: add_fit_report(book, fit, kind, source, new_x))
    others = [n for index, n in enumerate(columns.table.names) if n and index not in (y, *xs)]
    unused = [] if arguments.x else others
    notes = [f"Columns not used: {', '.join(unused)}."] * bool(unused) + caveats(fit)
    return (as_json if arguments.json else as_text)(fit, predictions, notes, report)
