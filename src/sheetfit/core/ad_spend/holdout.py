"""How well the model predicts its last rows when it is fitted without them."""

from dataclasses import dataclass, replace

import numpy as np

from sheetfit.core.ad_spend.appraisal import appraise
from sheetfit.core.ad_spend.model import AdSpendModel
from sheetfit.core.ad_spend.prediction import predict
from sheetfit.core.errors import TooLittleDataError

_HELD_DAYS = 91


@dataclass(frozen=True)
class Holdout:
    rows: int
    # The sum of the absolute misses over that of the outcome.
    error: float
    # The same for repeating the mean of as many rows before.
    naive_error: float

    @property
    def is_poor(self) -> bool:
        return self.error > max(1.5 * self.naive_error, 0.1)


def hold_out(model: AdSpendModel) -> Holdout | None:
    """Hold out a quarter of a year, or a fifth of the rows if that is less and enough remain."""
    history, rows = model.history, model.history.fitted_rows
    count = min(len(rows) // 5, max(round(_HELD_DAYS / (history.days or 1e-9)), 4))
    held, outcome = rows[len(rows) - count :], history.outcome.copy()
    actual = outcome[held]
    if count < 2 or not actual.any():
        return None
    outcome[held] = np.nan
    try:
        earlier = appraise(replace(history, outcome=outcome), model.form.is_linear).model
    except TooLittleDataError:
        return None
    predicted, _ = predict(earlier, held, history.spend, history.controls[held]).each
    guesses = (predicted, outcome[rows[-2 * count : -count]].mean())
    return Holdout(count, *(float(abs(actual - g).sum() / abs(actual).sum()) for g in guesses))
