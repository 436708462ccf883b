"""Made-up sales by region, with a lift planted in the first."""

from datetime import date

import numpy as np
import pandas as pd

from sheetfit.core.time.calendar import EPOCH
from sheetfit.formulas import CellError, evaluate

NAMES = ["North", "South", "East", "West", "Coast"]
MONDAY = (date(2025, 1, 6) - EPOCH).days
BEFORE, LENGTH = 52, 6
START, END = "2026-01-05", "2026-02-09"


def regions(weekly_lift=0.0, seed=0):
    """They share a season and a wandering level, and each has errors of its own that last."""
    random, weeks = np.random.default_rng(seed), np.arange(BEFORE + LENGTH)
    shared = np.exp(0.2 * np.sin(weeks / 8.3) + random.normal(0, 0.03, len(weeks)).cumsum())
    errors = random.normal(0, 0.015, (len(weeks), len(NAMES)))
    for week in weeks[1:]:
        errors[week] += 0.5 * errors[week - 1]
    sales = np.outer(shared, [10_000, 14_000, 7_000, 19_000, 5_500]) * (1 + errors)
    sales[BEFORE:, 0] += weekly_lift
    index = pd.date_range("2025-01-06", periods=len(weeks), freq="7D", name="Week")
    return pd.DataFrame(sales.round(), index, NAMES)


def grid(frame):
    cells = frame.astype(object).where(frame.notna(), None)
    return [list(frame.columns), *cells.to_numpy().tolist()]


def arguments(frame, test=("North",), control=NAMES[1:], dates=None):
    days = [(day.date() - EPOCH).days for day in frame.index] if dates is None else dates
    controls = grid(frame[list(control)]) if control else None
    return grid(frame[list(test)]), controls, [["Week"], *([day] for day in days)]


def figures(frame, start=START, end=None, spend=None, options=None, **ranges):
    """LR_LIFT's table by its labels, or its refusal."""
    table = evaluate("LR_LIFT", *arguments(frame, **ranges), start, end, spend, options)
    return table if isinstance(table, CellError) else dict(table[1:])
