"""A channel with no spend at either end of the history, whose export may just be short."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sheetfit.core.ad_spend.appraisal import Appraisal, appraise
from sheetfit.core.ad_spend.evidence import Evidence
from sheetfit.core.ad_spend.model import AdSpendModel
from sheetfit.core.arrays import Mask
from sheetfit.core.time.autocorrelation import prais_winsten

# The outcome shows that the channel really was off, once that fits better by this much deviance.
_RULED_OUT = 6.0
# A ROAS that moves by the first share matters if a verdict changes, and by the second always.
_NOTICEABLE, _LARGE = 0.1, 0.25


class Absence(NamedTuple):
    channel: int
    # The rows of the history in which its spend is blank.
    rows: range
    # The fit if it spent in them as it did in the periods next to them.
    if_running: Appraisal
    # Whether the outcome all but shows that it was running.
    is_likely: bool

    @property
    def is_at_start(self) -> bool:
        return self.rows.start == 0


def possible_absences(appraisal: Appraisal, is_blank: Mask) -> Iterator[Absence]:
    """Find the absences that the outcome doesn't rule out. `is_blank` is by row and channel."""
    model = appraisal.fits[0]
    history = model.history
    for channel in range(is_blank.shape[1]) if history.calendar is not None else ():
        filled = np.flatnonzero(~is_blank[:, channel])
        if len(filled) == 0:
            continue
        running = history.spend[filled[0] : filled[-1] + 1, channel]
        longest_pause, count = np.diff(filled).max(initial=1) - 1, max(history.quarter, 3)
        for rows, usual in (
            (range(filled[0]), running[:count].mean()),
            (range(filled[-1] + 1, len(is_blank)), running[-count:].mean()),
        ):
            if len(rows) > longest_pause and usual > 0:
                spend = history.spend.copy()
                spend[rows, channel] = usual * history.is_recorded[rows]
                if_running = appraise(replace(history, spend=spend), model.form.is_linear)
                loss = _deviance(if_running.fits[0]) - _deviance(model)
                if loss < _RULED_OUT:
                    yield Absence(channel, rows, if_running, loss < -2 * _RULED_OUT)


def changes_advice(given: Evidence, other: Evidence, break_even: float) -> bool:
    """Whether any channel that either model measures gets a clearly different ROAS or verdict."""
    roas, other_roas = (
        e.contribution / np.where(e.measured_spend > 0, e.measured_spend, np.nan)
        for e in (given, other)
    )
    change = abs(roas - other_roas) / np.fmax(abs(roas), abs(other_roas))
    statuses, other_statuses = np.array(given.statuses), np.array(other.statuses)
    crosses_break_even = (roas > break_even) != (other_roas > break_even)
    has_other_verdict = (statuses != other_statuses) | crosses_break_even
    matters = change > np.where(has_other_verdict, _NOTICEABLE, _LARGE)
    is_measured = (statuses == "clear") | (other_statuses == "clear")
    # The last entry is the total of the channels.
    return bool((matters & is_measured)[:-1].any())


def _deviance(model: AdSpendModel) -> float:
    """Minus twice the log likelihood of its AR(1) errors, apart from a constant."""
    autocorrelation = model.noise.autocorrelation
    # Every row counts in full, as the rows of an absence may well look odd.
    shocks = prais_winsten(model.residuals, model.noise.rows, autocorrelation)
    return len(shocks) * float(np.log(shocks @ shocks / model.freedom * (1 - autocorrelation**2)))
