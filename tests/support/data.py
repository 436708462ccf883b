"""Data that several tests use."""

from pathlib import Path
from statistics import linear_regression

import pandas as pd
import pytest

ROOT = Path(__file__).parents[2]
# Made-up files in the layouts of real downloads.
CASES = ROOT / "tests" / "cases"
SQFT = [1000.0, 1200.0, 1500.0, 1800.0, 2200.0]
PRICE = [100_000.0, 150_000.0, 200_000.0, 250_000.0, 300_000.0]
HOUSES = [["Size", "Price"], *map(list, zip(SQFT, PRICE, strict=True))]
SLOPE, INTERCEPT, ADJUSTED_R2, PRICE_AT_1300 = 3125 / 19, -1012500 / 19, 56 / 57, 3050000 / 19


def digits14(value):
    return pytest.approx(value, rel=1e-14, abs=0)


def column(*cells):
    return [[cell] for cell in cells]


def public_file(name):
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"the public data set {name} is not beside the checkout")
    return path


def public_frame(name):
    return pd.read_csv(public_file(name))


def grid(frame):
    """A DataFrame or a Series as cells, under its headers."""
    frame = frame.to_frame() if frame.ndim == 1 else frame
    return [list(frame.columns), *frame.astype(object).where(frame.notna(), None).values.tolist()]


def columns_of(table):
    """A table of cells by its headings."""
    return {heading: list(cells) for heading, *cells in zip(*table, strict=True)}


def serials(dates):
    return (pd.DatetimeIndex(dates) - pd.Timestamp("1899-12-30")).days.astype(float).tolist()


SPEND = [
    1200.0,
    950.0,
    1810.0,
    2430.0,
    760.0,
    1540.0,
    3120.0,
    2275.0,
    880.0,
    1990.0,
    2760.0,
    1405.0,
]
SALES = [
    5130.0,
    4420.0,
    7090.0,
    8710.0,
    3650.0,
    6010.0,
    11240.0,
    8120.0,
    4190.0,
    7330.0,
    9880.0,
    5770.0,
]


def least_squares_slope(x, y):
    return pytest.approx(linear_regression(x, y).slope, rel=1e-10)
