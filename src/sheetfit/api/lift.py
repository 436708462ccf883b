"""`sheetfit.lift` and its result."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from sheetfit.analyses.lift import Lift, analyse_lift
from sheetfit.api.arguments import as_arrays, dates_or_index, is_spelling, read_keywords, selected
from sheetfit.api.results import Result, table_frame
from sheetfit.cells.options.specs import LiftSpec
from sheetfit.core.arrays import quiet_arithmetic
from sheetfit.core.errors import FitError
from sheetfit.formulas.lift import lift_table
from sheetfit.reports.document import Document
from sheetfit.reports.lift import lift_report

if TYPE_CHECKING:
    from pandas import DataFrame


class LiftTest(Result):
    """What a test did, or what one that is planned could detect."""

    def __init__(self, found: Lift) -> None:
        self._lift = found

    @quiet_arithmetic()
    def table(self) -> DataFrame:
        """The table of LR_LIFT."""
        return table_frame(lift_table(self._lift))

    def _document(self) -> Document:
        return lift_report(self._lift)

    def _headline(self) -> tuple[str, DataFrame]:
        return self._document().summary, self.table()


@quiet_arithmetic()
def lift(
    test: ArrayLike | str,
    control: ArrayLike | str | None = None,
    *,
    start: object,
    end: object = None,
    spend: float | None = None,
    data: DataFrame | None = None,
    dates: ArrayLike | str | None = None,
    **options: object,
) -> LiftTest:
    """Measure a test. With `data`, test, control and dates may be column names.

    Every option of LR_LIFT is a keyword. Without `dates`, any dates in the index or in `data`
    are used, and otherwise the index numbers the periods.
    """
    if is_spelling(dates, data):
        options["dates"], dates = dates, None
    spec = read_keywords(options, LiftSpec, [], "sheetfit.lift")
    has_control = control is not None and np.size(control) > 0
    given = as_arrays(
        test=selected(data, test, "test"),
        control=selected(data, control, "control") if has_control else None,
        dates=selected(data, dates, "dates"),
    )
    values = given["test"]
    if np.ndim(values) == 0:
        raise FitError("test must be one or more columns, but is a single value.")
    if dates is None:
        given["dates"] = dates_or_index(data, values)
    cells = spec.reading.prepared(given | {"start": start, "end": end, "spend": spend})
    return LiftTest(analyse_lift(**cells, spec=spec))
