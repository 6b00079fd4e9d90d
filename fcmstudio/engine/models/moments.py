"""Means and covariances of tall tables, taken in chunks that fit the processor's cache."""

from collections.abc import Callable, Iterator

import numpy as np

from ..arrays import Floats
from ..monitor import UNWATCHED, Monitor

_CHUNK_VALUES = 32_000
_FEWEST_CHUNK_ROWS = 256
# A column that varies by less is constant: dividing by its span could overflow.
_LEAST_SPAN = 1e-150


def rows_in_chunk(width: int) -> int:
    return max(_FEWEST_CHUNK_ROWS, _CHUNK_VALUES // width)


def row_chunks(rows: int, width: int, monitor: Monitor = UNWATCHED) -> Iterator[slice]:
    return monitor.chunks(rows, rows_in_chunk(width))


def column_ends(table: Floats) -> tuple[Floats, Floats]:
    """Each column's least and greatest value."""
    # NumPy is slow down the columns of a narrow table, so rows are first laid side by side.
    abreast = min(len(table), max(1, _FEWEST_CHUNK_ROWS // table.shape[1]))
    whole = len(table) - len(table) % abreast
    wide, rest = table[:whole].reshape(whole // abreast, -1), table[whole:]
    low, high = (
        extreme(np.vstack([extreme(wide, axis=0).reshape(abreast, -1), rest]), axis=0)
        for extreme in (np.min, np.max)
    )
    return low, high


def middle_and_span(low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """The centre and width of each range. A range of no width gets the width 1."""
    return (low + high) / 2, np.where(high - low > _LEAST_SPAN, high - low, 1.0)


def mean_and_covariance(
    block: Callable[[slice], Floats], rows: int, monitor: Monitor
) -> tuple[Floats, Floats]:
    """``block`` gives the table's rows for a slice. A constant column gets exact zeros."""
    origin = block(slice(0, 1))[0]
    width = len(origin)
    sums, products = np.zeros(width), np.zeros((width, width))
    for chunk in row_chunks(rows, width, monitor):
        # Sums about a row of the table itself do not cancel as sums about zero can.
        shifted = block(chunk) - origin
        sums += np.ones(len(shifted)) @ shifted
        products += shifted.T @ shifted
    shift = sums / rows
    return origin + shift, products / rows - np.outer(shift, shift)
