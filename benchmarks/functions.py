"""Every worksheet function on a small and a large input, beside a peer where it has one."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from benchmarks import samples
from benchmarks.peers import tables
from benchmarks.samples import as_cells, cells, formula
from benchmarks.timing import Contender, duration, medians, print_row, ratio
from sheetfit.formulas import CATALOG

Maker = Callable[[], Any]


class Inputs(NamedTuple):
    label: str
    small: Maker
    large: Maker


def _ads(days: int, channels: int, third: str) -> list[Any]:
    revenue, spend, dates = as_cells(*samples.advertising(days, channels))
    extra: dict[str, list[Any]] = {"": [], "budget": [1000.0 * channels], "plan": [spend[:13]]}
    return [revenue, spend, *extra[third], dates]


def _advertising(third: str = "") -> Inputs:
    label = "150 × 3; 1,500 × 10"
    return Inputs(label, partial(_ads, 150, 3, third), partial(_ads, 1500, 10, third))


def _two_sizes(label: str, make: Callable[..., Any], small: Any, large: Any) -> Inputs:
    return Inputs(label, lambda: make(*small), lambda: make(*large))


_USUAL = Inputs("", partial(cells, 200, 3), partial(cells, 100_000, 9))
_GAPS = _two_sizes("a header and gaps", samples.cells_with_header_and_gaps, (200, 3), (100_000, 9))
_ONE_X = _two_sizes("200 × 1; 10,000 × 1", cells, (200, 1), (10_000, 1))
_WINDOWS = _two_sizes(
    "800 × 1; 20,000 × 3",
    lambda *size: [*as_cells(*samples.returns(*size)), 60],
    (800, 1),
    (20_000, 3),
)
_GROUPS = _two_sizes(
    "10 groups of 60 × 1; 1,000 of 100 × 3",
    lambda *size: as_cells(*samples.panel(*size)),
    (10, 60, 1),
    (1000, 100, 3),
)
_STOCKS = _two_sizes(
    "10 on 60 × 1; 500 on 1,250 × 3",
    lambda *size: as_cells(*samples.returns(*size)),
    (60, 1, 10),
    (1250, 3, 500),
)
_SERIES = _two_sizes(
    "156 weeks; 3,650 days",
    lambda *size: [*as_cells(*samples.series(*size)), 12],
    (156, 7),
    (3650, 1),
)
_REGIONS = _two_sizes(
    "104 weeks × 10; 1,095 days × 200", samples.lift_cells, (104, 7, 10, 6), (1095, 1, 200, 28)
)
_EXPORT = _two_sizes("3,000 rows; 500,000", samples.export_cells, (3000,), (500_000,))
_TARGET = _two_sizes("200 × 1; 100,000 × 1", lambda n: [*cells(n, 1), 700.0], (200,), (100_000,))
_PRICES = _two_sizes("1 over 1,825 days; 500", samples.price_cells, (1825, 1), (1825, 500))
_FIGURES = ("SLOPE", "INTERCEPT", "EQUATION", "R2", "ADJR2", "SSR", "MSE", "RMSE", "MAE")

# The function, its options, its inputs and its peer.
_CASES: list[tuple[str, str, Inputs, Contender | None]] = [
    *((f"LR_{figure}", "", _USUAL, tables.estimates) for figure in _FIGURES),
    ("LR_PREDICT", "", _USUAL, tables.predictions),
    ("LR_INTERVAL", "", _USUAL, tables.intervals),
    ("LR_RESIDUALS", "", _USUAL, tables.residuals),
    ("LR_COEFS", "", _USUAL, tables.coefficients),
    ("LR_COEFS", "errors=hc3", _USUAL, partial(tables.coefficients, errors="HC3")),
    ("LR_COEFS", "degree=3", _USUAL, tables.cubic),
    ("LR_STATS", "", _USUAL, tables.statistics),
    ("LR_SUMMARY", "", _USUAL, tables.summary),
    ("LR_CHECK", "", _USUAL, tables.checks),
    ("LR_COMPARE", "", _USUAL, tables.comparison),
    ("LR_DRIVERS", "", _USUAL, None),
    ("LR_SOLVE", "", _TARGET, None),
    ("LR_BETA", "", _PRICES, None),
    ("LR_ROLLING", "", _WINDOWS, tables.rolling),
    ("LR_BY", "", _GROUPS, tables.by_group),
    ("LR_EACH", "", _STOCKS, tables.each),
    ("LR_FORECAST", "", _SERIES, tables.forecast),
    ("LR_LIFT", "", _REGIONS, None),
    ("LR_PIVOT", "", _EXPORT, tables.pivot),
    ("LR_AUDIT", "", _GAPS, None),
    ("LR_STEPS", "", _ONE_X, None),
    ("LR_DESCENT", "", _USUAL, None),
    ("LR_ROI", "", _advertising(), None),
    *((name, "", _advertising(), None) for name in ("LR_CONTRIBUTIONS", "LR_COST")),
    ("LR_BRIDGE", "", _two_sizes("500 × 3; 1,500 × 10", _ads, (500, 3, ""), (1500, 10, "")), None),
    ("LR_BUDGET", "", _advertising("budget"), None),
    ("LR_SCENARIO", "", _advertising("plan"), None),
]


def _result(name: str, options: str, make: Maker, peer: Contender | None) -> str:
    def ours(*arguments: Any) -> object:
        return formula(name, *arguments, *filter(None, [options]))

    own, *other = medians(make, ours, *filter(None, [peer]))
    return ", ".join([duration(own), *(ratio(seconds, own) for seconds in other)])


def run() -> None:
    if untimed := set(CATALOG) - {name for name, *_ in _CASES}:
        raise ValueError(f"{min(untimed)} has no case here.")
    print("| Function | Input, unless 200 × 3; 100,000 × 9 | Small | Large |")
    print_row(*["---"] * 4)
    for name, options, (label, *makers), peer in _CASES:
        results = (_result(name, options, make, peer) for make in makers)
        print_row(name, f"`{options}`" if options else label, *results)
