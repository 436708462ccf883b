"""sheetfit roi: the return on each channel's spend, and the best split of a budget."""

import argparse
import json
from dataclasses import asdict
from pathlib import Path

from sheetfit.cells.errors import VALUE, CellError, RefusalError
from sheetfit.cells.options.option_text import read_options
from sheetfit.core.arrays import quiet_arithmetic
from sheetfit.formulas.catalog import Table, Value
from sheetfit.formulas.media_fitting import fit_media_cells
from sheetfit.formulas.pivot import Spend, summed_spend
from sheetfit.hosts.cli.dated_rows import read_dated_rows
from sheetfit.hosts.cli.exports import downloads, read_exports
from sheetfit.hosts.cli.progress import Progress
from sheetfit.hosts.cli.report_files import report_path, source_line, write_report
from sheetfit.hosts.cli.terminal import aligned, printable
from sheetfit.reports import row_counts
from sheetfit.reports.roi import ROI_OPTIONS, add_roi_report, advise
from sheetfit.reports.roi.advice import Advice, opening
from sheetfit.reports.roi.notes import export_notes, notes


@quiet_arithmetic()
def run_roi(arguments: argparse.Namespace, progress: Progress) -> str:
    budget = [f"budget={arguments.budget}"] * (arguments.budget is not None)
    options = read_options(
        [[text] for text in (arguments.options, *budget)], ROI_OPTIONS, "sheetfit roi"
    )
    progress.stage(f"Reading {arguments.file.name}")
    files = downloads(arguments)
    if not (files or arguments.spend):
        raise RefusalError(VALUE, "Name the channels' columns with --spend, or give an --export.")
    if options.repeats and not (files or arguments.per):
        raise RefusalError(VALUE, "The option repeats applies only with --export or --per.")
    rows = read_dated_rows(arguments, options, [] if files else arguments.spend, arguments.control)
    columns, spend = rows.columns, Spend(rows.spend)
    report = report_path([arguments.file, *(file.path for file in files)], arguments.output, "roi")
    if files:
        spend = summed_spend(
            read_exports(files, arguments, options), rows.outcome, rows.dates, options
        )
    progress.stage("Fitting")
    fit = fit_media_cells(rows.outcome, spend.cells, rows.dates, rows.controls, options)
    advice = advise(fit, [*rows.notes, *export_notes(spend)])
    progress.stage("Writing the report")
    write_report(
        report,
        lambda book: add_roi_report(book, advice, source_line(arguments.file, columns.sheet)),
    )

    remarks = notes(advice)
    if not arguments.dates and columns.dates:
        name = columns.names[min(columns.dates)]
        remarks.append(
            f"{name} holds dates; name it with --dates for carry-over, trend and season."
        )
    return (_as_json if arguments.json else _as_text)(advice, remarks, report)


def _as_text(advice: Advice, remarks: list[str], report: Path) -> str:
    returns = advice.returns
    # ROI needs a margin, and the verdicts get lines of their own.
    hidden = ["Verdict", *["ROI"] * (advice.fit.options.margin is None)]
    shown = [place for place, heading in enumerate(returns[0]) if heading not in hidden]
    lines = [
        opening(advice),
        "",
        *aligned([[_shown(row[place]) for place in shown] for row in returns]),
        "",
        *(f"{name}: {verdict}" for name, *_, verdict in returns[1:]),
        "",
        f"Steady spend {advice.each}:",
        *aligned([list(map(_shown, row)) for row in advice.budget]),
        "",
        *remarks,
        f"Report: {report}",
    ]
    return "\n".join(map(printable, lines))


def _as_json(advice: Advice, remarks: list[str], report: Path) -> str:
    result = {
        "y": advice.fit.media.data.y_name,
        "period": advice.fit.media.history.unit,
        "observations": len(advice.fit.media.history.fitted_rows),
        "rows_left_out": len(row_counts.of_ad_spend(advice.fit.media).left_out),
        "recommendation": opening(advice),
        "channels": _records(advice.returns),
        "budget": _records(advice.budget),
        "holdout": advice.holdout and asdict(advice.holdout),
        "notes": remarks,
        "report": str(report),
    }
    return json.dumps(result, indent=2)


def _records(table: Table) -> list[dict[str, object]]:
    keys = [str(heading).lower().replace(" ", "_").replace("-", "_") for heading in table[0]]
    return [
        {
            key: None if cell == "" or isinstance(cell, CellError) else cell
            for key, cell in zip(keys, row, strict=True)
        }
        for row in table[1:]
    ]


def _shown(cell: Value) -> str:
    if isinstance(cell, CellError):
        return "n/a"
    if isinstance(cell, str):
        return cell
    return f"{cell:,.0f}" if abs(cell) >= 1000 else f"{round(cell, 9) + 0.0:.4g}"
