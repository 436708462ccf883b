"""What came of reading a column's text."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Fault:
    """`advice` follows "The cell at B2 holds this text"."""

    advice: str
    remedy: str = ""
    # Whether the text could also be a category.
    may_be_name: bool = False


@dataclass(frozen=True)
class Reading:
    """By the text of a cell. Dates are in the 1900 system."""

    values: dict[str, float] = field(default_factory=dict)
    faults: dict[str, Fault] = field(default_factory=dict)
    are_dates: bool = False
    # Whether the dates have no day, as March 2026 has none.
    name_months: bool = False
    number_format: str = ""
