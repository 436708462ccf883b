"""How a fit is reached: by hand, and by gradient descent."""

from dataclasses import replace

import numpy as np

from sheetfit.analyses.regression.result import analyse_regression
from sheetfit.cells.errors import NA, VALUE, RefusalError
from sheetfit.cells.grid.packing import Cells
from sheetfit.cells.options.regression import RegressionSpec
from sheetfit.cells.table.rows import Spill
from sheetfit.core.regression.estimators import ESTIMATORS
from sheetfit.core.regression.estimators.descent import descend
from sheetfit.formulas.catalog import Job, Result, worksheet_function
from sheetfit.formulas.layout import table
from sheetfit.formulas.regression.estimates import estimate


@worksheet_function(Job.WORKINGS, example="A1:A5, B1:B5")
def lr_steps(known_y: Cells, known_x: Cells, options: RegressionSpec, weights: Cells) -> Result:
    """A simple regression worked by hand: each row's deviations from the means, their products
    and squares, the sums, and then the slope and the intercept.
    """
    fit = analyse_regression(known_y, known_x, options, weights)
    fit.require_plain_fit("LR_STEPS")
    model, sample = fit.model, fit.sample
    if len(model.design.labels) > 1:
        raise RefusalError(
            VALUE,
            f"LR_STEPS works a line with one term, but this model has {len(model.design.labels)}; "
            "choose one x and no degree, or use LR_COEFS.",
        )
    x, y = model.design.matrix(sample.x)[:, 0], fit.residuals.y
    x_mean, y_mean = (float(np.average(v, weights=sample.weights)) for v in (x, y))
    across, up = (x - x_mean, y - y_mean) if model.has_intercept else (x, y)
    times = 1.0 if sample.weights is None else sample.weights
    products, squares = times * across * up, times * across * across
    about = "mean" if model.has_intercept else "0"
    columns = [np.flatnonzero(fit.data.used) + 1, x, y, across, up, products, squares]
    headings = ["Row", model.design.labels[0], fit.fitted_name, f"x - {about}", f"y - {about}"]
    if sample.weights is None:
        headings += ["Product", "Square of x"]
    else:
        headings += ["Weight * Product", "Weight * Square of x", "Weight"]
        columns.append(sample.weights)
    intercept_rule = "mean y - slope * mean x" if model.has_intercept else "held at zero"
    rows: Spill = [
        [*headings],
        *np.column_stack(columns).tolist(),
        ["Mean", x_mean, y_mean],
        ["Sum", "", "", "", "", products.sum(), squares.sum()],
        ["Slope", model.slopes[0], "products / squares"],
        ["Intercept", model.intercept, intercept_rule],
    ]
    return table(rows)


@worksheet_function(Job.WORKINGS, example='A1:A13, B1:B13, "steps=5"')
def lr_descent(known_y: Cells, known_x: Cells, options: RegressionSpec, weights: Cells) -> Result:
    """The path of gradient descent from the flat line at the mean: Step, SSR and each term's
    coefficient. With the option steps, it stops there, even short of the best fit.
    """
    if not ESTIMATORS[options.settings.method].is_least_squares:
        raise RefusalError(NA, "LR_DESCENT shows the way to least squares alone; take out method.")
    settings = replace(options.settings, method="gd")
    settings.require_valid()
    exact = replace(options, settings=settings.by_least_squares())
    fit = analyse_regression(known_y, known_x, exact, weights)
    fit.require_plain_fit("LR_DESCENT")
    descent, terms = descend(fit.residuals, settings.rate, settings.steps), fit.model.terms
    if descent.steps[-1] != settings.steps:
        descent.require_converged(settings.steps)
    path = descent.coefficients[:, -len(terms) :].tolist()
    rows: Spill = [
        [step, ssr, *map(estimate, terms, point, strict=True)]
        for step, ssr, point in zip(descent.steps, descent.ssr.tolist(), path, strict=True)
    ]
    return table([["Step", "SSR", *terms], *rows])
