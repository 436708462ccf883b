"""The title of the Lift test report, and the reasons under it."""

from sheetfit.reports.figures import multiple
from sheetfit.reports.lift.wording import Wording, likely

# These are the shares of planted lifts of 10% that benchmarks/lift.py finds on its held-out panels.
FOUND_WITH_CONTROLS, FOUND_BY_FORECAST = 0.55, 0.41
_USUAL_LEVEL = 0.95


def title(words: Wording) -> str:
    lift = words.lift
    text = _plan(words) if lift.trial.is_planned else _result(words)
    if lift.spec.level < _USUAL_LEVEL:
        text += ", by a looser standard than usual"
    return f"{text[0].upper()}{text[1:]}."


def _plan(words: Wording) -> str:
    lift = words.lift
    change, size = "fall" if lift.is_pause else "lift", words.size(lift.detectable).text
    text = f"a {words.event} of {words.length} would probably detect a {change} of {size} or more"
    if lift.detectable * lift.per_baseline >= 1:
        text = f"the figures are too unsteady for a {words.event} of {words.length} to show much"
    return text if lift.trial.has_controls else f"with no control regions, {text}"


def _result(words: Wording) -> str:
    lift, event = words.lift, words.event
    interval, direction = lift.interval(), lift.direction
    if not direction:
        weakness = "" if lift.trial.has_controls else "with no control regions, "
        change = "fall" if lift.is_pause else "lift"
        effect = likely(interval, words.size)
        return f"{weakness}the {event} shows no clear {change}: its effect is {effect}"
    size = words.size(abs(interval.estimate)).text
    side = "above" if direction > 0 else "below"
    if not lift.trial.has_controls:
        return (
            f"the {event} ran {size} {side} the forecast, but with no control regions something "
            "else may be the cause"
        )
    if lift.spend is None:
        verb, bounds = "raised" if direction > 0 else "lowered", interval.times(direction)
        return f"the test {verb} the outcome by {size} ({likely(bounds, words.size)})"
    if lift.is_contrary:
        spend = "cut" if lift.is_pause else "raised"
        return (
            f"the {event} ran {size} {side} its baseline though spend was {spend}, so look for "
            "another cause"
        )
    roas = f"a ROAS of {multiple(lift.roas().estimate).text} ({likely(lift.roas(), multiple)})"
    if lift.is_pause:
        return (
            f"the pause brought a clear fall: the ads that were stopped had {roas}{_payback(words)}"
        )
    return f"the extra spend brought a clear lift, with {roas}{_payback(words)}"


def _payback(words: Wording) -> str:
    """Without a margin, only a ROAS below 1 is known to lose money."""
    roas, margin = words.lift.roas(), words.lift.spec.margin
    is_money = bool(margin or words.lift.spec.value or words.outcome.has_currency)
    if roas.upper * (margin or 1.0) < 1:
        return ", which loses money" if is_money else ", which loses money if the outcome is money"
    if margin is None:
        return ""
    return ", which pays" if roas.lower * margin > 1 else ", which may or may not pay"


def reasons(words: Wording) -> str:
    lift, trial = words.lift, words.lift.trial
    rival = f"a baseline drawn from {words.controls}" if trial.has_controls else "a forecast"
    verb = "would set" if trial.is_planned else "sets"
    texts = [f"This {verb} {words.tested} against {rival}, for {words.span(*trial.span)}."]
    if trial.is_planned:
        texts.append("A smaller change than the one below could well be missed.")
    elif not lift.direction:
        texts.append("That is no proof of no effect: one within that range could be real.")
    elif trial.has_controls:
        texts.append(f"It holds if nothing but the {words.event} set the regions apart then.")
    if not trial.has_controls:
        texts.append(
            "A forecast is weaker than control regions: in trials on public data it found "
            f"{FOUND_BY_FORECAST:.0%} of lifts of a tenth, where they found "
            f"{FOUND_WITH_CONTROLS:.0%}."
        )
    if lift.spend is not None and not (lift.spec.value or words.outcome.has_currency):
        texts.append("ROAS takes the regions' figures to be money.")
    return " ".join(texts)
