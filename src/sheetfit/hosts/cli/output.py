"""A fit as lines for a terminal, or as JSON."""

import json
import math
from collections.abc import Iterator, Sequence
from pathlib import Path

from sheetfit.core.arrays import Floats
from sheetfit.core.model import Model
from sheetfit.core.robust import newey_west_lags
from sheetfit.core.text import counted, listed
from sheetfit.formulas.checks import advice
from sheetfit.formulas.fitting import Fit
from sheetfit.hosts.cli.terminal import aligned, printable
from sheetfit.reports import wording
from sheetfit.reports.estimates import Estimate, estimate_sentence
from sheetfit.reports.results import term_figures

_DIGITS = {"Estimate": 9, "t": 4, "p": 3, "VIF": 3}


def as_text(
    fit: Fit, finding: str, predictions: Sequence[Estimate], notes: Sequence[str], report: Path
) -> str:
    model = fit.model
    columns = [
        [heading, *(_number(value, _DIGITS.get(heading, 6)) for value in values)]
        for heading, values in term_figures(fit).items()
    ]
    r2 = "R²" if model.has_intercept else "R² (uncentred)"
    quality = [
        [r2, f"{model.r2:.10f}"],
        [f"Adjusted {r2}", f"{model.adjusted_r2:.10f}"],
        ["Rows used", f"{model.observations:,}"],
        ["Rows left out", f"{fit.data.left_out.sum():,}"],
    ]
    lines = [
        f"y: {fit.fitted_name}    x: {', '.join(model.predictors)}",
        "",
        *(estimate_sentence(fit, prediction) for prediction in predictions),
        *[""] * bool(predictions),
        finding,
        "",
        *aligned(list(zip(["Term", *model.terms], *columns, strict=True))),
        "",
        *aligned(quality),
        *_method_lines(model),
        *notes,
        "",
        *_check_lines(fit),
        "",
        f"Report: {report}",
    ]
    return "\n".join(map(printable, lines))


def as_json(fit: Fit, predictions: Sequence[Estimate], notes: Sequence[str], report: Path) -> str:
    model = fit.model
    keys = _distinct(model.terms)

    def by_term(values: Floats) -> dict[str, float | None]:
        return dict(zip(keys, map(_or_null, values.tolist()), strict=True))

    result = {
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
        "lags": _lags(model),
        "observations": model.observations,
        "rows_left_out": int(fit.data.left_out.sum()),
        "level": model.level,
        "checks": {
            name: {"verdict": found.verdict, "advice": advice(fit, found)}
            for name, found in fit.findings.items()
        },
        "predictions": [
            {"x": each.case, "outside_data": each.is_outside}
            | dict(zip(("prediction", "lower", "upper"), map(_or_null, each.bounds), strict=True))
            for each in predictions
        ],
        "notes": notes,
        "report": str(report),
    }
    return json.dumps(result, indent=2)


def _method_lines(model: Model) -> Iterator[str]:
    """What makes the figures differ from those of an ordinary fit."""
    if not model.has_intercept:
        yield (
            "With no intercept, R² is measured about zero, not about the mean; "
            "don't compare it with that of a fit that has one."
        )
    if (lags := _lags(model)) is not None:
        yield f"Standard errors: Newey-West, with {counted(lags, 'lag')}."
    elif model.settings.errors != "classic":
        yield f"Standard errors: {model.settings.errors.upper()}, which allow for unequal spread."


def _lags(model: Model) -> int | None:
    if model.settings.errors != "newey-west":
        return None
    return newey_west_lags(model.settings, model.observations)


def _check_lines(fit: Fit) -> Iterator[str]:
    """Checks with the same thing to say share a line."""
    groups: dict[str, list[str]] = {}
    for name, found in wording.by_urgency(fit).items():
        said = (
            ""
            if found.verdict == "OK" and found.case != "unequal but robust"
            else f" {advice(fit, found)}"
        )
        groups.setdefault(f"{found.verdict}: {{}}.{said}", []).append(name.lower())
    for pattern, names in groups.items():
        yield pattern.replace("{}", listed(names), 1)


def _number(value: float, digits: int = 9) -> str:
    return "n/a" if math.isnan(value) else f"{value:.{12 if abs(value) >= 1e6 else digits}g}"


def _or_null(value: float) -> float | None:
    return value if math.isfinite(value) else None


def _distinct(names: Sequence[str]) -> list[str]:
    """Keys for terms that share a name, one of which would otherwise hide the other."""
    keys: list[str] = []
    for position, name in enumerate(names):
        keys.append(f"{name} ({position + 1})" if name in keys else name)
    return keys
