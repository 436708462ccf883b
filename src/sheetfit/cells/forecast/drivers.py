"""The `drivers` argument: what moves the series and is known in advance, such as price."""

from dataclasses import dataclass

import numpy as np

from sheetfit.cells.ad_spend.controls import commonest_first, control_values
from sheetfit.cells.errors import NUM, VALUE, RefusalError
from sheetfit.cells.grid.packing import Cells
from sheetfit.cells.grid.strips import Strip
from sheetfit.cells.options.specs import TableReading
from sheetfit.cells.table.frame import Frame
from sheetfit.cells.table.header import header_names
from sheetfit.cells.table.x_columns import read_predictor
from sheetfit.core.arrays import Floats, Indexes, Mask, unit_columns
from sheetfit.core.terms.sample import name_predictors
from sheetfit.core.text import quoted

MAX_DRIVERS = 20
# A driver adds nothing where the others and the trend leave less than this share of it.
_LEAST_OWN_SHARE = 1e-6


@dataclass(frozen=True, eq=False)
class Drivers:
    """A column of words counts as one driver for each word but the commonest."""

    names: list[str]
    strips: list[Strip]
    # This has a row for each period, with NaN where a value or its whole row is missing.
    values: Floats
    # Each period has its position in the strips here, or −1 if it has no row.
    places: Indexes

    def since(self, period: int) -> Drivers:
        return Drivers(self.names, self.strips, self.values[period:], self.places[period:])

    @property
    def are_flags(self) -> Mask:
        are_flags: Mask = (np.isin(self.values, (0, 1)) | np.isnan(self.values)).all(axis=0)
        return are_flags

    def require_known(self, periods: Indexes, advice: str, remedy: str = "") -> None:
        is_missing = np.isnan(self.values[periods])
        if not is_missing.any():
            return
        row, column = np.argwhere(is_missing)[0].tolist()
        period, strip, name = periods[row], self.strips[column], quoted(self.names[column])
        if self.places[period] >= 0:
            fault = f"The driver {name} has no value at {strip.describe(int(self.places[period]))}"
        else:
            last = strip.describe(int(self.places[:period][self.places[:period] >= 0][-1]))
            fault = f"The driver {name} has no dated row for the period after {last}"
        raise RefusalError(VALUE, f"{fault}; {advice}.", remedy=remedy)

    def require_measurable(self, periods: Indexes) -> None:
        """Refuse a driver whose effect these periods can't tell from the trend or the others."""
        columns = np.column_stack([periods, self.values[periods]])
        own_shares = abs(np.linalg.qr(unit_columns(columns - columns.mean(axis=0)), "r").diagonal())
        for column, name in enumerate(self.names):
            if not np.ptp(columns[:, 1 + column]):
                fault = "never changes in the history"
                is_other = abs(self.values[:, column] - columns[0, 1 + column]) > 0
                if len(later := self.places[periods[-1] :][is_other[periods[-1] :]]):
                    fault += f", only at {self.strips[column].describe(int(later[0]))}"
            elif own_shares[1 + column] < _LEAST_OWN_SHARE:
                fault = "follows exactly from the dates or the other drivers"
            else:
                continue
            raise RefusalError(
                NUM,
                f"The driver {quoted(name)} {fault}, so its effect is unknown; leave it out.",
            )


def read_drivers(cells: Cells, frame: Frame, rows: Indexes, options: TableReading) -> Drivers:
    """`rows` has the frame's row for each period, or −1 if it has none."""
    given, start = frame.strips_beside(cells, "drivers"), frame.rows.start
    every_row = range(start, start + len(frame.y))
    names: list[str] = []
    strips: list[Strip] = []
    columns: list[Floats] = []
    predictors = name_predictors(*header_names(given, frame.rows.header))
    for strip, predictor in zip(given, predictors, strict=True):
        name = predictor.name
        read = commonest_first(read_predictor(strip, name, every_row, options, frame.passed_over))
        values = np.where(rows >= 0, control_values(read, options)[rows], np.nan)
        if read.categories is None:
            own = {name: values}
        else:
            own = {
                f"{name}: {word}": np.where(np.isnan(values), np.nan, values == code)
                for code, word in enumerate(read.categories[: MAX_DRIVERS + 2])
                if code
            } or {name: values}
        names += own
        columns += own.values()
        strips += [strip] * len(own)
    if len(names) > MAX_DRIVERS:
        raise RefusalError(
            VALUE,
            f"A forecast takes at most {MAX_DRIVERS} drivers, counting each word of a column of "
            "words; select fewer.",
        )
    return Drivers(names, strips, np.column_stack(columns), np.where(rows >= 0, start + rows, -1))
