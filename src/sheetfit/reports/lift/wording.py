"""How the Lift test report names its regions, and shows its amounts and dates."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from sheetfit.analyses.lift import Interval, Lift
from sheetfit.core.text import counted, listed
from sheetfit.core.time.calendar import PERIODS, date_in_words
from sheetfit.reports.document import Figure
from sheetfit.reports.figures import amount, percentage, quantity_of
from sheetfit.reports.quantities import Quantity, short_names

_MOST_NAMES = 3


@dataclass(frozen=True)
class Wording:
    lift: Lift

    @cached_property
    def outcome(self) -> Quantity:
        regions = self.lift.trial.regions
        return quantity_of(regions.names[0], regions.strips[0])

    @property
    def tested(self) -> str:
        regions = self.lift.trial.regions
        return _named(regions.names[: regions.tested], "test region")

    @property
    def controls(self) -> str:
        regions = self.lift.trial.regions
        return _named(regions.names[regions.tested :], "control region")

    @property
    def event(self) -> str:
        return "pause" if self.lift.is_pause else "test"

    @property
    def unit(self) -> str:
        return self.lift.trial.schedule.unit

    @property
    def length(self) -> str:
        return counted(len(self.lift.trial.tested), self.unit)

    @property
    def has_shares(self) -> bool:
        return math.isfinite(self.lift.per_baseline)

    @property
    def date_format(self) -> str:
        return "0" if self.unit == "period" else "yyyy-mm-dd"

    def span(self, first: float, last: float) -> str:
        return " to ".join(dict.fromkeys(map(self._date, (first, last))))

    def _date(self, day: float) -> str:
        if self.unit == "period":
            return f"period {day:.0f}"
        return date_in_words(day, PERIODS.get(self.unit))

    def amount(self, value: float, digits: int = 3) -> Figure:
        return amount(self.outcome, value, digits)

    def money(self, value: float) -> Figure:
        """Spend is in the outcome's currency, unless that counts things that have a value."""
        quantity = Quantity("") if self.lift.spec.value else self.outcome
        return amount(quantity, value)

    def size(self, value: float) -> Figure:
        """A lift as a share of the baseline or, where that has no shares, as an amount."""
        return (
            percentage(value * self.lift.per_baseline) if self.has_shares else self.amount(value, 2)
        )


def likely(interval: Interval, shown: Callable[[float], Figure]) -> str:
    lower, upper = shown(interval.lower).text, shown(interval.upper).text
    return f"likely {lower}" if lower == upper else f"likely {lower} to {upper}"


def _named(names: Sequence[str], kind: str) -> str:
    if len(names) > _MOST_NAMES:
        return f"the {counted(len(names), kind)}"
    return listed(short_names(names))
