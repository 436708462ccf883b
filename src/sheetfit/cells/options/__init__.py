"""Each option: its values, its help, and how its text is read."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date

from sheetfit.cells.options.specs import BudgetGoal
from sheetfit.cells.text.number_text import parse_number
from sheetfit.core.names import name_key
from sheetfit.core.regression.covariances import COVARIANCES
from sheetfit.core.regression.estimators import ESTIMATORS
from sheetfit.core.regression.settings import MAX_STEPS
from sheetfit.core.terms.choice import MAX_DEGREE
from sheetfit.core.terms.transforms import TRANSFORMS
from sheetfit.core.terms.transforms.base import Transform
from sheetfit.core.terms.transforms.log import LOG

DATE_SPELLINGS = ("dmy", "mdy", "ymd", "mmmyy", "yyyyq", "yyyymm", "yyyyww", "yyyymmdd", "numbers")

UNLIMITED = "any"
BUDGET_GOALS: dict[str, BudgetGoal] = {"current": "current", "best": "best", "least": "least"}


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


def _parse_number(text: str, may_have_thousands: bool) -> tuple[float, bool]:
    """Its value, and whether it was a percentage. 1,200 alone could be one or a thousand."""
    if (number := parse_number(text)) is None:
        raise ValueError(text)
    readings = {value for value in number[:2] if isinstance(value, float)}
    if (len(readings) > 1 and may_have_thousands) or not 0 < min(readings) < 1e100:
        raise ValueError(text)
    return min(readings), number.is_percent


def _parse_amount(text: str) -> float:
    amount, is_percent = _parse_number(text, may_have_thousands=True)
    if is_percent:
        raise ValueError(text)
    return amount


def _parse_change(text: str) -> float:
    """An amount that may have a minus, before or after its currency."""
    unsigned, minuses = re.subn(r"^(\D*?)[-−–]", r"\1", text.strip())
    return -_parse_amount(unsigned) if minuses else _parse_amount(unsigned)


def _parse_share(text: str, least_percent: float) -> float:
    """From `least_percent` up, a bare number is taken to have lost its percent sign."""
    share, is_percent = _parse_number(text, may_have_thousands=False)
    if share >= least_percent and not is_percent:
        share = _parse_number(f"{text}%", may_have_thousands=False)[0]
    if share > 1:
        raise ValueError(text)
    return share


def _parse_level(text: str) -> float:
    if (level := _parse_share(text, 50)) == 1:
        raise ValueError(text)
    return level


def _parse_move(text: str) -> float:
    """From 5 up, a bare number has lost its percent sign. Between 1 and 5 it is in doubt."""
    if name_key(text) == UNLIMITED:
        return math.inf
    share, is_percent = _parse_number(text, may_have_thousands=False)
    if is_percent or share <= 1:
        return share
    if share < 5:
        raise ValueError(text)
    return share / 100


def _parse_date(text: str) -> str:
    """An ISO date, or the number that a date's cell or a numbered period gives."""
    if re.fullmatch(r"\d{1,6}", text := text.strip(), re.ASCII):
        return text
    year, month, day = map(int, text.split("-"))
    if year < 1900:
        raise ValueError(text)
    return date(year, month, day).isoformat()


def _parse_margin(text: str) -> float:
    return _parse_share(text, math.nextafter(1, 2))


def _parse_names(text: str) -> str:
    if not text.strip():
        raise ValueError(text)
    return text.strip()


def _parse_whole(text: str) -> int:
    digits = name_key(text)
    is_grouped = re.fullmatch(r"[1-9]\d{0,2}([.,]\d{3})+", digits)
    return int(re.sub("[.,]", "", digits) if is_grouped else digits)


def _transform(transform: Transform) -> Option:
    values = "none, x, y, both, or names as in y+Price" if transform is LOG else "x, or names"
    return Option(values, transform.help, _parse_names)


OPTIONS = {
    "intercept": _choice("false forces the line through zero.", {"true": True, "false": False}),
    "degree": Option(
        f"1 to {MAX_DEGREE}",
        "Fits a curve: powers of each numeric column that isn't a 0/1 flag.",
        int,
    ),
    **{name: _transform(transform) for name, transform in TRANSFORMS.items()},
    "omit": Option("names, as in Radio+Print", "Leaves these x columns out.", _parse_names),
    "categories": Option(
        "names, as in Month+Store",
        "Reads these x columns as categories, though they hold numbers.",
        _parse_names,
    ),
    "weights": Option(
        "the name of an x column", "Takes this column as the weights instead.", _parse_names
    ),
    "time": Option(
        "the name of an x column",
        "Takes this column as the rows' order in time, for the checks, LR_COMPARE and Newey-West.",
        _parse_names,
    ),
    "labels": Option(
        "the name of an x column", "Takes this column as the rows' names, for advice.", _parse_names
    ),
    "method": _choice("Least squares, or gradient descent.", _words(*ESTIMATORS)),
    "rate": Option(
        "a number above 0",
        "Gradient descent's learning rate; chosen for you unless given.",
        lambda text: float(text.replace(",", ".")),
    ),
    "steps": Option(
        f"1 to {MAX_STEPS}", "The most steps that gradient descent may take.", _parse_whole
    ),
    "errors": _choice(
        "Standard errors. hc1 and hc3 allow for unequal spread, and newey-west also for rows "
        "that follow one another in time.",
        _words(*COVARIANCES),
    ),
    "lags": Option(
        "a whole number",
        "How many rows back Newey-West looks; chosen for you unless given.",
        _parse_whole,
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
        "an amount above 0, such as 1500",
        "Money for each unit of the outcome, where that counts orders or leads; 1 unless given.",
        _parse_amount,
    ),
    "budget": Option(
        "an amount above 0, current, best or least",
        "The spend for one period to split. best has the most profit, and least reaches target.",
        lambda text: BUDGET_GOALS.get(name_key(text)) or _parse_amount(text),
    ),
    "target": Option(
        "an amount above 0, such as 1500",
        "The outcome wanted in each period of the coming quarter, on average.",
        _parse_amount,
    ),
    "total": _choice("all gives one row for the whole plan.", _words("each", "all")),
    "from": Option("a date such as 2026-07-01", "The first date to count.", _parse_date),
    "to": Option("a date such as 2026-09-30", "The last date to count.", _parse_date),
    "against": _choice(
        "What to compare with: the same span a year earlier, or the span just before.",
        _words("year", "previous"),
    ),
    "current": _choice(
        "Whether Current is the mean spend of the last quarter, or of all rows.",
        _words("recent", "all"),
    ),
    "move": Option(
        "a share, such as 30% or 0.3, or any",
        "The most that a channel may move from Current. A report with no budget takes 30%.",
        _parse_move,
    ),
    "per": _choice(
        "Sums rows that share a period, such as those of several regions, and averages controls.",
        _words("day", "week", "month"),
    ),
    "period": _choice(
        "Which day of its period a date names, where the header and the dates don't show it.",
        _words("start", "end"),
    ),
    "season": _choice(
        "Whether a forecast may use a season that its history supports.", _words("auto", "none")
    ),
    "zeros": _choice(
        "Whether zeros at the end of a history are periods still to come, or real.",
        _words("skip", "keep"),
    ),
    "periods": Option("a whole number", "How many periods to forecast.", _parse_whole),
    "start": Option("a date such as 2026-03-02", "The date of a test's first row.", _parse_date),
    "end": Option("a date such as 2026-04-06", "The date of a test's last row.", _parse_date),
    "spend": Option(
        "an amount such as 5000, or -5000",
        "The extra spend over the whole of a test, negative for a pause.",
        _parse_change,
    ),
    "decimal": _choice(
        "The decimal mark of numbers that are stored as text.",
        {"auto": None} | _words("point", "comma"),
    ),
    "dates": _choice(
        "How dates are written: the order of text such as 1/2/26, a month and year such as "
        "Jan 26, or a code such as 202601. numbers fits such codes as they are.",
        {"auto": None} | _words(*DATE_SPELLINGS),
    ),
    "header": _choice(
        "Whether the first row holds names.", {"auto": None, "true": True, "false": False}
    ),
    "blanks": _choice(
        "Whether a blank x leaves its row out, or counts as 0.", _words("auto", "skip", "zero")
    ),
    "totals": _choice(
        "Whether a row that totals or summarises other rows is left out.", _words("skip", "keep")
    ),
    "blank_y": _choice(
        "Whether a blank y among the data leaves its row out, or counts as 0. Blanks after the "
        "last y stay rows to predict.",
        _words("skip", "zero"),
    ),
    "words": _choice(
        "skip leaves out the rows of a word, such as Free, that fills much of a column of numbers.",
        {"auto": None} | _words("skip"),
    ),
    "repeats": _choice(
        "Whether rows that an export seems to hold twice count once, or are real.",
        _words("skip", "keep"),
    ),
    "exports": _choice(
        "complete says that a channel that starts late, pauses or stops early really did.",
        {"auto": None} | _words("complete"),
    ),
}
