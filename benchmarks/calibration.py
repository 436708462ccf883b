"""How far a test corrects the ROAS of brand search: python -m benchmarks.calibration"""

import numpy as np

from benchmarks.advertisers import UNSEEN_WEEKS
from benchmarks.markets import USELESS, Conditions, market
from benchmarks.roi import FIRST_SEED
from sheetfit.cells.grid.ranges import Cell
from sheetfit.core.arrays import Floats
from sheetfit.formulas.catalog import as_rows, evaluate

# Half the width of the test's 95% interval, as a share of the truth.
TEST_MARGIN = 0.3
_TEST_WEEKS = 8


def brand_roas(seed: int, is_tested: bool) -> Floats:
    """The estimate and its bounds, each over the truth."""
    random = np.random.default_rng([seed, 1])
    truth = random.uniform(2, 5)
    case = market(Conditions(has_brand_search=True, brand_roas=truth), seed)
    first = int(random.integers(26, len(case.dates) - _TEST_WEEKS))
    weeks, spend = slice(first, first + _TEST_WEEKS), case.spend[:, USELESS]
    during = (
        case.responses[USELESS](np.pad(spend, (UNSEEN_WEEKS, 0), "edge"))[UNSEEN_WEEKS:][
            weeks
        ].sum()
        / spend[weeks].sum()
    )
    found, margin = during * random.normal(1, TEST_MARGIN / 1.96), during * TEST_MARGIN
    test: list[Cell] = [
        "X1",
        found,
        found - margin,
        found + margin,
        *case.dates[weeks][[0, -1]].tolist(),
    ]
    table = evaluate("LR_ROI", *case.cells(), None, None, [test] if is_tested else None)
    ratios: Floats = np.array(as_rows(table)[1 + USELESS][3:6], dtype=float) / truth
    return ratios


if __name__ == "__main__":
    print("| Brand search | Median error | Intervals cover |\n| --- | --- | --- |")
    for label, is_tested in (("Without a test", False), ("With a test of ±30%", True)):
        seeds = range(FIRST_SEED, FIRST_SEED + 500)
        ratio, lower, upper = np.array([brand_roas(seed, is_tested) for seed in seeds]).T
        covered = np.mean((lower <= 1) & (upper >= 1))
        print(f"| {label} | {np.median(abs(ratio - 1)):.1%} | {covered:.1%} |")
