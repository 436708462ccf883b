"""Recent fits, found by the content of their cells, so that none can be stale."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from threading import Lock
from typing import Any

from cachetools import LRUCache
from cachetools.keys import hashkey

from sheetfit.cells.grid.packing import Cells, packed
from sheetfit.core.deadline import unless_recently_stopped

MAX_BYTES = 256_000_000
# Counted for each fit besides its arrays. It covers Python's own objects, and keeps the fits few.
_BYTES_PER_FIT = 1_000_000

# Each value is a result and its size in bytes.
RECENT: LRUCache[Hashable, tuple[Any, int]] = LRUCache(MAX_BYTES, lambda entry: entry[1])
_LOCK = Lock()


def recall[Found](
    work: Callable[..., tuple[Found, int]], *choices: Hashable, **arguments: Cells
) -> Found:
    """`work` gets the choices and the cells, and nothing else. It gives its result and its size.

    Callers share that result, so none may change it.
    """
    cells = [None if value is None else packed(value, name) for name, value in arguments.items()]
    parts: list[Any] = [work, *choices, *cells]
    key = hashkey(*parts)
    with _LOCK, suppress(KeyError):
        known: Found = RECENT[key][0]
        return known
    with unless_recently_stopped(*parts):
        found, size = work(*choices, *cells)
    size += sum(area.grid.byte_count for given in cells if given for area in given.areas)
    if size + _BYTES_PER_FIT <= RECENT.maxsize:
        with _LOCK:
            RECENT[key] = found, size + _BYTES_PER_FIT
    return found
