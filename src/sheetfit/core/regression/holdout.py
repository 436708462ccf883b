"""How well a fit predicts rows that it never saw, with every choice made again without them."""

import math
from typing import NamedTuple

import numpy as np

from sheetfit.core.arrays import Mask, lengths
from sheetfit.core.errors import ChoiceError, FitError
from sheetfit.core.regression.estimators.logistic import area_under_curve
from sheetfit.core.regression.regress import fit_sample
from sheetfit.core.regression.settings import Settings
from sheetfit.core.terms.sample import Sample
from sheetfit.core.terms.selection import NothingChosenError

_GOLDEN = (math.sqrt(5) - 1) / 2


class Holdout(NamedTuple):
    """Errors are in y's own units, and weighted as the fit is."""

    # Those that could be predicted, as one with a category of its own can't be.
    rows: int
    rmse: float
    mae: float
    mape: float
    # The RMSE of predicting the mean of the other rows.
    plain_rmse: float
    # Only a logistic fit has this.
    auc: float


def held_out(sample: Sample, size: float) -> Mask:
    """Mark a share, or from 1 up a count, of the rows: the latest, or else a fixed spread."""
    rows = len(sample.y)
    count = int(size) if size >= 1 else max(round(size * rows), 1)
    if count >= rows:
        raise ChoiceError(
            f"holdout must be fewer than the {rows:,} rows that are fitted; lower it."
        )
    # Steps of the golden ratio spread evenly, and fall in with no cycle of weekdays or stores.
    order = (np.arange(1, rows + 1) * _GOLDEN % 1).argsort()
    if sample.time is not None:
        order = np.nan_to_num(sample.time, nan=-np.inf).argsort(kind="stable")
    is_held = np.zeros(rows, dtype=bool)
    is_held[order[-count:]] = True
    return is_held


def hold_out(sample: Sample, settings: Settings, size: float) -> Holdout:
    is_held = held_out(sample, size)
    known, held = (sample.take(np.flatnonzero(rows)) for rows in (~is_held, is_held))
    mean = known.shares @ known.y
    try:
        predictions = fit_sample(known, settings).predict_at(held.x)
    except NothingChosenError:
        predictions = np.full(len(held.y), mean)
    except FitError as error:
        raise ChoiceError(f"Without the rows of holdout, the fit fails: {error}") from None
    if not (is_predicted := np.isfinite(predictions)).any():
        raise ChoiceError(
            "Every row of holdout has a category, such as a period, that no other row has, so "
            "none can be predicted; take holdout out, or leave that column out."
        )
    held, predictions = held.take(np.flatnonzero(is_predicted)), predictions[is_predicted]
    y, shares = held.y, held.shares
    misses = abs(y - predictions)
    rmse, plain = lengths(np.c_[misses, y - mean] * np.sqrt(shares)[:, None]).tolist()
    mape = float(shares @ (misses / abs(y))) if y.all() else np.nan
    auc = area_under_curve(y, predictions, shares) if settings.method == "logistic" else np.nan
    return Holdout(len(y), rmse, float(shares @ misses), mape, plain, auc)
