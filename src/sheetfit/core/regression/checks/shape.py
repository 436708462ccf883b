"""Linearity: would the next two powers of a column, or the square of the fit, do better?"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sheetfit.core.arrays import Floats
from sheetfit.core.regression.checks.additions import Addition, add_columns, cautious_p, unit_range
from sheetfit.core.regression.checks.finding import SIGNIFICANT, Finding
from sheetfit.core.regression.model import LinearModel
from sheetfit.core.regression.residuals import Residuals

# With enough rows any bend is significant; one that explains less than this doesn't matter.
SLIGHT_SHARE = 0.01


class _Test(NamedTuple):
    addition: Addition
    case: str
    columns: tuple[int, ...]
    # Whether it survives robust errors. Unequal spread and autocorrelation can mimic a curve.
    is_firm: bool


def check_shape(model: LinearModel, residuals: Residuals) -> Finding:
    tests = [
        _Test(
            addition,
            case,
            columns,
            addition.p < SIGNIFICANT and cautious_p(residuals, values) < SIGNIFICANT,
        )
        for case, columns, values in _candidates(model, residuals)
        if (addition := add_columns(residuals, values))
    ]
    if not tests:
        return Finding("Cannot tell", "two values")
    # Bonferroni: each test gets its share of the chance of a false alarm.
    matter = [
        test
        for test in tests
        if test.addition.p * len(tests) < SIGNIFICANT and sum(test.addition.shares) >= SLIGHT_SHARE
    ]
    firm = [test for test in matter if test.is_firm]
    addition, case, columns, _ = min(
        firm or matter or tests, key=lambda test: (test.addition.p, -test.addition.f)
    )
    p = min(1.0, addition.p * len(tests))
    if not matter:
        return Finding("OK", "slight" if p < SIGNIFICANT else "straight", addition.f, p)
    if not firm:
        return Finding("Cannot tell", "may bend", addition.f, p)
    needs_both = len(addition.shares) == 2 and addition.shares[1] > addition.shares[0]
    degree = model.settings.degree + 1 + needs_both
    return Finding("Problem", case, addition.f, p, columns, degree=degree)


def _candidates(
    model: LinearModel, residuals: Residuals
) -> Iterator[tuple[str, tuple[int, ...], list[Floats]]]:
    sample, design = residuals.sample, model.design
    if not model.settings.intercept:
        yield "misses zero", (), [np.ones(len(sample.y))]
    for factor in design.numeric:
        if sample.is_measure(column := factor.column):
            values = factor.transform.apply(sample.x[:, column])
            power = centred = unit_range(values)
            for _ in range(factor.degree - 1):
                power = power * centred
            lead = centred if model.settings.intercept else values / abs(values).max()
            yield "curve", (column,), [lead * power, lead * power * centred]
    if sum(bool(term.labels) for term in design.terms) > 1:
        yield "interaction", (), [unit_range(residuals.offsets @ model.solution.slopes) ** 2]
