"""The recommendation that the ROI report opens with."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sheetfit.cells.grid.strips import Strip
from sheetfit.core.arrays import Floats
from sheetfit.core.distributions import critical_t
from sheetfit.core.media.holdout import Holdout
from sheetfit.core.text import listed, percent
from sheetfit.formulas.budgets import budget_table
from sheetfit.formulas.catalog import Table
from sheetfit.formulas.media_fitting import MediaFit
from sheetfit.formulas.roi import absent_spend, roi_table, verdict
from sheetfit.reports.quantities import Quantity, without_decimals
from sheetfit.reports.wording import short, short_names

RECENT = "Recent"
# A change below this share of the budget isn't worth a sentence.
_SMALL_MOVE = 0.005
_MOST_NAMES, _MOST_DOUBTS = 4, 2
# Recent spend is unlike the average once this share of it has moved.
_MOVED = 0.3


@dataclass(frozen=True, eq=False)
class Advice:
    fit: MediaFit
    split: Floats
    holdout: Holdout | None
    # How the spend and the periods were put together from the user's rows.
    sources: Sequence[str] = ()

    @cached_property
    def outcome(self) -> Quantity:
        data, level = self.fit.media.data, np.nanmean(self.fit.media.history.outcome)
        return _without_cents(short(data.y_name), data.y_strip, float(level))

    @cached_property
    def money(self) -> Quantity:
        media = self.fit.media
        return _without_cents("Spend", media.data.rows.strips[0], media.history.mean_spend.sum())

    @cached_property
    def channels(self) -> list[str]:
        return short_names(self.fit.media.channels)

    @cached_property
    def returns(self) -> Table:
        return roi_table(self.fit)

    @cached_property
    def budget(self) -> Table:
        """As LR_BUDGET and, where the rows are periods, with recent spend after its columns."""
        table, history = budget_table(self.fit, self.split), self.fit.media.history
        if history.calendar is None:
            return table
        recent = [RECENT, *history.recent_spend.tolist(), float(history.recent_spend.sum())]
        return [[*row, cell] for row, cell in zip(table, recent, strict=True)]

    @property
    def each(self) -> str:
        unit = self.fit.media.history.unit
        return "for each row" if unit == "row" else f"a {unit}"


def _without_cents(name: str, strip: Strip, level: float) -> Quantity:
    code = strip.number_format
    return Quantity(name, without_decimals(code) if level >= 1000 and "%" not in code else code)


def opening(advice: Advice) -> str:
    fit = advice.fit
    if fit.evidence.has_general_doubt or fit.evidence.statuses[-1] in ("constant", "no spend"):
        return f"There is no recommendation. {verdict(fit, len(advice.channels))}"
    return " ".join(
        [
            *_short_exports(advice),
            *_recommendation(advice),
            *_held(advice),
            *_recent(advice),
            _overall(advice),
            *_overspending(advice),
            *_warnings(advice),
        ]
    )


def _short_exports(advice: Advice) -> Iterator[str]:
    fit = advice.fit
    for absence, other in fit.doubts[:_MOST_DOUBTS]:
        channel = absence.channel
        roas = fit.roas(fit.evidence.contribution)[channel]
        if_running = other.contribution[channel] * fit.value / other.spend[channel]
        yield (
            f"Check the spend before acting: {absent_spend(fit, absence)}. If it was running "
            f"and its export is short, its ROAS is about {if_running:.2f} and not {roas:.2f}, and "
            "this advice changes."
        )


def _recommendation(advice: Advice) -> Iterator[str]:
    fit, split, current = advice.fit, advice.split, advice.fit.media.history.mean_spend
    changes, average = split - current, f"{_about(advice.money, current.sum())} {advice.each}"
    effects = abs(fit.model.response.steady(split) - fit.model.response.steady(current))
    is_small = abs(changes) <= _SMALL_MOVE * max(split.sum(), current.sum())
    matters = ~is_small | ((effects > 0.1 * effects.sum()) & ~is_small.all())
    moves = []
    for verb, sizes in (("raise", changes), ("cut", -changes)):
        if channels := [c for c in (-sizes).argsort() if matters[c] and sizes[c] > 0]:
            parts = [f"{advice.channels[c]} by {_about(advice.money, sizes[c])}" for c in channels]
            moves.append(f"{verb} {_names(parts)}")
    if not moves:
        is_stuck = sum(fit.evidence.is_measured) < 2
        why = "it takes two measured channels to shift a budget" if is_stuck else "it is the best"
        yield f"There is no change to recommend in the average split of {average}: {why}."
    elif _has_moved(advice):
        # A change from an average that is long past would be no instruction at all.
        by_move = (-abs(split - fit.media.history.recent_spend)).argsort(kind="stable")
        levels = [f"{_about(advice.money, split[c])} on {advice.channels[c]}" for c in by_move]
        if len(levels) > _MOST_NAMES + 1:
            levels[_MOST_NAMES:] = ["the rest as in the budget table"]
        budget = f"{_about(advice.money, split.sum())} {advice.each}"
        yield f"The best steady split of {budget} is {listed(levels)}."
        yield _expected_gain(advice).replace("That", f"Against the average of {average}, that", 1)
    elif _is_new_budget(advice):
        budget = _about(advice.money, split.sum())
        yield f"To go from the average of {average} to {budget}, {', and '.join(moves)}."
        yield _expected_gain(advice)
    else:
        yield f"Keeping to the average of {average}, {', and '.join(moves)}."
        yield _expected_gain(advice)


def _has_moved(advice: Advice) -> bool:
    history = advice.fit.media.history
    return bool(
        abs(history.recent_spend - history.mean_spend).sum() > _MOVED * history.mean_spend.sum()
    )


def _recent(advice: Advice) -> Iterator[str]:
    if _has_moved(advice):
        history = advice.fit.media.history
        yield (
            f"Recent spend is unlike that average: the last {history.recent_count} "
            f"{history.unit}s averaged {_about(advice.money, history.recent_spend.sum())} "
            f"{advice.each}, split as the budget table shows."
        )


def _is_new_budget(advice: Advice) -> bool:
    return not np.isclose(advice.split.sum(), advice.fit.media.history.mean_spend.sum())


def _expected_gain(advice: Advice) -> str:
    fit, outcome = advice.fit, advice.outcome
    gain, error = fit.model.gain(fit.media.history.mean_spend, advice.split)
    margin = critical_t(fit.options.level, fit.model.freedom) * error
    size, low, high = (_about(outcome, v) for v in (abs(gain), gain - margin, gain + margin))
    change = f"{'add' if gain >= 0 else 'lose'} about {size} of {outcome.name} {advice.each}"
    interval = f"{percent(fit.options.level)} interval of the change: {low} to {high}"
    profit = ""
    if fit.options.margin and _is_new_budget(advice):
        extra = float(advice.split.sum() - fit.media.history.mean_spend.sum())
        net = gain * fit.value * fit.options.margin - extra
        way, amount = "rises" if net >= 0 else "falls", _about(advice.money, abs(net))
        profit = f" Net of spend, the best guess is that profit {way} by {amount}."
    if abs(gain) > margin:
        return f"That should {change} ({interval}).{profit}"
    return f"That may {change}, but it isn't certain ({interval}), so try it as a test.{profit}"


def _about(quantity: Quantity, value: float) -> str:
    return quantity.change_text(float(f"{value:.3g}"))


def _held(advice: Advice) -> Iterator[str]:
    evidence = advice.fit.evidence
    held = [
        name
        for name, is_measured, spend in zip(
            advice.channels, evidence.is_measured, evidence.spend, strict=False
        )
        if not is_measured and spend > 0
    ]
    if held:
        stays = "it stays at its average" if len(held) == 1 else "they stay at their averages"
        yield f"The data can't tell the effect of {_names(held)}, so {stays}."


def _overall(advice: Advice) -> str:
    fit, evidence, money = advice.fit, advice.fit.evidence, advice.money
    shown, what = (money, "value") if fit.options.value else (advice.outcome, advice.outcome.name)
    returns = (evidence.contribution, evidence.lower, evidence.upper)
    roas, low, high = (_about(shown, float(fit.roas(values)[-1])) for values in returns)
    spent = money.change_text(1)
    scope = " on channels whose spend varies" * bool(
        evidence.measured_spend[-1] < 0.999 * evidence.spend[-1]
    )
    sentence = f"So far, each {spent} spent{scope} has brought about {roas} of {what}"
    doubted = evidence.contribution[:-1][~np.array(evidence.is_measured)].sum()
    share = doubted / (evidence.contribution[-1] or 1.0)
    caveat = f", with {share:.0%} of it from channels whose effect is uncertain" * bool(
        0.25 < share < 1
    )
    sentence += f" ({low} to {high}{caveat})"
    if margin := fit.options.margin:
        sentence += f"; at a margin of {percent(margin)}, break-even is {_about(money, 1 / margin)}"
    return f"{sentence}."


def _overspending(advice: Advice) -> Iterator[str]:
    """The best split of a budget can still be too much to spend."""
    fit, margin = advice.fit, advice.fit.options.margin
    is_funded = np.array(fit.evidence.is_measured) & (advice.split > 0)
    slopes = fit.model.response.steady_slope(advice.split)[is_funded] * fit.value
    if margin and len(slopes) and slopes.max() * margin < 1:
        yield (
            f"Even in the best split the last {advice.money.change_text(1)} brings less than "
            "that, so a smaller budget would probably earn more."
        )


def _warnings(advice: Advice) -> Iterator[str]:
    if advice.fit.model.credits_nearly_all:
        yield (
            "Treat ROAS as an upper limit: the model credits ads with nearly all of the outcome, "
            "as it may where channels boost one another or spend follows demand."
        )
    if (holdout := advice.holdout) and holdout.error > max(1.5 * holdout.naive_error, 0.1):
        yield "Treat this with care: the model predicted its last rows poorly."


def _names(names: list[str]) -> str:
    rest = len(names) - _MOST_NAMES
    return listed(names if rest < 2 else [*names[:_MOST_NAMES], f"{rest} more channels"])
