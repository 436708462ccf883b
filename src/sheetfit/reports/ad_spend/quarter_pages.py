"""The ROI report's pages on one span of time: what the ads returned, and why the outcome moved."""

from collections.abc import Iterator

import numpy as np

from sheetfit.analyses.ad_spend.advice import Advice
from sheetfit.analyses.ad_spend.parts import Bridge, Step, span_after
from sheetfit.analyses.ad_spend.verdicts import TOTAL, edge_effect
from sheetfit.cells.errors import RefusalError
from sheetfit.core.arrays import Floats
from sheetfit.core.text import percent
from sheetfit.reports.ad_spend.charts import GREY, amount_axis
from sheetfit.reports.ad_spend.wording import Wording
from sheetfit.reports.charts import BLUE, GREEN, RED, Axis, Chart, Layer, Look, Variable
from sheetfit.reports.document import Block, Charts, Figure, NewPage, Row, Table, sentences
from sheetfit.reports.quantities import short

_MOST_STEPS = 12
# The last trace of a carry-over, as a share of the outcome, reads as 0.
_NEGLIGIBLE = 1e-6


def quarter_pages(advice: Advice, words: Wording) -> Iterator[Block]:
    fit, found = advice.fit, advice.bridge
    bridge = found if isinstance(found, Bridge) else None
    is_chosen = bool(fit.spec.from_ or fit.spec.to)
    if not is_chosen and (fit.ads.dates is None or span_after(fit).all()):
        return
    now = Wording(fit.within(span_after(fit)))
    if any(fit.evidence.is_measured):
        yield NewPage(f"{'The chosen dates' if is_chosen else 'The last quarter'}: {now.span}")
        then = Wording(fit.within(bridge.before)) if bridge else None
        if then:
            yield _returns_chart(words, now, then)
        yield _returns_table(words, now, then)
    if isinstance(found, RefusalError):
        yield sentences([f"There is no comparison with an earlier span. {found.reason}"])
    if bridge:
        change = bridge.steps[-1].change
        size = f"{'rose' if change >= 0 else 'fell'} by {words.brought(abs(change)).text}"
        yield NewPage(f"Why {words.outcome.name} {size}")
        yield from (_waterfall(bridge, words), _bridge_table(bridge, words))
        if fit.ads.controls.predictors:
            yield _controls_table(words)


def _returns_chart(words: Wording, now: Wording, then: Wording) -> Charts:
    channels = [c for c in words.by_spend if words.fit.evidence.is_measured[c]][:_MOST_STEPS]
    names = Variable("Channel", [words.names[c] for c in channels], "@")
    returns = [span.fit.evidence.contribution[channels] for span in (then, now)]
    layers = [
        Layer("column", names, Variable(name, values, "#,##0.00"), Look(colour))
        for name, values, colour in zip(("Before", "After"), returns, (GREY, BLUE), strict=True)
    ]
    title, axis = "What each channel brought", amount_axis("", words.outcome, *returns)
    return Charts([Chart(title, f"Column chart. {title}", layers, Axis("names"), axis)], across=1)


def _returns_table(words: Wording, now: Wording, then: Wording | None) -> Table:
    heading = ["Channel", "Spend", words.outcome_heading, words.ratio_name, "Likely range"]
    rows, is_marked = [], False
    for index in [*words.by_spend, len(words.names)][: None if len(words.names) > 1 else 1]:
        cells = [[*words.names, TOTAL][index], *_figures(now, index)]
        if then:
            spend, _, ratio, _ = _figures(then, index)
            cells += [spend, ratio]
        is_marked |= any(isinstance(cell, Figure) and cell.tone == "doubtful" for cell in cells)
        rows.append(Row(cells, is_total=index == len(words.names)))
    footer = ["A return counts in the period in which it is felt, whenever the money was spent."]
    if is_marked:
        footer[0] += " Grey figures are distorted by what carries over at the ends of the span."
    if then:
        heading += ["Spend before", "Cost before" if words.is_count else "ROAS before"]
        footer.append(f"The span before is {then.span}.")
    return Table(Row(heading), rows, footer)


def _figures(words: Wording, index: int) -> list[Figure | str]:
    """The spend, the return, their ratio and its range, as far as they can be measured."""
    evidence = words.fit.evidence
    spend = words.spent(evidence.spend[index])
    if not [*evidence.is_measured, evidence.is_total_measured][index]:
        return [spend, "", "not measured" if evidence.spend[index] else "", ""]
    ratio, lower, upper = words.ratios(index)
    shown = words.ratio(ratio)
    if edge_effect(words.fit, index) != 1:
        shown = shown._replace(tone="doubtful")
    return [
        spend,
        words.brought(evidence.contribution[index]),
        shown,
        words.ratio_range(lower, upper),
    ]


def _part_names(bridge: Bridge, words: Wording) -> list[str]:
    own = dict(zip(words.fit.ads.channels, words.names, strict=True))
    names = [own.get(step.part) or short(step.part) for step in bridge.steps]
    return [words.baseline_name, *names[1:]]


def _waterfall(bridge: Bridge, words: Wording) -> Charts:
    """Columns stack away from zero on each side of it, so a step that crosses it has two parts."""
    *names, _ = _part_names(bridge, words)
    changes = np.array([step.change for step in bridge.steps[:-1]])
    is_shown = np.isin(np.arange(len(names)), (-abs(changes)).argsort()[:_MOST_STEPS]) & (
        changes != 0
    )
    names = [name for name, shown in zip(names, is_shown, strict=True) if shown]
    if changes[~is_shown].any():
        names, changes = (
            [*names, "All others"],
            np.append(changes[is_shown], changes[~is_shown].sum()),
        )
    else:
        changes = changes[is_shown]
    ends = changes.cumsum()
    low, high = np.sort([ends - changes, ends], axis=0)
    above, below = high.clip(0) - low.clip(0), low.clip(max=0) - high.clip(max=0)
    parts: list[tuple[str, Floats, str | None]] = [("Start", low.clip(0) + high.clip(max=0), None)]
    for name, is_own, colour in (("Rise", changes > 0, GREEN), ("Fall", changes < 0, RED)):
        parts += [(name, above * is_own, colour), (f"{name}, below zero", below * is_own, colour)]
    labels = Variable("Part", [*names, "Total change"], "@")
    layers = [
        Layer("column", labels, Variable(name, np.append(values, 0.0), "#,##0.00"), Look(colour))
        for name, values, colour in parts
    ]
    total = Variable("Total change", np.append(0 * changes, changes.sum()), "#,##0.00")
    layers.append(Layer("column", labels, total, Look(BLUE)))
    title, axis = "The change, part by part", amount_axis("", words.outcome, np.append(ends, 0.0))
    chart = Chart(
        title, f"Waterfall chart. {title}", layers, Axis("names"), axis, False, is_stacked=True
    )
    return Charts([chart], across=1, size="short" if len(bridge.steps) > 9 else "usual")


def _bridge_table(bridge: Bridge, words: Wording) -> Table:
    rows, smallest = [], _NEGLIGIBLE * abs(bridge.steps[-1].after)
    for name, (_, *sums) in zip(_part_names(bridge, words), bridge.steps, strict=True):
        step = Step(name, *(value if abs(value) > smallest else 0.0 for value in sums))
        lower, upper = (words.brought(end, 2).text for end in (step.lower, step.upper))
        likely = f"{lower} to {upper}" if step.lower < step.upper else ""
        if step.before or step.after:
            figures = map(words.brought, (step.before, step.after, step.change))
            rows.append(Row([name, *figures, likely]))
    rows[-1] = rows[-1]._replace(is_total=True)
    before, after = (words.span_of(span) for span in (bridge.before, bridge.after))
    heading = Row(["Part", "Before", "After", "Change", "Likely range"])
    return Table(heading, rows, [f"Before is {before}. After is {after}."])


def _controls_table(words: Wording) -> Table:
    fit = words.fit
    effects, _ = fit.model.control_effects()
    lower, upper = fit.appraisal.bounds(lambda model: model.control_effects(), fit.spec.level)
    labels, level = fit.ads.controls.design.labels, percent(fit.spec.level)
    is_varied = np.ptp(fit.ads.history.controls[fit.ads.history.fitted_rows], axis=0) > 0
    rows = [
        Row([short(label), *map(words.brought, figures)])
        for label, varies, *figures in zip(labels, is_varied, effects, lower, upper, strict=True)
        if varies
    ]
    unit = fit.ads.history.unit
    footer = f"An effect is for a rise of 1 in the control, or for its category, in one {unit}."
    return Table(Row(["Control", "Effect", f"Lower {level}", f"Upper {level}"]), rows, [footer])
