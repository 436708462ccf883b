"""Runs on Windows Python, and makes the calls that each side's VBA would make."""

import contextlib
import ctypes
import statistics
import sys
import time
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pythoncom

from benchmarks.samples import as_sent, cells
from benchmarks.timing import compare, duration, print_row, ratio
from benchmarks.windows.stand_in import BOOK, CALLS, com_range
from sheetfit.hosts.excel.launch import PROGRAM, UDF_MODULE, UDF_NAME, command_line, dll_name
from sheetfit.hosts.excel.probe import START_SERVER, STOP_SERVER, Variant

_STARTS, _CALLER = count(1), com_range([[None]])
_ROOT = Path(__file__).parents[2].as_posix()


def _stock_command(start: int) -> str:
    """As xlwings.bas has it, but without the cmd.exe in front, which would add to its time."""
    paths = f"False;{_ROOT}/Book1.xlsm;{_ROOT}/Book1.xlsm;;;;{_ROOT}"
    code = (
        f"import sys, os;import xlwings.utils;xlwings.utils.prepare_sys_path('{paths}');"
        "import xlwings; xlwings.serve('$(CLSID)')"
    )
    return rf'.\{PROGRAM} -B -c "{code}" {start}'


@contextlib.contextmanager
def _server(command: str) -> Iterator[Any]:
    activate, result = (
        ctypes.WinDLL(str(Path(sys.prefix, dll_name(64)))).XLPyDLLActivateAuto,
        Variant(),
    )
    with contextlib.chdir(sys.prefix):
        if activate(ctypes.byref(result), command.encode(), START_SERVER):
            raise RuntimeError(ctypes.wstring_at(result.pointer))
    yield pythoncom.ObjectFromAddress(result.pointer, pythoncom.IID_IDispatch)
    activate(ctypes.byref(Variant()), command.encode(), STOP_SERVER)


def _call(server: Any, *arguments: Any) -> Any:
    """Late bound, as VBA's calls on an Object are."""
    member = server.GetIDsOfNames("CallUDF")
    return server.Invoke(member, 0, pythoncom.DISPATCH_METHOD, True, *arguments)


def _ours(server: Any, y: Any, x: Any) -> Any:
    request = ("evaluate", ("LR_SLOPE", (as_sent(y), as_sent(x, 2), None, None)))
    return _call(server, UDF_MODULE, UDF_NAME, request)


def _stock(server: Any, y: Any, x: Any) -> Any:
    ranges = (com_range(y), com_range(x))
    return _call(server, "benchmarks.windows.stock", "slopes", ranges, BOOK, _CALLER)


def _first_call(command: str, call: Any) -> float:
    data, start = cells(200, 3), time.perf_counter()
    with _server(command) as server:
        call(server, *data)
        return time.perf_counter() - start


def _calls_back(call: Any) -> int:
    CALLS.clear()
    call(*cells(200, 3))
    return CALLS.total()


def main() -> None:
    sides = ((command_line, _ours), (_stock_command, _stock))
    firsts = [[_first_call(line(next(_STARTS)), call) for line, call in sides] for _ in range(6)]
    own, other = map(statistics.median, zip(*firsts[1:], strict=True))
    print_row(
        "The first call, with the start of Python", duration(own), f"stock {ratio(other, own)}"
    )

    with _server(command_line(0)) as our_server, _server(_stock_command(0)) as stock_server:
        ours, stock = partial(_ours, our_server), partial(_stock, stock_server)
        data = cells(200, 3)
        np.testing.assert_allclose(ours(*data), stock(*data))
        for rows, columns in ((20, 1), (200, 3), (20_000, 5)):
            label = f"LR_SLOPE, {rows:,} × {columns}"
            compare(label, partial(cells, rows, columns), ours, {"stock": stock})
        print(f"\nCalls back into Excel: {_calls_back(ours)}, against {_calls_back(stock)}.")


if __name__ == "__main__":
    main()
