"""What the options make of each column of known_x."""

from collections.abc import Sequence
from typing import NamedTuple

from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.cells.options import Options
from sheetfit.core.names import split_names
from sheetfit.core.sample import Predictor, find_predictor


class Roles(NamedTuple):
    """Positions within known_x."""

    fitted: Sequence[int]
    categories: set[int]
    weights: int | None


def assign_roles(selected: Sequence[Predictor], options: Options) -> Roles:
    if options.weights is options.omit is options.categories is None:
        return Roles(range(len(selected)), set(), None)
    weights = None if options.weights is None else find_predictor(options.weights, selected)
    taken = {weights, *_named(options.omit, selected)}
    fitted = [column for column in range(len(selected)) if column not in taken]
    if not fitted:
        raise RefusalError(VALUE, "The options leave no x column to fit; select another as well.")
    return Roles(fitted, _named(options.categories, selected), weights)


def _named(text: str | None, selected: Sequence[Predictor]) -> set[int]:
    names = () if text is None else split_names(text, [column.name for column in selected])
    return {find_predictor(name, selected) for name in names}
