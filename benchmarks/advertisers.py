"""Simulated advertisers whose true ROAS is known. No response curve here is the model's own."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from sheetfit.core.arrays import Floats

FIRST_MONDAY = 44564
# Weeks of spend before the record begins, which carry over into it.
UNSEEN_WEEKS = 20
# Each takes spend over its usual level, and how strongly it bends, from 0 to 1.
SHAPES: dict[str, Callable[[Floats, float], Any]] = {
    "exponential": lambda u, bend: 1 - np.exp(-u * (0.3 + 1.5 * bend)),
    "tanh": lambda u, bend: np.tanh(u * (0.3 + bend)),
    "logarithm": lambda u, bend: np.log1p(u * (0.5 + 5 * bend)),
    "power": lambda u, bend: u ** (0.9 - 0.4 * bend),
    "S-curve": lambda u, bend: u**1.7 / (u**1.7 + (1.3 - 0.7 * bend) ** 1.7),
}


@dataclass(frozen=True)
class Advertiser:
    dates: Floats
    spend: Floats
    revenue: Floats
    true_roas: Floats

    def cells(self) -> tuple[Any, Any, Any]:
        """The outcome, spend and dates, as a worksheet function gets them."""
        return self.revenue[:, None].tolist(), self.spend.tolist(), self.dates[:, None].tolist()


def advertiser(seed: int, has_useless_channel: bool = False, stops_early: int = 0) -> Advertiser:
    """2 to 8 channels over 1 to 4 years. The first may be useless, or stop some weeks early."""
    random = np.random.default_rng(seed)
    channels, weeks = int(random.integers(2, 9)), 52 * int(random.integers(1, 5))
    years = np.arange(-UNSEEN_WEEKS, weeks) * 7 / 365.25
    yearly = season(random, years)
    spend = np.column_stack([_spend(random, yearly) for _ in range(channels)])
    spend[len(spend) - stops_early :, 0] = 0.0
    returns = np.column_stack([_response(random, column) for column in spend.T])[UNSEEN_WEEKS:]
    spend, yearly, years = spend[UNSEEN_WEEKS:], yearly[UNSEEN_WEEKS:], years[UNSEEN_WEEKS:]

    true_roas = random.uniform(1, 6, channels)
    returns *= true_roas * spend.sum(axis=0) / returns.sum(axis=0)
    level = returns.sum(axis=1).mean() * random.uniform(1, 3)
    if has_useless_channel:
        returns[:, 0], true_roas[0] = 0.0, 0.0
    baseline = level * (1 + random.uniform(-0.05, 0.15) * years + random.uniform(0, 0.2) * yearly)
    # From 0.5% to 5% of the baseline.
    noise = level * 0.05 * 0.1 ** random.random() * linked(random, weeks, random.uniform(0, 0.6))
    revenue = baseline + returns.sum(axis=1) + noise
    return Advertiser(FIRST_MONDAY + 7.0 * np.arange(weeks), spend, revenue, true_roas)


def season(random: np.random.Generator, years: Floats) -> Floats:
    first, second = 2 * np.pi * (years + random.random((2, 1)))
    waves: Floats = np.sin(first) + random.uniform(0, 0.6) * np.sin(2 * second)
    return waves


def _spend(random: np.random.Generator, season: Floats) -> Floats:
    """Half of the channels run in campaigns, and half follow the season."""
    follows = random.uniform(0.2, 0.5) * (random.random() < 0.5)
    swings = random.uniform(0.25, 0.5) * linked(random, len(season), random.uniform(0, 0.5))
    spend: Floats = random.uniform(3_000, 20_000) * np.exp(follows * season + swings)
    if random.random() < 0.5:
        lengths = random.integers(2, 9, len(season))
        spend *= np.repeat(np.arange(len(season)) % 2, lengths)[: len(season)]
    return spend.round(2)


def _response(random: np.random.Generator, spend: Floats) -> Floats:
    carried = np.convolve(spend, random.uniform(0, 0.7) ** np.arange(UNSEEN_WEEKS))[: len(spend)]
    shape = list(SHAPES.values())[random.integers(len(SHAPES))]
    response: Floats = shape(carried / carried[spend > 0].mean(), random.random())
    return response


def linked(random: np.random.Generator, count: int, link: float) -> Floats:
    """AR(1) noise with a standard deviation of 1."""
    shocks = random.normal(size=count + 40) * np.sqrt(1 - link**2)
    return np.convolve(shocks, link ** np.arange(40))[40 : 40 + count]
