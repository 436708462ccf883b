"""Worksheet functions as xlwings' documentation would have a user write them."""

from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm
import xlwings as xw


@xw.func
@xw.arg("y", np.array)
@xw.arg("x", np.array, ndim=2)
def slopes(y: Any, x: Any) -> Any:
    return sm.OLS(y, sm.add_constant(pd.DataFrame(x))).fit().params.tolist()[1:]
