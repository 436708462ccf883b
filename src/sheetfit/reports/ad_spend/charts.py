"""The ROI report's charts. None shows a return for a channel that can't be measured."""

import numpy as np

from sheetfit.analyses.ad_spend.advice import Advice
from sheetfit.core.arrays import Floats, Indexes
from sheetfit.core.text import percent
from sheetfit.reports.ad_spend.tables import proposal_name
from sheetfit.reports.ad_spend.wording import Wording
from sheetfit.reports.charts import (
    BLUE,
    INK,
    MAX_POINTS,
    MUTED,
    ORANGE,
    PALE_BLUE,
    RED,
    Axis,
    Chart,
    Layer,
    Look,
    Variable,
    fitted_axis,
    time_axis,
)
from sheetfit.reports.document import Charts
from sheetfit.reports.quantities import Quantity

CURVE_POINTS = 31
_MOST_COLUMNS = 10
# The table of more channels than this leaves less of the page for a chart.
_MOST_FOR_TALL = 5
_NAMES_FOR_HALF_WIDTH = 60
_COLOURS = (
    *("#1F5FA8", "#E08A00", "#1A9E77", "#B5499A", "#56B4E9", "#C8570B"),
    *("#7A6A00", "#5E4FA2", "#8FCB5A", "#F2A0B5", "#3B4654", "#E6CF3C"),
)
GREY = "#C9CFD8"


def main_charts(advice: Advice, words: Wording) -> Charts:
    """The change in spend beside the returns that call for it, or whichever of them there is."""
    evidence, by_spend, moves = advice.fit.evidence, words.by_spend, advice.budget.moves
    # A cost for each unit has no upper bound unless the effect is clear.
    shown = ("clear",) if words.is_count else ("clear", "negligible")
    measured = [c for c in by_spend if evidence.statuses[c] in shown][:_MOST_COLUMNS]
    changes = abs(advice.budget.split - advice.fit.current)
    largest = sorted(moves.raised + moves.cut, key=lambda c: -changes[c])[:_MOST_COLUMNS]
    moved = [c for c in by_spend if c in largest]
    charts = [_budget(advice, words, moved)] if moved else []
    if len(measured) > 1:
        charts.append(_returns(words, measured))
    # Many or long names need the page's whole width.
    letters = max(sum(len(words.names[c]) for c in group) for group in (measured, moved))
    charts = charts[: 1 if letters > _NAMES_FOR_HALF_WIDTH else 2] or [_spend_and_outcome(words)]
    return Charts(
        charts, across=len(charts), size="usual" if len(by_spend) <= _MOST_FOR_TALL else "short"
    )


def _budget(advice: Advice, words: Wording, channels: list[int]) -> Chart:
    names = Variable("Channel", [words.names[c] for c in channels], "@")
    current, split = advice.fit.current[channels], advice.budget.split[channels]
    axis = amount_axis("", words.money, current, split)
    layers = [
        Layer("column", names, Variable(name, values, "#,##0.00"), Look(colour))
        for name, values, colour in (
            (words.current_name, current, GREY),
            (proposal_name(advice), split, BLUE),
        )
    ]
    title = f"Spend {words.per_period} on the channels that change"
    return Chart(title, f"Column chart. {title}", layers, Axis("names"), axis)


def _returns(words: Wording, channels: list[int]) -> Chart:
    fit, evidence, margin = words.fit, words.fit.evidence, words.fit.spec.margin
    returns = np.array([evidence.contribution, evidence.lower, evidence.upper])[:, channels]
    ratio, lower, upper = returns / evidence.spend[channels]
    break_even = np.full(len(channels), 1 / margin if margin else 0.0)
    if words.is_count:
        ratio, lower, upper = 1 / ratio, 1 / upper, 1 / lower
        break_even[:] = (margin or 0.0) * fit.value
    names = Variable("Channel", [words.names[c] for c in channels], "@")
    bars = Variable(words.ratio_name, ratio)
    intervals = Variable("Down to lower", ratio - lower), Variable("Up to upper", upper - ratio)
    layers = [Layer("column", names, bars, Look(PALE_BLUE), "", False, intervals=intervals)]
    if margin:
        line = Variable("Break-even", break_even)
        layers.append(Layer("line", names, line, Look(RED, 1.5, is_dashed=True)))
    # One very wide interval would flatten the rest, so it runs off the top instead.
    top = np.minimum(upper, 2.5 * max(ratio.max(), break_even[0]) or np.inf)
    axis = amount_axis("", words.money if words.is_count else Quantity(""), lower, top, break_even)
    if not words.is_count:
        axis = axis._replace(number_format=f'{axis.number_format}"×"')
    title = f"{words.ratio_name} so far, with its {percent(fit.spec.level)} range"
    return Chart(title, f"Column chart. {title}", layers, Axis("names"), axis, bool(margin))


def _spend_and_outcome(words: Wording) -> Chart:
    history = words.fit.ads.history
    rows = history.fitted_rows
    outcome, spend = history.outcome[rows], history.spend[rows].sum(axis=1)
    shown, along, across = _time_line(words, outcome)
    lines = [
        Variable(name, values[shown] / (abs(values).mean() or 1.0), "0%")
        for name, values in ((words.outcome.name, outcome), ("Ad spend", spend))
    ]
    layers = [
        Layer("line", along, line, Look(colour, 1.5))
        for line, colour in zip(lines, (BLUE, ORANGE), strict=True)
    ]
    values = [np.asarray(line.values) for line in lines]
    up = fitted_axis("", Quantity("", "0%"), *values, np.zeros(1), ticks=5)
    title = "Ad spend and the outcome, each as a share of its average"
    return Chart(title, f"Line chart. {title}", layers, across, up)


def response_curves(advice: Advice, words: Wording) -> Charts:
    """A chart for each clear channel, as one scale for all would flatten the small ones."""
    statuses = advice.fit.evidence.statuses
    charts = [_curve(advice, words, c) for c in words.by_spend if statuses[c] == "clear"]
    return Charts(charts, across=2 if len(charts) in (1, 2, 4) else 3)


def _curve(advice: Advice, words: Wording, channel: int) -> Chart:
    fit, steady = advice.fit, advice.fit.model.response.steady
    seen, current, split = fit.ads.history.spend[:, channel], fit.current, advice.budget.split
    # It covers most of the spend that was seen, as one huge week would squeeze the rest.
    reach = max(np.quantile(seen[seen > 0], 0.95), current[channel], split[channel])
    spend = np.linspace(0, 1, CURVE_POINTS) ** 1.5 * reach
    returns = steady(spend[:, None])[:, channel]
    curve = Variable(words.names[channel], returns, "#,##0.00")
    layers = [Layer("line", Variable("Spend", spend, "#,##0.00"), curve, Look(BLUE), "", False)]
    marks = [(words.current_name, current, MUTED), (proposal_name(advice), split, ORANGE)]
    for name, levels, colour in marks[: 1 if split[channel] == current[channel] else 2]:
        x, y = (values[channel : channel + 1] for values in (levels, steady(levels)))
        layers.append(Layer("points", Variable("Spend", x), Variable(name, y), Look(colour)))
    across = amount_axis(f"Spend {words.per_period}", words.money, spend)
    up = amount_axis(Variable(words.outcome.name), words.outcome, returns)
    return Chart(curve, "Line chart of one channel's response to steady spend", layers, across, up)


def history_chart(words: Wording) -> Charts:
    fit, history = words.fit, words.fit.ads.history
    baseline, returns = fit.model.split_of_fit()
    is_measured = np.array(fit.evidence.is_measured)
    actual, top = history.outcome[history.fitted_rows], baseline + returns.sum(axis=1)
    rest = top - returns[:, is_measured].sum(axis=1)
    parts = [(words.baseline_name, rest, GREY)]
    for number, channel in enumerate(np.flatnonzero(is_measured).tolist()):
        parts.append((words.names[channel], returns[:, channel], _COLOURS[number % len(_COLOURS)]))
    shown, along, across = _time_line(words, top)
    layers = [
        Layer("area", along, Variable(name, values[shown], "#,##0.00"), Look(colour))
        for name, values, colour in parts
    ]
    real = Variable("Actual", actual[shown], "#,##0.00")
    layers.append(Layer("line", along, real, Look(INK, 0.5)))
    up = amount_axis(Variable(words.outcome.name), words.outcome, actual, top, rest)
    title = "What the baseline and each channel brought"
    return Charts([Chart(title, f"Area chart. {title}", layers, across, up)], across=1)


def _time_line(words: Wording, sizes: Floats) -> tuple[Indexes, Variable, Axis]:
    """Which of the fitted rows to plot, and along what. Without dates, `sizes` rank them."""
    ads, history = words.fit.ads, words.fit.ads.history
    rows = history.fitted_rows
    step = len(rows) // MAX_POINTS + 1
    if ads.dates is None:
        ranks = Variable("Rank", np.arange(1.0, len(rows) + 1)[::step], "0")
        return sizes.argsort(kind="stable")[::step], ranks, Axis("ranks", "Rows, lowest first")
    shown = np.arange(len(rows))[::step]
    serials = ads.dates.as_serials(ads.dates.days[ads.sources[rows[shown]]])
    along = Variable("Date", serials, "0" if ads.dates.are_numbered else "yyyy-mm-dd")
    return shown, along, time_axis(len(shown), history.days and len(history.outcome) * history.days)


def amount_axis(title: Variable | str, quantity: Quantity, *series: Floats) -> Axis:
    """It starts from zero, and its labels read as 48k or 1.2m."""
    axis = fitted_axis(title, quantity, *series, np.zeros(1), ticks=5)
    assert axis.bounds is not None
    assert axis.step is not None
    number_format = quantity.scale_format(max(map(abs, axis.bounds)), axis.step)
    return axis._replace(number_format=number_format)
