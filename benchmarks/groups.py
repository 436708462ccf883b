"""Made-up panels, whose rows come in groups."""

import numpy as np
import pandas as pd

from sheetfit.core.arrays import Floats


def _lingering(random: np.random.Generator, shape: tuple[int, int], memory: float) -> Floats:
    values = random.normal(size=shape)
    for period in range(1, shape[1]):
        values[:, period] += memory * values[:, period - 1]
    return values.ravel()


def panel(seed: int, groups: int = 30, periods: int = 12, memory: float = 0.9) -> pd.DataFrame:
    """Sales by state and year. Price and the errors each keep that share of their last value."""
    random = np.random.default_rng(seed)
    state, year = np.divmod(np.arange(groups * periods), periods)
    levels, years = random.normal(size=groups)[state], random.normal(size=periods)[year]
    price = 20 + levels + years + _lingering(random, (groups, periods), memory)
    promo = random.integers(0, 2, len(state))
    noise = _lingering(random, (groups, periods), memory)
    return pd.DataFrame(
        {
            "Sales": 100 + 3 * levels + 2 * years - 0.5 * price + promo + noise,
            "Price": price,
            "Promo": promo,
            "State": [f"State {number}" for number in state],
            "Year": 2000 + year,
        }
    )
