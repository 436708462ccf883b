"""The options of a regression, and their spec."""

from dataclasses import dataclass, field

from sheetfit.cells.options.specs import CELL_OPTIONS, Spec
from sheetfit.cells.options.values import Option, choice, parse_names, parse_whole, words
from sheetfit.core.regression.covariances import COVARIANCES
from sheetfit.core.regression.estimators import ESTIMATORS
from sheetfit.core.regression.model import IntervalKind
from sheetfit.core.regression.settings import MAX_STEPS, Settings
from sheetfit.core.terms.choice import MAX_DEGREE
from sheetfit.core.terms.transforms import TRANSFORMS
from sheetfit.core.terms.transforms.base import Transform
from sheetfit.core.terms.transforms.log import LOG


def _transform(transform: Transform) -> Option:
    values = "none, x, y, both, or names as in y+Price" if transform is LOG else "x, or names"
    return Option(values, transform.help, parse_names)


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
    "time": Option(
        "the name of an x column",
        "Takes this column as the rows' order in time, for the checks, LR_COMPARE and Newey-West.",
        parse_names,
    ),
    "labels": Option(
        "the name of an x column", "Takes this column as the rows' names, for advice.", parse_names
    ),
    "method": choice("Least squares, or gradient descent.", words(*ESTIMATORS)),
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
        "The range for one new case, or for the average of all cases with that x.",
        words("prediction", "mean"),
    ),
}


@dataclass(frozen=True)
class RegressionSpec(Spec):
    NAMES = (
        *("intercept", "degree", *TRANSFORMS, "omit", "categories", "weights"),
        *("method", "rate", "steps", "errors", "lags", *CELL_OPTIONS),
    )

    FOR_ONE_FIT = ("time", "labels")

    settings: Settings = field(default_factory=Settings)
    term: str | None = None
    interval: IntervalKind = "prediction"
