"""known_y, known_x and weights as aligned arrays: the one way in for every host."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sheetfit.cells.alignment import require_lined_up
from sheetfit.cells.errors import NUM, VALUE, RefusalError
from sheetfit.cells.headers import data_start, header_names
from sheetfit.cells.known_x import KnownX, read_known_x
from sheetfit.cells.layouts import outcome_strip, strip_beside, strips_beside
from sheetfit.cells.numbers import Numbers, read_numbers
from sheetfit.cells.options import Options
from sheetfit.cells.packing import Cells
from sheetfit.cells.rows import Rows
from sheetfit.cells.strips import Strip
from sheetfit.cells.text import is_label, is_word
from sheetfit.cells.totals import find_totals
from sheetfit.core.arrays import Floats, Indexes, Mask
from sheetfit.core.names import name_key
from sheetfit.core.sample import Predictor, Sample
from sheetfit.core.text import quoted


class Dataset(NamedTuple):
    """Arrays have an entry for each row below the header, with NaN for gaps."""

    y_strip: Strip
    y_name: str
    predictors: tuple[Predictor, ...]
    # Every column of known_x, those that the options take out of the model too.
    selected: tuple[Predictor, ...]
    weight_column: Predictor | None
    y: Floats
    rows: Rows
    weights: Floats | None
    weight_strip: Strip | None
    used: Mask
    # Rows with nothing in them are neither used nor counted as left out.
    empty: Mask
    totals: tuple[int, ...]

    @property
    def date1904(self) -> bool:
        return self.y_strip.date1904

    @property
    def byte_count(self) -> int:
        """At most, without the packed cells. A strip may copy those to join, and again to read."""
        strips = (self.y_strip, *self.rows.strips, *filter(None, [self.weight_strip]))
        return 16 * sum([len(s.plain) for s in strips]) + self.rows.x.nbytes + 20 * len(self.y)

    @property
    def left_out(self) -> Mask:
        return ~(self.used | self.empty)

    def strips_beside(self, cells: Cells, argument: str) -> list[Strip]:
        """The variables of another argument, which must line up with these rows."""
        strips = strips_beside(self.y_strip, cells, argument)
        require_lined_up(self.y_strip, strips, max(self.rows.start - 1, 0))
        return strips

    def strip_beside(self, cells: Cells, argument: str) -> Strip:
        strip = strip_beside(self.y_strip, cells, argument)
        require_lined_up(self.y_strip, [strip], max(self.rows.start - 1, 0))
        return strip

    def sample(self, chosen: Indexes | None = None) -> Sample:
        """Of the rows that are used, or of those chosen from them."""
        every = Sample(self.y, self.rows.x, self.weights, self.y_name, self.predictors)
        if chosen is None:
            chosen = self.used.nonzero()[0]
            if len(chosen) == len(self.y):
                return every
        return every.take(chosen)

    def option_name(self, column: int) -> str:
        """How an option can name that x: by its alias, where its header would be misread."""
        predictor, key = self.predictors[column], name_key(self.predictors[column].name)
        keys = [name_key(name) for name in (self.y_name, *(other.name for other in self.selected))]
        is_plain = re.fullmatch(r"[^=+;,]{1,30}", predictor.name) and keys.count(key) == 1
        if is_plain and key not in ("x", "y", "both", "none"):
            return predictor.name
        return predictor.spare_alias if name_key(predictor.alias) in keys else predictor.alias

    def describe_used(self, row: int, column: int | None = None) -> str:
        """As `describe_cell`, counting only the rows that are used."""
        return self.describe_cell(int(np.flatnonzero(self.used)[row]), column)

    def describe_cell(self, row: int, column: int | None) -> str:
        """The address of that row's cell: in that column of x, or else in y."""
        strip = self.y_strip if column is None else self.rows.strips[column]
        return strip.describe(self.rows.start + row)

    def cause(self, row: int) -> tuple[Strip, int]:
        """The cell that keeps a row out of the fit, or else its y."""
        strip = self.y_strip
        if not math.isnan(self.y[row]):
            gaps = [
                s for s, x in zip(self.rows.strips, self.rows.x[row], strict=True) if math.isnan(x)
            ]
            has_no_weight = self.weights is not None and not self.weights[row] > 0
            strip = gaps[0] if gaps else (has_no_weight and self.weight_strip) or strip
        has_no_cells = self.y_strip.areas[0].place and not strip.areas[0].place
        return self.y_strip if has_no_cells else strip, self.rows.start + row

    def describe(self, row: int) -> str:
        strip, index = self.cause(row)
        return strip.describe(index)


def read_dataset(
    known_y: Cells,
    known_x: Cells,
    options: Options,
    weights: Cells = None,
    names: tuple[str, str] = ("known_y", "known_x"),
) -> Dataset:
    y_strip = outcome_strip(known_y, names[0])
    x = read_known_x([y_strip], known_x, options, names[1])
    return dataset_for(y_strip, x, options, weights)


def dataset_for(y_strip: Strip, known: KnownX, options: Options, weights: Cells) -> Dataset:
    header, x_strips = known.header, known.strips
    x, xs = known.matrix, known.columns
    start = data_start(header)
    stop = start + len(x)
    y = read_numbers(y_strip, start, stop)
    has_y = ~np.isnan(y.values)
    used, empty = has_y & known.is_complete, y.blanks
    if (complete := np.count_nonzero(used)) < len(used):
        for column in xs:
            empty = empty & column.blanks
        if y_strip.has_odd_cells(start):
            require_numbers(y_strip, y, start)
            _require_one_table([y_strip, *x_strips], header, used, empty, ~(has_y | y.blanks))
        if options.blanks == "auto" and 2 * complete < np.count_nonzero(has_y):
            require_few_blanks(x_strips, xs, has_y, start)

    is_numeric = [column.categories is None for column in xs]
    numeric = x if all(is_numeric) else x[:, is_numeric]
    totals = total_rows(y.values, numeric, used, y_strip, start, options)
    if totals:
        used[list(totals)] = False
    weight_strip = None if weights is None else strip_beside(y_strip, weights, "weights")
    if known.weight_column is not None:
        if weight_strip is not None:
            raise RefusalError(VALUE, "weights is both an argument and an option; keep one.")
        weight_strip = known.selected_strips[known.weight_column]
    row_weights = (
        None if weight_strip is None else _read_weights(weight_strip, y_strip, start, stop)
    )
    if row_weights is not None:
        used &= row_weights > 0
    return Dataset(
        y_strip=y_strip,
        y_name=header_names([y_strip], header)[0] or "y",
        predictors=known.predictors,
        selected=known.selected,
        weight_column=None if known.weight_column is None else known.selected[known.weight_column],
        y=y.values,
        rows=Rows(x, header, x_strips, y_strip),
        weights=row_weights,
        weight_strip=weight_strip,
        used=used,
        empty=empty,
        totals=totals,
    )


def require_numbers(strip: Strip, column: Numbers, start: int) -> None:
    """A word among numbers is a gap, but a column of mostly words is not a column of numbers."""
    gaps = np.flatnonzero(np.isnan(column.values) & ~column.blanks) + start
    numbers = np.count_nonzero(~np.isnan(column.values))
    if len(gaps) <= numbers:
        return
    words = [index for index in gaps.tolist() if is_word(strip.cell(index))]
    labels = [index for index in words if is_label(strip.cell(index))]
    if len(labels) > numbers:
        raise RefusalError(
            VALUE,
            f"{strip.argument} has a column of words, such as {quoted(strip.cell(labels[0]))} "
            f"at {strip.describe(labels[0])}; it must hold numbers, and y comes before x.",
        )


def _require_one_table(
    strips: Sequence[Strip], header: int | None, used: Mask, empty: Mask, text_in_y: Mask
) -> None:
    """Other headers near a blank row, or these in another order, begin another table."""
    if not text_in_y.any():
        return
    start, names = data_start(header), header_names(strips, header)
    # Rows between the same two used rows have the same number here.
    stretch = used.cumsum()
    is_break = np.isin(stretch, stretch[empty]) & (stretch > 0) & (stretch < used.sum())
    for row in np.flatnonzero(text_in_y & (stretch < used.sum())).tolist():
        if not (is_break[row] or strips[0].cell(start + row) in names):
            continue
        cells = [strip.cell(start + row) for strip in strips]
        is_header = all(map(is_label, cells)) and len(set(cells)) == len(cells)
        if is_header and header_names(strips, start + row) != names:
            raise RefusalError(
                VALUE,
                f"Another table seems to start at {strips[0].describe(start + row)}, under "
                f"{quoted(cells[0])}; select one table, or delete that row to join the two.",
            )


def require_few_blanks(
    strips: Sequence[Strip], xs: Sequence[Numbers], has_y: Mask, start: int
) -> None:
    """Blanks in most rows usually mean zero, as in a PivotTable, rather than unknown."""
    blanks = np.array([column.blanks for column in xs]) & has_y
    lost, total = np.count_nonzero(blanks.any(axis=0)), np.count_nonzero(has_y)
    if 2 * lost > total:
        worst = int(blanks.sum(axis=1).argmax())
        raise RefusalError(
            VALUE,
            f"{strips[0].argument.removeprefix('known_')} is blank in {lost} of {total} rows, "
            "as at "
            f"{strips[worst].describe(start + int(blanks[worst].argmax()))}; add the option "
            '"blanks=zero" to count blanks as 0, or "blanks=skip" to leave those rows out.',
            remedy="blanks=zero",
        )


def total_rows(
    y: Floats, x: Floats, used: Mask, y_strip: Strip, start: int, options: Options
) -> tuple[int, ...]:
    if options.totals == "keep":
        return ()
    totals = find_totals(y, x if x.shape[1] else 0 * y[:, None])
    # A row with a gap is left out in any case.
    sure, suspect = ([row for row in rows if used[row]] for rows in (totals.sure, totals.suspect))
    if suspect and options.totals is None:
        raise RefusalError(
            VALUE,
            f"The row at {y_strip.describe(start + min(suspect))} looks like a total; "
            'add the option "totals=skip" to leave it out, or "totals=keep" to fit it.',
            remedy="totals=skip",
        )
    return tuple(sorted({*sure, *suspect}))


def _read_weights(strip: Strip, y_strip: Strip, start: int, stop: int) -> Floats:
    if next(strip.filled(), None) is None:
        raise RefusalError(VALUE, "weights is empty; fill it in, or leave that argument out.")
    require_lined_up(y_strip, [strip], max(start - 1, 0))
    column = read_numbers(strip, start, stop)
    require_numbers(strip, column, start)
    if (negative := column.values < 0).any():
        row = int(negative.argmax())
        raise RefusalError(
            NUM, f"The weight at {strip.describe(start + row)} is negative; use zero or more."
        )
    return column.values
