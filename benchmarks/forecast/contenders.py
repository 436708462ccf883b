"""LR_FORECAST and statsforecast, each given a case and giving forecasts, lower and upper bounds."""

import json
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.forecast.cases import Case
from sheetfit.core.arrays import Floats
from sheetfit.formulas import CellError, evaluate
from sheetfit.formulas.catalog import as_rows

# A complete history that might be refused for its ends or its floor is told to go on.
SETTLED = "last=keep, zeros=keep, floor=0"
_PEER = "uv run --quiet --no-project --python 3.14 --with statsforecast==2.1.1 python -I"


def formula(history: Floats, days: Floats, ahead: int, options: str, drivers: Any = None) -> Any:
    """Give the table's last three columns, or the refusal. `days` may run on past the history."""
    values = history.reshape(len(history), -1)
    blanks = [[None] * values.shape[1]] * (len(days) - len(history))
    cells: tuple[Any, Any] = [*values.tolist(), *blanks], days[:, None].tolist()
    result = evaluate("LR_FORECAST", *cells, ahead, options or None, drivers)
    if isinstance(result, CellError):
        return result
    return np.array([row[-3:] for row in as_rows(result)[1:]], dtype=float).T


def ours(case: Case, options: str = "") -> Floats:
    """Forecast under the defaults, and settle any refusal as a user would."""
    arguments = case.history, case.days[: len(case.history)], len(case.future)
    found = formula(*arguments, options)
    if isinstance(found, CellError):
        found = formula(*arguments, f"{SETTLED}, totals=keep, {options}")
    assert not isinstance(found, CellError), found.reason
    bounds: Floats = found
    return bounds


def ask_peer(cases: Sequence[Case], only: str | None = None) -> list[dict[str, Any]]:
    """Give each of its models' bounds and seconds, for each case."""
    questions = (
        {"history": c.history.tolist(), "ahead": len(c.future), "cycles": c.cycles, "only": only}
        for c in cases
    )
    command = [*_PEER.split(), str(Path(__file__).with_name("peer.py"))]
    lines = "\n".join(map(json.dumps, questions))
    done = subprocess.run(command, input=lines, stdout=subprocess.PIPE, text=True, check=True)
    return list(map(json.loads, done.stdout.splitlines()))
