"""One formula's time, beside that of statsforecast's models on the same series, on one thread."""

import time
from subprocess import CalledProcessError

import numpy as np

from benchmarks.forecast import cases as real
from benchmarks.forecast.cases import Case
from benchmarks.forecast.contenders import SETTLED, ask_peer, formula
from benchmarks.timing import duration, print_row, ratio
from sheetfit.core.arrays import Floats

HEADING = "| Work | SheetFit | Peer | Its time over ours | Target |\n" + "| --- " * 5 + "|"
_NO_PEER = "Not run: put uv on the PATH, and it fetches statsforecast and Python 3.14"
_TARGETS = {"AutoETS": 10, "MSTL": 2}
_SERIES, _MONTHS, _DAYS, _ROUNDS = 200, 60, 3650, 3


def _seconds(values: Floats, days: Floats, ahead: int) -> float:
    """This is the processor's time, as the peer's is."""
    times = []
    for _ in range(_ROUNDS):
        start = time.process_time()
        formula(values, days, ahead, SETTLED)
        times.append(time.process_time() - start)
    return float(np.median(times))


def _compare(label: str, own: float, cases: list[Case], model: str, rounds: int = 1) -> None:
    # The first answer is left out, as it includes the peer's warming up.
    try:
        answers = ask_peer([cases[0], *cases * rounds], only=model)[1:]
    except FileNotFoundError, CalledProcessError:
        print_row(label, duration(own), model, _NO_PEER, f"{_TARGETS[model]}×")
        return
    peer = sum(answer[model]["seconds"] for answer in answers) / rounds
    verdict = "" if peer >= _TARGETS[model] * own else ", missed"
    print_row(label, duration(own), model, ratio(peer, own), f"{_TARGETS[model]}×{verdict}")


def run() -> None:
    print(HEADING)
    long = [case for case in real.competition("monthly", False) if len(case.history) >= _MONTHS]
    days = long[0].days[:_MONTHS]
    cases = [Case(c.history[-_MONTHS:], c.future[:12], days, (12,)) for c in long]
    cases = real.spread(cases, _SERIES)
    values = np.column_stack([case.history for case in cases])
    _compare(f"{_SERIES} series of {_MONTHS} months", _seconds(values, days, 12), cases, "AutoETS")
    case = real.national_births(_DAYS, 28)
    own = _seconds(case.history, case.days[:_DAYS], 28)
    _compare(f"One series of {_DAYS:,} days", own, [case], "MSTL", _ROUNDS)
