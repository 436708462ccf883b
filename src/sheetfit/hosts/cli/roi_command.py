"""sheetfit roi: the return on each channel's spend, and the best split of a budget."""

import argparse
import json
from dataclasses import asdict, replace
from pathlib import Path

from sheetfit.cells.errors import VALUE, CellError, RefusalError
from sheetfit.cells.grid.packing import PackedRange
from sheetfit.cells.options import Options
from sheetfit.cells.options.option_text import read_options
from sheetfit.core.arrays import quiet_arithmetic
from sheetfit.formulas.catalog import Table, Value
from sheetfit.formulas.media_fitting import fit_media_cells
from sheetfit.formulas.pivot import spend_by_channel
from sheetfit.hosts.cli.columns import find_columns
from sheetfit.hosts.cli.files import open_sheet
from sheetfit.hosts.cli.progress import Progress
from sheetfit.hosts.cli.report_files import report_path, source_line, write_report
from sheetfit.hosts.cli.terminal import aligned, printable
from sheetfit.reports import row_counts
from sheetfit.reports.roi import ROI_OPTIONS, add_roi_report, advise
from sheetfit.reports.roi.advice import Advice, opening
from sheetfit.reports.roi.notes import notes


@quiet_arithmetic()
def run_roi(arguments: argparse.Namespace, progress: Progress) -> str:
    budget = [f"budget={arguments.budget}"] * (arguments.budget is not None)
    options = read_options(
        [[text] for text in (arguments.options, *budget)], ROI_OPTIONS, "sheetfit roi"
    )
    progress.stage(f"Reading {arguments.file.name}")
    columns = find_columns(open_sheet(arguments.file, arguments.sheet, options), options)
    report = report_path(
        [arguments.file, arguments.export or arguments.file], arguments.output, "roi"
    )
    is_export = bool(arguments.export or arguments.export_sheet or arguments.channel)
    outcome, spend, *optional = columns.ranges_named(
        [arguments.y],
        [] if is_export else arguments.spend,
        [arguments.dates] * bool(arguments.dates),
        arguments.control,
    )
    dates, controls = (cells if cells.areas else None for cells in optional)
    summed = is_export and spend_by_channel(_export(arguments, options), outcome, dates, options)
    progress.stage("Fitting")
    fit = fit_media_cells(outcome, summed or spend, dates, controls, options)
    advice = advise(fit)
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


def _export(arguments: argparse.Namespace, options: Options) -> PackedRange:
    """Its columns of date, channel and amount."""
    if not (arguments.channel and arguments.dates and len(arguments.spend) == 1):
        raise RefusalError(
            VALUE, "An export needs --channel, --dates, and one --spend for its column of cost."
        )
    sheet = open_sheet(arguments.export or arguments.file, arguments.export_sheet, options)
    columns = find_columns(sheet, replace(options, header=None))
    dates = arguments.export_dates
    if dates is None:
        found = columns.dates
        if len(found) != 1:
            raise RefusalError(VALUE, "Name the export's column of dates with --export-dates.")
        dates = columns.names[min(found)]
    return columns.ranges_named([dates, arguments.channel, *arguments.spend])[0]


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
