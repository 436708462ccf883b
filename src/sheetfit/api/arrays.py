"""Typed columns as the numbers of a regression. Their types leave nothing to guess."""

import math
from collections.abc import Hashable, Sequence
from contextlib import suppress
from types import NoneType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sheetfit.cells.grid.arrays import (
    ArrayColumn,
    as_array,
    column_names,
    columns_of,
    is_pandas,
    labels_given,
)
from sheetfit.cells.options.specs import TableReading
from sheetfit.cells.table.answers import answer_in
from sheetfit.cells.table.x_columns import assign_roles
from sheetfit.core.arrays import Floats, Indexes
from sheetfit.core.errors import FitError
from sheetfit.core.terms.categories import categories_of, category_codes
from sheetfit.core.terms.design import Design
from sheetfit.core.terms.factors import Categorical, Factor, Termless
from sheetfit.core.terms.sample import Predictor, name_predictors
from sheetfit.core.text import quoted


def as_floats(values: ArrayLike, argument: str) -> Floats:
    """Numbers as float64, with NaN for each gap. Text is refused."""
    array = as_array(values, argument)
    if array.dtype.hasobject:
        kinds = set(map(type, array.flat))
        is_numeric = all(kind is NoneType or hasattr(kind, "__float__") for kind in kinds)
    else:
        is_numeric = array.dtype.kind in "biuf"
    if not is_numeric:
        raise FitError(f"A column of {argument} must hold numbers only; convert its text first.")
    return array.astype(np.float64, copy=False)


def as_vector(values: ArrayLike, argument: str) -> tuple[Floats, str]:
    """One column of numbers or dates, and its number format."""
    if type(values) is np.ndarray and values.ndim == 1 and values.dtype == float:
        return values, "General"
    if len(columns := columns_of(values, argument)) != 1:
        raise FitError(
            f"{argument} must be one column of numbers, but has shape {np.shape(values)}."
        )
    return as_floats(columns[0].values, argument), columns[0].number_format


def as_outcome(values: ArrayLike) -> tuple[Floats, str]:
    """The same for y, which may also be Yes and No."""
    if np.ndim(values) == 1 and getattr(values, "dtype", None) != np.dtype(float):
        (column,) = columns_of(values, "y")
        words = _words(column) if column.values.dtype == object else []
        answers = {word: answer_in(word) for word in set(words) - {None}}
        if answers and None not in answers.values():
            return np.array(list(map(answers.get, words)), dtype=float), "General"
    return as_vector(values, "y")


class Predictors(NamedTuple):
    # With a code for each category.
    matrix: Floats
    predictors: tuple[Predictor, ...]
    formats: list[str]
    # The name of any column of clusters, and its codes.
    cluster: tuple[str, Floats] | None = None


def read_predictors(x: Any, names: Sequence[str] | None, reading: TableReading) -> Predictors:
    """Of the reading, only categories, absorb and cluster apply."""
    kinds = set(x.dtypes) if hasattr(x, "columns") else {getattr(x, "dtype", None)}
    has_roles = reading.categories or reading.absorb or reading.cluster
    if kinds == {np.dtype(float)} and x.ndim == 2 and x.size and not has_roles:
        # Floats are fitted where they lie, as a copy would slow a large fit by half.
        width = np.shape(x)[1]
        return Predictors(as_floats(x, "x"), _predictors(names, width), ["General"] * width)
    columns = columns_of(x, "x")
    if not columns:
        raise FitError(f"x must be one or more columns, but has shape {np.shape(x)}.")
    choice = assign_roles(_predictors(names, len(columns)), reading)
    predictors, numbers = list(choice.selected), []
    for index, column in enumerate(columns):
        is_named = index in choice.categories or index == choice.cluster
        if is_named or column.levels is not None or _holds_words(column):
            words, places = _distinct_words(column)
            categories = categories_of(words, column.levels or ())
            predictors[index] = predictors[index]._replace(categories=categories)
            numbers.append(category_codes(words, categories)[places])
        else:
            numbers.append(as_floats(column.values, "x"))
    return Predictors(
        np.array([numbers[index] for index in choice.fitted]).T,
        tuple(predictors[index] for index in choice.fitted),
        [columns[index].number_format for index in choice.fitted],
        None
        if choice.cluster is None
        else (predictors[choice.cluster].name, numbers[choice.cluster]),
    )


def _predictors(names: Sequence[str] | None, width: int) -> tuple[Predictor, ...]:
    if names is not None and len(names) != width:
        raise FitError(f"x has {width} columns but names has {len(names)}.")
    return name_predictors(*([""] * width if names is None else names))


def read_cases(new_x: Any, design: Design, matches_by_name: bool) -> Floats:
    wanted = tuple(factor.name for factor in design.factors)
    if not is_pandas(new_x) or np.ndim(new_x) == 0:
        new_x = np.atleast_1d(as_array(new_x, "new_x"))
    names = column_names(new_x) if new_x.ndim == 2 else None
    if new_x.ndim == 1 and len(wanted) > 1:
        # It is one case, whose values a Series labels.
        names = labels_given(new_x.index) if hasattr(new_x, "iloc") else None
        new_x = as_array(new_x, "new_x")[None]
    columns = columns_of(new_x, "new_x")
    if matches_by_name and names is not None and names != wanted:
        if any(names.count(name) != 1 for name in wanted):
            raise FitError(f"new_x must have the columns {wanted}, but has {names}.")
        columns = [columns[names.index(name)] for name in wanted]
    if len(columns) != len(wanted):
        raise FitError(f"new_x must have {len(wanted)} columns, but has shape {new_x.shape}.")
    return np.array(list(map(_like, design.factors, columns, strict=True))).T


def _like(factor: Factor, column: ArrayColumn) -> Floats:
    if isinstance(factor, Termless) or (isinstance(factor, Categorical) and factor.pools_others):
        if factor.categories is None:
            return as_floats(column.values, "new_x")
        return category_codes(_words(column), factor.categories)
    if isinstance(factor, Categorical):
        values = category_codes(_words(column), factor.categories)
        is_bad, fault = ~np.isin(values, factor.seen), "is not among the fitted categories"
    else:
        values = as_floats(column.values, "new_x")
        is_bad, fault = np.isnan(factor.transform.apply(values)), f"has no {factor.transform.name}"
    if len(bad := np.flatnonzero(is_bad & ~np.isnan(values))):
        raise FitError(
            f"{quoted(_words(column)[bad[0]])}, in {quoted(factor.name)} of new_x, {fault}."
        )
    return values


def _words(column: ArrayColumn) -> list[Hashable]:
    """The column's values as categories would be named, with None for each gap."""
    values = column.values.tolist()
    if column.dates is not None:
        dated = zip(values, column.dates, strict=True)
        values = [None if math.isnan(day) else str(given) for day, given in dated]
    gaps = {v for v in set(values) if v != v or (isinstance(v, str) and not v.strip())}
    return [None if value in gaps else value for value in values] if gaps else values


def _distinct_words(column: ArrayColumn) -> tuple[list[Hashable], Indexes]:
    """The same for its distinct values where those are quick to find, with each row's place."""
    if column.factor is not None:
        cells, places = column.factor
        return _words(ArrayColumn(np.array(cells, object))), places
    if column.values.dtype.kind in "iuf" and column.dates is None:
        distinct = np.unique(column.values)
        return _words(ArrayColumn(distinct)), distinct.searchsorted(column.values)
    return _words(column), np.arange(len(column.values))


def _holds_words(column: ArrayColumn) -> bool:
    """Numbers as text don't count, so that they are refused rather than made categories."""
    words = set(_distinct_words(column)[0]) - {None} if column.values.dtype == object else set()
    for value in words:
        if not isinstance(value, str):
            return False
        with suppress(ValueError):
            if np.isfinite(float(value.replace(",", "").strip(" $€£%"))):
                return False
    return bool(words)
