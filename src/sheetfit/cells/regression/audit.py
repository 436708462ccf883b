"""Each cell that was reinterpreted, or that kept its row out of a fit."""

import heapq
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sheetfit.cells.errors import CellError
from sheetfit.cells.grid.ranges import Cell, is_blank, is_number
from sheetfit.cells.grid.strips import Strip
from sheetfit.cells.table.frame import Frame
from sheetfit.cells.text.kinds import name_of
from sheetfit.cells.text.summary_labels import is_total_label
from sheetfit.core.arrays import Floats
from sheetfit.core.deadline import check_deadline
from sheetfit.core.text import quoted
from sheetfit.core.time.calendar import date_text

_TOO_EARLY = "Row left out: it lacks the earlier period for its lag or change."


class Entry(NamedTuple):
    strip: Strip
    # This is the cell's position along the strip.
    place: int
    name: str
    what_happened: str


def audit(data: Frame, too_early: Sequence[int]) -> Iterator[Entry]:
    """Yield the entries in order of row, working out only as many as are asked for.

    `data` is as it was read, before any lag or change.
    """
    start, reason = data.rows.start, f"Row left out: it is {data.summary_kind(data.totals)}."
    lists = [
        (Entry(data.y_strip, start + row, data.y_name, reason) for row in data.totals),
        (Entry(data.y_strip, start + row, data.y_name, _TOO_EARLY) for row in too_early),
        _changes(data, data.y_strip, data.y_name, data.y, None),
    ]
    for strip, x, values in zip(data.rows.strips, data.predictors, data.rows.x.T, strict=True):
        lists.append(_changes(data, strip, x.name, values, x.categories))
    if data.weight is not None:
        weights = np.where(data.weight.values > 0, data.weight.values, np.nan)
        lists.append(_changes(data, data.weight.strip, "Weight", weights, None))
    if (cluster := data.cluster) is not None:
        lists.append(
            _changes(data, cluster.strip, cluster.name, cluster.values, cluster.categories)
        )
    return heapq.merge(*lists, key=lambda entry: entry.place)


def _changes(
    data: Frame, strip: Strip, name: str, values: Floats, categories: tuple[str, ...] | None
) -> Iterator[Entry]:
    start, is_gap = data.rows.start, np.isnan(values)
    was_number = np.zeros(len(values), dtype=bool)
    plain = strip.plain[start:][: len(values)]
    was_number[: len(plain)] = np.isfinite(plain)
    is_changed = (is_gap | ~was_number | strip.is_coded) & ~data.empty
    is_changed[list(data.totals)] = False
    for row in np.flatnonzero(is_changed).tolist():
        check_deadline()
        cell, value = strip.given(start + row), float(values[row])
        if is_gap[row] and data.used[row]:
            text = "A gap, which select=auto fills in."
        elif is_gap[row]:
            text = f"Row left out: {_why_gap(cell, is_number(strip.cell(start + row)))}."
        elif categories is not None:
            category = categories[int(value)]
            is_renamed = cell is None or (isinstance(cell, str) and cell != category)
            text = f"Read as {quoted(category)}." if is_renamed else ""
        elif is_blank(cell):
            text = "Blank, counted as 0."
        elif strip.is_coded:
            text = f"Read as the date {date_text(value, strip.date1904)}."
        elif strip.reading.are_dates:
            text = f"Text, read as the date {date_text(value, strip.date1904)}."
        else:
            text = f"Text, read as the number {name_of(value)}." if isinstance(cell, str) else ""
        if text:
            yield Entry(strip, start + row, name, text)


def _why_gap(cell: Cell, was_number: bool) -> str:
    if was_number:
        return "its weight is 0"
    if isinstance(cell, CellError):
        return f"this cell is {cell.code}"
    if is_blank(cell):
        return "this cell is blank"
    return "it is labelled as a total" if is_total_label(cell) else "this cell holds a word"
