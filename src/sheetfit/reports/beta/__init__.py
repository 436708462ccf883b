"""The Beta report: the finding, its chart and its method."""

from collections.abc import Mapping

from sheetfit.analyses.beta import Beta, Betas, analyse_betas
from sheetfit.analyses.row_counts import RowCount
from sheetfit.cells.grid.packing import Cells
from sheetfit.cells.options.regression import BetaSpec
from sheetfit.core.arrays import quiet_arithmetic
from sheetfit.reports.beta.figures import beta_table, betas_chart, key_figures, returns_chart
from sheetfit.reports.beta.wording import coverage, notes, title, warnings
from sheetfit.reports.document import Alert, Block, Document, NewPage
from sheetfit.reports.kind import Kind

BETA = "Beta"
_ROWS_ON_FIRST_PAGE = 8


@quiet_arithmetic()
def beta_report(betas: Betas) -> Document:
    fitted = [each for each in betas.assets if isinstance(each, Beta)]
    blocks: list[Block] = [*map(Alert, warnings(fitted)), key_figures(fitted)]
    blocks.append(returns_chart(fitted[0], betas) if len(fitted) == 1 else betas_chart(fitted))
    if len(betas.assets) > _ROWS_ON_FIRST_PAGE:
        blocks += [NewPage("Every asset, and the method"), beta_table(betas)]
    else:
        blocks += [beta_table(betas), *([NewPage("The method")] if len(fitted) > 1 else [])]
    reasons = coverage(fitted, betas)
    return Document(BETA, title(fitted, betas), reasons, blocks, notes(betas), is_brief=True)


def _analysed(ranges: Mapping[str, Cells], spec: BetaSpec) -> Betas:
    """Without dates of its own, the market has those of the assets."""
    dates, own = ranges["dates"], ranges.get("market_dates")
    return analyse_betas(dates, ranges["y"], dates if own is None else own, ranges["x"], spec)


def _build(ranges: Mapping[str, Cells], spec: BetaSpec) -> Document:
    return beta_report(_analysed(ranges, spec))


def _count_rows(ranges: Mapping[str, Cells], spec: BetaSpec) -> RowCount:
    return _analysed(ranges, spec).row_count


BETA_KIND = Kind(BETA, BetaSpec, (), ("y", "dates", "x"), _build, _count_rows)
