"""The Regression report's charts of how the fit misses."""

from dataclasses import replace

import numpy as np

from sheetfit.analyses.regression.result import Regression
from sheetfit.core.arrays import Floats
from sheetfit.core.distributions import normal_quantiles
from sheetfit.reports.charts import (
    GUIDE_LINE,
    Chart,
    Layer,
    Variable,
    fitted_axis,
    rows_to_plot,
    sample_note,
)
from sheetfit.reports.document import Charts
from sheetfit.reports.quantities import GENERAL, Quantity
from sheetfit.reports.regression.wording import quantities

# These charts are small, so more points would only fill them in.
_MOST_POINTS = 1500


def regression_charts(fit: Regression) -> Charts | None:
    """None for a straight line through yeses and noes, whose fitted values are no chances."""
    if fit.sample.is_yes_or_no:
        return _calibration(fit) if fit.model.estimator.is_logistic else None
    y, residuals, design = quantities(fit)[0], fit.residuals, fit.model.design
    predicted, misses, miss_name = design.unscaled_y(residuals.fitted), residuals.raw, "Residual"
    if fit.sample.weights is not None:
        misses = residuals.weighted(misses) / np.sqrt(fit.model.mean_weight)
        miss_name = "Weighted residual"
    if design.logs_y:
        miss_name += " of the log"
    name = y.name.removeprefix("the ") if fit.model.settings.change else y.name
    shown = rows_to_plot(predicted, fit.sample.y, misses, most=_MOST_POINTS)
    miss_format = GENERAL if design.logs_y or y.is_date else y.number_format
    fitted = Variable(f"Fitted {name}", predicted[shown], y.number_format)
    actual = Variable(f"Actual {name}", fit.sample.y[shown], y.number_format)
    residual = Variable(miss_name, misses[shown], miss_format)
    ends = np.array([predicted.min(), predicted.max()])

    ranks = np.unique(np.linspace(0, len(misses) - 1, len(shown)).round().astype(int))
    quantiles = normal_quantiles(ranks, len(misses))
    normal = Variable("Normal quantile", quantiles)
    ordered = Variable(f"{miss_name}, sorted", np.sort(misses)[ranks], miss_format)
    normal_line = quantiles[[0, -1]], misses.mean() + misses.std(ddof=1) * quantiles[[0, -1]]

    charts = [
        _scatter("Actual against fitted", fitted, actual, ends, ends),
        _scatter("Residuals: look for a curve or a funnel", fitted, residual, ends, 0 * ends),
        _scatter("Normal quantiles: look for points off the line", normal, ordered, *normal_line),
    ]
    return Charts(charts, across=2, notes=sample_note(len(shown), len(misses)))


def _calibration(fit: Regression) -> Charts:
    """The share of yeses among the rows of each tenth of the fitted chances."""
    chances, sample = fit.residuals.fitted, fit.sample
    edges = np.unique(np.quantile(chances, np.linspace(0, 1, 11)[1:-1], method="lower"))
    tenths = np.unique(edges.searchsorted(chances), return_inverse=True)[1]
    sizes, expected, seen = (np.bincount(tenths, sample.shares * v) for v in (1, chances, sample.y))
    fitted = Variable("Fitted chance", expected / sizes, "0%")
    actual, ends = Variable("Share that are a yes", seen / sizes, "0%"), np.array([0.0, 1.0])
    chart = _scatter(
        "Rows in ten groups: points should lie near the line", fitted, actual, ends, ends
    )
    x, y = (axis._replace(bounds=(0.0, 1.0), step=0.2) for axis in (chart.x, chart.y))
    return Charts([replace(chart, x=x, y=y)], size="tall")


def _scatter(title: str, x: Variable, y: Variable, guide_x: Floats, guide_y: Floats) -> Chart:
    layers = [
        # It has a quarter of the area, so it is as crowded as four times the points.
        Layer("points", x, y, name="Data", crowd=4 * len(x.values)),
        Layer(
            "line", Variable("Guide x", guide_x), Variable("Guide y", guide_y), GUIDE_LINE, "Guide"
        ),
    ]
    across = fitted_axis(x, Quantity("", x.number_format), np.asarray(x.values), ticks=5)
    up = fitted_axis(y, Quantity("", y.number_format), np.asarray(y.values), guide_y)
    return Chart(title, f"Scatter chart. {title}", layers, across, up, has_legend=False)
