"""Arrays, Series and DataFrames as cells. pandas' objects are known without importing it."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from datetime import date, datetime
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sheetfit.cells.errors import NA, VALUE, CellError, RefusalError
from sheetfit.cells.grid.packed_grid import PackedGrid
from sheetfit.cells.grid.packing import PackedArea, PackedRange
from sheetfit.cells.grid.ranges import UNKNOWN_SPELLING, Cell
from sheetfit.core.errors import FitError
from sheetfit.core.text import one_line, shortened
from sheetfit.core.time.calendar import EPOCH

DATE_FORMAT = "yyyy-mm-dd"
# Every other argument has a row for each row of the data.
_UNALIGNED = ("new_x", "plan", "limits", "tests", "periods", "window", "budget", "start", "end")

_USUAL_NAMES = {
    "known_y": "y",
    "outcome": "y",
    "known_ys": "Y{}",
    "dates": "Date",
    "groups": "Group",
    "test": "Test {}",
    "control": "Control {}",
}


class ArrayColumn(NamedTuple):
    # Numbers with NaN for gaps, or objects with None. Dates are a spreadsheet's serial numbers.
    values: NDArray[Any]
    number_format: str = "General"
    # For a pandas Categorical: its levels if they are ordered, and otherwise none.
    levels: tuple[Hashable, ...] | None = None
    # Dates as they were given, which name their categories if they are taken as such.
    dates: Any = None
    # Where pandas has found them: the distinct cells, and each row's place among those.
    factor: tuple[list[Cell], NDArray[np.intp]] | None = None


@dataclass(frozen=True, eq=False)
class IndexLabels:
    """What messages call each row: its label in a pandas index, or else its position."""

    index: Any
    start: int = 0

    def __getitem__(self, row: int) -> str:
        if not 0 <= (row := row - self.start) < len(self.index):
            return "the header" if row < 0 else "the end"
        label = str(self.index[row]).removesuffix(" 00:00:00")
        return f"index {shortened(one_line(label))}"

    def __eq__(self, other: object) -> bool:
        is_alike = isinstance(other, IndexLabels) and self.start == other.start
        return is_alike and np.array_equal(self.index, getattr(other, "index", ()))

    def __hash__(self) -> int:
        return len(self.index)


def is_pandas(value: object) -> bool:
    return type(value).__module__.startswith("pandas")


def index_of(*inputs: Any) -> Any:
    """The index that they share, if any has one. Rows pair up by position, so it must be one."""
    indexes = [item.index for item in inputs if hasattr(item, "iloc")]
    if indexes and not all(index.equals(indexes[0]) for index in indexes[1:]):
        raise FitError("The inputs have different indexes; align them, or pass plain arrays.")
    return indexes[0] if indexes else None


def column_names(values: Any) -> tuple[str, ...] | None:
    """The labels of a DataFrame's columns or of a Series, unless they are pandas' own defaults."""
    if hasattr(values, "columns"):
        return labels_given(values.columns)
    return labels_given([values.name]) if hasattr(values, "name") else None


def labels_given(labels: Any) -> tuple[str, ...] | None:
    return None if list(labels) in ([None], list(range(len(labels)))) else tuple(map(str, labels))


def as_array(values: ArrayLike, argument: str) -> NDArray[Any]:
    """Text and mixed values come as objects, with None for pandas' gaps."""
    if type(values) is np.ndarray and values.dtype.kind != "U":
        return values
    try:
        array = np.asarray(values)
    except ValueError:
        raise FitError(f"The rows of {argument} differ in length.") from None
    if array.dtype.kind == "U" or (array.dtype.kind == "M" and isinstance(values, list | tuple)):
        # numpy would turn the numbers in a mixed row into text, or into dates.
        mixed = np.asarray(values, dtype=object)
        array = (
            mixed if array.dtype.kind == "U" or np.datetime64 in map(type, mixed.flat) else array
        )
    if array.dtype == object and hasattr(values, "isna"):
        array = np.where(values.isna(), None, array)  # type: ignore[call-overload]
    return np.where(values.mask, np.nan, array) if isinstance(values, np.ma.MaskedArray) else array


def columns_of(values: Any, argument: str) -> list[ArrayColumn]:
    if getattr(values, "nlevels", 1) > 1:
        raise FitError(f"{argument} has several levels; give one column.")
    if is_pandas(values) and np.ndim(values):
        parts = [values] if values.ndim == 1 else [column for _, column in values.items()]
    else:
        table = as_array(values, argument)
        if table.ndim not in (1, 2):
            raise FitError(f"{argument} must be one or more columns, but has shape {table.shape}.")
        parts = [table] if table.ndim == 1 else list(table.T)
    return [_column(part, argument) for part in parts]


def _column(values: Any, argument: str) -> ArrayColumn:
    kind = values.dtype
    if hasattr(kind, "categories"):
        return _factorised(values, tuple(map(as_cell, kind.categories)) if kind.ordered else ())
    if kind.name in ("str", "string") and is_pandas(values):
        return _factorised(values, None)
    given = values
    if hasattr(kind, "freq"):
        values = getattr(values, "dt", values).to_timestamp()
    elif getattr(kind, "tz", None):
        values = getattr(values, "dt", values).tz_localize(None)
    array = as_array(values, argument)
    if array.dtype == object and is_date(next((v for v in array if v is not None), None)):
        array = np.array([_moment(value, argument) for value in array], "datetime64[us]")
    if array.dtype.kind == "M":
        days = (array.astype("datetime64[us]") - np.datetime64(EPOCH)) / np.timedelta64(1, "D")
        return ArrayColumn(days, DATE_FORMAT, dates=given)
    return ArrayColumn(array / np.timedelta64(1, "D") if array.dtype.kind == "m" else array)


def _factorised(values: Any, levels: tuple[Hashable, ...] | None) -> ArrayColumn:
    codes, distinct = values.factorize()
    # A gap has the code −1, and so takes the last place.
    cells = [*map(as_cell, distinct.tolist()), None]
    return ArrayColumn(np.array(cells, object)[codes], levels=levels, factor=(cells, codes))


def is_date(value: object) -> bool:
    is_period = is_pandas(value) and type(value).__name__ == "Period"
    return is_period or isinstance(value, date | np.datetime64)


def _moment(value: Any, argument: str) -> object:
    """A date, a time or a period as numpy takes it, by the clock of its own time zone."""
    if value is None or value != value:
        return None
    if not is_date(value):
        raise FitError(f"A column of {argument} mixes dates with other values; correct those.")
    value = getattr(value, "start_time", value)
    return value.replace(tzinfo=None) if isinstance(value, datetime) else value


def as_cell(value: Any) -> Cell:
    if value is None or isinstance(value, str | CellError):
        return value
    if isinstance(value, bool | np.bool_):
        return bool(value)
    return float(value) if hasattr(value, "__float__") else str(value)


def as_cells(values: Any, argument: str, has_header: bool, index: Any = None) -> PackedRange:
    """An area for each column, under its name if there is to be a header."""
    columns, areas = columns_of(values, argument), []
    if not (columns and len(columns[0].values)):
        raise RefusalError(VALUE, f"{argument} is empty; give it some rows.")
    rows = IndexLabels(range(len(columns[0].values)) if index is None else index, int(has_header))
    usual = map(_USUAL_NAMES.get(argument, "X{}").format, count(1))
    for name, column in zip(column_names(values) or usual, columns, strict=False):
        cells = column.values.tolist()
        if column.values.dtype == object and column.factor is None:
            cells = list(map(as_cell, cells))
        grid = PackedGrid.of_column([name, *cells] if has_header else cells)
        area = PackedArea(grid, grid.height, 1, None, (column.number_format,))
        areas.append(
            area._replace(row_names=rows, has_header=has_header or None, levels=column.levels)
        )
    return PackedRange(tuple(areas), False, UNKNOWN_SPELLING)


def with_arrays_as_cells(given: Mapping[str, Any]) -> dict[str, Any]:
    """Names become headers, and an array or a list that stands beside them needs none."""
    cells = {name: np.array([v]) if is_date(v) else v for name, v in given.items()}
    arrays = {
        n: v for n, v in cells.items() if (isinstance(v, np.ndarray) or is_pandas(v)) and np.ndim(v)
    }
    aligned = {name: value for name, value in arrays.items() if name not in _UNALIGNED}
    rows = _shared_length(aligned)
    index, has_names = index_of(*aligned.values()), any(map(column_names, aligned.values()))
    has_several_x = any(
        np.ndim(value) == 2 and np.shape(value)[1] > 1 for value in aligned.values()
    )
    for name, value in cells.items():
        is_beside = (name in arrays or type(value) in (list, tuple)) and len(value) == rows
        if name in _UNALIGNED and name in arrays:
            if has_several_x and hasattr(value, "to_frame") and name in ("new_x", "plan"):
                # A Series is then one case, whose labels name the columns.
                value = value.to_frame().T
            if is_pandas(value) or any(c.dates is not None for c in columns_of(value, name)):
                cells[name] = as_cells(value, name, bool(column_names(value)), index_of(value))
        elif name not in _UNALIGNED and is_beside:
            cells[name] = as_cells(value, name, has_names, index)
    return cells


def _shared_length(arrays: Mapping[str, Any]) -> int | None:
    """None if there are no arrays, or if they are rows of cells that run across."""
    first, values = next(iter(arrays.items()), ("", None))
    if values is None or (not is_pandas(values) and values.ndim == 2 and len(values) == 1):
        return None
    for name, other in arrays.items():
        if len(other) != len(values):
            raise RefusalError(NA, f"{first} has {len(values)} rows but {name} has {len(other)}.")
    return len(values)
