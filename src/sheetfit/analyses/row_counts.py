"""How many rows an analysis used, and which it left out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sheetfit.cells.ad_spend.reader import AdSpendData
from sheetfit.cells.forecast.reader import Series
from sheetfit.cells.grid.ranges import Place
from sheetfit.cells.grid.strips import Strip
from sheetfit.cells.lift.reader import Trial
from sheetfit.cells.table.frame import Frame
from sheetfit.cells.table.periods import Summed
from sheetfit.core.text import counted, listed
from sheetfit.core.time.calendar import date_text


@dataclass(frozen=True)
class RowCount:
    used: int
    # For each row left out: the strip and the position of the cell that is the cause.
    left_out: Sequence[tuple[Strip, int]]
    strips: Sequence[Strip]

    @property
    def note(self) -> str:
        counts = f"{counted(self.used, 'row')} used, {len(self.left_out):,} left out."
        return f"{counts} {text_note(self.strips)}".strip()

    def places(self, most: int) -> list[Place]:
        return list(filter(None, (strip.place(index) for strip, index in self.left_out[:most])))


def text_note(strips: Sequence[Strip]) -> str:
    """Say how many texts were read as numbers, except in a CSV, where every cell is text."""
    strips = [s for s in strips if s.reading.values and not s.spelling.separator]
    read = sum(np.count_nonzero(np.isinf(s.plain) & np.isfinite(s.numbers)) for s in strips)
    return f"Text read as a number or a date: {counted(int(read), 'cell')}." if read else ""


def of_regression(data: Frame) -> RowCount:
    causes = list(map(data.cause, np.flatnonzero(data.left_out).tolist()))
    return RowCount(int(data.used.sum()), causes, [data.y_strip, *data.rows.strips])


def of_ad_spend(ads: AdSpendData) -> RowCount:
    data, fitted = ads.data, ads.sources[ads.history.fitted_rows]
    causes = list(map(data.cause, np.setdiff1d(np.flatnonzero(~data.empty), fitted).tolist()))
    return RowCount(len(fitted), causes, [data.y_strip, *data.rows.strips])


def of_forecast(series: Series) -> RowCount:
    rows = np.sort(np.concatenate([series.gaps, *series.left_out.values()])) + series.dates.start
    causes = [(series.strip, row) for row in rows.tolist()]
    return RowCount(len(series.rows), causes, [series.strip, series.dates.strip])


def of_lift(trial: Trial) -> RowCount:
    frame = trial.frame
    rows = np.sort(np.concatenate(list(trial.left_out.values())))
    causes = list(map(frame.cause, rows.tolist()))
    return RowCount(len(trial.rows), causes, [frame.y_strip, *frame.rows.strips])


def summing_notes(summed: Summed) -> Iterator[str]:
    frame, unit = summed.table.frame, summed.unit
    periods = counted(summed.dates.areas[0].height - 1, unit)
    yield f"Summed {counted(len(summed.table.rows), 'row')} into {periods}."
    if frame.totals:
        yield f"Left out of those sums as totals: {row_list(frame, list(frame.totals))}."
    if len(summed.partial):
        dates = listed([date_text(day) for day in summed.partial[:4].tolist()])
        yield f"Left out, as the rows cover only a part of it: the {unit} of {dates}."


def row_list(data: Frame | Series, rows: list[int]) -> str:
    shown = ", ".join(map(data.describe, rows[:5]))
    more = f" and {len(rows) - 5:,} more" if len(rows) > 5 else ""
    return f"{counted(len(rows), 'row')} ({shown}{more})"
