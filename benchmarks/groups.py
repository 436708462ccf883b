"""Whether the checks notice rows that come in groups: python -m benchmarks.groups"""

import numpy as np
import pandas as pd

import sheetfit
from benchmarks.timing import print_row
from sheetfit.core.arrays import Floats

# The rule was set on seeds below this.
FIRST_SEED, TRIALS = 10_000, 200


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


def is_advised_to_cluster(frame: pd.DataFrame) -> bool:
    model = sheetfit.fit("Sales", ["Price", "Promo"], data=frame, absorb=["State", "Year"])
    return "cluster=" in model.check().Advice["Independence"]


def _print_advice() -> None:
    print_row("Groups", "Periods", "Independent rows", "Rows that run on")
    print_row(*["---"] * 4)
    seeds = range(FIRST_SEED, FIRST_SEED + TRIALS)
    for shape in ((10, 20), (30, 12), (50, 20)):
        shares = (
            np.mean([is_advised_to_cluster(panel(seed, *shape, memory)) for seed in seeds])
            for memory in (0.0, 0.9)
        )
        print_row(*map(str, shape), *(f"{share:.1%}" for share in shares))


if __name__ == "__main__":
    _print_advice()
