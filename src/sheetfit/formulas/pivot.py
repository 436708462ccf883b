"""From an ad platform's export to a column of spend for each channel."""

from sheetfit.cells.ad_spend.exports import Export, pivot, read_export
from sheetfit.cells.errors import NA, VALUE, CellError, RefusalError
from sheetfit.cells.grid.layouts import new_strips, outcome_strip, strip_beside
from sheetfit.cells.grid.packing import Cells, PackedRange, packed
from sheetfit.cells.grid.ranges import Area, Range, is_number
from sheetfit.cells.grid.strips import Strip
from sheetfit.cells.options import TEXT_OPTIONS, Options
from sheetfit.cells.table.dates import looks_like_dates
from sheetfit.cells.text.kinds import is_label
from sheetfit.core.text import shortened
from sheetfit.formulas.catalog import Result, Table, worksheet_function
from sheetfit.formulas.layout import LONGEST_TEXT, by_row

NOT_COVERED = CellError(
    NA,
    "The export doesn't cover all of this period, so its sum would be too low; export more days "
    'or, if all ads were paused in the middle of it, add the option "blanks=zero".',
)
_SAMPLE_ROWS = 200


@worksheet_function(
    options=("header", "period", "blanks", *TEXT_OPTIONS),
    required=4,
    example="J1:J7, K1:K7, L1:L7, E1:E4",
)
def lr_pivot(
    dates: Cells, channels: Cells, amounts: Cells, periods: Cells, options: Options
) -> Result:
    """Sums an export with a row for each day and campaign into a column for each channel, and a
    row for each of periods. A period that the export only partly covers is #N/A.
    """
    amount_strip = outcome_strip(amounts, "amounts")
    date_strip = strip_beside(amount_strip, dates, "dates")
    channel_strip = strip_beside(amount_strip, channels, "channels")
    export = read_export(date_strip, channel_strip, amount_strip, options)
    return _summed(export, packed(periods, "periods"), options)


def spend_by_channel(given: Cells, outcome: Cells, dated: Cells, options: Options) -> Cells:
    """The spend itself, or its sums if it is an export's columns of date, channel and amount."""
    spend, periods = packed(given, "spend"), None if dated is None else packed(dated, "dates")
    # Dates that run across the sheet have their spend beside them, in rows.
    if periods is not None and periods.areas[0].height == 1:
        return spend
    strips = new_strips(spend, False, None, "spend") or []
    words = [strip for strip in strips if _holds_names(strip)]
    if not words:
        return spend
    # Dates that can't be read are still taken for the dates, so that their refusal names a cell.
    others = sorted(
        (s for s in strips if s not in words), key=lambda s: not looks_like_dates(s, _SAMPLE_ROWS)
    )
    dates, amounts = others[:1], others[1:]
    if len(strips) != 3 or len(amounts) != 1 or periods is None:
        raise RefusalError(
            VALUE,
            "spend has a column of words. If it is an export, select just its date, channel and "
            "cost columns, and give the outcome's dates too.",
        )
    # Refuses dates that differ in length from the outcome.
    strip_beside(outcome_strip(outcome, "outcome"), periods, "dates")
    export = read_export(dates[0], words[0], amounts[0], options)
    rows = _summed(export, periods, options)
    if not any(isinstance(row[0], str) for row in rows):
        raise RefusalError(VALUE, "Select the outcome and its dates with their headers.")
    height, width = sum(area.height for area in periods.areas), len(export.channels)
    return Range([Area(rows, height, width, None, [amounts[0].number_format] * width)])


def _summed(export: Export, periods: PackedRange, options: Options) -> Table:
    rows, names = (
        pivot(export, periods, options),
        [shortened(n, LONGEST_TEXT) for n in export.channels],
    )
    return by_row(rows, names, rows.x, lambda _: NOT_COVERED, NOT_COVERED)


def _holds_names(strip: Strip) -> bool:
    cells = list(map(strip.cell, range(min(strip.length, _SAMPLE_ROWS))))
    return sum(map(is_label, cells)) > max(sum(map(is_number, cells)), 3)
