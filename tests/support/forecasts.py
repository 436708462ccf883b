"""Made-up series, and LR_FORECAST called on them."""

import numpy as np
import pandas as pd

from sheetfit.formulas import CellError, evaluate
from tests.support.data import serials

SEASON = np.array([-20, -25, -5, 0, 5, 0, -5, -10, 0, 5, 15, 40.0])
MONTHS = serials(pd.date_range("2022-01-31", periods=72, freq="ME"))


def sales(count=48, noise=2.0, seed=0):
    months = np.arange(count)
    errors = np.random.default_rng(seed).normal(0, noise, count)
    return 200 + 1.5 * months + SEASON[months % 12] + errors


def block(columns, length):
    """Columns side by side, filled out with blanks."""
    padded = [[*own, *[None] * (length - len(own))] for own in columns]
    return [
        [c.item() if isinstance(c, np.generic) else c for c in row]
        for row in zip(*padded, strict=True)
    ]


def table(columns, dates=MONTHS, periods=12, options=None, drivers=()):
    """The formula's rows without their headings, or its error."""
    length = max(map(len, [*columns, *drivers]))
    plans = block(drivers, length) if drivers else None
    days = block([list(dates)[:length]], length)
    result = evaluate("LR_FORECAST", block(columns, length), days, periods, options, plans)
    return result if isinstance(result, CellError) else result[1:]


def figures(values, *arguments, **settings):
    """One series' forecasts, lower bounds and upper bounds."""
    rows = table([values], *arguments, **settings)
    assert not isinstance(rows, CellError), rows.reason
    return np.array([row[1:] for row in rows]).T


def refusal(values, *arguments, **settings):
    return table([values], *arguments, **settings).reason
