"""A spec for each subject: the options that were given for it, as one small record.

A spec's `reading` and `settings` decide the fit. Its other fields apply once the fit is made.
"""

from collections.abc import Mapping
from dataclasses import dataclass, is_dataclass
from typing import Any, ClassVar, Literal

from sheetfit.cells.grid.arrays import with_arrays_as_cells
from sheetfit.cells.grid.packing import Cells, PackedRange, packed
from sheetfit.core.errors import ChoiceError
from sheetfit.core.names import name_key
from sheetfit.core.terms.transforms import TRANSFORMS

type BudgetGoal = Literal["current", "best", "least"]

_TEXT = ("decimal", "dates")
CELL_OPTIONS = (*_TEXT, "header", "blanks", "totals", "blank_y", "words")


@dataclass(frozen=True)
class TableReading:
    """How cells become a table. While a field is None, cells with two readings are refused."""

    omit: str | None = None
    categories: str | None = None
    weights: str | None = None
    time: str | None = None
    labels: str | None = None
    cluster: str | None = None
    absorb: str | None = None
    decimal: Literal["point", "comma"] | None = None
    dates: str | None = None
    header: bool | None = None
    blanks: Literal["auto", "skip", "zero"] = "auto"
    totals: Literal["skip", "keep"] | None = None
    blank_y: Literal["skip", "zero"] | None = None
    words: Literal["skip"] | None = None
    last: Literal["skip", "keep"] | None = None
    # These four are for rows that are summed by date, as an export's are.
    per: Literal["day", "week", "month"] | None = None
    period: Literal["start", "end"] | None = None
    repeats: Literal["skip", "keep"] | None = None
    exports: Literal["complete"] | None = None

    def spelt(self, cells: PackedRange) -> PackedRange:
        """The range, with what the options say of its text."""
        spelling = cells.spelling._replace(decimal=self.decimal, dates=self.dates)
        return cells._replace(spelling=spelling)

    def prepared(self, given: Mapping[str, Any]) -> dict[str, Cells]:
        """The arguments, with any arrays as cells, and all of them spelt."""
        cells = with_arrays_as_cells(given)
        if self.decimal or self.dates:
            cells |= {n: self.spelt(packed(v, n)) for n, v in cells.items() if v is not None}
        return cells


@dataclass(frozen=True)
class Spec:
    # The options that every function of the subject takes.
    NAMES: ClassVar[tuple[str, ...]] = ()
    # Those that only its functions for many fits at once don't.
    FOR_ONE_FIT: ClassVar[tuple[str, ...]] = ()

    reading: TableReading = TableReading()
    level: float = 0.95


@dataclass(frozen=True)
class AdSpendSpec(Spec):
    NAMES = (
        "curve",
        "margin",
        "value",
        "level",
        "per",
        "period",
        "repeats",
        "exports",
        "last",
        *CELL_OPTIONS,
    )

    curve: Literal["saturating", "linear"] = "saturating"
    margin: float | None = None
    value: float | None = None
    budget: float | BudgetGoal | None = None
    target: float | None = None
    total: Literal["each", "all"] = "each"
    # As they were typed, since what a number means depends on the dates.
    from_: str | None = None
    to: str | None = None
    against: Literal["year", "previous"] = "year"
    current: Literal["recent", "all"] = "recent"
    # None leaves it to the function or the report.
    move: float | None = None

    def __post_init__(self) -> None:
        if self.total in ("quarter", "year"):
            raise ChoiceError(f"Only a forecast takes total={self.total}; use each or all.")


class ExportSpec(Spec):
    NAMES = ("header", "period", "blanks", "totals", "repeats", "exports", *_TEXT)


@dataclass(frozen=True)
class ForecastSpec(Spec):
    NAMES = (
        *("level", "total", "year_end", "holidays", "floor", "last", "growth", "log", "season"),
        *("zeros", *CELL_OPTIONS),
    )

    # With None, a report leads with a total unless the header names a level, such as a price.
    total: Literal["each", "quarter", "year", "all"] | None = None
    year_end: str | None = None
    growth: Literal["fading", "steady"] = "fading"
    # None leaves these three to the data.
    holidays: str | None = None
    floor: Literal["0", "none"] | None = None
    log: str | None = None
    season: Literal["auto", "none"] = "auto"
    zeros: Literal["skip", "keep"] | None = None
    periods: int | None = None


@dataclass(frozen=True)
class LiftSpec(Spec):
    NAMES = ("level", "value", "margin", "blanks", "zeros", *_TEXT, "header", "totals")
    # A formula has arguments for these, which a report takes as options.
    TYPED = ("start", "end", "spend")

    value: float | None = None
    margin: float | None = None
    zeros: Literal["skip", "keep"] | None = None
    start: str | None = None
    end: str | None = None
    spend: float | None = None


def spec_from[Record](kind: type[Record], values: Mapping[str, Any]) -> Record:
    """Give each option to the field of its name, in the spec or in one of its parts."""
    given: dict[str, Any] = {}
    for name, default in vars(kind()).items():
        if is_dataclass(default):
            given[name] = spec_from(type(default), values)
        elif name == "transforms":
            chosen = (each for each in TRANSFORMS if name_key(values.get(each, "none")) != "none")
            given[name] = tuple((each, values[each]) for each in chosen)
        elif name.removesuffix("_") in values:
            given[name] = values[name.removesuffix("_")]
    return kind(**given)


def values_in(spec: object) -> dict[str, object]:
    """The options that `spec_from` needs in order to make this spec."""
    values, defaults = dict[str, object](), vars(type(spec)())
    for name, value in vars(spec).items():
        if is_dataclass(value):
            values |= values_in(value)
        elif value != defaults[name]:
            values |= dict(value) if name == "transforms" else {name.removesuffix("_"): value}
    return values
