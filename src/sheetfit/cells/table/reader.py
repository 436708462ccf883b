"""From strips of cells to a Frame: the one way in, for every analysis and every host."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from sheetfit.cells.errors import NUM, VALUE, RefusalError
from sheetfit.cells.grid.ranges import Grid
from sheetfit.cells.grid.strips import Strip
from sheetfit.cells.options.specs import TableReading
from sheetfit.cells.table.answers import read_answers
from sheetfit.cells.table.breaks import find_breaks, note_rows
from sheetfit.cells.table.dates import dated_extent, read_dates
from sheetfit.cells.table.frame import Column, Frame
from sheetfit.cells.table.header import data_start, find_header, header_names, require_lined_up
from sheetfit.cells.table.numbers import (
    Numbers,
    read_numbers,
    require_few_blank_outcomes,
    require_few_blanks,
    require_few_words,
)
from sheetfit.cells.table.rows import Rows, extent
from sheetfit.cells.table.summaries import marked_summaries, rows_to_skip, summaries_by_numbers
from sheetfit.cells.table.summaries.exports import dated_totals
from sheetfit.cells.table.summaries.periods import longer_periods
from sheetfit.cells.table.summaries.verdicts import NONE
from sheetfit.cells.table.x_columns import choose_x, read_categories, read_x
from sheetfit.core.arrays import Floats, Mask
from sheetfit.core.text import quoted


class Selection(NamedTuple):
    """Strips of one length, by their roles."""

    outcomes: Sequence[Strip]
    xs: Sequence[Strip] = ()
    weight: Strip | None = None
    time: Strip | None = None
    group: Strip | None = None
    # These are the table's other columns, where the host knows them. Only their words matter.
    labels: Sequence[Strip] | None = None
    # Whether rows are to be summed by date, as an export's are, and so may share one.
    is_long: bool = False
    # Whether an outcome may be Yes or No, and whether a row is used though some of its x are gaps.
    takes_answers: bool = False
    takes_gaps: bool = False


def read_frame(selection: Selection, options: TableReading) -> Frame:
    return TableReader(selection, options).frame(selection.outcomes[0])


class TableReader:
    """It reads once what several outcomes share: the header, the other columns and the totals."""

    def __init__(self, selection: Selection, options: TableReading) -> None:
        outcomes, xs, weight, time, group, labels, self._is_long, *_ = selection
        self._takes_answers = selection.takes_answers
        self._options, self._labels = options, labels or ()
        times = [time] if time else []
        is_headed = outcomes[0].areas[0].has_header or options.header
        self._header = find_header(outcomes, xs or times, is_headed)
        self._choice, start = choose_x(xs, self._header, options), data_start(self._header)
        if self._choice.weights is not None:
            if weight is not None:
                raise RefusalError(VALUE, "weights is both an argument and an option; keep one.")
            weight = xs[self._choice.weights]
        require_lined_up(outcomes[0], [*filter(None, [weight, time, group])], max(start - 1, 0))

        fitted = [*outcomes, *(xs[column] for column in self._choice.fitted)]
        # Without an x, the dates after the last outcome are periods to come.
        stop = max(start, extent(fitted), dated_extent(time) if time and not xs else 0)
        if self._choice.time is not None:
            # A lag may reach a row that has only its date.
            stop = max(stop, dated_extent(xs[self._choice.time]))
        self.rows = rows = range(start, stop)
        if not self._is_long:
            _require_one_table([*fitted, *times], self._header, is_found=labels is not None)
        self._notes = note_rows([*fitted, *times], rows)
        others = [strip for strip in (*xs, *self._labels) if strip not in fitted]
        if self._is_long and group:
            others.append(group)
        self._marked, longer = NONE, {}
        if options.totals != "keep":
            may_be_periods = (*fitted[len(outcomes) :], *times, *others)
            longer = {s: found for s in may_be_periods if (found := longer_periods(s, rows))}
            self._marked = marked_summaries(rows, fitted, time, others, self._is_long, longer)
        self._passed_over = passed_over = sorted({*self._notes, *self._marked.rows})

        def unmixed(strip: Strip) -> Strip:
            """Blank any quarters or years among its months, so that it reads as dates."""
            return strip.without(np.add(longer[strip], start)) if strip in longer else strip

        self._x = read_x(list(map(unmixed, xs)), self._choice, rows, options, passed_over)
        if selection.takes_gaps:
            self._x = self._x._replace(is_complete=~np.isnan(self._x.matrix).all(axis=1))
        self._time = read_dates(unmixed(time), start, stop, passed_over) if time else None
        self._group = self._column(group, read_categories(group, start, stop)) if group else None
        self._weight = self._read_weights(weight) if weight else None
        for strip, column in zip(self._x.strips, self._x.columns, strict=True):
            self._require_few_words(strip, column)

    def frame(self, strip: Strip) -> Frame:
        options, x, start = self._options, self._x, self.rows.start
        y = read_answers(strip, self.rows, self._passed_over) if self._takes_answers else None
        if y is None:
            y = read_numbers(strip, start, self.rows.stop, self._passed_over)
            self._require_few_words(strip, y)
        values, empty = y.values, y.blanks
        has_y = ~np.isnan(values)
        used = has_y & x.is_complete
        if (complete := np.count_nonzero(used)) < len(used):
            empty = np.logical_and.reduce([y.blanks, *(column.blanks for column in x.columns)])
            empty[self._notes] = True
            if x.columns and options.blanks == "auto" and 2 * complete < np.count_nonzero(has_y):
                require_few_blanks(x.strips, x.columns, has_y, start)
            if not self._is_long and (options.blank_y or 2 * np.count_nonzero(y.blanks) > complete):
                values = self._with_blanks_settled(strip, y, empty)
                used = ~np.isnan(values) & x.is_complete

        totals = self._totals(strip, values, used)
        if totals:
            empty = empty.copy()
            used[list(totals)] = empty[list(totals)] = False
        if self._time is not None:
            self._time.require_dated(used & (values != 0) if self._is_long else used)
        if self._weight is not None:
            used &= self._weight.values > 0
        choice = self._choice
        return Frame(
            outcome=self._column(strip, y._replace(values=values), "y"),
            predictors=x.predictors,
            rows=Rows(x.matrix, self._header, x.strips, strip),
            x_blanks=[column.blanks for column in x.columns],
            selected=choice.selected,
            weight=self._weight,
            weight_column=None if choice.weights is None else choice.selected[choice.weights],
            time=self._time,
            group=self._group,
            labels=self._labels,
            used=used,
            empty=empty,
            totals=totals,
            passed_over=sorted({*self._passed_over, *totals}),
        )

    def _column(self, strip: Strip, numbers: Numbers, usual_name: str = "") -> Column:
        return Column(header_names([strip], self._header)[0] or usual_name, strip, *numbers)

    def _require_few_words(self, strip: Strip, column: Numbers) -> None:
        has_words = column.categories is None and strip.has_odd_cells(self.rows.start)
        # In an export a single unknown amount is refused, as its period's sum would be too low.
        if has_words and self._options.words is None and not self._is_long:
            require_few_words(strip, column, self.rows.start, self._is_data())

    def _is_data(self) -> Mask:
        is_data = np.ones(len(self.rows), dtype=bool)
        is_data[self._passed_over] = False
        return is_data

    def _with_blanks_settled(self, strip: Strip, y: Numbers, empty: Mask) -> Floats:
        """The outcome's values, with 0 for a blank among the data if the options say so."""
        is_case = self._is_data() & self._x.is_complete
        filled = np.flatnonzero(is_case & ~np.isnan(y.values))
        if self._time is not None:
            # The last rows of a sheet may be its earliest, and a series may start late.
            days = self._time.days
            is_case &= days >= np.nanmin(days[filled], initial=np.inf)
            is_case &= days <= np.nanmax(days[filled], initial=-np.inf)
        else:
            # Rows after the last outcome are a plan to predict from.
            is_case[filled.max(initial=-1) + 1 :] = False
            if self._x.columns:
                is_case &= ~empty
        if self._options.blank_y == "zero":
            return np.where(y.blanks & is_case, 0.0, y.values)
        if self._options.blank_y is None:
            require_few_blank_outcomes(strip, y, self.rows.start, is_case)
        return y.values

    def _totals(self, strip: Strip, y: Floats, used: Mask) -> tuple[int, ...]:
        if self._options.totals == "keep":
            return ()
        if self._is_long:
            assert self._time is not None
            amounts = np.nan_to_num(y)
            amounts[list(self._marked.sure)] = 0.0
            groups = np.zeros(len(y)) if self._group is None else np.nan_to_num(self._group.values)
            columns, found = [], dated_totals(amounts, self._time.days, groups.astype(np.intp))
        else:
            is_numeric = [predictor.categories is None for predictor in self._x.predictors]
            columns = [y, *compress(self._x.matrix.T, is_numeric)]
            found = summaries_by_numbers(columns, self._passed_over)
        found = self._marked.joined(found)
        return rows_to_skip(found, columns, used, strip, self.rows.start, self._options)

    def _read_weights(self, strip: Strip) -> Column:
        if next(strip.filled(), None) is None:
            raise RefusalError(VALUE, "weights is empty; fill it in, or leave that argument out.")
        start = self.rows.start
        column = read_numbers(strip, start, self.rows.stop, self._passed_over)
        self._require_few_words(strip, column)
        if (negative := column.values < 0).any():
            place = strip.describe(start + int(negative.argmax()))
            raise RefusalError(NUM, f"The weight at {place} is negative; use zero or more.")
        return self._column(strip, column, "Weight")


def _require_one_table(strips: Sequence[Strip], header: int | None, is_found: bool) -> None:
    """Refuse a second table. A host that found the table has already judged repeated headers."""
    y, start = strips[0], data_start(header)
    if not y.has_odd_cells(start):
        return

    def rows_in(top: int, bottom: int) -> Grid:
        return list(zip(*(strip.cells(top, bottom) for strip in strips), strict=True))

    titles = {cell for row in rows_in(0, start) for cell in row}
    for found in find_breaks(y, start, header_names(strips, header), rows_in, titles):
        if is_found and found.has_same_names:
            continue
        raise RefusalError(
            VALUE,
            f"Another table seems to start at {y.describe(found.header)}, under "
            f"{quoted(found.first_name)}; select one table, or delete the rows between them.",
        )
