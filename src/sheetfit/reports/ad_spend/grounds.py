"""The few sentences under the Ad spend ROI report's title, which explain its decision."""

from collections.abc import Iterator

import numpy as np

from sheetfit.analyses.ad_spend.advice import Advice
from sheetfit.analyses.ad_spend.verdicts import settling_test
from sheetfit.core.ad_spend.evidence import FOLLOWS_DEMAND
from sheetfit.core.ad_spend.prediction import coming_quarter
from sheetfit.reports.ad_spend.decision import has_no_advice
from sheetfit.reports.ad_spend.wording import Wording

# A return below this share of the one that it is compared with reads as none.
_NEXT_TO_NOTHING = 0.02
_SIDES = (("added to", "would bring", "would pay"), ("taken from", "brings", "pays"))


def grounds(advice: Advice, words: Wording) -> str:
    if has_no_advice(advice):
        reason = advice.returns[-1].verdict.removeprefix("Cannot tell: ")
        return reason[0].upper() + reason[1:]
    if advice.fit.doubts:
        return " ".join([_short_export(words), *_doubts(advice)])
    parts = (_target, _comparison, _surprises, _smaller_budget, _unmeasured, _tests)
    return " ".join([*(text for part in parts for text in part(advice, words)), *_doubts(advice)])


def _target(advice: Advice, words: Wording) -> Iterator[str]:
    fit, split = advice.fit, advice.budget.split
    if fit.spec.target:
        bounds = fit.appraisal.bounds(lambda model: coming_quarter(model, split), fit.spec.level)
        lower, upper = (words.brought(end.item()).text for end in bounds)
        given = (
            ", taking each control at its last year's mean" if fit.ads.controls.predictors else ""
        )
        yield f"At that spend, its mean would likely be {lower} to {upper}{given}."


def _comparison(advice: Advice, words: Wording) -> Iterator[str]:
    """What the money brings where it goes, and what it brought where it comes from."""
    fit, budget = advice.fit, advice.budget
    changes, steady = budget.split - fit.current, fit.model.response.steady
    effects = steady(budget.split) - steady(fit.current)
    ratios = [effects[side].sum() / changes[side].sum() if side else 0.0 for side in budget.moves]
    parts = []
    for side, ratio, (way, brings, pays) in zip(budget.moves, ratios, _SIDES, strict=True):
        if not side:
            continue
        about = f"about {words.ratio(ratio).text}"
        result = f"{pays} {about} {words.each}" if words.is_count else f"{brings} back {about}"
        if ratio <= _NEXT_TO_NOTHING * max(ratios):
            result = f"{brings} next to nothing"
        parts.append(f"money {way} {words.channels(side)} {result}")
    if parts:
        yield f"The {', while the '.join(parts)}."


def _surprises(advice: Advice, words: Wording) -> Iterator[str]:
    fit, budget = advice.fit, advice.budget
    raised = budget.moves.raised
    if restarted := [c for c in raised if fit.current[c] == 0 and np.isfinite(budget.move)]:
        yield f"It restarts {words.channels(restarted)}, which clearly paid before the pause."
    is_weak = [
        status == "negligible" or (row.roi is not None and row.roi < 0)
        for status, row in zip(fit.evidence.statuses, advice.returns, strict=True)
    ]
    if weak := [c for c in raised if is_weak[c]]:
        why = "more spend there should now do better than that"
        if set(weak) & set(budget.overspent) or not fit.spec.margin:
            why = "the budget would do worse in any other channel with room for it"
            if budget.extra_spend > 0:
                why = "the target needs it" if fit.spec.target else "the budget must go somewhere"
        yield f"More goes to {words.channels(weak)} despite a poor return so far, as {why}."


def _smaller_budget(advice: Advice, words: Wording) -> Iterator[str]:
    if (cut := advice.better_cut) and cut.profit:
        amount, profit = (words.spent(v, 2).text for v in (-cut.extra_spend, cut.profit.estimate))
        yield (
            f"A smaller budget would probably earn more: a first cut of {amount} "
            f"{words.per_period} would bring the gain in profit to about {profit}."
        )


def _unmeasured(advice: Advice, words: Wording) -> Iterator[str]:
    fit, evidence = advice.fit, advice.fit.evidence
    is_held = ~np.array(evidence.is_measured) & (advice.budget.split == fit.current)
    if not (held := np.flatnonzero(is_held & (evidence.spend[:-1] > 0)).tolist()):
        return
    if any(evidence.is_measured):
        stay = "it stays as it is" if len(held) == 1 else "they stay as they are"
        yield f"{words.channels(held)} can't be measured, so {stay}."
        return
    if doubted := [channel for channel in held if evidence.statuses[channel] in FOLLOWS_DEMAND]:
        which = "The spend" if doubted == held else f"Spend on {words.channels(doubted)}"
        yield f"{which} seems to follow demand, so it gets credit for what would have come anyway."
    largest = max(doubted or held, key=lambda channel: fit.current[channel])
    yield settling_test(words.names[largest])


def _tests(advice: Advice, words: Wording) -> Iterator[str]:
    appraisal = advice.fit.appraisal
    if resting := np.flatnonzero(
        appraisal.rests_on_test & advice.fit.evidence.is_measured
    ).tolist():
        is_disputed = {c.experiment.channel for c in appraisal.checks if c.disagrees} == {*resting}
        dispute = ", and not on the history, which disagrees" if is_disputed else ""
        yield f"The figures for {words.channels(resting)} rest on a test{dispute}."


def _doubts(advice: Advice) -> Iterator[str]:
    if not any(advice.fit.evidence.is_measured):
        return
    if advice.fit.appraisal.credits_nearly_all:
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
        f"{given}, and the advice may change."
    )
    if others := sorted({each.channel for each, _ in fit.doubts} - {channel}):
        text += f" The same doubt applies to {words.channels(others)}."
    return text
