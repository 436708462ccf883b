"""Choosing a model's terms, from its settings and its sample."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

import numpy as np

from sheetfit.core.arrays import Floats
from sheetfit.core.errors import ChoiceError, FitError
from sheetfit.core.names import name_key, split_names
from sheetfit.core.terms.categories import are_identifiers
from sheetfit.core.terms.design import Design, Term
from sheetfit.core.terms.factors import Categorical, Factor, Numeric, Termless
from sheetfit.core.terms.mentions import baselines_in, products_in
from sheetfit.core.terms.sample import Predictor, Sample, find_columns
from sheetfit.core.terms.transforms import TRANSFORMS
from sheetfit.core.terms.transforms.base import IDENTITY, DomainError, Transform
from sheetfit.core.terms.transforms.log import LOG
from sheetfit.core.text import quoted

MAX_DEGREE = 10
MAX_TERMS = 250
MAX_DESIGN_CELLS = 110_000_000
# Powers and their rounding errors must stay well within float64's range.
_MAX_POWER_DIGITS = 200


@dataclass(frozen=True)
class TermSettings:
    intercept: bool = True
    degree: int = 1
    # Each transform's name, with text that names its columns, as in ("log", "y+Price").
    transforms: tuple[tuple[str, str], ...] = ()
    # These are the options' own texts, as what they name depends on the columns.
    interact: str | None = None
    baseline: str | None = None
    lag: str | None = None
    change: Literal["percent", "difference"] | None = None
    select: Literal["auto"] | None = None

    @property
    def looks_back(self) -> bool:
        """Whether the columns are remade from earlier rows before any term is built."""
        return bool(self.lag or self.change)


def make_design(sample: Sample, settings: TermSettings) -> Design:
    is_plain = is_always_plain(sample, settings)
    design = _plain_design(sample.predictors) if is_plain else _design_for(sample, settings)
    require_within_limits(design, len(sample.x))
    return design


def is_always_plain(sample: Sample, settings: TermSettings) -> bool:
    """Whether the terms are the columns of x themselves, whatever their values."""
    has_words = any(predictor.categories is not None for predictor in sample.predictors)
    names_columns = settings.transforms or settings.interact or settings.baseline
    return settings.degree == 1 and not (names_columns or settings.select or has_words)


# Building it each time would add a tenth to a fit of 100,000 rows.
@lru_cache(maxsize=16)
def _plain_design(predictors: tuple[Predictor, ...]) -> Design:
    return Design(tuple(Term((Numeric(n, each.name),)) for n, each in enumerate(predictors)))


def _design_for(sample: Sample, settings: TermSettings) -> Design:
    logs_y, transforms = transformed_columns(sample, settings)
    if logs_y:
        transformed(sample.y, LOG, sample.y_name, None)
    factors: list[Factor] = []
    # Without an intercept, the first column of categories stands in for it, as in R.
    has_constant = settings.intercept
    baselines = baselines_in(settings.baseline, sample.predictors)
    for column, predictor in enumerate(sample.predictors):
        if predictor.role == "absorbed":
            factors.append(Termless(column, predictor.name, predictor.categories))
        elif predictor.categories is not None:
            factors.append(_categorical(sample, column, has_constant, baselines.get(column)))
            has_constant = True
        elif column in transforms or (settings.degree > 1 and sample.is_measure(column)):
            factors.append(_numeric(sample, column, transforms.get(column, IDENTITY), settings))
        else:
            factors.append(Numeric(column, predictor.name))
    products = products_in(settings.interact, sample.predictors)
    mentioned = {*baselines, *(column for columns in products for column in columns)}
    if absorbed := sorted(mentioned & set(sample.absorbed)):
        raise ChoiceError(
            f"{quoted(factors[absorbed[0]].name)} is absorbed, so it has no terms for interact or "
            "baseline; take it out of one option or the other."
        )
    terms = [Term((factor,)) for factor in factors]
    terms += [Term(tuple(_in_a_product(factors[n]) for n in columns)) for columns in products]
    return Design(tuple(terms), logs_y)


def _in_a_product(factor: Factor) -> Factor:
    """Only a first power is multiplied, and no baseline, as the main effects cover that."""
    if isinstance(factor, Categorical):
        return replace(factor, has_baseline=len(factor.seen) > 1)
    return replace(factor, degree=1) if isinstance(factor, Numeric) else factor


def transformed_columns(
    sample: Sample, settings: TermSettings
) -> tuple[bool, dict[int, Transform]]:
    """Whether y is logged, and the transform of each column of x that has one."""
    logs_y, transforms = False, dict[int, Transform]()
    for name, text in settings.transforms:
        transform, (names_y, columns) = TRANSFORMS[name], _named_columns(sample, text)
        if (names_y and transform is not LOG) or columns & transforms.keys():
            raise ChoiceError(f"{name} takes only x columns that have no other transform.")
        logs_y |= names_y
        transforms |= dict.fromkeys(columns, transform)
    return logs_y, transforms


def _named_columns(sample: Sample, text: str) -> tuple[bool, set[int]]:
    names_y, columns = False, set()
    names = [(predictor.source or predictor).name for predictor in sample.predictors]
    for name in split_names(text, [sample.y_name, *names]):
        key = name_key(name)
        if key in ("x", "both"):
            names_y |= key == "both"
            columns |= set(filter(sample.is_measure, range(len(names))))
        elif key == "y" or (key == name_key(sample.y_name) and name not in names):
            names_y = True
        else:
            columns |= set(filter(sample.is_measure, find_columns(name, sample.predictors)))
    return names_y, columns


def require_within_limits(design: Design, rows: int) -> None:
    # Counted without their labels, which a product of wide columns has by the million.
    sizes = [math.prod(len(factor.labels) for factor in term.factors) for term in design.terms]
    if (count := sum(sizes)) > MAX_TERMS:
        widest = " × ".join(f.name for f in design.terms[sizes.index(max(sizes))].factors)
        remedy = "absorb" if 2 * max(sizes) > count else "select=auto"
        raise ChoiceError(
            f"This model has {count:,} terms, {max(sizes):,} of them from {quoted(widest)}; "
            f"choose at most {MAX_TERMS}, or use the option {remedy}."
        )
    if count * rows > MAX_DESIGN_CELLS:
        raise ChoiceError(
            f"With {count} terms, a model takes at most {MAX_DESIGN_CELLS // count:,} rows, but "
            f"this has {rows:,}; use fewer terms or rows."
        )


def transformed(values: Floats, transform: Transform, name: str, column: int | None) -> Floats:
    results = transform.apply(values)
    if (is_outside := np.isnan(results)).any():
        raise DomainError(transform, name, column, int(is_outside.argmax()))
    return results


def _numeric(sample: Sample, column: int, transform: Transform, settings: TermSettings) -> Numeric:
    name, degree = sample.predictors[column].name, settings.degree
    values = transformed(sample.x[:, column], transform, name, column)
    if degree == 1:
        return Numeric(column, name, transform)
    if abs(math.log10(abs(values).max() or 1.0)) * degree > _MAX_POWER_DIGITS:
        raise FitError(
            f"The powers of {quoted(name)} are too large or small for a spreadsheet; "
            "change its units, or lower the degree."
        )
    # A round number near the mean, as an equation may have to show it.
    mean = float(values.sum()) / len(values)
    spread = float(abs(values - mean).sum()) / len(values)
    centre = round(mean, 1 - math.floor(math.log10(spread))) if spread else 0.0
    return Numeric(column, name, transform, degree, centre, not settings.intercept)


def _categorical(
    sample: Sample, column: int, has_constant: bool, baseline: int | None
) -> Categorical:
    name, _, categories, *_ = sample.predictors[column]
    assert categories is not None
    counts = np.bincount(sample.x[:, column].astype(int))
    seen = tuple(counts.nonzero()[0].tolist())
    if are_identifiers(counts.tolist()):
        raise ChoiceError(
            f"{quoted(name)} has a different value in most rows, such as "
            f"{quoted(categories[seen[0]])}, so it holds identifiers and not categories; "
            "leave it out."
        )
    if baseline is not None:
        if baseline not in seen or not has_constant:
            why = "no row that is fitted has it" if has_constant else "intercept=false leaves none"
            raise ChoiceError(
                f"{quoted(categories[baseline])} can't be the baseline of {quoted(name)}, as {why}."
            )
        seen = (baseline, *(code for code in seen if code != baseline))
    # A lone category keeps its term, so that it is set aside by name like any constant column.
    return Categorical(column, name, categories, seen, has_constant and len(seen) > 1)
