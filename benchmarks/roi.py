"""LR_ROI on simulated advertisers whose true ROAS is known: python -m benchmarks.roi [--peer N]

With --peer, pymc-marketing fits the first N of them too, which takes most of a minute each.
"""

import argparse
import time
from collections.abc import Callable, Sequence

import numpy as np

from benchmarks.advertisers import Advertiser, advertiser
from sheetfit.core.arrays import Floats
from sheetfit.formulas.catalog import as_rows, evaluate

# The model's settings were chosen on seeds below this.
FIRST_SEED = 20_000
Contender = Callable[[Advertiser], Floats]


def ours(case: Advertiser, options: str | None = None) -> Floats:
    """Rows of ROAS, lower and upper bound."""
    rows = as_rows(evaluate("LR_ROI", *case.cells(), None, options))[1:-1]
    return np.array([row[3:6] for row in rows], dtype=float)


def score(label: str, contender: Contender, cases: Sequence[Advertiser]) -> None:
    results, times = [], []
    # The first fit loads libraries, and for the peer compiles code, so it isn't timed.
    for case in [cases[0], *cases]:
        start = time.perf_counter()
        results.append(contender(case))
        times.append(time.perf_counter() - start)
    roas, lower, upper = np.vstack(results[1:]).T
    truth = np.concatenate([case.true_roas for case in cases])
    error, covered = np.median(abs(roas / truth - 1)), np.mean((lower <= truth) & (truth <= upper))
    counts = f"{len(cases)} ({len(truth):,})"
    print(
        f"| {label} | {counts} | {error:.1%} | {covered:.1%} | {np.median(times[1:]):.3f} s |",
        flush=True,
    )


def false_effects(count: int) -> float:
    """How often a useless channel's interval excludes zero."""
    seeds = range(FIRST_SEED, FIRST_SEED + count)
    return float(
        np.mean([ours(advertiser(seed, has_useless_channel=True))[0, 1] > 0 for seed in seeds])
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", type=int, default=0, metavar="N")
    shared = parser.parse_args().peer
    everyone = [advertiser(seed) for seed in range(FIRST_SEED, FIRST_SEED + 500)]
    print(
        "| Model | Advertisers (channels) | Median ROAS error | 95% intervals cover | Median time |"
    )
    print("| --- | --- | --- | --- | --- |")
    if shared:
        from benchmarks.peers.media import roas_with_interval

        score("pymc-marketing", roas_with_interval, everyone[:shared])
        score("LR_ROI", ours, everyone[:shared])
    score("LR_ROI", ours, everyone)
    score("LR_ROI, `curve=linear`", lambda case: ours(case, "curve=linear"), everyone)
    print(f"\nA useless channel was said to have an effect for {false_effects(500):.1%} of 500.")
