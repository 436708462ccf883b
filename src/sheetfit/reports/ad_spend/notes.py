"""The notes under the ROI report: how the model was tested and made, and what it left out."""

from collections.abc import Iterator, Sequence

import numpy as np

from sheetfit.analyses.ad_spend.advice import Advice
from sheetfit.analyses.ad_spend.result import AdSpend
from sheetfit.analyses.ad_spend.spend import Spend
from sheetfit.analyses.row_counts import of_ad_spend, row_list, summing_notes
from sheetfit.cells.ad_spend.pivot import Coverage
from sheetfit.cells.options.option_text import options_text
from sheetfit.core.text import counted, listed, quoted
from sheetfit.core.time.calendar import IN_WEEKS, date_text
from sheetfit.reports.ad_spend.wording import Wording
from sheetfit.reports.charts import MAX_POINTS
from sheetfit.reports.quantities import short, short_names

NOT_AN_EXPERIMENT = (
    "This is evidence from history, not from an experiment; try a large change in steps."
)
STEADY = (
    "The budget compares spends that are kept up steadily, within the range seen. Returns so far "
    "are for the spend as it fell, in bursts or not."
)
_MOST_DATES = 5


def notes(advice: Advice, words: Wording, sources: Sequence[str]) -> list[str]:
    fit = advice.fit
    if fit.ads.summed:
        sources = [*summing_notes(fit.ads.summed), *sources]
    return [
        *([NOT_AN_EXPERIMENT, STEADY] if any(fit.evidence.is_measured) else []),
        _holdout_note(advice),
        _model_note(fit),
        *_odd_rows(words),
        *sources,
        *_caveats(fit),
    ]


def _odd_rows(words: Wording) -> Iterator[str]:
    model, history = words.fit.model, words.fit.ads.history
    if count := int((~model.noise.is_usual).sum()):
        worst = np.sort(model.noise.root_weights.argsort()[: min(count, _MOST_DATES)])
        dates = [words.date_of(row) for row in history.fitted_rows[worst]]
        more = [f"{count - len(dates):,} more"] if count > len(dates) else []
        yield f"Given little weight, as far from the rest: {listed([*dates, *more])}."


def export_notes(spend: Spend) -> Iterator[str]:
    """Which columns each export gave, what was left out of it, and each channel's dates."""
    if spend.pivot is None:
        return
    for export in spend.exports:
        frame = export.frame
        columns = f"{quoted(frame.y_name)} by {quoted(export.table.dates.name)}"
        owner = "The export" if frame.group else short(export.channels[0])
        totals = (
            f", without the totals in {row_list(frame, list(frame.totals))}" if frame.totals else ""
        )
        yield f"{owner} sums {columns}{totals}."
    yield f"Dates of each channel's rows: {'; '.join(map(_dates_covered, spend.pivot.coverage))}."
    if spend.pivot.unit in IN_WEEKS:
        day = "last" if spend.pivot.are_ends else "first"
        yield f"Each {spend.pivot.unit} is taken to be dated by its {day} day."
    if repeats := spend.pivot.repeats_left_out:
        yield f"Left out as repeats: {counted(repeats, 'row')}."


def _dates_covered(coverage: Coverage) -> str:
    dated = f"{short(coverage.channel)} {' to '.join(map(date_text, coverage.dated))}"
    for gap in coverage.gaps:
        dated += f", but no export has {' to '.join(map(date_text, gap))}"
    if coverage.stated in (None, coverage.dated):
        return dated
    assert coverage.stated is not None
    return f"{dated}, in an export of {' to '.join(map(date_text, coverage.stated))}"


def _holdout_note(advice: Advice) -> str:
    holdout, unit = advice.holdout, advice.fit.ads.history.unit
    if holdout is None:
        return "There are too few rows to hold some out and test the model on them."
    return (
        f"Fitted without the last {holdout.rows} {unit}s, the model missed those held out by "
        f"{holdout.error:.1%} on average. Repeating the mean of the {holdout.rows} before them "
        f"missed by {holdout.naive_error:.1%}."
    )


def _model_note(fit: AdSpend) -> str:
    baseline, history = fit.model.baseline, fit.ads.history
    parts = {
        "carry-over": history.calendar is not None and not fit.model.form.is_linear,
        "diminishing returns": not fit.model.form.is_linear,
        "effects that peak late": fit.model.form.peaks_late,
        "a slow start at low spend": bool(fit.model.form.s_shaped),
        "a trend": baseline.has_trend,
        "the season": baseline.waves > 0,
        "sharp yearly peaks": bool(baseline.peaks),
        "the day of the week": baseline.has_weekdays,
    }
    allowed = [name for name, is_used in parts.items() if is_used]
    allowed += [short(predictor.name) for predictor in fit.ads.controls.predictors]
    model = f"allows for {listed(allowed)}" if allowed else "is a plain regression"
    rows = "rows, as separate cases" if history.calendar is None else f"{history.unit}s"
    options = options_text(fit.spec)
    given = f" Options: {options}." if options else ""
    return f"The model {model}. It uses {len(history.fitted_rows):,} {rows}.{given}"


def _caveats(fit: AdSpend) -> Iterator[str]:
    ads, history, data = fit.ads, fit.ads.history, fit.ads.data
    yield of_ad_spend(ads).note
    if len(history.fitted_rows) >= MAX_POINTS:
        yield "A chart over time shows a sample of the rows."
    if unfitted := ads.sources[history.is_recorded & np.isnan(history.outcome)].tolist():
        yield f"Not fitted for a gap, though the spend counts: {row_list(data, unfitted)}."
    if dropped := np.setdiff1d(np.flatnonzero(~data.empty), ads.sources).tolist():
        yield f"Left out as totals, unknown or unfinished: {row_list(data, dropped)}."
    if missing := int((~history.is_recorded).sum()):
        yield f"Missing, with spend unknown: {counted(missing, history.unit)}."
    if totals := short_names(ads.total_names):
        yield f"Left out as a total of other columns: {listed(totals)}."
