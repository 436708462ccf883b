"""Rows that are labelled as summaries, or that lack the date or the name that the others have.

A label counts only with support from the row's numbers or its place, as "Campaign Total" is also
a type of budget, and "Average" a rating.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sheetfit.cells.grid.ranges import Cell, is_blank
from sheetfit.cells.grid.strips import Strip
from sheetfit.cells.table.dates import is_date_text
from sheetfit.cells.table.period_headers import stands_apart
from sheetfit.cells.table.summaries.label_support import Support
from sheetfit.cells.table.summaries.verdicts import NONE, Summaries
from sheetfit.cells.text.kinds import is_label, is_value
from sheetfit.cells.text.summary_labels import Label, labels_among, may_be_no_case
from sheetfit.core.arrays import Floats, Indexes, Mask
from sheetfit.core.deadline import check_deadline
from sheetfit.core.text import quoted

# A name such as "North Total" needs sums that chance explains less often than this.
_UNLIKELY = 0.02
# A label on more of the rows than this names a segment, as "Total" does in a table of totals.
_MOST_ROWS = 0.7
# An export's row with no name is a total by itself if it adds up this many.
_MANY_PARTS = 7
_SHARE_OF_A_TOTAL = 0.2
_FOOTER_ROWS, _ROWS_SET_APART, _SAMPLE_ROWS = 30, 5, 21


class Labelled(NamedTuple):
    """A table's words and numbers, with rows counted from `start`."""

    start: int
    # These are all the strips that may hold a label, from left to right.
    strips: Sequence[Strip]
    fitted: Collection[Strip]
    columns: Sequence[Floats]
    # Only an export, which has many rows for each date, has these.
    days: Floats | None
    undated: Indexes
    unnamed: Indexes


class _LabelGroup(NamedTuple):
    """The rows of one label that recurs in a column, or those of one kind that each occur once."""

    strip: Strip
    kind: Label
    rows: Indexes
    recurs: bool


@np.errstate(all="ignore")
def labelled_summaries(table: Labelled, known: Sequence[int]) -> Summaries:
    groups = [group for strip in table.strips for group in _label_groups(table, strip)]
    strays = _strays(table)
    suspects = np.concatenate([strays, table.undated, table.unnamed, *(f.rows for f in groups)])
    if len(suspects) == 0:
        return NONE
    found = NONE
    # Rows that turn out to be data belong in the sums, so the rest are judged again with them.
    for _ in range(2):
        support = Support(table.columns, np.union1d(suspects, known).astype(np.intp), table.days)
        is_open = np.zeros(len(support.is_data), bool)
        is_open[suspects], is_open[list(known)] = support.has_number[suspects], False
        for group in groups:
            check_deadline()
            if len(rows := group.rows[is_open[group.rows]]):
                found = found.joined(_judge(table, support, group._replace(rows=rows)))
        is_open[found.rows] = False
        found = found.joined(_unlabelled(table, support, is_open, strays))
        if len(found.rows) == len(np.unique(suspects)):
            break
        outsized = table.unnamed[support.share_of_whole(table.unnamed) > _SHARE_OF_A_TOTAL]
        suspects = np.union1d(found.rows, [*table.undated, *outsized]).astype(np.intp)
    return found


def _label_groups(table: Labelled, strip: Strip) -> Iterator[_LabelGroup]:
    if not (strip.has_odd_cells(table.start) and (kinds := labels_among(strip.texts))):
        return
    height = len(table.columns[0])
    positions, texts = strip.positions_of(kinds).tolist(), filter(kinds.__contains__, strip.odd)
    rows_of: dict[Cell, list[int]] = {}
    for position, text in zip(positions, texts, strict=True):
        if 0 <= position - table.start < height:
            rows_of.setdefault(text, []).append(position - table.start)
    once: dict[Label, list[int]] = {}
    for text, rows in rows_of.items():
        if len(rows) == 1:
            once.setdefault(kinds[str(text)], []).extend(rows)
        elif len(rows) < _MOST_ROWS * height:
            yield _LabelGroup(strip, kinds[str(text)], np.array(rows), recurs=True)
    for kind, rows in once.items():
        yield _LabelGroup(strip, kind, np.array(rows), recurs=False)


def _judge(table: Labelled, support: Support, group: _LabelGroup) -> Summaries:
    rows, agrees = group.rows, _agrees(table, support, group)
    if group.recurs and 2 * agrees.sum() > len(rows):
        return Summaries(set(rows.tolist()), {})
    if group.recurs:
        agrees[:] = False
    is_sure, is_doubtful = _by_place(table, support, group)
    # Where most such labels are totals, one that doesn't add up is unlikely to be a name.
    is_doubtful |= 2 * agrees.sum() > len(rows)
    doubts = _doubts(group.strip, table.start, rows[is_doubtful & ~agrees & ~is_sure])
    return Summaries(set(rows[agrees | is_sure].tolist()), doubts)


def _agrees(table: Labelled, support: Support, group: _LabelGroup) -> Mask:
    """Whether each row's numbers are what its label says."""
    rows, sums = group.rows, support.sums(group.rows)
    if group.kind in (Label.TOTAL, Label.REPORT_TOTAL):
        return sums.is_near
    # A total of one row is only a copy of it, as two campaigns with one budget are.
    adds_up: Mask = (sums.chance < _UNLIKELY) & (sums.parts > 1).any()
    if group.kind is Label.NAME_OR_TOTAL:
        return adds_up
    if group.recurs:
        return adds_up | support.are_group_means(rows)
    labels = (str(group.strip.given(table.start + row)) for row in rows.tolist())
    shown: Mask = np.fromiter(
        map(support.shows_statistic, rows.tolist(), labels, strict=True), bool
    )
    return adds_up | shown


def _by_place(table: Labelled, support: Support, group: _LabelGroup) -> tuple[Mask, Mask]:
    """Judge rows by their place alone: which are summaries, and which may be."""
    strip, kind, rows, recurs = group
    none, every = np.zeros(len(rows), bool), np.ones(len(rows), bool)
    if _is_mostly_values(strip, table.start):
        # The label stands where a date or a number belongs.
        may_be_name = kind is Label.NAME_OR_TOTAL and strip not in table.fitted
        return (none, every) if may_be_name else (every, none)
    if kind is Label.REPORT_TOTAL:
        return support.is_at_edge(rows), every
    if recurs:
        is_scattered = (np.diff(rows) == 1).any() and not support.is_at_edge(rows).all()
        is_category = kind is not Label.TOTAL or is_scattered or strip in table.fitted
        return none, none if is_category else every

    # A row with a name of its own, further left, is not named by its label.
    left = table.strips[: table.strips.index(strip)]
    leads = np.array([not any(_is_name(s.given(table.start + row)) for s in left) for row in rows])
    if kind is Label.TOTAL:
        return support.is_at_edge(rows) & leads, every
    is_at_foot = support.is_at_foot(rows) & leads
    if kind is Label.STATISTIC:
        is_footer = is_at_foot.sum() > 1 or any(map(support.is_set_apart, rows[is_at_foot]))
        return is_at_foot & is_footer, is_at_foot
    return np.array([_closes_group(strip, table.start + row) for row in rows]), is_at_foot


def _closes_group(strip: Strip, index: int) -> bool:
    """Whether it follows the rows that it names, as Excel's "North Total" follows North."""
    name = strip.given(index - 1) if index > 1 else None
    is_group = is_label(name) and name == strip.given(index - 2)
    return is_group and str(name) in str(strip.given(index))


def _unlabelled(table: Labelled, support: Support, is_open: Mask, strays: Indexes) -> Summaries:
    undated, unnamed, strays = (r[is_open[r]] for r in (table.undated, table.unnamed, strays))
    sure: set[int] = set()
    doubts: dict[int, str] = {}
    if len(undated):
        sums = support.sums(undated)
        sure |= set(undated[sums.has_total_y | (sums.chance < _UNLIKELY)].tolist())
    if len(unnamed):
        sums = support.sums(unnamed)
        are_totals = 2 * int(np.count_nonzero(sums.parts > 1)) > len(unnamed) > 2
        sure |= set(unnamed[(sums.parts >= _MANY_PARTS) | (are_totals & sums.is_near)].tolist())
        outsized = unnamed[support.share_of_whole(unnamed) > _SHARE_OF_A_TOTAL]
        largest = np.nanmax(support.data[0], initial=0.0)
        outsized = outsized[table.columns[0][outsized] > _MANY_PARTS * largest]
        doubts |= dict.fromkeys(outsized.tolist(), "has no name, and is as large as a total")
    # A row that is only out of place is data, unless its numbers are unlike the rest.
    if any(
        map(_has_outlier, (column[strays] for column in table.columns), support.data, strict=True)
    ):
        doubts |= _doubts(table.strips[0], table.start, strays)
    return NONE.joined(Summaries(sure, doubts))


def _strays(table: Labelled) -> Indexes:
    """Find last rows with a word for a date or a name such as Budget, or a few after a blank."""
    strip, height = table.strips[0], len(table.columns[0])
    if strip in table.fitted or not strip.has_odd_cells(table.start):
        return np.empty(0, np.intp)
    first = max(height - _FOOTER_ROWS, 0)
    cells = dict(enumerate(strip.cells(table.start + first, table.start + height), first))
    last = list(cells.items())[-_ROWS_SET_APART:]
    if not _is_mostly_values(strip, table.start):
        blanks = np.flatnonzero(np.isnan(strip.plain[table.start + 1 : table.start + height])) + 1
        blank = blanks[0] if len(blanks) else height
        cells = {row: cell for row, cell in cells.items() if row > blank and not is_blank(cell)}
        if blank < first or not 0 < len(cells) <= min(_ROWS_SET_APART, blank // 4):
            cells = {row: cell for row, cell in last if may_be_no_case(cell)}
    names = {row: cell for row, cell in cells.items() if _is_name(cell)}
    return np.array([row for row, name in names.items() if strip.odd.count(name) == 1], np.intp)


def _is_mostly_values(strip: Strip, start: int) -> bool:
    filled = np.flatnonzero(~np.isnan(strip.plain[start:])) + start
    cells = list(map(strip.given, filled[:: len(filled) // _SAMPLE_ROWS + 1].tolist()))
    return 2 * sum(is_value(cell) or is_date_text(cell) for cell in cells) > len(cells)


def _is_name(cell: Cell) -> bool:
    return is_label(cell) and not is_date_text(cell)


def _has_outlier(values: Floats, data: Floats) -> bool:
    rest = data[~np.isnan(data)]
    return len(rest) > 0 and any(stands_apart(value, rest) for value in values.tolist())


def _doubts(strip: Strip, start: int, rows: Indexes) -> dict[int, str]:
    return {row: f"is labelled {quoted(strip.given(start + row))}" for row in rows.tolist()}
