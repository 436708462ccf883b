"""statsforecast's automatic models, for each line of JSON that is read.

It needs an older pandas than SheetFit does, so this script runs in an environment of its own.
"""

import json
import sys
import time
import warnings
from typing import Any

import numpy as np
from statsforecast.models import MSTL, AutoARIMA, AutoETS, AutoTheta

# Beyond this, a seasonal ARIMA's full search takes minutes for each series.
_LONG_CYCLE = 24


def models(cycles: list[int], length: int) -> dict[str, Any]:
    """MSTL takes every season that the history holds twice, and the others the shortest."""
    seen = [cycle for cycle in cycles if 1 < cycle <= length / 2]
    cycle = seen[0] if seen else 1
    limits = {"max_P": 1, "max_Q": 1, "approximation": True} if cycle > _LONG_CYCLE else {}
    usual = {
        "AutoETS": AutoETS(cycle),
        "AutoTheta": AutoTheta(cycle),
        "AutoARIMA": AutoARIMA(season_length=cycle, **limits),
    }
    return usual | ({"MSTL": MSTL(seen)} if seen else {})


def answer(
    history: list[float], ahead: int, cycles: list[int], only: str | None = None
) -> dict[str, object]:
    found: dict[str, object] = {}
    for name, model in models(cycles, len(history)).items():
        if only in (None, name):
            start = time.process_time()
            result = model.forecast(np.array(history), ahead, level=[95])
            bounds = [np.asarray(result[key]).tolist() for key in ("mean", "lo-95", "hi-95")]
            found[name] = {"bounds": bounds, "seconds": time.process_time() - start}
    return found


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for line in sys.stdin:
        print(json.dumps(answer(**json.loads(line))), flush=True)
