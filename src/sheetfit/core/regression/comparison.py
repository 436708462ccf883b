"""Rival models for the same rows, ranked by how well each predicts rows that it hasn't seen."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from sheetfit.core.arrays import Floats, Indexes, lengths
from sheetfit.core.errors import FitError
from sheetfit.core.regression.downdating import changes, left_out_misses, losses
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
    # How many slopes it has.
    size: int
    adjusted_r2: float
    # Of rows that the fit hadn't seen, in y's own units, with each one's share of the weight.
    misses: Floats
    shares: Floats
    # Its error counts this many times over in the ranking.
    handicap: float = 1.0

    @property
    def error(self) -> float:
        return float(lengths(self.misses * np.sqrt(self.shares)))

    @property
    def mean_absolute_error(self) -> float:
        return float(abs(self.misses) @ self.shares)

    def is_simpler_tie(self, best: Score) -> bool:
        is_simpler = self.size < best.size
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
    distinct = list(dict.fromkeys(rivals))
    line = _fitted(distinct[0], sample, given)
    is_in_time = _can_score_later_rows(sample, line)
    whole = [rival for rival in distinct if rival.omitted is None or _moves_constant(rival, given)]
    scores, seen = [], set[object]()
    for rival in whole:
        # The line comes first, so there is a score for it whatever else fails.
        with suppress(FitError):
            model = line if rival == distinct[0] else _fitted(rival, sample, given)
            fitted = compress(model.design.labels, ~np.isnan(model.slopes))
            if (key := (rival.logs_y, rival.omitted, *fitted)) not in seen:
                seen.add(key)
                scores.append(_score(rival, model, _rows_of(rival, sample), is_in_time))
    if smaller := [rival for rival in distinct if rival not in whole]:
        with suppress(FitError):
            model = _fitted(Rival.of(given), sample, given)
            scores += _scores_without(smaller, model, sample, is_in_time)
    return _ranked(scores, sample, is_in_time)


def _ranked(scores: list[Score], sample: Sample, is_in_time: bool) -> Ranking:
    # No model can predict a category's only row from the others, so none is judged on it.
    judged = ~np.isnan(scores[0].misses)
    shares = scores[0].shares[judged] / scores[0].shares[judged].sum()
    time = sample.time
    curves_in_time = time is not None and any((column == time).all() for column in sample.x.T)
    scores = [
        score._replace(
            misses=score.misses[judged],
            shares=shares,
            handicap=_CURVE_HANDICAP if curves_in_time and score.rival.degree > 1 else 1.0,
        )
        for score in scores
        if judged.any()
    ]
    scores = [score for score in scores if math.isfinite(score.error + score.adjusted_r2)]
    scores.sort(key=lambda score: score.error * score.handicap)
    return Ranking(scores, int((~judged).sum()), is_in_time)


def _moves_constant(rival: Rival, given: LinearModel) -> bool:
    """With no intercept, the first column of categories stands in for it, and then the next."""
    first = [factor.column for factor in given.design.categorical[:1]]
    return not given.settings.intercept and [rival.omitted] == first


def _can_score_later_rows(sample: Sample, line: LinearModel) -> bool:
    """The earlier rows must be enough for a fit, and hold every category and flag of the later."""
    if sample.time is None or len(np.unique(sample.time)) < _FEWEST_TIMES:
        return False
    try:
        return not np.isnan(_score(Rival.of(line), line, sample, True).misses).any()
    except FitError:
        return False


def _score(rival: Rival, model: LinearModel, sample: Sample, is_in_time: bool) -> Score:
    if not is_in_time:
        misses, shares = model.residuals_of(sample).leave_one_out_misses, sample.shares
    else:
        trials = list(_earlier_fits(model, sample))
        misses = np.concatenate([sample.y[r] - fit.predict_at(sample.x[r]) for fit, _, r in trials])
        shares = np.concatenate([sample.shares[later] for _, _, later in trials])
    return Score(rival, model.model_freedom, model.adjusted_r2, misses, shares)


def _scores_without(
    rivals: list[Rival], model: LinearModel, sample: Sample, is_in_time: bool
) -> Iterator[Score]:
    """Each of these rivals is the model less one column, which downdating gives without a fit."""
    columns = [rival.omitted for rival in rivals if rival.omitted is not None]
    residuals = model.residuals_of(sample)
    found = losses(residuals, columns)
    if not is_in_time:
        misses, shares = left_out_misses(residuals, found), sample.shares
    else:
        parts, rows = [], []
        for fit, known, later in _earlier_fits(model, sample):
            x, own = sample.x[later], losses(fit.residuals_of(known), columns)
            falls, _ = changes(fit.solution.whitened(fit.offsets(x)), own)
            fitted = fit.design.scaled_y(fit.predict_at(x)) - falls
            parts.append(sample.y[later] - fit.design.unscaled_y(fitted))
            rows.append(later)
        misses, shares = np.hstack(parts), sample.shares[np.concatenate(rows)]
    for rival, loss, own_misses in zip(rivals, found, misses, strict=True):
        if size := model.model_freedom - len(loss.effects):
            adjusted = model.adjusted_r2_without(loss.effects)
            yield Score(rival, size, adjusted, own_misses, shares)


def _earlier_fits(
    model: LinearModel, sample: Sample
) -> Iterator[tuple[LinearModel, Sample, Indexes]]:
    """At each of a few cut-offs: the fit to all rows before it, those, and the next quarter's."""
    assert sample.time is not None
    times = np.unique(sample.time, return_inverse=True)[1]
    count = times.max() + 1
    for cut in (round(share * count) for share in _CUT_OFFS):
        known = sample.take(np.flatnonzero(times < cut))
        later = np.flatnonzero((times >= cut) & (times < cut + count / 4))
        yield fit_sample(known, model.settings, model.design), known, later


def _rows_of(rival: Rival, sample: Sample) -> Sample:
    return sample if rival.omitted is None else sample.without(rival.omitted)


def _fitted(rival: Rival, sample: Sample, given: LinearModel) -> LinearModel:
    if rival == Rival.of(given) and given.settings == given.settings.by_least_squares():
        return given
    logs = [sample.predictors[column].spare_alias for column in sorted(rival.logged)]
    if rival.logged and rival.logged == set(
        filter(sample.is_measure, range(len(sample.predictors)))
    ):
        logs = ["x"]
    settings = given.settings.with_log("+".join(["y", *logs] if rival.logs_y else logs))
    interact = settings.interact if rival.has_products else None
    return fit_sample(
        _rows_of(rival, sample),
        replace(settings.by_least_squares(), degree=rival.degree, interact=interact),
    )
