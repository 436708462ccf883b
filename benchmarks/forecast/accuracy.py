"""Errors and ranges on each kind of series, beside the average of statsforecast's forecasts."""

import json
from pathlib import Path

import numpy as np

from benchmarks.forecast.cases import Case, kinds
from benchmarks.forecast.contenders import ask_peer, ours
from benchmarks.timing import print_row
from sheetfit.core.arrays import Floats

# The score of a 95% interval charges a miss at 2 / 0.05 times its size.
_PENALTY = 40


def scores(case: Case, bounds: Floats) -> Floats:
    """Give the MASE, the MSIS, the share held, and the mean error over the history's mean."""
    history, actual, (forecast, lower, upper) = case.history, case.future, bounds
    lag = case.cycles[0]
    scale = abs(history[lag:] - history[:-lag]).mean()
    outside = (lower - actual).clip(min=0) + (actual - upper).clip(min=0)
    return np.array(
        [
            abs(forecast - actual).mean() / scale,
            (upper - lower + _PENALTY * outside).mean() / scale,
            np.mean(outside == 0),
            (forecast - actual).mean() / history.mean(),
        ]
    )


def holds_total(case: Case) -> bool:
    _, lower, upper = ours(case, "total=all")[:, 0]
    return bool(lower <= case.future.sum() <= upper)


def run(is_tuning: bool, kept: Path | None) -> None:
    every = kinds(is_tuning)
    if kept is not None and kept.exists():
        answers = list(map(json.loads, kept.read_text().splitlines()))
    else:
        answers = ask_peer([case for cases in every.values() for case in cases])
        if kept is not None:
            kept.write_text("\n".join(map(json.dumps, answers)))
    headings = ["Series", "Count", "MASE", "MSIS", "MASE, beside each alone", "Held", "Totals held"]
    print_row(*headings, "Their ranges held", "Bias", "Their bias")
    print_row(*["---"] * (len(headings) + 3))
    ratios = []
    for name, cases in every.items():
        own, answers = answers[: len(cases)], answers[len(cases) :]
        models = [np.array([model["bounds"] for model in answer.values()]) for answer in own]
        pairs = list(zip(cases, models, strict=True))
        mine = np.mean([scores(case, ours(case)) for case in cases], axis=0)
        theirs = np.mean([scores(case, each.mean(axis=0)) for case, each in pairs], axis=0)
        alone = np.mean([np.mean([scores(case, one)[0] for one in each]) for case, each in pairs])
        ratios.append([*(mine[:2] / theirs[:2]), mine[0] / alone])
        shares = mine[2], np.mean(list(map(holds_total, cases))), theirs[2]
        print_row(
            name,
            str(len(cases)),
            *(f"{ratio:.2f}" for ratio in ratios[-1]),
            *(f"{share:.1%}" for share in shares),
            *(f"{each[3]:+.0%}" for each in (mine, theirs)),
        )
    means = np.exp(np.log(ratios).mean(axis=0))
    print_row("Geometric mean", "", *(f"{mean:.3f}" for mean in means), *[""] * 5)
