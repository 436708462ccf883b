"""Many fits from one formula: over moving windows, by group, and for each of several y."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from sheetfit.cells.errors import NA, NUM, CellError, RefusalError, cell_error
from sheetfit.cells.grid.packing import Cells
from sheetfit.cells.options.regression import RegressionSpec
from sheetfit.cells.regression.many_fits import (
    read_groups,
    read_outcomes,
    read_window,
    rows_in_time,
)
from sheetfit.cells.regression.reader import read_regression
from sheetfit.cells.table.frame import Frame
from sheetfit.cells.table.rows import Spill, Value, lined_up
from sheetfit.core.arrays import Indexes
from sheetfit.core.errors import FitError
from sheetfit.core.many_fits import fit_each, fit_groups, fit_rolling, order_by_group
from sheetfit.core.many_fits.fits import Fits
from sheetfit.core.terms.transforms.base import DomainError
from sheetfit.formulas.catalog import Job, Result, worksheet_function
from sheetfit.formulas.layout import figure
from sheetfit.formulas.many_fits.cells import headings, rows_of_fits

NO_WINDOW = CellError(NA, "This row is a total, or has no data yet, so no window ends here.")
_ONLY_TOTALS = RefusalError(
    NA, 'Each row of this group adds up other rows; add the option "totals=keep" to fit it.'
)


@worksheet_function(Job.MANY_FITS, example="A1:A9, B1:B9, 6")
def lr_rolling(
    known_y: Cells, known_x: Cells, window: Cells, options: RegressionSpec, dates: Cells
) -> Result:
    """A fit for each row, over the window of rows that ends there: Observations, Intercept,
    slopes, standard errors and R2. It looks up the sheet or, given dates, back in time.
    """
    length = read_window(window)
    data = read_regression(known_y, known_x, options.reading, options.settings, dates=dates)
    in_time = rows_in_time(data, length)
    is_used = np.append(data.used, False)[in_time.clip(max=len(data.y))]
    rows = in_time[is_used]
    fits = fit_rolling(
        data.sample(rows), is_used, length and min(length, len(in_time) + 1), options.settings
    )

    def explain(error: FitError, _: int) -> CellError:
        return replace(_explained(error, data, rows), code=NA)

    found = rows_of_fits(fits, explain, counts_failures=False)
    # The spare last row takes the windows of periods that have no row.
    cells = np.full((max(len(data.y), int(in_time.max()) + 1) + 1, found.shape[1]), NO_WINDOW)
    too_early, fitted = np.split(in_time, [len(in_time) - len(found)])
    cells[fitted] = found
    if len(too_early):
        reason = f"Fewer than {length:,} rows lead up to this one, so its window isn't full."
        cells[too_early] = CellError(NA, reason)
    return lined_up(data.rows, headings(fits), cells[: len(data.y)].tolist(), NO_WINDOW)


@worksheet_function(
    Job.MANY_FITS, required=3, example="A1:A13, B1:B13, C1:C13", units={"Group": "groups"}
)
def lr_by(
    known_y: Cells, known_x: Cells, groups: Cells, options: RegressionSpec, weights: Cells
) -> Result:
    """A table with a fit for each group, such as each stock or region: Observations, Intercept,
    slopes, standard errors and R2.
    """
    data = read_regression(
        known_y, known_x, options.reading, options.settings, weights, groups=groups
    )
    found = read_groups(data)
    rows = np.flatnonzero(data.used & (found.codes >= 0))
    rows = rows[order_by_group(found.codes[rows])]
    sizes = np.bincount(found.codes[rows], minlength=len(found.labels))
    fits = fit_groups(data.sample(rows), sizes, options.settings)
    fits.failures[found.only_totals] = _ONLY_TOTALS
    return _table("Group", found.labels, fits, lambda error, _: _explained(error, data, rows))


@worksheet_function(Job.MANY_FITS, example="G1:H27, F1:F27")
def lr_each(known_ys: Cells, known_x: Cells, options: RegressionSpec) -> Result:
    """A table with a fit for each column of known_ys, such as each stock against the market:
    Observations, Intercept, slopes, standard errors and R2. Each leaves out only its own gaps.
    """
    outcomes = read_outcomes(known_ys, known_x, options)
    fits = fit_each(outcomes.sample, outcomes.own_rows, options.settings)
    fits.failures[list(outcomes.refusals)] = np.array(list(outcomes.refusals.values()))

    def explain(error: FitError, fit: int) -> CellError:
        outcome = outcomes.first.outcome._replace(strip=outcomes.strips[fit])
        return _explained(error, outcomes.first._replace(outcome=outcome), outcomes.rows)

    return _table("Outcome", outcomes.names, fits, explain)


def _explained(error: FitError, data: Frame, rows: Indexes) -> CellError:
    """`rows` are those of the sample."""
    if not isinstance(error, DomainError):
        return cell_error(error)
    return CellError(NUM, error.reason(data.describe_cell(int(rows[error.row]), error.column)))


def _table(
    heading: str,
    labels: Sequence[Value],
    fits: Fits,
    explain: Callable[[FitError, int], CellError],
) -> Spill:
    rows = zip(labels, rows_of_fits(fits, explain, counts_failures=True).tolist(), strict=True)
    return [[heading, *headings(fits)], *([figure(label), *row] for label, row in rows)]
