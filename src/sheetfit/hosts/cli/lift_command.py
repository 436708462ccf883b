"""sheetfit lift: what a test in some regions, or a pause, did."""

import argparse
import math

from sheetfit.analyses.lift import Lift, analyse_typed
from sheetfit.analyses.row_counts import of_lift
from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.cells.options.specs import LiftSpec
from sheetfit.core.arrays import quiet_arithmetic
from sheetfit.core.text import quoted
from sheetfit.core.time.calendar import date_text
from sheetfit.hosts.cli.json_values import or_null
from sheetfit.hosts.cli.progress import Progress
from sheetfit.hosts.cli.report_files import json_printout, printout, report_path, write_report
from sheetfit.hosts.files.columns import find_columns
from sheetfit.hosts.files.opening import open_sheet
from sheetfit.reports.lift import LIFT_KIND, lift_report
from sheetfit.reports.lift.notes import warnings
from sheetfit.reports.lift.wording import Wording


@quiet_arithmetic()
def run_lift(arguments: argparse.Namespace, progress: Progress) -> str:
    flags = {name: vars(arguments)[name] for name in LiftSpec.TYPED}
    texts = [[f"{name}={text}"] for name, text in flags.items() if text is not None]
    spec = LIFT_KIND.read_options([[arguments.options], *texts], "sheetfit lift")
    if both := [name for name in arguments.test if name in arguments.control]:
        raise RefusalError(
            VALUE, f"{quoted(both[0])} is in both --test and --control; name each region once."
        )
    progress.stage(f"Reading {arguments.file.name}")
    groups = [arguments.test, arguments.control, [arguments.dates]]
    sheet = open_sheet(arguments.file, arguments.sheet, spec.reading)
    names = [name for group in groups for name in group]
    columns = find_columns(sheet, spec.reading, arguments.table, names)
    test, control, dates = columns.ranges_named(*groups)
    report = report_path([arguments.file], arguments.output, "lift")
    progress.stage("Fitting")
    lift = analyse_typed(
        spec.reading.prepared({"y": test, "controls": control, "dates": dates}), spec
    )
    progress.stage("Writing the report")
    document = lift_report(lift)
    write_report(report, document, arguments.file, columns.sheet)
    if arguments.json:
        notes = [*warnings(Wording(lift)), *document.notes]
        return json_printout(_as_json(lift, document.summary), notes, report)
    return printout(document, report)


def _as_json(lift: Lift, finding: str) -> dict[str, object]:
    trial, regions, interval = lift.trial, lift.trial.regions, lift.interval()
    start, end = (
        int(day) if regions.dates.are_numbered else date_text(day) for day in trial.span.tolist()
    )
    figures = {
        "actual": lift.actual,
        "baseline": lift.baseline,
        **dict(zip(("lift", "lower", "upper"), interval, strict=True)),
        "lift_share": interval.estimate * lift.per_baseline,
        "p": lift.p,
        "smallest_detectable_lift": lift.detectable,
        "spend": lift.spend or math.nan,
        **dict(zip(("roas", "roas_lower", "roas_upper"), lift.roas(), strict=True)),
    }
    return {
        "test": regions.names[: regions.tested],
        "control": regions.names[regions.tested :],
        "period": trial.schedule.unit,
        "start": start,
        "end": end,
        "is_planned": trial.is_planned,
        "observations": len(trial.rows),
        "rows_left_out": len(of_lift(trial).left_out),
        "placebos": len(lift.counterfactual.placebos.starts),
        "level": lift.spec.level,
        "finding": finding,
        **{name: or_null(value) for name, value in figures.items()},
    }
