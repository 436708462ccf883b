"""The Ad spend ROI report's tables. None shows a return for a channel that can't be measured."""

import re
from collections.abc import Sequence

import numpy as np

from sheetfit.analyses.ad_spend.advice import Advice
from sheetfit.analyses.ad_spend.budget import Budget
from sheetfit.analyses.ad_spend.costs import marginal_returns
from sheetfit.analyses.ad_spend.verdicts import TOTAL, loses_money
from sheetfit.core.ad_spend.evidence import Status
from sheetfit.core.text import counted, listed, percent
from sheetfit.reports.ad_spend.key_figures import current_basis
from sheetfit.reports.ad_spend.wording import Wording, share
from sheetfit.reports.document import Figure, Row, Table

_MOST_ROWS = 10
_REASONS: dict[Status, str] = {
    "tracks demand": "its spend follows demand",
    "shared demand": "it moves with the other channels, and probably with demand",
    "overlap": "it moves with another channel",
    "constant": "its spend never varies",
    "steady": "its spend is too steady",
    "rare": "it has hardly run",
    "seasonal": "its spend follows the trend, the season or a control",
    "never off": "its spend has never been low enough to judge",
    "weak test": "even its test leaves the effect in doubt",
    "noise": "other swings in the outcome hide its effect",
    "no spend": "nothing was spent",
    "few rows": "there is too little history",
    "needs dates": "the rows need their dates",
    "short export": "its export may be short",
}
_TOTAL_REASONS: dict[Status, str] = _REASONS | {
    "tracks demand": "too much of it follows demand",
    "shared demand": "too much of it may follow demand",
    "short export": "an export may be short",
}


def proposal_name(advice: Advice) -> str:
    return "Proposed" if advice.fit.spec.budget or advice.fit.spec.target else "Next step"


def summary_table(advice: Advice, words: Wording) -> Table:
    """A row for each channel or, of many, for those that change most."""
    fit, evidence, total = advice.fit, advice.fit.evidence, len(words.names)
    changes = abs(advice.budget.split - fit.current)
    period = f", {words.per_period}" if fit.ads.history.calendar is not None else ""
    spends = {f"{words.current_name}{period}": fit.current}
    spends |= {proposal_name(advice): advice.budget.split} if changes.any() else {}
    spends["Total spend"] = evidence.spend[:-1]

    def row(name: str, channels: list[int], findings: Row) -> Row:
        sums = [words.spent(values[channels].sum()) for values in spends.values()]
        return findings._replace(cells=[name, *sums, *findings.cells])

    ranked = sorted(words.by_spend, key=lambda c: (-changes[c], not evidence.is_measured[c]))
    rest = ranked[_MOST_ROWS - 1 :] if total > _MOST_ROWS else []
    rows = [
        row(words.names[c], [c], _findings(advice, words, c))
        for c in words.by_spend
        if c not in rest
    ]
    if rest:
        rows.append(row(counted(len(rest), "other channel"), rest, Row(remark="See the next page")))
    if total > 1:
        rows.append(row(TOTAL, ranked, _findings(advice, words, total))._replace(is_total=True))
    heading = Row(["Channel", *spends], "Why it can't be measured")
    if _measured(words):
        last = "ROI" if fit.spec.margin else "Likely range"
        heading = Row([*heading.cells, words.outcome_heading, words.ratio_name, last, "Verdict"])
    footer = f"{words.current_name} is {current_basis(words)}."
    if np.isfinite(advice.budget.move) and changes.any() and advice.limits is None:
        footer += f" No running channel moves by more than {percent(advice.budget.move)}."
    if fit.spec.margin and _measured(words):
        footer += f" Profit is at a margin of {percent(fit.spec.margin)}."
    if evidence.is_total_measured and words.has_unmeasured:
        footer += " The total includes channels that can't be measured one by one."
    if evidence.is_total_measured and "constant" in evidence.statuses:
        footer += f" The total's {words.ratio_name} leaves out spend that never varies."
    return Table(heading, rows, [footer])


def _findings(advice: Advice, words: Wording, index: int) -> Row:
    row, status = advice.returns[index], advice.fit.evidence.statuses[index]
    reasons = _TOTAL_REASONS if index == len(words.names) else _REASONS
    if status in reasons:
        reason = reasons[status]
        return Row(
            remark=f"Can't be measured: {reason}" if _measured(words) else reason.capitalize()
        )
    ratio, lower, upper = words.ratios(index)
    last = words.ratio_range(lower, upper) if row.roi is None else share(row.roi, "+")
    return Row([words.brought(row.contribution), words.ratio(ratio), last, _standing(words, index)])


def _standing(words: Wording, index: int) -> Figure:
    fit, (_, lower, _) = words.fit, words.ratios(index)
    worth = (fit.spec.margin or np.nan) * fit.value
    if loses_money(fit, index):
        return Figure("Loses money", tone="bad")
    if fit.evidence.statuses[index] == "negligible":
        return Figure("Little or no effect", tone="bad")
    if fit.appraisal.credits_nearly_all:
        return Figure("May be overstated", tone="muted")
    if fit.spec.margin is None:
        return Figure("Clear effect", tone="good")
    return Figure("Pays", tone="good") if lower * worth > 1 else Figure("May not pay", tone="muted")


def returns_table(advice: Advice, words: Wording) -> Table:
    fit, at_margin = advice.fit, marginal_returns(advice.fit)
    has_adstock = fit.ads.history.calendar is not None and not fit.model.form.is_linear
    heading = ["Return so far", "Spend", words.outcome_heading, words.ratio_name, "Likely range"]
    heading += [_marginal_name(words), "Likely range"]
    rows = []
    for index in _measured(words):
        row = advice.returns[index]
        cells: list[Figure | str] = [[*words.names, TOTAL][index], words.spent(row.spend)]
        cells.append(words.brought(row.contribution))
        for ratio, lower, upper in (words.ratios(index), at_margin[:, index].tolist()):
            least = lower if fit.model.form.is_linear else max(lower, 0.0)
            cells += [words.ratio(ratio), words.ratio_range(least, upper)]
        if has_adstock:
            cells.append("" if row.carry_over is None else share(row.carry_over))
        rows.append(Row(cells, is_total=index == len(words.names)))
    footer = (
        f"Each range is a {percent(fit.spec.level)} interval. {_marginal_name(words)} is for a "
        f"little more spend than in {words.current_split}."
    )
    return Table(Row([*heading, "Carry-over"] if has_adstock else heading), rows, [footer])


def tests_table(words: Wording) -> Table:
    """What each experiment found, beside what the history alone says of the same dates."""
    appraisal, rows = words.fit.appraisal, []
    for experiment, historical, disagrees in appraisal.checks:
        remark = "They agree, and both count."
        if experiment.is_disputed:
            remark = "Its tests disagree with one another, so each counts for less."
        elif disagrees:
            remark = "They disagree, so only the test counts."
        elif appraisal.rests_on_test[experiment.channel]:
            remark = "The history can't be trusted here, so only the test counts."
        if experiment.untested_share:
            remark = f"This tested extra spend, so both figures are for that. {remark}"
        ratios = map(words.ratio, (experiment.estimate, historical))
        rows.append(Row([words.names[experiment.channel], *ratios], remark))
    return Table(Row([f"{words.ratio_name} in tests", "Test", "History alone"], ""), rows)


def allocation_table(budget: Budget, words: Wording, name: str) -> Table:
    fit = budget.fit
    heading = [f"Steady spend {words.per_period}", words.current_name, name]
    heading += ["Change", words.outcome_heading, f"{_marginal_name(words)} then"]
    rows = []
    for index in [*words.by_spend, len(words.names)]:
        plan, is_total = budget.allocations[index], index == len(words.names)
        spends = map(words.spent, (plan.current, plan.recommended, plan.change))
        returns: Sequence[Figure | str] = ["", ""]
        if not is_total and fit.evidence.is_measured[index]:
            slope = (plan.marginal_roas or 0) / fit.value
            returns = [words.brought(plan.contribution), words.ratio(slope)]
        rows.append(Row([[*words.names, TOTAL][index], *spends, *returns], is_total=is_total))
    interval = f"{percent(fit.spec.level)} interval"
    estimate, lower, upper = (words.brought(value, 2).text for value in budget.gain)
    footer = f"The change in {words.outcome.name} is {estimate} {words.per_period}"
    footer += f" ({interval}: {lower} to {upper})."
    if budget.profit:
        estimate, lower, upper = (words.spent(value, 2).text for value in budget.profit)
        footer += f" At a margin of {percent(fit.spec.margin or 0)}, profit after spend"
        footer += f" changes by {estimate} ({lower} to {upper})."
    return Table(Row(heading), rows, [footer])


def verdicts_table(advice: Advice, words: Wording) -> Table:
    """Channels with one verdict share a row, and a remedy is given once."""
    names = [*words.names, TOTAL] if len(words.names) > 1 else words.names
    groups: dict[str, list[str]] = {}
    for name, row in zip(names, advice.returns, strict=False):
        groups.setdefault(row.verdict, []).append(name)
    rows, said = [], set[str]()
    for verdict, group in groups.items():
        first, *rest = re.split(r"(?<=\.) (?=[A-Z])", verdict)
        text = " ".join([first, *(sentence for sentence in rest if sentence not in said)])
        said.update(rest)
        label = listed(group)
        if len(group) > 1 and len(label) > 30:
            label, text = (
                listed([counted(len(set(group) - {TOTAL}), "channel"), *{TOTAL} & set(group)]),
                f"{label}. {text}",
            )
        rows.append(Row([label], text))
    return Table(Row(remark="Verdicts"), rows)


def _measured(words: Wording) -> list[int]:
    evidence = words.fit.evidence
    has_total = evidence.is_total_measured and len(words.names) > 1
    return [c for c in words.by_spend if evidence.is_measured[c]] + [len(words.names)] * has_total


def _marginal_name(words: Wording) -> str:
    return "Cost of one more" if words.is_count else "Marginal ROAS"
