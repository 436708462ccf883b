"""A ceiling on a column with a long tail. Only select=auto makes one."""

import math

import numpy as np

from sheetfit.core.arrays import Floats
from sheetfit.core.terms.transforms.base import IDENTITY, Transform

# In standard deviations above the mean: how far a long tail reaches, and where it is cut.
_LONG_TAIL, _CEILING = 4.5, 2.5


class Cap(Transform):
    name = "cap"

    def __init__(self, ceiling: float) -> None:
        self.ceiling = ceiling
        self.label, self.formula = f"min({{}}, {ceiling:.15g})", f"MIN({{}},{ceiling!r})"

    def apply(self, values: Floats) -> Floats:
        return np.minimum(values, self.ceiling)

    def undo(self, values: Floats) -> Floats:
        return np.where(values <= self.ceiling, values, np.nan)


def cap_for(values: Floats) -> Transform:
    """A cap at a round number or, where the values have no long tail, the identity."""
    mean, spread = float(values.mean()), float(values.std())
    if not values.max() > mean + _LONG_TAIL * spread > mean:
        return IDENTITY
    return Cap(round(mean + _CEILING * spread, 1 - math.floor(math.log10(_CEILING * spread))))
