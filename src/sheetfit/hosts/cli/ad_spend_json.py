"""An ad-spend result as the object that --json prints, but for its notes and its report."""

from dataclasses import asdict

from sheetfit.analyses.ad_spend.advice import Advice
from sheetfit.analyses.ad_spend.budget import Allocation
from sheetfit.analyses.ad_spend.costs import Cost, costs
from sheetfit.analyses.ad_spend.parts import Bridge, Step
from sheetfit.analyses.ad_spend.verdicts import ChannelReturn, channel_returns
from sheetfit.analyses.row_counts import of_ad_spend
from sheetfit.hosts.cli.json_values import or_null


def ad_spend_json(advice: Advice, recommendation: str) -> dict[str, object]:
    ads, budget = advice.fit.ads, list(map(_record, advice.budget.allocations))
    curve = advice.curve
    if ads.history.calendar is not None:
        recent = [*ads.history.recent_spend.tolist(), float(ads.history.recent_spend.sum())]
        budget = [row | {"recent": own} for row, own in zip(budget, recent, strict=True)]
    return {
        "y": ads.data.y_name,
        "period": ads.history.unit,
        "observations": len(ads.history.fitted_rows),
        "rows_left_out": len(of_ad_spend(ads).left_out),
        "recommendation": recommendation,
        "channels": list(map(_record, channel_returns(advice.fit.as_dated()))),
        "budget": budget,
        "gain": advice.budget.gain._asdict(),
        "profit": advice.budget.profit and advice.budget.profit._asdict(),
        "best_budget": curve and curve.best and float(curve.best.split.sum()),
        "flat_budgets": curve and curve.flat,
        "costs": list(map(_record, costs(advice.fit))),
        "bridge": list(map(_record, advice.bridge.steps))
        if isinstance(advice.bridge, Bridge)
        else None,
        "holdout": advice.holdout and asdict(advice.holdout),
    }


def _record(row: ChannelReturn | Allocation | Cost | Step) -> dict[str, object]:
    return {key: or_null(v) if isinstance(v, float) else v for key, v in row._asdict().items()}
