"""Why a fit can't be made."""

from sheetfit.core.text import quoted


class FitError(ValueError):
    """The input can't be fitted. The message says what to do."""


class TooLittleDataError(FitError):
    """There are too few rows, or no x varies."""


class ChoiceError(FitError):
    """An option or a column that was chosen can't be used."""


class OutOfRangeError(FitError):
    """The arithmetic met NaN or infinity."""

    def __init__(self) -> None:
        super().__init__("These numbers are too large or small; change the units of y or x.")


class NotPositiveError(FitError):
    """A number has no logarithm. `column` is None for y."""

    def __init__(self, name: str, column: int | None, row: int) -> None:
        self.name, self.column, self.row = name, column, row
        super().__init__(self.reason(f"position {row}"))

    def reason(self, place: str) -> str:
        return (
            f"{quoted(self.name)} is zero or negative at {place}, so it has no log; "
            "clear that value, or name only the other columns in the option log."
        )
