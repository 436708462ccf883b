"""A Python caller's x, which may hold words, as a matrix of numbers."""

from collections.abc import Collection, Hashable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sheetfit.core.arrays import Floats, as_array, as_floats, labels_given
from sheetfit.core.blocks import Indicators
from sheetfit.core.categories import categories_of, category_codes
from sheetfit.core.design import Design
from sheetfit.core.errors import FitError
from sheetfit.core.sample import Predictor, find_predictor, name_predictors
from sheetfit.core.text import quoted


def read_predictors(
    x: ArrayLike, names: Sequence[str] | None, named_categories: Collection[str]
) -> tuple[Floats, tuple[Predictor, ...]]:
    table = as_array(x, "x")
    table = table[:, None] if table.ndim == 1 else table
    if table.ndim != 2 or table.shape[1] == 0:
        raise FitError(f"x must be one or more columns, but has shape {table.shape}.")
    if names is not None and len(names) != table.shape[1]:
        raise FitError(f"x has {table.shape[1]} columns but names has {len(names)}.")
    predictors = list(name_predictors(*([""] * table.shape[1] if names is None else names)))
    told = {find_predictor(name, predictors) for name in named_categories} | _pandas_categories(x)
    if not table.dtype.hasobject and not told:
        return as_floats(table, "x"), tuple(predictors)

    columns = []
    for index, column in enumerate(table.T):
        if index in told or _holds_words(column):
            words = _words(column)
            categories = categories_of(words)
            predictors[index] = predictors[index]._replace(categories=categories)
            columns.append(category_codes(words, categories))
        else:
            columns.append(as_floats(column, "x"))
    return np.array(columns).T, tuple(predictors)


def read_cases(new_x: ArrayLike, design: Design, matches_by_name: bool) -> Floats:
    wanted = tuple(block.name for block in design.blocks)
    width, rows = len(wanted), as_array(new_x, "new_x")
    if rows.ndim < 2:
        rows = rows.reshape(-1, 1) if width == 1 else rows.reshape(1, -1)
    # A DataFrame labels its columns, and so does a Series that is one case of several x.
    axes = getattr(new_x, "axes", ())
    is_labelled = matches_by_name and (len(axes) == 2 or (len(axes) == 1 and width > 1))
    names = labels_given(list(axes)[-1]) if is_labelled else None
    if names is not None and names != wanted:
        if any(names.count(name) != 1 for name in wanted):
            raise FitError(f"new_x must have the columns {wanted}, but has {names}.")
        rows = rows[:, [names.index(name) for name in wanted]]
    if rows.ndim != 2 or rows.shape[1] != width:
        raise FitError(f"new_x must have {width} columns, but has shape {rows.shape}.")
    if design.is_plain:
        return as_floats(rows, "new_x")

    columns = []
    for block, column in zip(design.blocks, rows.T, strict=True):
        if isinstance(block, Indicators):
            values = category_codes(_words(column), block.categories)
            is_bad, fault = ~np.isin(values, block.seen), "is not among the fitted categories"
        else:
            values = as_floats(column, "new_x")
            is_bad, fault = (values <= 0) & block.is_logged, "has no log"
        if len(bad := column[is_bad & ~np.isnan(values)]):
            raise FitError(f"{quoted(bad[0])}, in {quoted(block.name)} of new_x, {fault}.")
        columns.append(values)
    return np.array(columns).T


def _pandas_categories(x: Any) -> set[int]:
    kinds = x.dtypes if hasattr(x, "columns") else [getattr(x, "dtype", None)]
    return {index for index, kind in enumerate(kinds) if hasattr(kind, "categories")}


def _words(column: NDArray[Any]) -> list[Hashable]:
    """With None for each gap."""
    values = column.tolist()
    gaps = {v for v in set(values) if v != v or (isinstance(v, str) and not v.strip())}
    return [None if value in gaps else value for value in values] if gaps else values


def _holds_words(column: NDArray[Any]) -> bool:
    """Numbers as text don't count, so that they are refused rather than made categories."""
    if str not in set(map(type, column)):
        return False
    for value in set(_words(column)) - {None}:
        if not isinstance(value, str):
            return False
        with suppress(ValueError):
            if np.isfinite(float(value.replace(",", "").strip(" $€£%"))):
                return False
    return True
