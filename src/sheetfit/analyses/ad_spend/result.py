"""The ad-spend model fitted to cells, and the evidence for each channel."""

import re
from dataclasses import dataclass, replace

import numpy as np

from sheetfit.analyses.cache import recall
from sheetfit.cells.ad_spend.experiments import read_experiments
from sheetfit.cells.ad_spend.reader import AdSpendData, read_ad_spend
from sheetfit.cells.ad_spend.spans import rows_between
from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.cells.grid.packing import Cells
from sheetfit.cells.options.specs import AdSpendSpec, TableReading
from sheetfit.core.ad_spend.appraisal import Appraisal, appraise
from sheetfit.core.ad_spend.evidence import Evidence, evidence_within, weigh_evidence
from sheetfit.core.ad_spend.model import AdSpendModel
from sheetfit.core.ad_spend.short_exports import Absence, changes_advice, possible_absences
from sheetfit.core.arrays import Floats, Mask
from sheetfit.core.text import quoted

_NET_OF_SPEND = re.compile(r"(?i)\b(?:net|operating)[ _](?:profit|income)\b|\bEBIT(?:DA)?\b")


@dataclass(frozen=True, eq=False)
class AdSpend:
    ads: AdSpendData
    spec: AdSpendSpec
    appraisal: Appraisal
    evidence: Evidence
    # Blank spend at either end that changes the advice, with the evidence if the channel ran on.
    doubts: list[tuple[Absence, Evidence]]

    @property
    def model(self) -> AdSpendModel:
        return self.appraisal.model

    @property
    def current(self) -> Floats:
        """The spend on each channel for one period, which advice starts from."""
        history = self.ads.history
        return history.mean_spend if self.spec.current == "all" else history.recent_spend

    @property
    def value(self) -> float:
        """Money for each unit of the outcome."""
        return self.spec.value or 1.0

    def within(self, rows: Mask) -> AdSpend:
        """The same fit, with the evidence for only those periods."""
        evidence = evidence_within(self.appraisal, self.evidence, rows, self.spec.level)
        return replace(self, evidence=evidence)

    def as_dated(self) -> AdSpend:
        """The fit within the options from and to, if either is given."""
        first, last = self.spec.from_, self.spec.to
        return self.within(rows_between(self.ads, first, last)) if first or last else self

    def roas(self, returns: Floats) -> Floats:
        """Returns for each channel and their total, as money for each unit of spend."""
        spend = self.evidence.measured_spend
        return returns * self.value / np.where(spend > 0, spend, np.nan)


def analyse_ad_spend(
    outcome: Cells,
    spend: Cells,
    dates: Cells,
    controls: Cells,
    spec: AdSpendSpec,
    tests: Cells = None,
) -> AdSpend:
    ads, appraisal, absences = recall(
        _fitted,
        spec.reading,
        spec.curve == "linear",
        1.0 if tests is None else spec.value or 1.0,
        outcome=outcome,
        spend=spend,
        dates=dates,
        controls=controls,
        tests=tests,
    )
    history, margin = ads.history, spec.margin
    rows = history.fitted_rows
    if margin and spec.value is None and history.outcome[rows].sum() < history.spend[rows].sum():
        raise RefusalError(
            VALUE,
            f"{quoted(ads.data.y_name)} sums to less than the spend, so it may count units and "
            'not money; give the money for each, as in "value=25", or "value=1" if it is money.',
            remedy="value=1",
        )
    break_even = 1 / margin / (spec.value or 1.0) if margin else 0.0
    evidence = weigh_evidence(appraisal, spec.level, break_even)
    rivals = [(a, weigh_evidence(a.if_running, spec.level, break_even)) for a in absences]
    doubts = [
        (a, rival)
        for a, rival in rivals
        if a.is_likely or changes_advice(evidence, rival, break_even)
    ]
    if doubts:
        statuses = evidence.statuses.copy()
        for absence, _ in doubts:
            statuses[absence.channel] = statuses[-1] = "short export"
        evidence = replace(evidence, statuses=statuses)
    return AdSpend(ads, spec, appraisal, evidence, doubts)


def _fitted(
    reading: TableReading,
    is_linear: bool,
    value: float,
    outcome: Cells,
    spend: Cells,
    dates: Cells,
    controls: Cells,
    tests: Cells,
) -> tuple[tuple[AdSpendData, Appraisal, list[Absence]], int]:
    ads = read_ad_spend(outcome, spend, dates, controls, reading)
    if not is_linear and _NET_OF_SPEND.search(ads.data.y_name):
        raise RefusalError(
            VALUE,
            f"{quoted(ads.data.y_name)} seems to have the ad spend taken off already, which would "
            "count it twice; use revenue or gross profit, or rename the column if it doesn't.",
        )
    if tests is not None:
        experiments = read_experiments(tests, ads, value)
        ads = replace(ads, history=replace(ads.history, experiments=experiments))
    history = ads.history
    appraisal = appraise(history, is_linear)
    absences = [] if reading.exports else list(possible_absences(appraisal, ads.is_blank))
    # The dates and the controls are read for every row of the data, and again for the history.
    rows, width = len(ads.data.y) + len(history.outcome), history.controls.shape[1] + 4
    fits = (1 + len(absences)) * (1 + len(appraisal.fits))
    models = fits * (history.spend.nbytes + appraisal.model.root.nbytes)
    return (ads, appraisal, absences), ads.data.byte_count + models + 24 * rows * width
