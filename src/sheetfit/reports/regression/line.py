"""The Fit line report's panel: the points, the fitted line or curve, its bands and its figures."""

import math
from dataclasses import replace

import numpy as np

from sheetfit.analyses.regression.equation import equation
from sheetfit.analyses.regression.predictions import estimate_case
from sheetfit.analyses.regression.result import Regression
from sheetfit.cells.errors import NUM, RefusalError
from sheetfit.cells.regression.roles import given_name
from sheetfit.core.arrays import Floats, Indexes
from sheetfit.core.distributions import critical_t
from sheetfit.core.regression.checks import MIN_ROWS
from sheetfit.core.terms.transforms.base import IDENTITY
from sheetfit.core.terms.transforms.log import LOG
from sheetfit.core.text import is_huge, listed, percent
from sheetfit.core.time.calendar import date_in_words
from sheetfit.reports.charts import (
    CONFIDENCE_BAND,
    FITTED_LINE,
    PREDICTION_BAND,
    RED,
    Chart,
    Layer,
    Look,
    Variable,
    fitted_axis,
    rows_to_plot,
    sample_note,
)
from sheetfit.reports.document import Block, Calculator, Figure, Labelled, Panel
from sheetfit.reports.quantities import NO_UNIT, Quantity, decimals_for, short
from sheetfit.reports.regression.tables import P_VALUE_FORMAT, quality_figures, term_table
from sheetfit.reports.regression.wording import FIRST_DATE, opening, quantities

LINE_POINTS, CURVE_POINTS = 41, 161
LONGEST_EQUATION = 68
_MOST_NAMED = 5
# In Cook's distance.
_SWAYS = 0.5


def line_blocks(fit: Regression, new_x: float | None) -> tuple[list[Block], list[str]]:
    """The report's body, and the notes on how to read it."""
    level, is_polynomial = percent(fit.spec.level), len(fit.model.design.labels) > 1
    shown = rows_to_plot(fit.sample.x[:, 0], fit.sample.y, fit.residuals.raw)
    curve = [Labelled("p-value of the curve", Figure(fit.model.f_p_value, P_VALUE_FORMAT))]
    named = _outlying(fit)
    figures = [*(curve if is_polynomial else _slope_figures(fit)), *quality_figures(fit)]
    blocks: list[Block] = [Panel(_chart(fit, shown, named), figures, _calculator(fit, new_x))]
    if is_polynomial:
        # A power's own t, p and VIF say nothing about the curve.
        blocks.append(replace(term_table(fit), page_columns=(0, 1, 2, 5, 6)))
    return blocks, [
        f"With {level} confidence, the true line lies between the thin orange lines. "
        f"About {level} of individual cases should fall between the dashed lines.",
        *([f"Outlying points: {listed(list(named.values()))}."] if named else []),
        *sample_note(len(shown), len(fit.sample.y)),
    ]


def _outlying(fit: Regression) -> dict[int, str]:
    """The names of the few rows that lie furthest outside the bands, or that sway the line."""
    residuals, sample = fit.residuals, fit.sample
    sizes = np.nan_to_num(abs(residuals.studentized))
    # One row in twenty lies outside by chance, so many rows need a higher bar.
    bar = critical_t(max(fit.spec.level, 1 - 1 / len(sizes)), residuals.freedom)
    rows = np.flatnonzero(
        (sizes > bar) | (residuals.cooks_distance > _SWAYS) & (len(sizes) >= MIN_ROWS)
    )
    named = {}
    for row in rows[(-sizes[rows]).argsort()[:_MOST_NAMED]].tolist():
        day = math.nan if sample.time is None else sample.time[row]
        date = date_in_words(day, None) if day >= FIRST_DATE else ""
        named[row] = short(given_name(fit.data, row)) or date or fit.data.describe_used(row)
    return named


def _title(fit: Regression) -> str:
    texts = (
        equation(fit, 1e-4, times, names, is_compact=True)
        for times, names in (("×", ()), ("·", ("y", "x")))
    )
    text = next((text for text in texts if len(text) <= LONGEST_EQUATION), "Fitted curve")
    r2 = quality_figures(fit)[0].label.removesuffix(" (about zero)")
    return f"{text}     {r2} = {fit.model.r2:.3f}"


def _chart(fit: Regression, shown: Indexes, named: dict[int, str]) -> Chart:
    model, xs, ys, (y, (x,)) = fit.model, fit.sample.x[:, 0], fit.sample.y, quantities(fit)
    is_straight = model.design.is_plain and not model.design.logs_y
    grid = np.linspace(xs.min(), xs.max(), LINE_POINTS if is_straight else CURVE_POINTS)
    if not is_straight:
        # A log bends fastest where the rows crowd together.
        grid = np.union1d(grid, np.quantile(xs, np.linspace(0, 1, LINE_POINTS)))
    fitted, mean_low, mean_high = model.interval_at(grid[:, None], fit.spec.level, "mean").T
    _, case_low, case_high = model.interval_at(grid[:, None], fit.spec.level).T
    if not np.isfinite([case_low, case_high]).all():
        raise RefusalError(
            NUM, "The bands around this curve can't be drawn; lower the degree, or add more rows."
        )
    level, along = percent(fit.spec.level), Variable("Line x", grid, x.number_format)

    def line(heading: str, values: Floats, look: Look, name: str = "") -> Layer:
        return Layer(
            "line", along, Variable(heading, values, y.number_format), look, name, bool(name)
        )

    x_points = Variable(opening(x.name), xs[shown], x.number_format)
    y_points = Variable(opening(y.name), ys[shown], y.number_format)
    layers = [
        Layer("points", x_points, y_points, name="Data"),
        line("Fitted", fitted, FITTED_LINE, "Fitted line" if is_straight else "Fitted curve"),
        line("Confidence low", mean_low, CONFIDENCE_BAND, f"{level} confidence band"),
        line("Confidence high", mean_high, CONFIDENCE_BAND),
        line("Prediction low", case_low, PREDICTION_BAND, f"{level} prediction band"),
        line("Prediction high", case_high, PREDICTION_BAND),
    ]
    if named:
        rows, labels = list(named), Variable("Outlying point", list(named.values()), "@")
        at = (
            Variable("Its x", xs[rows], x.number_format),
            Variable("Its y", ys[rows], y.number_format),
        )
        layers.append(Layer("points", *at, Look(RED), "Outlying", False, len(shown), labels=labels))
    description = f"Scatter chart of {y.name} against {x.name}, with the fitted line"
    axes = fitted_axis(x_points, x, xs), fitted_axis(y_points, y, ys, case_low, case_high)
    return Chart(_title(fit), description, layers, *axes)


def _slope_figures(fit: Regression) -> list[Labelled]:
    model, level, slope = fit.model, percent(fit.spec.level), fit.coefficients[-1]
    y, (x,) = quantities(fit)
    y = Quantity("") if model.design.logs_y else y
    per = " per 100 points" if x.is_percent else "" if x.unit is NO_UNIT else " per day"
    is_ratio = x.unit == y.unit != NO_UNIT and model.design.is_plain
    label, transform = "Slope" if is_ratio else f"Slope{per}", model.design.numeric[0].transform
    if transform is LOG and model.design.logs_y:
        label = "Slope (the elasticity)"
    elif transform is not IDENTITY:
        label = f"Slope on the {transform.name} of x"
    elif model.design.logs_y:
        label = f"Slope of the log of y{per}"
    if fit.coincidental:
        label += " (shows no link)"
    code = (Quantity("") if is_ratio else y).estimate_format(slope.estimate, fit.margins[-1])
    return [
        Labelled(label, Figure(slope.estimate, code), is_key=True),
        Labelled(f"Slope, lower {level}", Figure(slope.lower, code)),
        Labelled(f"Slope, upper {level}", Figure(slope.upper, code)),
        Labelled("p-value of the slope", Figure(float(model.p_values[-1]), P_VALUE_FORMAT)),
        *_intercept_figures(fit, y),
    ]


def _intercept_figures(fit: Regression, y: Quantity) -> list[Labelled]:
    if not fit.model.has_intercept:
        return [Labelled("Intercept", Figure(0.0, y.estimate_format(0.0)))]
    level, intercept = percent(fit.spec.level), fit.coefficients[0]
    code = y.estimate_format(intercept.estimate, fit.margins[0])
    return [
        Labelled("Intercept", Figure(intercept.estimate, code)),
        Labelled(f"Intercept, lower {level}", Figure(intercept.lower, code)),
        Labelled(f"Intercept, upper {level}", Figure(intercept.upper, code)),
    ]


def _calculator(fit: Regression, new_x: float | None) -> Calculator:
    model, solution, xs, (y, (x,)) = (
        fit.model,
        fit.model.solution,
        fit.sample.x[:, 0],
        quantities(fit),
    )
    if new_x is None:
        middle = float(np.sort(xs)[len(xs) // 2])
        new_x = round(middle, decimals_for(float(np.ptp(xs)))) or middle
    _, prediction, lower, upper, _ = estimate_case(fit, np.array([new_x]))
    level, largest = percent(fit.spec.level), float(abs(fit.sample.y).max())
    code = y.cell_format(decimals_for(largest, upper - prediction), largest)
    if is_huge(largest):
        code = y.estimate_format(largest, upper - prediction)
    return Calculator(
        opening(x.name),
        Figure(new_x, x.estimate_format(new_x) if is_huge(new_x) else x.number_format),
        model.design.numeric[0],
        solution.x_origin,
        np.append(solution.y_at_origin, solution.slopes),
        model.critical_t_at(fit.spec.level) * model.prediction_root,
        model.design.logs_y,
        [
            Labelled(
                f"Predicted {y.name.removeprefix('the ') if model.settings.change else y.name}",
                Figure(prediction, code),
                is_key=True,
            ),
            Labelled(f"Prediction, lower {level}", Figure(lower, code)),
            Labelled(f"Prediction, upper {level}", Figure(upper, code)),
        ],
        np.array([xs.min(), xs.max()]),
        f"The data runs from {x.value_text(xs.min())} to {x.value_text(xs.max())}.",
    )
