"""What a test did: its outcome against a baseline, and how sure that is."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sheetfit.cells.grid.packing import Cells
from sheetfit.cells.lift.reader import Trial, read_spend, read_trial
from sheetfit.cells.options.specs import LiftSpec
from sheetfit.core.errors import ChoiceError, OutOfRangeError
from sheetfit.core.lift.controls import from_controls
from sheetfit.core.lift.forecast import from_forecast
from sheetfit.core.lift.placebos import Counterfactual
from sheetfit.core.time.unfinished import unfinished_row


class Interval(NamedTuple):
    estimate: float
    lower: float
    upper: float

    def times(self, factor: float) -> Interval:
        return Interval(self.estimate * factor, *sorted([self.lower * factor, self.upper * factor]))


@dataclass(frozen=True, eq=False)
class Lift:
    """For a test that is only planned, each figure that needs its outcome is NaN."""

    trial: Trial
    spec: LiftSpec
    counterfactual: Counterfactual
    spend: float | None

    @property
    def actual(self) -> float:
        trial = self.trial
        return math.nan if trial.is_planned else float(trial.outcome[trial.before :].sum())

    @property
    def baseline(self) -> float:
        return float(self.counterfactual.baseline.sum())

    def interval(self, level: float | None = None) -> Interval:
        lift = self.actual - self.baseline
        margin = self.counterfactual.margin(level or self.spec.level)
        return Interval(lift, lift - margin, lift + margin)

    def roas(self, level: float | None = None) -> Interval:
        return self.interval(level).times(self.per_spend)

    @property
    def per_spend(self) -> float:
        """The ROAS that each unit of lift stands for."""
        return (self.spec.value or 1.0) / (self.spend or math.nan)

    @property
    def per_baseline(self) -> float:
        """The share that each unit of lift stands for. A baseline of losses has no shares."""
        return 1 / self.baseline if self.baseline > 0 else math.nan

    @property
    def p(self) -> float:
        return self.counterfactual.p_value(self.actual - self.baseline)

    @property
    def detectable(self) -> float:
        return self.counterfactual.detectable(self.spec.level)

    @property
    def direction(self) -> int:
        """1 for a clear rise, −1 for a clear fall, and otherwise 0."""
        _, lower, upper = self.interval()
        return int(lower > 0) - int(upper < 0)

    @property
    def is_pause(self) -> bool:
        return self.spend is not None and self.spend < 0

    @property
    def is_contrary(self) -> bool:
        """Whether the outcome clearly moved against the spend, which ads would hardly explain."""
        return self.direction * (self.spend or 0.0) < 0

    @property
    def may_be_unfinished(self) -> bool:
        """Whether the last row is far below those before it, in regions left alone if any are."""
        trial = self.trial
        witness = trial.controls.sum(axis=1) if trial.has_controls else trial.outcome
        return unfinished_row(witness, trial.days)


def analyse_lift(
    test: Cells,
    control: Cells,
    dates: Cells,
    start: Cells,
    end: Cells,
    spend: Cells,
    spec: LiftSpec,
) -> Lift:
    trial, amount = read_trial(test, control, dates, start, end, spec), read_spend(spend)
    if spec.value and amount is None:
        raise ChoiceError("The option value is only for the ROAS; give spend too, or leave it out.")
    history = trial.outcome[: trial.before]
    if trial.has_controls:
        found = from_controls(history, trial.controls, trial.periods, len(trial.tested))
    else:
        found = from_forecast(history, trial.schedule, trial.tested)
    if not (np.isfinite(found.baseline).all() and 0 < found.standard_error < math.inf):
        raise OutOfRangeError
    return Lift(trial, spec, found, amount)


def analyse_typed(ranges: Mapping[str, Cells], spec: LiftSpec) -> Lift:
    """For a report, whose ranges go by their roles, and whose other arguments are options."""
    test, control, dates = ranges["y"], ranges.get("controls"), ranges["dates"]
    return analyse_lift(test, control, dates, spec.start, spec.end, spec.spend, spec)
