"""Rival models for the same rows, ranked by how well each predicts rows that it hasn't seen."""

import math
from collections.abc import Iterable
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from sheetfit.core.arrays import Floats, lengths
from sheetfit.core.errors import FitError
from sheetfit.core.regression.model import LinearModel
from sheetfit.core.regression.regress import fit_sample
from sheetfit.core.terms.sample import Sample
from sheetfit.core.terms.transforms.log import LOG

_NEAR_TIE, _CLEAR_WIN = 0.02, 0.1
_FEWEST_TIMES = 12
_CUT_OFFS = (0.55, 0.65, 0.75)
# A polynomial that wins narrowly on past rows often runs away on the next.
_CURVE_HANDICAP = 2.0


class Rival(NamedTuple):
    """A form of the model: the columns of x that are logged, and any that is left out."""

    logs_y: bool
    logged: frozenset[int]
    degree: int
    omitted: int | None = None
    has_products: bool = True

    @classmethod
    def of(cls, model: LinearModel) -> Rival:
        logged = frozenset(f.column for f in model.design.numeric if f.transform is LOG)
        return cls(model.design.logs_y, logged, model.settings.degree)


class Score(NamedTuple):
    rival: Rival
    model: LinearModel
    # Of rows that the fit hadn't seen, in y's own units, with each one's share of the weight.
    misses: Floats
    shares: Floats
    # Its error counts this many times over in the ranking.
    handicap: float

    @property
    def error(self) -> float:
        return float(lengths(self.misses * np.sqrt(self.shares)))

    @property
    def mean_absolute_error(self) -> float:
        return float(abs(self.misses) @ self.shares)

    def is_simpler_tie(self, best: Score) -> bool:
        is_simpler = self.model.model_freedom < best.model.model_freedom
        return is_simpler and self.error <= best.error * (1 + _NEAR_TIE)


class Ranking(NamedTuple):
    # The best first. Of two that tie, the earlier wins.
    scores: list[Score]
    unjudged_rows: int
    is_in_time: bool

    @property
    def turns_on_one_row(self) -> bool:
        """Whether another model would win clearly without one of the rows."""
        if len(self.scores) < 2 or self.is_in_time:
            return False
        squares = np.array([score.misses**2 * score.shares for score in self.scores])
        without = squares.sum(axis=1, keepdims=True) - squares
        return bool((without[1:].min(axis=0) < without[0] * (1 - _CLEAR_WIN) ** 2).any())


def rank_rivals(sample: Sample, given: LinearModel, rivals: Iterable[Rival]) -> Ranking:
    """Rank the distinct rivals that can be fitted. The first must be the straight line."""
    scores, judged, seen = [], None, set[object]()
    time = sample.time
    is_in_time = _can_score_later_rows(sample, given)
    curves_in_time = time is not None and any((column == time).all() for column in sample.x.T)
    for rival in dict.fromkeys(rivals):
        own = sample if rival.omitted is None else sample.without(rival.omitted)
        try:
            model = _fitted(rival, sample, own, given)
            misses, shares = (
                _later_misses(model, own) if is_in_time else _left_out_misses(model, own)
            )
        except FitError:
            if judged is None:
                raise
            continue
        key = (rival.logs_y, rival.omitted, *compress(model.design.labels, ~np.isnan(model.slopes)))
        if key in seen:
            continue
        seen.add(key)
        if judged is None:
            # No model can predict a category's only row from the others, so none is judged on it.
            judged = ~np.isnan(misses)
        handicap = _CURVE_HANDICAP if curves_in_time and rival.degree > 1 else 1.0
        score = Score(rival, model, misses[judged], shares[judged] / shares[judged].sum(), handicap)
        if judged.any() and math.isfinite(score.error) and math.isfinite(model.adjusted_r2):
            scores.append(score)
    assert judged is not None
    scores.sort(key=lambda score: score.error * score.handicap)
    return Ranking(scores, int((~judged).sum()), is_in_time)


def _can_score_later_rows(sample: Sample, given: LinearModel) -> bool:
    """The earlier rows must be enough for a fit, and hold every category and flag of the later."""
    if sample.time is None or len(np.unique(sample.time)) < _FEWEST_TIMES:
        return False
    try:
        line = _fitted(Rival(False, frozenset(), 1), sample, sample, given)
        return not np.isnan(_later_misses(line, sample)[0]).any()
    except FitError:
        return False


def _left_out_misses(model: LinearModel, sample: Sample) -> tuple[Floats, Floats]:
    return model.residuals_of(sample).leave_one_out_misses, sample.shares


def _later_misses(model: LinearModel, sample: Sample) -> tuple[Floats, Floats]:
    """Predict a quarter of the times from all before them, at each of a few cut-offs."""
    assert sample.time is not None
    times, misses, shares = np.unique(sample.time, return_inverse=True)[1], [], []
    count = times.max() + 1
    for cut in (round(share * count) for share in _CUT_OFFS):
        later = np.flatnonzero((times >= cut) & (times < cut + count / 4))
        earlier = fit_sample(sample.take(np.flatnonzero(times < cut)), model.settings, model.design)
        misses.append(sample.y[later] - earlier.predict_at(sample.x[later]))
        shares.append(sample.shares[later])
    return np.concatenate(misses), np.concatenate(shares)


def _fitted(rival: Rival, sample: Sample, own: Sample, given: LinearModel) -> LinearModel:
    if rival == Rival.of(given) and given.settings == given.settings.by_least_squares():
        return given
    logs = [sample.predictors[column].spare_alias for column in sorted(rival.logged)]
    settings = given.settings.with_log("+".join(["y", *logs] if rival.logs_y else logs))
    interact = settings.interact if rival.has_products else None
    return fit_sample(
        own, replace(settings.by_least_squares(), degree=rival.degree, interact=interact)
    )
