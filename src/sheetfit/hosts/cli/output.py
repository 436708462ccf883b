"""A fit as lines for a terminal, or as JSON."""

import json
import math
from collections.abc import Iterator, Sequence
from pathlib import Path

from sheetfit.core.arrays import Floats
from sheetfit.formulas.fitting import Fit
from sheetfit.hosts.cli.terminal import printable
from sheetfit.reports import wording
from sheetfit.reports.results import term_table


def as_text(fit: Fit, new_x: Floats, notes: Sequence[str], report: Path) -> str:
    model = fit.model
    headings, rows = term_table(model)
    terms = [
        [term, _number(estimate), *(_number(other, 6) for other in others)]
        for term, (estimate, *others) in zip(model.terms, rows, strict=True)
    ]
    quality = [
        ["R²", f"{model.r2:.10f}"],
        ["Adjusted R²", f"{model.adjusted_r2:.10f}"],
        ["Rows used", f"{model.observations:,}"],
        ["Rows left out", f"{fit.data.left_out.sum():,}"],
    ]
    lines = [
        f"y: {fit.data.y_name}    x: {', '.join(model.predictors)}",
        "",
        wording.finding(fit).replace("−", "-"),
        "",
        *_aligned([headings, *terms]),
        "",
        *_aligned(quality),
        *notes,
        "",
        *_prediction_lines(fit, new_x),
        f"Report: {report}",
    ]
    return "\n".join(map(printable, lines))


def as_json(fit: Fit, new_x: Floats, notes: Sequence[str], report: Path) -> str:
    model = fit.model
    keys = _distinct(model.terms)

    def by_term(values: Floats) -> dict[str, float | None]:
        return dict(zip(keys, map(_or_null, values.tolist()), strict=True))

    predictions = [
        {"x": case, "outside_data": is_outside}
        | dict(zip(("prediction", "lower", "upper"), map(_or_null, bounds), strict=True))
        for case, bounds, is_outside in _predictions(fit, new_x)
    ]
    result = {
        "y": fit.data.y_name,
        "x": model.predictors,
        "coefficients": by_term(model.coefficients),
        "standard_errors": by_term(model.standard_errors),
        "r2": model.r2,
        "adjusted_r2": model.adjusted_r2,
        "observations": model.observations,
        "rows_left_out": int(fit.data.left_out.sum()),
        "level": model.level,
        "predictions": predictions,
        "notes": notes,
        "report": str(report),
    }
    return json.dumps(result, indent=2)


def _predictions(fit: Fit, new_x: Floats) -> Iterator[tuple[list[float], list[float], bool]]:
    outside = ((new_x < fit.x.min(axis=0)) | (new_x > fit.x.max(axis=0))).any(axis=1)
    return zip(new_x.tolist(), fit.model.interval(new_x).tolist(), outside.tolist(), strict=True)


def _prediction_lines(fit: Fit, new_x: Floats) -> Iterator[str]:
    _, xs = wording.quantities(fit)
    for case, (value, low, high), is_outside in _predictions(fit, new_x):
        at = ", ".join(f"{x.name} = {x.value_text(v)}" for x, v in zip(xs, case, strict=True))
        yield (
            f"At {at.replace('−', '-')}: {_number(value)} ({wording.percent(fit.model.level)} "
            f"prediction interval: {_number(low, 6)} to {_number(high, 6)})"
            + ("; outside the data, so the line may not hold" if is_outside else "")
        )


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


def _aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    for label, *cells in rows:
        yield "  ".join([label.ljust(first), *map(str.rjust, cells, widths)])
