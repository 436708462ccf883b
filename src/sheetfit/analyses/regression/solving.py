"""The value of x that reaches a target, for each case."""

import math
from collections.abc import Iterator

import numpy as np

from sheetfit.analyses.regression.result import Regression
from sheetfit.cells.errors import NUM, VALUE, RefusalError
from sheetfit.core.arrays import Floats
from sheetfit.core.deadline import check_deadline
from sheetfit.core.regression.inversion import Crossing, Question, crossings
from sheetfit.core.terms.factors import Numeric
from sheetfit.core.terms.sample import find_predictor
from sheetfit.core.text import quoted


def column_to_solve(fit: Regression) -> Numeric:
    model, term = fit.model, fit.spec.term
    solvable = [
        factor
        for factor in model.design.numeric
        if fit.sample.is_measure(factor.column) and model.is_fitted(factor.column)
    ]
    if term is None and len(solvable) == 1:
        return solvable[0]
    if term is None and solvable:
        example = f"term={fit.data.option_name(solvable[0].column)}"
        raise RefusalError(
            VALUE, f'Name the x to solve for in the option term, as in "{example}".', example
        )
    column = None if term is None else find_predictor(term, fit.data.predictors)
    for factor in solvable:
        if factor.column == column:
            return factor
    subject = "No x is" if term is None else f"{quoted(term)} isn't"
    raise RefusalError(
        VALUE, f"{subject} a column of numbers with a slope, so it can't be solved for."
    )


def solve_for(
    fit: Regression, factor: Numeric, target: float, cases: Floats | None
) -> Iterator[list[Crossing]]:
    """Without cases, there is one, in which the fit is averaged over the other columns' rows."""
    values, kind = fit.sample.x[:, factor.column], fit.spec.interval or "mean"
    span = np.array([values.min(), values.max()])
    question = Question(factor, span, _scaled(fit, target), fit.spec.level, kind)
    if cases is None:
        yield crossings(fit.model, question, fit.sample.x, fit.sample.shares)
    for case in () if cases is None else cases:
        check_deadline()
        yield crossings(fit.model, question, case[None], np.ones(1))


def _scaled(fit: Regression, target: float) -> float:
    if math.isnan(target):
        raise RefusalError(VALUE, "target must be one number: the value of y to reach.")
    if fit.model.estimator.is_logistic:
        if not 0 < target < 1:
            raise RefusalError(NUM, "With method=logistic, target is a chance between 0 and 1.")
        return math.log(target / (1 - target))
    if fit.model.design.logs_y and target <= 0:
        raise RefusalError(NUM, "A fit of the log of y never reaches a target of zero or less.")
    return math.log(target) if fit.model.design.logs_y else target
