"""Repeatable made-up data. Python's own generator keeps its sequence from version to version."""

import math
import random
from statistics import NormalDist
from typing import Any

Rows = list[list[Any]]


class Draws:
    def __init__(self, seed: int) -> None:
        self._next = random.Random(seed).random

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self._next()

    def noise(self, spread: float) -> float:
        return NormalDist(0, spread).inv_cdf(self._next())


def line_with_noise(
    seed: int, rows: int, x_range: tuple[int, int], line: tuple[float, float], noise: float
) -> list[tuple[float, float]]:
    draw, (intercept, slope) = Draws(seed), line
    xs = [round(draw.between(*x_range)) for _ in range(rows)]
    return [(x, intercept + slope * x + draw.noise(noise)) for x in xs]


def stores() -> Rows:
    draw, rows = Draws(3), []
    for region, lift in [("East", 0), ("North", 2_000), ("West", 12_000)] * 24:
        tv, search = round(draw.between(2_000, 14_000), -1), round(draw.between(500, 6_000), -1)
        sales = 40_000 + 2.5 * tv + 4 * search + lift + draw.noise(5_000)
        rows.append([tv, search, region, round(sales)])
    return [["TV", "Search", "Region", "Sales"], *rows]


def emails() -> Rows:
    draw = Draws(9)
    counts = [round(draw.between(1, 20)) for _ in range(60)]
    rows = [[n, round(200 + 48 * n - 2 * n * n + draw.noise(22))] for n in counts]
    return [["Emails", "Orders"], *rows]


def priced_weeks() -> Rows:
    draw, rows = Draws(5), []
    for _ in range(78):
        price, promotion = round(draw.between(3, 6), 2), int(draw.between(0, 1) < 0.3)
        units = 20_000 * price**-1.8 * 1.3**promotion * math.exp(draw.noise(0.08))
        rows.append([price, promotion, round(units)])
    return [["Price", "Promotion", "Units"], *rows]


def weeks_with_dice() -> Rows:
    draw = Draws(7)
    weeks = line_with_noise(6, 15, (2_000, 18_000), (42_000, 3.2), noise=9_000)
    rows = [[spend, math.ceil(draw.between(0, 6)), round(revenue)] for spend, revenue in weeks]
    return [["Ad spend", "Dice roll", "Revenue"], *rows]


def advertiser() -> tuple[Rows, Rows]:
    """Revenue by week, and an export by day and campaign. Dates are serials."""
    draw, first_monday = Draws(11), 45663
    # Campaigns, carry-over, and the most that a week can bring with the spend that gets it halfway.
    channels = {
        "Search": (["Brand", "Generic"], 0.1, 48_000, 6_000),
        "Social": (["Video"], 0.3, 9_000, 3_000),
        "TV": (["Regional"], 0.55, 50_000, 16_000),
    }
    weeks: Rows = [["Week", "Revenue", "Promotion"]]
    export: Rows = [["Day", "Campaign", "Channel", "Cost"]]
    carried = dict.fromkeys(channels, 0.0)
    for week in range(104):
        monday, promotion = first_monday + 7 * week, int(draw.between(0, 1) < 0.15)
        spend = {
            "Search": draw.between(500, 8_000),
            "Social": draw.between(3_000, 11_000) * (week % 11 < 7),
            "TV": draw.between(8_000, 26_000) * (week % 13 in (3, 4, 5, 6)),
        }
        revenue = (
            90_000 + 110 * week + 9_000 * math.sin(week / 52 * 2 * math.pi) + 12_000 * promotion
        )
        for name, (campaigns, carry, most, halfway) in channels.items():
            cost = round(spend[name] / 7 / len(campaigns), 2)
            export += [[monday + d, c, name, cost] for d in range(7) for c in campaigns if cost]
            carried[name] = carry * carried[name] + (1 - carry) * spend[name]
            revenue += most * carried[name] / (carried[name] + halfway)
        weeks.append([monday, round(revenue + draw.noise(2_200)), promotion])
    return weeks, [export[0], *sorted(export[1:])]


def regions() -> Rows:
    """Weekly revenue by region. North got 3,000 of extra ads a week for the last six weeks."""
    draw, rows = Draws(11), []
    for week in range(58):
        demand = 1 + 0.1 * math.sin(2 * math.pi * week / 52) + draw.noise(0.04)
        revenue = [size * (demand + draw.noise(0.015)) for size in (42e3, 35e3, 28e3, 31e3)]
        revenue[0] += 3.4 * 3_000 * (week >= 52)
        rows.append([45_719 + 7 * week, *map(round, revenue)])
    return [["Week", "North", "South", "East", "West"], *rows]
