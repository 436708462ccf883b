"""What a test in some regions, or a pause, did."""

from sheetfit.analyses.lift import Lift, analyse_lift
from sheetfit.cells.errors import DIV0, NA, CellError
from sheetfit.cells.grid.packing import Cells
from sheetfit.cells.options.specs import LiftSpec
from sheetfit.cells.table.rows import Spill
from sheetfit.formulas.catalog import SHARE, Job, Result, worksheet_function
from sheetfit.formulas.layout import table

_DETECTABLE = "Smallest detectable lift"
_NOT_RUN = CellError(
    NA, "The test starts after the last row with data, so only its smallest lift is known yet."
)
_NO_SHARE = CellError(DIV0, "The baseline is not above zero, so the lift is no percentage of it.")


@worksheet_function(
    Job.AD_SPEND,
    required=4,
    may_be_empty=("control",),
    example='U1:U21, V1:W21, T1:T21, "2026-04-27", "2026-05-18", 100',
    units={"Lift %": SHARE} | dict.fromkeys(("Lift", "Lower", "Upper", _DETECTABLE), "test"),
)
def lr_lift(
    test: Cells,
    control: Cells,
    dates: Cells,
    start: Cells,
    end: Cells,
    spend: Cells,
    options: LiftSpec,
) -> Result:
    """What a test in some regions, or a pause, added from start to end, against the regions left
    alone or else a forecast. With spend, also its ROAS. Before a test is run, the smallest lift
    that it could detect.
    """
    return lift_table(analyse_lift(test, control, dates, start, end, spend, options))


def lift_table(lift: Lift) -> Spill:
    interval = lift.interval()
    rows = [
        *zip(("Lift", "Lower", "Upper"), interval, strict=True),
        ("Lift %", interval.estimate * lift.per_baseline),
        ("p", lift.p),
        (_DETECTABLE, lift.detectable),
    ]
    if lift.spend is not None:
        rows += zip(("ROAS", "ROAS lower", "ROAS upper"), lift.roas(), strict=True)
    return table([("Statistic", "Value"), *rows], _NOT_RUN if lift.trial.is_planned else _NO_SHARE)
