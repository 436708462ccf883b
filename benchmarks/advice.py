"""Verdicts and budget advice in hard markets: python -m benchmarks.advice [--seeds N]"""

import argparse
import time
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from benchmarks.markets import MARKETS, Market, market
from benchmarks.roi import FIRST_SEED
from sheetfit.analyses.ad_spend.advice import advise
from sheetfit.analyses.ad_spend.result import analyse_ad_spend
from sheetfit.cells.options.specs import AdSpendSpec
from sheetfit.core.ad_spend.evidence import FOLLOWS_DEMAND
from sheetfit.core.arrays import Floats, Mask, quiet_arithmetic


class Outcome(NamedTuple):
    """What SheetFit said of one market. Vectors have an entry for each channel."""

    truth: Floats
    roas: Floats
    is_covered: Mask
    is_clear: Mask
    is_doubted: Mask
    is_total_clear: bool
    is_total_covered: bool
    # What the report's next step truly gains, as a share of the budget.
    gain: float
    proposes_move: bool
    promises_gain: bool
    seconds: float


@quiet_arithmetic()
def outcome_in(case: Market) -> Outcome:
    start = time.perf_counter()
    fit = analyse_ad_spend(*case.cells(), None, AdSpendSpec())
    seconds, advice = time.perf_counter() - start, advise(fit)
    *channels, total = advice.returns
    roas, lower, upper = np.array([(c.roas, c.lower, c.upper) for c in channels]).T
    return Outcome(
        case.true_roas,
        roas,
        (lower <= case.true_roas) & (case.true_roas <= upper),
        np.array([channel.verdict.startswith("Clear") for channel in channels]),
        np.isin(fit.evidence.statuses[:-1], FOLLOWS_DEMAND),
        total.verdict.startswith("Clear"),
        total.lower <= case.true_roas @ case.spend.sum(axis=0) / case.spend.sum() <= total.upper,
        case.true_gain(fit.current, advice.budget.split) / fit.current.sum(),
        bool((advice.budget.split != fit.current).any()),
        advice.promises_gain,
        seconds,
    )


def verdict_figures(outcomes: Sequence[Outcome]) -> list[str]:
    truth, roas, is_covered, is_clear, is_doubted = (
        np.concatenate([each[field] for each in outcomes]) for field in range(5)
    )
    is_real = truth > 0
    errors = roas[is_real] / truth[is_real] - 1
    medians = [f"{np.median(abs(errors)):.1%}", f"{np.median(errors):+.0%}"] if len(errors) else []
    return [
        _share(is_clear[~is_real]),
        _share(is_clear[is_real]),
        *(medians or ["", ""]),
        _share(is_covered),
        _share(is_doubted),
        _share([each.is_total_clear for each in outcomes]),
        _share([each.is_total_covered for each in outcomes]),
        f"{np.median([each.seconds for each in outcomes]):.2f} s",
    ]


def advice_figures(outcomes: Sequence[Outcome]) -> list[str]:
    gains = np.array([each.gain for each in outcomes])
    is_promised = np.array([each.promises_gain for each in outcomes])
    is_test = np.array([each.proposes_move for each in outcomes]) & ~is_promised
    figures = [f"{gains.mean():+.1%}"]
    for is_said in (is_promised, is_test):
        figures += [_share(is_said), _share(gains[is_said] > 0)]
    return figures


def _share(flags: Mask | Sequence[bool]) -> str:
    return f"{np.mean(flags):.1%}" if len(flags) else ""


def _print_table(headings: Sequence[str], rows: dict[str, list[str]]) -> None:
    lines = [["Market", *headings], ["---"] * (len(headings) + 1)]
    for line in [*lines, *([name, *figures] for name, figures in rows.items())]:
        print(f"| {' | '.join(line)} |")
    print()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=500, metavar="N")
    seeds = range(FIRST_SEED, FIRST_SEED + parser.parse_args().seeds)
    results = {
        name: [outcome_in(market(conditions, seed)) for seed in seeds]
        for name, conditions in MARKETS.items()
    }
    headings = ["Useless, called Clear", "Real, called Clear", "Median error", "Median bias"]
    headings += ["Intervals cover", "Said to follow demand", "Total called Clear"]
    headings += ["Total covered", "Median time"]
    _print_table(headings, {name: verdict_figures(each) for name, each in results.items()})
    headings = ["Mean true gain", "Gain promised", "Then gained", "Test proposed", "Then gained"]
    _print_table(headings, {name: advice_figures(each) for name, each in results.items()})
