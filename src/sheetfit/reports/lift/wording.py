"""How the Lift test report names its regions, and shows its amounts and dates."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from sheetfit.analyses.lift import Interval, Lift
from sheetfit.cells.text.currency_names import currency_format
from sheetfit.core.text import counted, listed
from sheetfit.core.time.calendar import PERIODS, date_in_words
from sheetfit.reports.document import Figure
from sheetfit.reports.quantities import Quantity, decimals_for, short, short_names

_MOST_NAMES = 3


@dataclass(frozen=True)
class Wording:
    lift: Lift

    @cached_property
    def outcome(self) -> Quantity:
        regions = self.lift.trial.regions
        own = Quantity(short(regions.names[0]), regions.strips[0].number_format)
        named = "" if own.has_currency else currency_format(regions.names[0])
        return Quantity(own.name, named or own.number_format)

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
        return Figure(value, *self.outcome.compact(value, digits))

    def money(self, value: float) -> Figure:
        """Spend is in the outcome's currency, unless that counts things that have a value."""
        quantity = Quantity("") if self.lift.spec.value else self.outcome
        return Figure(value, *quantity.compact(value, 3))

    def size(self, value: float) -> Figure:
        """A lift as a share of the baseline or, where that has no shares, as an amount."""
        return share(value * self.lift.per_baseline) if self.has_shares else self.amount(value, 2)


def share(value: float) -> Figure:
    decimals = _decimals(100 * value)
    text = f"{value:,.{decimals}%}".replace("-", "−")
    return Figure(value, f"{_digits(decimals)}%", text)


def ratio(value: float) -> Figure:
    decimals = _decimals(value)
    text = f"{value:,.{decimals}f}×".replace("-", "−")
    return Figure(value, f'{_digits(decimals)}"×"', text)


def likely(interval: Interval, shown: Callable[[float], Figure]) -> str:
    lower, upper = shown(interval.lower).text, shown(interval.upper).text
    return f"likely {lower}" if lower == upper else f"likely {lower} to {upper}"


def _decimals(value: float) -> int:
    """Two digits, so that a bound just clear of zero doesn't read as zero."""
    return min(max(decimals_for(value) - 1, 0), 6) if math.isfinite(value) else 0


def _digits(decimals: int) -> str:
    return f"#,##0.{'0' * decimals}".rstrip(".")


def _named(names: Sequence[str], kind: str) -> str:
    if len(names) > _MOST_NAMES:
        return f"the {counted(len(names), kind)}"
    return listed(short_names(names))
