"""Weighted cross-products of the columns [1, x - origin, y - origin], in two precisions."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sheetfit.core.arrays import Floats

# A block stays in the processor's cache, and its sums of digit products stay below 2**53.
BLOCK_ROWS = 4096
DIGIT_BITS = 20
DIGITS = 5


def as_decimals(values: Floats) -> NDArray[Any]:
    return np.array(list(map(Decimal, values.tolist())))


def float_products(y: Floats, x: Floats, weights: Floats | None, origin: Floats) -> Floats:
    total = np.zeros((len(origin), len(origin)))
    for rows, block in _blocks(y, x, origin):
        if weights is not None:
            block *= np.sqrt(weights[rows])
        total += block @ block.T
    return total


def sum_of_squares(
    combination: Floats, y: Floats, x: Floats, weights: Floats | None, origin: Floats
) -> float:
    """The weighted sum of squares of one combination of the columns."""
    total = 0.0
    for rows, block in _blocks(y, x, origin):
        values = combination @ block
        total += float(values @ (values if weights is None else values * weights[rows]))
    return total


def exact_products(y: Floats, x: Floats, weights: Floats | None, origin: Floats) -> NDArray[Any]:
    """The same products as Decimals, from the top 100 bits of each column.

    Each number is cut into 20-bit digits, whose products BLAS can sum with no rounding.
    """
    size = len(origin)
    largest = [1.0, *np.maximum(x.max(axis=0), -x.min(axis=0)), np.abs(y).max()]
    exponents = np.frexp(largest)[1]
    root_exponent = 0 if weights is None else int(np.frexp(np.sqrt(weights.max()))[1])

    # Two int64 halves hold the running sums, which would overflow a single one.
    sums = np.zeros((2, DIGITS * size, DIGITS * size), dtype=np.int64)
    for rows, block in _blocks(y, x, np.zeros(size)):
        np.ldexp(block, -exponents[:, None], out=block)
        if weights is None:
            digits = _digits(block)
        else:
            rounded, error = _two_product(block, np.ldexp(np.sqrt(weights[rows]), -root_exponent))
            digits = _digits(rounded) + _digits(error)
        sums += np.divmod((digits @ digits.T).astype(np.int64), 1 << 32)

    by_digit = ((sums[0].astype(object) << 32) + sums[1]).reshape(DIGITS, size, DIGITS, size)
    places = np.array([1 << DIGIT_BITS * place for place in reversed(range(DIGITS))], dtype=object)
    whole = np.tensordot(places, by_digit, axes=1).transpose(0, 2, 1) @ places
    unit_exponents = exponents + root_exponent - DIGITS * DIGIT_BITS
    units = np.array([Decimal(2) ** exponent for exponent in unit_exponents.tolist()])
    products: NDArray[Any] = whole * np.outer(units, units)

    shift = as_decimals(origin)
    products -= np.outer(shift, products[0])
    products -= np.outer(products[:, 0], shift)
    return products


def _blocks(y: Floats, x: Floats, origin: Floats) -> Iterator[tuple[slice, Floats]]:
    """The shifted columns, one to a row, in a buffer that the caller may overwrite."""
    buffer = np.empty((len(origin), min(BLOCK_ROWS, len(y))))
    for start in range(0, len(y), BLOCK_ROWS):
        rows = slice(start, start + BLOCK_ROWS)
        block = buffer[:, : len(y) - start]
        block[0] = 1.0
        np.subtract(x[rows].T, origin[1:-1, None], out=block[1:-1])
        np.subtract(y[rows], origin[-1], out=block[-1])
        yield rows, block


def _digits(fractions: Floats) -> Floats:
    """Signed digits of numbers below 1, most significant first. Overwrites its argument."""
    digits = np.empty((DIGITS, *fractions.shape))
    for digit in digits:
        fractions *= 2.0**DIGIT_BITS
        np.rint(fractions, out=digit)
        fractions -= digit
    return digits.reshape(-1, fractions.shape[1])


def _two_product(left: Floats, right: Floats) -> tuple[Floats, Floats]:
    """Dekker's product: the rounded result, and exactly what the rounding lost."""
    (left_high, left_low), (right_high, right_low) = _halves(left), _halves(right)
    rounded = left * right
    error = left_high * right_high - rounded + left_high * right_low + left_low * right_high
    return rounded, error + left_low * right_low


def _halves(values: Floats) -> tuple[Floats, Floats]:
    spread = values * (2.0**27 + 1)
    high = spread - (spread - values)
    return high, values - high
