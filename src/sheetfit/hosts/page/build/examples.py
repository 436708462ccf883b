"""Simulated data for the page's examples. Each file says so in its first line."""

import csv
import io
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from sheetfit.core.ad_spend.adstock import Adstock
from sheetfit.core.arrays import Floats
from sheetfit.reports.ad_spend import AD_SPEND_ROI
from sheetfit.reports.beta import BETA
from sheetfit.reports.forecast import FORECAST
from sheetfit.reports.lift import LIFT_TEST
from sheetfit.reports.regression import FIT_LINE, REGRESSION

_WEEKS = np.arange("2025-01-06", "2027-01-04", 7, dtype="datetime64[D]")
_SEASON = 1 + 0.08 * np.cos(2 * np.pi * np.arange(len(_WEEKS)) / 52)


class Example(NamedTuple):
    analysis: str
    question: str
    # The text of each, by its name.
    files: Mapping[str, str]
    options: str = ""


def examples() -> Iterator[Example]:
    for make in (_line, _stores, _ads, _sales, _lift, _prices):
        yield make(np.random.default_rng(1))


def _line(random: np.random.Generator) -> Example:
    spend = random.uniform(2_000, 12_000, 52)
    revenue = 48_000 + 3.2 * spend + random.normal(0, 4_000, 52)
    text = _csv("each $1 of ads brings $3.20", {"Ad spend": spend, "Revenue": revenue})
    return Example(FIT_LINE, "How does revenue move with ad spend?", {"revenue.csv": text})


def _stores(random: np.random.Generator) -> Example:
    area, staff = random.uniform(150, 900, 72), random.integers(4, 20, 72)
    is_mall = random.random(72) < 0.4
    sales = 20_000 + 90 * area + 2_500 * staff + 15_000 * is_mall + random.normal(0, 9_000, 72)
    site = np.where(is_mall, "Mall", "High street")
    columns = {"Floor area": area, "Staff": staff, "Site": site, "Sales": sales}
    text = _csv("72 imaginary stores", columns)
    return Example(REGRESSION, "What goes with a store's sales?", {"stores.csv": text})


def _ads(random: np.random.Generator) -> Example:
    channels, count = ("Search", "Social", "Video"), len(_WEEKS)
    is_on = np.repeat(random.random((count // 4, 3)) < [1, 0.85, 0.5], 4, axis=0)
    spend = is_on * random.uniform(0.3, 1.7, (count, 3)) * [6_000, 7_000, 9_000]
    stock = Adstock(spend, spend.mean(axis=0), np.zeros(3), np.array([0.1, 0.3, 0.5])).stock
    returns = stock * [7.0, 1.6, 3.5] / (1 + stock / 25_000)
    revenue = 120_000 * _SEASON + returns.sum(axis=1) + random.normal(0, 3_000, count)
    files = {"revenue.csv": _csv("an imaginary shop", {"Week": _WEEKS, "Revenue": revenue})}
    days = np.arange(_WEEKS[0], _WEEKS[-1] + np.timedelta64(7, "D"))
    for channel, weekly in zip(channels, spend.T, strict=True):
        daily = (weekly[:, None] * random.dirichlet(np.full(7, 20), count)).ravel()
        files[f"{channel}.csv"] = _csv("its ads", {"Day": days, "Cost (USD)": daily})
    return Example(AD_SPEND_ROI, "What did each ad channel return?", files, "margin=40%")


def _lift(random: np.random.Generator) -> Example:
    demand = _SEASON * random.normal(1, 0.03, len(_WEEKS))
    sizes = {"North": 52_000, "South": 61_000, "East": 38_000, "West": 45_000}
    regions = {name: n * demand * random.normal(1, 0.012, len(_WEEKS)) for name, n in sizes.items()}
    regions["North"][-6:] *= 1.07
    text = _csv("extra ads raised North by 7% for six weeks", {"Week": _WEEKS, **regions})
    options = f"start={_WEEKS[-6]}, spend=8000"
    return Example(LIFT_TEST, "Did the regional test work?", {"regions.csv": text}, options)


def _sales(random: np.random.Generator) -> Example:
    months = np.arange("2023-01", "2027-01", dtype="datetime64[M]").astype("datetime64[D]")
    season = np.tile([0.85, 0.85, 0.95, 1, 1, 1, 0.95, 0.95, 1, 1.05, 1.15, 1.35], 4)
    sales = (80_000 + 700 * np.arange(48)) * season * random.normal(1, 0.025, 48)
    text = _csv("an imaginary shop", {"Month": months, "Sales": sales})
    return Example(FORECAST, "What will next year's sales be?", {"sales.csv": text})


def _prices(random: np.random.Generator) -> Example:
    days = np.arange("2022-01-03", "2027-01-01", dtype="datetime64[D]")
    days = days[np.is_busday(days)]
    market = random.normal(0.0004, 0.01, len(days))
    returns = {"Miner": 1.4 * market + random.normal(0, 0.009, len(days)), "Index": market}
    files = {
        f"{name}.csv": _csv(
            "imaginary prices", {"Date": days, "Adj Close": 4000 * np.cumprod(1 + own)}
        )
        for name, own in returns.items()
    }
    return Example(BETA, "How much does a stock move with the market?", files)


def _csv(about: str, columns: Mapping[str, Any]) -> str:
    def cells(values: Floats) -> Sequence[object]:
        is_amount = values.dtype.kind == "f"
        return [f"{value:.0f}" if is_amount else str(value) for value in values]

    text = io.StringIO()
    rows = zip(*map(cells, columns.values()), strict=True)
    csv.writer(text).writerows([[f"Simulated data: {about}."], list(columns), *rows])
    return text.getvalue()
