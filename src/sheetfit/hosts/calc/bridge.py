"""Carries cells between Calc and SheetFit's own Python. `sheetfit install --calc` copies it.

It runs in Calc's Python, which may be old and has none of SheetFit's libraries.
"""

from __future__ import annotations

import os
import pickle
import re
import struct
import subprocess
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

# The install fills this in, and nothing else has a say in what runs.
PYTHON = ""

# Excel's numbers for #NULL!, #DIV/0!, #VALUE!, #REF!, #NAME?, #NUM! and #N/A map to Calc's codes.
_CALC_CODES = {2000: 521, 2007: 532, 2015: 519, 2023: 524, 2029: 525, 2036: 503, 2042: 32767}
_EXCEL_NUMBERS = {code: number for number, code in _CALC_CODES.items()}
_VALUE, _HRESULT_BASE = 2015, 0x800A0000 - 2**32
_TRIM_ABOVE_CELLS = 2000
# Reading formulas has the same bounds as in SheetFitFormulaText.bas.
_READ_WHOLE_CELLS, _BUDGET_CELLS, _END_CELLS = 2000, 8000, 32
# com.sun.star.sheet.CellFlags.FORMULA
_FORMULA_CELLS = 16
_PAUSE_SECONDS = 2
_NO_PYTHON = "SheetFit's Python could not start; run: sheetfit doctor"
_TWO_READINGS = (
    "Calc passes a new_x that is left out as 0, and both occur here; write {0} for zero, "
    "or give known_x again for new_x."
)


class Worker:
    def __init__(self, python: str) -> None:
        self.python = python
        self.process: subprocess.Popen[bytes] | None = None
        self.retry_after = 0.0

    def ask(self, request: tuple[bool, str, list[Any]]) -> Any:
        """Give the reply, or None if no worker will answer. One that has died is restarted."""
        if self.process is not None and (reply := self._exchange(request)) is not None:
            return reply
        if time.monotonic() >= self.retry_after:
            with suppress(OSError):
                self.process = _start(self.python)
                if (reply := self._exchange(request)) is not None:
                    return reply
        # The rest of this recalculation doesn't try again.
        self.retry_after = time.monotonic() + _PAUSE_SECONDS
        return None

    def stop(self) -> None:
        process, self.process = self.process, None
        if process is not None:
            process.kill()
            with suppress(OSError), process:
                pass

    def _exchange(self, request: tuple[bool, str, list[Any]]) -> Any:
        process: Any = self.process
        try:
            pickle.dump(request, process.stdin, protocol=4)
            process.stdin.flush()
            return pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self.stop()
            return None


def _start(python: str) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [python, "-I", "-m", "sheetfit.hosts.calc.worker"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        cwd=Path(python).parent,
        # LibreOffice points this at its own libraries.
        env={name: value for name, value in os.environ.items() if name != "LD_LIBRARY_PATH"},
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


_worker = Worker(PYTHON)
# While `reasons` listens to a recalculation, this collects the reasons for errors, in order.
_heard: dict[str, None] | None = None


def calculate(name: str, kinds: str, *arguments: Any) -> tuple[tuple[Any, ...], ...]:
    """`kinds` has r for a required argument, n for new_x, or else o; a capital may hold dates."""
    given = dict(enumerate(arguments))
    for place, kind in enumerate(kinds.lower()):
        # Calc passes an argument that is skipped over as 0, which only new_x can really be.
        if kind != "r" and isinstance(given[place], (int, float)) and given[place] == 0:
            is_skipped = {True} if kind == "o" else _new_x_skips(name, arguments, place)
            if len(is_skipped) != 1:
                return _failure(_TWO_READINGS)
            given[place] = None if True in is_skipped else 0.0
    packed = [_packed(given[place], kind.isupper()) for place, kind in enumerate(kinds)]
    rows = _worker.ask((False, name, packed))
    if rows is None:
        return _failure(_NO_PYTHON)
    if _heard is not None and type(rows[0][0]) is int:
        _heard[(_worker.ask((True, name, packed)) or [[_NO_PYTHON]])[0][0]] = None
    return tuple(tuple(_error(c) if type(c) is int else c for c in row) for row in rows)


def reasons(document: Any) -> str:
    """Say why any LR_ formula in the document gives an error in place of its whole result."""
    global _heard
    heard: dict[str, None] = {}
    _heard = heard
    try:
        document.calculateAll()
    finally:
        _heard = None
    return "\n\n".join(list(heard)[:8]) or "No LR_ formula here gives an error."


def _failure(reason: str) -> tuple[tuple[float]]:
    if _heard is not None:
        _heard[reason] = None
    return ((_error(_VALUE),),)


def _error(number: int) -> float:
    """Calc keeps an error's code inside a NaN."""
    coded: float = struct.unpack("<d", struct.pack("<Q", 0x7FF8 << 48 | _CALC_CODES[number]))[0]
    return coded


def _new_x_skips(name: str, arguments: tuple[Any, ...], index: int) -> set[bool]:
    """Tell from the text of each call on this known_y whether it skips new_x, at that index."""
    if all(later is None for later in arguments[index + 1 :]):
        return {False}
    if not hasattr(arguments[0], "queryDependents"):
        return set()
    found = set()
    for formula in set(_formulas_on(arguments[0], name)):
        plain = re.sub(r"\"[^\"]*\"|'[^']*'|\{(?!=)[^}]*\}", "_", formula).upper()
        for call in plain.split(f"{name}(")[1:]:
            depth, starts = 0, []
            for place, letter in enumerate(call):
                if letter == "(":
                    depth += 1
                elif letter == ")":
                    depth -= 1
                elif letter == ";" and depth == 0:
                    starts.append(place + 1)
                if depth < 0:
                    break
            if len(starts) > index:
                found.add(not call[starts[index - 1] : starts[index] - 1].strip())
    return found


def _formulas_on(cells: Any, name: str) -> Iterator[str]:
    """The formulas that use these cells, and calls from other sheets that name their sheet."""
    yield from (cell.Formula for cell in cells.queryDependents(False).Cells)
    # Calc looks for dependents on a range's own sheet only, and only a form knows its document.
    own = cells.Spreadsheet
    prefix = cells.AbsoluteName.rpartition(".")[0].removeprefix("$") + "."
    for sheet in own.DrawPage.Forms.Parent.Sheets:
        search = sheet.createSearchDescriptor()
        search.SearchString = name
        if sheet.Name != own.Name and (calls := sheet.findAll(search)):
            yield from (text for cell in calls.Cells if prefix in (text := cell.Formula))


def _packed(argument: Any, holds_dates: bool) -> Any:
    """Pack an argument as SheetFitCells.bas does for Excel."""
    if argument is None:
        return None
    if not hasattr(argument, "getRangeAddress"):
        rows = argument if isinstance(argument, tuple) else ((argument,),)
        return [[rows]]
    at, sheet = argument.getRangeAddress(), argument.getSpreadsheet()
    height, width = at.EndRow - at.StartRow + 1, at.EndColumn - at.StartColumn + 1
    if height * width > _TRIM_ABOVE_CELLS:
        cursor = sheet.createCursor()
        cursor.gotoEndOfUsedArea(False)
        end = cursor.getRangeAddress()
        right = max(min(end.EndColumn, at.EndColumn) - at.StartColumn, 0)
        bottom = max(min(end.EndRow, at.EndRow) - at.StartRow, 0)
        argument = argument.getCellRangeByPosition(0, 0, right, bottom)
    # Only the sheet's forms know which document it is in.
    date1904 = holds_dates and sheet.DrawPage.Forms.Parent.NullDate.Year == 1904
    corner = (at.StartRow + 1, at.StartColumn + 1, sheet.getName(), "")
    return [(_cells(argument), height, width, *corner, date1904, None, _formula_blocks(argument))]


def _cells(cells: Any) -> tuple[tuple[Any, ...], ...]:
    """Calc gives "" for a blank, and None for any error."""
    rows: tuple[tuple[Any, ...], ...] = cells.getDataArray()
    if not any(None in row or "" in row for row in rows):
        return rows
    grid = [[None if cell == "" else cell for cell in row] for row in rows]
    for down, row in enumerate(rows):
        for right in (place for place, cell in enumerate(row) if cell is None):
            code = cells.getCellByPosition(right, down).getError()
            grid[down][right] = _HRESULT_BASE + _EXCEL_NUMBERS.get(code, _VALUE)
    return tuple(map(tuple, grid))


def _formula_blocks(cells: Any) -> list[tuple[int, int, Any]] | None:
    """Read formulas as blocks of top row, left column and texts, or give None if that fails."""
    try:
        at = cells.getRangeAddress()
        height, width = at.EndRow - at.StartRow + 1, at.EndColumn - at.StartColumn + 1
        if height * width <= _READ_WHOLE_CELLS:
            has_any = cells.queryContentCells(_FORMULA_CELLS).getCount()
            return [(at.StartRow + 1, at.StartColumn + 1, _typed(cells))] if has_any else None
        is_wide = width > height
        if is_wide:
            lanes = [(0, row, width - 1, row) for row in range(height)]
        else:
            lanes = [(column, 0, column, height - 1) for column in range(width)]
        # Each end of each lane has its own share of the budget, as totals stand at the ends.
        share = max(_BUDGET_CELLS // (2 * len(lanes)), 2 * _END_CELLS)
        blocks: dict[tuple[int, int], Any] = {}
        for lane in lanes:
            runs = cells.getCellRangeByPosition(*lane).queryContentCells(_FORMULA_CELLS)
            order = range(runs.getCount())
            for numbers in (order, order[::-1]):
                # However short a piece is, it costs a call.
                for corner, piece in islice(_pieces(runs, numbers), share // _END_CELLS):
                    if corner not in blocks:
                        blocks[corner] = _typed(piece)
        return [(*corner, texts) for corner, texts in blocks.items()]
    except Exception:
        return None


def _pieces(runs: Any, numbers: range) -> Iterator[tuple[tuple[int, int], Any]]:
    """Yield both ends of each run of formulas in a row or column, each with its first cell."""
    for run in map(runs.getByIndex, numbers):
        at = run.getRangeAddress()
        right, bottom = at.EndColumn - at.StartColumn, at.EndRow - at.StartRow
        last = _END_CELLS - 1
        head = (0, 0, min(right, last), min(bottom, last))
        foot = (max(right - last, 0), max(bottom - last, 0), right, bottom)
        for end in dict.fromkeys((head, foot)):
            corner = (at.StartRow + end[1] + 1, at.StartColumn + end[0] + 1)
            yield corner, run.getCellRangeByPosition(*end)


def _typed(cells: Any) -> tuple[tuple[str, ...], ...]:
    """Calc puts braces around an array formula, and Excel doesn't."""
    return tuple(
        tuple(text[1:-1] if text.startswith("{=") else text for text in row)
        for row in cells.getFormulaArray()
    )


# No function here is of use from the Macros dialog.
g_exportedScripts = ()  # noqa: N816
