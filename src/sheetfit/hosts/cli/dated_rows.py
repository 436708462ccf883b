"""FILE's columns for roi and forecast, with its rows summed into periods if --per asks for that."""

import argparse
from collections.abc import Sequence
from typing import NamedTuple

from sheetfit.analyses.row_counts import summing_notes
from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.cells.grid.packing import PackedRange
from sheetfit.cells.options.specs import TableReading
from sheetfit.cells.table.periods import sum_by_period
from sheetfit.hosts.files.columns import Columns, find_columns
from sheetfit.hosts.files.opening import open_sheet


class DatedRows(NamedTuple):
    """A range is None where no column was named for it."""

    columns: Columns
    outcome: PackedRange
    spend: PackedRange | None
    dates: PackedRange | None
    controls: PackedRange | None
    notes: list[str]


def read_dated_rows(
    arguments: argparse.Namespace,
    options: TableReading,
    spend: Sequence[str] = (),
    controls: Sequence[str] = (),
) -> DatedRows:
    unit = arguments.per
    groups = [[arguments.y], spend, [arguments.dates] if arguments.dates else [], controls]
    if unit and not arguments.dates:
        raise RefusalError(VALUE, "--per sums rows by their dates; name those with --dates.")
    sheet = open_sheet(arguments.file, arguments.sheet, options)
    names = [name for group in groups for name in group]
    columns = find_columns(sheet, options, arguments.table, names, is_long=bool(unit))
    outcome, *others = columns.ranges_named(*groups)
    notes = []
    if unit:
        amounts, days, others_given = others
        summed = sum_by_period(outcome, amounts, days, others_given, unit, options)
        outcome, *others = summed.outcome, summed.xs, summed.dates, summed.controls
        notes = list(summing_notes(summed))
    channels, dates, given = (cells if cells.areas else None for cells in others)
    return DatedRows(columns, outcome, channels, dates, given, notes)
