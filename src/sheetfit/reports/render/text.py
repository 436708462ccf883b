"""A Document as lines of text, without its charts."""

import math
from collections.abc import Sequence
from itertools import zip_longest

from sheetfit.core.text import printable
from sheetfit.reports.document import (
    Alert,
    Block,
    Charts,
    Document,
    Figure,
    KeyFigures,
    NewPage,
    Panel,
    Row,
    Table,
)


def as_text(document: Document) -> str:
    blocks = [block for block in document.blocks if not isinstance(block, Charts)]
    paragraphs = [[document.summary]]
    for block, following in zip_longest(blocks, blocks[1:]):
        # A page that holds only charts has nothing to put under its heading.
        if not (isinstance(block, NewPage) and isinstance(following, NewPage)):
            paragraphs.append(_lines(block))
    paragraphs.append([*document.warnings, *document.notes])
    return "\n\n".join("\n".join(map(printable, lines)) for lines in paragraphs if any(lines))


def _lines(block: Block) -> list[str]:
    match block:
        case Alert():
            return [block.text]
        case Panel():
            figures = [*block.figures, *block.calculator.answers]
            typed = [block.calculator.x_name, _spelt(block.calculator.typed)]
            rows = [[row.label, _spelt(row.figure)] for row in figures]
            return _aligned([*rows[: len(block.figures)], typed, *rows[len(block.figures) :]])
        case KeyFigures():
            lines = _aligned([[each.label, _spelt(each.figure)] for each in block.figures])
            captions = (each.caption for each in block.figures)
            return ["  ".join(pair).rstrip() for pair in zip(lines, captions, strict=True)]
        case NewPage():
            return [block.heading, "-" * len(block.heading)]
        case Table():
            return [*_table([*filter(None, [block.heading]), *block.rows]), *block.footer]
    return []


def _table(rows: Sequence[Row]) -> list[str]:
    cells = [list(map(_spelt, row.cells)) for row in rows]
    if any(len(own) > 2 or row.remark is None for own, row in zip(cells, rows, strict=True)):
        return [
            "  ".join(filter(None, [line, row.remark])).rstrip()
            for line, row in zip(_aligned(cells), rows, strict=True)
        ]
    return [
        ": ".join(filter(None, [*own, row.remark])) for own, row in zip(cells, rows, strict=True)
    ]


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """A row may stop short of the last columns."""
    first, *widths = (max(map(len, column)) for column in zip_longest(*rows, fillvalue=""))
    return [
        "  ".join([label.ljust(first), *map(str.rjust, cells, widths, strict=False)])
        for label, *cells in rows
    ]


def _spelt(cell: Figure | str) -> str:
    value, _, text, _ = Figure(cell) if isinstance(cell, str) else cell
    if isinstance(value, str):
        return value
    if not math.isfinite(value):
        return "n/a"
    return text or (f"{value:,.0f}" if abs(value) >= 1000 else f"{round(value, 9) + 0.0:.4g}")
