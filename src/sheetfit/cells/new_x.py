"""The `new_x` argument, with its columns in the order of known_x."""

from collections.abc import Sequence

from sheetfit.cells.dataset import Dataset
from sheetfit.cells.errors import NA, VALUE, RefusalError, quoted
from sheetfit.cells.headers import data_start, first_filled, header_names
from sheetfit.cells.names import find_name
from sheetfit.cells.numbers import read_numbers
from sheetfit.cells.options import Options
from sheetfit.cells.periods import is_period
from sheetfit.cells.ranges import Argument, Range, as_range, is_number
from sheetfit.cells.rows import Rows, extent, predictor_matrix
from sheetfit.cells.strips import Strip, new_strips
from sheetfit.cells.text import is_label, name_key


def read_new_x(new_x: Argument, data: Dataset, options: Options) -> Rows:
    strips, header = _arrange(as_range(new_x, "new_x"), data, options)
    start, guide = data_start(header), strips[0]
    if guide.length == start:
        raise RefusalError(
            VALUE, f"new_x holds only the text {quoted(guide.cell(0))}; give it a number."
        )
    # With blanks=zero a blank row is a case in its own right, wherever it stands.
    counts_blanks = options.blanks == "zero" and not guide.is_open_ended
    stop = guide.length if counts_blanks else max(start, extent(strips))
    columns = [read_numbers(strip, start, stop) for strip in strips]
    return Rows(predictor_matrix(columns, options), header, guide)


def _arrange(cells: Range, data: Dataset, options: Options) -> tuple[list[Strip], int | None]:
    across, count = data.y_strip.across, len(data.x_names)
    by_position = new_strips(cells, across, count)
    strips = by_position or new_strips(cells, across, None)
    header = None if strips is None or options.header is False else _header(strips, data)
    if strips and header is not None and data.rows.header is not None and strips[0].length > 1:
        names = header_names(strips, header)
        if tuple(names) != data.x_names:
            if len(strips) == count == 1 and name_key(names[0]) != name_key(data.x_names[0]):
                raise RefusalError(
                    VALUE,
                    f"new_x is headed {quoted(names[0])} but known_x {quoted(data.x_names[0])}; "
                    "use the same header, or select new_x without one.",
                )
            strips = [strips[find_name(name, names, "column of new_x")] for name in data.x_names]
        return strips, header
    if by_position is None:
        unit = "row" if across else "column"
        raise RefusalError(
            NA, f"known_x has {count} {unit}{'s' * (count > 1)}, so new_x must have {count} too."
        )
    return by_position, header


def _header(strips: Sequence[Strip], data: Dataset) -> int | None:
    """The first filled row, if it holds labels and no numbers, or is like known_x's header."""
    index = first_filled(strips)
    if index is None:
        return None
    row = [strip.cell(index) for strip in strips]
    if any(map(is_label, row)) and not any(map(is_number, row)):
        return index
    if data.rows.header is None or strips[0].length == 1:
        return None
    known = [strip.cell(data.rows.header) for strip in data.x_strips]
    is_like_known = set(known) <= set(row) or all(map(is_period, [*known, *row]))
    return index if is_like_known else None
