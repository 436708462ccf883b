"""The options of a regression and of a beta, and their specs."""

import math
from contextlib import suppress
from dataclasses import dataclass, field

from sheetfit.cells.options.specs import CELL_OPTIONS, Spec
from sheetfit.cells.options.values import (
    Option,
    choice,
    parse_amount,
    parse_names,
    parse_share,
    parse_whole,
    words,
)
from sheetfit.cells.text.number_text import parse_number
from sheetfit.core.beta import PERIODS_IN_A_YEAR, Frequency
from sheetfit.core.regression.covariances import COVARIANCES
from sheetfit.core.regression.estimators import ESTIMATORS
from sheetfit.core.regression.model import IntervalKind
from sheetfit.core.regression.settings import MAX_STEPS, Settings
from sheetfit.core.terms.choice import MAX_DEGREE
from sheetfit.core.terms.transforms import TRANSFORMS
from sheetfit.core.terms.transforms.base import Transform
from sheetfit.core.terms.transforms.log import LOG

_HIGHEST_BARE_RATE = 0.25


def _transform(transform: Transform) -> Option:
    values = "none, x, y, both, or names as in y+Price" if transform is LOG else "x, or names"
    return Option(values, transform.help, parse_names)


def _parse_holdout(text: str) -> float:
    with suppress(ValueError):
        if (count := parse_whole(text)) >= 1:
            return count
    if (share := parse_share(text, math.inf)) == 1:
        raise ValueError(text)
    return share


def _parse_rate(text: str) -> float:
    """A bare 4 has lost its percent sign. A bare 0.5 may be 50% or half of 1%, so it is refused."""
    if (number := parse_number(text)) is None:
        raise ValueError(text)
    rate = min((value for value in number[:2] if isinstance(value, float)), key=abs)
    if not number.is_percent and abs(rate) >= 1:
        rate /= 100
    elif not number.is_percent and abs(rate) >= _HIGHEST_BARE_RATE:
        raise ValueError(text)
    if not abs(rate) < 1:
        raise ValueError(text)
    return rate


REGRESSION_OPTIONS = {
    "intercept": choice("false forces the line through zero.", {"true": True, "false": False}),
    "degree": Option(
        f"1 to {MAX_DEGREE}",
        "Fits a curve: powers of each numeric column that isn't a 0/1 flag.",
        int,
    ),
    **{name: _transform(transform) for name, transform in TRANSFORMS.items()},
    "omit": Option("names, as in Radio+Print", "Leaves these x columns out.", parse_names),
    "categories": Option(
        "names, as in Month+Store",
        "Reads these x columns as categories, though they hold numbers.",
        parse_names,
    ),
    "weights": Option(
        "the name of an x column", "Takes this column as the weights instead.", parse_names
    ),
    "interact": Option(
        "products, as in Price*Promo+TV*Region",
        "Adds these products of columns, for when the effect of one depends on another.",
        parse_names,
    ),
    "baseline": Option(
        "a column and its category, as in Region:West",
        "The category that the others are set against.",
        parse_names,
    ),
    "lag": Option(
        "columns and periods, as in GDP:2+Rate:0-1",
        "Fits these columns as they were that many periods before.",
        parse_names,
    ),
    "change": choice(
        "Fits the change from the last period in y and in each numeric x that isn't a flag.",
        words("percent", "difference"),
    ),
    "absorb": Option(
        "names, as in Store+Week",
        "Fixed effects: gives each group in these columns its own level, with no term for it.",
        parse_names,
    ),
    "cluster": Option(
        "the name of an x column",
        "Clustered errors, for rows that come in groups, such as each store's weeks.",
        parse_names,
    ),
    "time": Option(
        "the name of an x column",
        "Takes this column as the rows' order in time, for lags, changes, holdout, the checks, "
        "LR_COMPARE and Newey-West.",
        parse_names,
    ),
    "labels": Option(
        "the name of an x column",
        "Takes this column as the rows' names, in advice, LR_RESIDUALS and charts.",
        parse_names,
    ),
    "method": choice(
        "Least squares; gradient descent; a fit that resists outliers; the chance of a yes; or "
        "shrunken slopes, for many columns that overlap.",
        words(*ESTIMATORS),
    ),
    "penalty": Option(
        "a number above 0",
        "How much ridge regression shrinks its slopes; chosen for you unless given.",
        parse_amount,
    ),
    "select": choice(
        "auto keeps the columns that help to predict, and fills their gaps.",
        {"auto": "auto", "none": None},
    ),
    "holdout": Option(
        "a share such as 20%, or a count of rows",
        "Adds the errors on rows that a fit never saw: the latest, or else a fixed spread.",
        _parse_holdout,
    ),
    "rate": Option(
        "a number above 0",
        "Gradient descent's learning rate; chosen for you unless given.",
        lambda text: float(text.replace(",", ".")),
    ),
    "steps": Option(
        f"1 to {MAX_STEPS}", "The most steps that gradient descent may take.", parse_whole
    ),
    "errors": choice(
        "Standard errors. hc1 and hc3 allow for unequal spread, and newey-west also for rows "
        "that follow one another in time.",
        words(*COVARIANCES),
    ),
    "lags": Option(
        "a whole number",
        "How many rows back Newey-West looks; chosen for you unless given.",
        parse_whole,
    ),
    "term": Option("the name of an x column", "The one slope to return.", str.strip),
    "interval": choice(
        "The range for one new case, or for the average of all cases with that x. "
        "LR_SOLVE takes the average unless told.",
        words("prediction", "mean"),
    ),
    "frequency": choice(
        "The period of a beta's returns; monthly unless given.", words(*PERIODS_IN_A_YEAR)
    ),
    "risk_free": Option(
        "a yearly rate, such as 4% or 0.04",
        "Alpha is measured over this; 0 unless given.",
        _parse_rate,
    ),
}


@dataclass(frozen=True)
class RegressionSpec(Spec):
    NAMES = (
        *("intercept", "degree", *TRANSFORMS, "omit", "categories", "weights"),
        *("interact", "baseline", "lag", "change"),
        *("method", "penalty", "rate", "steps", "errors", "lags", *CELL_OPTIONS),
    )

    FOR_ONE_FIT = ("absorb", "cluster", "time", "labels", "select")

    settings: Settings = field(default_factory=Settings)
    term: str | None = None
    # None leaves it to the function.
    interval: IntervalKind | None = None
    # Below 1 it is a share of the rows, and otherwise their count.
    holdout: float | None = None


@dataclass(frozen=True)
class BetaSpec(Spec):
    NAMES = ("frequency", "risk_free", "level", "decimal", "dates", "header", "words")

    frequency: Frequency = "monthly"
    risk_free: float = 0.0
