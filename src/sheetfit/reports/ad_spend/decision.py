"""The decision that the Ad spend ROI report has as its title."""

import numpy as np

from sheetfit.analyses.ad_spend.advice import Advice
from sheetfit.analyses.ad_spend.budget import Gain
from sheetfit.analyses.ad_spend.verdicts import absent_spend
from sheetfit.core.ad_spend.prediction import coming_quarter
from sheetfit.reports.ad_spend.wording import Wording

# Names that are longer than this together would bury the decision.
_MOST_LETTERS = 70
_ROUNDING = 1e-3


def has_no_advice(advice: Advice) -> bool:
    evidence = advice.fit.evidence
    return evidence.has_general_doubt or evidence.statuses[-1] in ("constant", "no spend")


def decision(advice: Advice, words: Wording) -> str:
    """One sentence with at most three numbers, which holds any doubt that bears on it."""
    fit, budget = advice.fit, advice.budget
    if has_no_advice(advice):
        return "There is no recommendation, as this history can't show what the ads return."
    if fit.doubts:
        return f"Check the spend before acting: {absent_spend(fit, fit.doubts[0][0])}."
    if fit.spec.target:
        return _for_target(advice, fit.spec.target, words)
    if not any(budget.moves):
        return _no_change(advice, words)
    if isinstance(fit.spec.budget, float) and budget.extra_spend:
        return _given_budget(advice, words)
    order, trial = _action(advice, words)
    effect = _effect(advice, words)
    if advice.promises_gain:
        return f"{order}, to {effect}."
    if _gain(advice).estimate < 0:
        return f"{order} to meet the limits, which would {effect}."
    doubt = "but could also lose" if _gain(advice).lower < 0 else "if the model holds"
    return f"Test {trial}: it may {effect}, {doubt}."


def _for_target(advice: Advice, target: float, words: Wording) -> str:
    fit, split, period = advice.fit, advice.budget.split, words.per_period
    goal = f"{words.of_outcome(target, 3)} {period}{' next quarter' if fit.ads.dates else ''}"
    total = f"{words.spent(split.sum()).text} of spend {period}"
    doubt = ", if the model holds" if advice.is_model_doubted else ""
    if coming_quarter(fit.model, split)[0].item() > target * (1 + _ROUNDING):
        return f"{goal} is within reach of the smallest budget that can be judged, {total}{doubt}."
    return f"An even chance of {goal} takes about {total}{doubt}."


def _gain(advice: Advice) -> Gain:
    return advice.budget.profit or advice.budget.gain


def _effect(advice: Advice, words: Wording) -> str:
    gain = _gain(advice).estimate
    size = words.of_outcome(abs(gain))
    if advice.budget.profit:
        size = f"{words.spent(abs(gain), 2).text} of profit"
    return f"{'add' if gain >= 0 else 'lose'} about {size} {words.per_period}"


def _action(advice: Advice, words: Wording) -> tuple[str, str]:
    """The change as an order, and as a thing to try."""
    budget, period = advice.budget, words.per_period
    if extra := budget.extra_spend:
        rest = f"the budget by {words.spent(abs(extra), 2).text} {period}{_where(advice, words)}"
        return (
            (f"Raise {rest}", f"raising {rest}")
            if extra > 0
            else (f"Cut {rest}", f"cutting {rest}")
        )
    amount = words.spent((budget.split - advice.fit.current).clip(min=0).sum(), 2).text
    givers, takers = (_leading(advice, words, side) for side in reversed(budget.moves))
    route = "from the weaker channels to the stronger"
    if givers and takers and len(givers + takers) <= _MOST_LETTERS:
        is_partial = max(map(len, budget.moves)) > 2
        route = f"{'mostly ' if is_partial else ''}from {givers} to {takers}"
    return f"Move {amount} {period} {route}", f"moving {amount} {period} {route}"


def _given_budget(advice: Advice, words: Wording) -> str:
    budget, gain, effect = advice.budget, _gain(advice), _effect(advice, words)
    total, extra = (words.spent(v).text for v in (budget.split.sum(), abs(budget.extra_spend)))
    verb, where = "Raising" if budget.extra_spend > 0 else "Cutting", _where(advice, words)
    change = f"by {extra} to {total}" if advice.fit.current.any() else f"to {total}"
    action = f"{verb} the budget {change} {words.per_period}{where}{',' if where else ''}"
    if (gain.lower > 0 or gain.upper < 0) and not advice.is_model_doubted:
        return f"{action} should {effect}."
    return f"{action} may {effect}, but that is uncertain."


def _where(advice: Advice, words: Wording) -> str:
    """The channels that take most of a change in the total, if a few do."""
    moves, is_more = advice.budget.moves, advice.budget.extra_spend > 0
    side = moves.raised if is_more else moves.cut
    names = _leading(advice, words, side)
    if not names or len(names) > _MOST_LETTERS or len(words.names) == 1:
        return ""
    return f", {'mostly ' if len(side) > 2 else ''}{'in' if is_more else 'from'} {names}"


def _leading(advice: Advice, words: Wording, side: list[int]) -> str:
    """The names of the first two channels, if they take most of their side's change."""
    changes = abs(advice.budget.split - advice.fit.current)
    is_most = side and changes[side[:2]].sum() > changes[side].sum() / 2
    return words.channels(side[:2]) if is_most else ""


def _no_change(advice: Advice, words: Wording) -> str:
    fit, measured = advice.fit, np.flatnonzero(advice.fit.evidence.is_measured).tolist()
    keep, is_lone = f"Keep {words.current_split}", len(words.names) == 1
    if not measured:
        which = words.names[0] if is_lone else "any one channel"
        return f"{keep} and run a test: this history can't show what {which} returns."
    if fit.spec.budget == "best":
        return f"{keep}: no change in the channels that can be measured would add profit."
    if is_lone or not fit.current.any():
        lead = keep if fit.current.any() else "Nothing was spent in the last quarter"
        return f"{lead}: {_return_so_far(words, measured[0] if is_lone else len(words.names))}."
    if len(measured) == 1:
        return f"{keep}: a move needs two channels that can be measured, and there is only one."
    return f"{keep}: no move between the channels that can be measured is worth making."


def _return_so_far(words: Wording, index: int) -> str:
    evidence = words.fit.evidence
    name = [*words.names, "advertising"][index]
    if evidence.statuses[index] != "clear":
        return f"{name} has shown no clear effect on {words.outcome.name}"
    ratio, lower, upper = words.ratios(index)
    said = f"brought back about {words.ratio(ratio).text} its cost"
    if words.is_count:
        said = f"cost about {words.ratio(ratio).text} {words.each}"
    return f"{name} has {said}, and likely {words.ratio_range(lower, upper)}"
