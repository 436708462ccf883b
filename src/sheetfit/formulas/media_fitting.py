"""From cells to a fitted model of ad spend."""

from dataclasses import dataclass, replace

import numpy as np

from sheetfit.cells.ad_spend.reader import MediaData, read_media
from sheetfit.cells.errors import VALUE, RefusalError
from sheetfit.cells.grid.packing import Cells
from sheetfit.cells.options import Options
from sheetfit.core.arrays import Floats
from sheetfit.core.media.evidence import Evidence, weigh_evidence
from sheetfit.core.media.fitting import fit_media
from sheetfit.core.media.model import MediaModel
from sheetfit.core.media.short_exports import Absence, changes_advice, possible_absences
from sheetfit.core.text import quoted
from sheetfit.formulas.cache import recall


@dataclass(frozen=True, eq=False)
class MediaFit:
    media: MediaData
    options: Options
    model: MediaModel
    evidence: Evidence
    # Blank spend at either end that changes the advice, with the evidence if the channel ran on.
    doubts: list[tuple[Absence, Evidence]]

    @property
    def value(self) -> float:
        """Money for each unit of the outcome."""
        return self.options.value or 1.0

    def roas(self, returns: Floats) -> Floats:
        """Returns for each channel and their total, as money for each unit of spend."""
        spend = self.evidence.measured_spend
        return returns * self.value / np.where(spend > 0, spend, np.nan)


def fit_media_cells(
    outcome: Cells, spend: Cells, dates: Cells, controls: Cells, options: Options
) -> MediaFit:
    media, model, absences = recall(
        _fitted, options, outcome=outcome, spend=spend, dates=dates, controls=controls
    )
    history, margin = media.history, options.margin
    rows = history.fitted_rows
    if margin and options.value is None and history.outcome[rows].sum() < history.spend[rows].sum():
        raise RefusalError(
            VALUE,
            f"{quoted(media.data.y_name)} sums to less than the spend, so it may count units and "
            'not money; give the money for each, as in "value=25", or "value=1" if it is money.',
            remedy="value=1",
        )
    break_even = 1 / margin / (options.value or 1.0) if margin else 0.0
    evidence = weigh_evidence(model, options.level, break_even)
    rivals = [(a, weigh_evidence(a.if_running, options.level, break_even)) for a in absences]
    doubts = [(a, rival) for a, rival in rivals if changes_advice(evidence, rival, break_even)]
    if doubts:
        statuses = evidence.statuses.copy()
        for absence, _ in doubts:
            statuses[absence.channel] = statuses[-1] = "short export"
        evidence = replace(evidence, statuses=statuses)
    return MediaFit(media, options, model, evidence, doubts)


def _fitted(
    options: Options, outcome: Cells, spend: Cells, dates: Cells, controls: Cells
) -> tuple[tuple[MediaData, MediaModel, list[Absence]], int]:
    media = read_media(outcome, spend, dates, controls, options)
    history = media.history
    model = fit_media(history, options.curve == "linear")
    absences = [] if options.exports else list(possible_absences(model, media.is_blank))
    # The dates and the controls are read for every row of the data, and again for the history.
    rows, width = len(media.data.y) + len(history.outcome), history.controls.shape[1] + 4
    models = (1 + len(absences)) * (history.spend.nbytes + model.root.nbytes)
    return (media, model, absences), media.data.byte_count + models + 24 * rows * width
