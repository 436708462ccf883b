"""The columns that give a regression's rows their times and their names."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from sheetfit.cells.errors import RefusalError
from sheetfit.cells.grid.layouts import strip_beside, strips_beside
from sheetfit.cells.grid.packing import Cells
from sheetfit.cells.grid.strips import Strip
from sheetfit.cells.options.specs import TableReading
from sheetfit.cells.table.dates import Dates, read_dates
from sheetfit.cells.table.frame import Frame
from sheetfit.cells.text.kinds import is_label, name_of
from sheetfit.core.arrays import Floats
from sheetfit.core.terms.sample import find_predictor

# Whether a column names the rows is judged from this many of them.
_SAMPLE_ROWS = 50
_MOST_UNDATED = 0.2


def with_roles(data: Frame, known_x: Cells, dates: Cells, reading: TableReading) -> Frame:
    """`dates` are the table's own, which a host offers unasked, so faulty ones are passed over."""
    if reading.time or reading.labels:
        xs = strips_beside(data.y_strip, known_x, "known_x")
        if reading.labels:
            data = data._replace(names=xs[find_predictor(reading.labels, data.selected)])
        if reading.time:
            return data._replace(
                times=_times(data, xs[find_predictor(reading.time, data.selected)])
            )
    if dates is not None:
        with suppress(RefusalError):
            times = _dates(data, strip_beside(data.y_strip, dates, "dates")).moments
            if np.isnan(times[data.used]).mean() <= _MOST_UNDATED:
                return data._replace(times=times)
    return data


def row_name(data: Frame, row: int) -> str:
    """A used row's name if a column gives one, and otherwise its address."""
    index = data.rows.start + int(np.flatnonzero(data.used)[row])
    strip = data.names or _naming_strip(data.labels, data.rows.start)
    name = "" if strip is None else name_of(strip.given(index))
    return name or f"the row at {data.describe_used(row)}"


def _times(data: Frame, strip: Strip) -> Floats:
    dates = _dates(data, strip)
    dates.require_dated(data.used)
    return dates.moments


def _dates(data: Frame, strip: Strip) -> Dates:
    return read_dates(strip, data.rows.start, data.rows.start + len(data.y), data.passed_over)


def _naming_strip(labels: Sequence[Strip], start: int) -> Strip | None:
    for strip in labels:
        cells = strip.cells(start, min(start + _SAMPLE_ROWS, strip.length))
        words = [cell for cell in cells if is_label(cell)]
        if len(set(words)) == len(words) > len(cells) / 2:
            return strip
    return None
