"""The user's table as it was read, with the rows that were left out and any cell at fault."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from sheetfit.cells.errors import CellError
from sheetfit.cells.grid.ranges import Cell, Grid, Place, column_letters, is_number
from sheetfit.core.text import shortened
from sheetfit.hosts.page.job import Job
from sheetfit.hosts.page.tables import Table
from sheetfit.hosts.page.views.result import copy_button
from sheetfit.reports.render.html.markup import Html, html
from sheetfit.reports.render.html.number_formats import speller

# A page with every cell of a large file would be too slow to follow the controls.
_FIRST_ROWS, _LAST_ROWS, _COLUMNS, MOST_MARKED = 40, 5, 30, 50


@dataclass(frozen=True)
class Marks:
    # For each row that was left out, the cell that is the cause.
    left_out: Collection[Place] = ()
    faults: Collection[Place] = ()


def data_html(job: Job, table: Table, note: str, marks: Marks, sums: Grid | None) -> Html:
    view = _View(job, table, marks)
    copy = copy_button("Copy the summed spend", _texts(sums)) if sums else None
    return html(t"""<summary><b>Your data</b> {table.label}. {note}</summary>
<div class="sheet" tabindex="0" role="region" aria-label="Your data">
<table><thead>{view.heading()}</thead><tbody>{view.body()}</tbody></table></div>{copy}""")


class _View:
    def __init__(self, job: Job, table: Table, marks: Marks) -> None:
        self._table, self._is_across = table, table.layout.across
        self._left_out = {(place.row - 1, place.column - 1) for place in marks.left_out}
        self._faults = {(place.row - 1, place.column - 1) for place in marks.faults}
        self._cases_left_out = {cell[self._is_across] for cell in self._left_out}
        self._roles = {
            lane: answer.question.role.replace("_", " ")
            for answer in job.answers
            if answer.table is table
            for lane in answer.lanes
        }
        marked = {column for _, column in self._left_out | self._faults if column >= 0}
        used = [] if self._is_across else list(self._roles)[:_COLUMNS]
        self._columns = sorted({*range(table.sheet.width)[:_COLUMNS], *used, *marked})

    def heading(self) -> Html:
        roles = {} if self._is_across else self._roles
        letters = (
            html(t'<th scope="col">{column_letters(n + 1)}{_tag(roles.get(n))}</th>')
            for n in self._columns
        )
        hidden = self._table.sheet.width - len(self._columns)
        rest = html(t"<td>{hidden:,} more</td>") if hidden else None
        return html(t"<tr><td></td>{letters}{rest}</tr>")

    def body(self) -> Iterator[Html]:
        rows, height = self._table.section.rows, self._table.sheet.height
        near = {row + step for row, _ in self._faults for step in (-1, 0, 1)}
        marked = {row for row, _ in self._left_out} | {row for row in near if 0 <= row < height}
        shown = sorted({*rows[:_FIRST_ROWS], *rows[-_LAST_ROWS:], *marked})
        following = shown[0]
        for _, group in groupby(enumerate(shown), lambda pair: pair[1] - pair[0]):
            run = [row for _, row in group]
            if skipped := run[0] - following:
                span = len(self._columns) + 1
                yield html(
                    t'<tr class="gap"><td colspan="{span}">{skipped:,} more not shown</td></tr>'
                )
            following = run[-1] + 1
            columns = (self._table.sheet.column(n, slice(run[0], following)) for n in self._columns)
            yield from map(self._row, run, zip(*columns, strict=True), strict=True)

    def _row(self, row: int, cells: Sequence[Cell]) -> Html:
        is_out = not self._is_across and row in self._cases_left_out
        tag = "left out" if is_out else self._roles.get(row) if self._is_across else None
        parts = (self._cell(row, *pair) for pair in zip(self._columns, cells, strict=True))
        return html(t'<tr><th scope="row">{_tag(tag)}{row + 1}</th>{parts}</tr>')

    def _cell(self, row: int, column: int, cell: Cell) -> Html:
        table = self._table
        case, lane = (column, row) if self._is_across else (row, column)
        case_in_table = case - table.section.rows.start
        is_data = case_in_table >= table.layout.table.first_row
        styles = {
            "header": case_in_table == table.layout.table.header,
            "number": lane in table.layout.table.numeric,
            "unused": lane not in self._roles,
            "title": case_in_table < table.layout.table.top,
            "left-out": case in self._cases_left_out,
            "cause": (row, column) in self._left_out,
            "fault": (row, column) in self._faults or (row, -1) in self._faults,
        }
        number_format = table.columns.formats[column] if table.columns and is_data else ""
        style = " ".join(name for name, holds in styles.items() if holds)
        return html(t'<td class="{style}">{shortened(_text(cell, number_format), 60)}</td>')


def _tag(text: str | None) -> Html | None:
    return html(t' <span class="tag">{text}</span> ') if text else None


def _text(cell: Cell, number_format: str) -> str:
    if is_number(cell):
        return speller(number_format)(cell)
    if isinstance(cell, CellError):
        return cell.code
    return "" if cell is None else str(cell).upper() if isinstance(cell, bool) else str(cell)


def _texts(rows: Grid) -> list[list[str | float]]:
    return [[cell if is_number(cell) else _text(cell, "") for cell in row] for row in rows]
