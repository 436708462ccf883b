"""Why a fit can't be made."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

_UNWRITABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_OUT_OF_RANGE = "These numbers are too large or small; change the units of y or x."


class FitError(ValueError):
    """The input can't be fitted. The message says what to do."""


class TooLittleDataError(FitError):
    """There are too few rows, or no x varies."""


class ChoiceError(FitError):
    """An option or a column that was chosen can't be used."""


class NotFiniteError(FitError):
    """The solver met NaN or infinity."""

    def __init__(self) -> None:
        super().__init__(_OUT_OF_RANGE)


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


@contextmanager
def quiet_arithmetic() -> Iterator[None]:
    """NaN and infinity pass without warnings, for the caller to explain, or else are refused."""
    try:
        with np.errstate(all="ignore"):
            yield
    except (np.linalg.LinAlgError, OverflowError):
        raise FitError(_OUT_OF_RANGE) from None


def quoted(text: object) -> str:
    """A user's text, short and on one line, for use in a message."""
    return f'"{shortened(one_line(str(text)))}"'


def one_line(text: str) -> str:
    """With single spaces, and none of the control characters that XML can't hold."""
    return " ".join((text if text.isprintable() else _UNWRITABLE.sub(" ", text)).split())


def shortened(text: str, length: int = 40) -> str:
    return text if len(text) <= length else f"{text[: length - 3]}..."
