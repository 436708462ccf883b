"""Choosing terms automatically, by stepwise regression on the matrix of cross-products."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, compress

import numpy as np

from sheetfit.core.arrays import Floats, Mask, unit_columns
from sheetfit.core.deadline import check_deadline
from sheetfit.core.errors import ChoiceError, TooLittleDataError
from sheetfit.core.terms.categories import are_identifiers
from sheetfit.core.terms.choice import MAX_TERMS, TermSettings, transformed, transformed_columns
from sheetfit.core.terms.design import Design, Term
from sheetfit.core.terms.factors import Categorical, Factor, Numeric, Termless
from sheetfit.core.terms.sample import Sample
from sheetfit.core.terms.transforms.base import IDENTITY
from sheetfit.core.terms.transforms.cap import Cap, cap_for
from sheetfit.core.terms.transforms.log import LOG

MAX_CANDIDATES = 2000
MAX_CANDIDATE_CELLS = 110_000_000
# A term must have this F to enter or to stay. A product is harder to read, so it needs more.
_F_FOR_A_TERM, _F_FOR_A_PRODUCT = 5.0, 16.0
# Products are tried among this many of the strongest terms, if this many rows bear on them.
_MULTIPLIED, _ROWS_FOR_A_PRODUCT = 8, 100
_ROWS_PER_TERM = 4
# A cap is lifted if the values above it would take this share off the squared error.
_TAIL_SHARE = 0.05
# A term whose variance the others explain but for this share would only add rounding.
_TOLERANCE = 1e-4


class NothingChosenError(TooLittleDataError):
    def __init__(self) -> None:
        super().__init__("No column helps to predict y, so select=auto keeps none; try others.")


def select_design(sample: Sample, settings: TermSettings, is_logistic: bool = False) -> Design:
    """The sample's x may have gaps. Each category is a candidate by itself."""
    stand_ins = _stand_ins(sample)
    sample = replace(sample, x=np.where(np.isnan(sample.x), stand_ins, sample.x))
    logs_y, _ = transformed_columns(sample, settings)
    y = transformed(sample.y, LOG, sample.y_name, None) if logs_y else sample.y
    candidates = list(_candidates(sample, settings, is_logistic))
    if len(candidates) > MAX_CANDIDATES or len(candidates) * len(y) > MAX_CANDIDATE_CELLS:
        raise ChoiceError(
            f"select=auto can weigh {min(MAX_CANDIDATES, MAX_CANDIDATE_CELLS // len(y)):,} numbers "
            f"and categories for these rows, but there are {len(candidates):,}; leave some out."
        )
    values = _values(candidates, sample)
    columns, outcome = _standardised(values, sample), _standardised(y[None], sample)
    is_kept, slopes = _stepwise(np.vstack([columns, outcome]), _F_FOR_A_TERM)
    if not is_kept.any():
        raise NothingChosenError
    kept = _uncapped(list(compress(candidates, is_kept)), columns[is_kept], outcome, sample)
    values = _values(kept, sample)
    columns = _standardised(values, sample)

    # A product of rare categories could separate the outcomes of a logistic fit.
    pairs = [] if is_logistic else _pairs(kept, values, abs(slopes[is_kept]))
    if pairs:
        extras = _standardised(np.array([values[i] * values[j] for i, j in pairs]), sample)
        is_kept, _ = _stepwise(np.vstack([columns, extras, outcome]), _F_FOR_A_PRODUCT, len(kept))
        pairs = list(compress(pairs, is_kept[len(kept) :]))
    terms = [Term((_main_effect(sample, n, kept),)) for n in range(len(sample.predictors))]
    return Design((*terms, *(Term((kept[i], kept[j])) for i, j in pairs)), logs_y, stand_ins)


def _values(factors: Sequence[Numeric | Categorical], sample: Sample) -> Floats:
    values = np.empty((len(factors), len(sample.y)))
    for factor, out in zip(factors, values, strict=True):
        factor.fill(sample.x[:, factor.column], out[None])
    return values


def _uncapped(
    kept: list[Numeric | Categorical], columns: Floats, outcome: Floats, sample: Sample
) -> list[Numeric | Categorical]:
    """Lift each cap beyond which y clearly goes on the same way."""
    capped = {
        place: replace(factor, transform=IDENTITY)
        for place, factor in enumerate(kept)
        if isinstance(factor, Numeric) and isinstance(factor.transform, Cap)
    }
    if not capped:
        return kept
    tails = _values([*capped.values()], sample) - _values([kept[n] for n in capped], sample)
    least_f = max(_F_FOR_A_PRODUCT, _TAIL_SHARE * len(sample.y))
    with_tails = np.vstack([columns, _standardised(tails, sample), outcome])
    is_kept, slopes = _stepwise(with_tails, least_f, len(kept))
    lifted = {
        place: plain
        for tail, (place, plain) in enumerate(capped.items(), len(kept))
        if is_kept[tail] and slopes[tail] * slopes[place] > 0
    }
    return [lifted.get(place, factor) for place, factor in enumerate(kept)]


def _stand_ins(sample: Sample) -> Floats:
    """A column's lower median or, for categories, the first code, which is that of a blank."""
    stand_ins = np.zeros(len(sample.predictors))
    for column, values in enumerate(sample.x.T):
        known = values[~np.isnan(values)]
        if sample.predictors[column].categories is None and len(known):
            stand_ins[column] = np.partition(known, middle := (len(known) - 1) // 2)[middle]
    return stand_ins


def _candidates(
    sample: Sample, settings: TermSettings, is_logistic: bool
) -> Iterator[Numeric | Categorical]:
    """A category whose rows all have one outcome has no finite log odds, so it is passed over."""
    _, transforms = transformed_columns(sample, settings)
    for column, (name, _, categories, _, role) in enumerate(sample.predictors):
        values = sample.x[:, column]
        if role == "identifier" or values.min() == values.max():
            continue
        if categories is None:
            transformed(values, transform := transforms.get(column, IDENTITY), name, column)
            # A few huge values would otherwise set the slope, and then be predicted wildly.
            may_cap = transform is IDENTITY and sample.is_measure(column)
            yield Numeric(column, name, cap_for(values) if may_cap else transform)
            continue
        counts = np.bincount(values.astype(np.intp))
        if are_identifiers(counts.tolist()):
            continue
        is_usable, commonest = counts > 0, int(counts.argmax())
        if is_logistic:
            yeses = np.bincount(values.astype(np.intp), sample.y)
            is_usable &= (yeses > 0) & (yeses < counts)
        # Of two categories, either says all that the other does.
        is_usable[commonest] &= np.count_nonzero(counts) > 2
        for code in np.flatnonzero(is_usable).tolist():
            yield Categorical(column, name, categories, (commonest, code), True, pools_others=True)


def _standardised(values: Floats, sample: Sample) -> Floats:
    """Centre and weight each row of values, and scale it to length 1."""
    shares = sample.shares
    centred = values - (values @ shares)[:, None]
    centred *= np.sqrt(shares)
    return unit_columns(centred.T).T


def _stepwise(columns: Floats, least_f: float, forced: int = 0) -> tuple[Mask, Floats]:
    """Efroymson's procedure, by the sweep operator. The last of the columns is y.

    It gives the columns that are kept, of which the first `forced` always are, and their slopes.
    """
    products, (size, rows) = columns @ columns.T, columns.shape
    is_kept, most = np.zeros(size - 1, dtype=bool), min(MAX_TERMS, max(rows // _ROWS_PER_TERM, 1))

    def sweep(term: int) -> None:
        check_deadline()
        own, pivot = products[term].copy(), products[term, term]
        products[:] -= np.outer(own, own / pivot)
        products[term] = products[:, term] = own / abs(pivot)
        products[term, term], is_kept[term] = -1 / pivot, not is_kept[term]

    for term in range(forced):
        sweep(term)
    # Each step lowers a penalised error, so only rounding could go round in a circle.
    for _ in range(4 * size):
        count, left, pivots = int(is_kept.sum()), max(products[-1, -1], 1e-14), products.diagonal()
        changes = products[-1, :-1] ** 2 / abs(pivots[:-1])
        to_stay = np.where(is_kept, changes * (rows - count - 1) / left, np.inf)
        to_stay[:forced] = np.inf
        to_enter = changes * (rows - count - 2) / np.maximum(left - changes, 1e-14)
        to_enter[is_kept | ~(pivots[:-1] > _TOLERANCE)] = 0.0
        if to_stay.min(initial=np.inf) < 0.99 * least_f:
            sweep(int(to_stay.argmin()))
        elif to_enter.max(initial=0.0) >= least_f and count < most:
            sweep(int(to_enter.argmax()))
        else:
            break
    return is_kept, products[-1, :-1]


def _pairs(
    kept: Sequence[Numeric | Categorical], values: Floats, strengths: Floats
) -> list[tuple[int, int]]:
    strongest = sorted((-strengths).argsort()[:_MULTIPLIED].tolist())
    return [
        (first, second)
        for first, second in combinations(strongest, 2)
        if kept[first].column != kept[second].column
        and np.count_nonzero(values[first] * values[second]) >= _ROWS_FOR_A_PRODUCT
    ]


def _main_effect(sample: Sample, column: int, kept: Sequence[Numeric | Categorical]) -> Factor:
    name, _, categories, *_ = sample.predictors[column]
    own = [factor for factor in kept if factor.column == column]
    if not own:
        return Termless(column, name, categories)
    if categories is None:
        return own[0]
    codes = [factor.seen[1] for factor in own if isinstance(factor, Categorical)]
    counts = np.bincount(sample.x[:, column].astype(np.intp))
    counts[codes] = 0
    return Categorical(column, name, categories, (int(counts.argmax()), *codes), True, True)
