"""The `options` argument: text such as "level=90%, intercept=false", or a range of pairs."""

import math
import re
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from sheetfit.cells.errors import VALUE, CellError, RefusalError
from sheetfit.cells.grid.ranges import Argument, Cell, Grid, as_range, is_blank
from sheetfit.cells.options import OPTIONS
from sheetfit.cells.options.specs import Spec, spec_from, values_in
from sheetfit.cells.options.suggestions import meant_by_value, suggestion
from sheetfit.cells.options.values import UNLIMITED
from sheetfit.cells.text.kinds import name_of
from sheetfit.core.names import name_key
from sheetfit.core.text import percent, quoted


def read_options[AnySpec: Spec](
    argument: Argument, kind: type[AnySpec], allowed: Collection[str], user: str
) -> AnySpec:
    """Parse the options, refusing any that `user`, a function or a command, would ignore."""
    return kind() if argument is None else read_pairs(_pairs(argument), kind, allowed, user)


def read_pairs[AnySpec: Spec](
    pairs: Iterable[tuple[str, str]], kind: type[AnySpec], allowed: Collection[str], user: str
) -> AnySpec:
    chosen: dict[str, Any] = {}
    for given_name, text in pairs:
        name = name_key(given_name)
        if name not in allowed:
            raise _not_allowed(given_name, allowed, user)
        try:
            value = OPTIONS[name].parse(text)
        except ValueError, KeyError:
            reason = f"The option {name} can't be {quoted(text)}; use {OPTIONS[name].values}."
            if meant := meant_by_value(name, text, allowed):
                reason += f" Did you mean {meant}?"
            raise RefusalError(VALUE, reason) from None
        if chosen.setdefault(name, value) != value:
            raise RefusalError(VALUE, f"The option {name} is given two values; keep one.")
    return spec_from(kind, chosen)


def options_text(spec: Spec) -> str:
    """Text that reads back as this spec."""
    values = values_in(spec)
    if isinstance(move := values.get("move"), float):
        # As a bare number, a share above 1 would read back as a percentage.
        values["move"] = UNLIMITED if math.isinf(move) else percent(move)
    return ", ".join(f"{name}={value_text(values[name])}" for name in OPTIONS if name in values)


def value_text(value: object) -> str:
    if isinstance(value, float):
        # A fourth decimal keeps 1.125 from being read as a thousand.
        return re.sub(r"^([1-9]\d{0,2}\.\d{3})$", r"\g<1>0", f"{value:.15g}")
    return str(value).lower() if isinstance(value, bool) else str(value)


def _not_allowed(given_name: str, allowed: Collection[str], user: str) -> RefusalError:
    name = name_key(given_name)
    nearest = suggestion(name, allowed)
    advice = f"the nearest is {nearest}" if nearest else "take it out, or see the list of options"
    fault = "doesn't apply to" if name in OPTIONS else "is unknown to"
    return RefusalError(
        VALUE,
        f"The option {quoted(given_name)} {fault} {user}; {advice}.",
    )


def _pairs(argument: Argument) -> Iterator[tuple[str, str]]:
    for area in as_range(argument, "options").areas:
        for row in _rows_of_pairs(area.rows):
            texts = [_option_text(cell) for cell in row if not is_blank(cell)]
            if len(texts) == 2 and "=" not in texts[0]:
                yield texts[0], texts[1]
            else:
                for text in texts:
                    yield from _split(text)


def _rows_of_pairs(rows: Grid) -> Grid:
    """Names run down the first column, unless they all stand in the first of two rows."""
    names = (
        [name_key(str(cell)) for cell in rows[0] if not is_blank(cell)] if len(rows) == 2 else []
    )
    return list(zip(*rows, strict=True)) if names and set(names) <= set(OPTIONS) else rows


def _option_text(cell: Cell) -> str:
    if isinstance(cell, CellError):
        raise RefusalError(cell.code, f"options holds the error {cell.code}; fix that cell first.")
    return str(cell).upper() if isinstance(cell, bool) else name_of(cell)


def _split(text: str) -> Iterator[tuple[str, str]]:
    """Split at each "=", as a value may itself hold a comma: "level=0,9, header=true"."""
    name, *pieces = (piece.strip(" ,;") for piece in text.split("="))
    if not pieces:
        raise RefusalError(
            VALUE, f'Write options as name=value, as in "intercept=false", not {quoted(text)}.'
        )
    for piece in pieces[:-1]:
        cut = max(piece.rfind(","), piece.rfind(";"))
        cut = piece.rfind(" ") if cut < 0 else cut
        yield name, piece[: max(cut, 0)].strip(" ,;")
        name = piece[cut + 1 :]
    yield name, pieces[-1]
