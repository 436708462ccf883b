"""These limits on the work of one formula each come to some tens of seconds."""

import numpy as np

from sheetfit.core.arrays import Indexes
from sheetfit.core.errors import ChoiceError
from sheetfit.core.regression.settings import Settings

# Work is the number of fits times the cube of their columns, counting the constant and y.
MAX_WORK = 5e9
# Cells are the rows of every fit times their columns.
MAX_ROBUST_CELLS = 2e9
# This many cells may be spent on the fits that the first two passes leave inaccurate.
MAX_REPEATED_CELLS = 5e8
MAX_SINGLE_FITS = 1000
MAX_SINGLE_CELLS = 5e7


def require_within_limits(sizes: Indexes, terms: int, settings: Settings) -> None:
    count, columns = len(sizes), terms + 2
    if count * columns**3 > MAX_WORK:
        raise ChoiceError(
            f"With {terms} terms, one formula makes at most {int(MAX_WORK / columns**3):,} fits, "
            f"but this has {count:,}; use fewer terms or rows."
        )
    if settings.errors != "classic" and sizes.sum() * columns > MAX_ROBUST_CELLS:
        raise ChoiceError(
            f"errors={settings.errors} goes through every row of every fit, and takes at most "
            f"{int(MAX_ROBUST_CELLS / columns):,} in all; use a shorter window, or fewer rows."
        )
    if settings.method != "ols" and single_fits_allowed(sizes, terms) < count:
        raise ChoiceError(
            f"{count:,} fits of this size are too many for method={settings.method}; "
            "use method=ols, or make fewer fits."
        )


def single_fits_allowed(sizes: Indexes, terms: int) -> int:
    """Count how many fits of these sizes, from the first, may be made one by one."""
    columns = terms + 2
    # Exact elimination takes as long as this many more rows.
    costs = (sizes[:MAX_SINGLE_FITS] + columns**2) * columns
    return int(np.count_nonzero(costs.cumsum() <= MAX_SINGLE_CELLS))
