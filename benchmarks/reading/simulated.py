"""Sound tables in which rows often repeat or add up, as the sales of slow-selling items do."""

import numpy as np

from sheetfit.core.arrays import Floats


def sparse_sales(random: np.random.Generator) -> Floats:
    """Revenue from one to four prices, beside units, cost, visits or ad spend, in either order."""
    days, items = int(np.exp(random.uniform(np.log(6), np.log(400)))), int(random.integers(1, 5))
    rate = np.exp(random.uniform(np.log(0.05), np.log(2))) / items
    units = random.poisson(rate, (days, items))
    prices = random.integers(2, 200, items) - random.choice([0, 0.01, 0.05])
    visits = random.poisson(units.sum(axis=1) * 3 + rate)
    others = [
        units.sum(axis=1),
        units @ (prices * random.uniform(0.3, 0.7, items)).round(2),
        visits,
        visits * round(random.uniform(0.2, 3), 2),
    ]
    table: Floats = np.column_stack([units @ prices, others[random.integers(4)]]).round(2)
    return table[:, :: random.choice([1, -1])]
