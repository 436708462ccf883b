"""An LR_ formula in an example, with its result stored for programs that lack the add-in."""

from collections.abc import Callable
from typing import Any, NamedTuple

from sheetfit.cells.table.rows import Spill
from sheetfit.formulas import CellError, evaluate
from sheetfit.formulas.catalog import as_rows
from sheetfit.reports.render.xlsx.page import Page
from workbook.examples import Example


class Given(NamedTuple):
    """An argument as a formula writes it, and what it holds."""

    written: str
    value: Any


class Calculation(NamedTuple):
    caption: str
    formula: str
    result: Spill


def text(options: str) -> Given:
    return Given(f'"{options}"', options)


def calculation(caption: str, function: str, *arguments: Given) -> Calculation:
    written, values = zip(*arguments, strict=True)
    result = evaluate(function, *values)
    assert not isinstance(result, CellError), result.reason
    return Calculation(caption, f"={function}({','.join(written)})", as_rows(result))


def formula_and_result(
    example: Example, function: str, options: str, new_x: tuple[str, Any] | None = None
) -> tuple[str, Spill]:
    """`new_x` is a reference and the values that it holds."""
    known = map(Given, example.ranges.split(","), (example.known_y, example.known_x), strict=True)
    extras = [*([Given(*new_x)] if new_x else []), *[text(options)] * bool(options)]
    return calculation("", function, *known, *extras)[1:]


def write_spill(
    page: Page, at: tuple[int, int], formula: str, result: Spill, style: Callable[[int, int], Any]
) -> None:
    top, left = at
    last = (top + len(result) - 1, left + len(result[0]) - 1)
    page.sheet.write_dynamic_array_formula(*at, *last, formula, style(0, 0), result[0][0])
    for down, row in enumerate(result):
        for right, value in enumerate(row):
            if isinstance(value, CellError):
                # XlsxWriter can store an error only as a formula's result.
                page.sheet.write_blank(top + down, left + right, None, style(down, right))
            elif down or right:
                write = (
                    page.sheet.write_string if isinstance(value, str) else page.sheet.write_number
                )
                write(top + down, left + right, value, style(down, right))
