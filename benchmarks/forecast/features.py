"""What holidays, drivers, a short history, many series and the refusals come to on real series."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from benchmarks.forecast import cases as real
from benchmarks.forecast.accuracy import scores
from benchmarks.forecast.cases import Case
from benchmarks.forecast.contenders import SETTLED, formula, ours
from benchmarks.timing import print_row
from sheetfit.core.arrays import Floats
from sheetfit.core.time.calendar import YEAR, as_days, weekdays
from sheetfit.core.time.holidays import holidays_between
from sheetfit.core.time.unfinished import unfinished_share
from sheetfit.formulas import CellError

_MAJOR_HOLIDAYS = ("New Year", "Memorial", "Independence Day", "Labor", "Thanksgiving", "Christmas")
_TRIALS = 200


def _heading(*names: str) -> None:
    print()
    print_row(*names)
    print_row(*["---"] * len(names))


def _holidays(is_tuning: bool) -> None:
    _heading("Days of history", "Option", "Holidays", "Median miss", "Held", "Other days' range")
    for length in (500, 1100):
        cases = list(real.daily(is_tuning, (length,), 182))
        for options in ("holidays=none", "", "holidays=US"):
            rows, marks = [], []
            for case in cases:
                days = case.days[length:]
                named = holidays_between("US", days[0], days[-1])
                major = [day for day, name in named.items() if name.startswith(_MAJOR_HOLIDAYS)]
                marks.append(np.isin(days, major) & (weekdays(days) < 5))
                rows.append([*ours(case, options), case.future])
            (forecast, lower, upper, actual), is_holiday = np.hstack(rows), np.hstack(marks)
            print_row(
                f"{length:,}",
                options or "Default",
                str(is_holiday.sum()),
                f"{np.median(abs(forecast / actual - 1)[is_holiday]):.0%}",
                f"{((lower <= actual) & (actual <= upper))[is_holiday].mean():.0%}",
                f"±{np.median(((upper - lower) / forecast / 2)[~is_holiday]):.0%}",
            )


def _before_christmas(is_tuning: bool) -> Iterator[Case]:
    """Histories of 95 weeks that end in late October."""
    for series in real.by_week(is_tuning):
        values, days = series.to_numpy(float), as_days(series.index.to_numpy())
        is_cut = (series.index.month == 10) & (series.index.day >= 25)
        for cut in np.flatnonzero(is_cut[:-13])[2::2].tolist():
            yield Case(values[cut - 95 : cut], values[cut:][:13], days[cut - 95 :][:108], (52,))


def _shops(seed: int) -> Iterator[Case]:
    """The same for made-up shops, whose sales nearly double before Christmas."""
    random, days = np.random.default_rng(seed), 45_298 + 7 * np.arange(108.0)
    peak = np.exp(-((((days + 2) % YEAR - 352) / 12) ** 2))
    for _ in range(50):
        drift = random.normal(0, 0.005, 108).cumsum() + random.normal(0, 0.04, 108)
        values = 1000 * np.exp(drift) * (1 + 0.8 * peak)
        yield Case(values[:95], values[95:], days, (52,))


def _short_history(is_tuning: bool) -> None:
    _heading("95 weeks, to October", "Count", "Error over that of repeating last year")
    for name, found in (("Real", _before_christmas(is_tuning)), ("Made up", _shops(is_tuning))):
        errors = [
            abs(np.array([ours(c)[0], c.history[-52:][:13]]) - c.future).mean(1) / c.history.mean()
            for c in found
        ]
        print_row(name, str(len(errors)), f"{np.divide(*np.mean(errors, axis=0)):.2f}")


def _drivers(is_tuning: bool) -> None:
    """A made-up price moves real monthly series, whose errors carry over as they really do."""
    random, results = np.random.default_rng(is_tuning), []
    for case in real.spread(real.competition("monthly", is_tuning), _TRIALS):
        count = len(case.history)
        price = 10 + np.repeat(random.normal(0, 1, len(case.days)), 3)[: len(case.days)]
        values = np.append(case.history, case.future) * np.exp(-0.15 * (price - 10))
        moved = replace(case, history=values[:count], future=values[count:])
        given = moved.history, case.days, len(case.future), SETTLED, price[:, None].tolist()
        results.append([scores(moved, formula(*given)), scores(moved, ours(moved))])
    _heading(f"{_TRIALS} series moved by a price", "MASE", "Held")
    for name, row in zip(("With it", "Without"), np.mean(results, axis=0), strict=True):
        print_row(name, f"{row[0]:.2f}", f"{row[2]:.1%}")


def _panels(is_tuning: bool) -> Iterator[tuple[Floats, Floats]]:
    """Ten stations or ten states by month, each cut off at a dozen dates."""
    columns = real.by_day(is_tuning)
    for panel in (columns[:10], columns[10:]):
        months = [series.resample("MS").sum().iloc[1:-1] for series in panel]
        values, days = np.transpose(months), as_days(months[0].index.to_numpy())
        for cut in np.linspace(36, len(days) - 12, 12).astype(int).tolist():
            yield values[: cut + 12], days[:cut]


def _many(is_tuning: bool) -> None:
    by_month, by_year, if_apart = [], [], []
    for values, days in _panels(is_tuning):
        history, actual = values[:-12], values[-12:].sum(axis=1)
        rows = formula(history, days, 12, SETTLED).reshape(3, -1, 12)
        (middle, lower, upper), margins = rows[:, -1], (rows[2, :-1] - rows[1, :-1]) / 2
        by_month.append((lower <= actual) & (actual <= upper))
        if_apart.append(abs(actual - middle) <= np.linalg.norm(margins, axis=0))
        _, lower, upper = formula(history, days, 12, f"{SETTLED}, total=all")[:, -1]
        by_year.append(lower <= actual.sum() <= upper)
    _heading("Totals of ten series", "Months held", "If taken as independent", "Years held")
    shares = (f"{np.mean(each):.0%}" for each in (by_month, if_apart, by_year))
    print_row(str(len(by_year)), *shares)


def _caught(cases: Sequence[Case], share: float) -> float:
    histories = (np.append(case.history[:-1], share * case.history[-1]) for case in cases)
    cycles = (case.cycles[0] for case in cases)
    days = (c.days[len(c.history) - 1] if c.cycles[0] == 7 else None for c in cases)
    found = map(unfinished_share, histories, cycles, days, strict=True)
    return float(np.mean([each is not None for each in found]))


def _refusals(is_tuning: bool) -> None:
    _heading("Series", "Count", "Called unfinished", "Caught at 60%", "Caught at 30%")
    every = {kind: real.competition(kind, is_tuning) for kind in ("yearly", "quarterly", "monthly")}
    every["weekly"] = list(real.weekly(is_tuning, (20, 40, 60, 95, 130, 260) * 8, 1))
    every["daily"] = list(real.daily(is_tuning, (30, 60, 200, 400, 800) * 10, 1))
    for name, cases in every.items():
        shares = (f"{_caught(cases, share):.1%}" for share in (1, 0.6, 0.3))
        print_row(name.capitalize(), f"{len(cases):,}", *shares)
    slow = list(real.slow_sellers(is_tuning))
    found = [formula(c.history, c.days[: len(c.history)], len(c.future), "") for c in slow]
    refused = sum(isinstance(each, CellError) for each in found)
    zeros = sum(not isinstance(each, CellError) and not each[0].any() for each in found)
    print(f"\nOf {len(slow)} slow sellers, {refused} are refused, and {zeros} get only zeros.")


def run(is_tuning: bool) -> None:
    for section in (_refusals, _short_history, _drivers, _many, _holidays):
        with np.errstate(all="ignore"):
            section(is_tuning)
