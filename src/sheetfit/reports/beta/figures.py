"""The Beta report's key figures, chart and table."""

from collections.abc import Sequence

import numpy as np

from sheetfit.analyses.beta import Beta, Betas, Failure
from sheetfit.core.beta import PERIODS_IN_A_YEAR, adjusted
from sheetfit.core.text import percent
from sheetfit.reports.beta.wording import name_of, two_places
from sheetfit.reports.charts import (
    FITTED_LINE,
    PALE_BLUE,
    Axis,
    Chart,
    Layer,
    Look,
    Variable,
    fitted_axis,
    rows_to_plot,
    sample_note,
)
from sheetfit.reports.document import Charts, Figure, KeyFigure, KeyFigures, Row, Table
from sheetfit.reports.figures import percentage
from sheetfit.reports.quantities import Quantity, short_names

_MOST_BARS = 14
_RETURN = Quantity("", "0%")


def _beta(value: float) -> Figure:
    return Figure(value, "0.00", two_places(value))


def key_figures(fitted: Sequence[Beta]) -> KeyFigures:
    if len(fitted) > 1:
        middle, of_all = (
            float(np.median([e.beta.value for e in fitted])),
            f"of {len(fitted)} assets",
        )
        above, below = sum(e.beta.lower > 1 for e in fitted), sum(e.beta.upper < 1 for e in fitted)
        return KeyFigures(
            [
                KeyFigure("Median beta", _beta(middle), of_all),
                KeyFigure("Median adjusted beta", _beta(adjusted(middle)), of_all),
                KeyFigure("Clearly above 1", Figure(above, "0"), "move more than the market"),
                KeyFigure("Clearly below 1", Figure(below, "0"), "move less than the market"),
            ]
        )
    (only,) = fitted
    alpha, lower, upper = map(percentage, only.alpha)
    return KeyFigures(
        [
            KeyFigure("Beta", _beta(only.beta.value), "its move for each 1% in the market"),
            KeyFigure("Adjusted beta", _beta(adjusted(only.beta.value)), "a third of the way to 1"),
            KeyFigure("Alpha for a year", alpha, f"likely {lower.text} to {upper.text}"),
            KeyFigure("Due to the market", percentage(only.model.r2), "of its variation (R²)"),
        ]
    )


def returns_chart(beta: Beta, betas: Betas) -> Charts:
    _, asset, market = beta.returns
    shown, frequency = rows_to_plot(asset, market), betas.spec.frequency
    x = Variable(f"Return of {name_of(betas.market_name, 'the market')}", market[shown], "0.0%")
    y = Variable(f"Return of {name_of(beta.name, 'the asset')}", asset[shown], "0.0%")
    ends, free = (
        np.array([market.min(), market.max()]),
        betas.spec.risk_free / PERIODS_IN_A_YEAR[frequency],
    )
    line = free + beta.model.predict_at(ends[:, None] - free)
    layers = [
        Layer("points", x, y, name="Returns"),
        Layer("line", Variable("Line x", ends), Variable("Fitted", line), FITTED_LINE, "Beta"),
    ]
    title = f"{frequency.capitalize()} returns; the slope of the line is beta"
    axes = fitted_axis(x, _RETURN, market), fitted_axis(y, _RETURN, asset, line)
    chart = Chart(title, f"Scatter chart. {title}", layers, *axes, has_legend=False)
    return Charts([chart], across=1, size="tall", notes=sample_note(len(shown), len(asset)))


def betas_chart(fitted: Sequence[Beta]) -> Charts:
    ranked = sorted(fitted, key=lambda each: each.beta.value)
    title = f"Beta, with its {percent(fitted[0].spec.level)} interval"
    if len(ranked) > _MOST_BARS:
        ranked = ranked[: _MOST_BARS // 2] + ranked[-_MOST_BARS // 2 :]
        title += f": the {_MOST_BARS // 2} highest and the {_MOST_BARS // 2} lowest"
    values, lows, highs = np.array([each.beta for each in ranked]).T
    names, bars = (
        Variable("Asset", short_names([e.name for e in ranked]), "@"),
        Variable("Beta", values, "0.00"),
    )
    reach = Variable("Down to lower", values - lows), Variable("Up to upper", highs - values)
    layer = Layer("bar", names, bars, Look(PALE_BLUE), intervals=reach)
    axis = fitted_axis("Beta", Quantity(""), lows, highs, np.array([0.0, 1.0]))
    chart = Chart(title, f"Bar chart. {title}", [layer], Axis("names"), axis, has_legend=False)
    return Charts([chart], across=1, size="tall" if len(ranked) > 8 else "usual")


def beta_table(betas: Betas) -> Table:
    level, rows = percent(betas.spec.level), []
    for name, each in zip(short_names([e.name for e in betas.assets]), betas.assets, strict=True):
        if isinstance(each, Failure):
            rows.append(Row([name], str(each.error), tone="doubtful"))
            continue
        figures = [*map(_beta, [*each.beta, adjusted(each.beta.value)])]
        alpha = Figure(each.alpha.value, "0.0%", f"{each.alpha.value:.1%}")
        count, r2 = Figure(each.model.observations, "#,##0"), Figure(each.model.r2, "0.00")
        rows.append(Row([name, count, *figures, alpha, r2]))
    bounds = f"Lower {level}", f"Upper {level}"
    return Table(Row(["Asset", "Returns", "Beta", *bounds, "Adjusted beta", "Alpha", "R²"]), rows)
