"""Rival models for the same rows, ranked by how well each predicts a row that it hasn't seen."""

import math
from collections.abc import Iterable
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from sheetfit.core.errors import FitError
from sheetfit.core.regression.model import LinearModel
from sheetfit.core.regression.regress import fit_sample
from sheetfit.core.regression.residuals import Residuals
from sheetfit.core.terms.sample import Sample
from sheetfit.core.terms.transforms.log import LOG

_NEAR_TIE = 0.02


class Rival(NamedTuple):
    """A form of the model: the columns of x that are logged, and any that is left out."""

    logs_y: bool
    logged: frozenset[int]
    degree: int
    omitted: int | None = None

    @classmethod
    def of(cls, model: LinearModel) -> Rival:
        logged = frozenset(f.column for f in model.design.numeric if f.transform is LOG)
        return cls(model.design.logs_y, logged, model.settings.degree)


class Score(NamedTuple):
    rival: Rival
    model: LinearModel
    # The leave-one-out RMSE, in y's own units.
    error: float

    def is_simpler_tie(self, best: Score) -> bool:
        is_simpler = self.model.model_freedom < best.model.model_freedom
        return is_simpler and self.error <= best.error * (1 + _NEAR_TIE)


def rank_rivals(
    sample: Sample, given: LinearModel, rivals: Iterable[Rival]
) -> tuple[list[Score], int]:
    """The distinct rivals that can be fitted, best first, and how many rows none was judged on.

    The first must be the straight line. Of two that tie, the earlier wins.
    """
    scores, judged, seen = [], None, set[object]()
    for rival in dict.fromkeys(rivals):
        own = sample if rival.omitted is None else sample.without(rival.omitted)
        try:
            model = _fitted(rival, sample, own, given)
        except FitError:
            if judged is None:
                raise
            continue
        key = (rival.logs_y, rival.omitted, *compress(model.design.labels, ~np.isnan(model.slopes)))
        if key in seen:
            continue
        seen.add(key)
        residuals = Residuals(own, model.design, model.solution)
        if judged is None:
            # No model can predict a category's only row from the others, so none is judged on it.
            judged = residuals.leverage < 1
        error = residuals.leave_one_out_rmse(judged)
        if math.isfinite(error) and math.isfinite(model.adjusted_r2):
            scores.append(Score(rival, model, error))
    assert judged is not None
    return sorted(scores, key=lambda score: score.error), int((~judged).sum())


def _fitted(rival: Rival, sample: Sample, own: Sample, given: LinearModel) -> LinearModel:
    if rival == Rival.of(given) and given.settings.method == "ols":
        return given
    logs = [sample.predictors[column].spare_alias for column in sorted(rival.logged)]
    settings = given.settings.with_log("+".join(["y", *logs] if rival.logs_y else logs))
    return fit_sample(own, replace(settings.by_least_squares(), degree=rival.degree))
