"""sheetfit fit: read a file, fit it, write the report and say what was found."""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from sheetfit.analyses.regression.result import Regression, analyse_regression
from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.cells.options.regression import RegressionSpec
from sheetfit.core.arrays import quiet_arithmetic
from sheetfit.core.names import split_names
from sheetfit.core.text import quoted
from sheetfit.hosts.cli.predictions import predict
from sheetfit.hosts.cli.progress import Progress
from sheetfit.hosts.cli.regression_json import regression_json
from sheetfit.hosts.cli.report_files import json_printout, printout, report_path, write_report
from sheetfit.hosts.files.columns import Columns, find_columns, too_few_columns
from sheetfit.hosts.files.opening import open_sheet
from sheetfit.reports.regression import FIT_LINE, REGRESSION, REGRESSION_KIND, fit_report
from sheetfit.reports.regression.summary import summary
from sheetfit.reports.regression.wording import caveats

_ROLES = ("weights", "time", "labels", "cluster", "absorb")


@quiet_arithmetic()
def run_fit(arguments: argparse.Namespace, progress: Progress) -> str:
    spec = REGRESSION_KIND.read_options(arguments.options, "sheetfit fit")
    options = spec.reading
    if arguments.weights is not None:
        if options.weights not in (None, arguments.weights):
            raise RefusalError(VALUE, "--weights and --options name different weights; keep one.")
        options = replace(options, weights=arguments.weights)
    progress.stage(f"Reading {arguments.file.name}")
    sheet = open_sheet(arguments.file, arguments.sheet, options)
    report = report_path([arguments.file], arguments.output, "fit")
    columns = find_columns(sheet, options, arguments.table, [arguments.y, *arguments.x])
    y, xs = _choose_columns(columns, arguments.y, arguments.x, replace(spec, reading=options))
    for role in _ROLES:
        if (given := getattr(options, role)) is not None:
            # The file's name for it, such as a letter, may mean nothing within known_x.
            names = (_name_in_x(columns, column, xs) for column in _named(columns, given))
            named: dict[str, Any] = {role: "+".join(names)}
            options = replace(options, **named)
    dated = sorted(columns.dates - {y, *xs})
    known_y, known_x = columns.ranges([y], xs)
    # With two columns of dates, either might be the one that orders the rows.
    (dates,) = columns.ranges(dated) if len(dated) == 1 else (None,)
    progress.stage("Fitting")
    fit = analyse_regression(known_y, known_x, replace(spec, reading=options), dates=dates)
    predictions = [predict(fit, text) for text in arguments.predict]
    new_x = float(predictions[0].case[0]) if predictions and fit.has_one_number else None

    progress.stage("Writing the report")
    document = fit_report(fit, REGRESSION if arguments.regression else FIT_LINE, new_x, predictions)
    write_report(report, document, arguments.file, sheet)
    hints = list(_hints(arguments, columns, fit, [y, *xs]))
    if arguments.json:
        return json_printout(regression_json(fit, predictions), [*hints, *caveats(fit)], report)
    return printout(summary(fit, predictions, hints), report)


def _named(columns: Columns, text: str) -> list[int]:
    return columns.find(list(split_names(text, columns.names)))[0]


def _name_in_x(columns: Columns, column: int, xs: Sequence[int]) -> str:
    if column not in xs:
        raise RefusalError(
            VALUE, f"{quoted(columns.names[column])} is y, so it can have no other role."
        )
    name = columns.table.names[column]
    return name if name and columns.names.count(name) == 1 else f"#{xs.index(column) + 1}"


def _hints(
    arguments: argparse.Namespace, columns: Columns, fit: Regression, used: Sequence[int]
) -> Iterator[str]:
    """What was chosen for the user, and how to choose otherwise."""
    data = fit.data
    if arguments.y is None and not arguments.x and used[1] not in columns.dates:
        yield f"Took the later column, {data.y_name}, as y; name another with --y."
    unused = [n for i, n in enumerate(columns.table.names) if n and i not in used]
    if unused and not arguments.x:
        yield f"Columns not used: {', '.join(unused)}. To use one, name each x with --x."
    if not arguments.predict and np.isnan(data.y[-1]) and not np.isnan(data.rows.x[-1]).any():
        yield f"For an estimate of the last row's {data.y_name}, give its x to --predict."


def _choose_columns(
    columns: Columns, y_name: str | None, x_names: Sequence[str], spec: RegressionSpec
) -> tuple[int, list[int]]:
    """Choose y and the x columns, among which is any that options give a role."""
    options = spec.reading
    ys, xs = columns.find([] if y_name is None else [y_name], x_names)
    if len({*columns.table.numeric, *ys}) < 2 and not (xs or spec.settings.select):
        raise too_few_columns(columns.table)
    texts = filter(None, (getattr(options, role) for role in _ROLES))
    roles = [column for text in texts for column in _named(columns, text)]
    free = [i for i in columns.table.candidates(columns.dates) if i not in (*ys, *xs, *roles)]
    if not ys and len(free) != (1 if xs else 2):
        choices = ", ".join(quoted(columns.names[index]) for index in free[:8])
        raise RefusalError(VALUE, f"Name the outcome with --y; the numeric columns are {choices}.")
    y = ys[0] if ys else free.pop()
    if spec.settings.select:
        # It can judge columns of words too.
        words = (
            i
            for i, name in enumerate(columns.table.names)
            if name and i not in columns.table.numeric
        )
        free = sorted({*free, *words} - {y, *roles})
    if not (xs or free or options.time):
        raise RefusalError(VALUE, "No numeric column is left for x; name one with --x.")
    return y, list(dict.fromkeys([*(xs or free), *roles]))
