"""The `new_x` argument, with its columns in the order of known_x."""

from collections.abc import Sequence

import numpy as np

from sheetfit.cells.errors import NA, VALUE, RefusalError
from sheetfit.cells.grid.layouts import new_strips
from sheetfit.cells.grid.packing import Cells, PackedRange, packed
from sheetfit.cells.grid.strips import Strip
from sheetfit.cells.options.specs import TableReading
from sheetfit.cells.table.date_codes import new_codes_read
from sheetfit.cells.table.frame import Frame
from sheetfit.cells.table.header import data_start, first_filled, header_names, locate_names
from sheetfit.cells.table.numbers import read_numbers
from sheetfit.cells.table.period_headers import is_period
from sheetfit.cells.table.rows import Rows, extent, predictor_matrix
from sheetfit.cells.table.x_columns import read_like
from sheetfit.cells.text.kinds import is_label, name_of
from sheetfit.core.names import find_name, name_key
from sheetfit.core.terms.sample import Predictor
from sheetfit.core.text import counted, quoted


def read_cases_without(
    new_x: Cells, data: Frame, options: TableReading, column: int, stand_in: float
) -> Rows:
    """Read cases in which one column of x has that value, whether or not new_x holds it."""
    if len(data.predictors) == 1:
        raise RefusalError(VALUE, "There is no other x for new_x to hold; leave new_x out.")
    cells, others = packed(new_x, "new_x"), [n for n in range(len(data.predictors)) if n != column]
    fewer = data._replace(
        predictors=tuple(data.predictors[n] for n in others),
        rows=data.rows._replace(strips=[data.rows.strips[n] for n in others]),
    )
    rows = read_new_x(cells, fewer, options)
    strips = [*rows.strips[:column], rows.guide, *rows.strips[column:]]
    return rows._replace(x=np.insert(rows.x, column, stand_in, axis=1), strips=strips)


def read_new_x(new_x: Cells, data: Frame, options: TableReading) -> Rows:
    found, header = _arrange(packed(new_x, "new_x"), data, options)
    strips = [found[predictor.alias] for predictor in data.predictors]
    start, guide = data_start(header), strips[0]
    strips = [
        new
        if predictor.categories
        else new_codes_read(new, known, (start, data.rows.start), options.dates)
        for new, known, predictor in zip(strips, data.rows.strips, data.predictors, strict=True)
    ]
    if guide.length == start:
        raise RefusalError(
            VALUE, f"new_x holds only the text {quoted(guide.cell(0))}; give it a value of x."
        )
    # With blanks=zero a blank row is a case in its own right, wherever it stands.
    counts_blanks = options.blanks == "zero" and not guide.is_open_ended
    stop = guide.length if counts_blanks else max(start, extent(strips))
    columns = [
        read_like(predictor, strip, start, stop)
        for strip, predictor in zip(strips, data.predictors, strict=True)
    ]
    weights = data.weight_column and found.get(data.weight_column.alias)
    own_weights = read_numbers(weights, start, stop).values if weights else None
    return Rows(predictor_matrix(columns, options), header, strips, guide, own_weights)


def _arrange(
    cells: PackedRange, data: Frame, options: TableReading
) -> tuple[dict[str, Strip], int | None]:
    """Key each strip by the alias of its column of known_x, and find the header."""
    across, by_position = data.y_strip.across, _by_position(cells, data)
    strips = list(by_position.values()) or new_strips(cells, across, None)
    header = None
    if strips and options.header is not False:
        fitted = [by_position[p.alias] for p in data.predictors] if by_position else None
        header = _header(strips, fitted, data)
    if strips and header is not None and data.rows.header is not None and strips[0].length > 1:
        return _by_name(strips, header_names(strips, header), data), header
    if not by_position:
        count, unit = len(_layouts(data)[0]), "row" if across else "column"
        known = "With its lags, x" if len(_layouts(data)) == 1 else "known_x"
        raise RefusalError(
            NA, f"{known} has {counted(count, unit)}, so new_x must have {count} too."
        )
    return by_position, header


def _by_position(cells: PackedRange, data: Frame) -> dict[str, Strip]:
    """Match strips laid out as known_x is, with or without the columns that options take out."""
    across = data.y_strip.across
    for columns in _layouts(data):
        strips = new_strips(cells, across, len(columns))
        # A case turned on its side could also be several cases of the one column that is left.
        if strips and (strips[0].across == across or len(columns) == len(data.predictors)):
            return {column.alias: strip for column, strip in zip(columns, strips, strict=True)}
    return {}


def _layouts(data: Frame) -> list[Sequence[Predictor]]:
    """With lags, a case has a value for each of them, which known_x's layout has no room for."""
    has_lags = any(predictor.source for predictor in data.predictors)
    return [data.predictors] if has_lags else [data.selected, data.predictors]


def _by_name(strips: Sequence[Strip], names: list[str], data: Frame) -> dict[str, Strip]:
    for columns in _layouts(data):
        if names == [column.name for column in columns]:
            return {column.alias: strip for column, strip in zip(columns, strips, strict=True)}
    wanted, keys = list(data.predictors), list(map(name_key, names))
    if len(strips) == len(wanted) == 1 and keys[0] != name_key(wanted[0].name):
        raise RefusalError(
            VALUE,
            f"new_x is headed {quoted(names[0])} but known_x {quoted(wanted[0].name)}; "
            "use the same header, or select new_x without one.",
        )
    if data.weight_column and name_key(data.weight_column.name) in keys:
        wanted.append(data.weight_column)
    return {c.alias: strips[find_name(c.name, names, "column of new_x")] for c in wanted}


def _header(
    strips: Sequence[Strip], by_position: Sequence[Strip] | None, data: Frame
) -> int | None:
    """Find a row of names that is not a row of categories, or a first row like known_x's header."""
    if (index := locate_names(strips)) is not None:
        return None if by_position and _is_case(by_position, index, data) else index
    index = first_filled(strips)
    if index is None or data.rows.header is None or strips[0].length == 1:
        return None
    row = [strip.cell(index) for strip in strips]
    known = [strip.cell(data.rows.header) for strip in data.rows.strips]
    is_like_known = set(known) <= set(row) or all(map(is_period, [*known, *row]))
    return index if is_like_known else None


def _is_case(strips: Sequence[Strip], index: int, data: Frame) -> bool:
    """Whether a row's words all stand under categories, and don't spell the columns' names."""
    cells = [strip.cell(index) for strip in strips]
    names = {name_key(predictor.name) for predictor in data.predictors}
    return not names <= {name_key(name_of(cell)) for cell in cells} and all(
        predictor.categories is not None or not is_label(cell)
        for cell, predictor in zip(cells, data.predictors, strict=True)
    )
