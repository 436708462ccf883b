"""What each channel returned, and the verdict on it."""

import math
from typing import NamedTuple

import numpy as np

from sheetfit.analyses.ad_spend.result import AdSpend
from sheetfit.cells.ad_spend.channels import SAYS_TOTAL
from sheetfit.cells.errors import NUM, RefusalError
from sheetfit.core.ad_spend.response import RETENTION, SIZE
from sheetfit.core.ad_spend.short_exports import Absence
from sheetfit.core.text import compact, counted, quoted, shortened

TOTAL = "Total"
# Carry-over across a span's edges distorts its ROAS once it changes the spend by this factor.
_DISTORTED = 1.25
_DOUBTS = {
    "no spend": "No spend in these rows, so there is nothing to measure.",
    "constant": "Cannot tell: the spend never varies, so its effect is part of the baseline; raise "
    "or pause it for a while to measure it.",
    "few rows": "Cannot tell: {rows} {unit}s are too few for this many channels; add more history, "
    "or merge channels.",
    "needs dates": "Cannot tell: the rows look like a time series, whose carry-over and trend this "
    "ignores; give their dates.",
    "overlap": "Cannot tell: its spend moves together with {partner}, so their effects can't be "
    "separated; merge the two, or vary one alone.",
    "tracks demand": "Cannot tell: the spend rises and falls with {outcome}, too closely to be its "
    "cause, so it probably follows demand. {test}",
    "shared demand": "Cannot tell: the channels' spends rise and fall together, as they do when "
    "they follow promotions or demand, and the effect isn't clear beyond that. {test}",
    "rare": "Cannot tell: it ran in only {active}, which is too few to judge; run it again.",
    "steady": "Cannot tell: the spend is too steady for its effect to show, as it strays only "
    "about {swing:.0%} from its mean; raise or pause it for a while.",
    "seasonal": "Cannot tell: the spend mostly follows {baseline}, so their effects can't be "
    "separated; raise or pause it at an unusual time.",
    "never off": "Cannot tell: changes in the spend seem to move {outcome}, but it has never been "
    "low enough to show what all of it brings; pause it for a while.",
    "weak test": "Cannot tell: even with its test, the effect may be anything from none to a large "
    "one; test it for longer, or in more regions.",
    "noise": "Cannot tell: the spend varies enough, but {outcome} moves by about {noise} a {unit} "
    "for other reasons, which would hide its effect; add controls such as price or promotions.",
}


class ChannelReturn(NamedTuple):
    """A figure is NaN where it can't be measured, and None where it doesn't apply."""

    channel: str
    spend: float
    contribution: float
    roas: float
    lower: float
    upper: float
    marginal_roas: float
    roi: float | None
    cost_per_unit: float
    carry_over: float | None
    verdict: str


def channel_returns(fit: AdSpend) -> list[ChannelReturn]:
    """A row for each channel, and then one for their total."""
    evidence, margin, kinds = fit.evidence, fit.spec.margin, fit.model.response.by_kind
    returns = (evidence.contribution, evidence.lower, evidence.upper, evidence.extra)
    roas, lower, upper, marginal = (fit.roas(values).tolist() for values in returns)
    retention = [*np.where(kinds[SIZE] != 0, kinds[RETENTION], 0.0).tolist(), None]
    return [
        ChannelReturn(
            name,
            evidence.spend.item(n),
            math.nan if evidence.statuses[n] == "constant" else evidence.contribution.item(n),
            roas[n],
            lower[n],
            upper[n],
            marginal[n],
            None if margin is None else roas[n] * margin - 1,
            fit.value / roas[n] if roas[n] > 0 else math.nan,
            retention[n],
            verdict(fit, n),
        )
        for n, name in enumerate([*fit.ads.channels, TOTAL])
    ]


def verdict(fit: AdSpend, index: int) -> str:
    """The verdict on a channel. The index after the last channel stands for their total."""
    evidence = fit.evidence
    status, is_total = evidence.statuses[index], index == len(fit.ads.channels)
    if status == "short export":
        absence = next(a for a, _ in fit.doubts if is_total or a.channel == index)
        text = (
            f"Cannot tell: {absent_spend(fit, absence)}, and the advice changes if its export is "
            'just short; export those dates too, or add "exports=complete" if it really was off.'
        )
    elif status in _DOUBTS:
        text = _doubt(fit, index)
    else:
        text = _effect(fit, index)
    if not is_total and status in ("clear", "negligible", "weak test"):
        text += _test_note(fit, index)
    if is_total and 0 < evidence.measured_spend[index] < evidence.spend[index] * (1 - 1e-9):
        text += " Its ROAS leaves out spend that never varies."
    if is_total and (totals := [n for n in fit.ads.total_names if not SAYS_TOTAL.search(n)]):
        text += f" Left out as a total: {', '.join(map(quoted, totals))}."
    return text


def require_no_general_doubt(fit: AdSpend) -> None:
    """Refuse where nothing can be told of any channel."""
    if fit.evidence.has_general_doubt:
        raise RefusalError(NUM, verdict(fit, len(fit.ads.channels)))


def require_separate_effects(fit: AdSpend) -> None:
    """Refuse, too, where nothing decides how twin channels share their return."""
    require_no_general_doubt(fit)
    if (is_twin := np.isnan(fit.evidence.contribution)).any():
        raise RefusalError(NUM, verdict(fit, int(is_twin.argmax())))


def _test_note(fit: AdSpend, channel: int) -> str:
    checks = [check for check in fit.appraisal.checks if check.experiment.channel == channel]
    if any(check.experiment.is_disputed for check in checks):
        return " Its tests disagree with one another, which widens its range."
    if odd := next((check for check in checks if check.disagrees), None):
        own = compact(odd.historical_return * fit.value, 2)
        return f" It rests on a test, with which the history's ROAS of {own} disagrees."
    if fit.appraisal.rests_on_test[channel]:
        return " It rests on a test."
    return " It draws on a test, which agrees with the history." if checks else ""


def _doubt(fit: AdSpend, index: int) -> str:
    history, channels, status = fit.ads.history, fit.ads.channels, fit.evidence.statuses[index]
    is_total, fitted = index == len(channels), history.spend[history.fitted_rows]
    spend = fitted.sum(axis=1) if is_total else fitted[:, index]
    if is_total and status == "tracks demand" and len(channels) > 1:
        test = settling_test("that spend")
        return f"Cannot tell: much of the credit goes to spend that follows demand. {test}"
    seasons = ["the trend", "the season"][
        : fit.model.baseline.has_trend + bool(fit.model.baseline.waves)
    ]
    controls = [quoted(predictor.name) for predictor in fit.ads.controls.predictors]
    return _DOUBTS[status].format(
        rows=len(spend),
        unit=history.unit,
        outcome=quoted(fit.ads.data.y_name),
        partner="" if is_total else quoted(channels[fit.evidence.partners[index]]),
        active=counted(int(np.count_nonzero(spend)), history.unit),
        swing=spend.std() / (spend.mean() or 1.0),
        baseline=" or ".join([*seasons, *(["the controls"] if len(controls) > 1 else controls)]),
        noise=compact(float(fit.model.residuals.std()), 2),
        test=settling_test("one channel" if is_total and len(channels) > 1 else "it"),
    )


def settling_test(channel: str) -> str:
    return f"A test would settle it: pause {channel} in some regions, but not in others."


def absent_spend(fit: AdSpend, absence: Absence) -> str:
    count, unit = len(absence.rows), fit.ads.history.unit
    end = "first" if absence.is_at_start else "last"
    periods = f"{count:,} {unit}s" if count > 1 else unit
    return f"{shortened(fit.ads.channels[absence.channel])} has no spend in the {end} {periods}"


def edge_effect(fit: AdSpend, index: int) -> float:
    """The spend that is felt in the evidence's periods over that made in them, if far from 1."""
    history, evidence = fit.ads.history, fit.evidence
    if (evidence.rows == history.is_recorded).all():
        return 1.0
    felt = fit.model.response.adstock(history.spend).stock[evidence.rows].sum(axis=0)
    ratio = float(np.append(felt, felt.sum())[index] / evidence.spend[index])
    return 1.0 if 1 / _DISTORTED < ratio < _DISTORTED else ratio


def loses_money(fit: AdSpend, index: int) -> bool:
    """Even at best. A count that costs more than its value does so at any margin."""
    margin = fit.spec.margin or (1.0 if fit.spec.value else math.nan)
    return bool(fit.roas(fit.evidence.upper)[index] * margin < 1)


def _effect(fit: AdSpend, index: int) -> str:
    evidence, margin, loses = fit.evidence, fit.spec.margin, loses_money(fit, index)
    lower, upper, extra = (
        fit.roas(v)[index] for v in (evidence.lower, evidence.upper, evidence.extra)
    )
    if evidence.statuses[index] == "negligible":
        if upper < 0:
            return "More of it goes with less of the outcome, so something else is at work."
        return f"Little or no effect{', and it loses money even at best' if loses else ''}."
    if (edges := edge_effect(fit, index)) > 1:
        return "Clear effect, but carry-over from earlier spend flatters its ROAS for these dates."
    if edges < 1:
        return "Clear effect, but much of it comes after these dates, so its ROAS here is too low."
    if loses:
        return "Clear effect, but it loses money."
    if fit.appraisal.credits_nearly_all:
        return "Clear effect, but take its ROAS as an upper limit: ads get nearly all the credit."
    if margin is None:
        is_rough = upper > 4 * lower
        return f"Clear effect{', though its size is uncertain' if is_rough else ''}."
    if lower * margin <= 1:
        return "Clear effect, but it may or may not pay for itself."
    # Spend may have fallen since, to where more would pay.
    today = fit.model.marginal_returns(fit.current)[0][index] * fit.value
    if max(extra, today) * margin < 1:
        return "Clear effect, and it pays for itself, though more spend probably wouldn't."
    return "Clear effect, and it pays for itself."
