"""The columns that give a regression's rows their times, their names and their groups."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from sheetfit.cells.errors import RefusalError
from sheetfit.cells.grid.layouts import strip_beside, strips_beside
from sheetfit.cells.grid.packing import Cells
from sheetfit.cells.grid.strips import Strip
from sheetfit.cells.options.specs import TableReading
from sheetfit.cells.table.dates import Dates, looks_like_dates, read_dates
from sheetfit.cells.table.finder import SAMPLE_ROWS, names_identifiers, numbers_rows
from sheetfit.cells.table.frame import Column, Frame
from sheetfit.cells.table.header import header_names
from sheetfit.cells.table.numbers import Numbers
from sheetfit.cells.table.x_columns import read_categories
from sheetfit.cells.text.kinds import is_label, name_of
from sheetfit.core.arrays import Floats
from sheetfit.core.regression.checks.finding import Grouping
from sheetfit.core.terms.sample import find_predictor

# Whether a column names the rows is judged from this many of them.
_SAMPLE_ROWS = 50
_MOST_UNDATED = 0.2


def with_roles(data: Frame, known_x: Cells, reading: TableReading) -> Frame:
    if not (reading.time or reading.labels or reading.cluster):
        return data
    xs = strips_beside(data.y_strip, known_x, "known_x")
    if reading.labels:
        data = data._replace(names=xs[find_predictor(reading.labels, data.selected)])
    if reading.cluster:
        place = find_predictor(reading.cluster, data.selected)
        cluster = Column(data.selected[place].name, xs[place], *_groups(data, xs[place]))
        data = data._replace(cluster=cluster, used=data.used & ~np.isnan(cluster.values))
    if reading.time:
        data = data._replace(times=_times(data, xs[find_predictor(reading.time, data.selected)]))
    return data


def with_table_dates(data: Frame, dates: Cells, are_needed: bool) -> Frame:
    """A host offers these unasked, so faulty ones are passed over unless a lag rests on them."""
    if are_needed:
        return data._replace(times=_times(data, strip_beside(data.y_strip, dates, "dates")))
    with suppress(RefusalError):
        times = _dates(data, strip_beside(data.y_strip, dates, "dates")).moments
        if np.isnan(times[data.used]).mean() <= _MOST_UNDATED:
            return data._replace(times=times)
    return data


def with_identifiers(data: Frame) -> Frame:
    """Mark the columns that only number the rows, so that they are never chosen."""
    start = data.rows.start
    predictors = tuple(
        x._replace(role="identifier")
        if x.categories is None
        and (
            names_identifiers(x.name)
            or numbers_rows(x.name, strip.cells(start, start + SAMPLE_ROWS))
        )
        else x
        for x, strip in zip(data.predictors, data.rows.strips, strict=True)
    )
    return data._replace(predictors=predictors)


def spare_groupings(data: Frame) -> Iterator[Grouping]:
    """The table's other columns of words, as the groups of the rows that are used."""
    for strip in filter(None, [data.names, *data.labels]):
        (name,) = header_names([strip], data.rows.header)
        with suppress(RefusalError):
            codes = _groups(data, strip).values[data.used]
            if name and not (np.isnan(codes).any() or looks_like_dates(strip, _SAMPLE_ROWS)):
                yield Grouping(name, codes.astype(np.intp))


def _groups(data: Frame, strip: Strip) -> Numbers:
    return read_categories(strip, data.rows.start, data.rows.start + len(data.y))


def given_name(data: Frame, row: int) -> str:
    """A used row's name, if a column gives one."""
    strip = data.names or _naming_strip(data.labels, data.rows.start)
    index = data.rows.start + int(np.flatnonzero(data.used)[row])
    return "" if strip is None else name_of(strip.given(index))


def row_name(data: Frame, row: int) -> str:
    """That name, or else its address."""
    return given_name(data, row) or f"the row at {data.describe_used(row)}"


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
