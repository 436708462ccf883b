"""Types and helpers for float64 arrays."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

from sheetfit.core.errors import OutOfRangeError

type Floats = NDArray[np.float64]
type Indexes = NDArray[np.intp]
type Mask = NDArray[np.bool_]


def lengths(columns: Floats) -> Floats:
    """The root of each column's sum of squares, even where the squares would overflow."""
    largest = abs(columns).max(axis=0, initial=np.finfo(np.float64).tiny)
    scaled = columns / largest
    roots: Floats = largest * np.sqrt(np.einsum("i...,i...->...", scaled, scaled))
    return roots


def unit_columns(columns: Floats) -> Floats:
    """Scale each column to length 1. A column of zeros stays as it is."""
    scaled: Floats = columns / np.maximum(lengths(columns), np.finfo(np.float64).tiny)
    return scaled


def is_sorted(values: Floats) -> bool:
    """Whether the values only rise, or only fall."""
    changes = np.diff(values)
    return bool((changes >= 0).all() or (changes <= 0).all())


@contextmanager
def quiet_arithmetic() -> Iterator[None]:
    """NaN and infinity pass without warnings, for the caller to explain, or else are refused."""
    try:
        with np.errstate(all="ignore"):
            yield
    except np.linalg.LinAlgError, OverflowError:
        raise OutOfRangeError from None
