"""LR_LIFT on real regions in which nobody ran a test: python -m benchmarks.lift [--tuning]

Each pretended test is judged as it is, and again with a lift planted in its rows.
"""

import argparse
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from benchmarks import samples
from benchmarks.panels import Panel, Pretence, held_out_panels, pretences, tuning_panels
from benchmarks.timing import duration, medians, print_row
from sheetfit.cells.errors import CellError
from sheetfit.core.arrays import Floats
from sheetfit.core.distributions import critical_t
from sheetfit.formulas.catalog import as_rows, evaluate
from sheetfit.reports.lift.finding import FOUND_BY_FORECAST, FOUND_WITH_CONTROLS

_PLANTED = (0.1, 0.2)
_MOST_FALSE = 0.1


class Verdicts(NamedTuple):
    """Whether the placebo shows a change either way, and each planted lift a rise."""

    false_lift: bool
    found_a_tenth: bool
    found_a_fifth: bool
    # This is for the smallest detectable lift as planned beforehand, which 80% should find.
    found_detectable: float = np.nan


def by_formula(case: Pretence, has_controls: bool) -> Verdicts | CellError:
    """The baseline and its margin owe nothing to the test's own rows, so one call serves all."""
    found, plan = (_table(case, has_controls, rows) for rows in (len(case.days), case.start))
    if isinstance(found, CellError):
        return found
    if isinstance(plan, CellError):
        return plan
    lower, actual = found["Lower"], float(case.test[case.start :].sum())
    tenth, fifth = (lower + share * actual > 0 for share in _PLANTED)
    at_smallest = lower + plan["Smallest detectable lift"] > 0
    return Verdicts(lower > 0 or found["Upper"] < 0, tenth, fifth, at_smallest)


def _table(case: Pretence, has_controls: bool, rows: int) -> dict[Any, Any] | CellError:
    test, controls, days = samples.as_cells(
        case.test[:rows], case.controls[:rows], case.days[:rows]
    )
    span = case.days[[case.start, -1]].tolist()
    # A pretended test may fall on a day when an airport was shut.
    options = "zeros=keep, header=false"
    table = evaluate(
        "LR_LIFT", test, controls if has_controls else None, days, *span, None, options
    )
    return table if isinstance(table, CellError) else {row[0]: row[1] for row in as_rows(table)}


def difference_in_differences(case: Pretence) -> Verdicts:
    """Least squares of log(test / controls) on a flag for the test's rows, with classic errors."""
    gaps = np.log1p(case.test.sum(axis=1)) - np.log1p(case.controls.sum(axis=1))
    before, during = gaps[: case.start], gaps[case.start :]
    freedom = len(gaps) - 2
    variance = (len(before) * before.var() + len(during) * during.var()) / freedom
    margin = critical_t(0.95, freedom) * np.sqrt(variance * (1 / len(before) + 1 / len(during)))
    change = during.mean() - before.mean()
    tenth, fifth = (bool(change + np.log1p(share) > margin) for share in _PLANTED)
    return Verdicts(bool(abs(change) > margin), tenth, fifth)


_METHODS: dict[str, Callable[[Pretence], Verdicts | CellError]] = {
    "Control regions": partial(by_formula, has_controls=True),
    "Difference in differences": difference_in_differences,
    "Forecast": partial(by_formula, has_controls=False),
}


def rates(panel: Panel, count: int, refusals: Counter[str]) -> Floats:
    """A row for each method, over the cases that none of them refuses."""
    judged = []
    for case in pretences(panel, count):
        verdicts = [method(case) for method in _METHODS.values()]
        if reasons := [each.reason for each in verdicts if isinstance(each, CellError)]:
            refusals[reasons[0].partition(":")[0]] += 1
        else:
            judged.append(verdicts)
    means: Floats = np.array(judged, dtype=float).mean(axis=0)
    return means


def _print_rates(name: str, found: Floats) -> None:
    print_row(name, *(f"{own[0]:.1%}, {own[1]:.0%}, {own[2]:.0%}" for own in found))


def _print_times() -> None:
    print("\n| Input | Control regions | Forecast |\n| --- | --- | --- |")
    for label, size in (
        ("104 weeks, 10 regions, a test of 6", (104, 7, 10, 6)),
        ("1,095 days, 200 regions, a test of 28", (1095, 1, 200, 28)),
    ):
        seconds = medians(
            partial(samples.lift_cells, *size),
            partial(samples.formula, "LR_LIFT"),
            lambda test, _, *others: samples.formula("LR_LIFT", test, None, *others),
        )
        print_row(label, *map(duration, seconds))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tuning", action="store_true", help="use the panels that set the method")
    parser.add_argument("--count", type=int, default=300, help="pretended tests for each panel")
    arguments = parser.parse_args()
    print("Each cell has the false lifts, and then the lifts of 10% and of 20% that were found.\n")
    print_row("Panel", *_METHODS)
    print_row(*["---"] * 4)
    refusals, found = Counter[str](), []
    for panel in tuning_panels() if arguments.tuning else held_out_panels():
        found.append(rates(panel, arguments.count, refusals))
        _print_rates(panel.name, found[-1])
    controls, _, forecast = means = np.mean(found, axis=0)
    _print_rates("Mean", means)
    print(
        f"\nThe smallest lift of a plan was found in {controls[3]:.0%} of tests with "
        f"control regions, and {forecast[3]:.0%} without. For lifts of 10%, the report quotes "
        f"{FOUND_WITH_CONTROLS:.0%} and {FOUND_BY_FORECAST:.0%}."
    )
    print(f"Refused: {dict(refusals) or 'none'}")
    _print_times()
    if max(controls[0], forecast[0]) > _MOST_FALSE:
        raise SystemExit(f"More than {_MOST_FALSE:.0%} of the placebos show a lift.")


if __name__ == "__main__":
    main()
