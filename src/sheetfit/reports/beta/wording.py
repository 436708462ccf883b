"""What the Beta report says."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from sheetfit.analyses.beta import Beta, Betas
from sheetfit.core.beta import PERIODS_IN_A_YEAR
from sheetfit.core.text import counted, percent
from sheetfit.core.time.calendar import date_in_words
from sheetfit.reports.quantities import short

# A download's heading says what kind of price it is, and not whose.
_KIND_OF_PRICE = re.compile(
    r"(?i)(adj(usted)?\.?[ _]?)?(close(/last)?|price|last|value)\W*|asset 1|"
)
# A two-for-one split halves a price, and one of three for two takes a third off it.
_SPLIT_FALL, _SPLIT_RISE, _SPLIT_SCATTERS = -0.3, 0.9, 6
_MOST_WARNINGS = 2
_FEW_RETURNS = 24


def name_of(name: str, usual: str) -> str:
    return usual if _KIND_OF_PRICE.fullmatch(name) else short(name)


def two_places(value: float) -> str:
    return f"{round(value, 2) + 0.0:.2f}".replace("-", "−")


def title(fitted: Sequence[Beta], betas: Betas) -> str:
    market = name_of(betas.market_name, "the market")
    doubt = ", unless a share split has upset it" if any(map(_jump, fitted)) else ""
    if len(fitted) > 1:
        low, *_, high = sorted(fitted, key=lambda each: each.beta.value)
        lowest, highest = (f"{two_places(e.beta.value)} for {short(e.name)}" for e in (low, high))
        return f"Against {market}, beta runs from {lowest} to {highest}{doubt}."
    (only,) = fitted
    name, (beta, lower, upper) = name_of(only.name, "The asset"), map(two_places, only.beta)
    if only.beta.lower < 0 < only.beta.upper:
        span = f"its beta is between {lower} and {upper}"
        return f"{name} shows no clear link with {market}: {span}{doubt}."
    return (
        f"{name} has a beta of {beta} against {market}, likely between {lower} and {upper}{doubt}."
    )


def coverage(fitted: Sequence[Beta], betas: Betas) -> str:
    days, most = (
        np.concatenate([e.returns.days for e in fitted]),
        max(len(e.returns.days) for e in fitted),
    )
    first, last = (date_in_words(day, None) for day in (days.min(), days.max()))
    returns = counted(most, f"{betas.spec.frequency} return")
    some = "up to " if any(len(each.returns.days) < most for each in fitted) else ""
    few = " That is few, so treat it with care." if most < _FEW_RETURNS else ""
    return f"This rests on {some}{returns}, for periods that end from {first} to {last}.{few}"


def warnings(fitted: Sequence[Beta]) -> list[str]:
    return [
        f"{name_of(each.name, 'The asset')} {jump}. If that was a share split, use adjusted prices."
        for each in fitted
        if (jump := _jump(each))
    ][:_MOST_WARNINGS]


def _jump(beta: Beta) -> str:
    """Words for a return as large as a split's, and far beyond the asset's others."""
    days, returns, market = beta.returns
    moves = abs(np.log1p(returns) - np.log1p(market))
    row, usual = int(moves.argmax()), 1.4826 * np.median(moves)
    if _SPLIT_FALL < returns[row] < _SPLIT_RISE or moves[row] < _SPLIT_SCATTERS * usual:
        return ""
    change = f"{'rose' if returns[row] > 0 else 'fell'} by {abs(returns[row]):.0%}"
    return f"{change} in the period to {date_in_words(days[row], None)}"


def notes(betas: Betas) -> list[str]:
    return list(_notes(betas))


def _notes(betas: Betas) -> Iterator[str]:
    spec = betas.spec
    yield (
        "Beta is the asset's move for each 1% move in the market: the slope of its simple returns "
        "on the market's, between the last dates of each period that both have a price for."
    )
    yield f"Intervals are at {percent(spec.level)}. Adjusted beta is a third of the way to 1."
    yield (
        f"Alpha is the return that the market doesn't account for, over a risk-free rate of "
        f"{percent(spec.risk_free)} a year. It is that of one period, times "
        f"{PERIODS_IN_A_YEAR[spec.frequency]}."
    )
    yield "Prices should be adjusted for dividends and splits, and be in the market's currency."
    if left_out := len(betas.row_count.left_out):
        yield f"Left out for having no number: {counted(left_out, 'price')}."
