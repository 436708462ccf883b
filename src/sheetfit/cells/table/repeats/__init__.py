"""Rows that a long table holds twice, as where two downloads overlap or one was pasted twice."""

from collections.abc import Sequence

from sheetfit.cells.options import Options
from sheetfit.cells.table.long_tables import LongTable
from sheetfit.cells.table.repeats.copies import without_copies
from sheetfit.cells.table.repeats.restated import without_restated
from sheetfit.core.arrays import Indexes


def without_repeats(
    tables: Sequence[LongTable], channels: Sequence[Indexes], options: Options
) -> list[LongTable]:
    """`channels` numbers each table's groups, alike in all. Repeats are refused until told."""
    if options.repeats == "keep":
        return list(tables)
    return without_copies(without_restated(tables, channels, options), channels, options)
