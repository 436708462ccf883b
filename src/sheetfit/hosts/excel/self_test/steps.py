"""What the self-test does, step by step, and what each step should show."""

import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, cast

from sheetfit.cells.errors import NA, CellError
from sheetfit.formulas import CATALOG, evaluate
from sheetfit.formulas.catalog import as_rows
from sheetfit.formulas.reference import example_arguments
from sheetfit.formulas.sample_sheet import TABLES, sample_range
from sheetfit.hosts.excel.self_test import checks
from sheetfit.hosts.excel.self_test.checks import Check, Seen
from sheetfit.hosts.excel.self_test.workbook import DATA, FORMULAS, SALES_AND_ADS
from sheetfit.reports.ad_spend import AD_SPEND_ROI
from sheetfit.reports.forecast import FORECAST
from sheetfit.reports.regression import FIT_LINE, REGRESSION

# An action of SheetFitSelfTest.bas, and its two texts.
Move = tuple[str, str, str]


@dataclass(frozen=True)
class Step:
    name: str
    moves: Sequence[Move]
    check: Check


def _go_to(sheet: str, address: str) -> Move:
    return "go to", sheet, address


def _press(*tag: str) -> Move:
    return "press", "|".join(tag), ""


def _enter(address: str, formula: str, sheet: str = FORMULAS) -> list[Move]:
    return [_go_to(sheet, address), ("enter", formula, "")]


def _format(code: str, *addresses: str) -> list[Move]:
    return [move for own in addresses for move in (_go_to(DATA, own), ("format", code, ""))]


def _example(name: str, row: int = 0, column: int = 0) -> Callable[[], float]:
    """A figure of that function's example in the reference, as Python alone gives it."""
    return lambda: cast(
        float, as_rows(evaluate(name, *example_arguments(CATALOG[name])))[row][column]
    )


# The line's figures come from the standard library, and so owe nothing to SheetFit.
_SALES, _ADS = ([cast(float, row[column]) for row in TABLES["A"][1:]] for column in (0, 1))
_SLOPE, _INTERCEPT = statistics.linear_regression(_ADS, _SALES)
_SLOPE_OF_ADS = statistics.linear_regression(_SALES, _ADS).slope
_ADJUSTED_R2 = 1 - (1 - statistics.correlation(_ADS, _SALES) ** 2) * (len(_ADS) - 1) / (
    len(_ADS) - 2
)
_PREDICTIONS = ["Prediction", *(_INTERCEPT + _SLOPE * ads for ads in _ADS)]
_THIRD_WEEK = date.fromisoformat(str(TABLES["E"][3][0]))


def _explains_refusal(seen: Seen) -> str:
    refusal = evaluate("LR_SLOPE", sample_range("A", "A", 13), sample_range("B", "B", 12))
    assert isinstance(refusal, CellError)
    return "" if refusal.reason in seen.messages else f"It said: {seen.messages}"


STEPS = [
    Step("Help for the arguments is registered", [], lambda seen: seen.help_problem),
    Step(
        "A formula stored as in the examples works, after any repair",
        [("offer repair", "", ""), _go_to(FORMULAS, "A1")],
        checks.shows([_SLOPE]),
    ),
    Step("LR_SLOPE", _enter("A3", f"=LR_SLOPE({SALES_AND_ADS})"), checks.shows([_SLOPE])),
    Step(
        "LR_PREDICT spills",
        _enter("C1", f"=LR_PREDICT({SALES_AND_ADS})"),
        checks.shows(_PREDICTIONS),
    ),
    Step("LR_ADJR2", _enter("A5", f"=LR_ADJR2({SALES_AND_ADS})"), checks.shows([_ADJUSTED_R2])),
    Step(
        "A refusal is a real error",
        _enter("A7", f"=LR_SLOPE({DATA}!A1:A13,{DATA}!B1:B12)"),
        checks.shows([CellError(NA)]),
    ),
    Step("Explain error gives its reason", [_press("explain")], _explains_refusal),
    Step(
        "Currency is read as this computer's",
        _format("$#,##0", "A2:A13", "F2:H27", "O2:O13"),
        checks.shows_currency,
    ),
    Step(
        "A short date is read as this computer's",
        [*_format("m/d/yyyy", "E2:E27"), _go_to(DATA, "E4")],
        checks.shows_short_date(_THIRD_WEEK),
    ),
    Step(
        f"The {FIT_LINE} report",
        [_go_to(DATA, "A1:B13"), _press("report", FIT_LINE)],
        checks.sound_report(lambda: _SLOPE_OF_ADS, charts=1),
    ),
    Step("Swap x and y", [_press("swap")], checks.sound_report(lambda: _SLOPE, charts=1)),
    Step(
        f"The {REGRESSION} report",
        [_go_to(DATA, "A2"), _press("report", REGRESSION)],
        checks.sound_report(_example("LR_SLOPE"), charts=4),
    ),
    Step(
        f"The {AD_SPEND_ROI} report",
        [_go_to(DATA, "F2"), _press("report", AD_SPEND_ROI, "40%")],
        checks.sound_report(_example("LR_ROI", row=1, column=3), charts=8),
    ),
    Step(
        f"The {FORECAST} report",
        [_go_to(DATA, "O2"), _press("report", FORECAST, "4")],
        checks.sound_report(_example("LR_FORECAST", row=1, column=1), charts=1),
    ),
    Step(
        "Insert function enters a forecast, and formats its dates",
        [_go_to(DATA, "O2"), _press("insert", "LR_FORECAST", "4"), _go_to(DATA, "Q2")],
        checks.shows_year(2027),
    ),
    Step(
        "A report notices a change in its data",
        [*_enter("O2", "=411", DATA), _go_to(FORECAST, "A1")],
        checks.is_out_of_date,
    ),
    Step("Copy for sharing", [_press("share")], checks.says_something),
]


def plan(_: object) -> list[str]:
    moves = (move for step in STEPS for move in (*step.moves, ("judge", "", "")))
    return ["ok", *(text for move in moves for text in move)]


def verdict(number: int, *facts: Any) -> list[str]:
    """What is wrong with that step, or "" if nothing is."""
    seen = checks.unpack_seen(*facts)
    return ["ok", seen.warnings.strip() or STEPS[number].check(seen)]
