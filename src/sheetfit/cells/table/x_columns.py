"""The x columns of a table, as numbers or as categories, in the roles that options give them."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import compress, count
from typing import NamedTuple

import numpy as np

from sheetfit.cells.errors import NA, VALUE, CellError, RefusalError
from sheetfit.cells.grid.ranges import Cell, is_blank
from sheetfit.cells.grid.strips import Strip
from sheetfit.cells.options.specs import TableReading
from sheetfit.cells.table.date_codes import with_codes_read
from sheetfit.cells.table.header import header_names
from sheetfit.cells.table.numbers import Numbers, read_numbers, unusable_cell
from sheetfit.cells.table.rows import predictor_matrix
from sheetfit.cells.text.kinds import is_label, is_value
from sheetfit.core.arrays import Floats, Indexes, Mask
from sheetfit.core.deadline import check_deadline
from sheetfit.core.names import split_names
from sheetfit.core.terms.categories import categories_of, category_codes
from sheetfit.core.terms.sample import Predictor, find_predictor, name_predictors
from sheetfit.core.text import quoted

MAX_CATEGORIES = 100_000
# It comes first, so that where a blank counts as 0 it is the baseline.
BLANK_CATEGORY = "(blank)"


class Choice(NamedTuple):
    """Every column that was selected as x, and the positions of those with each role."""

    selected: tuple[Predictor, ...]
    fitted: Sequence[int]
    categories: set[int]
    weights: int | None
    time: int | None
    cluster: int | None


class XColumns(NamedTuple):
    """The x columns that the options leave in the model."""

    predictors: tuple[Predictor, ...]
    strips: Sequence[Strip]
    columns: Sequence[Numbers]
    matrix: Floats
    is_complete: Mask


def choose_x(strips: Sequence[Strip], header: int | None, options: TableReading) -> Choice:
    return assign_roles(name_predictors(*header_names(strips, header)), options)


def assign_roles(selected: tuple[Predictor, ...], options: TableReading) -> Choice:
    weights = None if options.weights is None else find_predictor(options.weights, selected)
    omitted, absorbed = (named_columns(text, selected) for text in (options.omit, options.absorb))
    categories, clusters = (
        named_columns(t, selected) for t in (options.categories, options.cluster)
    )
    if len(clusters) > 1:
        raise RefusalError(VALUE, "cluster takes one column; name the one whose rows go together.")
    if both := absorbed & {*omitted, weights}:
        name = quoted(selected[both.pop()].name)
        raise RefusalError(VALUE, f"{name} is in absorb, and in omit or weights too; keep one.")
    if both := (clusters & categories) - absorbed:
        raise RefusalError(
            VALUE,
            f"{quoted(selected[both.pop()].name)} is in both cluster and categories, but a cluster "
            "has no terms; to keep its effects, name it in absorb in place of categories.",
        )
    taken = {weights, *omitted, *clusters}
    if options.labels:
        taken.add(find_predictor(options.labels, selected))
    time = find_predictor(options.time, selected) if options.time else None
    terms = set(range(len(selected))) - taken - absorbed
    # Time stays a term where there is no other.
    terms = terms - {time} or terms
    if selected and not terms:
        raise RefusalError(VALUE, "The options leave no x column to fit; select another as well.")
    if absorbed:
        selected = tuple(
            each._replace(role="absorbed") if place in absorbed else each
            for place, each in enumerate(selected)
        )
    cluster = min(clusters, default=None)
    return Choice(selected, sorted(terms | absorbed), categories | absorbed, weights, time, cluster)


def read_x(
    every: Sequence[Strip],
    choice: Choice,
    rows: range,
    options: TableReading,
    passed_over: Sequence[int],
) -> XColumns:
    if not choice.fitted:
        return XColumns((), [], [], np.empty((len(rows), 0)), np.ones(len(rows), dtype=bool))
    strips = {place: every[place] for place in choice.fitted}
    for place, strip in strips.items():
        if strip.argument == "known_x" and place not in choice.categories:
            name = choice.selected[place].name
            strips[place] = with_codes_read(strip, rows.start, name, options.dates)
    predictors, fitted = [choice.selected[place] for place in strips], list(strips.values())
    block = None if choice.categories or options.blanks == "zero" else _block(fitted, rows)
    if block is not None:
        matrix, columns = block.T, list(map(Numbers, block, np.isnan(block), strict=True))
    else:
        columns = [
            read_predictor(strip, x.name, rows, options, passed_over, place in choice.categories)
            for x, (place, strip) in zip(predictors, strips.items(), strict=True)
        ]
        pairs = zip(predictors, columns, strict=True)
        predictors = [x._replace(categories=column.categories) for x, column in pairs]
        matrix = predictor_matrix(columns, options)
    is_complete = np.logical_not(np.isnan(matrix).any(axis=1))
    return XColumns(tuple(predictors), fitted, columns, matrix, is_complete)


def _block(strips: Sequence[Strip], rows: range) -> Floats | None:
    """Take x without a copy, if the strips are a whole grid that has only numbers and blanks."""
    first, last, grid = strips[0], strips[-1], strips[0].areas[0].grid
    block = grid.numbers[:, rows.start : rows.stop]
    is_one_grid = first.areas is last.areas and len(first.areas) == 1
    is_whole = block.shape == (len(strips), len(rows)) and last.lane == len(strips) - 1
    is_plain = not any(strip.has_odd_cells(rows.start) or strip.is_coded for strip in strips)
    return block if is_one_grid and is_whole and is_plain and first.across == grid.is_wide else None


def named_columns(text: str | None, selected: Sequence[Predictor]) -> set[int]:
    names = () if text is None else split_names(text, [column.name for column in selected])
    return {find_predictor(name, selected) for name in names}


class _Factor(NamedTuple):
    """A column's distinct cells, and each row's place among them."""

    distinct: list[Cell]
    codes: Indexes

    def first_row(self, cell: Cell) -> int:
        return int((self.codes == self.distinct.index(cell)).argmax())


def read_predictor(
    strip: Strip,
    name: str,
    rows: range,
    options: TableReading,
    passed_over: Sequence[int],
    is_categorical: bool = False,
) -> Numbers:
    """Read categories if the column is declared to hold them or is mostly words, else numbers."""
    start, stop = rows.start, rows.stop
    is_categorical = is_categorical or strip.areas[0].levels is not None
    if is_categorical or _is_mostly_text(strip, start, stop):
        data = strip.without(np.add(passed_over, start)) if len(passed_over) else strip
        column = _factorise(data, start, stop)
        if is_categorical or _holds_words(strip, name, start, column, options):
            return _categories(strip, start, column, None)
    return read_numbers(strip, start, stop, passed_over)


def read_like(predictor: Predictor, strip: Strip, start: int, stop: int) -> Numbers:
    """Read new values for a predictor that has been fitted, with any categories that it has."""
    if predictor.categories is None:
        return read_numbers(strip, start, stop)
    return _categories(strip, start, _factorise(strip, start, stop), predictor.categories)


def read_categories(strip: Strip, start: int, stop: int) -> Numbers:
    return _categories(strip, start, _factorise(strip, start, stop), None)


def _is_mostly_text(strip: Strip, start: int, stop: int) -> bool:
    numbers = strip.numbers[start:stop]
    return strip.has_odd_cells(start) and bool(np.isinf(numbers).sum() > np.isfinite(numbers).sum())


def _factorise(strip: Strip, start: int, stop: int) -> _Factor:
    check_deadline()
    numbers = strip.plain[start:stop]
    if len(numbers) == stop - start and np.isfinite(numbers).all():
        distinct, places = np.unique(numbers, return_inverse=True)
        return _Factor([*distinct.tolist()], places)
    cells = strip.cells(start, stop)
    positions: dict[Cell, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(positions.__getitem__, cells), np.intp, len(cells))
    return _Factor(list(positions), codes)


def _categories(
    strip: Strip, start: int, column: _Factor, known: tuple[str, ...] | None
) -> Numbers:
    distinct = column.distinct
    if len(distinct) > MAX_CATEGORIES:
        raise RefusalError(
            VALUE,
            f"The column at {strip.describe(start)} has {len(distinct):,} different values, so it "
            f"holds identifiers; leave it out, as categories may be at most {MAX_CATEGORIES:,}.",
        )
    for cell in distinct:
        if isinstance(cell, CellError) and cell.code != NA:
            raise unusable_cell(strip, start + column.first_row(cell))
    words = [None if is_blank(c) or isinstance(c, CellError) else c for c in distinct]
    categories = known or (BLANK_CATEGORY, *categories_of(words, strip.areas[0].levels or ()))
    blanks = np.array(list(map(is_blank, distinct)), dtype=bool)
    values = category_codes(words, categories)
    return Numbers(values.take(column.codes), blanks.take(column.codes), categories)


def _holds_words(
    strip: Strip, name: str, start: int, column: _Factor, options: TableReading
) -> bool:
    distinct, counts = column.distinct, np.bincount(column.codes)[: MAX_CATEGORIES + 1].tolist()
    are_values = [is_value(cell) or isinstance(cell, bool) for cell in distinct[: len(counts)]]
    if sum(compress(counts, map(is_label, distinct))) <= sum(compress(counts, are_values)):
        return False
    if len(distinct) <= MAX_CATEGORIES and any(are_values):
        if options.words == "skip":
            return False
        word, value = next(filter(is_label, distinct)), distinct[are_values.index(True)]
        raise RefusalError(
            VALUE,
            f"{quoted(name)} mixes words, such as {quoted(word)}, with values such as the one at "
            f"{strip.describe(start + column.first_row(value))}; name it in the option "
            'categories, or add "words=skip" to leave out the words\' rows.',
            remedy=f"categories={name}",
        )
    return True
