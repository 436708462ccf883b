"""The examples' data. Python's own generator keeps its sequence from version to version."""

import random
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

# The formulas reach this far, so that users can add rows.
LAST_ROW = 200


@dataclass(frozen=True)
class Example:
    name: str
    origin: str
    # A header, then rows of x and y.
    table: list[list[Any]]
    formats: tuple[str, str]
    new_x: float

    def column(self, index: int) -> list[list[Any]]:
        return [[row[index]] for row in self.table]


def _line_with_noise(
    seed: int, rows: int, x_range: tuple[int, int], line: tuple[float, float], noise: float
) -> list[tuple[float, float]]:
    draw = random.Random(seed).random
    (low, high), (intercept, slope) = x_range, line
    xs = [round(low + (high - low) * draw()) for _ in range(rows)]
    return [(x, intercept + slope * x + NormalDist(0, noise).inv_cdf(draw())) for x in xs]


_HOUSES = [[1000, 100_000], [1200, 150_000], [1500, 200_000], [1800, 250_000], [2200, 300_000]]
_WEEKS = _line_with_noise(1, 52, (2_000, 18_000), (42_000, 3.2), noise=6_500)
_PATIENTS = _line_with_noise(2, 60, (30, 80), (-0.06, 0.004), noise=0.016)

EXAMPLES = (
    Example(
        "house_prices",
        "Made-up data: five houses for a worked example.",
        [["Size (sqft)", "Price"], *_HOUSES],
        ("#,##0", "$#,##0"),
        new_x=1300,
    ),
    Example(
        "ad_spend",
        "Simulated data: 52 weeks in which each $1 of ads brings $3.20 of revenue plus noise.",
        [["Ad spend", "Revenue"], *([spend, round(revenue)] for spend, revenue in _WEEKS)],
        ("$#,##0", "$#,##0"),
        new_x=12_000,
    ),
    Example(
        "disease_risk",
        "Simulated data: 60 imaginary patients. It says nothing about any real disease.",
        [["Age", "Disease risk"], *([age, round(risk, 3)] for age, risk in _PATIENTS)],
        ("0", "0.0%"),
        new_x=55,
    ),
)
