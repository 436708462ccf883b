"""The Lift test report: one page with the finding, then the evidence and the method."""

from collections.abc import Mapping

import numpy as np

from sheetfit.analyses.lift import Lift, analyse_typed
from sheetfit.analyses.row_counts import RowCount, of_lift
from sheetfit.cells.grid.packing import Cells
from sheetfit.cells.options.specs import LiftSpec
from sheetfit.core.arrays import quiet_arithmetic
from sheetfit.reports.document import Alert, Block, Document, NewPage
from sheetfit.reports.kind import Kind
from sheetfit.reports.lift.charts import outcome_chart, placebo_chart
from sheetfit.reports.lift.finding import reasons, title
from sheetfit.reports.lift.key_figures import key_figures
from sheetfit.reports.lift.notes import notes, warnings
from sheetfit.reports.lift.tables import row_for_roi, spans_table
from sheetfit.reports.lift.wording import Wording
from sheetfit.reports.quantities import require_chartable

LIFT_TEST = "Lift test"


@quiet_arithmetic()
def lift_report(lift: Lift) -> Document:
    require_chartable(np.array([abs(lift.trial.outcome).max(), lift.detectable]))
    words = Wording(lift)
    blocks: list[Block] = [*map(Alert, warnings(words)), key_figures(words)]
    blocks += [outcome_chart(words), spans_table(words), NewPage("The evidence and the method")]
    if lift.spend is not None and not (lift.trial.is_planned or lift.is_contrary):
        blocks.append(row_for_roi(words))
    blocks.append(placebo_chart(words))
    return Document(LIFT_TEST, title(words), reasons(words), blocks, notes(words), is_brief=True)


def _build(ranges: Mapping[str, Cells], spec: LiftSpec) -> Document:
    return lift_report(analyse_typed(ranges, spec))


def _count_rows(ranges: Mapping[str, Cells], spec: LiftSpec) -> RowCount:
    return of_lift(analyse_typed(ranges, spec).trial)


LIFT_KIND = Kind(LIFT_TEST, LiftSpec, LiftSpec.TYPED, ("y", "dates"), _build, _count_rows)
