"""An advertiser's record, with a row for every period in order, or for each separate case."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sheetfit.core.arrays import Floats, Indexes, Mask
from sheetfit.core.time.calendar import YEAR, Calendar


class Experiment(NamedTuple):
    """What a test found that a channel brought in some rows, for each unit of the spend tested."""

    channel: int
    rows: Mask
    estimate: float
    error: float
    # The share of those rows' spend that would have run anyway, if only the extra was tested.
    untested_share: float = 0.0
    # Whether other tests of the channel found something else.
    is_disputed: bool = False


@dataclass(frozen=True, eq=False)
class History:
    # NaN in a row that can't be fitted. Its spend still carries over.
    outcome: Floats
    spend: Floats
    # Numeric terms, with NaN only where the outcome has it.
    controls: Floats
    # False for a period that the user has no row for.
    is_recorded: Mask
    # False for those, and for a row whose spend is partly unknown. Such spend counts as 0.
    is_spend_known: Mask
    calendar: Calendar | None
    experiments: tuple[Experiment, ...] = ()

    @property
    def is_tested(self) -> Mask:
        return np.isin(np.arange(self.spend.shape[1]), [each.channel for each in self.experiments])

    @cached_property
    def fitted_rows(self) -> Indexes:
        return np.flatnonzero(~np.isnan(self.outcome))

    @property
    def unit(self) -> str:
        return "row" if self.calendar is None else self.calendar.unit

    @property
    def days(self) -> float | None:
        return None if self.calendar is None else self.calendar.days

    @cached_property
    def mean_spend(self) -> Floats:
        mean: Floats = self.spend[self.is_spend_known].mean(axis=0)
        return mean

    @cached_property
    def recent_spend(self) -> Floats:
        mean: Floats = self.spend[self.is_recent].mean(axis=0)
        return mean

    @cached_property
    def is_recent(self) -> Mask:
        """The periods of the last quarter whose spend is known. For separate cases, all rows."""
        first = 0 if self.calendar is None else len(self.outcome) - self.quarter
        return self.is_spend_known & (np.arange(len(self.outcome)) >= first)

    @property
    def quarter(self) -> int:
        """How many periods make a quarter of a year. Numbered periods count as weeks."""
        return min(max(round(YEAR / 4 / (self.days or 7)), 1), len(self.outcome))
