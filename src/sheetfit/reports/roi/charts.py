"""The ROI report's charts."""

from typing import Any

import numpy as np

from sheetfit.core.text import percent
from sheetfit.reports import charts
from sheetfit.reports.page import BLUE, INK, PALE_BLUE, RED, DataColumn, Page
from sheetfit.reports.quantities import Quantity
from sheetfit.reports.roi.advice import Advice

CURVE_POINTS = 31
_NAMES_FOR_HALF_WIDTH = 70
_COLOURS = (
    "#1F5FA8",
    "#E08A00",
    "#1A9E77",
    "#B5499A",
    "#56B4E9",
    "#C8570B",
    "#7A6A00",
    "#5E4FA2",
    "#8FCB5A",
    "#F2A0B5",
    "#3B4654",
    "#E6CF3C",
)
_GREY = "#C9CFD8"
_PLAIN = Quantity("")


def add_charts(page: Page, advice: Advice) -> None:
    names = page.data_column("Channel", advice.channels, "@")
    four = [
        _roas(page, advice, names),
        _budget(page, advice, names),
        _curves(page, advice),
        _split_over_time(page, advice),
    ]
    # Many or long names need the page's whole width.
    across = 1 if sum(map(len, advice.channels)) > _NAMES_FOR_HALF_WIDTH else 2
    for first in range(0, len(four), across):
        page.chart_row(*four[first : first + across])
    page.gap()


def _colour(channel: int) -> str:
    return _COLOURS[channel % len(_COLOURS)]


def _roas(page: Page, advice: Advice, names: DataColumn) -> tuple[Any, str]:
    fit, evidence, margin = advice.fit, advice.fit.evidence, advice.fit.options.margin
    roas, lower, upper = (
        np.nan_to_num(fit.roas(v)[:-1])
        for v in (evidence.contribution, evidence.lower, evidence.upper)
    )
    bars, minus, plus = (
        page.data_column(name, values, "General")
        for name, values in (
            ("ROAS", roas),
            ("Down to lower", roas - lower),
            ("Up to upper", upper - roas),
        )
    )
    title = f"ROAS, with {percent(fit.options.level)} intervals"
    chart = charts.new_chart(
        page.book, "column", title, has_legend=margin is not None, hidden_legends=[0]
    )
    fills = [
        {"fill": {"color": PALE_BLUE if is_measured else _GREY}}
        for is_measured in evidence.is_measured
    ]
    charts.add_filled(
        chart, names, bars, PALE_BLUE, points=fills, y_error_bars=charts.intervals(minus, plus)
    )
    break_even = np.full(len(roas), 1 / margin if margin else 0.0)
    if margin:
        level = page.data_column("Break-even", break_even, "General")
        line = page.book.add_chart({"type": "line"})
        look = {"color": RED, "width": 1.5, "dash_type": "dash"}
        # A line through one channel has no length, so it needs a mark.
        mark = {"type": "long_dash", "size": 20, "fill": {"color": RED}, "border": {"none": True}}
        series = {"name": level.heading, "categories": names.values, "values": level.values}
        line.add_series(
            series | {"line": look, "marker": mark if len(roas) == 1 else {"type": "none"}}
        )
        chart.combine(line)
    chart.set_x_axis(charts.names_axis())
    # One very wide interval would flatten the rest, so it runs off the top instead.
    told = np.max(upper[evidence.is_measured], initial=0.0)
    top = np.minimum(upper, 1.5 * max(told, roas.max(), break_even[0]) or np.inf)
    chart.set_y_axis(
        charts.fitted_axis(bars.heading, _PLAIN, lower, top, break_even, 0 * roas, ticks=5)
    )
    return chart, f"Column chart. {title}"


def _budget(page: Page, advice: Advice, names: DataColumn) -> tuple[Any, str]:
    money, current = advice.money, advice.fit.media.history.mean_spend
    title = "Average and recommended budget"
    chart = charts.new_chart(page.book, "column", title)
    for name, values, colour in (("Average", current, _GREY), ("Recommended", advice.split, BLUE)):
        charts.add_filled(chart, names, page.data_column(name, values, money.number_format), colour)
    chart.set_x_axis(charts.names_axis())
    chart.set_y_axis(
        charts.fitted_axis(
            f"Spend {advice.each}", money, current, advice.split, 0 * current, ticks=5
        )
    )
    return chart, f"Column chart. {title}"


def _curves(page: Page, advice: Advice) -> tuple[Any, str] | None:
    fit, money, outcome = advice.fit, advice.money, advice.outcome
    response, history = fit.model.response, fit.media.history
    channels = np.flatnonzero(fit.model.varies).tolist()
    if not channels:
        return None
    # To most of the spend that was seen, as one huge week would squeeze the rest into a corner.
    reach = np.maximum(
        np.quantile(history.spend, 0.95, axis=0), 1.2 * np.maximum(advice.split, history.mean_spend)
    )
    spend = np.outer(
        np.linspace(0, 1, CURVE_POINTS) ** 1.5, np.minimum(reach, history.spend.max(axis=0))
    )
    returns, title = response.steady(spend), "Response curves; dashed where the data can't tell"
    title = title.partition(";")[0] if all(fit.evidence.is_measured[c] for c in channels) else title
    chart = charts.new_chart(page.book, "scatter", title)
    for channel in channels:
        along = page.data_column("Spend", spend[:, channel], money.number_format)
        up = page.data_column(advice.channels[channel], returns[:, channel], outcome.number_format)
        dash = "solid" if fit.evidence.is_measured[channel] else "dash"
        charts.add_line(
            chart,
            up.heading,
            along.values,
            up.values,
            color=_colour(channel),
            width=2,
            dash_type=dash,
        )
    average = page.data_column("Average spend", history.mean_spend[channels], money.number_format)
    there = page.data_column(
        "Its return", response.steady(history.mean_spend)[channels], outcome.number_format
    )
    charts.add_points(chart, "Average", average.values, there.values, 100, INK)
    label = page.data_column(f"{outcome.name} added", [], "@").heading
    chart.set_x_axis(
        charts.fitted_axis(f"Steady spend {advice.each}", money, spend[:, channels], ticks=5)
    )
    chart.set_y_axis(charts.fitted_axis(label, outcome, returns, ticks=5))
    return chart, "Line chart of each channel's response to spend, with its average marked"


def _split_over_time(page: Page, advice: Advice) -> tuple[Any, str]:
    media, model, outcome = advice.fit.media, advice.fit.model, advice.outcome
    rows, (baseline, returns) = media.history.fitted_rows, model.split_of_fit()
    actual, step = media.history.outcome[rows], len(rows) // charts.MAX_POINTS + 1
    if media.dates is None:
        shown = (baseline + returns.sum(axis=1)).argsort(kind="stable")[::step]
        along = page.data_column("Rank", np.arange(1.0, len(rows) + 1)[::step], "0")
    else:
        shown, is_count = np.arange(len(rows))[::step], media.dates.are_numbered
        days = media.dates.days[media.sources[rows[shown]]]
        along = page.data_column(
            "Date", media.dates.as_serials(days), "0" if is_count else "yyyy-mm-dd"
        )

    title = "Baseline and channels" + " over time" * (media.dates is not None)
    chart = charts.new_chart(page.book, "area", title, subtype="stacked")
    layers = [("Baseline", baseline, _GREY)]
    layers += [
        (advice.channels[c], returns[:, c], _colour(c))
        for c in np.flatnonzero(model.varies).tolist()
    ]
    for name, values, colour in layers:
        charts.add_filled(
            chart, along, page.data_column(name, values[shown], outcome.number_format), colour
        )
    line, real = (
        page.book.add_chart({"type": "line"}),
        page.data_column("Actual", actual[shown], outcome.number_format),
    )
    charts.add_line(line, real.heading, along.values, real.values, color=INK, width=0.5)
    chart.combine(line)
    chart.set_x_axis(_time_axis(advice, len(shown)))
    label, top = page.data_column(outcome.name, [], "@").heading, baseline + returns.sum(axis=1)
    chart.set_y_axis(charts.fitted_axis(label, outcome, actual, top, baseline, 0 * top, ticks=5))
    return chart, f"Area chart. {title}"


def _time_axis(advice: Advice, points: int) -> dict[str, object]:
    history = advice.fit.media.history
    if history.calendar is None:
        return charts.category_axis("Rows, lowest first") | {"label_position": "none"}
    return charts.time_axis(points, history.days and len(history.outcome) * history.days)
