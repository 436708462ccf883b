"""A simulated shop with two channels, written out plainly so that its truth is known."""

from datetime import date, timedelta

import numpy as np

from sheetfit.formulas import CellError, evaluate
from tests.support.data import column

FIRST_MONDAY = 45663
CARRY, MOST, HALFWAY = np.array([0.1, 0.5]), np.array([400.0, 600.0]), np.array([60.0, 150.0])


def iso(serial):
    return (date(1899, 12, 30) + timedelta(serial)).isoformat()


def returns_of(spend):
    carried, rows = np.zeros(2), []
    for week in spend:
        carried = CARRY * carried + (1 - CARRY) * week
        rows.append(MOST * carried / (carried + HALFWAY))
    return np.array(rows)


def by_name(table):
    if isinstance(table, CellError):
        return table
    return {name: dict(zip(table[0][1:], cells, strict=True)) for name, *cells in table[1:]}


class Shop:
    def __init__(self, weeks=104, noise=5.0, seed=0):
        random = np.random.default_rng(seed)
        is_on = np.c_[random.random(weeks) < 0.8, np.arange(weeks) % 9 > 4]
        self.amounts = (random.uniform(10, [100, 300], (weeks, 2)) * is_on).round()
        self.returns = returns_of(self.amounts)
        revenue = 2000 + 2.0 * np.arange(weeks) + self.returns.sum(axis=1)
        self.outcome = column("Revenue", *(revenue + random.normal(0, noise, weeks)).tolist())
        self.spend = [["Search", "TV"], *self.amounts.tolist()]
        self.dates = column("Week", *(FIRST_MONDAY + 7.0 * week for week in range(weeks)))
        self.controls = None

    def add_channel(self, name, amounts):
        self.spend = [[*row, cell] for row, cell in zip(self.spend, [name, *amounts], strict=True)]
        return self

    def export(self, days=range(7)):
        """Each week's spend, spread over those of its days."""
        rows = [
            [monday + day, name, amount / len(days)]
            for (monday,), week in zip(self.dates[1:], self.spend[1:], strict=True)
            for name, amount in zip(self.spend[0], week, strict=True)
            for day in days
        ]
        return [["Day", "Channel", "Cost"], *rows]

    def call(self, function, options=None, tests=None):
        return evaluate(
            function, self.outcome, self.spend, self.dates, self.controls, options, tests
        )

    def table(self, function, options=None, tests=None):
        return by_name(self.call(function, options, tests))

    def roi(self, options=None, tests=None):
        return self.table("LR_ROI", options, tests)

    def budget(self, amount, limits=None, options=None):
        rest = (self.dates, self.controls, options, limits)
        return by_name(evaluate("LR_BUDGET", self.outcome, self.spend, amount, *rest))

    def scenario(self, plan, options=None):
        rest = (self.dates, self.controls, options)
        return evaluate("LR_SCENARIO", self.outcome, self.spend, plan, *rest)
