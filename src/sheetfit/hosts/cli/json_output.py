"""Each result as the object that --json prints, but for its notes and its report."""

import math
from collections.abc import Sequence
from dataclasses import asdict

from sheetfit.analyses.ad_spend.advice import Advice
from sheetfit.analyses.ad_spend.budget import Allocation
from sheetfit.analyses.ad_spend.costs import Cost, costs
from sheetfit.analyses.ad_spend.parts import Bridge, Step
from sheetfit.analyses.ad_spend.verdicts import ChannelReturn, channel_returns
from sheetfit.analyses.regression.advice import advice
from sheetfit.analyses.regression.predictions import Estimate
from sheetfit.analyses.regression.result import Regression
from sheetfit.analyses.row_counts import of_ad_spend
from sheetfit.core.arrays import Floats


def regression_json(fit: Regression, estimates: Sequence[Estimate]) -> dict[str, object]:
    model = fit.model
    keys = _distinct(model.terms)

    def by_term(values: Floats) -> dict[str, float | None]:
        return dict(zip(keys, map(_or_null, values.tolist()), strict=True))

    return {
        "y": fit.data.y_name,
        "y_is_logged": model.design.logs_y,
        "x": model.predictors,
        "coefficients": by_term(model.coefficients),
        "standard_errors": by_term(model.standard_errors),
        "p_values": by_term(model.p_values),
        "r2": model.r2,
        "adjusted_r2": model.adjusted_r2,
        "r2_is_centred": model.has_intercept,
        "errors": model.settings.errors,
        "lags": model.lags,
        "observations": model.observations,
        "rows_left_out": fit.rows_left_out,
        "level": fit.spec.level,
        "checks": {
            name: {"verdict": found.verdict, "advice": advice(fit, found)}
            for name, found in fit.findings.items()
        },
        "predictions": [
            {
                "x": each.case,
                "outside_data": each.is_outside_data,
                "prediction": _or_null(each.prediction),
                "lower": _or_null(each.lower),
                "upper": _or_null(each.upper),
            }
            for each in estimates
        ],
    }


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
    return {key: _or_null(v) if isinstance(v, float) else v for key, v in row._asdict().items()}


def _or_null(value: float) -> float | None:
    return value if math.isfinite(value) else None


def _distinct(names: Sequence[str]) -> list[str]:
    """Keys for terms that share a name, one of which would otherwise hide the other."""
    keys: list[str] = []
    for position, name in enumerate(names):
        keys.append(f"{name} ({position + 1})" if name in keys else name)
    return keys
