"""Betas, straight from prices."""

from sheetfit.analyses.beta import Betas, Failure, analyse_betas
from sheetfit.cells.errors import DIV0, CellError, cell_error
from sheetfit.cells.grid.packing import Cells
from sheetfit.cells.options.regression import BetaSpec
from sheetfit.cells.table.rows import Spill
from sheetfit.core.beta import adjusted
from sheetfit.formulas.catalog import SHARE, Job, Result, worksheet_function
from sheetfit.formulas.layout import table

_FLAT = CellError(DIV0, "This asset's return never changes, so there is nothing to explain.")


@worksheet_function(
    Job.MANY_FITS,
    required=4,
    example='T1:T17, U1:V17, T1:T21, W1:W21, "frequency=weekly"',
    units={"Alpha": SHARE},
)
def lr_beta(
    dates: Cells, prices: Cells, market_dates: Cells, market_prices: Cells, options: BetaSpec
) -> Result:
    """Each asset's beta against the market, with its 95% interval, its adjusted beta, its yearly
    alpha and R2. It takes two price downloads, in any order and with different trading days.
    """
    return beta_table(analyse_betas(dates, prices, market_dates, market_prices, options))


def beta_table(betas: Betas) -> Spill:
    rows: Spill = [
        ["Asset", "Observations", "Beta", "Lower", "Upper", "Adjusted beta", "Alpha", "R2"]
    ]
    for each in betas.assets:
        if isinstance(each, Failure):
            rows.append([each.name, each.observations, *[cell_error(each.error)] * 6])
        else:
            others = adjusted(each.beta.value), each.alpha.value, each.model.r2
            rows.append([each.name, each.model.observations, *each.beta, *others])
    return table(rows, _FLAT)
