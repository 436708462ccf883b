"""What each driver does to a forecast."""

from typing import NamedTuple

import numpy as np

from sheetfit.analyses.forecast.outlook import Outlook
from sheetfit.core.distributions import critical_t


class DriverEffect(NamedTuple):
    """The change in one period's value for `step` more of the driver, as a share or an amount."""

    name: str
    step: float
    is_flag: bool
    is_share: bool
    effect: float
    lower: float
    upper: float


def driver_effects(outlook: Outlook) -> list[DriverEffect]:
    drivers, forecast = outlook.series.drivers, outlook.forecast
    if drivers is None:
        return []
    # A step is the power of ten nearest to the driver's usual swing.
    swings = np.nanstd(drivers.values[: len(outlook.series.history)], axis=0)
    steps = np.where(drivers.are_flags, 1.0, 10.0 ** np.log10(swings).round())
    sizes, errors = np.array(forecast.drivers).T
    margins = np.outer(critical_t(outlook.spec.level, forecast.freedom) * errors, [0, -1, 1])
    changes = steps[:, None] * (sizes[:, None] + margins)
    changes = np.expm1(changes) if forecast.is_logged else changes
    rows = zip(
        drivers.names, steps.tolist(), drivers.are_flags.tolist(), changes.tolist(), strict=True
    )
    return [
        DriverEffect(name, step, is_flag, forecast.is_logged, *own)
        for name, step, is_flag, own in rows
    ]
