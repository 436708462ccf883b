"""A quick comparison with statsmodels' ETS on its own data sets, which the tests make."""

import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle

import numpy as np
import pandas as pd
from statsmodels.datasets import co2, elec_equip, elnino, macrodata
from statsmodels.tsa.exponential_smoothing.ets import ETSModel

from sheetfit.core.arrays import Floats
from sheetfit.core.time.calendar import as_days
from sheetfit.formulas.catalog import as_rows, evaluate

_ECONOMY = ["realgdp", "realcons", "realinv", "realgovt", "cpi", "m1", "unemp"]


@dataclass(frozen=True)
class Case:
    """A history, and the year that followed it."""

    history: Floats
    future: Floats


@dataclass(frozen=True)
class Score:
    """The error is the median over cases of its ratio to that of repeating last year."""

    error: float
    coverage: float
    seconds: float


def cut_offs(values: Floats, per_year: int, count: int) -> Iterator[Case]:
    """Spread over the series, with histories of 4 to 15 years."""
    cuts = np.linspace(4 * per_year, len(values) - per_year, count).astype(int)
    for cut, years in zip(cuts.tolist(), cycle((4, 6, 10, 15)), strict=False):
        yield Case(values[max(0, cut - years * per_year) : cut], values[cut : cut + per_year])


def statsmodels_cases(count: int) -> list[Case]:
    monthly = [
        co2.load().data["co2"].resample("MS").mean().interpolate(),
        elec_equip.load().data,
        elnino.load().data.drop(columns="YEAR"),
    ]
    economy = macrodata.load().data[_ECONOMY].to_numpy().T
    return [
        *(case for data in monthly for case in cut_offs(data.to_numpy().ravel(), 12, 2 * count)),
        *(case for values in economy for case in cut_offs(values, 4, count)),
    ]


def random_walks(count: int, seed: int) -> list[Case]:
    random = np.random.default_rng(seed)
    walks = (
        100 * np.exp(random.normal(0.005, 0.06, length + 12).cumsum())
        for length in random.integers(24, 150, count)
    )
    return [Case(walk[:-12], walk[-12:]) for walk in walks]


def ours(case: Case) -> Floats:
    ahead = len(case.future)
    months = np.datetime64("2000-01") + np.arange(len(case.history)) * np.timedelta64(
        12 // ahead, "M"
    )
    cells = (values[:, None].tolist() for values in (case.history, as_days(months)))
    return np.array([row[1:] for row in as_rows(evaluate("LR_FORECAST", *cells, ahead))[1:]]).T


def ets(case: Case, kinds: Sequence[tuple[str, str | None, str | None]]) -> Floats:
    """Of these kinds of error, damped trend and season, the one with the lowest AICc."""
    history, ahead = pd.Series(case.history), len(case.future)
    with warnings.catch_warnings(record=True):
        fits = [
            ETSModel(history, error, trend, bool(trend), season, ahead).fit(disp=False)
            for error, trend, season in kinds
            if error == "add" or history.min() > 0
        ]
        best = min(fits, key=lambda fit: fit.aicc)
        frame = best.get_prediction(len(history), len(history) + ahead - 1).summary_frame()
    return np.array(frame[["mean", "pi_lower", "pi_upper"]]).T


def damped_ets(case: Case) -> Floats:
    return ets(case, [("add", "add", "add")])


def score(method: Callable[[Case], Floats], cases: Sequence[Case]) -> Score:
    errors, covered, times = [], [], []
    for case in cases:
        start = time.perf_counter()
        forecast, lower, upper = method(case)
        times.append(time.perf_counter() - start)
        last_year = case.history[-len(case.future) :]
        errors.append(abs(forecast - case.future).sum() / abs(last_year - case.future).sum())
        covered.append(np.mean((lower <= case.future) & (case.future <= upper)))
    return Score(float(np.median(errors)), float(np.mean(covered)), float(np.median(times)))
