"""The ROI report's page on how much to spend in all."""

from collections.abc import Iterator

import numpy as np

from sheetfit.analyses.ad_spend.advice import Advice
from sheetfit.analyses.ad_spend.budget import Budget
from sheetfit.analyses.ad_spend.profit_curve import FLAT, ProfitCurve
from sheetfit.core.text import percent
from sheetfit.reports.ad_spend.charts import amount_axis
from sheetfit.reports.ad_spend.tables import allocation_table
from sheetfit.reports.ad_spend.wording import Wording
from sheetfit.reports.charts import BLUE, GREEN, MUTED, ORANGE, Chart, Layer, Look, Variable
from sheetfit.reports.document import Block, Charts, NewPage, sentences

_POINTS = 41


def budget_page(advice: Advice, words: Wording) -> Iterator[Block]:
    if (curve := advice.curve) is None:
        return
    yield NewPage("How much to spend in all")
    yield sentences([" ".join(_findings(advice, curve, words))])
    yield Charts([_chart(advice, curve, words)], across=1)
    if curve.best and advice.fit.spec.budget != "best":
        yield allocation_table(curve.best, words, "Most profit")


def _findings(advice: Advice, curve: ProfitCurve, words: Wording) -> Iterator[str]:
    if not (curve.best and curve.flat):
        yield "Given a margin, this page would also show which budget earns the most."
        return
    best, first, last = (words.spent(v).text for v in (curve.best.split.sum(), *curve.flat))
    yield f"The best guess at the budget with the most profit is {best} {words.per_period}."
    if first != last:
        yield (
            f"From {first} to {last}, profit is nearly flat: it falls short of the best by less "
            f"than {percent(FLAT)} of the budget."
        )
    if _meets_an_edge(curve.best):
        yield "Some channels stop at the least or the most that they have had, or at a limit."
    if words.has_unmeasured:
        yield "Channels that can't be measured are held where they are."
    if advice.is_model_doubted or (curve.best.profit and curve.best.profit.lower <= 0):
        yield "That it beats the present budget is not certain, so go there in steps."


def _meets_an_edge(best: Budget) -> bool:
    """Whether a running channel stops where more or less spend would still have paid."""
    fit = best.fit
    is_off = abs(best.marginal_roas * (fit.spec.margin or 0) - 1) > 0.01
    return bool((is_off & fit.evidence.is_measured & (best.split > 0)).any())


def _chart(advice: Advice, curve: ProfitCurve, words: Wording) -> Chart:
    today = advice.fit.current.sum()
    marks = [today, advice.budget.split.sum(), *(curve.flat or ())]
    # Budgets far beyond any that is in question would squeeze those that are.
    reach = (
        min(curve.budgets[-1], 1.6 * max(marks))
        if max(marks) > curve.budgets[0]
        else curve.budgets[-1]
    )
    name, quantity = ("profit", words.money) if curve.best else (words.outcome.name, words.outcome)

    def stretch(first: float, last: float, heading: str, look: Look) -> Layer:
        budgets = np.linspace(first, last, _POINTS)
        gains = Variable(heading, np.interp(budgets, curve.budgets, curve.gains), "#,##0.00")
        return Layer("line", Variable("Budget", budgets, "#,##0.00"), gains, look)

    def point(heading: str, budget: float, gain: float, colour: str) -> Layer:
        x, y = Variable("Budget", np.array([budget])), Variable(heading, np.array([gain]))
        return Layer("points", x, y, Look(colour))

    layers = [stretch(curve.budgets[0], reach, "Each budget, split in the best way", Look(BLUE))]
    if curve.flat and curve.best and curve.best.profit:
        layers.append(stretch(*curve.flat, "Nearly flat", Look(GREEN, 4)))
        layers.append(
            point("Most profit", curve.best.split.sum(), curve.best.profit.estimate, ORANGE)
        )
    layers.append(point(words.current_name, today, 0.0, MUTED))
    across = amount_axis(f"Budget {words.per_period}", words.money, np.array([reach, today]))
    label = Variable(f"Change in {name} {words.per_period}")
    up = amount_axis(label, quantity, *(np.asarray(layer.y.values) for layer in layers))
    title = f"{'Profit' if curve.best else 'Return'} against budget"
    return Chart(title, f"Line chart. {title}", layers, across, up)
