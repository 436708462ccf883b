"""Shares, multiples and amounts, as the briefs on ad spend and on lift tests show them."""

import math

from sheetfit.cells.grid.strips import Strip
from sheetfit.cells.text.currency_names import currency_format
from sheetfit.reports.document import Figure
from sheetfit.reports.quantities import Quantity, decimals_for, short


def quantity_of(name: str, strip: Strip) -> Quantity:
    """A column's quantity, in the currency that its header names if its cells show none."""
    own = Quantity(short(name), strip.number_format)
    named = "" if own.has_currency else currency_format(name)
    return Quantity(own.name, named or own.number_format)


def amount(quantity: Quantity, value: float, digits: int = 3) -> Figure:
    return Figure(value, *quantity.compact(value, digits))


def multiple(value: float) -> Figure:
    decimals = _decimals(value)
    text = f"{value:,.{decimals}f}×".replace("-", "−")
    return Figure(value, f'{_digits(decimals)}"×"', text)


def percentage(value: float) -> Figure:
    decimals = _decimals(100 * value)
    text = f"{value:,.{decimals}%}".replace("-", "−")
    return Figure(value, f"{_digits(decimals)}%", text)


def _decimals(value: float) -> int:
    """Two digits, so that a bound just clear of zero doesn't read as zero."""
    return min(max(decimals_for(value) - 1, 0), 3) if math.isfinite(value) else 0


def _digits(decimals: int) -> str:
    return f"#,##0.{'0' * decimals}".rstrip(".")
