"""Many fits as rows of cells, with a reason for each figure that is missing."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from sheetfit.analyses.regression.advice import redundancy_note
from sheetfit.analyses.regression.missing import LONE_ROW, lacked_by
from sheetfit.analyses.regression.result import CONSTANT_Y
from sheetfit.cells.errors import DIV0, NA, CellError
from sheetfit.cells.table.rows import LONGEST_TEXT
from sheetfit.core.errors import FitError
from sheetfit.core.many_fits.fits import Fits
from sheetfit.core.regression.estimators import ESTIMATORS
from sheetfit.core.regression.model import INTERCEPT
from sheetfit.core.text import quoted, shortened

NO_SPARE_ROWS = CellError(
    DIV0, "This fit has no more rows than terms, so it has no standard errors; add more rows."
)


def headings(fits: Fits) -> list[str]:
    terms = _terms(fits)
    names = ["Observations", *terms, *(f"SE {term}" for term in terms), "R2"]
    return [shortened(name, LONGEST_TEXT) for name in names]


def rows_of_fits(
    fits: Fits, explain: Callable[[FitError, int], CellError], counts_failures: bool
) -> NDArray[np.object_]:
    """A row for each fit. `counts_failures` keeps Observations for one that can't be made."""
    found, first = fits.estimates, not fits.has_intercept
    figures = [
        fits.observations,
        found.coefficients[first:],
        found.standard_errors[first:],
        found.r2,
    ]
    cells = np.vstack(figures).T.astype(object)
    estimates, errors = np.split(cells[:, 1:-1].T, 2)
    has_no_error = np.isnan(found.standard_errors[first:])
    errors[has_no_error] = LONE_ROW
    errors[has_no_error & (fits.observations == found.ranks)] = NO_SPARE_ROWS
    cells[np.isnan(found.r2), -1] = CellError(DIV0, CONSTANT_Y)
    if not ESTIMATORS[fits.method].is_least_squares:
        errors[has_no_error] = cells[np.isnan(found.r2), -1] = lacked_by(fits.method)

    terms = _terms(fits)
    for place, is_missing in enumerate(np.isnan(found.coefficients[first:])):
        if is_missing.any():
            estimates[place, is_missing] = CellError(NA, redundancy_note(terms[place]))
            for column, lacks in fits.lacks_baseline.items():
                estimates[place, is_missing & lacks] = _no_baseline(fits, column)
            errors[place, is_missing] = estimates[place, is_missing]

    reasons: dict[int, CellError] = {}
    for fit in np.flatnonzero(fits.failures).tolist():
        error = fits.failures[fit]
        if id(error) not in reasons:
            reasons[id(error)] = explain(error, fit)
        cells[fit, counts_failures:] = reasons[id(error)]
    return cells


def _terms(fits: Fits) -> tuple[str, ...]:
    return (INTERCEPT, *fits.design.labels) if fits.has_intercept else fits.design.labels


def _no_baseline(fits: Fits, column: int) -> CellError:
    (factor,) = (each for each in fits.design.categorical if each.column == column)
    return CellError(
        NA,
        f"No row of this fit has {quoted(factor.categories[factor.seen[0]])} under "
        f"{quoted(factor.name)}, from which this term is measured; fit these rows with LR_COEFS.",
    )
