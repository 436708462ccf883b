"""The keywords and the column names that Python's callers give."""

from collections.abc import Collection, Mapping, Sequence
from datetime import date
from typing import Any

import numpy as np

from sheetfit.cells.grid.arrays import as_array, index_of, is_date
from sheetfit.cells.options import DATE_SPELLINGS
from sheetfit.cells.options.option_text import read_pairs, value_text
from sheetfit.cells.options.specs import Spec
from sheetfit.cells.text.date_text import parse_date
from sheetfit.core.errors import FitError
from sheetfit.core.names import find_name
from sheetfit.core.terms.transforms import TRANSFORMS
from sheetfit.core.text import listed, quoted


def read_keywords[AnySpec: Spec](
    keywords: Mapping[str, object], kind: type[AnySpec], extras: Sequence[str], user: str
) -> AnySpec:
    return read_pairs(as_pairs(keywords), kind, (*kind.NAMES, *kind.FOR_ONE_FIT, *extras), user)


def as_pairs(keywords: Mapping[str, object]) -> list[tuple[str, str]]:
    """Each option may be its text, or a Python value. None or an empty list leaves it out."""
    texts = {name: _as_text(name, value) for name, value in keywords.items() if value is not None}
    # Python keeps the name `from` for itself.
    return [(name.removesuffix("_"), text) for name, text in texts.items() if text]


def _as_text(name: str, value: object) -> str:
    if value is False and name in (*TRANSFORMS, "season", "select"):
        return "none"
    if isinstance(value, date):
        return f"{value:%Y-%m-%d}"
    if isinstance(value, Mapping):
        return "+".join(f"{key}:{each}" for key, each in value.items())
    if isinstance(value, Collection) and not isinstance(value, str):
        return "+".join(map(str, value))
    return value_text(value.item() if isinstance(value, np.generic) else value)


def selected(data: Any, wanted: Any, argument: str) -> Any:
    """The columns of `data` that `wanted` names. Anything but names is the values themselves."""
    if data is None:
        if isinstance(wanted, str):
            raise FitError(f"{argument} names the column {quoted(wanted)}, so give data too.")
        return wanted
    if not hasattr(data, "iloc") or data.ndim != 2:
        raise FitError(f"data must be a DataFrame, but is {type(data).__name__}.")
    is_one = isinstance(wanted, str | int)
    names = [wanted] if is_one else wanted
    if names is None or hasattr(names, "iloc") or np.ndim(names) != 1:
        return wanted
    if len(names) == len(data) and not all(name in data.columns for name in names):
        return wanted
    if any(name in data.index.names and name not in data.columns for name in names):
        data = data.reset_index().set_axis(data.index)
    places = [find_name(str(name), list(map(str, data.columns)), "column") for name in names]
    if not places and argument != "controls":
        raise FitError(f"{argument} names no column; give at least one.")
    return data.iloc[:, places[0] if is_one else places] if places else None


def is_spelling(dates: object, data: Any) -> bool:
    """Whether `dates` is the option of that name, as in "dmy", and not a column."""
    is_column = data is not None and isinstance(dates, str) and dates in data.columns
    return isinstance(dates, str) and not is_column and dates in DATE_SPELLINGS


def as_arrays(**arguments: Any) -> dict[str, Any]:
    """Make arrays of lists, so that a flat list is a column and not a row of cells."""
    return {
        name: as_array(value, name) if isinstance(value, list | tuple | range) else value
        for name, value in arguments.items()
    }


def holds_dates(values: Any) -> bool:
    """Whether an index or a Series holds dates, or text that spells them."""
    first = next(iter(values.dropna()), None)
    return is_date(first) or (isinstance(first, str) and parse_date(first) is not None)


def implied_dates(data: Any, index: Any) -> Any:
    """The dates where none are given: those in the index, or else the one such column of `data`."""
    levels = [] if index is None else map(index.get_level_values, range(index.nlevels))
    found = list(filter(holds_dates, levels))
    if not found and data is not None:
        found = [column for _, column in data.items() if holds_dates(column)]
    if len(found) > 1:
        raise FitError(
            f"{listed([quoted(each.name) for each in found])} hold dates; give one as dates."
        )
    return found[0] if found else None


def dates_or_index(data: Any, values: Any) -> Any:
    """The implied dates of `values`, or else its index, which then numbers the periods."""
    index = index_of(values)
    if (found := implied_dates(data, index)) is not None:
        return found
    return np.arange(len(values)) if index is None else index
