"""The outcome against its baseline, and the test against its placebos."""

import numpy as np

from sheetfit.core.arrays import Floats
from sheetfit.reports.charts import (
    BLUE,
    FAINT,
    FITTED_LINE,
    GUIDE_LINE,
    Axis,
    Chart,
    Layer,
    Look,
    Variable,
    fitted_axis,
    time_axis,
)
from sheetfit.reports.document import Charts
from sheetfit.reports.lift.wording import Wording

# Of history; any more would squeeze the test into a corner.
_TIMES_THE_TEST, _FEWEST_SHOWN = 4, 26


def outcome_chart(words: Wording) -> Charts:
    trial, found = words.lift.trial, words.lift.counterfactual
    first = max(trial.before - max(_TIMES_THE_TEST * len(trial.tested), _FEWEST_SHOWN), 0)
    dates, axis = _dates(words, "Date", trial.days[first:])
    code = words.outcome.estimate_format(float(abs(trial.outcome).mean()))
    actual, track = trial.outcome[first:], found.placebos.track[first:]
    lines = [
        (Variable("Baseline, from earlier rows", track, code), Look(FAINT, 1.5, is_dashed=True)),
        (Variable("Actual", actual, code), Look(BLUE, 2.25)),
    ]
    shown = [actual, track[~np.isnan(track)]]
    title = "The outcome so far, and how closely a baseline follows it"
    if not trial.is_planned:
        during = np.append(np.full(len(track), np.nan), found.baseline)
        # It starts from the row before, so that a test of one row has a line too.
        during[len(track) - 1] = track[-1]
        lines.append((Variable(f"Baseline during the {words.event}", during, code), FITTED_LINE))
        shown.append(found.baseline)
        title = f"What happened, and what was to be expected without the {words.event}"
    layers = [Layer("line", dates, values, look) for values, look in lines]
    chart = Chart(title, f"Line chart. {title}", layers, axis, _amounts(words, *shown))
    return Charts([chart], across=1, size="tall")


def placebo_chart(words: Wording) -> Charts:
    lift, placebos = words.lift, words.lift.counterfactual.placebos
    dates, axis = _dates(words, "Start of the placebo", lift.trial.days[placebos.starts])
    name, mark = f"The real {words.event}", lift.interval().estimate
    if lift.trial.is_planned:
        name, mark = "Smallest detectable", -lift.detectable if lift.is_pause else lift.detectable
    code, level = (
        words.outcome.estimate_format(lift.detectable),
        np.full(len(placebos.starts), mark),
    )
    layers = [
        Layer("line", dates, Variable("Placebos", placebos.errors, code), Look(BLUE, 1.75)),
        Layer("line", dates, Variable(name, level, code), GUIDE_LINE),
    ]
    title = f"Placebos: the lift that earlier spans of {words.length} seem to show, with no test"
    amounts = _amounts(words, placebos.errors, level, np.zeros(1))
    return Charts([Chart(title, f"Line chart. {title}", layers, axis, amounts)], across=1)


def _dates(words: Wording, heading: str, days: Floats) -> tuple[Variable, Axis]:
    serials = words.lift.trial.regions.dates.as_serials(days)
    axis = time_axis(len(days), None if words.unit == "period" else np.ptp(days), ticks=9)
    return Variable(heading, serials, words.date_format), axis


def _amounts(words: Wording, *series: Floats) -> Axis:
    axis = fitted_axis("", words.outcome, *series, ticks=6)
    assert axis.bounds is not None
    assert axis.step is not None
    largest = max(map(abs, axis.bounds))
    if largest < 10_000:
        return axis
    return axis._replace(number_format=words.outcome.scale_format(largest, axis.step))
