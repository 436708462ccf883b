"""Recalculating in headless LibreOffice Calc, beside its own functions."""

import contextlib
import io
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.samples import cells
from benchmarks.timing import HEADING, duration, medians, print_row, ratio
from sheetfit.hosts.cli.main import main
from tests.support.calc import running_calc


def _refill(calc: Any, rows: int) -> tuple[()]:
    y, x = cells(rows, 1)
    calc.fill(f"Sheet1.A1:B{rows}", [[*a, *b] for a, b in zip(y, x, strict=True)])
    return ()


def _seconds(calc: Any, rows: int, count: int, pattern: str) -> float:
    """To recalculate `count` formulas. They are entered afresh, after the data."""
    ranges = {"y": f"$A$1:$A${rows}", "x": f"$B$1:$B${rows}"}
    formulas = [[pattern.format(row=row + 1, **ranges)] for row in range(count)]
    calc.open()
    calc.pause_calculation()
    calc.fill(f"Sheet1.D1:D{count}", formulas)
    (seconds,) = medians(partial(_refill, calc, rows), calc.recalculate)
    if not isinstance(value := calc.read(f"Sheet1.D{count}")[0][0], float):
        raise ValueError(f"{pattern} gave {value}, so its time would mean nothing.")
    return seconds


def run() -> None:
    print(HEADING)
    with tempfile.TemporaryDirectory() as folder:
        with contextlib.redirect_stdout(io.StringIO()):
            main(["install", "--calc", "--to", folder])
        with running_calc(Path(folder)) as calc:
            for label, rows, count, ours, theirs in (
                ("One LR_SLOPE", 200, 1, "=LR_SLOPE({y};{x})", "=SLOPE({y};{x})"),
                ("One LR_SLOPE", 100_000, 1, "=LR_SLOPE({y};{x})", "=SLOPE({y};{x})"),
                (
                    "200 LR_PREDICT",
                    200,
                    200,
                    "=LR_PREDICT({y};{x};B{row})",
                    "=TREND({y};{x};B{row})",
                ),
            ):
                own, other = (_seconds(calc, rows, count, text) for text in (ours, theirs))
                peer = theirs[1:].partition("(")[0]
                print_row(f"{label}, {rows:,} × 1", duration(own), f"{peer} {ratio(other, own)}")
