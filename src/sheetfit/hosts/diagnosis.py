"""What `sheetfit doctor` found at one link of the chain."""

from typing import NamedTuple


class Diagnosis(NamedTuple):
    is_well: bool
    # For a problem, with what to do.
    text: str
