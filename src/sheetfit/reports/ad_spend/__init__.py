"""The Ad spend ROI report: one page with the decision, then the detail and the method."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from sheetfit.analyses.ad_spend.advice import Advice, advise
from sheetfit.analyses.ad_spend.result import analyse_ad_spend
from sheetfit.analyses.ad_spend.spend import spend_by_channel
from sheetfit.analyses.row_counts import RowCount, of_ad_spend
from sheetfit.cells.ad_spend.reader import read_ad_spend
from sheetfit.cells.grid.packing import Cells
from sheetfit.cells.options.specs import AdSpendSpec
from sheetfit.core.arrays import quiet_arithmetic
from sheetfit.reports.ad_spend.budget_page import budget_page
from sheetfit.reports.ad_spend.charts import history_chart, main_charts, response_curves
from sheetfit.reports.ad_spend.decision import decision, has_no_advice
from sheetfit.reports.ad_spend.grounds import grounds
from sheetfit.reports.ad_spend.key_figures import key_figures
from sheetfit.reports.ad_spend.notes import export_notes, notes
from sheetfit.reports.ad_spend.quarter_pages import quarter_pages
from sheetfit.reports.ad_spend.tables import (
    allocation_table,
    proposal_name,
    returns_table,
    summary_table,
    tests_table,
    verdicts_table,
)
from sheetfit.reports.ad_spend.wording import Wording
from sheetfit.reports.document import Block, Document, NewPage
from sheetfit.reports.kind import Kind
from sheetfit.reports.quantities import require_chartable

AD_SPEND_ROI = "Ad spend ROI"


@quiet_arithmetic()
def ad_spend_report(advice: Advice, sources: Sequence[str] = ()) -> Document:
    """`sources` say how the spend and the periods were put together from the user's rows."""
    history, words = advice.fit.ads.history, Wording(advice.fit)
    require_chartable(np.append(history.spend.max(axis=0), np.nanmax(abs(history.outcome))))
    blocks: list[Block] = [key_figures(words), main_charts(advice, words)]
    blocks += [summary_table(advice, words), *_channel_pages(advice, words)]
    if not has_no_advice(advice):
        blocks += [*quarter_pages(advice, words), *budget_page(advice, words)]
    blocks.append(NewPage("The model"))
    if any(advice.fit.evidence.is_measured):
        blocks.append(history_chart(words))
    title, finding = decision(advice, words), grounds(advice, words)
    return Document(
        AD_SPEND_ROI, title, finding, blocks, notes(advice, words, sources), is_brief=True
    )


def _channel_pages(advice: Advice, words: Wording) -> Iterator[Block]:
    yield NewPage("Each channel")
    if (returns := returns_table(advice, words)).rows:
        yield returns
    yield verdicts_table(advice, words)
    if advice.fit.appraisal.checks:
        yield tests_table(words)
    if any(advice.budget.moves):
        yield allocation_table(advice.budget, words, proposal_name(advice))
    if (curves := response_curves(advice, words)).charts:
        yield from (NewPage("What more or less spend would bring"), curves)


def _build(ranges: Mapping[str, Cells], spec: AdSpendSpec) -> Document:
    y, dates = ranges["y"], ranges.get("dates")
    spend = spend_by_channel(ranges["x"], y, dates, spec.reading)
    fit = analyse_ad_spend(y, spend.cells, dates, ranges.get("controls"), spec, ranges.get("tests"))
    return ad_spend_report(advise(fit, ranges.get("limits")), list(export_notes(spend)))


def _count_rows(ranges: Mapping[str, Cells], spec: AdSpendSpec) -> RowCount:
    y, dates = ranges["y"], ranges.get("dates")
    spend = spend_by_channel(ranges["x"], y, dates, spec.reading).cells
    return of_ad_spend(read_ad_spend(y, spend, dates, ranges.get("controls"), spec.reading))


AD_SPEND_KIND = Kind(
    AD_SPEND_ROI,
    AdSpendSpec,
    ("budget", "current", "move", "target", "from", "to", "against"),
    ("y", "x"),
    _build,
    _count_rows,
)
