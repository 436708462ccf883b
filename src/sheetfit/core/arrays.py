"""Lists, arrays, Series and DataFrames as float64 arrays, without importing pandas."""

from collections.abc import Iterator
from contextlib import contextmanager
from types import NoneType
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sheetfit.core.errors import FitError, OutOfRangeError

Floats: TypeAlias = NDArray[np.float64]
Indexes: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]


def as_array(values: ArrayLike, argument: str) -> NDArray[Any]:
    """Text and mixed values come as objects, with None for pandas' gaps."""
    if type(values) is np.ndarray and values.dtype.kind != "U":
        return values
    try:
        array = np.asarray(values)
    except ValueError:
        raise FitError(f"The rows of {argument} differ in length.") from None
    if array.dtype.kind == "U":
        array = np.asarray(values, dtype=object)
    if array.dtype == object and hasattr(values, "isna"):
        array = np.where(values.isna(), None, array)  # type: ignore[call-overload]
    return np.where(values.mask, np.nan, array) if isinstance(values, np.ma.MaskedArray) else array


def as_floats(values: ArrayLike, argument: str) -> Floats:
    """Numbers as float64, with NaN for each gap. Text and dates are refused."""
    array = as_array(values, argument)
    if array.dtype.hasobject:
        kinds = set(map(type, array.flat))
        is_numeric = all(kind is NoneType or hasattr(kind, "__float__") for kind in kinds)
    else:
        is_numeric = array.dtype.kind in "biuf"
    if not is_numeric:
        raise FitError(
            f"A column of {argument} must hold numbers only; convert its text or dates first."
        )
    return array.astype(np.float64, copy=False)


def as_vector(values: ArrayLike, argument: str) -> Floats:
    array = as_floats(values, argument)
    if array.ndim == 2 and array.shape[1] == 1:
        return array[:, 0]
    if array.ndim != 1:
        raise FitError(f"{argument} must be one column of numbers, but has shape {array.shape}.")
    return array


def lengths(columns: Floats) -> Floats:
    """The root of each column's sum of squares, even where the squares would overflow."""
    largest = abs(columns).max(axis=0, initial=np.finfo(np.float64).tiny)
    scaled = columns / largest
    roots: Floats = largest * np.sqrt(np.einsum("i...,i...->...", scaled, scaled))
    return roots


def unit_columns(columns: Floats) -> Floats:
    """Each at length 1; a column of zeros stays as it is."""
    scaled: Floats = columns / np.maximum(lengths(columns), np.finfo(np.float64).tiny)
    return scaled


def is_sorted(values: Floats) -> bool:
    """In either direction."""
    changes = np.diff(values)
    return bool((changes >= 0).all() or (changes <= 0).all())


def column_names(values: Any) -> tuple[str, ...] | None:
    """The labels of a DataFrame's columns or of a Series, unless they are pandas' own defaults."""
    if hasattr(values, "columns"):
        return labels_given(values.columns)
    return labels_given([values.name]) if hasattr(values, "name") else None


def labels_given(labels: Any) -> tuple[str, ...] | None:
    return None if list(labels) in ([None], list(range(len(labels)))) else tuple(map(str, labels))


def require_same_index(*inputs: Any) -> None:
    """Rows pair up by position, which would be wrong for pandas objects in different orders."""
    indexes = [item.index for item in inputs if hasattr(item, "iloc")]
    if indexes and not all(index.equals(indexes[0]) for index in indexes[1:]):
        raise FitError("The inputs have different indexes; align them, or pass plain arrays.")


@contextmanager
def quiet_arithmetic() -> Iterator[None]:
    """NaN and infinity pass without warnings, for the caller to explain, or else are refused."""
    try:
        with np.errstate(all="ignore"):
            yield
    except (np.linalg.LinAlgError, OverflowError):
        raise OutOfRangeError from None
