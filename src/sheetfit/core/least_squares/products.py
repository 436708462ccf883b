"""The weighted Gram matrix of the columns [1, x − origin, y − origin], in two precisions."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sheetfit.core.arrays import Floats
from sheetfit.core.deadline import check_deadline
from sheetfit.core.least_squares.exact_arithmetic import two_product

# A block stays in the processor's cache, and its sums of digit products stay below 2**53.
BLOCK_ROWS = 4096
# BLAS multiplies a long, narrow block faster by one row at a time than by the whole of itself.
NARROW_COLUMNS = 40
# A block of this many columns fills the cache, so a narrower one can be longer.
_CACHED_COLUMNS = 28
_WIDE_ROWS = 12
DIGIT_BITS = 20
DIGITS = 5


def as_decimals(values: Floats) -> NDArray[Any]:
    return np.array(list(map(Decimal, values.tolist())))


def float_gram(
    y: Floats, x: Floats, weights: Floats | None, origin: Floats, combinations: Floats | None = None
) -> Floats:
    """Sum the upper triangle, for the columns themselves or for those combinations of them."""
    is_wide_table = x.flags.c_contiguous and x.shape[1] >= _WIDE_ROWS and len(y) > BLOCK_ROWS
    if is_wide_table and weights is None and combinations is None:
        return _gram_by_rows(y, x, origin)
    gram = np.zeros((len(origin), len(origin)))
    for rows, block in _blocks(y, x, origin):
        if weights is not None:
            block = block * np.sqrt(weights[rows])
        if combinations is not None:
            block = combinations @ block
        if len(block) > NARROW_COLUMNS or block.shape[1] < BLOCK_ROWS:
            gram += block @ block.T
        else:
            lower = np.zeros_like(gram)
            for stop, values in enumerate(block, 1):
                block[:stop].dot(values, out=lower[stop - 1, :stop])
            gram += lower.T
    return gram


def _gram_by_rows(y: Floats, x: Floats, origin: Floats) -> Floats:
    """For an x that lies row by row in memory, where turning it would take half of the time."""
    width, step = x.shape[1], BLOCK_ROWS // 2
    gram, edges = np.zeros((width + 2, width + 2)), [0, width + 1]
    # One long subtraction is far quicker than a short one for each row.
    origins, buffer, ends = np.tile(origin[1:-1], step), np.empty(step * width), np.ones((2, step))
    for start in range(0, len(y), step):
        check_deadline()
        flat = x[start : start + step].ravel()
        block = np.subtract(flat, origins[: len(flat)], out=buffer[: len(flat)]).reshape(-1, width)
        own = ends[:, : len(block)]
        np.subtract(y[start : start + step], origin[-1], out=own[1])
        gram[1:-1, 1:-1] += block.T @ block
        gram[edges, 1:-1] += own @ block
        gram[np.ix_(edges, edges)] += own @ own.T
    gram[1:-1, edges] = gram[edges, 1:-1].T
    return gram


def sum_of_squares(
    combination: Floats, y: Floats, x: Floats, weights: Floats | None, origin: Floats
) -> float:
    """Return Σ w v², where v is one linear combination of the columns."""
    total = 0.0
    for rows, block in _blocks(y, x, origin):
        values = combination @ block
        total += float(values @ (values if weights is None else values * weights[rows]))
    return total


def exact_gram(
    y: Floats, x: Floats, weights: Floats | None, origin: Floats, x_lost: Floats | None
) -> NDArray[Any]:
    """Compute the Gram matrix in Decimals, from the top 100 bits of each column.

    Each number is cut into 20-bit digits, whose products BLAS can sum with no rounding. `x_lost`
    has a row for each column of x, with what rounding took from it.
    """
    size = len(origin)
    largest = [1.0, *np.maximum(x.max(axis=0), -x.min(axis=0)), np.abs(y).max()]
    exponents = np.frexp(largest)[1]
    root_exponent = 0 if weights is None else int(np.frexp(np.sqrt(weights.max()))[1])

    # Two int64 halves hold the running sums, which would overflow a single one.
    sums = np.zeros((2, DIGITS * size, DIGITS * size), dtype=np.int64)
    for rows, block in _blocks(y, x, np.zeros(size), BLOCK_ROWS):
        block = np.ldexp(block, -exponents[:, None])
        lost = None
        if x_lost is not None:
            lost = np.ldexp(np.pad(x_lost[:, rows], ((1, 1), (0, 0))), -exponents[:, None])
        if weights is not None:
            roots = np.ldexp(np.sqrt(weights[rows]), -root_exponent)
            block, error = two_product(block, roots)
            lost = error if lost is None else error + lost * roots
        digits = _digits(block) if lost is None else _digits(block) + _digits(lost)
        sums += np.divmod((digits @ digits.T).astype(np.int64), 1 << 32)

    by_digit = ((sums[0].astype(object) << 32) + sums[1]).reshape(DIGITS, size, DIGITS, size)
    places = np.array([1 << DIGIT_BITS * place for place in reversed(range(DIGITS))], dtype=object)
    whole = np.tensordot(places, by_digit, axes=1).transpose(0, 2, 1) @ places
    unit_exponents = exponents + root_exponent - DIGITS * DIGIT_BITS
    units = np.array([Decimal(2) ** exponent for exponent in unit_exponents.tolist()])
    gram: NDArray[Any] = whole * np.outer(units, units)

    shift = as_decimals(origin)
    gram -= np.outer(shift, gram[0])
    gram -= np.outer(gram[:, 0], shift)
    return gram


def _blocks(y: Floats, x: Floats, origin: Floats, step: int = 0) -> Iterator[tuple[slice, Floats]]:
    """Yield blocks of the shifted columns, transposed, in a buffer that must not be changed."""
    step = step or BLOCK_ROWS * max(1, _CACHED_COLUMNS // len(origin))
    buffer = np.empty((len(origin), min(step, len(y))))
    buffer[0] = 1.0
    for start in range(0, len(y), step):
        check_deadline()
        rows = slice(start, start + step)
        block = buffer[:, : len(y) - start]
        np.subtract(x[rows].T, origin[1:-1, None], out=block[1:-1])
        np.subtract(y[rows], origin[-1], out=block[-1])
        yield rows, block


def _digits(fractions: Floats) -> Floats:
    """Cut numbers below 1 into signed digits, most significant first, and overwrite them."""
    digits = np.empty((DIGITS, *fractions.shape))
    for digit in digits:
        fractions *= 2.0**DIGIT_BITS
        np.rint(fractions, out=digit)
        fractions -= digit
    return digits.reshape(-1, fractions.shape[1])
