"""The decision that the Ad spend ROI report has as its title, and the reasons under it."""

from collections.abc import Iterator

import numpy as np

from sheetfit.analyses.ad_spend.advice import Advice
from sheetfit.analyses.ad_spend.verdicts import absent_spend, settling_test
from sheetfit.core.ad_spend.evidence import FOLLOWS_DEMAND
from sheetfit.reports.ad_spend.wording import Wording


def decision(advice: Advice, words: Wording) -> tuple[str, str]:
    """One sentence with at most three numbers, and then a few that explain it."""
    fit = advice.fit
    if fit.evidence.has_general_doubt or fit.evidence.statuses[-1] in ("constant", "no spend"):
        title = "There is no recommendation, as this history can't show what the ads return."
        reason = advice.returns[-1].verdict.removeprefix("Cannot tell: ")
        return title, reason[0].upper() + reason[1:]
    reasons = [*_why(advice, words), *_unmeasured(advice, words), *_warnings(advice, words)]
    title = _change(advice, words) if any(advice.budget.moves) else _no_change(advice, words)
    if fit.doubts:
        title = f"Check the spend before acting: {absent_spend(fit, fit.doubts[0][0])}."
        reasons = [_short_export(words), *_warnings(advice, words)]
    return title, " ".join(reasons)


def _change(advice: Advice, words: Wording) -> str:
    budget, move, period = advice.budget, advice.budget.moves, words.per_period
    gain = budget.profit or budget.gain
    size = words.of_outcome(abs(gain.estimate))
    if budget.profit:
        size = f"{words.spent(abs(gain.estimate), 2).text} of profit"
    effect = f"{'add' if gain.estimate >= 0 else 'lose'} about {size} {period}"
    if budget.extra_spend:
        way, channels = ("more", move.raised) if budget.extra_spend > 0 else ("less", move.cut)
        total, extra = (words.spent(v).text for v in (budget.split.sum(), abs(budget.extra_spend)))
        action = f"Spending {total} {period}, {extra} {way}, {_chiefly('on', channels, words)},"
        is_sure = (gain.lower > 0 or gain.upper < 0) and not advice.is_model_doubted
        return (
            f"{action} should {effect}."
            if is_sure
            else f"{action} may {effect}, but that is uncertain."
        )
    amount = words.spent((budget.split - advice.fit.current).clip(min=0).sum(), 2).text
    route = f"{_chiefly('from', move.cut, words)} {_chiefly('to', move.raised, words)}"
    if route.count("mostly ") == 2:
        route = f"mostly from {words.names[move.cut[0]]} to {words.names[move.raised[0]]}"
    if advice.promises_gain:
        return f"Move {amount} {period} {route}, to {effect}."
    doubt = "but could also lose" if gain.lower < 0 else "if the model holds"
    return f"Test moving {amount} {period} {route}: it may {effect}, {doubt}."


def _chiefly(preposition: str, channels: list[int], words: Wording) -> str:
    if len(channels) > 2:
        return f"mostly {preposition} {words.names[channels[0]]}"
    return f"{preposition} {words.channels(channels)}"


def _no_change(advice: Advice, words: Wording) -> str:
    fit, evidence = advice.fit, advice.fit.evidence
    keep, measured = f"Keep {words.current_split}", np.flatnonzero(evidence.is_measured).tolist()
    if len(fit.ads.channels) == 1 and measured:
        return _lone_channel(advice, words)
    if not fit.current.any():
        return "There is no budget to move, as nothing was spent in the last quarter."
    if not measured:
        which = words.names[0] if len(fit.ads.channels) == 1 else "any one channel"
        return f"{keep} and run a test: this history can't show what {which} returns."
    if len(measured) == 1:
        return f"{keep}: a move needs two channels that can be measured, and there is only one."
    return f"{keep}: no move between the channels that can be measured would gain."


def _lone_channel(advice: Advice, words: Wording) -> str:
    evidence, name = advice.fit.evidence, words.names[0]
    if evidence.statuses[0] == "negligible":
        return f"{name} has had little or no effect on {words.outcome.name}."
    ratio = words.ratio(evidence.contribution[0] / evidence.spend[0]).text
    return (
        f"{name} has cost about {ratio} {words.each}."
        if words.is_count
        else f"{name} has brought back about {ratio} its cost."
    )


def _why(advice: Advice, words: Wording) -> Iterator[str]:
    fit, budget, moves = advice.fit, advice.budget, advice.budget.moves
    changes, steady = budget.split - fit.current, fit.model.response.steady
    effects = steady(budget.split) - steady(fit.current)
    sides = [(side, effects[side].sum() / changes[side].sum()) for side in moves if side]
    parts = []
    for side, ratio in sides:
        where = f"in {words.channels(side)}"
        if ratio <= 0.02 * max(ratio for _, ratio in sides):
            parts.append(f"next to nothing {'gained ' if words.is_count else ''}{where}")
        else:
            each = f" {words.each}" if words.is_count and not parts else ""
            parts.append(f"about {words.ratio(ratio).text}{each} {where}")
    if parts:
        subject = "The money moved" if len(parts) > 1 else "The difference"
        verb = "would cost" if words.is_count and sides[0][1] > 0 else "would bring back"
        yield f"{subject} {verb} {', against '.join(parts)}."
    if restarted := [c for c in moves.raised if fit.current[c] == 0 and np.isfinite(budget.move)]:
        yield f"It restarts {words.channels(restarted)}, which clearly paid before the pause."
    is_weak = [
        status == "negligible" or (row.roi is not None and row.roi < 0)
        for status, row in zip(fit.evidence.statuses, advice.returns, strict=True)
    ]
    if weak := [c for c in moves.raised if is_weak[c]]:
        yield (
            f"More goes to {words.channels(weak)} despite a poor return so far, because the money "
            "would do worse in any other channel with room for it."
        )


def _unmeasured(advice: Advice, words: Wording) -> Iterator[str]:
    fit, evidence = advice.fit, advice.fit.evidence
    held = np.flatnonzero(~np.array(evidence.is_measured) & (evidence.spend[:-1] > 0)).tolist()
    if not held:
        return
    doubted = [channel for channel in held if evidence.statuses[channel] in FOLLOWS_DEMAND]
    if any(evidence.is_measured):
        stay = "it stays as it is" if len(held) == 1 else "they stay as they are"
        yield f"{words.channels(held)} can't be measured, so {stay}."
        return
    if doubted:
        which = "The spend" if doubted == held else f"Spend on {words.channels(doubted)}"
        yield f"{which} seems to follow demand, so it gets credit for what would have come anyway."
    largest = max(doubted or held, key=lambda channel: fit.current[channel])
    yield settling_test(words.names[largest])


def _warnings(advice: Advice, words: Wording) -> Iterator[str]:
    if not any(advice.fit.evidence.is_measured):
        return
    if not advice.fit.doubts and (overspent := advice.budget.overspent):
        still = "still " if any(advice.budget.moves) else ""
        yield (
            f"The last of the spend on {words.channels(overspent)} would {still}bring less than "
            "break-even, so a smaller budget would probably earn more."
        )
    if advice.fit.model.credits_nearly_all:
        yield "The returns may be too high, as the model gives ads nearly all the credit."
    if advice.predicts_poorly:
        unit = advice.fit.ads.history.unit
        yield f"Treat these figures with care: the model predicted the last {unit}s poorly."


def _short_export(words: Wording) -> str:
    fit, (absence, other) = words.fit, words.fit.doubts[0]
    channel = absence.channel
    given, if_running = (
        words.ratio(e.contribution[channel] / e.spend[channel]).text for e in (fit.evidence, other)
    )
    name = words.ratio_name.lower() if words.is_count else words.ratio_name
    text = (
        f"If it was running and its export is short, its {name} is about {if_running} and not "
        f"{given}, and the advice changes."
    )
    if others := sorted({each.channel for each, _ in fit.doubts} - {channel}):
        text += f" The same doubt applies to {words.channels(others)}."
    return text
