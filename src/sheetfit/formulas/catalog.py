"""The one list of worksheet functions, from which wrappers, help and the reference are made."""

import inspect
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any

from sheetfit.cells.errors import NAME, VALUE, CellError, RefusalError, cell_error
from sheetfit.cells.grid.packing import Cells
from sheetfit.cells.options.option_text import read_options
from sheetfit.cells.options.specs import Spec
from sheetfit.cells.table.rows import Spill, Value
from sheetfit.core.arrays import quiet_arithmetic
from sheetfit.core.collector import collector_paused
from sheetfit.core.errors import FitError
from sheetfit.core.text import quoted

type Result = Value | Spill

# Excel takes no more for a function or an argument.
MAX_HELP_LENGTH = 255

ARGUMENT_HELP = {
    "known_y": "The outcome, such as sales: one column or row, with or without its header.",
    "known_x": "What explains it, such as ad spend: columns of numbers or words beside known_y.",
    "known_ys": "A column for each outcome, such as each stock's returns, with or without headers.",
    "window": "How many rows each fit looks back over, gaps included. Without it, all so far.",
    "groups": "The group of each row, such as its stock or region. A blank leaves the row out.",
    "new_x": "The x values to predict for. Without it, each row of known_x.",
    "target": "The value of y to reach; with method=logistic, a chance.",
    "new_x in LR_SOLVE": "The other x columns for each case. Without it, they are averaged.",
    "prices": "A column of prices for each asset, beside dates. Use adjusted closes.",
    "market_dates": "The date of each of the market's prices, in any order.",
    "market_prices": "The prices of the market's index, beside market_dates.",
    "options": "Text of names and values, as in level=90%, or a range of them.",
    "weights": "How much each row counts, as long as known_y. 0 leaves a row out.",
    "outcome": "What the ads should raise, such as revenue or orders: one column or row.",
    "spend": "A column of spend for each channel, beside the outcome. A blank is 0.",
    "dates": "The date of each row, in any order.",
    "controls": "Other things that move the outcome, such as price: columns of numbers or words.",
    "budget": "The total for one period, such as a week; or current, best (with the option margin) "
    "or least (with the option target).",
    "tests": "What experiments found: rows of channel, ROAS, lower, upper, and any from, to, kind.",
    "limits": "Rows of a channel's name, its least and its most spend for one period.",
    "plan": "A row of spend for each period to come. With headers, it may have controls too.",
    "channels": "The export's column of channel names.",
    "amounts": "The export's column of cost.",
    "periods": "The dates of the outcome's rows, with their header so that channels get theirs.",
    "periods in LR_FORECAST": "How many periods to forecast, from the one after the last value.",
    "known_y in LR_FORECAST": "The values, such as sales: a column or row for each series.",
    "drivers": "What moves the values, such as price: columns beside dates. The rows after the "
    "last value hold its plan.",
    "test": "The outcome, such as revenue, in a column for each region that had the test.",
    "control": "The same in a column for each region that was left alone. Leave it empty if there "
    "are none, and the baseline is then a forecast.",
    "start": "The date of the test's first row. A date after the data plans a test.",
    "end": "The date of the test's last row; the last row with data unless given.",
    "spend in LR_LIFT": "The extra spend over the whole test, negative for a pause.",
}


# In `Function.units`, this stands for every number of the result.
EVERY_NUMBER = "*"
# There, this stands in place of an argument for a figure that is shown as a percentage.
SHARE = "%"
# Basic keeps these words for itself.
_IN_BASIC = {"end": "end_date"}


class Job(Enum):
    """What a function is for. These head the groups of the Insert function menu."""

    FIT = "Fit a line or a model"
    PREDICT = "Predict and forecast"
    JUDGE = "Judge a fit"
    AD_SPEND = "Ad spend"
    MANY_FITS = "Many fits at once"
    WORKINGS = "Show the workings"


@dataclass(frozen=True)
class Function:
    name: str
    job: Job
    description: str
    arguments: tuple[str, ...]
    required: tuple[str, ...]
    spec: type[Spec]
    options: tuple[str, ...]
    # Its arguments, for the sheet that the reference shows.
    example: str
    # By the heading of a row or column of the result: the argument whose units it has.
    units: Mapping[str, str]
    body: Callable[..., Result]
    # These may be skipped over, though they come before others that are required.
    may_be_empty: tuple[str, ...] = ()

    @property
    def basic_arguments(self) -> list[str]:
        """The arguments, as the wrappers in Excel and Calc name them."""
        return [_IN_BASIC.get(argument, argument) for argument in self.arguments]

    def needs(self, argument: str) -> bool:
        return argument in self.required and argument not in self.may_be_empty

    def argument_help(self, argument: str) -> str:
        text = ARGUMENT_HELP.get(f"{argument} in {self.name}") or ARGUMENT_HELP[argument]
        text = text if argument in self.required else f"Optional. {text}"
        if argument != "options":
            return text
        listing = f"{text} Takes {', '.join(self.options)}."
        return textwrap.shorten(listing, MAX_HELP_LENGTH, placeholder=" and more.")


CATALOG: dict[str, Function] = {}


def worksheet_function[Body: Callable[..., Result]](
    job: Job,
    *extra_options: str,
    example: str,
    required: int = 2,
    units: Mapping[str, str] | None = None,
    may_be_empty: tuple[str, ...] = (),
) -> Callable[[Body], Body]:
    """List a function under its name in capitals, with its docstring as its help.

    The annotation of its `options` says which subject's options it takes.
    """

    def register(body: Body) -> Body:
        name, description = body.__name__.upper(), " ".join((body.__doc__ or "").split())
        parameters = inspect.signature(body).parameters
        arguments, spec = tuple(parameters), parameters["options"].annotation
        CATALOG[name] = Function(
            name,
            job,
            description,
            arguments,
            arguments[:required],
            spec,
            spec.NAMES + extra_options + (spec.FOR_ONE_FIT if job is not Job.MANY_FITS else ()),
            example,
            units or {},
            body,
            may_be_empty,
        )
        return body

    return register


def evaluate(name: str, *arguments: Cells) -> Result:
    """Calculate a worksheet function. One cell comes back bare, and a refusal as a CellError."""
    function = CATALOG.get(name.upper())
    if function is None:
        return CellError(NAME, f"There is no function named {quoted(name)}; check its spelling.")
    try:
        with quiet_arithmetic(), collector_paused():
            result = calculated(function, arguments)
    except FitError as error:
        return cell_error(error)
    if isinstance(result, list) and len(result) == len(result[0]) == 1:
        return result[0][0]
    return result


def as_rows(result: Result) -> Spill:
    return result if isinstance(result, list) else [[result]]


def calculated(function: Function, arguments: Sequence[Any]) -> Result:
    """Calculate as `evaluate` does, but raise a refusal, with any remedy."""
    if len(arguments) > len(function.arguments):
        raise RefusalError(VALUE, f"{function.name} takes only {', '.join(function.arguments)}.")
    given = dict.fromkeys(function.arguments) | dict(
        zip(function.arguments, arguments, strict=False)
    )
    for argument, value in given.items():
        if value is None and function.needs(argument):
            raise RefusalError(VALUE, f"{function.name} needs {argument}; select its cells.")
    options = read_options(given.pop("options"), function.spec, function.options, function.name)
    return function.body(options=options, **options.reading.prepared(given))
