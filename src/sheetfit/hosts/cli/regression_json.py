"""A regression as the object that --json prints, but for its notes and its report."""

from collections.abc import Sequence

from sheetfit.analyses.regression.advice import advice
from sheetfit.analyses.regression.predictions import Estimate
from sheetfit.analyses.regression.result import Regression
from sheetfit.core.arrays import Floats
from sheetfit.core.regression.drivers import effect_bounds
from sheetfit.hosts.cli.json_values import or_null


def regression_json(fit: Regression, estimates: Sequence[Estimate]) -> dict[str, object]:
    model = fit.model
    keys = _distinct(model.terms)

    def by_term(values: Floats) -> dict[str, float | None]:
        return dict(zip(keys, map(or_null, values.tolist()), strict=True))

    return {
        "y": fit.data.y_name,
        "y_is_logged": model.design.logs_y,
        "x": [model.predictors[column] for column in fit.columns],
        "coefficients": by_term(model.coefficients),
        "standard_errors": by_term(model.standard_errors),
        "p_values": by_term(model.p_values),
        "r2": or_null(model.r2),
        "adjusted_r2": or_null(model.adjusted_r2),
        "r2_is_centred": model.settings.intercept,
        "method": model.settings.method,
        "penalty": model.penalty,
        "pseudo_r2": model.likelihood and model.likelihood.pseudo_r2,
        "absorbed": [model.predictors[column] for column in fit.sample.absorbed],
        "cluster": fit.data.cluster and fit.data.cluster.name,
        "holdout": fit.trial and {key: or_null(v) for key, v in fit.trial._asdict().items()},
        "drivers": [
            {
                "driver": name,
                "share_of_r2": or_null(share),
                "typical_effect": effect and or_null(effect_bounds(fit.model, effect)[0]),
            }
            for name, share, effect, _ in fit.drivers
        ],
        "errors": model.settings.errors,
        "lags": model.lags,
        "observations": model.observations,
        "rows_left_out": fit.rows_left_out,
        "level": fit.spec.level,
        "checks": {
            name: {"verdict": found.verdict, "advice": advice(fit, found)}
            for name, found in fit.findings.items()
        },
        "problems_that_change_the_conclusion": fit.serious,
        "predictions": [
            {
                "x": each.case,
                "outside_data": each.is_outside_data,
                "prediction": or_null(each.prediction),
                "lower": or_null(each.lower),
                "upper": or_null(each.upper),
            }
            for each in estimates
        ],
    }


def _distinct(names: Sequence[str]) -> list[str]:
    """Keys for terms that share a name, one of which would otherwise hide the other."""
    keys: list[str] = []
    for position, name in enumerate(names):
        keys.append(f"{name} ({position + 1})" if name in keys else name)
    return keys
