"""The `options` argument: text such as "level=90%, intercept=false", or a range of pairs."""

import difflib
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Literal

from sheetfit.cells.errors import VALUE, CellError, RefusalError
from sheetfit.cells.packing import Cells, PackedRange, packed
from sheetfit.cells.ranges import Argument, Cell, Grid, as_range, is_blank
from sheetfit.cells.text import name_of
from sheetfit.core.model import IntervalKind
from sheetfit.core.names import name_key
from sheetfit.core.settings import ERRORS, METHODS, Settings
from sheetfit.core.text import quoted


@dataclass(frozen=True)
class Options(Settings):
    omit: str | None = None
    categories: str | None = None
    weights: str | None = None
    term: str | None = None
    curve: Literal["saturating", "linear"] = "saturating"
    margin: float | None = None
    value: float | None = None
    budget: float | None = None
    period: Literal["start", "end"] = "start"
    season: Literal["auto", "none"] = "auto"
    # None until the user says, which refuses zeros at the end of a history.
    zeros: Literal["skip", "keep"] | None = None
    periods: int | None = None
    interval: IntervalKind = "prediction"
    decimal: Literal["point", "comma"] | None = None
    dates: Literal["dmy", "mdy"] | None = None
    header: bool | None = None
    blanks: Literal["auto", "skip", "zero"] = "auto"
    # None until the user says, which leaves out sure totals and refuses doubtful ones.
    totals: Literal["skip", "keep"] | None = None
    # The names of those that were given, even if at their defaults.
    given: frozenset[str] = field(default=frozenset(), compare=False)


@dataclass(frozen=True)
class Option:
    values: str
    help: str
    # Gives the value, or raises ValueError or KeyError.
    parse: Callable[[str], object]


def _choice(help: str, choices: Mapping[str, object]) -> Option:
    *others, last = choices
    # Calc gives a cell's TRUE and FALSE as 1 and 0.
    known = {**choices, **({"1": True, "0": False} if "true" in choices else {})}
    return Option(f"{', '.join(others)} or {last}", help, lambda text: known[name_key(text)])


def _words(*words: str) -> dict[str, object]:
    return {word: word for word in words}


def _parse_level(text: str) -> float:
    match = re.fullmatch(r"([0-9]{0,3}[.,]?[0-9]{1,20})(%?)", name_key(text))
    if match is None:
        raise ValueError(text)
    number = Decimal(match[1].replace(",", "."))
    level = float(number / 100 if match[2] or number >= 50 else number)
    if not 0 < level < 1:
        raise ValueError(text)
    return level


def _parse_amount(text: str) -> float:
    digits = name_key(text).strip("$€£")
    # 1,200 and 1.200 could each be one or a thousand.
    if not re.fullmatch(r"(?![1-9]\d{0,2}[.,]\d{3}$)\d*([.,]\d+)?", digits, re.ASCII):
        raise ValueError(text)
    if not 0 < (amount := float(digits.replace(",", "."))) < 1e100:
        raise ValueError(text)
    return amount


def _parse_margin(text: str) -> float:
    number = _parse_amount(text.replace("%", ""))
    if number > 100:
        raise ValueError(text)
    return number / 100 if "%" in text or number > 1 else number


def _parse_names(text: str) -> str:
    if not text.strip():
        raise ValueError(text)
    return text.strip()


def _parse_whole(text: str) -> int:
    return int(re.sub(r"[.,](?=\d{3}\b)", "", name_key(text)))


OPTIONS = {
    "intercept": _choice("false forces the line through zero.", {"true": True, "false": False}),
    "degree": Option(
        "1 to 10", "Fits a curve: powers of each numeric column that isn't a 0/1 flag.", int
    ),
    "log": Option(
        "none, x, y, both, or names as in y+Price",
        "Takes natural logs, leaving flags alone. Predictions come back in y's units. A forecast "
        "takes y or none, and otherwise chooses for itself.",
        _parse_names,
    ),
    "omit": Option("names, as in Radio+Print", "Leaves these x columns out.", _parse_names),
    "categories": Option(
        "names, as in Month+Store",
        "Reads these x columns as categories, though they hold numbers.",
        _parse_names,
    ),
    "weights": Option(
        "the name of an x column", "Takes this column as the weights instead.", _parse_names
    ),
    "method": _choice("Least squares, or gradient descent.", _words(*METHODS)),
    "rate": Option(
        "a number above 0",
        "Gradient descent's learning rate; chosen for you unless given.",
        lambda text: float(text.replace(",", ".")),
    ),
    "steps": Option("1 to 1000000", "The most steps that gradient descent may take.", _parse_whole),
    "errors": _choice(
        "Standard errors. hc1 and hc3 allow for unequal spread, and newey-west also for rows "
        "that follow one another in time.",
        _words(*ERRORS),
    ),
    "lags": Option(
        "a whole number", "How many rows back Newey-West looks; chosen for you unless given.", int
    ),
    "level": Option(
        "a share, such as 95% or 0.9", "The confidence level; 95% unless given.", _parse_level
    ),
    "term": Option("the name of an x column", "The one slope to return.", str.strip),
    "interval": _choice(
        "The range for one new case, or for the average of all cases with that x.",
        _words("prediction", "mean"),
    ),
    "curve": _choice(
        "linear is the plain regression, with no carry-over or diminishing returns.",
        _words("saturating", "linear"),
    ),
    "margin": Option(
        "a share, such as 40% or 0.4", "The gross margin, which ROI needs.", _parse_margin
    ),
    "value": Option(
        "a number above 0, with no thousands separator",
        "Money for each unit of the outcome, where that counts orders or leads; 1 unless given.",
        _parse_amount,
    ),
    "budget": Option(
        "a number above 0, with no thousands separator",
        "The spend for one period to split; today's unless given.",
        _parse_amount,
    ),
    "period": _choice(
        "Which day of its period a date names. Month ends need no telling.", _words("start", "end")
    ),
    "season": _choice(
        "Whether a forecast may use a season that its history supports.", _words("auto", "none")
    ),
    "zeros": _choice(
        "Whether zeros at the end of a history are periods to forecast, or real.",
        _words("skip", "keep"),
    ),
    "periods": Option("a whole number", "How many periods to forecast.", _parse_whole),
    "decimal": _choice(
        "The decimal mark of numbers that are stored as text.",
        {"auto": None} | _words("point", "comma"),
    ),
    "dates": _choice(
        "Whether dates stored as text, such as 1/2/2026, have the day or the month first.",
        {"auto": None} | _words("dmy", "mdy"),
    ),
    "header": _choice(
        "Whether the first row holds names.", {"auto": None, "true": True, "false": False}
    ),
    "blanks": _choice(
        "Whether a blank x leaves its row out, or counts as 0.", _words("auto", "skip", "zero")
    ),
    "totals": _choice(
        "Whether a row that sums the rows above is left out.", _words("skip", "keep")
    ),
}
_DEFAULTS = Options()
TEXT_OPTIONS = ("decimal", "dates")
_CELL_OPTIONS = (*TEXT_OPTIONS, "header", "blanks", "totals")
FIT_OPTIONS = (
    *("intercept", "degree", "log", "omit", "categories", "weights"),
    *("method", "rate", "steps", "errors", "lags", *_CELL_OPTIONS),
)
MEDIA_OPTIONS = ("curve", "margin", "value", "level", "period", *_CELL_OPTIONS)
FORECAST_OPTIONS = ("level", "log", "season", "zeros", *TEXT_OPTIONS, "header", "totals")


def read_options(argument: Argument, allowed: Collection[str], user: str) -> Options:
    """Parse the options, refusing any that `user`, a function or a command, would ignore."""
    if argument is None:
        return _DEFAULTS
    chosen: dict[str, Any] = {}
    for given_name, text in _pairs(argument):
        name = name_key(given_name)
        if name not in allowed:
            raise _not_allowed(given_name, allowed, user)
        try:
            value = OPTIONS[name].parse(text)
        except (ValueError, KeyError):
            raise RefusalError(
                VALUE, f"The option {name} can't be {quoted(text)}; use {OPTIONS[name].values}."
            ) from None
        if chosen.setdefault(name, value) != value:
            raise RefusalError(VALUE, f"The option {name} is given two values; keep one.")
    return Options(**chosen, given=frozenset(chosen))


def spelt(cells: Cells, options: Options, argument: str) -> PackedRange:
    """The range, with what the options say of its text."""
    own = packed(cells, argument)
    return own._replace(
        spelling=own.spelling._replace(decimal=options.decimal, dates=options.dates)
    )


def options_text(options: Options) -> str:
    """Text that reads back as these options."""
    defaults = vars(_DEFAULTS)
    return ", ".join(
        f"{name}={str(value).lower() if isinstance(value, bool) else value}"
        for name in OPTIONS
        if (value := getattr(options, name)) != defaults[name]
    )


def _not_allowed(given_name: str, allowed: Collection[str], user: str) -> RefusalError:
    name = name_key(given_name)
    nearest = difflib.get_close_matches(name[:100], allowed, n=1, cutoff=0)[0]
    fault = "doesn't apply to" if name in OPTIONS else "is unknown to"
    return RefusalError(
        VALUE,
        f"The option {quoted(given_name)} {fault} {user}; the nearest is {nearest}.",
    )


def _pairs(argument: Argument) -> Iterator[tuple[str, str]]:
    for area in as_range(argument, "options").areas:
        for row in _rows_of_pairs(area.rows):
            texts = [_option_text(cell) for cell in row if not is_blank(cell)]
            if len(texts) == 2 and "=" not in texts[0]:
                yield texts[0], texts[1]
            else:
                for text in texts:
                    yield from _split(text)


def _rows_of_pairs(rows: Grid) -> Grid:
    """Names run down the first column, unless they all stand in the first of two rows."""
    names = (
        [name_key(str(cell)) for cell in rows[0] if not is_blank(cell)] if len(rows) == 2 else []
    )
    return list(zip(*rows, strict=True)) if names and set(names) <= set(OPTIONS) else rows


def _option_text(cell: Cell) -> str:
    if isinstance(cell, CellError):
        raise RefusalError(cell.code, f"options holds the error {cell.code}; fix that cell first.")
    return str(cell).upper() if isinstance(cell, bool) else name_of(cell)


def _split(text: str) -> Iterator[tuple[str, str]]:
    """Split at each "=", as a value may itself hold a comma: "level=0,9, header=true"."""
    name, *pieces = (piece.strip(" ,;") for piece in text.split("="))
    if not pieces:
        raise RefusalError(
            VALUE, f'Write options as name=value, as in "intercept=false", not {quoted(text)}.'
        )
    for piece in pieces[:-1]:
        cut = max(piece.rfind(","), piece.rfind(";"))
        cut = piece.rfind(" ") if cut < 0 else cut
        yield name, piece[: max(cut, 0)].strip(" ,;")
        name = piece[cut + 1 :]
    yield name, pieces[-1]
