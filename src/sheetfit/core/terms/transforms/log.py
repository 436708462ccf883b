"""The natural log, which is the one transform that y may take too."""

import numpy as np

from sheetfit.core.arrays import Floats
from sheetfit.core.terms.transforms.base import Transform


class Log(Transform):
    name, label, formula = "log", "ln({})", "LN({})"
    help = (
        "Takes natural logs, leaving flags alone. Predictions come back in y's units. A forecast "
        "takes y or none, and otherwise chooses for itself."
    )
    domain, outside = "above zero", "zero or negative"
    rounding_size = 1.0

    def apply(self, values: Floats) -> Floats:
        return np.log(np.where(values > 0, values, np.nan))

    def undo(self, values: Floats) -> Floats:
        return np.exp(values)


LOG = Log()
