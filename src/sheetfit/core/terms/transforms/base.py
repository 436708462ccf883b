"""What a transform of one column consists of."""

from sheetfit.core.arrays import Floats
from sheetfit.core.errors import FitError
from sheetfit.core.text import quoted


class Transform:
    """The identity. Each transform overrides what differs."""

    # The name of its option, and that option's help.
    name = ""
    help = ""
    # How a term's name and a spreadsheet's formula write it.
    label = "{}"
    formula = "{}"
    # Words for the values that it takes, and for those that it doesn't.
    domain = ""
    outside = ""
    # The size whose rounding its results inherit, even where they are near zero.
    rounding_size = 0.0

    def apply(self, values: Floats) -> Floats:
        """Transform each value by itself, with NaN for one outside the domain."""
        return values

    def undo(self, values: Floats) -> Floats:
        """The values that give these, with NaN where none does."""
        return values


IDENTITY = Transform()


class DomainError(FitError):
    """A value lies outside a transform's domain. `column` is None for y."""

    def __init__(self, transform: Transform, name: str, column: int | None, row: int) -> None:
        self.transform, self.name, self.column, self.row = transform, name, column, row
        super().__init__(self.reason(f"position {row}"))

    def reason(self, place: str) -> str:
        option = self.transform.name
        return (
            f"{quoted(self.name)} is {self.transform.outside} at {place}, so it has no {option}; "
            f"clear that value, or name only the other columns in the option {option}."
        )
