"""Formulas in the shapes that real sheets have, beside statsmodels on the same lists."""

from functools import partial
from typing import Any

from benchmarks import samples
from benchmarks.peers import tables
from benchmarks.samples import as_cells, as_sent, cells, formula
from benchmarks.timing import HEADING, compare
from sheetfit.cells.grid.ranges import SHEET_ROWS
from sheetfit.hosts.calls import calculate

_TEN = {
    "LR_SLOPE": "params",
    "LR_INTERCEPT": "params",
    "LR_EQUATION": "params",
    "LR_R2": "rsquared",
    "LR_ADJR2": "rsquared_adj",
    "LR_SSR": "ssr",
    "LR_MSE": "mse_resid",
    "LR_RMSE": "mse_resid",
    "LR_MAE": "resid",
    "LR_COEFS": "pvalues",
}
_FILLED_ROWS = 5000


def _sent(name: str, *arguments: Any) -> None:
    if type(calculate(name, arguments)[0][0]) is int:
        raise ValueError(f"{name} gave an error, so its time would mean nothing.")


def _whole_columns(rows: int, columns: int) -> tuple[Any, Any]:
    """With a header, on a sheet that is used for a tenth further down."""
    y, x = cells(rows, columns)
    y = [["Sales"], *y, *[[None]] * (rows // 10)]
    x = [list("ABCDEFGHIJ"[:columns]), *x, *[[None] * columns] * (rows // 10)]
    return as_sent(y, 1, SHEET_ROWS), as_sent(x, 2, SHEET_ROWS)


def _filled_down(rows: int) -> tuple[Any, Any, Any]:
    y, x = cells(rows, 3)
    return as_sent(y), as_sent(x, 2), [as_sent([case], 6) for case in cells(_FILLED_ROWS, 3)[1]]


def _compare_shapes(rows: int, columns: int) -> None:
    size, slope = f"{rows:,} × {columns}", partial(formula, "LR_SLOPE")
    for shape, make, peer in (
        ("", cells, tables.estimates),
        (", returns", lambda *size: as_cells(*samples.returns(*size)), tables.estimates),
        (", a header and gaps", samples.cells_with_header_and_gaps, tables.below_header),
        (", a column of text", samples.cells_with_words, tables.categories),
    ):
        compare(f"{size}{shape}", partial(make, rows, columns), slope, {"statsmodels": peer})
    compare(
        f"{size}, whole columns",
        partial(_whole_columns, rows, columns),
        partial(_sent, "LR_SLOPE"),
        {"statsmodels": lambda y, x: tables.below_header(y[0][0], x[0][0])},
    )
    compare(
        f"{size}, ten formulas on one fit",
        partial(cells, rows, columns),
        lambda y, x: [formula(name, y, x) for name in _TEN],
        {"statsmodels": lambda y, x: [getattr(tables.fit(y, x), a) for a in _TEN.values()]},
    )


def _our_predictions(y: Any, x: Any, cases: Any) -> None:
    for case in cases:
        _sent("LR_PREDICT", y, x, case)


def _peer_predictions(y: Any, x: Any, cases: Any) -> None:
    for case in cases:
        tables.fit(y[0][0], x[0][0]).predict([1.0, *case[0][0][0]])


def run() -> None:
    print(HEADING)
    _compare_shapes(200, 3)
    _compare_shapes(100_000, 9)
    for rows in (200, 5000):
        label = f"{rows:,} × 3, LR_PREDICT filled down {_FILLED_ROWS:,} rows"
        peers = {"statsmodels": _peer_predictions}
        compare(label, partial(_filled_down, rows), _our_predictions, peers, once=True)
