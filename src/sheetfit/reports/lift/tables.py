"""The tables of the Lift test report."""

import math

from sheetfit.core.time.calendar import date_text
from sheetfit.reports.document import Figure, Row, Table
from sheetfit.reports.figures import percentage
from sheetfit.reports.lift.wording import Wording
from sheetfit.reports.quantities import decimals_for, plain_format

# LR_ROI reads a test's bounds at this level, whatever the level of this report.
_LEVEL_FOR_ROI = 0.95


def spans_table(words: Wording) -> Table:
    """The test, under the latest placebo, which shows how close the baseline comes."""
    lift, trial, placebos = words.lift, words.lift.trial, words.lift.counterfactual.placebos
    baseline = float(placebos.paths[-1].sum())
    spans = [(f"The {words.length} before", baseline + float(placebos.errors[-1]), baseline)]
    if trial.is_planned:
        spans = [(f"The last {words.length}", *spans[0][1:])]
    else:
        spans.append((f"The {words.event}", lift.actual, lift.baseline))
    rows = []
    for label, actual, expected in spans:
        amounts = (actual, expected, actual - expected)
        part = percentage(actual / expected - 1 if expected > 0 else math.nan)
        rows.append(Row([label, *map(words.amount, amounts), part]))
    return Table(Row(["", "Actual", "Baseline", "Difference", "As a share"]), rows)


def row_for_roi(words: Wording) -> Table:
    trial, roas = words.lift.trial, words.lift.roas(_LEVEL_FOR_ROI)
    decimals = decimals_for(roas.estimate, roas.upper - roas.estimate)
    figures = [
        Figure(value, plain_format(decimals, abs(value)), f"{value:.{decimals}f}") for value in roas
    ]
    serials = trial.regions.dates.as_serials(trial.span).tolist()
    dates = [
        Figure(
            serial, words.date_format, f"{day:.0f}" if words.unit == "period" else date_text(day)
        )
        for serial, day in zip(serials, trial.span.tolist(), strict=True)
    ]
    advice = (
        "To let this result correct the return on ad spend, paste the row above into the tests of "
        "LR_ROI, and type the channel's name. Its range is at 95%, as LR_ROI expects. Its kind is "
        "all if it tested the whole of the channel's spend there, and extra if only a part."
    )
    if not trial.has_controls:
        advice += f" Do so only if nothing but the {words.event} changed at that time."
    kind = "all" if words.lift.is_pause else "extra"
    heading = Row(["Channel", "ROAS", "Lower", "Upper", "From", "To", "Kind"])
    return Table(heading, [Row(["(its name)", *figures, *dates, kind])], footer=[advice])
