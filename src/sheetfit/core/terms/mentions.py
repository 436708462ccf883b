"""The columns that options mention, as in interact=Price*Promo, lag=GDP:2 and baseline=Zone:B."""

import re
from collections.abc import Sequence
from itertools import pairwise, product

from sheetfit.core.errors import ChoiceError
from sheetfit.core.names import find_name
from sheetfit.core.terms.sample import Predictor, find_columns, find_predictor
from sheetfit.core.text import quoted

MAX_LAG = 400
_LAGS = re.compile(r"(.+?):\s*(\d{1,9})\s*(?:[-–]\s*(\d{1,9})\s*)?(?:\+|$)")


def products_in(text: str | None, predictors: Sequence[Predictor]) -> list[tuple[int, ...]]:
    """The columns of each product. A lagged column gives a product for each of its lags."""
    products: dict[frozenset[int], tuple[int, ...]] = {}
    for piece in _pieces(text, predictors, r"\+"):
        factors = _pieces(piece, predictors, "[*×]")
        if len(factors) < 2 or not all(factors):
            raise ChoiceError(
                f"interact needs columns joined by *, as in Price*Promo, not {quoted(piece)}."
            )
        for columns in product(*(find_columns(name, predictors) for name in factors)):
            if len(set(columns)) < len(columns):
                raise ChoiceError(
                    "interact multiplies different columns; for a square, use degree."
                )
            products.setdefault(frozenset(columns), columns)
    return list(products.values())


def lags_in(text: str | None, predictors: Sequence[Predictor]) -> dict[int, list[int]]:
    """The lags of each column that has any, in order."""
    if text is None:
        return {}
    found = list(_LAGS.finditer(text))
    if "".join(match[0] for match in found) != text:
        raise ChoiceError(
            f"lag needs a column and its periods, as in lag=GDP:2 or lag=Rate:0-3, not "
            f"{quoted(text)}. For how far Newey-West errors look back, the option is lags."
        )
    lags: dict[int, set[int]] = {}
    for name, first, last in (match.groups() for match in found):
        low, high = sorted([int(first), int(last or first)])
        if high > MAX_LAG:
            raise ChoiceError(f"lag goes back at most {MAX_LAG} periods, but {high:,} were asked.")
        lags.setdefault(find_predictor(name.strip(), predictors), set()).update(
            range(low, high + 1)
        )
    return {column: sorted(own) for column, own in lags.items()}


def baselines_in(text: str | None, predictors: Sequence[Predictor]) -> dict[int, int]:
    """The code of the category that was chosen for each column."""
    baselines = {}
    # A category may end in a plus, as 65+ does.
    for piece in _pieces(text, predictors, r"\+(?=[^+]*:)"):
        name, *rest = _pieces(piece, predictors, ":")
        if not (category := ":".join(rest)):
            raise ChoiceError(
                f"baseline needs a column and its category, as in Region:West, not {quoted(piece)}."
            )
        for column in find_columns(name, predictors):
            if (categories := predictors[column].categories) is None:
                raise ChoiceError(
                    f"baseline needs a column of categories, but {quoted(name)} holds numbers; "
                    "name it in the option categories too."
                )
            baselines[column] = find_name(category, categories, f"category of {quoted(name)}")
    return baselines


def _pieces(text: str | None, predictors: Sequence[Predictor], separator: str) -> list[str]:
    """Split the text at each separator that isn't part of a header."""
    if text is None:
        return []
    names = {(each.source or each).name for each in predictors}
    within = {
        place
        for name in names
        for match in re.finditer(re.escape(name), text, re.IGNORECASE)
        for place in range(*match.span())
    }
    cuts = [match.start() for match in re.finditer(separator, text) if match.start() not in within]
    return [text[start + 1 : stop].strip() for start, stop in pairwise([-1, *cuts, len(text)])]
