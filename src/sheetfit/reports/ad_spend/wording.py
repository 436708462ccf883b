"""How the Ad spend ROI report names and shows its amounts."""

import math
import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sheetfit.analyses.ad_spend.result import AdSpend
from sheetfit.core.arrays import Mask
from sheetfit.core.text import counted, listed
from sheetfit.core.time.calendar import date_in_words
from sheetfit.reports.document import Figure
from sheetfit.reports.figures import amount, multiple, quantity_of
from sheetfit.reports.quantities import Quantity, short_names

# Things that ads are bought to bring. A header that ends in one of them names a count.
_COUNTED = re.compile(
    r"(?<![a-z])(customer|client|order|lead|conversion|purchase|transaction|unit|sign[- ]?up|"
    r"subscriber|subscription|install|download|user|member|visit|visitor|session|click|call|"
    r"application|registration|trial|quote|ticket|appointment|demo)s$"
)
_MONEY = re.compile(r"revenue|sales|value|profit|margin|income|turnover|spend|[$€£]")
# Sales, unlike these, may be in units.
_SURELY_MONEY = re.compile(r"(?i)revenue|turnover|profit|income")
_MOST_NAMES, _LONG_NAME = 3, 24
_SEPARATOR = re.compile(r"[-–|:/_] *")


@dataclass(frozen=True)
class Wording:
    fit: AdSpend

    @cached_property
    def names(self) -> list[str]:
        """Long names lose any opening that they all share, such as "Paid Social - "."""
        names = self.fit.ads.channels
        openings = (names[0][: found.end()] for found in _SEPARATOR.finditer(names[0]))
        shared = [o for o in openings if all(n.startswith(o) and n != o for n in names)]
        if shared and len(names) > 1 and max(map(len, names)) > _LONG_NAME:
            names = [name.removeprefix(shared[-1]) for name in names]
        return short_names(names)

    @property
    def baseline_name(self) -> str:
        """The baseline takes in the channels that can't be measured."""
        others = "other ads" if any(self.fit.evidence.is_measured) else "ads"
        return f"Baseline and {others}" if self.has_unmeasured else "Baseline"

    @property
    def has_unmeasured(self) -> bool:
        """Whether the model credits any channel whose effect can't be told."""
        return bool((self.fit.model.varies & ~np.array(self.fit.evidence.is_measured)).any())

    @cached_property
    def outcome(self) -> Quantity:
        """Money takes the currency of the spend if it has none of its own."""
        own, spend = self._as_given
        return own if self.is_count or own.has_currency else Quantity(own.name, spend.number_format)

    @cached_property
    def money(self) -> Quantity:
        outcome, own = self._as_given
        return own if self.is_count or own.has_currency else outcome

    @cached_property
    def is_count(self) -> bool:
        history, (outcome, _) = self.fit.ads.history, self._as_given
        if self.fit.spec.value or outcome.has_currency:
            return self.fit.value != 1
        rows = history.fitted_rows
        is_small = 0 < history.outcome[rows].sum() < history.spend[rows].sum()
        return bool(self._noun or (is_small and not _SURELY_MONEY.search(outcome.name)))

    @property
    def each(self) -> str:
        """One unit of a count, as it follows its cost."""
        if not self._noun:
            return f"for each unit of {self.outcome.name}"
        return f"{'an' if self._noun[0] in 'aeio' else 'a'} {self._noun}"

    @property
    def outcome_heading(self) -> str:
        return self.outcome.name[:1].upper() + self.outcome.name[1:]

    @cached_property
    def by_spend(self) -> list[int]:
        """The channels, with the largest spend first."""
        order: list[int] = (-self.fit.evidence.spend[:-1]).argsort(kind="stable").tolist()
        return order

    @property
    def ratio_name(self) -> str:
        return f"Cost per {self._noun or 'unit'}" if self.is_count else "ROAS"

    @property
    def per_period(self) -> str:
        history = self.fit.ads.history
        return "for each row" if history.calendar is None else f"a {history.unit}"

    @property
    def is_from_today(self) -> bool:
        return self.fit.ads.history.calendar is not None and self.fit.spec.current == "recent"

    @property
    def current_name(self) -> str:
        return "Today" if self.is_from_today else "Average"

    @property
    def current_split(self) -> str:
        return "today's split" if self.is_from_today else "the average split"

    @property
    def span(self) -> str:
        """The rows that the figures cover."""
        return self.span_of(self.fit.evidence.rows)

    def span_of(self, periods: Mask) -> str:
        history, rows = self.fit.ads.history, np.flatnonzero(periods)
        count = counted(len(rows), history.unit)
        if history.days is None:
            return count
        return f"{count}, {self.date_of(rows[0])} to {self.date_of(rows[-1])}"

    def date_of(self, row: int | np.intp) -> str:
        ads = self.fit.ads
        if ads.dates is None or ads.dates.are_numbered:
            return ads.data.describe(int(ads.sources[row]))
        return date_in_words(ads.dates.days[ads.sources[row]], ads.history.days)

    def spent(self, value: float, digits: int = 3) -> Figure:
        return amount(self.money, value, digits)

    def brought(self, value: float, digits: int = 3) -> Figure:
        return amount(self.outcome, value, digits)

    def of_outcome(self, value: float, digits: int = 2) -> str:
        size = self.brought(value, digits).text
        return f"{size} {self._noun}s" if self._noun else f"{size} of {self.outcome.name}"

    def ratios(self, index: int) -> list[float]:
        """The outcome for each unit of a channel's spend or of the total, and its bounds."""
        evidence = self.fit.evidence
        returns = (evidence.contribution, evidence.lower, evidence.upper)
        return [float(values[index] / evidence.measured_spend[index]) for values in returns]

    def ratio(self, per_spend: float) -> Figure:
        """The outcome for each unit of spend, as a multiple or, for a count, as its cost."""
        if math.isnan(per_spend) or (self.is_count and per_spend <= 0):
            return Figure(math.nan, text="n/a")
        return self.spent(1 / per_spend) if self.is_count else multiple(per_spend)

    def ratio_range(self, lower: float, upper: float) -> str:
        if math.isnan(upper):
            return ""
        if not self.is_count:
            return f"{self.ratio(lower).text} to {self.ratio(upper).text}"
        if upper <= 0:
            return ""
        least = self.ratio(upper).text
        return f"{least} to {self.ratio(lower).text}" if lower > 0 else f"{least} or more"

    def channels(self, indexes: list[int]) -> str:
        """Their names or, if they are many, their number."""
        if len(indexes) > _MOST_NAMES:
            return counted(len(indexes), "channel")
        return listed([self.names[index] for index in indexes])

    @cached_property
    def _as_given(self) -> tuple[Quantity, Quantity]:
        data = self.fit.ads.data
        first = self.fit.ads.columns[0]
        spend = quantity_of(data.predictors[first].name, data.rows.strips[first])
        return quantity_of(data.y_name, data.y_strip), spend

    @cached_property
    def _noun(self) -> str:
        name = self.fit.ads.data.y_name.strip().lower()
        found = _COUNTED.search(name)
        return found[1] if found and not _MONEY.search(name) else ""


def share(value: float, sign: str = "") -> Figure:
    is_signed = bool(sign) and abs(value) >= 0.005
    text = f"{value:+.0%}" if is_signed else f"{abs(value):.0%}"
    return Figure(value, "+0%;-0%;0%" if is_signed else "0%;0%", text)
