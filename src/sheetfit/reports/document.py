"""A report as plain data, which any renderer can show."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from sheetfit.core.arrays import Floats
from sheetfit.core.terms.factors import Numeric
from sheetfit.reports.charts import Chart
from sheetfit.reports.quantities import GENERAL

# What a piece of text signals. Each renderer chooses its colours.
type Tone = Literal["plain", "good", "bad", "muted", "doubtful"]


class Figure(NamedTuple):
    """A cell of a table. NaN is a figure that doesn't exist."""

    value: float | str
    number_format: str = GENERAL
    # How to spell it where number formats mean nothing, if four digits won't do.
    text: str = ""
    tone: Tone = "plain"


class Labelled(NamedTuple):
    label: str
    figure: Figure
    is_key: bool = False


class Row(NamedTuple):
    cells: Sequence[Figure | str] = ()
    # A sentence that runs on across the rest of the page.
    remark: str | None = None
    tone: Tone = "plain"
    is_total: bool = False


@dataclass(frozen=True)
class Table:
    heading: Row | None
    rows: Sequence[Row]
    footer: Sequence[str] = ()
    # Where a page can't hold it all: the places of the columns to show, and how many rows.
    page_columns: Sequence[int] | None = None
    page_rows: int | None = None


@dataclass(frozen=True)
class Alert:
    text: str


@dataclass(frozen=True)
class Charts:
    charts: Sequence[Chart]
    # How many stand side by side.
    across: int = 2
    size: Literal["short", "usual", "tall"] = "usual"
    notes: Sequence[str] = ()


@dataclass(frozen=True, eq=False)
class Calculator:
    """An input cell, with all that a medium needs in order to predict y from what is typed there.

    With t the factor's columns less `origin`, after a leading 1, the fit is `coefficients` · t and
    its margin is the length of `margin_weights` t.
    """

    x_name: str
    typed: Figure
    factor: Numeric
    origin: Floats
    coefficients: Floats
    margin_weights: Floats
    logs_y: bool
    # The prediction and its bounds for the value that is typed at first.
    answers: Sequence[Labelled]
    # The lowest and highest x in the data, and a sentence that says so.
    x_range: Floats
    range_text: str


@dataclass(frozen=True)
class Panel:
    """One large chart with figures beside it. It can only be a document's first block."""

    chart: Chart
    figures: Sequence[Labelled]
    calculator: Calculator


class KeyFigure(NamedTuple):
    label: str
    figure: Figure
    caption: str = ""


@dataclass(frozen=True)
class KeyFigures:
    """Up to four figures, shown large and side by side."""

    figures: Sequence[KeyFigure]


@dataclass(frozen=True)
class NewPage:
    heading: str


type Block = Table | Alert | Charts | Panel | KeyFigures | NewPage


@dataclass(frozen=True)
class Document:
    # Its kind, which also names its sheet.
    name: str
    title: str
    finding: str
    blocks: Sequence[Block]
    notes: Sequence[str] = ()
    warnings: Sequence[str] = ()
    # Where the data came from.
    source: str = ""
    # A brief has its finding as its title, with the reasons in `finding`, and lies in landscape.
    is_brief: bool = False

    @property
    def summary(self) -> str:
        """All that it says before its first block."""
        return f"{self.title} {self.finding}".strip() if self.is_brief else self.finding


def sentences(texts: Iterable[str], title: str | None = None) -> Table:
    return Table(None if title is None else Row(remark=title), [Row(remark=text) for text in texts])
