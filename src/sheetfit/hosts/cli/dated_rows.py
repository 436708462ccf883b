"""FILE's columns for roi and forecast, with its rows summed into periods if --per asks for that."""

import argparse
from collections.abc import Sequence
from typing import NamedTuple

from sheetfit.analyses.row_counts import summing_notes
from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.cells.grid.packing import PackedRange
from sheetfit.cells.options.specs import TableReading
from sheetfit.cells.table.periods import sum_by_period
from sheetfit.core.names import name_key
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
    named = [arguments.y] if isinstance(arguments.y, str) else arguments.y
    groups = [named, spend, [arguments.dates] if arguments.dates else [], controls]
    if unit and not arguments.dates:
        raise RefusalError(VALUE, "--per sums rows by their dates; name those with --dates.")
    sheet = open_sheet(arguments.file, arguments.sheet, options)
    names = [name for group in groups for name in group]
    columns = find_columns(sheet, options, arguments.table, names, is_long=bool(unit))
    groups[0] = [each for name in named for each in _run_of_columns(name, columns)]
    outcome, *others = columns.ranges_named(*groups)
    notes = []
    if unit:
        amounts, days, others_given = others
        first, *more = outcome.areas
        # Further outcomes are summed as spend is.
        amounts = amounts._replace(areas=(*more, *amounts.areas))
        summed = sum_by_period(
            outcome._replace(areas=(first,)), amounts, days, others_given, unit, options
        )
        sums = summed.xs.areas
        outcome = summed.outcome._replace(areas=(*summed.outcome.areas, *sums[: len(more)]))
        others = [summed.xs._replace(areas=sums[len(more) :]), summed.dates, summed.controls]
        notes = list(summing_notes(summed))
    channels, dates, given = (cells if cells.areas else None for cells in others)
    return DatedRows(columns, outcome, channels, dates, given, notes)


def _run_of_columns(name: str, columns: Columns) -> list[str]:
    """Read First:Last as those two columns and all between, unless a column has that very name."""
    first, _, last = name.partition(":")
    if not (first and last) or name_key(name) in map(name_key, columns.names):
        return [name]
    (start,), (stop,) = columns.find([first], [last])
    return columns.names[min(start, stop) : max(start, stop) + 1]
