"""Whether a problem changes the conclusion, found by mending it and fitting again."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sheetfit.core.errors import FitError
from sheetfit.core.regression.checks.finding import UNMEASURABLE, Finding
from sheetfit.core.regression.effects import Effect, measured_again
from sheetfit.core.regression.model import LinearModel
from sheetfit.core.regression.regress import fit_sample
from sheetfit.core.terms.design import Term
from sheetfit.core.terms.factors import Numeric
from sheetfit.core.terms.sample import Sample

# A clear effect has changed if it moves by this share of itself, and a fit if R² gains this much.
_LARGE_MOVE, _LARGE_GAIN = 0.25, 0.05
_ALWAYS = ("yes or no", "together", "wanders", "time", "panel time")
_NEVER = ("skewed", "tails")
_OF_COLUMNS = (
    "overlap",
    "lags overlap",
    "nested",
    "redundant",
    "few values",
    "absorbed",
    "no rows",
)


def changes_conclusion(
    model: LinearModel, sample: Sample, found: Finding, leading: Sequence[Effect], level: float
) -> bool:
    """The conclusion is the `leading` effects: whether each is clear, and how large it is."""
    if found.case in (*_ALWAYS, *_NEVER):
        return found.case in _ALWAYS
    if found.case in (*_OF_COLUMNS, *UNMEASURABLE):
        is_mixed = found.case in ("overlap", "lags overlap", "nested", *UNMEASURABLE)
        return is_mixed and any(effect.factor.column in found.columns for effect in leading)
    try:
        own, mended = _mended(model, sample, found, leading)
    except FitError:
        return True
    if mended.r2 - model.r2 > _LARGE_GAIN and found.row is None:
        return True
    for effect in leading:
        again = measured_again(mended, own, effect, level)
        has_moved = abs(again.size - effect.size) > _LARGE_MOVE * abs(effect.size)
        if again.is_clear != effect.is_clear or (effect.is_clear and has_moved):
            return True
    return False


def _mended(
    model: LinearModel, sample: Sample, found: Finding, leading: Sequence[Effect]
) -> tuple[Sample, LinearModel]:
    settings, design = model.settings, model.design
    if found.row is not None:
        sample = sample.take(np.delete(np.arange(len(sample.y)), found.row))
    elif found.grouping is not None:
        sample = replace(sample, clusters=found.grouping.codes)
        settings = replace(settings, errors="classic", lags=None)
    elif found.case in ("unequal", "runs", "alternates"):
        settings = replace(settings, errors="hc3" if found.case == "unequal" else "newey-west")
    elif found.case == "misses zero":
        settings = replace(settings, intercept=True)
    else:
        terms = list(design.terms)
        for column in found.columns or [effect.factor.column for effect in leading]:
            factor = design.factors[column]
            if isinstance(factor, Numeric) and sample.is_measure(column):
                centre = float(factor.transform.apply(sample.x[:, column]).mean())
                terms[column] = Term((replace(factor, degree=found.degree, centre=centre),))
        design = replace(design, terms=tuple(terms))
    return sample, fit_sample(sample, settings, design)
