"""Lists, arrays, Series and DataFrames as float64 arrays, without importing pandas."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sheetfit.core.errors import FitError

Floats: TypeAlias = NDArray[np.float64]
Mask: TypeAlias = NDArray[np.bool_]


def as_floats(values: ArrayLike, argument: str) -> Floats:
    """Numbers as float64, with NaN for each gap. Text and dates are refused."""
    try:
        array = np.asarray(values)
    except ValueError:
        raise FitError(f"The rows of {argument} differ in length.") from None
    if array.dtype == object:
        if hasattr(values, "isna"):
            array = np.where(values.isna(), None, array)  # type: ignore[call-overload]
        is_numeric = all(item is None or hasattr(item, "__float__") for item in array.flat)
    else:
        is_numeric = array.dtype.kind in "biuf"
    if not is_numeric:
        raise FitError(f"{argument} must hold numbers only; convert any text or dates first.")
    floats = array.astype(np.float64, copy=False)
    return (
        np.where(values.mask, np.nan, floats) if isinstance(values, np.ma.MaskedArray) else floats
    )


def as_vector(values: ArrayLike, argument: str) -> Floats:
    array = as_floats(values, argument)
    if array.ndim == 2 and array.shape[1] == 1:
        return array[:, 0]
    if array.ndim != 1:
        raise FitError(f"{argument} must be one column of numbers, but has shape {array.shape}.")
    return array


def as_matrix(values: ArrayLike, argument: str) -> Floats:
    array = as_floats(values, argument)
    if array.ndim == 1:
        return array[:, None]
    if array.ndim != 2 or array.shape[1] == 0:
        raise FitError(f"{argument} must be one or more columns, but has shape {array.shape}.")
    return array


def column_names(values: Any) -> tuple[str, ...] | None:
    """The labels of a DataFrame's columns or of a Series, unless they are pandas' own defaults."""
    return labels_given(
        values.columns if hasattr(values, "columns") else [getattr(values, "name", None)]
    )


def labels_given(labels: Any) -> tuple[str, ...] | None:
    return None if list(labels) in ([None], list(range(len(labels)))) else tuple(map(str, labels))


def require_same_index(*inputs: Any) -> None:
    """Rows pair up by position, which would be wrong for pandas objects in different orders."""
    indexes = [item.index for item in inputs if hasattr(item, "iloc")]
    if not all(index.equals(indexes[0]) for index in indexes[1:]):
        raise FitError("The inputs have different indexes; align them, or pass plain arrays.")
