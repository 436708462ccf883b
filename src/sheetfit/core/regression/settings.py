"""The choices that define a regression. A confidence level is none of them."""

import math
from dataclasses import dataclass, fields, replace

from sheetfit.core.errors import ChoiceError
from sheetfit.core.terms.choice import MAX_DEGREE, TermSettings
from sheetfit.core.terms.transforms.log import LOG

MAX_STEPS = 1_000_000


@dataclass(frozen=True)
class Settings(TermSettings):
    # A key of ESTIMATORS, and the settings of gradient descent.
    method: str = "ols"
    rate: float | None = None
    steps: int | None = None
    # Ridge regression's, on the scale of the sum of squared residuals.
    penalty: float | None = None
    # A key of COVARIANCES, and the setting of Newey-West.
    errors: str = "classic"
    lags: int | None = None

    def by_least_squares(self) -> Settings:
        """The same terms, with the default estimator and covariance."""
        return Settings(**{each.name: vars(self)[each.name] for each in fields(TermSettings)})

    @property
    def given(self) -> set[str]:
        """The options that differ from their defaults."""
        changed = {name for name, value in vars(self).items() if value != vars(_USUAL)[name]}
        return changed.union(name for name, _ in self.transforms)

    def with_log(self, columns: str) -> Settings:
        """`columns` names those to log, in place of any that are, and may be empty."""
        transforms = dict(self.transforms) | {LOG.name: columns}
        return replace(self, transforms=tuple(pair for pair in transforms.items() if pair[1]))

    def require_valid(self) -> None:
        if not 1 <= self.degree <= MAX_DEGREE:
            raise _invalid("degree", f"a whole number from 1 to {MAX_DEGREE}", self.degree)
        if self.rate is not None and not 0 < self.rate < math.inf:
            raise _invalid("rate", "above zero", self.rate)
        if self.penalty is not None and not 0 < self.penalty < math.inf:
            raise _invalid("penalty", "above zero", self.penalty)
        if self.steps is not None and not 1 <= self.steps <= MAX_STEPS:
            raise _invalid("steps", f"from 1 to {MAX_STEPS:,}", self.steps)
        if self.lags is not None and self.lags < 0:
            raise _invalid("lags", "a whole number, 0 or more", self.lags)
        if self.method != "gd" and (self.rate, self.steps) != (None, None):
            raise ChoiceError("rate and steps apply only to gradient descent; add method=gd.")
        if self.errors != "newey-west" and self.lags is not None:
            raise ChoiceError(
                "lags applies only to Newey-West errors; add errors=newey-west. "
                "To lag a column, the option is lag, as in lag=GDP:2."
            )
        if self.method != "ridge" and self.penalty is not None:
            raise ChoiceError("penalty applies only to ridge regression; add method=ridge.")


_USUAL = Settings()


def _invalid(name: str, wanted: str, value: float) -> ChoiceError:
    return ChoiceError(f"{name} must be {wanted}, but is {value!r}.")
