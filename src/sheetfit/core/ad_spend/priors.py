"""The values that a fit leans towards where the data says little, and its bounds."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sheetfit.core.ad_spend.history import History
from sheetfit.core.ad_spend.response import (
    BEND,
    DELAY,
    KINDS,
    RETENTION,
    SHARPNESS,
    SIZE,
    TOE,
    Response,
)
from sheetfit.core.arrays import Floats, Mask

# The usual value, its standard deviation, the lowest and the highest.
_BEND = (0.45, 0.2, 0.0, 0.95)
_SHARPNESS = (0.3, 0.9, -1.0, 1.5)
_TOE, _FREE_TOE = (0.0, 0.3, 0.0, 0.0), (0.6, 0.45, 0.0, 1.5)
_OPENING = (0.7, 0.6, 0.0, 2.0)
_RETENTION_BY_UNIT = {"day": (0.65, 0.3, 0.0, 0.98), "week": (0.3, 0.25, 0.0, 0.9)}
_RETENTION_BY_UNIT["period"] = _RETENTION_BY_UNIT["week"]
_SLOW_RETENTION = (0.15, 0.2, 0.0, 0.7)
_DELAY_BY_UNIT = {"day": (4.0, 7.0, 0.0, 35.0), "week": (1.0, 1.2, 0.0, 5.0)}
_DELAY_BY_UNIT["period"] = _DELAY_BY_UNIT["week"]
_SLOW_DELAY = (0.3, 0.6, 0.0, 2.0)
_OPENING_DAYS = 56
# Spend that varies by less than this share of its mean can't be told from the baseline.
LEAST_VARIATION = 0.02


class Form(NamedTuple):
    """The kind of response that a fit allows."""

    is_linear: bool = False
    peaks_late: bool = False
    # The channels whose curves may start slowly.
    s_shaped: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False)
class Priors:
    """Vectors follow `Response.parameters`."""

    form: Form
    # Those that get an effect. The others are left in the baseline.
    channels: Mask
    start: Response
    centres: Floats
    # 1 over the standard deviation.
    precisions: Floats
    bounds: tuple[Floats, Floats]
    scales: Floats
    is_size: Mask
    is_free: Mask
    # Those, and any that are held fixed but may be wrong.
    is_uncertain: Mask
    # Those that the data mostly decides, and so that use up a degree of freedom.
    is_main: Mask
    # For each row, on average. Ads can't bring more than there is.
    most_returns: float


def varying_channels(history: History) -> Mask:
    spend = history.spend[history.fitted_rows]
    varies: Mask = spend.std(axis=0) > LEAST_VARIATION * spend.mean(axis=0)
    return varies


def priors_for(history: History, varies: Mask, form: Form) -> Priors:
    is_linear = form.is_linear
    spend, outcome = history.spend, history.outcome[history.fitted_rows]
    spread, has_adstock = float(outcome.std()), history.calendar is not None and not is_linear
    table = np.zeros((len(KINDS), len(varies), 4))
    # One channel is unlikely to bring most of the outcome, but a straight line is left alone.
    reach = max(float(abs(outcome).mean()), 4 * spread) * 0.4
    table[SIZE, varies] = (0, np.inf, -np.inf, np.inf) if is_linear else (0, reach, 0, np.inf)
    if not is_linear:
        table[BEND, varies], table[SHARPNESS, varies] = _BEND, _SHARPNESS
        table[TOE, varies] = _TOE
        table[TOE, list(form.s_shaped)] = _FREE_TOE
    if form.peaks_late:
        table[DELAY, varies] = _DELAY_BY_UNIT.get(history.unit, _SLOW_DELAY)
    if has_adstock:
        table[RETENTION, varies] = _RETENTION_BY_UNIT.get(history.unit, _SLOW_RETENTION)
    opening = _OPENING if has_adstock and varies.any() else (0.0,) * 4
    centres, deviations, lowest, highest = np.vstack([table.reshape(-1, 4), opening]).T

    kinds = np.append(np.repeat(KINDS, len(varies)), -1)
    is_free, scales = lowest < highest, np.where(kinds == SIZE, spread, 1.0)
    largest = np.where(spend.any(axis=0), spend.max(axis=0), 1.0)
    # Weighted by spend, so that the weeks between campaigns don't count.
    usual = (
        np.nan_to_num(np.sum(spend * (spend / largest), axis=0) / spend.sum(axis=0), nan=1.0)
        * largest
    )
    early = spend[history.is_recorded][: max(round(_OPENING_DAYS / (history.days or 7)), 2)]
    start = np.where(is_free & (kinds == SIZE), spread, centres)
    return Priors(
        form,
        varies,
        Response(start, usual, early.mean(axis=0)),
        centres,
        np.where(deviations > 0, 1 / deviations, 0.0),
        (lowest, highest),
        scales,
        kinds == SIZE,
        is_free,
        deviations > 0,
        is_free & np.isin(kinds, (SIZE, RETENTION, DELAY)),
        np.inf if is_linear or outcome.min() < 0 else 0.999 * float(outcome.mean()),
    )
