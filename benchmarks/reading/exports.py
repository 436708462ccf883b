"""Simulated advertisers' exports: sound, repeated, and cut short."""

from collections import Counter
from typing import Any

import numpy as np

from benchmarks.advertisers import Advertiser, advertiser
from benchmarks.timing import print_row
from sheetfit.core.text import counted
from sheetfit.formulas import CellError, evaluate

_SEEDS = range(5000, 5200)
_MISSING_WEEKS = (4, 26)


def _daily_rows(shop: Advertiser, random: np.random.Generator) -> list[list[Any]]:
    """Each channel has one to three campaigns. A third of the channels run on equal budgets."""
    rows = []
    for channel, weeks in enumerate(shop.spend.T):
        campaigns = int(random.integers(1, 4))
        amounts = np.tile(weeks.repeat(7) / 7 / campaigns, (campaigns, 1))
        if random.random() < 1 / 3:
            amounts = amounts.round(-1)
        else:
            amounts = (amounts * random.lognormal(0, 0.1, amounts.shape)).round(2)
        for own in amounts.tolist():
            rows += [
                [shop.dates[0] + day, f"Channel {channel}", a] for day, a in enumerate(own) if a
            ]
    return rows


def _is_refused(rows: list[list[Any]], shop: Advertiser) -> bool:
    columns = ([[cell] for cell in cells] for cells in zip(*rows, strict=True))
    return isinstance(evaluate("LR_PIVOT", *columns, shop.dates[:, None].tolist()), CellError)


def _roi(shop: Advertiser, blank_weeks: int) -> tuple[float, str]:
    """The first channel's ROAS, and its verdict, with its last weeks blank."""
    outcome, spend, dates = shop.cells()
    for row in spend[len(spend) - blank_weeks :]:
        row[0] = None
    table: Any = evaluate("LR_ROI", outcome, spend, dates)
    return table[1][3], table[1][-1]


def run() -> None:
    found, cases = Counter[str](), Counter[str]()

    def count(case: str, is_found: bool) -> None:
        found[case] += is_found
        cases[case] += 1

    for seed in _SEEDS:
        shop = advertiser(seed)
        rows = _daily_rows(shop, np.random.default_rng(seed))
        middle = shop.dates[len(shop.dates) // 2]
        count("A sound export is refused", _is_refused(rows, shop))
        count("One pasted twice is refused", _is_refused(rows * 2, shop))
        for days in (1, 14):
            overlap = [r for r in rows if r[0] < middle + days] + [
                r for r in rows if r[0] >= middle
            ]
            if len(overlap) > len(rows):
                count(
                    f"Two that overlap by {counted(days, 'day')} are refused",
                    _is_refused(overlap, shop),
                )
        by_date = sorted(rows, key=lambda row: row[0])
        earlier = [[d, name, a + 0.07 * (d >= middle)] for d, name, a in by_date if d < middle + 14]
        corrected = earlier + [row for row in by_date if row[0] >= middle]
        count("Two that overlap by 14 corrected days are refused", _is_refused(corrected, shop))

        whole, _ = _roi(shop, 0)
        for weeks in _MISSING_WEEKS:
            if not shop.spend[-weeks:, 0].any():
                continue
            roas, verdict = _roi(shop, weeks)
            short = f"With the last {weeks} weeks missing"
            if abs(roas - whole) > 0.25 * whole:
                count(f"{short}, a ROAS over 25% off is Cannot tell", verdict.startswith("Cannot"))
            else:
                count(f"{short}, any other is doubted", "export" in verdict)
            _, verdict = _roi(advertiser(seed, stops_early=weeks), weeks)
            count(f"A real stop of {weeks} weeks is doubted", "export" in verdict)
    print("| Exports | Cases | Share |\n| --- | --- | --- |")
    for case in sorted(cases):
        print_row(case, str(cases[case]), f"{found[case] / cases[case]:.0%}")
