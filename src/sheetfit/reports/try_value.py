"""The cell in which to type a new x. Built-in formulas answer it, so it needs no add-in."""

import numpy as np

from sheetfit.formulas.fitting import Fit
from sheetfit.reports import wording
from sheetfit.reports.page import BLUE, INPUT_FILL, Page
from sheetfit.reports.quantities import decimals_for

INSIDE = "Type any value in the yellow cell."
NOT_A_NUMBER = "Type a number in the yellow cell."
OUTSIDE = "This value is outside the data, so the line may not hold there."


def add_try_value(page: Page, fit: Fit, new_x: float | None) -> None:
    model, xs = fit.model, fit.x[:, 0]
    y, (x,) = wording.quantities(fit)
    if new_x is None:
        new_x = round(float(np.sort(xs)[len(xs) // 2]), decimals_for(float(np.ptp(xs))))

    # The interval is narrowest at the mean, and widens from there by the slope's own margin.
    weights = None if fit.data.weights is None else fit.data.weights[fit.data.used]
    centre = float(np.average(xs, weights=weights)) if model.has_intercept else 0.0
    at_centre, _, upper = model.interval(centre)[0]
    pivot, height, slope, margin, slope_margin, lowest, highest = (
        page.data_column(name, np.array([value]), "General").first
        for name, value in {
            "Centre x": centre,
            "Fitted there": at_centre,
            "Fitted slope": model.slopes[0],
            "Margin there": upper - at_centre,
            "Slope's margin": model.margins[-1],
            "Lowest x": xs.min(),
            "Highest x": xs.max(),
        }.items()
    )

    page.panel_heading("Try a value")
    typed = page.panel_row(
        x.name, new_x, num_format=x.number_format, bg_color=INPUT_FILL, font_color=BLUE, bold=True
    )
    fitted = f"{height}+{slope}*({typed}-{pivot})"
    spread = f"SQRT(SUMSQ({margin},{slope_margin}*({typed}-{pivot})))"
    level, largest = wording.percent(model.level), float(abs(fit.y).max())
    y_format = y.cell_format(decimals_for(largest, float(upper - at_centre)), largest)
    labels = (f"Predicted {y.name}", f"Prediction, lower {level}", f"Prediction, upper {level}")
    formulas = (fitted, f"{fitted}-{spread}", f"{fitted}+{spread}")
    for label, formula, value in zip(labels, formulas, model.interval(new_x)[0], strict=True):
        guarded = f'=IF(ISNUMBER({typed}),{formula},"")'
        page.panel_row(label, float(value), guarded, num_format=y_format, bold=formula == fitted)

    span = f" The data runs from {x.value_text(xs.min())} to {x.value_text(xs.max())}."
    quoted_span = span.replace('"', '""')
    # Stored numbers keep 16 digits, so an end point may differ from the same value typed.
    is_outside = f"OR({typed}<{lowest}-ABS({lowest})/10^14,{typed}>{highest}+ABS({highest})/10^14)"
    page.panel_message(
        f'=IF(ISNUMBER({typed}),IF({is_outside},"{OUTSIDE}","{INSIDE}"),"{NOT_A_NUMBER}")'
        f'&"{quoted_span}"',
        (INSIDE if xs.min() <= new_x <= xs.max() else OUTSIDE) + span,
        warn_if=f"=IF(ISNUMBER({typed}),{is_outside},TRUE)",
    )
