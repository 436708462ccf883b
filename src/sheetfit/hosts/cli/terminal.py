"""Text for a terminal."""

from collections.abc import Iterator, Sequence


def printable(text: str) -> str:
    """One line with no control characters, which a terminal would obey, and a plain minus."""
    return "".join(c if c.isprintable() else " " for c in text).replace("−", "-")


def aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    for label, *cells in rows:
        yield "  ".join([label.ljust(first), *map(str.rjust, cells, widths)])
