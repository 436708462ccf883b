"""The work behind Insert function: a formula, a place for it, and formats for its result."""

import re
from collections.abc import Iterator, Mapping, Sequence
from statistics import median
from typing import Any

from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.cells.grid.layouts import new_strips
from sheetfit.cells.grid.ranges import Area, Place, Range, area_address, is_number
from sheetfit.cells.options import OPTIONS
from sheetfit.cells.options.option_text import options_text, read_options
from sheetfit.cells.options.specs import spec_from, values_in
from sheetfit.cells.options.values import Option, parse_signed
from sheetfit.cells.table.rows import Spill
from sheetfit.core.arrays import quiet_arithmetic
from sheetfit.core.errors import FitError
from sheetfit.core.text import quoted
from sheetfit.formulas import CATALOG
from sheetfit.formulas.catalog import EVERY_NUMBER, SHARE, Function, as_rows, calculated
from sheetfit.hosts.dialogue.dialogues import dialogue_for
from sheetfit.hosts.dialogue.questions import Dialogue
from sheetfit.hosts.excel.picks import ask_again, unpack_picks, unpack_region
from sheetfit.hosts.excel.ribbon import ASK
from sheetfit.hosts.wire import unpack_range
from sheetfit.reports.quantities import GENERAL, Quantity
from sheetfit.reports.render.xlsx.record import reference_to

# Where the options start, in an answer such as "12, level=80%".
_FIRST_OPTION = re.compile(r"[,; ]*(?=\b[A-Za-z_]+\s*=)")
# Serial numbers from here are dates after 1927. Smaller ones count periods, or are years.
_FIRST_DATE = 10_000
_TARGET = Option("a number, such as 5000 or 50%", "", parse_signed)
_PLAIN_DATE = "d mmm yyyy"


@quiet_arithmetic()
def formula(
    name: str, picks: Sequence[Any], typed: str, destination: Sequence[Any], settings: Sequence[Any]
) -> list[str]:
    """The reply that SheetFitInsert.bas describes. The formula is tried before it is entered."""
    function, dialogue = CATALOG[name], dialogue_for(name)
    if typed == ASK and dialogue.typed_prompt:
        return ["ask", dialogue.typed_prompt, dialogue.usually_typed]
    region = unpack_region(settings)
    typed = "" if typed == ASK else region.without_thousands(typed)
    ranges = unpack_picks(picks, region)
    try:
        constants = _constants(function, dialogue, typed)
    except RefusalError as refusal:
        return ["ask", refusal.reason, typed]
    given = {**ranges, **constants}
    try:
        rows = as_rows(calculated(function, [given.get(a) for a in function.arguments]))
    except FitError as error:
        return ask_again(error, typed)

    packed_cursor, is_away_from_data = destination
    cursor = _place(unpack_range(packed_cursor).areas[0])
    corner, down, right = _search(cursor, is_away_from_data, ranges)
    # Beside a table, a blank row or column on each side keeps the result from joining it.
    top, left = (0, 0) if corner == cursor else (down, right)
    height, width = len(rows), len(rows[0])
    formats = _formats(function, rows, ranges)
    return [
        "ok",
        _address(corner.row - 1, corner.column - 1, height + top + down, width + left + right),
        str(down),
        str(right),
        _address(top, left, height, width),
        _written(function, given, cursor),
        *(
            text
            for (row, column, *size), code in formats
            for text in (_address(top + row, left + column, *size), code)
        ),
    ]


def _constants(function: Function, dialogue: Dialogue, typed: str) -> dict[str, object]:
    """The arguments that were typed: a number, options, or one after the other."""
    number, *rest = _FIRST_OPTION.split(typed.strip(), maxsplit=1)
    argument = dialogue.bare_number
    constants: dict[str, object] = {}
    if argument is None:
        rest = [typed.strip()]
    elif dialogue.typed_arguments:
        return _lifted_from_options(function, dialogue, typed)
    elif number or argument in function.required:
        # A window is a count of rows, as periods are.
        option = _TARGET if argument == "target" else OPTIONS.get(argument, OPTIONS["periods"])
        try:
            constants[argument] = option.parse(number)
        except ValueError:
            raise RefusalError(
                VALUE, f"The {argument} can't be {quoted(number)}; type {option.values}."
            ) from None
    if any(rest):
        read_options(rest[0], function.spec, function.options, function.name)
        constants["options"] = rest[0]
    return constants


def _lifted_from_options(function: Function, dialogue: Dialogue, typed: str) -> dict[str, object]:
    """The arguments that were typed as options, and any options that are left."""
    names = dialogue.typed_arguments
    allowed = (*function.options, *names)
    spec = read_options(dialogue.options_in(typed), function.spec, allowed, function.name)
    values = values_in(spec)
    constants = {name: values.pop(name) for name in names if name in values}
    for name in names:
        if function.needs(name) and name not in constants:
            raise RefusalError(VALUE, f"The {name} is missing; type {OPTIONS[name].values}.")
    if values:
        constants["options"] = options_text(spec_from(function.spec, values))
    return constants


def _written(function: Function, given: Mapping[str, object], cursor: Place) -> str:
    arguments = [_argument_text(given.get(argument), cursor) for argument in function.arguments]
    return f"={function.name}({','.join(arguments).rstrip(',')})"


def _argument_text(value: object, cursor: Place) -> str:
    if isinstance(value, Range):
        areas = [
            area_address(area) if _is_beside(area, cursor) else reference_to(area, cursor.book)
            for area in value.areas
        ]
        return areas[0] if len(areas) == 1 else f"({','.join(areas)})"
    if isinstance(value, str):
        return '"' + value.replace('"', '""') + '"'
    return "" if value is None else f"{value:.15g}"


def _search(cursor: Place, is_chosen: bool, ranges: Mapping[str, Range]) -> tuple[Place, int, int]:
    """Where to start looking for empty cells, and the step down and to the right to look on by.

    Beside a table the result starts level with it, so that a row for each row lines up.
    """
    areas = [area for cells in ranges.values() for area in cells.areas if _is_beside(area, cursor)]
    if areas and areas[0].height == 1 < areas[0].width:
        below = Place(max(_place(a).row + a.height for a in areas), _place(areas[0]).column)
        return (cursor if is_chosen else below), 1, 0
    if is_chosen or not areas:
        return cursor, 0, 1
    return Place(_place(areas[0]).row, max(_place(a).column + a.width for a in areas)), 0, 1


def _formats(
    function: Function, rows: Spill, ranges: Mapping[str, Range]
) -> Iterator[tuple[tuple[int, int, int, int], str]]:
    """The row, column, height and width of each part that has units, and then its format."""
    height, width, units = len(rows), len(rows[0]), function.units
    parts = [
        ((0, column, height, 1), cells, units.get(str(cells[0]), units.get(EVERY_NUMBER)))
        for column, cells in enumerate(zip(*rows, strict=True))
    ]
    if width == 2:
        parts += [((n, 1, 1, 1), tuple(row), units.get(str(row[0]))) for n, row in enumerate(rows)]
    for extent, cells, argument in parts:
        numbers = [abs(cell) for cell in cells if is_number(cell) and cell]
        if argument == SHARE:
            yield extent, "0.0%"
        elif argument and numbers:
            yield extent, _format(argument, ranges[argument], median(numbers))


def _format(argument: str, source: Range, typical: float) -> str:
    strips = new_strips(source, source.areas[0].height == 1, None, argument) or []
    quantity = Quantity("", strips[0].number_format if strips else GENERAL)
    if typical >= _FIRST_DATE and quantity.is_date:
        return quantity.number_format
    if argument == "dates":
        return _PLAIN_DATE if typical >= _FIRST_DATE else GENERAL
    return GENERAL if argument == "groups" else quantity.estimate_format(typical)


def _address(row: int, column: int, height: int, width: int) -> str:
    """The row and the column count from 0."""
    return area_address(Area([], height, width, Place(row + 1, column + 1))).replace("$", "")


def _is_beside(area: Area, cursor: Place) -> bool:
    return (_place(area).book, _place(area).sheet) == (cursor.book, cursor.sheet)


def _place(area: Area) -> Place:
    assert area.place is not None
    return area.place
