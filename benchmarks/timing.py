"""Timing contenders side by side, on fresh data in each round."""

import statistics
import time
import tracemalloc
from collections.abc import Callable, Mapping
from typing import Any

Contender = Callable[..., object]
HEADING = "| Case | SheetFit | Peer's time over ours |\n| --- | --- | --- |"
# Rounds go on for this long, making the data included, but there are always three.
_SECONDS, _FEWEST_ROUNDS = 2.0, 3


def medians(make: Callable[[], Any], *contenders: Contender, once: bool = False) -> list[float]:
    """In seconds. They take turns to go first, after a round to warm up unless run only `once`."""
    times: list[list[float]] = [[] for _ in contenders]

    def play(first: int) -> None:
        data = make()
        for place in range(first, first + len(contenders)):
            start = time.perf_counter()
            contenders[place % len(contenders)](*data)
            times[place % len(contenders)].append(time.perf_counter() - start)

    play(0)
    end = time.perf_counter() + _SECONDS
    while not once and (len(times[0]) <= _FEWEST_ROUNDS or time.perf_counter() < end):
        play(len(times[0]))
    return [statistics.median(each if once else each[1:]) for each in times]


def compare(
    label: str,
    make: Callable[[], Any],
    ours: Contender,
    peers: Mapping[str, Contender],
    once: bool = False,
) -> None:
    own, *others = medians(make, ours, *peers.values(), once=once)
    ratios = (f"{name} {ratio(other, own)}" for name, other in zip(peers, others, strict=True))
    print_row(label, duration(own), ", ".join(ratios))


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def ratio(peer: float, own: float) -> str:
    return f"{peer / own:.{2 if peer < own / 10 else 1}f}×"


def peak_bytes(work: Callable[[], object]) -> int:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak
