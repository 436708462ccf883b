"""The choices that define a model."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from operator import attrgetter, is_
from typing import Literal, Self, TypeAlias, get_args

import numpy as np

from sheetfit.core.errors import ChoiceError

MAX_DEGREE = 10
MAX_STEPS = 1_000_000

Method: TypeAlias = Literal["ols", "gd"]
Errors: TypeAlias = Literal["classic", "hc1", "hc3", "newey-west"]
METHODS, ERRORS = get_args(Method), get_args(Errors)


@dataclass(frozen=True)
class Settings:
    intercept: bool = True
    degree: int = 1
    log: str = "none"
    method: Method = "ols"
    rate: float | None = None
    steps: int | None = None
    errors: Errors = "classic"
    lags: int | None = None
    level: float = 0.95

    def by_least_squares(self) -> Self:
        """The same model with classic errors and no descent, which would end at the same place."""
        return replace(self, method="ols", rate=None, steps=None, errors="classic", lags=None)

    def require_valid(self) -> None:
        values = _values(self)
        if all(map(is_, values, _DEFAULTS)):
            return
        for (name, (is_valid, wanted)), value, default in zip(
            _RULES.items(), values, _DEFAULTS, strict=True
        ):
            if value is not default and not is_valid(value):
                raise ChoiceError(f"{name} must be {wanted}, but is {value!r}.")
        if self.method != "gd" and (self.rate, self.steps) != (None, None):
            raise ChoiceError("rate and steps apply only to gradient descent; add method=gd.")
        if self.errors != "newey-west" and self.lags is not None:
            raise ChoiceError("lags applies only to Newey-West errors; add errors=newey-west.")


_RULES: dict[str, tuple[Callable[[object], bool], str]] = {
    "intercept": (lambda v: isinstance(v, bool | np.bool_), "True or False"),
    "degree": (lambda v: _is_whole(v, 1, MAX_DEGREE), f"a whole number from 1 to {MAX_DEGREE}"),
    "log": (lambda v: isinstance(v, str), 'text, such as "both" or "y+Price"'),
    "method": (lambda v: v in METHODS, "ols or gd"),
    "rate": (lambda v: _is_between(v, 0, math.inf), "above zero"),
    "steps": (lambda v: _is_whole(v, 1, MAX_STEPS), f"from 1 to {MAX_STEPS:,}"),
    "errors": (lambda v: v in ERRORS, "classic, hc1, hc3 or newey-west"),
    "lags": (lambda v: _is_whole(v, 0, math.inf), "a whole number, 0 or more"),
    "level": (lambda v: _is_between(v, 0, 1), "between 0 and 1, as in 0.95"),
}
_values = attrgetter(*_RULES)
_DEFAULTS = _values(Settings())


def _is_whole(value: object, lowest: int, highest: float) -> bool:
    return isinstance(value, int | np.integer) and bool(lowest <= value <= highest)


def _is_between(value: object, low: float, high: float) -> bool:
    return isinstance(value, int | float | np.floating) and bool(low < value < high)
