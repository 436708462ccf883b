"""Data for the benchmarks, different on every call."""

from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.advertisers import FIRST_MONDAY
from sheetfit.cells.errors import CellError
from sheetfit.formulas import evaluate

random = np.random.default_rng()


def formula(name: str, *arguments: Any) -> object:
    if isinstance(result := evaluate(name, *arguments), CellError):
        raise ValueError(f"{name} gave {result}, so its time would mean nothing.")
    return result


def arrays(rows: int, columns: int, noise: float = 1.0) -> tuple[Any, Any]:
    """Like sales and spend."""
    x = random.gamma(2, 50, (rows, columns))
    signal = (x * random.uniform(0.5, 3, columns)).sum(axis=1)
    return 500 + signal + random.normal(0, noise * signal.std() / 3, rows), x


def returns(rows: int, factors: int, stocks: int = 1) -> tuple[Any, Any]:
    # Column by column in memory, as cells and DataFrames give it.
    x = random.normal(0.005, 0.04, (factors, rows)).T
    y = x @ random.uniform(0, 1.5, (factors, stocks)) + random.normal(0, 0.05, (rows, stocks))
    return y, x


def panel(groups: int, rows: int, factors: int) -> tuple[Any, Any, Any]:
    """Groups of unequal size, in no order."""
    return *returns(groups * rows, factors), random.integers(groups, size=(groups * rows, 1))


def advertising(days: int, channels: int) -> tuple[Any, Any, Any]:
    """Revenue, spend and dates."""
    spend = random.gamma(4, 250, (days, channels))
    carried = spend + 0.4 * np.roll(spend, 1, axis=0)
    revenue = 20_000 + (5000 * carried / (carried + 1500)).sum(axis=1)
    return revenue + random.normal(0, 200, days), spend, FIRST_MONDAY + np.arange(days)


def series(length: int, days_apart: int) -> tuple[Any, Any]:
    days = FIRST_MONDAY + days_apart * np.arange(length)
    level = 1000 + random.normal(0.5, 3, length).cumsum() + 60 * np.sin(2 * np.pi * days / 365.25)
    return level + random.normal(0, 15, length), days


def lift_cells(length: int, days_apart: int, regions: int, tested: int) -> list[Any]:
    """LR_LIFT's arguments, for a test in the first region over the last `tested` rows."""
    shared, days = series(length, days_apart)
    sales = np.outer(shared, random.uniform(1, 5, regions))
    sales *= random.normal(1, 0.03, sales.shape)
    return [*as_cells(sales[:, 0], sales[:, 1:], days), float(days[-tested])]


def price_cells(days: int, assets: int) -> list[Any]:
    """LR_BETA's arguments."""
    own, market = (100 * np.exp(moves.cumsum(axis=0) / 4) for moves in returns(days, 1, assets))
    dates = FIRST_MONDAY + np.arange(days)
    return as_cells(dates, own, dates, market)


def as_cells(*values: Any) -> list[Any]:
    return [array.astype(float).reshape(len(array), -1).tolist() for array in values]


def cells(rows: int, columns: int) -> list[Any]:
    return as_cells(*arrays(rows, columns))


def cells_with_header_and_gaps(rows: int, columns: int) -> list[Any]:
    y, x = cells(rows, columns)
    y[::50] = [[None]] * len(y[::50])
    return [[["Sales"], *y], [[f"Channel {number}" for number in range(columns)], *x]]


def cells_with_words(rows: int, columns: int) -> list[Any]:
    y, x = cells(rows, columns - 1)
    stores = random.integers(12, size=rows)
    return [y, [[*row, f"Store {store}"] for row, store in zip(x, stores, strict=True)]]


def export_cells(rows: int) -> list[Any]:
    """Dates, channels and amounts, then the weeks to sum them into."""
    days, weeks = FIRST_MONDAY + random.integers(728, size=rows), FIRST_MONDAY + 7 * np.arange(104)
    dates, amounts, periods = as_cells(days, random.gamma(2, 50, rows), weeks)
    return [dates, [[f"Channel {n}"] for n in random.integers(8, size=rows)], amounts, periods]


def as_sent(rows: Any, column: int = 1, height: int = 0) -> tuple[Any]:
    """A range as the add-in sends it. `height` is that of whole columns, which it trims."""
    values = tuple(map(tuple, rows))
    return ((values, height or len(rows), len(rows[0]), 1, column, "Data", "Book1", False, None),)


def csv_file(path: Path, columns: dict[str, Any]) -> tuple[Path]:
    table = np.column_stack(list(columns.values()))
    np.savetxt(path, table, "%.2f", ",", header=",".join(columns), comments="")
    return (path,)
