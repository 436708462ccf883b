"""The work that users wait for, beside its best peer, with the ratio that each aims at."""

import tempfile
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyfixest
import statsmodels.api as sm
from sklearn.linear_model import LassoCV, LogisticRegression

import sheetfit
from benchmarks import commands, fits, samples
from benchmarks.groups import panel
from benchmarks.peers import tables
from benchmarks.samples import as_cells, formula
from benchmarks.selection import AMES, as_matrix, read_houses
from benchmarks.timing import Contender, duration, medians, print_row, ratio
from sheetfit.formulas import evaluate

HEADING = "| Work | SheetFit | Peer | Its time over ours | Target |\n" + "| --- " * 5 + "|"


class Case(NamedTuple):
    label: str
    make: Callable[[], Any]
    ours: Contender
    # By each peer's name: its call, and the ratio to aim at.
    peers: dict[str, tuple[Contender, float]]


def _five_fits(y: Any, x: Any) -> object:
    return [tables.estimates(y, x) for _ in range(5)]


def _panel(stores: int, weeks: int) -> tuple[pd.DataFrame]:
    return (panel(int(samples.random.integers(1 << 30)), stores, weeks),)


def _our_panel(frame: pd.DataFrame) -> object:
    model = sheetfit.fit(
        "Sales", ["Price", "Promo"], data=frame, absorb="State+Year", cluster="State"
    )
    return model.standard_errors


def _their_panel(frame: pd.DataFrame) -> object:
    return pyfixest.feols("Sales ~ Price + Promo | State + Year", frame, {"CRV1": "State"}).se()


def _answers(rows: int, columns: int) -> tuple[Any, Any]:
    y, x = samples.arrays(rows, columns, noise=3)
    return 1.0 * (y > np.quantile(y, 0.7)), x


def _with_outliers(rows: int, columns: int) -> tuple[Any, Any]:
    y, x = samples.arrays(rows, columns)
    return np.where(samples.random.random(rows) < 0.05, 3 * y, y), x


def _by(method: str) -> Contender:
    return lambda y, x: sheetfit.fit(y, x, method=method).standard_errors


def _houses(every: pd.DataFrame) -> tuple[pd.DataFrame]:
    return (every.sample(frac=0.95, random_state=samples.random).reset_index(drop=True),)


def _our_choice(houses: pd.DataFrame) -> object:
    return sheetfit.fit("price", list(houses.drop(columns="price")), data=houses, select="auto")


def _their_choice(houses: pd.DataFrame) -> object:
    return LassoCV().fit(as_matrix(houses, houses), houses.price)


def _their_robust_fit(y: Any, x: Any) -> object:
    return sm.RLM(y, sm.add_constant(x)).fit().bse


def _of_models() -> Iterator[Case]:
    make: Callable[[], Any]
    for columns in (150, 250):
        make, five = (
            partial(samples.cells, 2000, columns),
            {"five statsmodels fits": (_five_fits, 1.0)},
        )
        yield Case(f"LR_COMPARE, 2,000 × {columns}", make, partial(formula, "LR_COMPARE"), {**five})
    for stores, weeks in ((2000, 52), (10_000, 104)):
        label = f"Fixed effects with clustered errors, {stores * weeks:,} rows"
        yield Case(
            label, partial(_panel, stores, weeks), _our_panel, {"pyfixest": (_their_panel, 5)}
        )
    logits: dict[str, tuple[Contender, float]] = {
        "statsmodels' Logit": (lambda y, x: sm.Logit(y, sm.add_constant(x)).fit(disp=0).bse, 4),
        "scikit-learn": (lambda y, x: LogisticRegression(C=np.inf).fit(x, y), 2),
    }
    for rows, columns in ((1000, 5), (100_000, 10)):
        size = f"{rows:,} × {columns}"
        yield Case(f"Logistic, {size}", partial(_answers, rows, columns), _by("logistic"), logits)
        make = partial(_with_outliers, rows, columns)
        yield Case(f"Robust, {size}", make, _by("robust"), {"RLM": (_their_robust_fit, 4)})
    if AMES.exists():
        make = partial(_houses, read_houses(AMES))
        yield Case(
            "Choosing columns, on the Ames houses",
            make,
            _our_choice,
            {"LassoCV": (_their_choice, 2)},
        )


def _of_tables(folder: Path) -> Iterator[Case]:
    yield Case(
        "LR_ROLLING, 20,000 × 3",
        lambda: [*as_cells(*samples.returns(20_000, 3)), 60],
        partial(formula, "LR_ROLLING"),
        {"RollingOLS": (tables.rolling, 50)},
    )
    yield Case(
        "LR_EACH, 500 on 1,250 × 3",
        lambda: as_cells(*samples.returns(1250, 3, 500)),
        partial(formula, "LR_EACH"),
        {"statsmodels": (tables.each, 2)},
    )
    yield Case(
        "LR_PIVOT, 500,000 rows",
        partial(samples.export_cells, 500_000),
        partial(formula, "LR_PIVOT"),
        {"pandas": (tables.pivot, 2)},
    )
    report = folder / "report.xlsx"
    yield Case(
        "`sheetfit fit`, 500,000 × 5",
        partial(commands.fit_file, folder / "data.csv", 500_000, 5),
        commands.ours(report, "fit"),
        {"a pandas script": (commands.script(report), 2)},
    )
    make = partial(samples.arrays, 100_000, 20)
    yield Case(
        "`sheetfit.fit`, 100,000 × 20", make, fits.ours, {"statsmodels": (tables.estimates, 20)}
    )


def _call(name: str, others: tuple[Any, ...], y: Any, x: Any) -> object:
    """A refusal is an answer here too."""
    return evaluate(name, y, x, *others)


def _print_slowest() -> None:
    """Calls that are within the limits, but ask for much work. Each should take under a second."""
    print("\n| Call, on 240 × 2 | SheetFit |\n| --- | --- |")
    for name, extras in (("LR_ROLLING", (36,)), ("LR_COEFS", ())):
        for options in ("method=gd, rate=0.0001", "method=gd, rate=1e-9", "method=robust"):
            make = partial(samples.cells, 240, 2)
            (seconds,) = medians(make, partial(_call, name, (*extras, options)))
            print_row(f"{name}, `{options}`", duration(seconds))


def print_case(case: Case) -> None:
    own, *others = medians(case.make, case.ours, *(call for call, _ in case.peers.values()))
    for (name, (_, target)), other in zip(case.peers.items(), others, strict=True):
        verdict = "" if other >= target * own else ", missed"
        print_row(case.label, duration(own), name, ratio(other, own), f"{target:g}×{verdict}")


def run() -> None:
    print(HEADING)
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        for case in (*_of_models(), *_of_tables(Path(folder))):
            print_case(case)
    _print_slowest()
