"""The Regression report's main chart, and the table that has the same figures."""

import math
from collections.abc import Sequence

import numpy as np

from sheetfit.analyses.regression.result import Regression
from sheetfit.core.regression.drivers import Driver, effect_bounds
from sheetfit.core.regression.effects import Effect
from sheetfit.core.text import counted, percent
from sheetfit.reports.charts import PALE_BLUE, Axis, Chart, Layer, Look, Variable, fitted_axis
from sheetfit.reports.document import Block, Charts, Figure, Row, Table
from sheetfit.reports.quantities import Quantity, short_names
from sheetfit.reports.regression.effects import ends
from sheetfit.reports.regression.wording import quantities

MOST_DRIVERS = 7


def driver_blocks(fit: Regression) -> list[Block]:
    own = [driver for driver in fit.drivers if not driver.is_absorbed]
    shown = own[:MOST_DRIVERS]
    names = short_names([driver.name for driver in shown])
    effects = [_measured(fit, driver) for driver in shown]
    has_errors = fit.model.estimator.has_standard_errors
    has_shares = fit.model.estimator.is_least_squares and any(effects)
    level, code = percent(fit.spec.level), _format(fit, [*filter(None, effects)])
    headings = ["Driver", "From", "To", "Typical effect"]
    headings += [f"Lower {level}", f"Upper {level}"] if has_errors else []
    rows = []
    for name, driver, effect in zip(names, shown, effects, strict=True):
        if effect is None:
            rows.append(Row([name], _why_unmeasured(fit, driver), tone="doubtful"))
            continue
        figures = [
            Figure(v, code) for v in effect_bounds(fit.model, effect)[: 3 if has_errors else 1]
        ]
        figures += [Figure(driver.share, "0.0%", f"{driver.share:.1%}")] if has_shares else []
        is_firm = effect.is_clear or not has_errors
        rows.append(
            Row([name, *ends(fit, effect), *figures], tone="plain" if is_firm else "doubtful")
        )
    rest = len(own) - len(shown)
    footer = (
        [f"These have the most weight. The table of terms has {counted(rest, 'more column')}."]
        if rest
        else []
    )
    footer += [
        f"The shares leave out {driver.share:.0%} that goes with {driver.name}."
        for driver in fit.drivers
        if driver.is_absorbed
    ]
    table = Table(Row([*headings, *(["Share of R²"] if has_shares else [])]), rows, footer)
    bars = [(name, effect) for name, effect in zip(names, effects, strict=True) if effect]
    return (
        [Charts([_chart(fit, bars[::-1], code)], 1, "tall" if len(bars) > 4 else "usual"), table]
        if bars
        else [table]
    )


def _measured(fit: Regression, driver: Driver) -> Effect | None:
    effect = driver.effect
    if effect is None or effect.factor.column in fit.coincidental:
        return None
    bounds = effect_bounds(fit.model, effect)[: 3 if fit.model.estimator.has_standard_errors else 1]
    return effect if np.isfinite(bounds).all() else None


def _why_unmeasured(fit: Regression, driver: Driver) -> str:
    if driver.effect is None:
        return "It never moves alone, or only in a row or two, so it has no typical effect."
    if driver.effect.factor.column in fit.coincidental:
        return "It only moves with the outcome over time, so no effect is shown."
    return "Too few rows or groups bear on it to measure its effect."


def _unit(fit: Regression) -> Quantity:
    y = quantities(fit)[0]
    return Quantity("", "0%") if fit.model.design.logs_y else Quantity("") if y.is_date else y


def _format(fit: Regression, effects: Sequence[Effect]) -> str:
    """One format for every figure, with the digits that the middle one needs."""
    sizes = sorted(float(np.nanmax(abs(effect_bounds(fit.model, effect)))) for effect in effects)
    return _unit(fit).estimate_format(10 * sizes[(len(sizes) - 1) // 2] if sizes else 0.0)


def _chart(fit: Regression, bars: Sequence[tuple[str, Effect]], code: str) -> Chart:
    y = quantities(fit)[0]
    sizes, lows, highs = np.array([effect_bounds(fit.model, effect) for _, effect in bars]).T
    labels = Variable("Driver", [name for name, _ in bars], "@")
    points = ", in percentage points" if y.is_percent and not fit.model.design.logs_y else ""
    values = Variable(f"Change in {y.name}{points}", sizes, code)
    title, intervals = "The typical effect of each driver", None
    if not math.isnan(lows[0]):
        title += f", with its {percent(fit.spec.level)} interval"
        title += (
            ", in order of share of R²" if fit.model.estimator.is_least_squares and bars[1:] else ""
        )
        intervals = Variable("Down to lower", sizes - lows), Variable("Up to upper", highs - sizes)
    layer = Layer("bar", labels, values, Look(PALE_BLUE), intervals=intervals)
    axis = fitted_axis(values, _unit(fit), *np.nan_to_num([sizes, lows, highs, 0 * sizes]))
    return Chart(title, f"Bar chart. {title}", [layer], Axis("names"), axis, has_legend=False)
